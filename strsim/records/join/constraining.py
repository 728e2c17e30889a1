"""Turns the rules and decisions of a join into constraints, and refuses any contradiction among them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from strsim import limits
from strsim.errors import InputError
from strsim.matcher.decide.constraints import LOW, JoinConstraints, no_pairs, overlap
from strsim.records.inputs.rules import RuleValues
from strsim.records.join.mapped_values import MappedValues
from strsim.records.review.decisions import Decisions, first_rows
from strsim.runtime.arrays import Groups, Ints, distinct, joined_ranges, pair_codes, split_codes
from strsim.wording import quoted


class JoinRules(NamedTuple):
    left: RuleValues
    right: RuleValues
    name: Callable[[int, int], str]  # from a side, 0 or 1, and a row
    mapped: MappedValues | None = None

    def constraints(self) -> JoinConstraints:
        same = [no_pairs()]
        for column, (order, hashes) in self.right.same_in_order.items():
            rows = np.flatnonzero(self.left.same[column] >= 0)
            starts, stops = (np.searchsorted(hashes, self.left.same[column][rows], side) for side in ("left", "right"))
            limits.check_pair_count(float((stops - starts).sum()), f"{quoted(column)} repeats too often to be `same`")
            same.append(np.stack([rows.repeat(stops - starts), order[joined_ranges(starts, stops - starts)]]))
            self.check(same[-1], f"have the same {quoted(column)}")
        bounds = (self.left.bounds, self.right.bounds) if self.left.demands else None
        return JoinConstraints(bounds, np.stack(split_codes(distinct(pair_codes(*np.hstack(same))))).astype(np.int64))

    def check(self, pairs: Ints, cause: str) -> None:
        for pair, rule in np.argwhere(~overlap(self.left.bounds[pairs[0]], self.right.bounds[pairs[1]]))[:1].tolist():
            raise self.contradiction(pairs[:, pair], cause, self.left.demands[rule])

    def contradiction(self, pair: Ints, cause: str, demand: str) -> InputError:
        left, right = self.name(0, int(pair[0])), self.name(1, int(pair[1]))
        return InputError(f"contradiction: {left} on the left and {right} on the right {cause}, but {demand}")

    def same_reasons(self, left: Ints, right: Ints) -> pl.Series:
        """For pairs that a `same` column makes a match."""
        equal = [(own[left] == self.right.same[name][right]) & (own[left] >= 0) for name, own in self.left.same.items()]
        return pl.Series([f"same {name}" for name in self.left.same]).gather(np.argmax(equal, axis=0))


def with_decisions(
    rules: JoinRules, decisions: Decisions, ids: tuple[pl.Series, pl.Series], one_to_one: bool
) -> JoinConstraints:
    found, (left, right, is_match) = rules.constraints(), decisions.applied
    pairs, codes = np.stack([left, right]), pair_codes(left, right)
    for at in np.flatnonzero(~is_match & np.isin(codes, codes[is_match]))[:1]:
        raise rules.contradiction(pairs[:, at], "are decided", "they have both a yes and a no")
    rules.check(pairs[:, is_match], "are decided to match")
    is_same = np.isin(codes, pair_codes(*found.same))
    for at in np.flatnonzero(~is_match & is_same)[:1]:
        raise rules.contradiction(
            pairs[:, at], f"have the {rules.same_reasons(*pairs[:, [at]])[0]}", "a decision says no"
        )
    for at in np.flatnonzero(is_match & ~is_same & np.isin(left, found.same[0]))[:1]:
        other = found.same[:, found.same[0] == left[at]][:, :1]
        demand = f"{rules.name(1, int(other[1, 0]))} has the {rules.same_reasons(*other)[0]}"
        raise rules.contradiction(pairs[:, at], "are decided to match", demand)
    for side, rows in enumerate(pairs[:, is_match] if one_to_one else ()):
        for row in np.flatnonzero(np.bincount(rows) > 1)[:1].tolist():
            raise InputError(f"the decisions give {rules.name(side, row)} two matches, which one-to-one forbids")
    ours, theirs = (Groups(first_rows(own, own), len(own)) for own in ids)
    left, right, source = ours.pairs_across(left, theirs, right)
    pairs, is_match = np.stack([left, right]).astype(np.int64), is_match[source]
    return JoinConstraints(found.bounds, found.same, pairs[:, is_match], pairs[:, ~is_match])


def shared_with_copies(
    constraints: JoinConstraints, rules: JoinRules, keys: tuple[Ints, Ints], one_to_one: bool
) -> JoinConstraints:
    """A decision also holds for the rows that are identical in the compared columns, unless decisions differ there."""
    together, apart = constraints.together, constraints.apart
    if not (together.size or apart.size):
        return constraints
    left, right = (_copies(own, values) for own, values in zip(keys, (rules.left, rules.right), strict=True))
    ours, theirs = Groups(left), Groups(right)
    more_apart = np.stack(ours.pairs_across(left[apart[0]], theirs, right[apart[1]])[:2]).astype(np.int64)
    more_together = np.stack([ours.members_of(left[together[0]]), together[1].repeat(ours.sizes[left[together[0]]])])
    # A "no" on one of several identical right rows only chooses among them, if another has a "yes".
    yes, no = pair_codes(*more_together), pair_codes(*more_apart)
    kept_apart = more_apart[:, ~np.isin(no, np.append(yes, pair_codes(*constraints.same)))]
    matches = np.bincount(split_codes(distinct(yes))[0], minlength=len(left))
    is_free = (
        ~np.isin(more_together[0], together[0]) & ~np.isin(yes, pair_codes(*apart)) & (matches[more_together[0]] == 1)
    )
    codes = distinct(np.append(pair_codes(*together), yes[is_free & (not one_to_one)]))
    return JoinConstraints(
        constraints.bounds,
        constraints.same,
        np.stack(split_codes(codes)).astype(np.int64),
        np.hstack([apart, kept_apart]),
    )


def _copies(keys: Ints, values: RuleValues) -> Ints:
    """For each row, the first with the same key and the same values under the rules. Blank rows are all different."""
    own = np.where(keys < 0, -1 - np.arange(len(keys)), keys)
    rows = pl.DataFrame([own, *values.bounds[..., LOW].T, *values.same.values()], orient="col")
    return (
        rows.select(pl.int_range(pl.len()).alias("row"), pl.all())
        .select(pl.col("row").first().over(rows.columns))
        .to_series()
        .to_numpy()
    )
