"""The last two steps of every route: filter pairs by their signatures, then verify their exact distance."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from strsim.index import _scan_kernels as kernels
from strsim.index.allowance import Allowance
from strsim.index.packing import Packed
from strsim.index.verification import distances
from strsim.runtime.arrays import Ints, distinct
from strsim.runtime.simd import BLOCK, aligned_zeros

CANDIDATES_AT_ONCE = 1 << 16

Found: TypeAlias = Ints  # three rows: query, target, and the edits (allowed for a candidate, actual once verified)
Job: TypeAlias = Callable[[], Found]


def joined(parts: Iterable[Found]) -> Found:
    return np.concatenate([np.empty((3, 0), np.int32), *parts], axis=1)


class Postings(NamedTuple):
    """Targets in the order in which a route wants them scanned, with their signatures at hand."""

    blocks: Ints
    rows: Ints
    lengths: Ints

    @classmethod
    def of(cls, rows: Ints, signatures: Ints, lengths: Ints) -> "Postings":
        blocks = aligned_zeros((-(-len(rows) // BLOCK), signatures.shape[1], BLOCK), np.uint32)
        kernels.gather_blocks(rows, signatures, blocks)
        return cls(blocks, rows, lengths[rows])


class Probes(NamedTuple):
    """Each query, and a range of postings to scan for it."""

    queries: Ints
    starts: Ints
    stops: Ints


class Tier(NamedTuple):
    """Queries of neighbouring lengths that are allowed the same number of edits, and the targets in their reach."""

    queries: slice
    targets: slice
    edits: int


@dataclass(frozen=True)
class Search:
    """Both sides are sorted by length. Query q can only match targets from `starts[q]` up to `stops[q]`."""

    queries: Packed
    targets: Packed
    allowance: Allowance
    starts: Ints
    stops: Ints
    query_signatures: Ints
    target_signatures: Ints

    def postings(self, rows: Ints) -> Postings:
        return Postings.of(rows, self.target_signatures, self.targets.lengths)

    def windows(self, queries: Ints) -> Probes:
        return Probes(queries.astype(np.int32), self.starts[queries], self.stops[queries])

    def sampled(self, queries: Ints, targets: Ints) -> tuple[Probes, Postings]:
        """The search cut down to some of the queries and, in order, some of the targets."""
        windows = self.windows(queries)
        starts, stops = (np.searchsorted(targets, ends).astype(np.int32) for ends in windows[1:])
        return Probes(windows.queries, starts, stops), self.postings(targets.astype(np.int32))

    def candidates(self, probes: Probes, postings: Postings) -> Iterator[Found]:
        """Batches of the pairs whose signatures are near enough. Each batch overwrites the last."""
        queries, starts, stops = probes
        out = np.empty((3, CANDIDATES_AT_ONCE + int((stops - starts).max(initial=0))), np.int32)
        own = self.query_signatures, self.queries.lengths
        rule = self.allowance.terms, self.allowance.symbols_per_edit
        while len(queries):
            done, count = kernels.scan(queries, starts, stops, *own, *postings, *rule, out)
            queries, starts, stops = queries[done:], starts[done:], stops[done:]
            yield out[:, :count]

    def verified(self, candidates: Found) -> Found:
        left, right, allowed = candidates
        found = distances(self.allowance.edits, self.queries, self.targets, left, right, allowed)
        kept = np.flatnonzero(found <= allowed)
        return np.stack([left[kept], right[kept], found[kept]])


def length_windows(
    queries: Ints, targets: Ints, allowance: Allowance, *, within: bool
) -> tuple[Ints, Ints, list[Tier]]:
    """From sorted lengths: each query's range of targets, and the tiers. Within one list, only earlier targets."""
    starts, stops = np.zeros(len(queries), np.int32), np.zeros(len(queries), np.int32)
    target_lengths, target_edges = runs(targets)
    query_lengths, query_edges = runs(queries)
    tiers: list[Tier] = []
    for run, length in enumerate(query_lengths.tolist()):
        allowed = allowance.between(length, target_lengths[: run + 1] if within else target_lengths)
        reached = np.flatnonzero(allowed >= 0)
        if not len(reached):
            continue
        rows = slice(int(query_edges[run]), int(query_edges[run + 1]))
        reach = slice(int(target_edges[reached[0]]), int(target_edges[reached[-1] + 1]))
        starts[rows], stops[rows] = reach.start, np.arange(rows.start, rows.stop) if within else reach.stop
        tier = Tier(rows, reach, int(allowed.max()))
        if tiers and tiers[-1].edits == tier.edits:
            last = tiers.pop()
            tier = Tier(slice(last.queries.start, rows.stop), slice(last.targets.start, reach.stop), tier.edits)
        tiers.append(tier)
    return starts, stops, tiers


def runs(ordered: Ints) -> tuple[Ints, Ints]:
    """The distinct values, and where each starts and the last one ends."""
    edges = distinct(np.searchsorted(ordered, np.arange(ordered[-1] + 2 if len(ordered) else 1, dtype=ordered.dtype)))
    return ordered[edges[:-1]].astype(np.int64), edges
