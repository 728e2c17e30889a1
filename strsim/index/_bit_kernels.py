"""The kernel for vectors of bits."""

import numpy as np

from strsim.runtime.arrays import Ints
from strsim.runtime.jit import kernel
from strsim.runtime.simd import popcount


@kernel
def shared_bits(a: Ints, b: Ints) -> Ints:
    """For each row of one with each row of the other, the bits set in both."""
    out, across = np.zeros((len(a), len(b)), np.int32), b.T.copy()
    for row in range(len(a)):
        for word in range(a.shape[1]):
            own, theirs, counts = a[row, word], across[word], out[row]
            for other in range(len(b) if own else 0):
                counts[other] += popcount(own & theirs[other])
    return out
