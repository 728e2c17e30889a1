"""The best overall one-to-one assignment."""

import numpy as np

from strsim.matcher.decide.clustering import components
from strsim.runtime.arrays import Floats, Groups, Ints, batches, pair_codes

EDGES_PER_BATCH = 3000
LEFT_OUT = 1e-6  # the solver takes a weight of 0 for no edge


def assign(left: Ints, right: Ints, weights: Floats) -> Ints:
    """The positions of the edges, no two with an end in common, whose positive weights add up to most."""
    rows = int(left.max(initial=0)) + 1
    groups = Groups(components(left, right + rows, rows + int(right.max(initial=0)) + 1)[left])
    chosen = [groups.members_of(np.flatnonzero(groups.sizes == 1))]
    contested = np.flatnonzero(groups.sizes > 1)
    for part in batches(groups.sizes[contested], EDGES_PER_BATCH):
        edges = groups.members_of(contested[part])
        chosen.append(edges[_solved(left[edges], right[edges], weights[edges])])
    return np.sort(np.concatenate(chosen))


def _solved(left: Ints, right: Ints, weights: Floats) -> Ints:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    left, right = (np.unique(ends, return_inverse=True)[1] for ends in (left, right))
    rows, columns = np.arange(left.max() + 1), right.max() + 1
    # Each row also has a column of its own, which stands for no match. Whole numbers keep the solver's sums exact.
    gains = np.rint(np.append(weights + LEFT_OUT, np.full(len(rows), LEFT_OUT)) / LEFT_OUT)
    ends = np.append(left, rows).astype(np.int32), np.append(right, columns + rows).astype(np.int32)
    graph = csr_array((gains, ends))
    taken = min_weight_full_bipartite_matching(graph, maximize=True)
    return np.flatnonzero(np.isin(pair_codes(left, right), pair_codes(*taken)))
