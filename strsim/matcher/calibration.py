"""What the automatic mode learns from the file itself, with no labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from strsim.arrays import Bools, Floats
from strsim.matcher.likeness import Agreement
from strsim.matcher.prepare.fields import Field

SURE_MATCH = 0.6
USUAL_DISAGREEMENT, PRIOR_PAIRS = 0.15, 10
MOST_CONTAINMENT = 0.6
ROWS_TO_LEARN_FROM = 60  # at this size the file and the priors count equally
STEEPNESS = 4
DECISIONS_PRIOR = 0.4  # in log odds: how far off the file's own threshold is likely to be
CUTS = np.arange(33, 96) / 100
PULL_WIDTH = 0.27  # how far the cut may stray from its usual place for half a unit of valley depth
UPHILL = 3  # hundredths to the right of the valley's floor, since a false merge spreads


def trust(records: int) -> float:
    """How far to go by the file, and not by the priors."""
    return records**2 / (records**2 + ROWS_TO_LEARN_FROM**2)


def containment_for(records: int) -> float:
    """Only a large table shows which words are mere filler."""
    return round(MOST_CONTAINMENT * trust(records), 2)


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


def choose_cut(heights: Floats, fields: Sequence[Field]) -> float:
    """The likeness that parts duplicates from different things, from the heights at which clusters merge.

    Different things form a hump on the left and duplicates one on the right. The cut goes in the valley between,
    drawn towards where it usually lies.
    """
    penalties = np.array([field.penalty for field in fields])
    narrowness = float(penalties @ penalties / penalties.sum() ** 2)  # 1 for a single field
    prior = round(0.58 + 0.2 * narrowness, 2)
    if not len(heights):
        return prior
    heights = heights.clip(0, 1)
    believed = trust(len(heights))
    centre = believed * _usual_cut(heights, narrowness) + (1 - believed) * prior
    depths = _valley_depths(heights)[np.rint(CUTS * 100).astype(int) - UPHILL]
    return float(CUTS[np.argmax(believed**2 * depths - ((CUTS - centre) / PULL_WIDTH) ** 2 / 2)])


def _usual_cut(heights: Floats, narrowness: float) -> float:
    """Higher with fewer fields, fewer duplicates, more rows, and strangers that are more alike."""
    repeated = float((heights > SURE_MATCH).mean())
    strangers = float(np.append(heights[heights < SURE_MATCH], SURE_MATCH).clip(0.2).mean())
    crowding = 0.6 * (strangers - 0.3) + 0.035 * float(np.log(min(len(heights), 30_000) / 2000))
    return 0.53 + 0.29 * narrowness - 0.22 * repeated - 0.8 * max(repeated - 0.4, 0) + crowding


def _valley_depths(heights: Floats) -> Floats:
    """At each hundredth: how far the log density lies below the lower of the peaks on its two sides."""
    counts = np.bincount(np.rint(heights * 100).astype(int), minlength=101).astype(np.float64)
    counts[:20] = counts[:20].mean()  # so unlike that many were never candidates
    steps = np.arange(101)
    blur = np.exp(-(((steps[:, None] - steps) / (3 + 25 / np.sqrt(len(heights)))) ** 2) / 2)
    density = np.log(blur @ counts / blur.sum(axis=1) + 0.3 + len(heights) / 5000)
    return np.minimum(np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1]) - density


def chance(likeness: Floats, cut: float) -> Floats:
    """The estimated chance of a match: a half at the cut, and 0 and 1 at the ends."""
    with np.errstate(divide="ignore", over="ignore"):
        odds_against = cut / (1 - cut) * (1 / np.asarray(likeness, np.float64).clip(0, 1) - 1)
        return 1 / (1 + odds_against**STEEPNESS)


def likeness_at(probability: float, cut: float) -> float:
    """The inverse of `chance`."""
    ours, theirs = probability ** (1 / STEEPNESS) * cut, (1 - probability) ** (1 / STEEPNESS) * (1 - cut)
    return ours / (ours + theirs)


def informed_threshold(threshold: float, chances: Floats, is_match: Bools) -> float:
    """Moved towards what people decided, as far as their decisions outweigh the file's own evidence."""
    shifts = np.linspace(-3, 3, 121)[:, None]  # in log odds
    odds = chances.clip(0.02, 0.98) / (1 - chances.clip(0.02, 0.98)) * np.exp(shifts)
    fit = np.log(np.where(is_match, odds, 1) / (1 + odds)).sum(axis=1) - shifts.ravel() ** 2 / (2 * DECISIONS_PRIOR**2)
    odds = threshold / (1 - threshold) * np.exp(-shifts[np.argmax(fit), 0])
    return round(float(odds / (1 + odds)), 2)
