"""Bit signatures. Two strings' signatures differ in no more bits than the strings have unshared symbols."""

import numpy as np

from strsim.index import _pack_kernels as kernels
from strsim.index.packing import Packed
from strsim.runtime.arrays import Floats, Ints, batches, even_sample, pair_codes, slices, split_codes
from strsim.runtime.threads import run_all

SAMPLE_ROWS = 1024
SAMPLE_SYMBOLS = 200_000
DEEPEST_OCCURRENCE = 24
ROWS_PER_CHUNK = 12_500


class SymbolStatistics:
    """How well each symbol tells strings apart, from a sample."""

    def __init__(self, packed: Packed) -> None:
        rows = even_sample(0, len(packed), SAMPLE_ROWS)
        sample = packed.take(rows[next(batches(packed.lengths[rows], SAMPLE_SYMBOLS), slice(0))])
        size, alphabet = max(len(sample), 1), packed.alphabet
        owners = np.repeat(np.arange(len(sample)), sample.lengths)
        codes, counts = np.unique(pair_codes(owners, sample.symbols), return_counts=True)
        symbols = split_codes(codes)[1].astype(np.int64)

        mean = np.bincount(symbols, counts, alphabet) / size
        variance = np.bincount(symbols, counts**2, alphabet) / size - mean**2
        self.deviation: Floats = np.sqrt(np.maximum(variance, 0)) + 1e-3

        self._depth = int(min(counts.max(initial=1), DEEPEST_OCCURRENCE))
        exactly = np.bincount(symbols * self._depth + np.minimum(counts, self._depth) - 1, None, alphabet * self._depth)
        at_least = exactly.reshape(alphabet, -1)[:, ::-1].cumsum(axis=1)[:, ::-1].ravel() / size
        self._shares = at_least
        self._rank = np.empty(len(at_least), np.int64)
        self._rank[np.argsort(np.abs(at_least - 0.5), kind="stable")] = np.arange(len(at_least))

    def bit_table(self, words: int) -> Ints:
        """The bit of each (symbol, occurrence). Those found in about half of the strings share their bit least."""
        bits = 32 * words
        place = self._rank % (2 * bits)
        return np.where(place < bits, place, 2 * bits - 1 - place).astype(np.uint16).reshape(-1, self._depth)

    def plane_table(self, planes: int) -> Ints:
        """The plane of each (symbol, occurrence), from 1, the rarest first. If there are too many, some share."""
        folded = np.empty(len(self._shares), np.int64)
        folded[np.argsort(-self._shares, kind="stable")] = np.arange(len(folded)) % (planes - 1)
        order = np.argsort(np.bincount(folded, self._shares, planes - 1), kind="stable")
        return (np.argsort(order)[folded] + 1).astype(np.uint8).reshape(-1, self._depth)


def sign(packed: Packed, statistics: SymbolStatistics, words: int, workers: int | None = 1) -> Ints:
    signatures, table = np.zeros((len(packed), words), np.uint32), statistics.bit_table(words)
    parts = slices(len(packed), ROWS_PER_CHUNK)
    run_all(
        lambda part: kernels.sign(packed.symbols, packed.offsets[part.start :], table, signatures[part]), parts, workers
    )
    return signatures
