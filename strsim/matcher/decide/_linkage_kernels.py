"""Kernels for components and for average linkage."""

from typing import Any

import numpy as np

from strsim.runtime.arrays import Floats, Ints
from strsim.runtime.jit import inlined, kernel, no_alloc_kernel

SLACK = 1e-9  # a mean of scores that all equal the threshold must not round to just under it
GRAIN = 2.0**-36  # means are rounded to this, so that the order of adding cannot break a tie
FIRST, LAST = 0, 1


@no_alloc_kernel
def _root(parents: Ints, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@no_alloc_kernel
def unite(left: Ints, right: Ints, largest: int, parents: Ints, sizes: Ints) -> int:
    """Join along each edge in turn, unless the group would outgrow `largest`. Returns the edges refused."""
    refused = 0
    for edge in range(len(left)):
        a, b = _root(parents, left[edge]), _root(parents, right[edge])
        if a != b:
            if sizes[a] + sizes[b] > largest:
                refused += 1
            else:
                a, b = min(a, b), max(a, b)
                parents[b] = a
                sizes[a] += sizes[b]
    for node in range(len(parents)):
        parents[node] = parents[parents[node]]  # a parent comes before its child, so it is final already
    return refused


@no_alloc_kernel
def add_to_parents(into: Ints, sizes: Floats) -> None:
    for node in range(len(into) - 1, -1, -1):
        if into[node] != node:
            sizes[into[node]] += sizes[node]


@inlined
def _may_join(bounds: Floats, a: int, b: int) -> bool:
    for rule in range(bounds.shape[1]):
        if bounds[a, rule, 0] > bounds[b, rule, 1] or bounds[b, rule, 0] > bounds[a, rule, 1]:
            return False
    return True


@inlined
def _merge(
    a: int, b: int, height: float, lists: Ints, following: Ints, weights: Floats, bounds: Floats, tree: Any
) -> None:
    parents, into, heights = tree
    kept, gone = min(a, b), max(a, b)
    parents[gone], into[gone], heights[gone] = kept, kept, height
    weights[kept] += weights[gone]
    for rule in range(bounds.shape[1]):
        bounds[kept, rule, 0] = max(bounds[kept, rule, 0], bounds[gone, rule, 0])
        bounds[kept, rule, 1] = min(bounds[kept, rule, 1], bounds[gone, rule, 1])
    if lists[gone, FIRST] >= 0:
        following[lists[gone, LAST]] = lists[kept, FIRST]
        if lists[kept, FIRST] < 0:
            lists[kept, LAST] = lists[gone, LAST]
        lists[kept, FIRST] = lists[gone, FIRST]


@kernel
def link(
    left: Ints,
    right: Ints,
    scores: Floats,
    weights: Floats,
    tied_to: Ints,
    bounds: Floats,
    threshold: float,
    into: Ints,
    heights: Floats,
) -> None:
    """Average linkage, by following nearest neighbours until two are each other's. A pair with no edge scores 0.

    Each cluster keeps a linked list of its edges, in which edges to one cluster are summed when it is read.
    Ties go to the earlier node.
    """
    size = len(weights)
    lists, parents, entry_of = np.empty((size, 2), np.int32), np.empty(size, np.int32), np.empty(size, np.int32)
    for node in range(size):
        lists[node, FIRST], lists[node, LAST], parents[node], entry_of[node] = -1, -1, node, -1
    targets, following = np.empty(2 * len(left), np.int32), np.empty(2 * len(left), np.int32)
    sums = np.empty(2 * len(left), np.float64)
    starts = np.zeros(size + 1, np.int32)
    for edge in range(len(left)):
        starts[left[edge] + 1] += 1
        starts[right[edge] + 1] += 1
    for node in range(size):
        starts[node + 1] += starts[node]
    for edge in range(len(left)):
        for a, b in ((left[edge], right[edge]), (right[edge], left[edge])):
            at = starts[a]
            starts[a] += 1
            targets[at], sums[at], following[at] = b, scores[edge] * weights[a] * weights[b], lists[a, FIRST]
            if lists[a, FIRST] < 0:
                lists[a, LAST] = at
            lists[a, FIRST] = at

    tree = parents, into, heights
    for node in range(size):
        if tied_to[node] != node:
            _merge(tied_to[node], node, np.inf, lists, following, weights, bounds, tree)
    chain = np.empty(size, np.int32)
    finished = np.zeros(size, np.bool_)  # no later merge can bring these up to the threshold
    depth = start = 0
    while start < size:
        if depth == 0:
            if finished[start] or parents[start] != start:
                start += 1
                continue
            chain[0], depth = start, 1
        tip = chain[depth - 1]
        at, last = lists[tip, FIRST], -1
        lists[tip, FIRST] = -1
        while at >= 0:
            other, after = _root(parents, targets[at]), following[at]
            if other != tip and not finished[other]:
                if entry_of[other] >= 0:
                    sums[entry_of[other]] += sums[at]
                else:
                    entry_of[other], targets[at], following[at] = at, other, lists[tip, FIRST]
                    last = at if last < 0 else last
                    lists[tip, FIRST] = at
            at = after
        lists[tip, LAST] = last

        before = chain[depth - 2] if depth > 1 else -1
        nearest, best, back = -1, -np.inf, -np.inf
        at = lists[tip, FIRST]
        while at >= 0:
            other = targets[at]
            entry_of[other] = -1
            mean = np.rint(sums[at] / (weights[tip] * weights[other]) / GRAIN) * GRAIN
            if (mean > best or (mean == best and other < nearest)) and _may_join(bounds, tip, other):
                nearest, best = other, mean
            back = mean if other == before and _may_join(bounds, tip, other) else back
            at = following[at]
        if best < threshold - SLACK:
            finished[tip] = True
            depth -= 1
        elif back >= best - 1.5 * GRAIN:
            _merge(tip, before, back, lists, following, weights, bounds, tree)
            depth -= 2
        else:
            chain[depth] = nearest
            depth += 1
