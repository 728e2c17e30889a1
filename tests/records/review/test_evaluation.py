from itertools import combinations
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import strsim


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=12))
def test_agrees_with_counting_pairs(rows):
    ids, (clusters, entities) = range(len(rows)), zip(*rows, strict=True)
    scored = strsim.evaluate({"id": ids, "cluster_id": clusters}, {"id": ids, "entity": entities})
    found, true = (
        {(a, b) for a, b in combinations(ids, 2) if labels[a] == labels[b]} for labels in (clusters, entities)
    )
    assert (scored.metrics["false_pairs"], scored.metrics["missed_pairs"]) == (len(found - true), len(true - found))
    assert scored.metrics["bcubed_precision"] == pytest.approx(
        fmean(rows.count(row) / clusters.count(row[0]) for row in rows)
    )
    assert scored.errors["pairs"].sum() == len(found ^ true)
    assert scored.errors["pairs"].is_sorted(descending=True)


def test_a_truth_of_pairs():
    found = {"id": [*"abcd"], "cluster_id": [1, 1, 1, 2]}
    assert strsim.evaluate(found, {"left_id": [*"ab"], "right_id": [*"bc"]}).metrics["f1"] == 1


def test_a_join(cli, save):
    left, right = (
        save("a.csv", "id,name\n1,Oak Farm\n2,Elm Mill\n3,Zzyx\n"),
        save("b.csv", "id,name\nx,Oak Farm\ny,Elm Mill\nz,Ash\n"),
    )
    assert cli("join", left, right, "--id", "id", "-o", "out.csv").code == 0
    rows = cli(
        "evaluate", "out.csv", "--truth", save("t.csv", "left_id,right_id\n1,x\n3,z\n"), "--errors", "e.csv"
    ).rows
    assert [row["value"] for row in rows[:3]] == ["0.5"] * 3
    assert strsim.read_table("e.csv")[:, :3].rows() == [("false match", "2", "y"), ("miss", "3", "z")]


@pytest.mark.parametrize(
    ("result", "message"), [({"id": ["a"]}, "neither cluster_id"), ({"id": ["q"], "cluster_id": [1]}, "names none")]
)
def test_the_wrong_files(result, message):
    with pytest.raises(strsim.InputError, match=message):
        strsim.evaluate(result, {"id": ["a"], "entity": ["x"]})


def test_a_join_whose_id_column_has_capitals():
    left, right = {"ID": ["1"], "name": ["Oak Farm"]}, {"ID": ["x"], "name": ["Oak Farm"]}
    truth = {"left_id": ["1"], "right_id": ["x"]}
    assert strsim.evaluate(strsim.join(left, right, id="ID", measure="ratio"), truth).metrics["f1"] == 1
