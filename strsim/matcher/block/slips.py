"""Short values that are one slip apart. `Lodnon` shares hardly a gram with `London`, so vectors miss it."""

import numpy as np

from strsim.arrays import Ints, distinct, pair_codes, split_codes, spread
from strsim.matcher.block._slip_kernels import slip_codes
from strsim.matcher.block.vectors import Vectors

MOST_ALIKE = 8  # of the values that share one hash, no more are offered


def _codes(side: Vectors) -> Ints:
    """Only for records of one column. With more, the others lead to the partner."""
    values = side.cells[:, 0] if side.cells.shape[1] == 1 else np.zeros(0, np.int32)
    return slip_codes(side.values.chars, side.values.offsets, np.ascontiguousarray(values))


def slip_index(targets: Vectors) -> Ints:
    return np.sort(_codes(targets))


def slips_within(index: Ints) -> Ints:
    """Codes of pairs, the earlier record first."""
    hashes, records = split_codes(index)
    found = []
    for step in range(1, MOST_ALIKE):
        at = np.flatnonzero(hashes[step:] == hashes[:-step])
        found.append(pair_codes(records[at], records[at + step])[records[at] != records[at + step]])
    return distinct(np.concatenate(found))


def slips_between(queries: Vectors, index: Ints) -> Ints:
    """Codes of (query, target)."""
    codes = _codes(queries)
    lowest = codes >> 32 << 32
    starts = index.searchsorted(lowest)
    sizes = np.minimum(index.searchsorted(lowest | 0xFFFFFFFF) - starts, MOST_ALIKE)
    return np.repeat(codes << 32, sizes) | index[spread(starts, sizes)] & 0xFFFFFFFF
