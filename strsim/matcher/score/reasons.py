"""A few words on why a pair was merged, and on what speaks against it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from strsim.arrays import Floats, Structs

MOST_REASONS = 4
# What may be wrong with a column, in order of precedence: the feature that shows it, and the words for it.
_FAULTS = {
    "other_number": "a number differs in {}",
    "other_given_name": "the given name differs in {}",
    "other_designator": "a telling word differs in {}",
    "other_variant": "a telling word differs in {}",
    "numbers_moved": "numbers change places in {}",
}
DIFFERENT = 0.35  # a likeness


class Verdicts(NamedTuple):
    """What each field says of some pairs: [pair, field]."""

    features: Structs
    votes: Floats  # log odds for the pair
    shown: list[int]  # the fields, in the table's order of columns

    @property
    def shares(self) -> Floats:
        """Each field's share of the evidence for the pair."""
        earned = _support(self)
        return earned[:, self.shown] / np.maximum(earned.sum(axis=1, keepdims=True), 1e-9)


def _support(verdicts: Verdicts) -> Floats:
    return verdicts.features["likeness"] * np.logaddexp(0, verdicts.votes)


def reasons(names: Sequence[str], verdicts: Verdicts) -> pl.Series:
    """Such as "name 0.96; same phone; against: different address"."""
    features, pairs = verdicts.features, np.arange(len(verdicts.votes))
    likeness = features["likeness"]
    is_unequal = (features["both_filled"] > 0) & (features["equal"] == 0)
    worst = np.where(is_unequal, verdicts.votes, np.inf).argmin(axis=1)
    faults = _faults(features[pairs, worst])
    phrases = [
        *_FAULTS.values(),
        "different {}",
        "words differ in {}",
        "extra words in {}",
        "spelling of {}",
        "form of {}",
    ]
    against = pl.Series([f"against: {phrase.format(name)}" for name in names for phrase in phrases])
    against = against.gather(np.argsort(verdicts.shown)[worst] * len(phrases) + faults).set(
        pl.Series(~is_unequal.any(axis=1)), None
    )

    support = _support(verdicts) * (likeness >= DIFFERENT)
    if len(names) > MOST_REASONS:
        support *= np.argsort(np.argsort(-support, axis=1, kind="stable"), axis=1) < MOST_REASONS
    hundredths = np.where(support > 0, np.floor(likeness * 100 + 1e-3).astype(np.int32), 101)
    parts = [
        pl.Series([*(f"{name} 0.{figure:02}" for figure in range(100)), f"same {name}", None]).gather(own)
        for name, own in zip(names, hundredths.T[verdicts.shown], strict=True)
    ]
    frame = pl.DataFrame({str(place): part for place, part in enumerate([*parts, against])})
    said = frame.select(pl.concat_str(pl.all(), separator="; ", ignore_nulls=True)).to_series()
    return said.replace("", "values in other columns")


def _faults(cells: Structs) -> np.ndarray:
    """For each pair of cells, the place of the first phrase that fits."""
    is_different, none_spare = cells["likeness"] < DIFFERENT, cells["none_spare"] > 0
    fits = [
        *((cells[feature] > 0) & ~is_different for feature in _FAULTS),
        is_different,
        ~none_spare.any(axis=1),
        ~none_spare.all(axis=1),
        cells["slips"] > 0,
        np.ones(len(cells), np.bool_),
    ]
    return np.argmax(fits, axis=0)
