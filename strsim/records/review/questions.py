"""The order in which to ask a person about doubtful pairs."""

from collections.abc import Callable

import numpy as np
import polars as pl

from strsim.core.criterion import Criterion
from strsim.matcher.score.networks import chance
from strsim.runtime.arrays import Floats, Ints

MOST_QUESTIONS = 500
MEASURE_SPREAD = 0.03  # under a measure, a score this far from the threshold counts as one unit of log odds
REPEAT_DISCOUNT = 0.25  # each earlier question with the same differences teaches part of what a later one would


def as_chances(closeness: Floats, criterion: Criterion | None) -> Floats:
    """A rough chance for ordering questions, since a measure gives none."""
    if criterion is None:
        return closeness
    if criterion.max_distance is None:
        return chance((closeness - criterion.cutoff) / MEASURE_SPREAD)
    return chance((closeness - criterion.cutoff) / max(criterion.max_distance / 4, 1e-9) + 0.5)


def most_informative(chances: Floats, stakes: Floats, pairs: Ints, differences: Callable[[Ints], Ints] | None) -> Ints:
    """The positions of the best questions. One is worth its chance of an error, times the pairs of rows at stake.

    Of the questions with one number in `pairs`, only one is asked.
    """
    worth = np.minimum(chances, 1 - chances) * stakes
    order = np.argsort(-worth, kind="stable")
    order = order[np.sort(np.unique(pairs[order], return_index=True)[1])][: 4 * MOST_QUESTIONS]
    if differences is not None and len(order):
        table = pl.DataFrame(differences(order), orient="row")
        earlier = table.with_row_index("row").select(pl.int_range(pl.len()).over(table.columns)).to_series().to_numpy()
        order = order[np.argsort(-worth[order] / (1 + REPEAT_DISCOUNT * earlier), kind="stable")]
    return order[:MOST_QUESTIONS]
