"""What the automatic mode learns from the file itself, with no labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from strsim.arrays import Bools, Floats
from strsim.matcher.likeness import Agreement
from strsim.matcher.prepare.fields import Field

SURE_MATCH = 0.6
USUAL_DISAGREEMENT, PRIOR_PAIRS = 0.15, 10
ROWS_TO_LEARN_FROM = 60  # at this size the file and the priors count equally
STEEPNESS = 4
DECISIONS_PRIOR = 0.4  # in log odds: how far off the file's own threshold is likely to be


def trust(records: int) -> float:
    """How far to go by the file, and not by the priors."""
    return records**2 / (records**2 + ROWS_TO_LEARN_FROM**2)


def with_penalties(fields: Sequence[Field], information: Floats, sample: Agreement | None = None) -> list[Field]:
    """Disagreement costs most in the fields on which the surest pairs most often agree.

    Penalties add up to what a typical record earns by agreeing, which keeps likeness on one scale in every table.
    """
    weights = np.array([field.weight for field in fields])
    penalties = weights * information
    if sample is not None:
        compared = (sample.weights > 0) & (sample.likeness >= SURE_MATCH)[:, None]
        differing = (compared * (1 - sample.by_field)).sum(axis=0) + PRIOR_PAIRS * USUAL_DISAGREEMENT
        learned = weights * (-np.log(differing / (compared.sum(axis=0) + PRIOR_PAIRS) + 0.01)).clip(0.1) ** 1.2
        learned *= np.minimum(information, 2)  # a field with only a few values tells little either way
        penalties = learned * (weights @ penalties) / (weights @ learned)
    return [replace(field, penalty=round(float(p), 3)) for field, p in zip(fields, penalties, strict=True)]


def chance(likeness: Floats, cut: float) -> Floats:
    """The estimated chance of a match: a half at the cut, and 0 and 1 at the ends."""
    with np.errstate(divide="ignore", over="ignore"):
        odds_against = cut / (1 - cut) * (1 / np.asarray(likeness, np.float64).clip(0, 1) - 1)
        return 1 / (1 + odds_against**STEEPNESS)


def informed_threshold(threshold: float, chances: Floats, is_match: Bools) -> float:
    """Moved towards what people decided, as far as their decisions outweigh the file's own evidence."""
    shifts = np.linspace(-3, 3, 121)[:, None]  # in log odds
    odds = chances.clip(0.02, 0.98) / (1 - chances.clip(0.02, 0.98)) * np.exp(shifts)
    fit = np.log(np.where(is_match, odds, 1) / (1 + odds)).sum(axis=1) - shifts.ravel() ** 2 / (2 * DECISIONS_PRIOR**2)
    odds = threshold / (1 - threshold) * np.exp(-shifts[np.argmax(fit), 0])
    return round(float(odds / (1 + odds)), 2)
