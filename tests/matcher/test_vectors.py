"""The automatic mode's kernels against plain Python."""

import math
import random
from collections import Counter

import numpy as np
import polars as pl
import pytest

import strsim
from strsim.matcher.block.neighbours import Effort, NeighbourIndex
from strsim.matcher.block.vectors import Vectors
from strsim.matcher.prepare import _token_kernels
from strsim.matcher.prepare.encoding import UNSEEN_RECORDS, Frequencies, encode
from tests.support import near_copies


def vectors_of(values):
    encoded = encode([pl.Series(values)], np.arange(len(values), dtype=np.int32).reshape(-1, 1))
    frequencies = Frequencies([encoded])
    return Vectors(frequencies.weigh(encoded), np.ones(1), 1 << 22), frequencies


def plain_vectors(values):
    def terms(value):
        words = value.split()
        pairs = list(zip(words, words[1:] + words[:1] * (len(words) > 2), strict=False))
        grams = [f" {word} "[at : at + 3] for word in words if len(word) > 1 for at in range(len(word))]
        initials = [("initials", "".join(word[0] for word in words))] * (2 <= len(words) <= 7)
        return (
            initials
            + [("word", w) for w in words]
            + [("pair", *sorted(p)) for p in pairs]
            + [("gram", g) for g in grams]
        )

    counts = Counter(term for value in values for term in terms(value))
    vectors = [Counter() for _ in values]
    for vector, value in zip(vectors, values, strict=True):
        for term in terms(value):
            share = {"pair": _token_kernels.WORD_PAIR_SHARE, "initials": _token_kernels.FAINT_SHARE}.get(term[0], 1)
            vector[term] += share * max(math.log((len(values) + UNSEEN_RECORDS) / counts[term]), 0.2)
    return [{key: weight / math.hypot(*vector.values()) for key, weight in vector.items()} for vector in vectors]


VALUES = sorted({" ".join(value.split()) for value in near_copies(random.Random(0), 20, (8, 24), 4, "abcdefgh ")})


def test_cosines():
    plain, (vectors, _) = plain_vectors(VALUES), vectors_of(VALUES)
    left, right = np.triu_indices(len(VALUES))
    expected = [sum(w * plain[b].get(key, 0) for key, w in plain[a].items()) for a, b in zip(left, right, strict=True)]
    assert vectors.cosines(vectors, left, right) == pytest.approx(expected, abs=0.03)


def test_with_no_cap_the_nearest_neighbour_is_the_true_one():
    vectors, frequencies = vectors_of(VALUES)
    rows = np.arange(len(VALUES))
    near, capped = NeighbourIndex(vectors, frequencies, 10_000, 1).nearest(vectors, rows, rows, Effort(10_000, 3))
    table = vectors.cosines(vectors, rows.repeat(len(rows)), np.tile(rows, len(rows))).reshape(len(rows), -1)
    np.fill_diagonal(table, 0)
    assert not capped
    assert [near.scores[near.left == row].max() for row in rows] == pytest.approx(table.max(axis=1))


def test_a_short_number_does_not_crowd_out_the_true_partner():
    rng = random.Random(1)
    titles = [" ".join(near_copies(rng, 8, (5, 9), 0)[::3]) for _ in range(3000)]
    sizes = [f"{rng.choice('125')}.0 x {rng.choice('125')}.0 x 0.{rng.choice('125')}" for _ in titles]
    listed = {"title": titles, "weight": [f"{rng.randint(0, 9)}.{rng.randint(1, 9)}" for _ in titles], "size": sizes}
    asked = {"title": [f"{title} retail" for title in titles[:40]], "weight": ["0.5"] * 40, "size": sizes[40:80]}
    found = strsim.join(asked, listed).table
    assert found["title_right"].fill_null(found["runner_up"].str.split(", ").list.first()).to_list() == titles[:40]
