"""Pairs of records that are equal in two columns. In a huge table this finds most duplicates, for a sort each."""

from functools import partial
from itertools import combinations

import numpy as np

from strsim.matcher.block.vectors import Vectors
from strsim.runtime.arrays import Floats, Ints, distinct, pair_codes
from strsim.runtime.dask import run_anywhere
from strsim.runtime.spilling import spilled

MOST_COLUMNS = 8  # the work grows with the square of this
MOST_FOLLOWING = 3  # records that one is paired with in its group. A larger group is connected through those
BY_CHANCE = 0.03  # the most other records that may be expected to hold both values
MIXER = 0x2545F4914F6CDD1D


def equal_in_two_columns(records: Vectors, workers: int | None) -> Ints:
    """Codes of pairs, the earlier record first. The two values must be too rare to meet by chance."""
    if records.cells.shape[1] < 3:
        return np.zeros(0, np.int64)
    information, enough = np.append(records.values.information, np.float32(-np.inf)), np.log(len(records) / BY_CHANCE)
    told = np.bincount(records.encoded.field_of_value, records.weights * records.encoded.uses)
    columns = spilled([np.ascontiguousarray(records.cells[:, field]) for field in np.argsort(-told)[:MOST_COLUMNS]])
    equal_in = partial(_equal_in, columns, spilled([information[column] for column in columns]), enough)
    return distinct(np.concatenate(list(run_anywhere(equal_in, list(combinations(range(len(columns)), 2)), workers))))


def _equal_in(columns: list[Ints], rarities: list[Floats], enough: float, two: tuple[int, int]) -> Ints:
    place_bits = len(columns[0]).bit_length()
    rows = np.flatnonzero(rarities[two[0]] + rarities[two[1]] >= enough)
    hashed = pair_codes(columns[two[0]], columns[two[1]])[rows] * MIXER >> place_bits
    ordered = np.sort(hashed << place_bits | rows)
    starts, found = np.flatnonzero(ordered[1:] ^ ordered[:-1] < 1 << place_bits), []
    for step in range(1, MOST_FOLLOWING + 1):
        starts = starts[starts + step < len(ordered)]
        starts = starts[(ordered[starts] ^ ordered[starts + step]) >> place_bits == 0]
        found.append(pair_codes(*(ordered[at] & (1 << place_bits) - 1 for at in (starts, starts + step))))
    return np.concatenate(found)
