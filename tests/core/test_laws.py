"""What holds for every entry of the table, and that each way of comparing many agrees with the way for two."""

import math
import random
from itertools import product

import numpy as np
import polars as pl
import pytest

import strsim
from strsim.core.criterion import Criterion
from strsim.core.registry import ALL_MEASURES
from tests.reference import all_pairs

SMILES = "C CC CCO OCC CC(=O)O c1ccccc1 C1=CC=CC=C1 Oc1ccccc1 Cc1ccccc1 C1CCCCC1 c1ccncc1 CCN [Na+].[Cl-]".split()
every_measure = pytest.mark.parametrize("measure", ALL_MEASURES, ids=lambda measure: f"{measure.kind}-{measure.name}")


def samples(kind, count, seed=0):
    """From small alphabets, so that ties, repeats, zeros and constants are common."""
    rng = random.Random(seed)
    make = {
        "text": lambda: "".join(rng.choices("abé😀 ", k=rng.randint(0, 4))) + rng.choice("ab"),
        "words": lambda: " ".join(rng.choices(["oak", "elm", "a", "é"], k=rng.randint(1, 4))),
        "sets": lambda: ",".join(rng.choices("12345", k=rng.randint(1, 4))),
        "vectors": lambda: ",".join(rng.choices(["0", "0", "1", "2", "-1.5"], k=3)),
        "molecules": lambda: rng.choice(SMILES),
    }
    return [make[kind]() for _ in range(count)]


def options_for(measure):
    return {"measure": measure.name, "as_": measure.kind, "center": 0.5, "p": 3}


def compared(measure, a, b):
    try:
        return strsim.compare(a, b, **options_for(measure))
    except strsim.InputError:
        return None


@every_measure
def test_range_identity_symmetry_and_the_triangle(measure):
    values = samples(measure.kind, 12)
    found = {pair: result for pair in product(values, values) if (result := compared(measure, *pair))}
    assert len(found) > 12
    for (a, b), (distance, similarity) in found.items():
        assert distance is None or distance >= 0
        assert (similarity is None) == (measure.span is None)
        assert similarity is None or measure.span[0] <= similarity <= measure.span[1]
        if a == b and distance is not None:
            assert (distance, similarity) in ((0, 1), (0, None))
        if measure.symmetric:
            assert found[b, a] == pytest.approx((distance, similarity))
        for c in values if measure.is_metric else ():
            assert (a, c) not in found or distance <= found[a, c].distance + found[c, b].distance + 1e-9


@every_measure
def test_each_has_a_function_of_its_name(measure):
    assert callable(getattr(strsim, measure.name.replace("-", "_")))


@every_measure
@pytest.mark.parametrize("distance", [False, True])
def test_the_matrix_agrees_with_two_values(measure, distance):
    a, b = samples(measure.kind, 9), samples(measure.kind, 8, seed=1)
    if measure.kind == "text":
        a, b = [*a, "", " "], [*b, ""]
    place = 1 - (distance or measure.span is None) if measure.name != "inner-product" else 1
    expected = [[(compared(measure, x, y) or (math.nan, math.nan))[place] for y in b] for x in a]
    found = strsim.matrix([*a, None], b, distance=place == 0, **options_for(measure))
    np.testing.assert_allclose(found, [*expected, [math.nan] * len(b)], atol=1e-9)


@every_measure
def test_pairs_and_join_agree_with_a_full_scan(measure, monkeypatch):
    if measure.name == "error-rate":
        with pytest.raises(strsim.OptionError, match="levenshtein"):
            strsim.pairs(["a"], measure="error-rate")
        return
    for space in ("scanning.Space", "text_spaces.SetSpace", "text_spaces.PointSpace", "vector_spaces.BitSpace"):
        monkeypatch.setattr(f"strsim.index.{space}.block", 7)
    limits = [{"threshold": t} for t in (0, 0.5, 2 / 3, 1)] if measure.span else []
    limits += [{"max_distance": d} for d in (0, 1, 3)] if measure.counts_edits or not measure.span else []
    values, others = samples(measure.kind, 16), samples(measure.kind, 12, seed=1)
    for limit in limits:
        criterion = Criterion.parse(measure.name, kind=measure.kind, center=0.5, p=3, **limit)
        both_ways = [pair for pair in all_pairs(values, values, criterion) if pair[0] != pair[1]]
        within = [pair for pair in both_ways if pair[0] < pair[1] or not measure.symmetric]
        between = all_pairs(values, others, criterion)
        for side, expected in ((None, within), (others, between)):
            found = strsim.pairs(values, side, **options_for(measure), **limit)
            assert found.select("left", "right", pl.col("score").round(9)).rows() == expected
    joined = strsim.join(values, others, normalize="none", **options_for(measure), **limit).table
    assert joined["score"].is_not_null().arg_true().to_list() == sorted({left for left, _, _ in between})


@every_measure
def test_dedupe_takes_every_symmetric_measure(measure):
    if not measure.symmetric:
        with pytest.raises(strsim.OptionError):
            strsim.dedupe(["a"], **options_for(measure))
        return
    values = [measure.example[0], None, measure.example[0], *samples(measure.kind, 10)]
    limit = {"threshold": 0.6} if measure.span else {"max_distance": 2}
    ids = strsim.dedupe(values, **options_for(measure), **limit).table["cluster_id"].to_list()
    assert (ids[:3], ids.count(2)) == ([1, 2, 1], 1)
