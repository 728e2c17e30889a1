"""Short values that are one typo apart. `Lodnon` shares hardly a gram with `London`, so vectors miss it."""

import numpy as np

from strsim.matcher.block._typo_kernels import typo_codes
from strsim.matcher.block.vectors import Vectors
from strsim.runtime.arrays import Ints, distinct, joined_ranges, pair_codes, split_codes

MOST_ALIKE = 8  # candidates from one hash, so that a crowd of similar values costs no more


def _codes(side: Vectors) -> Ints:
    """Only for records of one column. With more columns, the others find the pair."""
    values = side.cells[:, 0] if side.cells.shape[1] == 1 else np.zeros(0, np.int32)
    return typo_codes(side.values.chars, side.values.offsets, np.ascontiguousarray(values))


def typo_index(targets: Vectors) -> Ints:
    return np.sort(_codes(targets))


def typos_within(index: Ints) -> Ints:
    """Codes of pairs, the earlier record first."""
    hashes, records = split_codes(index)
    found = []
    for step in range(1, MOST_ALIKE):
        at = np.flatnonzero(hashes[step:] == hashes[:-step])
        found.append(pair_codes(records[at], records[at + step])[records[at] != records[at + step]])
    return distinct(np.concatenate(found))


def typos_between(queries: Vectors, index: Ints) -> Ints:
    """Codes of (query, target)."""
    codes = _codes(queries)
    lowest = codes >> 32 << 32
    starts = index.searchsorted(lowest)
    sizes = np.minimum(index.searchsorted(lowest | 0xFFFFFFFF) - starts, MOST_ALIKE)
    return np.repeat(codes << 32, sizes) | index[joined_ranges(starts, sizes)] & 0xFFFFFFFF
