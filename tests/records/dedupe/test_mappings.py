from pathlib import Path

import openpyxl
import polars as pl
import pytest

import strsim
from tests.support import FIXTURES

EDITED = {"NYC": "New York", "New York City": "New York", "Oak Farm": "Oak Farm", "Oak Farms": "Oak Farms"}


def test_a_mapping_lists_each_value_once_with_the_largest_cluster_first():
    found = strsim.dedupe(["Elm Mill", "Oak Farm", "OAK FARMS", "Oak Farm", None, ""]).mapping
    assert found.rows() == [("Oak Farm", "Oak Farm", 2), ("OAK FARMS", "Oak Farm", 1), ("Elm Mill", "Elm Mill", 1)]
    assert strsim.dedupe({"a": ["x", "y"], "b": ["z", "w"]}, ["a", "b"]).mapping is None


@pytest.mark.parametrize("options", [{}, {"measure": "ratio", "threshold": 0.85}])
def test_listed_values_go_where_it_says_and_new_ones_follow(options):
    values = ["NYC", "New York Citty", "Oak Farm", "Oak Farms", "Elm Mill", None]
    result = strsim.dedupe(values, mapping=EDITED, **options)
    assert result.table["canonical_value"].to_list() == [
        "New York",
        "New York",
        "Oak Farm",
        "Oak Farms",
        "Elm Mill",
        None,
    ]
    assert result.table["cluster_size"].to_list() == [2, 2, 1, 1, 1, 1]
    assert (result.rows, result.clusters) == (6, 5)
    assert ("New York City", "New York", 0) in result.mapping.rows()


@pytest.mark.parametrize("stray", ["New York ", " New York", "New  York", "New\u00a0York"])
def test_canonical_values_that_differ_only_in_spacing_are_named(stray):
    result = strsim.dedupe(["NYC", "Big Apple"], mapping={"NYC": "New York", "Big Apple": stray})
    assert result.table["canonical_value"].to_list() == ["New York", stray]
    assert any(f'"New York", "{stray}" differ only in spacing' in warning for warning in result.warnings)
    assert not strsim.dedupe(["NYC", "Big Apple"], mapping={"NYC": stray, "Big Apple": stray}).warnings


def test_a_lone_new_value_that_is_respelled_shows_its_score():
    row = strsim.dedupe(["New York Citty", "NYCX Bank"], mapping=EDITED).table.row(0, named=True)
    assert (row["canonical_value"], row["cluster_size"], row["reason"]) == (
        "New York",
        1,
        "like a value in the mapping",
    )
    assert 0.5 < row["score"] < 1


@pytest.mark.parametrize("name", ["map.csv", "map.xlsx"])
def test_a_saved_mapping_is_safe_in_a_spreadsheet_and_reads_back_exactly(name, cli, save):
    values = ["=Oak", "007", "7", "'=Oak", "1-2", " Elm ", "'t Hoekje", "Zoë"]
    strsim.write_table({"name": values}, "t.parquet")
    first = cli("dedupe", "t.parquet", "--save-mapping", name).rows
    if name.endswith("csv"):
        assert {"'=Oak", "'007", "''=Oak", "'t Hoekje"} < set(strsim.read_table(name)["value"])
        assert Path(name).read_bytes().startswith(b"\xef\xbb\xbf")
    again = cli("dedupe", "t.parquet", "--mapping", name, "--save-mapping", name)
    assert [row["canonical_value"] for row in again.rows] == [row["canonical_value"] for row in first]
    assert strsim.read_table(name).height == len(values)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mapping": {"value": ["a", "a"], "canonical_value": ["b", "c"]}}, 'sends "a" to both "b" and "c"'),
        ({"mapping": {"from": ["a"], "to": ["b"]}}, "need the columns value,canonical_value"),
        ({"mapping": {"value": ["a"], "canonical_value": ["b"], "format_version": [2]}}, "upgrade"),
        ({"mapping": EDITED, "columns": ["name", "id"], "id": None}, "for one column"),
        ({"mapping": EDITED, "decisions": [(1, 2, "yes")]}, "the mapping keeps them apart"),
        ({"mapping": {"Oak Farms": "Oak Farm"}, "decisions": [(1, 2, "no")]}, r"\(mapping\), but a decision"),
    ],
)
def test_faulty_mappings(options, message):
    with pytest.raises(strsim.StrsimError, match=message):
        strsim.dedupe({"id": [1, 2], "name": ["Oak Farm", "Oak Farms"]}, **{"id": "id"} | options)


