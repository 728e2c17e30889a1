"""Greedy string tiling: the longest shared runs first, with each token used once."""

import numpy as np

from strsim.index._bucket_kernels import first_at_least
from strsim.runtime.arrays import Ints
from strsim.runtime.jit import kernel

LONGEST_PASS, MOST_TRIED = 1024, 64


@kernel
def tiles(shapes: Ints, edges: Ints, grams: Ints, codes: Ints, left: Ints, right: Ints, least: Ints, out: Ints) -> int:
    """Write a box for each tile, and count them. `codes` has each document's (gram, token), sorted."""
    count = 0
    for pair in range(len(left)):
        start, stop, low, high = edges[left[pair]], edges[left[pair] + 1], edges[right[pair]], edges[right[pair] + 1]
        ours, theirs = np.zeros(stop - start, np.bool_), np.zeros(high - low, np.bool_)
        wanted = 2 * min(min(stop - start, high - low), LONGEST_PASS) + 2 * least[pair]
        while wanted > least[pair]:
            wanted, at = max(wanted // 2, least[pair]), start
            while at + wanted <= stop:
                best = length = tried = 0
                slot = high if ours[at - start] else first_at_least(codes, low, high, grams[at] << 32)
                while slot < high and codes[slot] >> 32 == grams[at] and tried < MOST_TRIED:
                    there, size = codes[slot] & 0xFFFFFFFF, 0
                    while (
                        at + size < stop
                        and there + size < high
                        and shapes[at + size] == shapes[there + size]
                        and not (ours[at + size - start] or theirs[there + size - low])
                    ):
                        size += 1
                    if size > length:
                        best, length = there, size
                    slot, tried = slot + 1, tried + 1
                if length < wanted:
                    at += 1
                    continue
                for step in range(length):
                    ours[at + step - start] = theirs[best + step - low] = True
                out[count, 0], out[count, 1], out[count, 2], out[count, 3] = at, at + length, best, best + length
                out[count, 4] = pair
                at, count = at + length, count + 1
    return count
