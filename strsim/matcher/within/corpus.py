"""The automatic mode for one column of whole documents, which are near-duplicates if they share most runs of words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from strsim.core.criterion import Criterion
from strsim.index.base import Index
from strsim.index.shingles import ShingleIndex
from strsim.matcher.decide.cluster_pairs import ClusterPairs, ScoredEdges
from strsim.matcher.decide.clustering import Dendrogram, components
from strsim.matcher.decide.constraints import breaks_constraints
from strsim.matcher.decide.merging import merge, merge_nodes
from strsim.matcher.decide.nodes import Nodes
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.fields import Cleaning, Field
from strsim.matcher.within.by_measure import MeasureComparer
from strsim.runtime.arrays import Floats, Ints, even_sample

DOCUMENT = "document"  # the column's kind in a saved model
RUN, THRESHOLD = 3, 0.7  # about one word in 17 can then differ
LOOSEST, CERTAIN = 0.5, 0.8
FEWEST_WORDS = 60  # in the median cell. The matcher reads only the first 64 words of a cell closely
SAMPLE_CELLS = 200
MOST_PARTNERS = 12  # enough to connect a large cluster, since its members need not all be paired


def holds_documents(column: pl.Series) -> bool:
    if column.dtype != pl.String:
        return False
    rows = np.flatnonzero(column.str.len_bytes().fill_null(0))
    lengths = column.str.len_bytes().to_numpy()[rows]
    middle = rows[np.argsort(lengths, kind="stable")][len(rows) * 2 // 5 : len(rows) * 3 // 5 + 1]
    words = column.gather(middle[even_sample(0, len(middle), SAMPLE_CELLS)]).str.count_matches(r"\p{Han}{2}|\w+")
    return bool(len(words) and np.median(words) >= FEWEST_WORDS)


def corpus_criterion(threshold: float | None) -> Criterion:
    return Criterion.parse("shingles", THRESHOLD if threshold is None else threshold, ngram=RUN)


class CorpusComparer(MeasureComparer):
    """Its work stays linear when thousands of documents are near-copies of one."""

    def __init__(
        self, columns: Sequence[pl.Series], criterion: Criterion, cleaning: Cleaning, workers: int | None
    ) -> None:
        super().__init__(columns, criterion, cleaning, workers)
        self.fields = [Field(columns[0].name, DOCUMENT)]

    def _build_index(self, values: pl.Series) -> Index:
        return ShingleIndex(values, self.criterion, self._workers, MOST_PARTNERS)

    def cluster(self, nodes: Nodes, edges: Edges) -> Dendrogram:
        def judge(pairs: ClusterPairs, _: Ints) -> Floats:
            """Each cluster is stood for by its earliest document, so that a chain of loose matches is not followed."""
            return nodes.by_key(self.closeness, pairs.left, pairs.right, blank=0.0)

        def no_logits(left: Ints, _: Ints) -> Floats:
            return np.zeros(len(left), np.float32)

        edges = nodes.edges_from(edges, self.closeness)
        scored = ScoredEdges(edges, no_logits(edges.left, edges.right), np.ones(len(nodes.keys)))
        tree = merge_nodes(nodes, partial(merge, scored, nodes.weights, no_logits, judge, self.cutoff, np.zeros(0)))
        return _with_close_pairs(tree, edges.at_least(max(CERTAIN, self.cutoff)), nodes)


def _with_close_pairs(tree: Dendrogram, close: Edges, nodes: Nodes) -> Dendrogram:
    """One very close pair joins two clusters, unless a rule or a decision forbids that."""
    before = tree.labels()
    joined = components(before[close.left], before[close.right], len(before))
    is_allowed = ~breaks_constraints(joined[before], nodes.bounds, nodes.apart)
    moved = np.flatnonzero((joined != np.arange(len(before))) & is_allowed)
    into, heights, best = tree.into.copy(), tree.heights.copy(), np.zeros(len(before))
    for ends in close[:2]:
        np.maximum.at(best, before[ends], close.scores)
    into[moved], heights[moved] = joined[moved], best[moved]
    assert tree.scores is not None
    scores = np.where(np.isnan(tree.scores) & (best > 0) & is_allowed, best, tree.scores)
    return replace(tree, into=into, heights=heights, scores=scores)
