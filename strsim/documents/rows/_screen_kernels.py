"""A kernel that looks seeds up in those of a fixed set of documents."""

import numpy as np

from strsim.documents._seed_kernels import PLACE_MASK
from strsim.documents._word_kernels import PLACE_BITS
from strsim.runtime.arrays import Ints
from strsim.runtime.jit import no_alloc_kernel


@no_alloc_kernel
def hits(seeds: Ints, sieve: Ints, shift: np.uint64, firsts: Ints, known: Ints, out: Ints) -> int:
    """Write (document, word) for each seed that is `known`, and count them, even past the end of `out`.

    `known` is sorted, with a document in the place of a word. A seed's first bits, down to `shift`, choose a word of
    the `sieve` and a stretch of `known`. Two bits of that word turn most seeds away. `seeds` is overwritten.
    """
    passed, count, one, low = 0, 0, np.uint64(1), np.uint64(63)
    for at in range(len(seeds)):
        seed = seeds[at]
        bits = one << (seed >> PLACE_BITS + one & low) | one << (seed >> PLACE_BITS + np.uint64(7) & low)
        seeds[np.uint64(passed)] = seed
        passed += sieve[seed >> shift] & bits == bits
    for seed in seeds[:passed]:
        for slot in range(firsts[seed >> shift], firsts[(seed >> shift) + one]):
            if known[slot] >> PLACE_BITS == seed >> PLACE_BITS:
                if count < len(out):
                    out[count] = np.int64(known[slot] & PLACE_MASK) << 32 | np.int64(seed & PLACE_MASK)
                count += 1
    return count
