"""Emails, phone numbers and codes that ended in more than one cluster, which a table's owner would want to know."""

import numpy as np

from strsim.matcher.prepare.fields import Field
from strsim.matcher.score._difference_kernels import GIVEN_NAME
from strsim.matcher.score.scoring import ScoredPairs
from strsim.matcher.within.comparer import SharedValues
from strsim.runtime.arrays import Ints, distinct, even_sample, pair_codes, run_starts

MOST_SHARED_CODES = 0.02  # a column of codes whose values are shared more often is no identifier, as a postcode is not
MOST_EXAMINED = 2000
# Joining is advised only if no value is in many clusters, as a switchboard's number is; if the given name seldom
# differs, as it does in a family; and if the pairs came near to merging.
MOST_SHARERS, MOST_OTHER_NAMES, LEAST_MEAN_CHANCE = 3, 0.1, 0.25


def shared_values(pairs: ScoredPairs, field: Field, place: int, cluster_of_key: Ints) -> SharedValues | None:
    if field.kind not in ("email", "phone", "code"):
        return None
    cells = pairs.scorer.extractor.side.cells[:, place]
    keys = np.flatnonzero(np.bincount(cells + 1)[cells + 1] * (cells >= 0) > 1)
    held = pair_codes(cells[keys], cluster_of_key[keys])
    once = distinct(held)
    later = np.flatnonzero(~run_starts(once >> 32))
    others = np.unique_counts(once[later] >> 32).counts
    if not len(later) or (field.kind == "code" and len(later) > MOST_SHARED_CODES * cluster_of_key.max()):
        return None
    chosen = later[even_sample(0, len(later), MOST_EXAMINED)]
    is_wanted = np.isin(held >> 32, once[chosen] >> 32, kind="table")
    wanted, firsts = np.unique(held[is_wanted], return_index=True)
    ends = keys[is_wanted][firsts][np.searchsorted(wanted, once[np.stack([chosen - 1, chosen])])]
    left, right = np.sort(ends, axis=0)
    other_names = (pairs.scorer.extractor.evidence(left, right).differences == GIVEN_NAME).any(axis=1)
    # On a cluster, these pairs have not been checked for conflicts.
    chances = pairs.chances(left, right) * pairs.conflicts(left, right).is_null().to_numpy()
    should_join = (
        others.max() < MOST_SHARERS and other_names.mean() <= MOST_OTHER_NAMES and chances.mean() >= LEAST_MEAN_CHANCE
    )
    return SharedValues(field, len(others), bool(should_join))
