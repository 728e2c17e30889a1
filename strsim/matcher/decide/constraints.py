"""Clustering under rules that overrule scores: columns that must agree, and pairs that people have decided."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import polars as pl

from strsim.arrays import Bools, Floats, Ints, pair_codes
from strsim.matcher.automatic import AutoComparer
from strsim.matcher.comparers import Comparer
from strsim.matcher.decide.cluster_pairs import WEAKEST, Links
from strsim.matcher.decide.clustering import Tree, cluster, components
from strsim.matcher.decide.merging import Limits, merge
from strsim.matcher.edges import Edges, Scorer


def _no_pairs() -> Ints:
    return np.zeros((2, 0), np.int64)


@dataclass(frozen=True)
class Constraints:
    exact: list[Ints] = field(default_factory=list)  # for each column, a number for each row's value; -1 if blank
    together: Ints = field(default_factory=_no_pairs)  # two rows of row numbers
    apart: Ints = field(default_factory=_no_pairs)
    first_copy: Ints | None = None  # for each row, the first that has its id, and so shares its decisions


class Nodes:
    """Rows that neither the comparer nor the constraints can tell apart. Without constraints, a node is a key."""

    def __init__(self, comparer: Comparer, constraints: Constraints) -> None:
        self.comparer, self._constraints = comparer, constraints
        keys, decided = comparer.key_of_row, np.unique(np.hstack([constraints.together, constraints.apart]))
        self._plain = not constraints.exact and not len(decided)
        if self._plain:
            self.of_row: Ints = keys
            self.keys: Ints = np.arange(keys.max(initial=-1) + 1)
            self._labels = None
        else:
            own = np.arange(len(keys)) if constraints.first_copy is None else constraints.first_copy
            own = np.where(np.isin(own, decided), own, -1)
            traits = pl.DataFrame([keys, *constraints.exact, own], orient="col")
            counted = (keys >= 0) | (own >= 0)
            ranks = traits.filter(counted).select(pl.struct(pl.all()).rank("dense")).to_series().to_numpy()
            self.of_row = np.full(len(keys), -1)
            self.of_row[counted] = ranks.astype(np.int64) - 1
            example = np.zeros(ranks.max(initial=0), np.int64)
            example[self.of_row[counted]] = np.flatnonzero(counted)
            self.keys = keys[example]
            self._labels = np.column_stack([np.full(len(keys), -1), *constraints.exact])[example]
        self.weights = np.bincount(self.of_row[self.of_row >= 0])
        together, self._apart = self.of_row[constraints.together], self.of_row[constraints.apart]
        self._tied = components(together[0], together[1], len(self.keys))

    def are_tied(self, rows: Ints, others: Ints) -> Bools:
        own, theirs = self.of_row[rows], self.of_row[others]
        return (own != theirs) & (self._tied[own] == self._tied[theirs])

    def are_barred(self, rows: Ints, others: Ints, clusters: Ints) -> Bools:
        """Whether a rule keeps the rows' clusters apart."""
        own, theirs, apart = self.of_row[rows], self.of_row[others], clusters[self._apart]
        barred = np.isin(pair_codes(clusters[own], clusters[theirs]), pair_codes(apart.ravel(), apart[::-1].ravel()))
        for labels in self._constraints.exact:
            barred |= (labels[rows] != labels[others]) & (np.minimum(labels[rows], labels[others]) >= 0)
        return barred

    def score(self, left: Ints, right: Ints) -> Floats:
        return self._by_key(self.comparer.score, left, right, 0.0)

    def cluster(self, edges: Edges, workers: int | None, cut: float | None = None) -> Tree:
        """`edges` are between keys."""
        apart, tied, cut = self._apart, self._tied, self.comparer.cut if cut is None else cut
        edges = edges if self._plain else self._between_nodes(edges)
        if isinstance(self.comparer, AutoComparer):
            pairs = self.comparer.pairs

            def rate(left: Ints, right: Ints) -> Floats:
                return self._by_key(partial(pairs.strengths, workers=workers), left, right, WEAKEST)

            strengths = pairs.alone if self._plain else rate(edges.left, edges.right)
            links = Links(edges, strengths, np.append(pairs.copies, 1)[self.keys])
            limits = Limits(tied, self._labels, apart)
            return merge(links, self.weights, rate, self.comparer.judge, cut, pairs.file, limits)
        forbidden = np.append(pair_codes(apart[0], apart[1]), pair_codes(apart[1], apart[0]))

        def closeness(left: Ints, right: Ints) -> Floats:
            found = self._by_key(self.comparer.closeness, left, right, min(cut - 1, 0))
            return np.where(np.isin(pair_codes(left, right), forbidden), -np.inf, found) if len(forbidden) else found

        return cluster(edges, closeness, self.weights, cut, tied_to=tied, labels=self._labels, workers=workers)

    def _by_key(self, score: Scorer, left: Ints, right: Ints, blank: float) -> Floats:
        if self._plain:
            return score(left, right)
        left, right = self.keys[left], self.keys[right]
        scores, filled = np.full(len(left), blank, np.float64), (left >= 0) & (right >= 0)
        scores[filled] = score(left[filled], right[filled])
        return scores

    def _between_nodes(self, edges: Edges) -> Edges:
        """Joined on the last exact column, so that one key with many values in it does not make every pair."""
        assert self._labels is not None
        nodes = pl.DataFrame({"key": self.keys.astype(np.int64), "label": self._labels[:, -1]}).with_row_index("node")
        shared = np.flatnonzero(np.bincount(self.keys[self.keys >= 0]) > 1)
        ends = np.concatenate([edges.left, edges.right, shared]), np.concatenate([edges.right, edges.left, shared])
        scores = np.concatenate([edges.scores, edges.scores, self.comparer.closeness(shared, shared)])
        arcs = pl.DataFrame({"key": ends[0].astype(np.int64), "other": ends[1].astype(np.int64), "score": scores})
        leaving = arcs.join(nodes, on="key")
        alike = leaving.join(nodes, left_on=["other", "label"], right_on=["key", "label"])
        to_blank = leaving.filter(pl.col("label") >= 0).join(nodes.filter(label=-1), left_on="other", right_on="key")
        columns = ["node", "node_right", "score"]
        found = pl.concat(
            [alike.filter(pl.col("node") < pl.col("node_right")).select(columns), to_blank.select(columns)]
        )
        return Edges(*(column.to_numpy() for column in found.sort(columns)))
