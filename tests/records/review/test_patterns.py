"""Groups of like cases, and the rows that answers moved."""

import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import strsim
from strsim.records.review.patterns import Patterns
from strsim.reports.live.moves import moves


def like_cases(result):
    found = result._review.inspect()
    pairs = Patterns(found).pairs(found).group_by("label").agg("left", "right")
    return {label: sorted(map(sorted, zip(left, right, strict=True))) for label, left, right in pairs.rows()}


@pytest.mark.parametrize("seed", range(4))
def test_a_group_has_every_pair_that_differs_by_its_words(seed):
    rng, words = random.Random(seed), "ab cd northampton wolverhampton inc ltd".split()
    bags = sorted({tuple(sorted(rng.sample(words, rng.randint(1, 4)))) for _ in range(40)})
    found = like_cases(strsim.dedupe([" ".join(bag) for bag in bags], measure="ratio", threshold=0.95))
    expected = {}
    for (left, a), (right, b) in combinations(enumerate(bags), 2):
        fewer, more = sorted(" ".join(sorted(set(own) - set(other))) for own, other in ((a, b), (b, a)))
        expected.setdefault(f"Differ only by “{more}”" + f" for “{fewer}”" * bool(fewer), []).append([left, right])
    assert len(found) > 2
    assert found == {label: expected[label] for label in found}


def test_answered_pairs_leave_their_group_and_other_columns_must_agree():
    firms = ["Harlow Timber", "Dunmore Glass", "Valbrune Paper", "Fenwick Cement", "Salter Marble"]
    table = {"id": range(10), "name": firms + [f"{firm} Inc" for firm in firms], "town": [*"abcde", *"abcdx"]}
    result = strsim.dedupe(table, id="id", measure="ratio", threshold=0.9, decisions=[(0, 5, "no")])
    assert like_cases(result) == {"Differ only by “inc” in “name”": [[1, 6], [2, 7], [3, 8]]}
    joined = strsim.join(firms, [f"{firm} Inc" for firm in firms], measure="ratio", threshold=0.9)
    assert like_cases(joined) == {"Differ only by “inc”": [[row, row] for row in range(5)]}


def test_only_rows_that_nobody_named_are_said_to_have_moved():
    table = {"id": range(8), "name": [*"aabbcdde"]}
    before = strsim.dedupe(table, id="id", measure="ratio")._review.inspect()
    after = strsim.dedupe(table, id="id", measure="ratio", decisions=[(0, 2, "yes")])._review.inspect()
    assert moves(before, after)["inAll"] == 0
    taught = moves(before, replace(after, outcomes=np.array([0, 0, 0, 0, 1, 2, 2, 2])))
    assert taught["lines"] == [{"row": 7, "count": 1, "left": -1, "joined": 5}]
