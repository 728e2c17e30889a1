"""An answer applies only to the rows and the job that it was about."""

import polars as pl
import pytest

import strsim
from strsim.records.review.fingerprints import FINGERPRINT
from tests.support import FIXTURES, groups

HEADER = ["id", "name", "town", "phone"]
OAK, FIRM, ELM = ("Oak Farm", "Harlow", "5501"), ("Oak Firm", "Harlow", "5502"), ("Elm Mill", "Dunmore", "7")
OPTIONS = {"id": "id", "measure": "ratio", "threshold": 0.95}


def table(*rows):
    return pl.DataFrame([(str(number), *row) for number, row in enumerate(rows, 1)], HEADER, orient="row")


def answered(result):
    """The review file, with yes to the first question."""
    strsim.write_review(result, "r.csv")
    return strsim.read_table("r.csv").head(1).with_columns(decision=pl.lit("yes"))


@pytest.fixture
def yes(save):
    return answered(strsim.dedupe(table(OAK, FIRM, ELM), **OPTIONS))


def merged(rows, decisions, **options):
    return groups(strsim.dedupe(rows, decisions=decisions, **OPTIONS | options).table["cluster_id"])


@pytest.mark.parametrize(
    "rows",
    [
        table(OAK, FIRM),
        table(OAK, FIRM, ELM).with_columns(note=pl.lit("new"), name=pl.col("name").str.to_uppercase()),
        table(OAK, FIRM, ELM).rename({"town": "city"}).select("phone", "city", "name", "id"),
        table(OAK, ("Oak Firm", "Harlow", "9999"), ELM),
    ],
)
def test_an_answer_outlasts_small_changes(yes, rows):
    assert merged(rows, yes) == [[0, 1]]


@pytest.mark.parametrize(
    "rows",
    [
        table(ELM, OAK, FIRM),
        table(OAK, ("Ash Yard", "Harlow", "5502")),
        table(OAK, ("Oak Firm", "Leeds", "9999")),
        table(OAK, ("Oak Firm", "Harlow", "9999"), FIRM),  # a row was put in, and the one that was seen moved down
        table(OAK, ("", "", "")),
    ],
)
def test_an_answer_is_set_aside_when_its_id_names_another_row(yes, rows):
    result = strsim.dedupe(rows, decisions=yes, **OPTIONS)
    assert result.duplicates == 0
    assert "set aside 1 decision made about other rows" in result.warnings[0]
    assert merged(rows, yes.drop(FINGERPRINT)) == merged(rows, yes.with_columns(pl.lit("").alias(FINGERPRINT))) != []


def test_an_answer_stays_with_its_job(save):
    rows = table(OAK, ("Oak Firm", "Leeds", "5502"), ELM)
    yes = answered(strsim.dedupe(rows, "name", **OPTIONS))
    assert (merged(rows, yes, columns="name,phone"), merged(rows, yes, columns="town")) == ([[0, 1]], [])
    joined = strsim.join(rows.head(1), rows.tail(2), "name", decisions=yes, **OPTIONS)
    assert (joined.matched, "made in another job" in joined.warnings[0]) == (0, True)


def test_in_a_join_the_right_table_must_be_the_same_too(save):
    yes = answered(strsim.join(table(OAK), table(FIRM, ELM), **OPTIONS))
    found = [strsim.join(table(OAK), table(*rows), decisions=yes, **OPTIONS) for rows in ([FIRM], [ELM, FIRM])]
    assert [result.matched for result in found] == [1, 0]


def test_an_id_that_is_typed_over_is_believed(yes):
    other = "right_id" if yes["right_id"][0] == "2" else "left_id"
    assert merged(table(OAK, FIRM, ELM), yes.with_columns(pl.lit("3").alias(other))) == [[0, 2]]


def test_a_pair_that_was_set_aside_is_asked_again(yes):
    strsim.write_table(yes, "r.csv")
    result = strsim.dedupe(table(ELM, ("Elm Mall", "Dunmore", "8")), decisions="r.csv", **OPTIONS)
    assert strsim.write_review(result, "r.csv") == 1
    assert strsim.read_table("r.csv")["decision"].to_list() == ["yes", ""]


def test_the_stored_sample_applies_to_its_own_rows_alone():
    stored = FIXTURES / "stored/decisions-v2"
    rows = strsim.read_table(stored / "input.csv")
    result = strsim.dedupe(rows, id="id", decisions=stored / "decisions.csv")
    assert result.table["canonical_value"].to_list() == ["Oak Farm", "Oak Farms", *["Elm Sawmill"] * 2]
    moved = rows.with_columns(pl.col("name").reverse())
    assert "set aside 3 decisions" in strsim.dedupe(moved, id="id", decisions=stored / "decisions.csv").warnings[0]
