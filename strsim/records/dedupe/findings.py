"""What the summary needs to know of a table's clusters. It can be put together from those of the table's bundles."""

from typing import NamedTuple

import numpy as np

from strsim.matcher.decide.constraints import HIGH, LOW
from strsim.matcher.within.comparer import Comparer
from strsim.records.dedupe.clusters import Clusters
from strsim.records.dedupe.constraining import RuledRows
from strsim.records.inputs.rules import places_of_demands
from strsim.runtime.arrays import Bools, Floats, Ints


class Chances(NamedTuple):
    merges: Floats  # for each row that is not canonical
    are_unlike: Bools  # for each of those, whether it differs from its canonical row
    misses: Floats

    @classmethod
    def of(cls, clusters: Clusters) -> "Chances":
        merged, keys = np.flatnonzero(~clusters.is_canonical[: clusters.rows]), clusters.comparer.key_of_row
        are_unlike = keys[merged] != keys[clusters.canonical[merged]]
        return cls(_of_merges(clusters, merged), are_unlike, _of_misses(clusters))


class Findings(NamedTuple):
    rows: RuledRows
    comparer: Comparer
    cluster_of_row: Ints
    node_of_row: Ints  # -1 for a row with nothing to compare
    apart: Ints  # [2, pair]: the rows that decisions keep apart
    chances: Chances | None  # in the automatic mode
    blocked: dict[str, int]

    @classmethod
    def of(cls, clusters: Clusters) -> "Findings":
        chances = Chances.of(clusters) if clusters.comparer.scores_are_chances else None
        of_rows = clusters.of_row, clusters.nodes.of_row, clusters.answers.constraints.apart
        return cls(clusters.compared.rows, clusters.comparer, *of_rows, chances, _blocked_rows(clusters))


def _of_merges(clusters: Clusters, merged: Ints) -> Floats:
    """Of the nodes that decisions or rules tie together, only one can still be in doubt."""
    nodes = clusters.nodes
    own, canonical = nodes.of_row[merged], nodes.of_row[clusters.canonical[merged]]
    in_doubt = np.where(nodes.tied_to[own] == nodes.tied_to[canonical], canonical, nodes.tied_to[own])
    is_open = (own == in_doubt) & ~nodes.are_confirmed(merged, clusters.canonical[merged])
    return np.where(is_open, clusters.scores[merged], 1.0)


def _of_misses(clusters: Clusters) -> Floats:
    """A cluster's near misses are mostly with one thing, so only the later cluster of each counts, and only once."""
    left, right, chances = clusters.near_misses
    found = np.zeros(len(clusters.labels))
    np.maximum.at(found, np.maximum(clusters.labels[left], clusters.labels[right]), chances)
    return found[found > 0]


def _blocked_rows(clusters: Clusters) -> dict[str, int]:
    """For each of the user's rules, the rows that it kept from a row that they otherwise match."""
    bounds, keys = clusters.compared.rows.bounds[: clusters.rows], clusters.comparer.key_of_row[: clusters.rows]
    if not bounds.shape[1]:
        return {}
    left, right, _ = clusters.comparer.scored_edges().at_least(clusters.comparer.cutoff)
    # A row is blocked if some row of a matching key starts after it ends, or ends before it starts.
    ends = np.stack([bounds[..., LOW], -bounds[..., HIGH]], axis=-1)
    of_key = np.full((int(clusters.comparer.key_of_row.max(initial=0)) + 2, *ends.shape[1:]), -np.inf)
    np.maximum.at(of_key, keys, ends)
    of_matches = of_key.copy()
    np.maximum.at(of_matches, np.append(left, right), of_key[np.append(right, left)])
    is_blocked = (of_matches[keys] > -ends[..., ::-1]).any(axis=-1) & (keys >= 0)[:, None]
    places = places_of_demands(clusters.compared.rows.demands)
    return {demand: int(is_blocked[:, at].any(axis=1).sum()) for demand, at in places.items()}
