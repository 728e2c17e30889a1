"""What `join` returns, and how its summary is put together."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, Generic

import polars as pl

from strsim import notebooks
from strsim.matcher.between.finder import Request
from strsim.records.inputs.frame_types import Table
from strsim.records.inputs.outputs import like_input
from strsim.records.inputs.plan import Plan
from strsim.records.join.counts import MATCH, Counts, summary_line
from strsim.records.join.inspecting import inspect_join
from strsim.records.join.mapped_values import can_be_mapped, join_mapping
from strsim.records.join.matching import Answers, PairedTables, Search
from strsim.records.join.output import join_table, reasons_for
from strsim.records.review.changes import change_notes
from strsim.records.review.estimates import rounded
from strsim.records.review.inspection import Reviewable, least_certain
from strsim.records.review.pickling import Repeatable
from strsim.records.review.saved_models import SavedModel
from strsim.records.review.summaries import describe_rules


@dataclass(frozen=True)
class JoinResult(Repeatable, Generic[Table]):
    """What `join` returns. `table` is its output, and `summary` says what it found."""

    table: Table  # a Polars frame, or a pandas one if the left table was
    matched: int
    ambiguous: int
    unmatched: int
    probably_wrong: int | None  # matches, as the automatic mode estimates them
    probably_missed: int | None
    plan: Plan  # which left columns were compared
    notes: list[str]  # that in words, and how far to believe the result
    warnings: list[str]  # what was given up
    model: dict[str, Any] | None  # what the automatic mode chose, as it is saved
    _review: Reviewable = field(repr=False)
    _mapping: Callable[[], pl.DataFrame | None] = field(repr=False)
    _applied: pl.DataFrame | None = field(repr=False)  # the lines of the mapping that was given
    _repeat: Callable[[], Any] = field(repr=False)

    @property
    def mapping(self) -> pl.DataFrame | None:
        """If one column of text is compared: each left `value`, its match's as `canonical_value`, and its `count`."""
        return self._mapping()

    @property
    def summary(self) -> str:
        """One line, as the command prints it."""
        return summary_line(self.matched, self.ambiguous, self.unmatched)

    def __repr__(self) -> str:
        return f"<JoinResult: {self.summary}>"

    def _repr_html_(self) -> str:
        return notebooks.as_html(
            self.summary, self.warnings, "The least certain matches:", *least_certain(self._review.inspect())
        )


def join_result(given: tuple[Any, Any], search: Search, answers: Answers, how: str) -> JoinResult[Any]:
    """`given` are the tables as the caller passed them."""
    paired, decisions, finder = search.paired, answers.decisions, search.targets.finder
    (left, right), spec, corrections = paired.tables, paired.spec, search.corrections(decisions)
    matches = search.matches(answers.constraints, corrections)
    fields, counts = finder.model_fields, Counts.of(search, matches)
    plan = counts.plan(spec, finder)
    notes = [*plan.lines, *finder.notes, *describe_rules(spec, counts.blocked)]
    model = (
        SavedModel("join", fields, finder.cutoff, paired.column_pairs, spec, corrections).as_json() if fields else None
    )
    named = decisions.applied[0]
    notes += (
        change_notes(decisions, search.rows_without_decisions != matches.right_rows, named)
        if len(named)
        else decisions.notes
    )
    mapped = paired.mapped
    notes += mapped.remarks[0] if mapped else ()
    estimates = counts.estimates if finder.scores_are_chances and left.height else None
    notes += estimates.notes(MATCH, MATCH) if estimates else ()
    warnings = [*matches.hits.warnings, *decisions.warnings, *(mapped.remarks[1] if mapped else ())]
    taken, tied = len(counts.made), counts.tied
    totals = {"rows": left.height, "matched": taken - tied, "ambiguous": tied, "unmatched": left.height - taken}
    reasons = partial(reasons_for, matches, paired.rules, spec)
    table, left_rows, right_rows = join_table(paired.tables, matches, reasons, how, search.request.listed)
    table = like_input(table, [(given[0], [left_rows] * left.width), (given[1], [right_rows] * right.width)], left_rows)

    check = partial(paired.with_decisions, one_to_one=search.request.one_to_one)

    def again(source: Any) -> JoinResult[Any]:
        return join_result(given, search, check(source), how)

    review = Reviewable(cache(lambda: inspect_join(paired, matches, totals, notes + warnings, decisions)), again, check)
    return JoinResult(
        *(table, taken - tied, tied, left.height - taken, *rounded(estimates), plan, notes, warnings, model, review),
        lambda: join_mapping(paired.asked[0], matches, mapped) if can_be_mapped(paired.asked, spec) else None,
        mapped.lines if mapped else None,
        partial(_repeated, given, replace(paired), search.request, answers, how),
    )


def _repeated(given: tuple[Any, Any], paired: PairedTables, request: Request, answers: Answers, how: str) -> Any:
    return join_result(given, Search.of(replace(paired), request), answers, how)  # a copy, to keep its caches out
