"""Learns from a table which columns change between duplicates.

Take the pairs of neighbours that agree in the other columns. A column that usually agrees there too is stable. One that
agrees only as often as between strangers changes for its own reasons, or else tells the members of a series apart.
"""

import numpy as np

from strsim.matcher.score import _difference_kernels as kinds
from strsim.matcher.score.evidence import Evidence
from strsim.runtime.arrays import Bools, Floats, Ints

SURPRISING = 1.1, 1.6  # between these surprises, agreement goes from chance to evidence
TELLING_DIFFERENCES = kinds.NUMBER, kinds.GIVEN_NAME, kinds.EXTRA_WORDS, kinds.SPELLING


def chance_of_equality(cells: Ints) -> Floats:
    """For each field, the share of all pairs of filled cells that are equal."""
    counts = [np.unique_counts(column[column >= 0]).counts for column in cells.T]
    return np.array([own @ (own - 1) / (own.sum() * (own.sum() - 1) + 2) for own in counts])


def agreement_traits(evidence: Evidence, told: Floats, independence: Floats, by_chance: Floats) -> list[Floats]:
    """For each field. `told` is its information, and `by_chance` the share of all pairs that are equal in it."""
    features, levels, differences = evidence.features, evidence.levels, evidence.differences
    filled, similarity, pairs = features["both_filled"], features["similarity"], max(len(levels), 1)
    surprises = evidence.surprises * independence

    def in_others(values: Floats | Bools) -> Floats:
        return values.sum(axis=1, keepdims=True) - values

    def mean(values: Floats | Bools, weights: Floats) -> Floats:
        return (weights * values).sum(axis=0) / (weights.sum(axis=0) + 2)

    def beyond_chance(surprise: Floats) -> Floats:
        return np.interp(surprise, SURPRISING, (0, 1)) * filled

    others_similarity = in_others(filled * told * similarity) / (
        np.maximum(in_others(filled * told), (told.sum() - told) / 2) + 1e-6
    )
    # The other columns agree in three senses: all of them; some, far beyond chance; and so, but with a slip. A slip
    # marks a second entry of one thing, since a series repeats its shared cells exactly.
    in_all, in_some = np.clip(5 * others_similarity - 3.5, 0, 1) * filled, beyond_chance(in_others(surprises))
    is_slip = (levels == kinds.NEAR) & (differences >= kinds.EXTRA_WORDS)
    with_slip = np.maximum(in_all, in_some) * (in_others(is_slip * surprises) > 0.5)
    traits = [np.sqrt(by_chance), mean(levels == kinds.EQUAL, filled)]
    for chosen in (in_all, in_some, with_slip):
        traits += [
            np.sqrt(chosen.sum(axis=0) / pairs),
            *(mean(levels == level, chosen) for level in range(kinds.NOT_COMPARED)),
            mean((levels == kinds.EQUAL) - by_chance, chosen) / (1.05 - by_chance),
        ]
    # Duplicates come in twos and threes, while the rows of one customer or one place come in crowds.
    crowds = np.take_along_axis(features["records"][..., 1], surprises.argmax(axis=1, keepdims=True), axis=1)
    in_this = beyond_chance(surprises + 0.5) * (levels >= kinds.NEAR)
    return [
        *traits,
        *(mean(differences == kind, in_some) for kind in TELLING_DIFFERENCES),
        mean(crowds, in_some),
        np.sqrt(in_this.sum(axis=0) / pairs),
        mean(others_similarity, in_this),
    ]
