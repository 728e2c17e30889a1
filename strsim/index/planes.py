"""The plane route, for middling thresholds: every pair is looked at, but 512 of them cost little more than one.

A target that lacks too many of a query's symbols, repeats included, cannot be near it.
"""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from strsim.index import _plane_kernels as kernels
from strsim.index._plane_kernels import DIGITS, GROUP, MOST_MISSES, PLANES, TARGETS, WORDS
from strsim.index.packing import Packed
from strsim.index.search import CANDIDATES_AT_ONCE, Found, Job, Search, Tier, joined, runs
from strsim.index.signatures import SymbolStatistics
from strsim.runtime.arrays import Ints, even_sample, slices
from strsim.runtime.simd import aligned_zeros
from strsim.runtime.threads import run_all

TARGETS_PER_TILE = 64 * TARGETS  # their planes then stay in the processor's cache
ROWS_PER_CHUNK = 16 * TARGETS  # whole blocks, so that no two threads write to one word
SAMPLE_QUERIES = 8
LONGEST_QUERY = 128
UNCOUNTED = 2  # nearly every target has a query's commonest symbols, so this few are not worth a group of their own


class Planes:
    """Laid out when first needed, and shared by all the tiers of a search."""

    def __init__(self, search: Search, statistics: SymbolStatistics, workers: int | None) -> None:
        self._search, self._statistics, self._workers = search, statistics, workers

    def misses_allowed(self, length: int, target_lengths: Ints) -> tuple[Ints, Ints]:
        """The edits allowed, and how many of its symbols a query may then leave out of a common subsequence."""
        allowed = self._search.allowance.between(length, target_lengths)
        unmatched = allowed + length - target_lengths
        if self._search.allowance.symbols_per_edit == 1:
            return allowed, np.where(allowed < 0, -1, unmatched // 2)
        return allowed, np.where(allowed < 0, -1, np.minimum(allowed, unmatched))

    def applies(self, tier: Tier) -> bool:
        search = self._search
        longest = int(search.queries.lengths[tier.queries.stop - 1])
        if longest > LONGEST_QUERY:
            return False
        ours, theirs = runs(search.queries.lengths[tier.queries])[0], runs(search.targets.lengths[tier.targets])[0]
        return all(self.misses_allowed(length, theirs)[1].max() <= MOST_MISSES for length in ours.tolist())

    def jobs(self, tier: Tier, pairs_per_job: float) -> list[Job]:
        search, laid_out = self._search, self._laid_out
        found: list[Job] = []
        for first, last in pairwise((runs(search.queries.lengths[tier.queries])[1] + tier.queries.start).tolist()):
            start, stop = int(search.starts[first]) // TARGETS * TARGETS, int(search.stops[last - 1])
            for at in range(start, stop, TARGETS_PER_TILE):
                targets = range(at, min(at + TARGETS_PER_TILE, stop))
                for part in slices(last - first, int(pairs_per_job / len(targets)) + 1):
                    found.append(partial(self._found, *laid_out, range(first, last)[part], targets))
        return found

    @cached_property
    def _laid_out(self) -> tuple[Ints, Ints]:
        """The targets' planes, and each query's list of planes, rarest first."""
        ours, theirs, table = self._search.queries, self._search.targets, self._statistics.plane_table(PLANES)
        planes = aligned_zeros((len(theirs) // TARGETS + 1, PLANES, WORDS), np.uint64).view(np.int64)
        short = int(np.searchsorted(ours.lengths, LONGEST_QUERY, "right"))
        lists = np.zeros((short, int(ours.lengths[short - 1]) + GROUP), np.uint8)

        def fill(side: Packed, rows: int, planes: Ints, lists: Ints) -> None:
            def one(part: slice) -> None:
                kernels.lay_out(side.symbols, side.offsets, table, part.start, part.stop, planes, lists)

            run_all(one, slices(rows, ROWS_PER_CHUNK), self._workers)

        if ours is theirs:  # a target is never longer than its query
            fill(ours, short, planes, lists)
        else:
            fill(ours, short, planes[:0], lists)
            fill(theirs, len(theirs), planes, lists[:0])
        np.invert(planes, out=planes)
        planes[:, 0] = 0
        return planes, lists

    @property
    def symbols_to_lay_out(self) -> int:
        return 0 if "_laid_out" in vars(self) else len(self._search.targets.symbols)

    def passing_share(self, tier: Tier) -> float:
        """The share of pairs that have to be verified, from a few queries."""
        passed, pairs = 0, 1
        for query in even_sample(tier.queries.start, tier.queries.stop, SAMPLE_QUERIES).tolist():
            start, stop = int(self._search.starts[query]), int(self._search.stops[query])
            start = max(start, (start + stop - TARGETS_PER_TILE) // 2) // TARGETS * TARGETS
            if targets := range(start, min(start + TARGETS_PER_TILE, stop)):
                found = self._candidates(*self._laid_out, range(query, query + 1), targets)
                passed, pairs = passed + sum(batch.shape[1] for batch in found), pairs + len(targets)
        return passed / pairs

    def _found(self, planes: Ints, lists: Ints, queries: range, targets: range) -> Found:
        return joined(map(self._search.verified, self._candidates(planes, lists, queries, targets)))

    def _candidates(self, planes: Ints, lists: Ints, queries: range, targets: range) -> Iterator[Found]:
        search = self._search
        length, lengths = int(search.queries.lengths[queries[0]]), search.targets.lengths[targets.start : targets.stop]
        distinct, edges = runs(lengths)
        allowed, misses = self.misses_allowed(length, distinct)
        # Each counter starts so high that one miss too many overflows it.
        starts = np.full(-(-len(targets) // TARGETS) * TARGETS, MOST_MISSES + 1, np.uint8)
        starts[: len(targets)] = np.repeat(MOST_MISSES - misses.clip(max=MOST_MISSES), np.diff(edges))
        digits = starts.reshape(-1, 1, TARGETS) & (1 << np.arange(DIGITS + 1, dtype=np.uint8))[:, None]
        counters = np.packbits(digits, axis=2, bitorder="little").view(np.int64)
        block = planes[targets.start // TARGETS :], counters, targets.start, np.repeat(allowed, np.diff(edges))
        alive, out = np.zeros(WORDS, np.int64), np.empty((3, CANDIDATES_AT_ONCE + len(targets)), np.int32)
        first, within = queries.start, search.queries is search.targets
        while first < queries.stop:
            asking = first, queries.stop, max(-((UNCOUNTED - length) // GROUP), 1)
            first, count = kernels.candidates(lists, asking, *block, within, alive, out)
            yield out[:, :count]
