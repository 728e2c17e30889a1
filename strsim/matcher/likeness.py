"""The score stage: one likeness from 0 to 1 for a pair of records, from the views of its fields."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from strsim.arrays import Bools, Floats, Ints
from strsim.matcher import _align_kernels as kernels
from strsim.matcher.agreement import Views, views
from strsim.matcher.block.vectors import Vectors
from strsim.matcher.prepare.fields import Field

SPELLING_BY_CHANCE = 0.6  # unrelated short values reach this, so only what is above it counts
COSINE_SHARE = 0.15
COVERAGE_POWER = 0.4
DOUBT = 0.2  # in records' worth of disagreement: a pair that agrees on little information has not shown much
# What a conflict costs: of the pair's likeness if it is in a name, and of the field's if in an address.
OTHER_DESIGNATOR, OTHER_PERSON, OTHER_ADDRESS = 0.7, 0.4, 0.8
OTHER_NAME, NAMES_ALIKE = 0.35, 0.7  # the cost of wholly different names, which fades as they come this near
MOST_REASONS = 4


class Agreement(NamedTuple):
    """[pair, field], except `likeness`."""

    likeness: Floats
    by_field: Floats
    weights: Floats  # 0 where either cell is blank
    conflicts: Bools

    @property
    def shares(self) -> Floats:
        """Each field's share of the evidence for the pair."""
        earned = self.weights * self.by_field
        return earned / np.maximum(earned.sum(axis=1, keepdims=True), 1e-9)


def agreement(
    fields: Sequence[Field], containment: float, a: Vectors, b: Vectors, left: Ints, right: Ints
) -> Agreement:
    """Agreement counts by how rare the values are, and disagreement by how seldom true matches show it.

    `containment` is how far to forgive words that only one of two values has.
    """
    return agreement_from(views(fields, a, b, left, right), a.cosines(b, left, right), fields, containment)


def agreement_from(seen: Views, cosines: Floats, fields: Sequence[Field], containment: float) -> Agreement:
    overlap = seen.overlap + np.float32(containment) * (np.maximum(seen.own_share, seen.other_share) - seen.overlap)
    spelling = (seen.spelling - SPELLING_BY_CHANCE) / (1 - SPELLING_BY_CHANCE) * (seen.conflict == kernels.NO_CONFLICT)
    is_wordy, is_name, is_address = (
        np.array([field.kind in kinds for field in fields])
        for kinds in (("person", "name", "address", "text", "email"), ("person", "name"), ("address",))
    )
    by_field = np.maximum(np.maximum(overlap, (overlap + seen.cosine) / 2), spelling * is_wordy)
    weights = np.sqrt(seen.own_weight * seen.other_weight)

    # A conflict tells most where it is all that parts two names, and in the weightiest field.
    designated, renamed = seen.conflict == kernels.OTHER_DESIGNATOR, seen.conflict == kernels.OTHER_PERSON
    lead = weights / np.maximum(weights.max(axis=1, keepdims=True), 1e-9)
    against = np.maximum(
        np.minimum(1.5 * by_field * lead * (designated & is_name), 1) * OTHER_DESIGNATOR, lead * renamed * OTHER_PERSON
    ).max(axis=1)
    for place in (place for place, field in enumerate(fields) if field.identifies):
        unlike = np.maximum(1 - by_field[:, place] / NAMES_ALIKE, 0) * (weights[:, place] > 0)
        against = np.maximum(against, unlike * OTHER_NAME)
    by_field[designated & is_address] *= 1 - OTHER_ADDRESS

    likeness = by_field[:, 0]
    if len(fields) > 1:
        penalties = np.array([field.penalty for field in fields], np.float32)
        earned = (weights * by_field).sum(axis=1)
        lost = ((weights > 0) * (1 - by_field)) @ penalties
        whole = np.sqrt(seen.own_weight.sum(axis=1) * seen.other_weight.sum(axis=1))
        coverage = np.minimum(weights.sum(axis=1) / np.maximum(whole, 1e-9), 1)
        likeness = earned / (earned + lost + DOUBT * float(penalties.max())) * coverage**COVERAGE_POWER
    likeness = ((1 - COSINE_SHARE) * likeness + COSINE_SHARE * cosines) * (1 - against)
    return Agreement(np.clip(likeness, 0, 1), by_field, weights, (designated & (is_name | is_address)) | renamed)


def reasons(fields: Sequence[Field], found: Agreement) -> pl.Series:
    """Such as "name 0.96; same phone; address 0.88": the weightiest fields, in their own order."""
    weights = found.weights
    if len(fields) > MOST_REASONS:
        ranks = np.argsort(np.argsort(-weights * (0.5 + found.by_field), axis=1, kind="stable"), axis=1)
        weights = weights * (ranks < MOST_REASONS)
    hundredths = np.floor(found.by_field * 100 + 1e-3).astype(np.int32).clip(0, 100)
    figures = two_decimals(np.arange(100) / 100)
    parts = {}
    for place, field in enumerate(fields):
        phrases = [*(f"{field.name} " + figures), f"same {field.name}", f"{field.name} conflicts", None]
        phrases[0] = f"different {field.name}"
        chosen = np.where(weights[:, place] > 0, np.where(found.conflicts[:, place], 101, hundredths[:, place]), 102)
        parts[str(place)] = pl.Series(phrases, dtype=pl.String).gather(chosen)
    said = pl.DataFrame(parts).select(pl.concat_str(pl.all(), separator="; ", ignore_nulls=True)).to_series()
    return said.replace("", "values in other columns")


def two_decimals(scores: Floats) -> pl.Series:
    """Rounded down, so that only a perfect score reads 1.00."""
    hundredths = np.floor(np.nan_to_num(scores) * 100 + 1e-9).astype(np.int64)
    return pl.Series(hundredths / 100).cast(pl.Decimal(38, 2)).cast(pl.String)
