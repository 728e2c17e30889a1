import zipfile
from datetime import date, datetime, time

import openpyxl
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
    (501, "00000;@", "00501"),
    (501, "[<=99999]00000;00000-0000", "00501"),
    (5011234, "[<=99999]00000;00000-0000", "00501-1234"),
    (12, '[$-409]"INV-"0000', "INV-0012"),
    (12, "00.00", "12"),
    (3, '0 "days"', "3"),
    (1.5, "[h]:mm", "36:00:00"),
    (1.2e-10, "General", "1.2e-10"),
    (1 / 3, "General", "0.333333333333333"),
    (True, "General", "TRUE"),
    ("true", "@", "true"),
    ("00501", "@", "00501"),
    ("12345678901234567890", "@", "12345678901234567890"),
    ("1.50", "@", "1.50"),
]


@pytest.mark.parametrize("from_1904", [False, True])
def test_cells_read_as_a_person_would_type_them(from_1904):
    with xlsxwriter.Workbook("t.xlsx", {"date_1904": from_1904}) as book:
        sheet = book.add_worksheet()
        sheet.write(1, 1, "A title")
        sheet.write_row(3, 1, ["value", "note"])
        for row, (value, pattern, _) in enumerate(TYPED, 4):
            value = value.hour / 24 + value.minute / 1440 if isinstance(value, time) else value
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
    for name in ("t.ods", "t.xls"):
        assert strsim.read_table(name, typed=True).rows() == [("00501", 3, date(2024, 3, 1))]


def rewritten(*changes):
    """A workbook with one row, in whose XML each text is replaced by the next."""
    with xlsxwriter.Workbook("plain.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "value"])
        sheet.write_row(1, 0, ["Oak", 45352], book.add_format({"num_format": "yyyy-mm-dd"}))
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("t.xlsx", "w") as changed:
        members = {name: plain.read(name).decode() for name in plain.namelist()}
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert any(old in content for content in members.values())
            members = {name: content.replace(old, new) for name, content in members.items()}
        for name, content in members.items():
            changed.writestr(name, content)
    return "t.xlsx"


STRICT = (
    *("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"),
    *("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"),
    *("><v>45352", ' t="d"><v>2024-03-01T00:00:00Z'),
)


@pytest.mark.parametrize(
    ("changes", "value"),
    [
        (STRICT, "2024-03-01"),
        (('<patternFill patternType="none"/>', "", '<family val="2"/>', '<family val="34"/>'), "2024-03-01"),
        ((' r="A2"', "", ' r="B2"', "", ' r="2"', ""), "2024-03-01"),
        (("<t>Oak</t>", "<r><t>O</t></r><r><t>ak</t></r><rPh><t>oku</t></rPh>"), "2024-03-01"),
        (("><v>45352", ' t="e"><v>#SPILL!'), "#SPILL!"),
        (("<v>45352", "<v>1e9"), "1000000000"),
        (("<v>45352</v>", '<f>""</f><v></v>', ' r="B2"', ' r="B2" t="str"'), ""),
    ],
)
def test_unusual_workbooks(changes, value):
    loaded = load_table(rewritten(*changes), ReadOptions())
    assert (loaded.table.rows(), loaded.warnings) == ([("Oak", value)], [])


def test_a_formula_with_no_saved_value_is_named():
    loaded = load_table(rewritten("<v>45352</v>", "<f>A2</f>"), ReadOptions())
    assert loaded.table.rows() == [("Oak", "=A2")]
    assert "1 formula has no saved value, from row 2" in loaded.warnings[0]


@pytest.mark.parametrize("changes", [("</sheetData>", ""), ("45352", "x"), (' r="B2"', ' r="2B"'), ("<v>2<", "<v>9<")])
def test_damage_gets_one_line(changes):
    with pytest.raises(strsim.InputError, match="damaged"):
        strsim.read_table(rewritten(*changes))


def test_each_cell_comes_back_with_its_value_and_format(cli):
    book = openpyxl.Workbook()
    book.active.title = "Orders"
    book.active.append(["name", "value"])
    extra = [(0.15, "0%", ""), (datetime(2024, 3, 1), "mm-dd-yy", ""), ("#N/A", "General", "")]
    for row, (value, pattern, _) in enumerate(TYPED + extra):
        book.active.append([f"row {row}", value])
        book.active.cell(row + 2, 2).number_format = pattern
    book.save("t.xlsx")
    assert cli("dedupe", "t.xlsx", "-c", "name", "-m", "ratio", "-o", "out.xlsx").code == 0
    before, after = (openpyxl.load_workbook(name, data_only=True).active for name in ("t.xlsx", "out.xlsx"))
    for old, new in zip(before["B"], after["B"], strict=True):
        assert (new.value, new.data_type, new.number_format) == (old.value, old.data_type, old.number_format)
    assert (after.title, after.freeze_panes, after["A1"].font.b, after["E2"].value) == ("Orders", "A2", True, "true")
    assert after.auto_filter.ref == after.dimensions


def test_a_stray_cell_in_the_far_corner_is_refused():
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "name")
        sheet.write(1_000_000, 16_000, "x")
    with pytest.raises(strsim.LimitError, match="stray"):
        strsim.read_table("t.xlsx")
