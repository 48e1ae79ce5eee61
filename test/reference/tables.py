"""Writes one invented thread into tables/, as pandas saves it. Needs pandas, pyarrow, openpyxl and xlsxwriter."""

from pathlib import Path

import pandas as pd

OUT = Path(__file__).parent / "tables"
OUT.mkdir(exist_ok=True)

thread = pd.DataFrame(
    {
        "id": [11, 12, 13, 14],
        "parent_id": [None, 11, 12, 11],
        "author": ["ann", "bob", "ann", "cy"],
        "time": pd.to_datetime(["2024-03-14 09:00", "2024-03-14 15:36", "2024-03-15 10:01", "2024-03-15 10:01"]),
        "text": ["Fund night buses.", 'Empty, and "dear"', "Two\nlines\u2028here", "Café trade grows"],
        "label": [None, "counter", "counter", "support"],
    }
)

thread.to_csv(OUT / "same-german.csv.gz", sep=";", decimal=",", date_format="%d.%m.%Y %H:%M", encoding="utf-8-sig",
              compression={"method": "gzip", "mtime": 0})
for orient in ["columns", "index", "records", "split", "table"]:
    thread.to_json(OUT / f"same-{orient}.json", orient=orient)
with pd.ExcelWriter(OUT / "same-date-apart.xlsx", engine="xlsxwriter") as book:
    day = thread.time.dt.normalize()
    thread.assign(date=day, time=(thread.time - day) / pd.Timedelta(days=1)).to_excel(book, sheet_name="Forum")
    book.sheets["Forum"].set_column("E:E", None, book.book.add_format({"num_format": "h:mm"}))
with pd.ExcelWriter(OUT / "same-with-notes.xlsx", engine="openpyxl") as book:
    pd.DataFrame({"label": ["counter"], "meaning": ["Argues against"]}).to_excel(book, sheet_name="Notes")
    thread.to_excel(book, sheet_name="Forum", startrow=2, index=False)
    book.sheets["Forum"]["A1"] = "Forum export, March"
thread.assign(
    author=[{"id": ord(name[0]), "name": name} for name in thread.author],
    time=thread.time.dt.tz_localize("UTC").dt.tz_convert("Asia/Kolkata"),
    label=thread.label.astype("category"),
    embedding=[[0.5, 1.5]] * 4,
).set_index("id").to_parquet(OUT / "same-zstd.parquet", compression="zstd", row_group_size=3)

thread.assign(date=thread.time.dt.date, time=thread.time.dt.time).to_parquet(OUT / "same-date-apart.parquet")
thread.assign(label=[None, ["dear", "counter"], [], ["support"]]).to_parquet(OUT / "sets.parquet")
thread.assign(replies=[[{"id": 15, "text": "When?"}], [], [], []]).to_parquet(OUT / "replies.parquet")
thread.assign(id=thread.id + 1234567890123450000).to_excel(OUT / "long-ids.xlsx", index=False)
with pd.ExcelWriter(OUT / "two-rounds.xlsx", engine="openpyxl") as book:
    thread[:2].to_excel(book, sheet_name="Round 1", index=False)
    thread.to_excel(book, sheet_name="Round 2", index=False)

# openpyxl writes these texts as errors, and one that begins with = as a formula with no result.
thread.assign(text=["A", "B", "#NAME?", "D"]).to_excel(OUT / "error.xlsx", engine="openpyxl", index=False)
thread.assign(text=["A", "B", "=) yes", "D"]).to_excel(OUT / "formula.xlsx", engine="openpyxl", index=False)
thread.assign(score="#DIV/0!").to_excel(OUT / "harmless-errors.xlsx", engine="openpyxl", index=False, na_rep="#N/A")
