"""Kernels for components and for average linkage."""

import numpy as np

from strsim.arrays import Floats, Ints
from strsim.compiling import kernel

SLACK = 1e-9  # a mean of scores that all equal the threshold must not round to just under it


@kernel
def _root(parents: Ints, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@kernel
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
        parents[node] = parents[parents[node]]  # a parent is never later than its child
    return refused


@kernel
def _merge(table: Floats, weights: Floats, kept: int, gone: int) -> None:
    share = weights[gone] / (weights[kept] + weights[gone])
    for other in range(len(weights)):
        if weights[other] > 0:
            table[kept, other] = table[other, kept] = (1 - share) * table[kept, other] + share * table[gone, other]
    weights[kept] += weights[gone]
    weights[gone] = 0


@kernel
def _link_one(table: Floats, weights: Floats, tied_to: Ints, threshold: float, into: Ints, heights: Floats) -> None:
    """Follow nearest neighbours until two are each other's, and merge those. Ties go to the earlier node."""
    size = len(weights)
    for node in range(size):
        if tied_to[node] != node:
            _merge(table, weights, tied_to[node], node)
            into[node], heights[node] = tied_to[node], np.inf
    chain = np.empty(size, np.int64)
    depth = start = 0
    while start < size:
        if depth == 0:
            if weights[start] == 0:
                start += 1
                continue
            chain[0], depth = start, 1
        tip = chain[depth - 1]
        nearest = chain[depth - 2] if depth > 1 else -1
        best = table[tip, nearest] if depth > 1 else -np.inf
        for other in range(size):
            if table[tip, other] > best and other != tip and weights[other] > 0:
                nearest, best = other, table[tip, other]
        if best < threshold - SLACK:
            weights[tip] = 0  # a mean never exceeds its best part, so this cluster is finished
            depth -= 1
        elif depth > 1 and nearest == chain[depth - 2]:
            kept, gone = min(tip, nearest), max(tip, nearest)
            _merge(table, weights, kept, gone)
            into[gone], heights[gone] = kept, best
            depth -= 2
        else:
            chain[depth] = nearest
            depth += 1


@kernel
def link(
    sizes: Ints, scores: Floats, weights: Floats, tied_to: Ints, threshold: float, into: Ints, heights: Floats
) -> None:
    """Average linkage inside each group. Nodes are numbered within their group, and its pairs come in order."""
    first = pair = 0
    for size in sizes:
        table = np.zeros((size, size))
        for row in range(size):
            for column in range(row + 1, size):
                table[row, column] = table[column, row] = scores[pair]
                pair += 1
        part = slice(first, first + size)
        _link_one(table, weights[part], tied_to[part], threshold, into[part], heights[part])
        first += size
