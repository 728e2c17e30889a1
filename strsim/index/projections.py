"""The projection route: split the alphabet into more groups than the edits can change.

A string's projection is what is left when only one group's symbols are kept. An insertion or deletion
changes one projection and a substitution at most two, so two near strings have an equal projection in some group.
"""

from functools import partial

import numpy as np

from strsim.index import _bucket_kernels as kernels
from strsim.index.packing import Packed
from strsim.index.search import Found, Job, Probes, Search, Tier, joined
from strsim.runtime.arrays import Floats, Ints, slices
from strsim.runtime.threads import run_chunks

ROWS_PER_CHUNK = 12_000


class Projections:
    def __init__(self, search: Search, tier: Tier, deviation: Floats) -> None:
        self.search, self.tier = search, tier
        self.groups = tier.edits * search.allowance.symbols_per_edit + 1
        self._group_of = kernels.deal(deviation, np.argsort(-deviation, kind="stable"), self.groups)
        self._buckets = (tier.targets.stop - tier.targets.start) // 2 + 1

    def keys(self, packed: Packed, rows: Ints) -> Ints:
        keys = np.empty((self.groups, len(rows)), np.uint32)
        kernels.projection_keys(
            packed.symbols, packed.offsets, rows.astype(np.int32), self._group_of, self._buckets, keys
        )
        return keys

    def jobs(self, parts: int, workers: int | None) -> list[Job]:
        """Each group's buckets are searched in `parts` ranges."""
        ranges = slices(self._buckets, -(-self._buckets // parts))
        keys = self._tier_keys(workers)
        return [partial(self._search, *keys, group, buckets) for group in range(self.groups) for buckets in ranges]

    def _tier_keys(self, workers: int | None) -> tuple[Ints, Ints]:
        search, queries, targets = self.search, self.tier.queries, self.tier.targets

        def of(packed: Packed, rows: slice) -> Ints:
            parts = [
                np.arange(part.start, part.stop) + rows.start for part in slices(rows.stop - rows.start, ROWS_PER_CHUNK)
            ]
            return np.concatenate(list(run_chunks(partial(self.keys, packed), parts, workers)), axis=1)

        keys = of(search.targets, targets)
        if search.queries is search.targets:
            return keys[:, queries.start - targets.start :].copy(), keys
        return of(search.queries, queries), keys

    def _search(self, query_keys: Ints, keys: Ints, group: int, buckets: slice) -> Found:
        search = self.search
        queries, targets = self.tier.queries, self.tier.targets
        rows, edges = kernels.sort_range_into_buckets(keys[group], targets.start, buckets.start, buckets.stop)
        asking = kernels.sort_range_into_buckets(query_keys[group], queries.start, buckets.start, buckets.stop)
        probes = Probes(*kernels.bucket_probes(*asking, rows, edges, search.starts, search.stops))
        earlier = query_keys, queries.start, keys, targets.start, group
        return joined(
            search.verified(batch[:, : kernels.drop_met_before(batch, *earlier)])
            for batch in search.candidates(probes, search.postings(rows))
        )
