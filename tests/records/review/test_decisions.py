import random

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import strsim
from strsim.matcher.score import learning
from strsim.records.inputs.row_ids import row_ids
from tests.support import FIXTURES, groups, invented_people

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
            r'"a" \("Oak Farm"\) = "b" .* = "d" \("Old Sawmill"\) \(decided\), but a decision says',
        ),
        ([("a", "b", "perhaps so")], {}, 'row 1 of the decisions says "perhaps so"'),
        ([("a", "d", "yes")], {"exact": "name"}, '"a" .* = "d" .*but "name" must agree'),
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


@pytest.mark.parametrize("measure", MEASURES)
def test_a_decision_holds_for_identical_rows_unless_another_separates_them(measure):
    table = {"id": range(7), "name": ["Fenwick"] * 3 + ["Arden Retail"] * 3 + ["Salter"]}
    assert found([(0, 3, "yes")], table, measure=measure) == [[0, 1, 2, 3, 4, 5]]
    assert found([(0, 3, "yes"), (0, 2, "no")], table, measure=measure) == [[0, 1, 3, 4, 5]]
    # Row 5 is a copy of a row that was merged and of one that was kept out. It takes the safer side.
    assert found([(0, 3, "yes"), (1, 4, "no"), (2, 6, "yes")], table, measure=measure) == [[0, 1, 2, 3, 6], [4, 5]]
    near = {"id": range(4), "name": ["Oak Farm Dairy", "Oak Farm Dairy", "Oak Farm Dairys", "Oak Farm Dairys"]}
    assert found([(0, 2, "no")], near, measure=measure) == [[0, 1], [2, 3]]


@pytest.mark.parametrize("measure", MEASURES)
def test_in_a_join_identical_left_rows_share_a_decision(measure):
    left, right = (
        {"id": range(4), "name": ["NWB"] * 3 + ["Oak Farm"]},
        {"id": [1, 2, 3], "name": ["Elm", "Ash", "Oak Farm"]},
    )

    def partners(*decisions):
        return strsim.join(left, right, id="id", measure=measure, decisions=decisions).table["id_right"].to_list()

    assert partners((0, 1, "yes")) == [1, 1, 1, 3]
    assert partners((0, 1, "yes"), (1, 1, "no")) == [1, None, 1, 3]
    assert partners((0, 1, "yes"), (1, 2, "yes")) == [1, 2, None, 3]


@pytest.fixture(scope="module")
def moved_house():
    """Each person twice, at two streets. Whether that is one person is for the user to say."""
    rng = random.Random(3)
    people, others = invented_people(rng, 120, 0)[0], invented_people(rng, 120, 0)[0]
    copies = [person | {"street": other["street"]} for person, other in zip(people, others, strict=True)]
    return pl.DataFrame(people + copies).with_row_index("id")


def test_answers_teach_what_a_difference_means_and_the_model_keeps_it(moved_house):
    def taught(answer):
        return strsim.dedupe(moved_house, id="id", decisions=[(n, n + 120, answer) for n in range(25)])

    yes, no = taught("yes"), taught("no")
    assert yes.duplicates > 100 > 20 > no.duplicates
    assert yes.model["threshold"] == no.model["threshold"] == 0.5
    assert strsim.dedupe(moved_house, id="id", model=yes.model).duplicates > 100
    plain = strsim.dedupe(moved_house, id="id").table["cluster_size"][25:120]
    for result in (yes, no):
        changed = (result.table["cluster_size"][25:120] != plain).sum()
        assert f"the decisions changed {f'{changed} other rows' if changed else 'no other row'}" in result.notes


def test_one_answer_moves_little():
    people, _ = invented_people(random.Random(1), 300, 200)
    table = pl.DataFrame(people).with_row_index("id")
    before = strsim.dedupe(table, id="id")
    a, b = before._review.inspect().questions.filter("chosen").select("left", "right").row(0)
    assert (
        before.duplicates - 3 <= strsim.dedupe(table, id="id", decisions=[(a, b, "no")]).duplicates < before.duplicates
    )


def test_two_special_cases_teach_almost_nothing():
    table = strsim.read_table(FIXTURES / "stored/v2/input.csv")
    learned = strsim.dedupe(table, decisions=FIXTURES / "stored/v2/decisions.csv").model["learned"]
    most_change = (learning.NEARBY**2 + learning.SAME_WORDS**2) * sum(abs(own["weight"]) for own in learned["answers"])
    assert 0 < most_change < 0.15  # in log odds


def test_no_question_repeats_another_and_the_weightiest_comes_first(save):
    values = ["Elm Mill", "Elm Mall"] + ["Oak Farm"] * 5 + ["Oak Firm"] * 4
    result = strsim.dedupe(values, measure="ratio", threshold=0.9)
    assert strsim.write_review(result, "r.csv") == 2
    assert strsim.read_table("r.csv")["left_value"].str.head(3).to_list() == ["Oak", "Elm"]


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
