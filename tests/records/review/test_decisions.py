import random

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import strsim
from strsim.records.inputs.row_ids import row_ids
from tests.support import groups, invented_people, mistyped

TABLE = {"id": [*"abcde"], "name": ["Oak Farm", "Oak Farms", "Oak Farm", "Old Sawmill", ""]}
MEASURES = ["auto", "ratio"]


def found(decisions, table=TABLE, **options):
    return groups(strsim.dedupe(table, id="id", decisions=decisions, **options).table["cluster_id"])


@pytest.mark.parametrize("measure", MEASURES)
@given(st.lists(st.integers(0, 2), min_size=5, max_size=5), st.lists(st.tuples(*[st.integers(0, 4)] * 2), min_size=1))
def test_any_consistent_decisions_all_hold(measure, entities, pairs):
    decisions = [("abcde"[a], "abcde"[b], entities[a] == entities[b]) for a, b in pairs]
    clusters = strsim.dedupe(TABLE, id="id", decisions=decisions, measure=measure).table["cluster_id"]
    assert [clusters[a] == clusters[b] for a, b in pairs] == [same for _, _, same in decisions]


def test_chains_hold_through_rows_that_are_gone_which_are_counted():
    decisions = [("a", "x", "yes"), ("x", "d", "Y"), ("x", "b", " No "), ("a", "c", "1"), ("a", "e", "")]
    assert found(decisions) == [[0, 2, 3]]
    assert (
        "applied 1 decision; 3 more name rows that are gone" in strsim.dedupe(TABLE, id="id", decisions=decisions).notes
    )


@pytest.mark.parametrize(
    ("decisions", "options", "message"),
    [
        (
            [("a", "b", "yes"), ("b", "d", "yes"), ("a", "d", "no")],
            {},
            '"a" = "b" = "d", but "a" and "d" are different',
        ),
        ([("a", "b", "perhaps so")], {}, 'row 1 of the decisions says "perhaps so"'),
        ([("a", "d", "yes")], {"exact": "name"}, '"a" and "d", which differ'),
        ({"left": ["a"], "right": ["b"]}, {}, "need the columns left_id,right_id,decision"),
        ([("a", "b", "no")], {"table": TABLE | {"id": [*"abade"]}}, 'repeats "a" in row 3'),
    ],
)
def test_faulty_decisions(decisions, options, message):
    with pytest.raises(strsim.InputError, match=message):
        found(decisions, **options)


def test_ids_survive_a_spreadsheet():
    assert found([("7", "AB", "yes")], {"id": ["007", "ab"], "name": ["Oak", "Elm"]}) == [[0, 1]]
    before = pl.DataFrame({"name": ["Oak", "Elm", "Oak"], "zip": ["00501", "1.50", "502"]})
    after = pl.DataFrame({"ZIP": ["1.5", "501"], "note": ["", ""], "name": ["Elm ", "Oak"]})
    assert row_ids(after, None).to_list() == row_ids(before, None).gather([1, 0]).to_list()
    assert row_ids(before, None).n_unique() == 3


def test_a_content_id_stands_for_every_copy_of_its_row():
    table = pl.DataFrame({"name": ["Oak", "Elm", "Oak", "Elm"]})
    result = strsim.dedupe(table, decisions=[(*row_ids(table, None)[:2], "yes")]).table
    assert result["cluster_size"].to_list() == [4] * 4
    assert "decided" in result["reason"]


def test_decisions_move_the_threshold():
    rng = random.Random(3)
    names = [person["name"] for person in invented_people(rng, 200, 0)[0]]
    table = {"id": range(400), "name": names + [mistyped(name, rng, 3) for name in names]}

    def threshold(verdict):
        return strsim.dedupe(table, id="id", decisions=[(n, n + 200, verdict) for n in range(40)]).model["threshold"]

    assert threshold("yes") < 0.5 < threshold("no")


@pytest.mark.parametrize("measure", MEASURES)
def test_in_a_join(measure):
    left, right = (
        {"id": [1, 2], "name": ["Oak Farm", "Old Sawmill"]},
        {"id": [1, 2, 3], "name": ["Oak Farm", "Oak Farms", "Elm Mill"]},
    )
    table = strsim.join(left, right, id="id", measure=measure, decisions=[(1, 1, "no"), (2, 3, "yes")]).table
    assert table["id_right"].to_list() == [2, 3]
    with pytest.raises(strsim.InputError, match="both a yes and a no"):
        strsim.join(left, right, id="id", decisions=[(1, 1, "no"), (1, 1, "yes")])
