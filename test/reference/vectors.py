"""Writes vectors/: the same three sentence vectors, as NumPy and pandas save them."""

from pathlib import Path

import numpy as np
import pandas as pd

folder = Path(__file__).parent / "vectors"
folder.mkdir(exist_ok=True)
ids = [7, 2**53 + 1, 3]
matrix = np.array([[1, 2], [0.5, -4], [5, 6]])

for dtype in ["float16", "float32", "float64"]:
    np.save(folder / f"{dtype}.npy", matrix.astype(dtype))
np.save(folder / "fortran.npy", np.asfortranarray(matrix))
np.save(folder / "big-endian.npy", matrix.astype(">f4"))
np.save(folder / "objects.npy", np.array([[1.0], [2.0, 3.0], []], dtype=object))

table = pd.DataFrame({"id": ids, "vector": list(matrix.astype("float32"))})
table.to_parquet(folder / "number-ids.parquet")
table.astype({"id": str}).to_parquet(folder / "zstd.parquet", compression="zstd")
table.assign(vector=[[1.0, 2.0], [0.5], [5.0, 6.0]]).to_parquet(folder / "ragged.parquet")
table.rename(columns={"vector": "elmo"}).to_parquet(folder / "other-column.parquet")
