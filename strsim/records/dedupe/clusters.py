"""The second half of `dedupe`: clustering the scored rows, and choosing each cluster's canonical row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from strsim.matcher.decide.clustering import Dendrogram, mean_scores
from strsim.matcher.decide.constraints import Constraints, Nodes
from strsim.matcher.within.automatic import AutoComparer
from strsim.records.dedupe.canonical_rows import canonical_rows
from strsim.records.dedupe.comparing import ComparedRows
from strsim.records.review.decisions import Decisions
from strsim.runtime.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Clusters:
    compared: ComparedRows
    decisions: Decisions
    nodes: Nodes
    dendrogram: Dendrogram
    preferred: Floats  # for each row; the lowest in a cluster becomes canonical

    @cached_property
    def labels(self) -> Ints:
        """Each node's cluster."""
        return self.dendrogram.labels()

    @cached_property
    def of_row(self) -> Ints:
        """Each row's cluster, numbered from 0 in order of appearance."""
        labels, rows = np.append(self.labels, -1)[self.nodes.of_row], np.arange(len(self.nodes.of_row))
        first = np.empty(len(labels) + 1, np.int64)
        first[labels[::-1]] = rows[::-1]
        first_row = np.where(labels < 0, rows, first[labels])
        return np.cumsum(first_row == rows).take(first_row) - 1

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.of_row)[self.of_row]

    @cached_property
    def scores(self) -> Floats:
        """Each row's mean score with the rest of its cluster, or NaN if it is alone."""
        scores = self.dendrogram.scores
        if scores is None:
            scores = mean_scores(self.labels, self.nodes.weights, self.score_nodes, self.compared.spec.workers)
        return np.append(scores, np.nan)[self.nodes.of_row]

    def reasons(self, rows: Ints, others: Ints) -> pl.Series:
        comparer = self.compared.comparer
        own, theirs = comparer.key_of_row[rows], comparer.key_of_row[others]
        is_decided = self.nodes.are_tied(rows, others)
        reasons = pl.Series(["same as the canonical row", "decided"]).gather(
            (is_decided | (own < 0) | (theirs < 0)).astype(np.int32)
        )
        differing = np.flatnonzero((own != theirs) & (own >= 0) & (theirs >= 0) & ~is_decided)
        return reasons.scatter(differing, comparer.reasons(own[differing], theirs[differing]))

    @cached_property
    def canonical(self) -> Ints:
        """For each row, the canonical row of its cluster."""
        return canonical_rows(self.of_row, self.compared.values, self.scores, self.preferred)

    @cached_property
    def is_canonical(self) -> Bools:
        return self.canonical == np.arange(len(self.canonical))

    def score_nodes(self, left: Ints, right: Ints) -> Floats:
        return self.nodes.by_key(self.compared.comparer.score, left, right, blank=0.0)


def cluster_rows(compared: ComparedRows, decisions: Decisions, constraints: Constraints, preferred: Floats) -> Clusters:
    comparer = compared.comparer
    if isinstance(comparer, AutoComparer) and compared.spec.threshold is None:
        comparer.learn_from(*decisions.applied)
    nodes = Nodes(comparer.key_of_row, constraints)
    return Clusters(compared, decisions, nodes, comparer.cluster(nodes, comparer.scored_edges()), preferred)
