"""The projection route: deal the alphabet into more groups than the edits can touch.

Strike out all but one group's symbols, and what is left of a string is its projection. An insertion or deletion
changes one projection and a substitution at most two, so two near strings have an equal projection in some group.
"""

from functools import partial
from threading import Lock

import numpy as np

from strsim.arrays import Floats, Ints, slices
from strsim.index import _bucket_kernels as kernels
from strsim.index.packing import Packed
from strsim.index.search import Found, Job, Probes, Search, Tier, joined


class Projections:
    def __init__(self, search: Search, tier: Tier, deviation: Floats) -> None:
        self.search, self.tier = search, tier
        self.groups = tier.edits * search.allowance.symbols_per_edit + 1
        self._group_of = kernels.deal(deviation, np.argsort(-deviation, kind="stable"), self.groups)
        self._buckets = (tier.targets.stop - tier.targets.start) // 2 + 1
        self._lock = Lock()
        self._tier_keys: tuple[Ints, Ints] | None = None

    def keys(self, packed: Packed, rows: Ints) -> Ints:
        keys = np.empty((self.groups, len(rows)), np.uint32)
        kernels.projection_keys(
            packed.symbols, packed.offsets, rows.astype(np.int32), self._group_of, self._buckets, keys
        )
        return keys

    def jobs(self, parts: int) -> list[Job]:
        """Each group's buckets are searched in `parts` ranges."""
        ranges = slices(self._buckets, -(-self._buckets // parts))
        return [partial(self._search, group, buckets) for group in range(self.groups) for buckets in ranges]

    def _shared_keys(self, queries: slice, targets: slice) -> tuple[Ints, Ints]:
        with self._lock:
            if self._tier_keys is None:
                keys = self.keys(self.search.targets, np.arange(targets.start, targets.stop))
                if self.search.queries is self.search.targets:
                    self._tier_keys = keys[:, queries.start - targets.start :].copy(), keys
                else:
                    self._tier_keys = self.keys(self.search.queries, np.arange(queries.start, queries.stop)), keys
            return self._tier_keys

    def _search(self, group: int, buckets: slice) -> Found:
        search = self.search
        queries, targets = self.tier.queries, self.tier.targets
        query_keys, keys = self._shared_keys(queries, targets)
        rows, edges = kernels.sort_range_into_buckets(keys[group], targets.start, buckets.start, buckets.stop)
        asking = kernels.sort_range_into_buckets(query_keys[group], queries.start, buckets.start, buckets.stop)
        probes = Probes(*kernels.bucket_probes(*asking, rows, edges, search.starts, search.stops))
        return joined(
            search.verified(kernels.drop_met_before(batch, query_keys, queries.start, keys, targets.start, group))
            for batch in search.candidates(probes, search.postings(rows))
        )
