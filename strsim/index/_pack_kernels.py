"""Kernels that turn code points into symbols and signatures."""

import numpy as np

from strsim.runtime.arrays import Bools, Ints
from strsim.runtime.jit import kernel, no_alloc_kernel
from strsim.runtime.simd import prefetch


@no_alloc_kernel
def mark_present(points: Ints, present: Bools) -> None:
    for point in points:
        present[point] = True


@no_alloc_kernel
def translate(points: Ints, table: Ints, symbols: Ints) -> None:
    """Points past the end of the table take its last entry."""
    last = len(table) - 1
    for at in range(len(points)):
        symbols[at] = table[min(points[at], last)]


@no_alloc_kernel
def take(symbols: Ints, starts: Ints, offsets: Ints, out: Ints) -> None:
    """Copy the string at each start to its new offset."""
    for row in range(len(starts)):
        prefetch(symbols, starts[min(row + 12, len(starts) - 1)])
        for at in range(offsets[row + 1] - offsets[row]):
            out[np.uint64(offsets[row] + at)] = symbols[np.uint64(starts[row] + at)]


@kernel
def sign(symbols: Ints, offsets: Ints, bit_of: Ints, signatures: Ints) -> None:
    """Flip one bit for each (symbol, its k-th occurrence). Flipping, not setting, keeps collisions safe."""
    alphabet, depth = bit_of.shape
    bits = signatures.shape[1] * 32
    seen = np.zeros(alphabet, np.uint32)
    for at in range(len(signatures)):
        text = symbols[offsets[at] : offsets[at + 1]]
        for symbol in text:
            occurrence = seen[symbol]
            seen[symbol] = occurrence + 1
            bit = bit_of[symbol, occurrence] if occurrence < depth else (symbol * 37 + occurrence) % bits
            signatures[at, np.uint32(bit >> 5)] ^= 1 << (bit & 31)
        for symbol in text:
            seen[symbol] = 0
