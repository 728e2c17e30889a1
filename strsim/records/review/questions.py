"""The order in which to ask a person about doubtful pairs."""

import numpy as np

from strsim.core.criterion import Criterion
from strsim.matcher.score.learning import logit
from strsim.matcher.score.networks import chance
from strsim.runtime.arrays import Floats, Ints

MOST_QUESTIONS = 500
MEASURE_SPREAD = 0.03  # under a measure, a score this far from the threshold counts as one unit of log odds
# Both were chosen on the sets in docs/accuracy.md.
OVERCONFIDENCE = 2.0  # log odds are divided by this, since a sure score is wrong more often on a new kind of file
MATCH_DOUBT = 0.4  # the matcher misses more than it invents, so a match is less worth asking about than a near miss


def as_chances(closeness: Floats, criterion: Criterion | None) -> Floats:
    """A rough chance for ordering questions, since a measure gives none."""
    if criterion is None:
        return closeness
    if criterion.max_distance is None:
        return chance((closeness - criterion.cutoff) / MEASURE_SPREAD)
    return chance((closeness - criterion.cutoff) / max(criterion.max_distance / 4, 1e-9) + 0.5)


def most_informative(chances: Floats, stakes: Floats, pairs: Ints) -> Ints:
    """The positions of the best questions. One is worth its chance of an error, times the pairs of rows at stake.

    Of the questions with one number in `pairs`, only one is asked.
    """
    doubt = chance(-np.abs(logit(chances)) / OVERCONFIDENCE) * np.where(chances >= 0.5, MATCH_DOUBT, 1)
    order = np.argsort(-doubt * stakes, kind="stable")
    return order[np.sort(np.unique(pairs[order], return_index=True)[1])][:MOST_QUESTIONS]
