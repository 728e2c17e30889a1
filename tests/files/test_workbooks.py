from datetime import datetime, time

import pandas as pd
import pytest
import xlsxwriter
import xlwt

import strsim
from strsim.files.tables.loaded import ReadOptions
from strsim.files.tables.reader import load_table

pytestmark = pytest.mark.usefixtures("save")

TYPED = [
    (datetime(2024, 3, 1), "yyyy-mm-dd", "2024-03-01"),
    (datetime(2024, 3, 1, 9, 30), "yyyy-mm-dd hh:mm", "2024-03-01 09:30:00"),
    (time(9, 30), "hh:mm", "09:30:00"),
    ("2024-03-01 00:00:00", "@", "2024-03-01 00:00:00"),
    (2134, "0", "2134"),
    (2134, "00000", "02134"),
    (21341234, "00000\\-0000", "02134-1234"),
    (1.2e-10, "General", "1.2e-10"),
    (1 / 3, "General", "0.333333333333333"),
    (True, "General", "TRUE"),
    ("true", "@", "true"),
    ("00501", "@", "00501"),
    ("12345678901234567890", "@", "12345678901234567890"),
    ("1.50", "@", "1.50"),
]


def test_cells_read_as_a_person_would_type_them():
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(1, 1, "A title")
        sheet.write_row(3, 1, ["value", "note"])
        for row, (value, pattern, _) in enumerate(TYPED, 4):
            sheet.write(row, 1, value, book.add_format({"num_format": pattern}))
            sheet.write_formula(row, 2, "=NA()", None, "#N/A")
    assert strsim.read_table("t.xlsx").rows() == [(shown, "#N/A") for *_, shown in TYPED]


def test_the_sheet_that_was_read_is_named():
    with xlsxwriter.Workbook("t.xlsx") as book:
        book.add_worksheet("Blank")
        for name in ("North", "South"):
            book.add_worksheet(name).write_column(0, 0, ["name", name])
    assert '"North"' in load_table("t.xlsx", ReadOptions()).notes[0]
    assert strsim.read_table("t.xlsx", sheet="south").item() == strsim.read_table("t.xlsx", sheet=3).item() == "South"
    with pytest.raises(strsim.OptionError, match='"South"'):
        strsim.read_table("t.xlsx", sheet="Suoth")


def test_ods_and_xls():
    pd.DataFrame({"zip": ["00501"], "count": [3], "day": [datetime(2024, 3, 1)]}).to_excel("t.ods", index=False)
    book = xlwt.Workbook()
    sheet = book.add_sheet("One")
    for place, (name, value) in enumerate([("zip", "00501"), ("count", 3), ("day", datetime(2024, 3, 1))]):
        sheet.write(0, place, name)
        sheet.write(1, place, value, xlwt.easyxf(num_format_str="yyyy-mm-dd" if name == "day" else "General"))
    book.save("t.xls")
    assert strsim.read_table("t.ods").rows() == strsim.read_table("t.xls").rows() == [("00501", "3", "2024-03-01")]


def test_a_stray_cell_in_the_far_corner_is_refused():
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "name")
        sheet.write(1_000_000, 16_000, "x")
    with pytest.raises(strsim.LimitError, match="stray"):
        strsim.read_table("t.xlsx")
