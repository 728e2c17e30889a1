"""What `join` returns, and how its summary is put together."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from strsim.matcher.between.automatic import AutoFinder
from strsim.matcher.between.choosing import Matches
from strsim.records.inputs.pandas_frames import like_input
from strsim.records.join.inspecting import inspect_join
from strsim.records.join.matching import PairedTables
from strsim.records.join.output import join_table
from strsim.records.review.decisions import Decisions
from strsim.records.review.inspection import Inspection
from strsim.records.review.saved_models import SavedModel
from strsim.records.review.summaries import describe_fields, describe_threshold
from strsim.text.column_names import find_columns
from strsim.wording import counted


@dataclass(frozen=True)
class JoinResult:
    table: Any  # a Polars frame, or a pandas one if the left table was
    matched: int
    ambiguous: int
    unmatched: int
    notes: list[str]  # what was compared, and how
    warnings: list[str]  # what was given up
    model: dict[str, Any] | None  # what the automatic mode chose, as it is saved
    _inspect: Callable[[], Inspection] = field(repr=False)

    @property
    def summary(self) -> str:
        rows = counted(self.matched + self.ambiguous + self.unmatched, "row")
        return f"{rows}: {self.matched:,} matched, {self.ambiguous:,} ambiguous, {self.unmatched:,} unmatched"


def join_result(
    given: tuple[Any, Any], paired: PairedTables, matches: Matches, decisions: Decisions, how: str, top: int
) -> JoinResult:
    """`given` are the tables as the caller passed them."""
    (left, right), spec, finder = paired.tables, paired.spec, matches.targets.finder
    notes, model = [f"paired {'; '.join(map(str, paired.column_pairs))}"], None
    if isinstance(finder, AutoFinder):
        notes += [*describe_fields(finder.fields, finder.field_shares, {}), describe_threshold(finder.cutoff)]
        exact = find_columns(spec.exact, left.columns)
        model = SavedModel("join", finder.fields, finder.cutoff, paired.column_pairs, spec.cleaning, exact).as_json()
    else:
        notes.append(f"compared by {spec.criterion}")
    notes, warnings = notes + decisions.notes, [*matches.hits.warnings, *decisions.warnings]
    taken, tied = int((matches.choice.best >= 0).sum()), int(matches.choice.tied.sum())
    totals = {"rows": left.height, "matched": taken - tied, "ambiguous": tied, "unmatched": left.height - taken}
    table, left_rows, right_rows = join_table(paired.tables, matches, how, top)
    table = like_input(table, [(given[0], left.width, left_rows), (given[1], right.width, right_rows)])
    inspect = cache(lambda: inspect_join(paired, matches, totals, notes + warnings, decisions))
    return JoinResult(table, taken - tied, tied, left.height - taken, notes, warnings, model, inspect)
