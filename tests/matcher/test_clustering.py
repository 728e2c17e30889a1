import numpy as np
import pytest

from strsim.matcher.decide.clustering import cluster, link, mean_scores
from strsim.matcher.edges import Edges
from tests.reference import average_linkage
from tests.support import groups


def clustered(table, weights, threshold, **options):
    left, right = np.triu_indices(len(table), 1)
    edges = Edges(left, right, table[left, right])
    return cluster(edges, lambda a, b: table[a, b], np.array(weights), threshold, **options)


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_merging_the_closest_two(seed):
    rng = np.random.default_rng(seed)
    points, weights = rng.random((14, 2)), rng.integers(1, 5, 14)
    table = 1 - np.linalg.norm(points[:, None] - points, axis=2)
    tree = clustered(table, weights, 0.6)
    for threshold in (0.6, 0.8):
        assert groups(tree.labels(threshold)) == average_linkage(table, weights, threshold)


@pytest.mark.parametrize("seed", range(20))
def test_a_missing_edge_scores_zero(seed):
    rng = np.random.default_rng(seed)
    table, weights = np.triu(rng.random((14, 14)) * (rng.random((14, 14)) < 0.4), 1), rng.integers(1, 4, 14)
    left, right = np.nonzero(table)
    tree = link(Edges(left, right, table[left, right]), weights, 0.15)
    assert groups(tree.labels()) == average_linkage(table + table.T, weights, 0.15)


def test_a_mean_of_exact_ties_still_merges():
    assert groups(clustered(np.full((7, 7), 0.9), [1, 2, 3, 4, 5, 6, 7], 0.9).labels(0.9)) == [list(range(7))]


def test_minus_infinity_keeps_nodes_apart_and_ties_keep_them_together():
    table = np.array([[1, 0.99, -np.inf, 0], [0.99, 1, 0.98, 0], [-np.inf, 0.98, 1, 0], [0, 0, 0, 1]])
    tree = clustered(table, [1] * 4, 0.1, tied_to=np.array([0, 1, 2, 2]))
    assert groups(tree.labels(0.1)) == [[0, 1], [2, 3]]


def test_an_oversized_component_loses_its_weakest_edges():
    table = np.full((6, 6), 0.91)
    table[:3, :3] = table[3:, 3:] = 0.99
    tree = clustered(table, [1] * 6, 0.9, largest=4)
    assert groups(tree.labels(0.9)) == [[0, 1, 2], [3, 4, 5]]
    assert tree.cut_edges == 9


def test_mean_scores_count_all_other_rows():
    scores = mean_scores(np.array([0, 0, 2]), np.array([2, 1, 1]), lambda a, b: np.full(len(a), 0.8))
    assert scores == pytest.approx([0.9, 0.8, np.nan], nan_ok=True)
