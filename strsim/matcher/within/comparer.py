"""What `dedupe` needs from any way of comparing rows. `automatic.py` and `by_measure.py` are the two ways."""

from typing import Protocol

import polars as pl

from strsim.matcher.decide.clustering import Dendrogram
from strsim.matcher.decide.nodes import Nodes
from strsim.matcher.edges import Edges
from strsim.runtime.arrays import Floats, Ints


class Comparer(Protocol):
    """Rows that are equal after cleaning share a number, their key. Every pair here is a pair of keys."""

    warnings: list[str]

    @property
    def key_of_row(self) -> Ints:
        """-1 for a row with nothing to compare."""

    @property
    def cutoff(self) -> float:
        """The least closeness that counts as a match."""

    @property
    def threshold(self) -> float | None:
        """The cutoff as a score, or None if the user gave a maximum distance."""

    def shares(self, left: Ints, right: Ints) -> Floats | None:
        """[pair, column]: each column's share of the evidence for the pair. None under a named measure."""

    def scored_edges(self) -> Edges:
        """The candidate pairs, with their closeness."""

    def closeness(self, left: Ints, right: Ints) -> Floats:
        """What clustering averages: the score, or minus the distance."""

    def score(self, left: Ints, right: Ints) -> Floats:
        """The score in the output."""

    def reasons(self, left: Ints, right: Ints) -> pl.Series:
        """A few words on each pair."""

    def cluster(self, nodes: Nodes, edges: Edges) -> Dendrogram:
        """Merge the nodes, given the edges from `scored_edges`."""

    def unmerged(self, nodes: Nodes, dendrogram: Dendrogram) -> Edges:
        """The closeness of pairs of nodes that came near to merging. Some may have merged through other nodes."""
