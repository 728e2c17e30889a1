"""Draws a case's examples for the networks. Hard ones are drawn more often and weighed down again."""

from typing import NamedTuple

import numpy as np

from strsim.matcher.score.profiles import Profile
from training.manifest import Origin

EXAMPLES_PER_WEIGHT, FEWEST_EXAMPLES = 6000, 30


class PairExamples(NamedTuple):
    origin: Origin
    profile: Profile
    features: np.ndarray  # a row for each column of each pair that is not blank on both sides
    fields: np.ndarray  # for each of those rows
    counts: np.ndarray  # of those rows, for each pair
    labels: np.ndarray
    weights: np.ndarray


def quota(case):
    return max(EXAMPLES_PER_WEIGHT * case.mass, FEWEST_EXAMPLES)


def drawn(hardness, count, rng):
    """About that many places, and how many examples each stands for."""
    chances = np.minimum(hardness * count / max(hardness.sum(), 1e-9), 1)
    places = np.flatnonzero(rng.random(len(chances)) < chances)
    return places, 1 / chances[places]


def hardness_of(labels, chances):
    return (labels >= 0) * (np.sqrt(np.abs(labels - chances)) + 0.02)


def pair_examples(case, rng):
    left, right, cosines, labels = case.pairs()
    places, stands_for = drawn(np.select([labels > 0, labels == 0], [0.6, 0.02 + cosines**2]), quota(case), rng)
    evidence = case.extractor.evidence(left[places], right[places], case.queries)
    present = evidence.features["both_filled"] + evidence.features["one_blank"] > 0
    columns = evidence.matrix[present].astype(np.float16), np.nonzero(present)[1].astype(np.int32), present.sum(axis=1)
    return PairExamples(case.origin, case.profile, *columns, labels[places], stands_for * case.weight)
