"""What the summary needs to know of a join. It can be put together from those of the left table's parts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from strsim.matcher.between.choosing import Matches
from strsim.matcher.between.finder import Finder
from strsim.matcher.decide.constraints import overlap
from strsim.records.inputs.plan import Plan
from strsim.records.inputs.rules import places_of_demands
from strsim.records.inputs.spec import MatchSpec
from strsim.records.join.matching import Search
from strsim.records.plan.wording import blank_rows_line, compared_line, has_kind
from strsim.records.review.estimates import Estimates
from strsim.runtime.arrays import Bools, Floats, Groups
from strsim.wording import counted

MATCH = "match", "matches"


class Counts(NamedTuple):
    is_blank: Bools  # for each left row
    made: Floats  # the score of each match
    not_made: Floats  # and of each unmatched row's best candidate
    tied: int
    blocked: dict[str, int]

    @classmethod
    def of(cls, search: Search, matches: Matches) -> "Counts":
        (best, runner_up, tied), scores = matches.choice, matches.pairs.scores
        made, not_made = scores[best[best >= 0]], scores[runner_up[(best < 0) & (runner_up >= 0)]]
        return cls((matches.hits.key_of_query < 0) & (best < 0), made, not_made, int(tied.sum()), _blocked_rows(search))

    @classmethod
    def joined(cls, parts: Sequence["Counts"]) -> "Counts":
        *arrays, tied, blocked = zip(*parts, strict=True)
        is_blank, made, not_made = map(np.concatenate, arrays)
        return cls(
            is_blank, made, not_made, sum(tied), {rule: sum(own[rule] for own in blocked) for rule in blocked[0]}
        )

    @property
    def estimates(self) -> Estimates:
        return Estimates.of(self.made, self.not_made)

    def plan(self, spec: MatchSpec, finder: Finder) -> Plan:
        fields = finder.model_fields
        compared = [compared_line(fields)] if finder.scores_are_chances and any(map(has_kind, fields)) else []
        return replace(
            spec.plan, lines=[*spec.plan.lines, *compared, *blank_rows_line(self.is_blank, "found no match")]
        )


def summary_line(matched: int, ambiguous: int, unmatched: int) -> str:
    rows = counted(matched + ambiguous + unmatched, "row")
    return f"{rows}: {matched:,} matched, {ambiguous:,} ambiguous, {unmatched:,} unmatched"


def _blocked_rows(search: Search) -> dict[str, int]:
    """For each rule, the left rows that had a match without it, and for which it rules out every such match."""
    ours, theirs, hits = search.paired.rules.left.bounds, search.paired.rules.right.bounds, search.hits
    if not ours.shape[1]:
        return {}
    good = np.flatnonzero(hits.closeness >= search.targets.finder.cutoff)
    left, right, _ = Groups(hits.key_of_query).pairs_across(hits.left[good], search.targets.rows, hits.right[good])
    matched, allows = len(np.unique(left)), overlap(ours[left], theirs[right])
    places = places_of_demands(search.paired.rules.left.demands)
    return {demand: matched - len(np.unique(left[allows[:, at].all(axis=1)])) for demand, at in places.items()}
