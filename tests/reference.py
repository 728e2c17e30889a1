"""Slow, obvious twins of the fast paths."""

from itertools import combinations, product
from statistics import fmean

from strsim.core.registry import parsed
from strsim.errors import InputError


def all_pairs(values, others, criterion):
    """Every qualifying (left, right, score), by scoring each pair through the two-value measure."""
    places = combinations(range(len(values)), 2) if others is None else product(range(len(values)), range(len(others)))
    found, measure = [], criterion.measure
    for left, right in places:
        a, b = values[left], (values if others is None else others)[right]
        if not (a and b and a.strip() and b.strip()):
            continue
        try:
            distance, score = measure.compare(parsed(a, measure.kind), parsed(b, measure.kind), criterion.options)
        except InputError:
            continue
        if (
            score >= criterion.threshold - 1e-12
            if criterion.max_distance is None
            else distance <= criterion.max_distance + 1e-12
        ):
            found.append((left, right, round(1 / (1 + distance) if score is None else score, 9)))
    return found


def average_linkage(table, weights, threshold):
    """Merge the closest two clusters until none are close enough."""
    clusters = [[node] for node in range(len(weights))]

    def mean(pair):
        nodes = list(product(*pair))
        return fmean([table[a][b] for a, b in nodes], [weights[a] * weights[b] for a, b in nodes])

    while len(clusters) > 1 and mean(best := max(combinations(clusters, 2), key=mean)) >= threshold:
        clusters = [members for members in clusters if members not in best] + [sorted(best[0] + best[1])]
    return sorted(members for members in clusters if len(members) > 1)
