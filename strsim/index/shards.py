"""An exact search on a cluster. Both sides are cut into shards, and each task searches one shard in another."""

import math
from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np
import polars as pl

from strsim.core.criterion import Criterion
from strsim.index.allowance import Allowance
from strsim.index.base import Index, NearPairs
from strsim.index.choice import local_index
from strsim.runtime.arrays import Ints, even_sample, slices
from strsim.runtime.dask import Cluster, current_cluster

LARGEST_SHARD = 1_000_000
TASKS_PER_WORKER = 4
SAMPLE_SIZE = 3000


def build_index(values: pl.Series, criterion: Criterion, workers: int | None = None) -> Index:
    """On the cluster, if the job has one."""
    cluster = current_cluster.get()
    return ShardedIndex(values, criterion, cluster, workers) if cluster else local_index(values, criterion, workers)


def _search(criterion: Criterion, targets: pl.Series, queries: pl.Series | None = None) -> NearPairs:
    return local_index(targets, criterion, 1).near(queries)


class ShardedIndex(Index):
    def __init__(self, values: pl.Series, criterion: Criterion, cluster: Cluster, workers: int | None) -> None:
        self.criterion, self._values, self._cluster, self._workers = criterion, values, cluster, workers
        measure = criterion.measure
        self._by_length = bool(measure.edits and measure.counter and measure.kind == "text")

    @cached_property
    def _local(self) -> Index:
        return local_index(self._values, self.criterion, self._workers)

    def compare(self, left: Ints, right: Ints) -> NearPairs:
        return self._local.compare(left, right)

    def expected_pairs(self, queries: pl.Series | None = None) -> float:
        def sample(side: pl.Series) -> pl.Series:
            return side.gather(even_sample(0, len(side), SAMPLE_SIZE))

        found = _search(self.criterion, sample(self._values), None if queries is None else sample(queries))
        scale = math.prod(
            max(len(side) / SAMPLE_SIZE, 1) for side in (self._values, self._values if queries is None else queries)
        )
        return len(found) * scale if len(found) > SAMPLE_SIZE else 0

    def stream(self, queries: pl.Series | None = None) -> Iterator[NearPairs]:
        if not self._cluster.is_open:  # as when a report is drawn after the job
            yield from self._local.with_criterion(self.criterion).stream(queries)
            return
        asked = self._values if queries is None else queries
        theirs = self._shards(self._values)
        ours = theirs if queries is None else self._shards(queries)
        tiles = [
            (a, b)
            for a, b in np.ndindex(len(ours), len(theirs))
            if (queries is not None or a <= b) and self._can_meet(asked, ours[a], theirs[b])
        ]
        # Z-order: neighbouring tasks then use the same few shards, so each worker fetches few.
        tiles.sort(key=lambda tile: int(f"{tile[0]:b}", 4) * 2 + int(f"{tile[1]:b}", 4))
        targets = [self._cluster.ship(self._values.gather(rows)) for rows in theirs]
        asking = targets if queries is None else [self._cluster.ship(queries.gather(rows)) for rows in ours]
        work = partial(_search, self.criterion)
        tasks = [(work, targets[b], None if asking[a] is targets[b] else asking[a]) for a, b in tiles]
        for (a, b), near in zip(tiles, self._cluster.run(tasks, "Finding pairs"), strict=True):
            yield NearPairs(ours[a][near.left], theirs[b][near.right], near.distances, near.scores)

    def _shards(self, values: pl.Series) -> list[Ints]:
        """Strings go by length, so that most pairs of shards cannot match and are skipped."""
        count = max(
            math.ceil(math.sqrt(2 * TASKS_PER_WORKER * self._cluster.threads)), -(-len(values) // LARGEST_SHARD)
        )
        order = (
            np.argsort(values.str.len_chars().to_numpy(), kind="stable") if self._by_length else np.arange(len(values))
        )
        return [order[part].astype(np.int32) for part in slices(len(order), -(-len(order) // count) or 1)]

    def _can_meet(self, queries: pl.Series, ours: Ints, theirs: Ints) -> bool:
        if not self._by_length:
            return True
        (a, b), (c, d) = (
            side.gather(rows[[0, -1]]).str.len_chars() for side, rows in ((queries, ours), (self._values, theirs))
        )
        nearest = (b, c) if b < c else (a, d)
        return bool((a <= d and c <= b) or Allowance.of(self.criterion).between(nearest[0], np.array(nearest[1])) >= 0)
