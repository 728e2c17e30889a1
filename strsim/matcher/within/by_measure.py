"""Compares the rows of one table by one named measure."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
import polars as pl

from strsim.core.criterion import Criterion
from strsim.index.base import Index
from strsim.index.shards import build_index
from strsim.matcher.decide.clustering import Dendrogram, cluster
from strsim.matcher.decide.merging import merge_nodes
from strsim.matcher.decide.nodes import Nodes
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.fields import Cleaning
from strsim.matcher.prepare.keys import distinct_keys
from strsim.matcher.prepare.measure_inputs import measured_values, with_vector_settings
from strsim.matcher.score.networks import chance
from strsim.matcher.score.reasons import two_decimals
from strsim.matcher.within.comparer import Comparer
from strsim.runtime.arrays import Floats, Ints, pair_codes
from strsim.wording import listed

MOST_NEAR_MISSES = 20_000_000  # a report shows no near misses if there would be more, to bound memory


class MeasureComparer(Comparer):
    """One measure on the columns read as one value. Blocking is exact."""

    def __init__(
        self, columns: Sequence[pl.Series], criterion: Criterion, cleaning: Cleaning, workers: int | None
    ) -> None:
        self.criterion, (keys,) = with_vector_settings(criterion, [measured_values(columns, criterion, cleaning)])
        self.warnings, self._names, self._workers = [], [column.name for column in columns], workers
        distinct = distinct_keys(keys)
        self.key_of_row, self._index = distinct.of_row, self._build_index(distinct.values)

    def _build_index(self, values: pl.Series) -> Index:
        return build_index(values, self.criterion, self._workers)

    @property
    def cutoff(self) -> float:
        return self.criterion.cutoff

    @property
    def threshold(self) -> float | None:
        return self.cutoff if self.criterion.max_distance is None else None

    @property
    def notes(self) -> list[str]:
        return [f"compared {listed(self._names)} by {self.criterion}"]

    def as_chances(self, closeness: Floats) -> Floats:
        return chance(self.criterion.rough_log_odds(closeness))

    def scored_edges(self) -> Edges:
        near = self._index.near()
        return Edges(near.left, near.right, near.closeness(self.criterion))

    def closeness(self, left: Ints, right: Ints) -> Floats:
        return self._index.compare(left, right).closeness(self.criterion)

    def score(self, left: Ints, right: Ints) -> Floats:
        return np.nan_to_num(self._index.compare(left, right).scores)

    def reasons(self, left: Ints, right: Ints) -> pl.Series:
        return f"{self.criterion.measure.name} " + two_decimals(self.score(left, right))

    def cluster(self, nodes: Nodes, edges: Edges) -> Dendrogram:
        apart, cutoff = nodes.apart, self.cutoff
        forbidden = np.append(pair_codes(apart[0], apart[1]), pair_codes(apart[1], apart[0]))

        def closeness(left: Ints, right: Ints) -> Floats:
            found = nodes.by_key(self.closeness, left, right, blank=min(cutoff - 1, 0))
            return np.where(np.isin(pair_codes(left, right), forbidden), -np.inf, found) if len(forbidden) else found

        linked = partial(cluster, nodes.edges_from(edges, self.closeness), closeness, nodes.weights, cutoff)
        return merge_nodes(nodes, lambda own: linked(tied_to=own.tied_to, bounds=own.bounds, workers=self._workers))

    def unmerged(self, nodes: Nodes, dendrogram: Dendrogram) -> Edges:
        return nodes.edges_from(self._with_near_misses, self.closeness)

    @cached_property
    def _with_near_misses(self) -> Edges:
        wider = self._index.with_criterion(self.criterion.widened())
        near = (wider if wider.expected_pairs() < MOST_NEAR_MISSES else self._index).near()
        return Edges(near.left, near.right, near.closeness(self.criterion))
