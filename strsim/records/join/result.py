"""What `join` returns, and how its summary is put together."""

from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, Generic

from strsim import notebooks
from strsim.records.inputs.frame_types import Table
from strsim.records.inputs.outputs import like_input
from strsim.records.join.inspecting import inspect_join
from strsim.records.join.matching import Answers, Search
from strsim.records.join.output import join_table, reasons_for
from strsim.records.review.changes import change_notes
from strsim.records.review.inspection import Reviewable, least_certain
from strsim.records.review.saved_models import SavedModel
from strsim.records.review.summaries import describe_rules
from strsim.wording import counted


@dataclass(frozen=True)
class JoinResult(Generic[Table]):
    """What `join` returns. `table` is its output, and `summary` says what it found."""

    table: Table  # a Polars frame, or a pandas one if the left table was
    matched: int
    ambiguous: int
    unmatched: int
    notes: list[str]  # what was compared, and how
    warnings: list[str]  # what was given up
    model: dict[str, Any] | None  # what the automatic mode chose, as it is saved
    _review: Reviewable = field(repr=False)

    @property
    def summary(self) -> str:
        """One line, as the command prints it."""
        rows = counted(self.matched + self.ambiguous + self.unmatched, "row")
        return f"{rows}: {self.matched:,} matched, {self.ambiguous:,} ambiguous, {self.unmatched:,} unmatched"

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
    notes = [f"paired {'; '.join(map(str, paired.column_pairs))}", *finder.notes, *describe_rules(spec)]
    fields = finder.model_fields
    model = (
        SavedModel("join", fields, finder.cutoff, paired.column_pairs, spec, corrections).as_json() if fields else None
    )
    named = decisions.applied[0]
    notes += (
        change_notes(decisions, search.rows_without_decisions != matches.right_rows, named)
        if len(named)
        else decisions.notes
    )
    warnings = [*matches.hits.warnings, *decisions.warnings]
    taken, tied = int((matches.choice.best >= 0).sum()), int(matches.choice.tied.sum())
    totals = {"rows": left.height, "matched": taken - tied, "ambiguous": tied, "unmatched": left.height - taken}
    reasons = partial(reasons_for, matches, paired.rules, spec)
    table, left_rows, right_rows = join_table(paired.tables, matches, reasons, how, search.request.listed)
    table = like_input(table, [(given[0], [left_rows] * left.width), (given[1], [right_rows] * right.width)], left_rows)

    check = partial(paired.with_decisions, one_to_one=search.request.one_to_one)

    def again(source: Any) -> JoinResult[Any]:
        return join_result(given, search, check(source), how)

    review = Reviewable(cache(lambda: inspect_join(paired, matches, totals, notes + warnings, decisions)), again, check)
    return JoinResult(table, taken - tied, tied, left.height - taken, notes, warnings, model, review)