def test_a_decision_can_respell_a_cluster():
    decisions = pl.DataFrame({"left_id": ["2"], "right_id": ["2"], "decision": [""], "Spelling": ["'=Oak"]})
    table = strsim.dedupe(
        {"id": [1, 2, 3], "name": ["Oak Farm", "OAK FARM", "Elm"]}, id="id", decisions=decisions
    ).table
    assert table["canonical_value"].to_list() == ["=Oak", "=Oak", "Elm"]


def test_the_stored_sample_opens():
    table = strsim.dedupe(["NYC", "007"], mapping=FIXTURES / "stored/mapping-v1/mapping.csv").table
    assert table["canonical_value"].to_list() == ["New York", "007"]


FARMS = "name\nOak Farm\nOak Farm\nOAK FARMS\nElm Mill\n007\n"
BY_RATIO = ("-m", "ratio", "-t", "0.8")


@pytest.mark.parametrize("given", [(), ("--mapping", "m.csv")])
def test_saving_over_a_mapping_keeps_what_was_typed_and_adds_the_new_values(given, cli, save):
    typed = "Note;Value;canonical_value;count\nper invoice;Oak Farm;Oak Dairy;9\nold;Ash;Ash Ltd;1\n;Elm Mill;;1\n"
    done = cli("dedupe", save("t.csv", FARMS), *BY_RATIO, *given, "--save-mapping", save("m.csv", typed))
    assert (done.code, "keeps its own" in done.err) == (0, not given)
    rows = strsim.read_table("m.csv").rows()
    assert rows[:3] == [
        ("per invoice", "Oak Farm", "Oak Dairy", "2"),
        ("old", "Ash", "Ash Ltd", "0"),
        ("", "Elm Mill", "Elm Mill", "1"),
    ]
    assert {("", "OAK FARMS", "Oak Dairy", "1"), ("", "'007", "'007", "1")} <= set(rows[3:])
    assert Path("m.csv").read_text("utf-8-sig").startswith("Note;Value")


def test_a_workbook_that_holds_a_mapping_keeps_its_sheets_and_formulas(cli, save):
    book = openpyxl.Workbook()
    for row in [["value", "canonical_value", "count", "length"], ["Oak Farm", "Oak Dairy", 9, "=LEN(A2)"]]:
        book.active.append(row)
    book.create_sheet("To do")["A1"] = "ring the dairy"
    book.save("m.xlsx")
    assert cli("dedupe", save("t.csv", FARMS), *BY_RATIO, "--save-mapping", "m.xlsx").code == 0
    book = openpyxl.load_workbook("m.xlsx")
    rows = list(book.active.values)
    assert rows[1:3] == [("Oak Farm", "Oak Dairy", 2, "=LEN(A2)"), ("OAK FARMS", "Oak Dairy", 1, None)]
    assert (("007", "007", 1, None) in rows, book["To do"]["A1"].value) == (True, "ring the dairy")


@pytest.mark.parametrize("name", ["m.csv", "m.xlsx", "m.parquet", "m.jsonl"])
def test_a_later_save_changes_only_the_lines_that_nobody_typed(name, save):
    def lines(**spellings):
        return {"value": list(spellings), "canonical_value": list(spellings.values()), "count": [1] * len(spellings)}

    strsim.write_table(lines(a="Typed", b="Applied"), name)
    strsim.save_mapping(lines(a="1", b="1", c="C"), name)
    strsim.save_mapping(lines(a="2", b="3", c="4"), name, applied={"b": "Applied"})
    assert strsim.read_table(name)["canonical_value"].to_list() == ["Typed", "3", "4"]


def test_a_file_that_is_no_mapping_is_not_replaced(cli, save):
    assert "not a mapping" in cli("dedupe", save("t.csv", FARMS), "--save-mapping", save("m.csv", FARMS)).refusal
    assert Path("m.csv").read_text() == FARMS
