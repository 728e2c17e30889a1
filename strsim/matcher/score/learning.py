"""Learns from people's answers how much each kind of difference in each column should count.

The shipped networks stay as they are. A logistic regression adds a correction to their log odds. Its prior is zero,
so a few answers move little.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from strsim.matcher.score.networks import chance
from strsim.matcher.score.reasons import faults
from strsim.runtime.arrays import Bools, Floats, Ints, Structs

# In the order of `reasons.faults`, and then a blank on one side. Saved models use these names.
DIFFERENCES = (
    *("number", "given name", "designator", "variant", "numbers moved"),
    *("different", "other words", "extra words", "spelling", "form", "blank"),
)
NO_DIFFERENCE = len(DIFFERENCES)
# The prior standard deviation, in log odds, of the correction to every pair; to every difference in one column; to one
# kind of difference in every column; and to one kind in one column. Chosen on the sets in docs/accuracy.md.
OVERALL, PER_COLUMN, PER_KIND, PER_BOTH = 1.0, 1.0, 1.0, 1.4
# Those deviations are multiplied by the likeliest of these scales, given the answers (empirical Bayes). Each has its
# prior probability. So the answers move little unless they clearly go against the shipped fit.
PRIOR_SCALES = {0.1: 0.9, 1.0: 0.05, 3.0: 0.05}
ANSWERS_PER_SCALE = 5  # a scale of 1 needs this many answers, so that one or two special cases teach almost nothing
MOST_OFFSET = 4.0  # an answer against a surer score is more likely a special case than a lesson
BEYOND_REACH = 9.0  # a correction seldom lifts log odds this far below zero to the threshold, so such pairs are skipped
STEPS = 60


def differences(features: Structs) -> Ints:
    """[pair, field]: a position in DIFFERENCES, or NO_DIFFERENCE."""
    found = np.where(features["both_filled"] > features["equal"], faults(features), NO_DIFFERENCE)
    return np.where(features["one_blank"] > 0, DIFFERENCES.index("blank"), found).astype(np.uint8)


class Corrections(NamedTuple):
    overall: float
    weights: Floats  # [field, difference], with a last column of zeros for NO_DIFFERENCE

    def of(self, found: Ints) -> Floats:
        """The change in log odds for pairs with these `differences`."""
        return (self.overall + self.weights[np.arange(len(self.weights)), found].sum(axis=1)).astype(np.float32)

    def as_json(self, names: Sequence[str]) -> dict[str, Any]:
        columns = {
            name: {kind: weight for kind, weight in zip(DIFFERENCES, row, strict=False) if weight}
            for name, row in zip(names, self.weights.tolist(), strict=True)
        }
        return {"overall": self.overall, "columns": columns}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], names: Sequence[str]) -> "Corrections":
        rows = [[stored["columns"].get(name, {}).get(kind, 0.0) for kind in (*DIFFERENCES, "")] for name in names]
        return cls(stored["overall"], np.array(rows, np.float64))


def fit_corrections(found: Ints, logits: Floats, is_match: Bools) -> Corrections:
    """From the `differences` of the answered pairs, their shipped log odds, and the answers."""
    fields, kinds = found.shape[1], len(DIFFERENCES)
    inputs = np.column_stack([np.ones(len(found)), (found[..., None] == np.arange(kinds)).reshape(len(found), -1)])
    prior = np.zeros((inputs.shape[1],) * 2)
    prior[1:, 1:] = (
        PER_COLUMN**2 * np.kron(np.eye(fields), np.ones((kinds, kinds)))
        + PER_KIND**2 * np.kron(np.ones((fields, fields)), np.eye(kinds))
        + PER_BOTH**2 * np.eye(fields * kinds)
    )
    # A wide table differs in many columns at once. The total correction should not grow with that.
    prior /= max(inputs[:, 1:].sum(axis=1).mean(), 1)
    prior[0, 0] = OVERALL**2
    offsets = logits.clip(-MOST_OFFSET, MOST_OFFSET)
    scales = {scale: belief for scale, belief in PRIOR_SCALES.items() if scale * ANSWERS_PER_SCALE <= len(found)}
    fits = [_regression(inputs, offsets, is_match, prior * scale**2) for scale in scales]
    likeliest = np.argmax([evidence for _, evidence in fits] + np.log(list(scales.values())))
    weights = fits[likeliest][0].round(3)
    return Corrections(float(weights[0]), np.pad(weights[1:].reshape(fields, kinds), ((0, 0), (0, 1))))


def _regression(inputs: Floats, offsets: Floats, is_match: Bools, prior: Floats) -> tuple[Floats, float]:
    """The likeliest weights, and Laplace's estimate of the log likelihood of the answers under this prior."""
    precision, weights = np.linalg.inv(prior), np.zeros(len(prior))
    # With the greatest curvature that the loss can have, no step overshoots.
    step = np.linalg.inv(inputs.T @ inputs / 4 + precision)
    for _ in range(STEPS):
        weights += step @ (inputs.T @ (is_match - chance(offsets + inputs @ weights)) - precision @ weights)
    logits = offsets + inputs @ weights
    curvature = inputs.T * (chance(logits) * chance(-logits)) @ inputs
    cost = np.logaddexp(0, np.where(is_match, -logits, logits)).sum() + weights @ precision @ weights / 2
    return weights, -cost - np.linalg.slogdet(np.eye(len(prior)) + prior @ curvature)[1] / 2


def within_reach(logits: Floats) -> Ints:
    return np.flatnonzero(logits > -BEYOND_REACH)


def logit(chances: Floats) -> Floats:
    return np.log((chances + 1e-6) / (1 - chances + 1e-6))
