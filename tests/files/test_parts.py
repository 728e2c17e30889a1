"""A table that is read in parts is the table that is read whole."""

import polars as pl
import pytest

from strsim.files.tables.loaded import ReadOptions
from strsim.files.tables.parts import table_parts
from strsim.files.tables.reader import read_table

ROWS = "".join(f'{number:03},"café, ""au lait""\nand the {number} crèmes",x\n' for number in range(60))
CSV = f"id,text,more\n{ROWS}"
SAVED = {
    "plain": CSV.encode(),
    "Excel": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "semicolons": CSV.replace(',"', ';"').replace('",', '";').replace("id,text,", "id;text;").encode(),
    "title": f"Export of May\n\n{CSV}".encode(),
    "cp1252": CSV.encode("cp1252"),
    "UTF-16": CSV.encode("utf-16"),
    "no last line end": CSV.rstrip().encode(),
    "blank lines last": (CSV + "\n" * 900).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_parts_of_csv(save, monkeypatch, form):
    monkeypatch.setattr("strsim.files.tables.parts.PART_BYTES", 700)
    parts = [part.table for part in table_parts(save("a.csv", SAVED[form]), ReadOptions())]
    assert len(parts) > 1 or form == "UTF-16"
    assert pl.concat(parts).equals(read_table("a.csv"))
