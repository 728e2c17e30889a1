"""Exact distances between listed pairs of packed strings."""

import numpy as np

from strsim.core.definition import Edits
from strsim.index import _verify_kernels as kernels
from strsim.index.allowance import LONGEST_DISTANCE
from strsim.index.packing import Packed
from strsim.runtime.arrays import Ints

_KERNELS = {
    Edits.INDELS: kernels.indels,
    Edits.LEVENSHTEIN: kernels.levenshtein,
    Edits.SUBSTITUTIONS: kernels.substitutions,
    Edits.UNSHARED_GRAMS: kernels.unshared,
}


def distances(edits: Edits, a: Packed, b: Packed, left: Ints, right: Ints, limits: Ints | None = None) -> Ints:
    """The distance of each `a[left]` from `b[right]`. Past its limit, a distance is only known to be past it."""
    if edits is Edits.OTHER:  # only a lower bound, since each such edit is at most two indels
        return (distances(Edits.INDELS, a, b, left, right, None if limits is None else 2 * limits) + 1) // 2
    if limits is None:
        limits = np.full(len(left), LONGEST_DISTANCE, np.int32)
    left, right, limits = (np.require(array, np.int32, ["C", "W"]) for array in (left, right, limits))
    out = np.empty(len(left), np.int32)
    masks = np.zeros(b.alphabet, np.uint64)
    _KERNELS[edits](a.symbols, a.offsets, b.symbols, b.offsets, left, right, limits, masks, out)
    return out
