import os
import zipfile
from datetime import date, timedelta
from pathlib import Path

import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import strsim
from strsim.files.tables import formulas, writer

pytestmark = pytest.mark.usefixtures("save")

AWKWARD = st.sampled_from(["00501", "1e5", "NA", "=1+1", " a ", '"', "a\r\nb", "\r", "_x0041_", "<r>a</r>", "true", ""])
CELLS = AWKWARD | st.text(st.characters(codec="utf-8", exclude_characters="\x00\ufffe\uffff"), max_size=8)


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.csv.gz", "t.xlsx", "t.parquet", "t.jsonl", "t.json"])
@given(rows=st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6))
@example(rows=[("<r>a</r>", "_x0041_")])
def test_any_cells_survive_a_round_trip(name, rows):
    table = pl.DataFrame([("row", *row) for row in rows], schema=["key", "Name", "name"], orient="row")
    strsim.write_table(table, name)
    assert strsim.read_table(name, encoding="utf-8").rows() == table.rows()


def test_a_workbook_holds_no_formula_or_link():
    strsim.write_table(pl.DataFrame({"=a": ["=1+1", "{=A1}", "https://a.example"]}), "t.xlsx")
    sheet = zipfile.ZipFile("t.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet
    assert b"hyperlink" not in sheet


def test_typed_columns_lose_nothing_in_flat_formats():
    table = pl.DataFrame({"id": [2**60 + 1], "day": [date(2024, 3, 1)], "tags": [["a"]], "wait": [timedelta(hours=1)]})
    for name, wait in (("t.csv", "PT1H"), ("t.xlsx", "01:00:00")):
        strsim.write_table(table, name)
        assert strsim.read_table(name).rows() == [(str(2**60 + 1), "2024-03-01", '["a"]', wait)]
    strsim.write_table(table, "t.parquet")
    assert strsim.read_table("t.parquet").equals(table)


@pytest.mark.parametrize("table", [pl.DataFrame({"a": ["x" * 32_768]}), pl.DataFrame({"a": range(1_048_576)})])
def test_what_excel_cannot_hold_is_refused_not_cut(table):
    with pytest.raises(strsim.LimitError, match="CSV or Parquet"):
        strsim.write_table(table, "t.xlsx")
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("fault", "raised"), [(OSError(28, "No space"), strsim.InputError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_failure_halfway_leaves_the_old_file(fault, raised, save, monkeypatch):
    def fail(table, file, *_):
        file.write(b"half")
        raise fault

    monkeypatch.setattr(writer, "write_csv", fail)
    with pytest.raises(raised):
        strsim.write_table(pl.DataFrame({"a": ["b"]}), save("t.csv", "precious"))
    assert os.listdir() == ["t.csv"]
    assert Path("t.csv").read_text() == "precious"


def test_a_replaced_file_keeps_its_permissions_and_links(save):
    os.chmod(save("t.csv", "old"), 0o600)
    os.symlink("t.csv", "link.csv")
    strsim.write_table(pl.DataFrame({"a": ["b"]}), "link.csv")
    assert (Path("t.csv").read_text(), os.stat("t.csv").st_mode & 0o777) == ("a\nb\n", 0o600)


def test_formulas_are_told_from_numbers():
    assert formulas.first_formula(pl.DataFrame({"a": ["-5", "+44 20 7946 0000", "-", "a=b"]})) is None
    table = pl.DataFrame({"a": ["-5", "-A1", "@SUM(1)", None]})
    assert formulas.first_formula(table) == "-A1"
    assert formulas.escape_formulas(table)["a"].to_list() == ["-5", "'-A1", "'@SUM(1)", None]


def test_excel_counts_an_emoji_as_two_characters():
    strsim.write_table({"a": ["😀" * 16_383 + "x"]}, "t.xlsx")
    assert strsim.read_table("t.xlsx").item() == "😀" * 16_383 + "x"
    for table in ({"a": ["😀" * 16_384]}, {"😀" * 16_384: ["a"]}):
        with pytest.raises(strsim.LimitError, match="emoji"):
            strsim.write_table(table, "t.xlsx")
