"""Finds the categories that are drawn anew for each row, as a status or a channel is. They say nothing of duplicates.

Two rows that differ only by a clear typo are one thing entered twice. A category that agrees between such rows only as
often as between strangers is left out, since its agreements by chance would bring strangers near.
"""

import numpy as np

from strsim.matcher.block.candidates import Candidates
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.score._difference_kernels import EQUAL, NEAR, SPELLING
from strsim.matcher.score.agreement import SURPRISING, chance_of_equality
from strsim.matcher.score.evidence import FeatureExtractor
from strsim.runtime.arrays import Bools, distinct, even_sample

IDLE = "no more alike between duplicates than between any rows"
RECORDS_PER_CATEGORY = 10  # a column with more values than this allows may identify something
MOST_EXAMINED = 4000  # records
# Different things have near names by chance too, but few do, and then more of them have the very same name.
FEWEST_TYPOS, LEAST_TYPO_SHARE, MOST_NAMESAKES_PER_TYPO = 20, 0.01, 3
MOST_STEADY = 0.4  # the share of duplicates that may keep their value, at two standard errors above the estimate


def idle_columns(records: Records, candidates: Candidates) -> Bools:
    """Marks the fields."""
    is_category = np.array([len(texts) * RECORDS_PER_CATEGORY <= len(records) for texts in records.texts])
    none = np.zeros_like(is_category)
    if not is_category.any() or is_category[0] or (records.rows[(records.cells[:, ~is_category] < 0).all(1)] > 1).any():
        return none
    # All candidates count, since a record's nearest is more likely to share its categories by chance.
    examined = even_sample(0, len(records), MOST_EXAMINED)
    left, right, _ = candidates.near.where(np.isin(candidates.near.left, examined, kind="table"))
    evidence = FeatureExtractor(records, candidates.vectors).evidence(left, right)
    name, levels = evidence.features[:, 0], evidence.levels
    others_agree = (levels[:, ~is_category] >= NEAR).all(axis=1)
    is_typo = others_agree & (evidence.differences[:, 0] == SPELLING) & (evidence.surprises[:, 0] >= SURPRISING[0])
    is_typo &= (name["one_edit"] > 0) & (name["records"][:, 1] == 0)
    is_typo &= (name["typo_known"][:, 0] == 0) & (name["typo_counts"][:, 0] == 0)
    namesakes = len(distinct(left[others_agree & (levels[:, 0] == EQUAL)]))
    if is_typo.sum() < max(FEWEST_TYPOS, LEAST_TYPO_SHARE * len(examined), namesakes / MOST_NAMESAKES_PER_TYPO):
        return none
    compared, by_chance = (levels[is_typo] <= EQUAL).sum(axis=0), chance_of_equality(records.cells)
    equal = ((levels[is_typo] == EQUAL).sum(axis=0) + 1) / (compared + 2)
    most_equal = equal + 2 * np.sqrt(equal * (1 - equal) / (compared + 2))
    return is_category & (most_equal - by_chance < MOST_STEADY * (1 - by_chance))
