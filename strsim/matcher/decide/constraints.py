"""What overrules the scores: columns that must agree, and pairs that people have decided."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from strsim.matcher.decide.clustering import components
from strsim.matcher.edges import Edges, Scorer
from strsim.runtime.arrays import Bools, Floats, Ints, pair_codes


def _no_pairs() -> Ints:
    return np.zeros((2, 0), np.int64)


@dataclass(frozen=True)
class Constraints:
    exact: list[Ints] = field(default_factory=list)  # for each column, a number for each row's value; -1 if blank
    together: Ints = field(default_factory=_no_pairs)  # [2, pair]: row numbers
    apart: Ints = field(default_factory=_no_pairs)
    first_copy: Ints | None = None  # for each row, the first that has its id, and so shares its decisions


class Nodes:
    """What gets clustered. A node is the rows with one key, split further by `exact` columns and by decisions."""

    def __init__(self, key_of_row: Ints, constraints: Constraints) -> None:
        self._constraints = constraints
        keys, decided = key_of_row, np.unique(np.hstack([constraints.together, constraints.apart]))
        self.are_keys = not constraints.exact and not len(decided)
        if self.are_keys:
            self.of_row: Ints = keys
            self.keys: Ints = np.arange(keys.max(initial=-1) + 1)
            self.labels = None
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
            self.labels = np.column_stack([np.full(len(keys), -1), *constraints.exact])[example]
        self.weights = np.bincount(self.of_row[self.of_row >= 0])
        together, self.apart = self.of_row[constraints.together], self.of_row[constraints.apart]
        self.tied_to = components(together[0], together[1], len(self.keys))

    def are_tied(self, rows: Ints, others: Ints) -> Bools:
        own, theirs = self.of_row[rows], self.of_row[others]
        return (own != theirs) & (self.tied_to[own] == self.tied_to[theirs])

    def are_barred(self, rows: Ints, others: Ints, clusters: Ints) -> Bools:
        """Whether a rule keeps the rows' clusters apart."""
        own, theirs, apart = self.of_row[rows], self.of_row[others], clusters[self.apart]
        barred = np.isin(pair_codes(clusters[own], clusters[theirs]), pair_codes(apart.ravel(), apart[::-1].ravel()))
        for labels in self._constraints.exact:
            barred |= (labels[rows] != labels[others]) & (np.minimum(labels[rows], labels[others]) >= 0)
        return barred

    def by_key(self, score: Scorer, left: Ints, right: Ints, blank: float) -> Floats:
        """Score pairs of nodes through their keys. A pair with a blank row gets `blank`."""
        if self.are_keys:
            return score(left, right)
        left, right = self.keys[left], self.keys[right]
        scores, filled = np.full(len(left), blank, np.float64), (left >= 0) & (right >= 0)
        scores[filled] = score(left[filled], right[filled])
        return scores

    def edges_from(self, edges: Edges, closeness: Scorer) -> Edges:
        """Turn edges between keys into edges between nodes."""
        if self.labels is None:
            return edges
        # Nodes are joined on the last exact column too. Otherwise a key with n values there would make n² edges.
        nodes = pl.DataFrame({"key": self.keys.astype(np.int64), "label": self.labels[:, -1]}).with_row_index("node")
        shared = np.flatnonzero(np.bincount(self.keys[self.keys >= 0]) > 1)
        ends = np.concatenate([edges.left, edges.right, shared]), np.concatenate([edges.right, edges.left, shared])
        scores = np.concatenate([edges.scores, edges.scores, closeness(shared, shared)])
        arcs = pl.DataFrame({"key": ends[0].astype(np.int64), "other": ends[1].astype(np.int64), "score": scores})
        leaving = arcs.join(nodes, on="key")
        alike = leaving.join(nodes, left_on=["other", "label"], right_on=["key", "label"])
        to_blank = leaving.filter(pl.col("label") >= 0).join(nodes.filter(label=-1), left_on="other", right_on="key")
        columns = ["node", "node_right", "score"]
        found = pl.concat(
            [alike.filter(pl.col("node") < pl.col("node_right")).select(columns), to_blank.select(columns)]
        )
        return Edges(*(column.to_numpy() for column in found.sort(columns)))
