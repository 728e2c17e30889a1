from pathlib import Path

import openpyxl
import polars as pl
import pytest

import strsim
from tests.support import groups

TABLE = "id,name\n007,Oak Farm\n12345678901234567,Oak Farms\n=c,=Elm Mill\n1-2,=Elm Mall\ne,Ash Yard\n"
COMMAND = ("dedupe", "t.csv", "--id", "id", "-m", "ratio", "-t", "0.9")


@pytest.mark.parametrize("name", ["review.csv", "review.xlsx"])
def test_a_review_file_is_filled_in_used_and_kept(name, cli, save):
    save("t.csv", TABLE)
    assert cli(*COMMAND, "--review", name).code == 0
    pairs = strsim.read_table(name)
    assert pairs.select("matched", "decision").rows() == [("no", ""), ("yes", "")]
    strsim.write_table(pairs.with_columns(decision=pl.Series(["Y", ""]), note=pl.Series(["", "ask Lena"])), name)

    rows = cli(*COMMAND, "--review", name, "--decisions", name).rows
    assert groups(row["cluster_id"] for row in rows) == [[0, 1], [2, 3]]
    assert strsim.read_table(name).select("decision", "note").rows() == [("Y", ""), ("", "ask Lena")]


def test_no_cell_can_run(cli, save):
    save("t.csv", TABLE)
    assert cli(*COMMAND, "--review", "r.csv").code == cli(*COMMAND, "--review", "r.xlsx").code == 0
    assert "'=Elm Mill" in Path("r.csv").read_text()
    assert not any(cell.startswith("=") for row in strsim.read_table("r.csv").rows() for cell in row)
    assert {cell.data_type for row in openpyxl.load_workbook("r.xlsx").active for cell in row if cell.value} == {"s"}


def test_another_file_is_not_written_over(cli, save):
    save("t.csv", TABLE)
    assert "not a review file" in cli(*COMMAND, "--review", save("mine.csv", "a,b\n1,2\n")).refusal


@pytest.mark.parametrize("options", [{}, {"measure": "levenshtein", "max_distance": 1}])
@pytest.mark.parametrize("values", [[], [None], ["Oak"], ["Oak", "Oak", ""], ["Oak Farm", "Oak Farms"]])
def test_tiny_results_can_be_written_out(values, options, save):
    table = pl.DataFrame({"name": values}, schema={"name": pl.String})
    for result in (strsim.dedupe(table, **options), strsim.join(table, table.head(1), **options)):
        strsim.write_report(result, "r.html")
        assert strsim.write_review(result, "r.csv") == ("Oak Farms" in values)
