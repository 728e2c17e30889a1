"""The hash behind row ids. Users' decisions files depend on it, so it can never change."""

import numpy as np

from strsim.runtime.arrays import Ints
from strsim.runtime.jit import no_alloc_kernel

PRIME, MIXER = np.uint64(0x100000001B3), np.uint64(0xFF51AFD7ED558CCD)


@no_alloc_kernel
def add_hashes(points: Ints, offsets: Ints, seed: np.uint64, totals: Ints) -> None:
    """FNV-1a over code points, then mixed. An empty value adds nothing."""
    for row in range(len(totals)):
        if offsets[row] < offsets[row + 1]:
            state = seed
            for at in range(offsets[row], offsets[row + 1]):
                state = (state ^ np.uint64(points[at])) * PRIME
            state = (state ^ (state >> np.uint64(33))) * MIXER
            totals[row] += state ^ (state >> np.uint64(33))
