"""Writes into tables/ small Parquet files that stand for far more than their size. Needs pyarrow."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

TEXTS = {
    "one-text-repeated": pa.DictionaryArray.from_arrays([0] * 5000, ["a" * 900_000]),
    "nulls": pa.nulls(50_000_000, pa.string()),
    "one-long-text": ["a" * 50_000_000],
}

for name, texts in TEXTS.items():
    path = Path(__file__).parent / "tables" / f"inflating-{name}.parquet"
    options = {"row_group_size": 10**8, "max_rows_per_page": 10**8, "write_statistics": False}
    pq.write_table(pa.table({"text": texts}), path, compression="zstd", **options)
