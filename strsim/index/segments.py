"""The segment route (Pass-Join): of a target's k + 1 segments, one survives k edits."""

from functools import partial

import numpy as np

from strsim.core.definition import Edits
from strsim.index import _bucket_kernels as kernels
from strsim.index.search import Found, Job, Probes, Search, Tier, joined
from strsim.runtime.arrays import Ints, pair_codes, slices

LOOKUPS_PER_JOB = 200_000
MOST_QUERIES_PER_JOB = 2048


def lookups_per_query(search: Search, tier: Tier) -> float:
    """Roughly: lengths in reach, times segments, times shifts."""
    segments = tier.edits + 1
    if search.allowance.edits is Edits.SUBSTITUTIONS:
        return segments
    middle = (tier.queries.start + tier.queries.stop) // 2
    shortest, longest = search.targets.lengths[[search.starts[middle], max(search.stops[middle] - 1, 0)]]
    return float(max(longest - shortest + 1, 1)) * segments * (1 + tier.edits / 3)


class Segments:
    def __init__(self, search: Search, tier: Tier, targets: Ints, room: int = 2) -> None:
        self.search, self.tier = search, tier
        segments, targets = tier.edits + 1, targets.astype(np.int32)
        buckets = room * len(targets) * segments + 1
        keys = kernels.segment_keys(search.targets.symbols, search.targets.offsets, targets, segments, buckets)
        rows, self._edges = kernels.sort_into_buckets(keys, np.repeat(targets, segments), buckets)
        self.postings = search.postings(rows)

    def probes(self, queries: Ints) -> Probes:
        search, edits = self.search, self.tier.edits
        reach = 0 if search.allowance.edits is Edits.SUBSTITUTIONS else edits
        probes = kernels.segment_probes(
            search.queries.symbols,
            search.queries.offsets,
            queries.astype(np.int32),
            search.starts,
            search.stops,
            search.targets.lengths,
            edits,
            reach,
            self.postings.rows,
            self._edges,
        )
        return Probes(*np.ascontiguousarray(probes.T))

    def jobs(self) -> list[Job]:
        queries = np.arange(self.tier.queries.start, self.tier.queries.stop)
        size = min(int(LOOKUPS_PER_JOB / lookups_per_query(self.search, self.tier)) + 1, MOST_QUERIES_PER_JOB)
        return [partial(self._search, queries[part]) for part in slices(len(queries), size)]

    def _search(self, queries: Ints) -> Found:
        batches = self.search.candidates(self.probes(queries), self.postings)
        return _once_each(joined(self.search.verified(_once_each(batch)) for batch in batches))


def _once_each(found: Found) -> Found:
    """A pair turns up once for each segment that it shares."""
    return np.take(found, np.unique(pair_codes(found[0], found[1]), return_index=True)[1], axis=1)
