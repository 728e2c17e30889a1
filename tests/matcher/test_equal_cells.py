from itertools import combinations

import numpy as np
import polars as pl
import pytest

from strsim.matcher.block import equal_cells
from strsim.matcher.block.candidates import block
from strsim.matcher.prepare.distinct_records import prepare
from strsim.matcher.prepare.fields import Cleaning
from strsim.runtime.arrays import split_codes


@pytest.mark.parametrize("seed", range(4))
def test_pairs_equal_those_of_plain_python(seed, monkeypatch):
    monkeypatch.setattr(equal_cells, "BY_CHANCE", 1.5)
    rng = np.random.default_rng(seed)
    words = np.array(["", *(f"word{letter}" for letter in "abcdefghijklmnopqrst")])
    columns = [pl.Series(str(size), words[rng.integers(size, size=300)]) for size in (21, 20, 15, 11)]
    vectors = block(prepare(columns, Cleaning(), True, 1), 1).vectors
    cells, information, expected = vectors.cells, vectors.values.information, set()
    for two in map(list, combinations(range(4), 2)):
        groups = {}
        for record, values in enumerate(cells[:, two]):
            if values.min() >= 0 and information[values].sum() >= np.log(len(cells) / 1.5):
                groups.setdefault(tuple(values), []).append(record)
        for group in groups.values():
            expected |= {(a, b) for at, a in enumerate(group) for b in group[at + 1 :][: equal_cells.MOST_FOLLOWING]}
    found = split_codes(equal_cells.equal_in_two_columns(vectors, 2))
    assert list(zip(*found, strict=True)) == sorted(expected) != []
