"""A few words on why a pair was merged, and on what speaks against it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from strsim.matcher.score._difference_kernels import LEAST_ALIKE
from strsim.runtime.arrays import Bools, Floats, Ints, Structs

MOST_REASONS = 4
# What is said against a pair, in the order of `DIFFERENCES`.
_OBJECTIONS = (
    "a number differs in {}",
    "the given names differ in {}",
    "a word such as north or junior differs in {}",
    "a word such as a colour or an edition differs in {}",
    "numbers change places in {}",
    "{} is different",
    "some words differ in {}",
    "one has more words in {}",
    "{} is spelt differently",
    "{} is written differently",
)
NOTHING = -1


class ColumnEvidence(NamedTuple):
    """Each field's features and vote for some pairs, as [pair, field]."""

    features: Structs
    differences: Ints
    votes: Floats  # log odds for the pair

    @property
    def shares(self) -> Floats:
        """Each field's share of the evidence for the pair."""
        earned = _support(self)
        return earned / np.maximum(earned.sum(axis=1, keepdims=True), 1e-9)


def _support(evidence: ColumnEvidence) -> Floats:
    return evidence.features["similarity"] * np.log1p(np.exp(np.minimum(evidence.votes, 30)))


def phrase_numbers(evidence: ColumnEvidence) -> Ints:
    """For each pair: what is said of each field, and then what is said against the pair."""
    features, pairs = evidence.features, np.arange(len(evidence.votes))
    similarity = features["similarity"]
    is_unequal = (features["both_filled"] > 0) & (similarity < 1)
    worst = np.where(is_unequal, evidence.votes, np.inf).argmin(axis=1)
    against = worst * len(_OBJECTIONS) + evidence.differences[pairs, worst]
    support = _support(evidence) * (similarity >= LEAST_ALIKE)
    if similarity.shape[1] > MOST_REASONS:
        support *= np.argsort(np.argsort(-support, axis=1, kind="stable"), axis=1) < MOST_REASONS
    hundredths = np.where(support > 0, np.floor(similarity * 100 + 1e-3), NOTHING)
    return np.column_stack([hundredths, np.where(is_unequal.any(axis=1), against, NOTHING)]).astype(np.int16)


def blames(numbers: Ints, fields: Sequence[int]) -> Bools:
    """Marks the pairs against which one of these fields speaks most."""
    return np.isin(numbers[:, -1] // len(_OBJECTIONS), fields)


def reasons(names: Mapping[int, str], numbers: Ints, conflicts: pl.Series) -> pl.Series:
    """Such as "name 0.96; same phone; against: address is different", from the `phrase_numbers` of some pairs.

    `names` has each field's, in the order of the table's columns. A pair's conflict is what counts most against it.
    """
    choices = {at: [*(f"{name} 0.{n:02}" for n in range(100)), f"same {name}"] for at, name in names.items()}
    choices[-1] = [f"against: {objection.format(names[at])}" for at in sorted(names) for objection in _OBJECTIONS]
    parts = {str(at): pl.Series([*phrases, None]).gather(numbers[:, at]) for at, phrases in choices.items()}
    parts["-1"] = ("against: " + conflicts).fill_null(parts["-1"])
    said = pl.DataFrame(parts).select(pl.concat_str(pl.all(), separator="; ", ignore_nulls=True)).to_series()
    return said.replace("", "values in other columns")


def two_decimals(scores: Floats) -> pl.Series:
    """Rounded down, so that only a perfect score reads 1.00."""
    hundredths = np.floor(np.nan_to_num(scores) * 100 + 1e-9).astype(np.int64)
    return pl.Series(hundredths / 100).cast(pl.Decimal(38, 2)).cast(pl.String)
