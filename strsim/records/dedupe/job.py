"""`strsim.dedupe`: groups the rows of a table that describe the same thing."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack, overload

import polars as pl

from strsim.declaring import takes
from strsim.errors import OptionError
from strsim.files.tables.ris import not_identifying
from strsim.records.dedupe.canonical_rows import preference
from strsim.records.dedupe.clusters import cluster_rows
from strsim.records.dedupe.comparing import compare_rows
from strsim.records.dedupe.constraining import RuledRows
from strsim.records.dedupe.master.job import dedupe_with_master, uses_master
from strsim.records.dedupe.merged_rows import merge_rules
from strsim.records.dedupe.planning import planned
from strsim.records.dedupe.result import DedupeResult, dedupe_result
from strsim.records.dedupe.sources import one_per_source, sources_of, trusting
from strsim.records.inputs.frame_types import PandasColumn, PandasFrame
from strsim.records.inputs.options import DedupeOptions
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.tables import as_table, table_or_file
from strsim.records.plan.lining_up import stacked
from strsim.records.review.saved_models import with_saved_model
from strsim.runtime.dask import running_on
from strsim.text.column_names import Names, find_column

if TYPE_CHECKING:
    import pandas as pd


@overload
def dedupe(  # type: ignore[overload-overlap]
    table: PandasFrame, columns: Names = None, **options: Unpack[DedupeOptions]
) -> DedupeResult[PandasFrame]: ...
@overload
def dedupe(  # type: ignore[overload-overlap]
    table: PandasColumn, columns: Names = None, **options: Unpack[DedupeOptions]
) -> "DedupeResult[pd.DataFrame]": ...
@overload
def dedupe(table: object, columns: Names = None, **options: Unpack[DedupeOptions]) -> DedupeResult[pl.DataFrame]: ...
@takes(DedupeOptions)
def dedupe(table: Any, columns: Names = None, **options: Unpack[DedupeOptions]) -> DedupeResult[Any]:
    """Every row and column as it came in, then each row's cluster. `table` may be a list or a dict of frames.

    >>> dedupe(["Oak Farm", "Elm Mill", "OAK FARMS"]).table["cluster_id"].to_list()
    [1, 2, 1]
    """
    frame = as_table(table := stacked(table))
    # Whatever can be refused is read before the slow stages.
    spec, previous = checked_spec(frame, columns, options), options["previous"]
    earlier = None if previous is None else table_or_file(getattr(previous, "table", previous))
    if merge_rules(frame, spec) and options["keep"] != "merged":
        raise OptionError("--merge says how rows are merged, so it needs --keep merged")
    if uses_master(options):
        return dedupe_with_master(table, frame, spec, options, earlier)
    lined_up, spec = planned(frame, spec)
    names = spec.plan.compared
    preferred = trusting(frame, options["trust"], preference(lined_up, names, options["prefer"], spec.cleaning.missing))
    rows = replace(RuledRows.of(lined_up, names, spec, options["mapping"]), table=frame)
    rows = one_per_source(rows, sources_of(frame, "--one-per-file")) if options["one_per_file"] else rows
    answers = rows.with_decisions(options["decisions"])
    with running_on(options["executor"]):
        clusters = cluster_rows(compare_rows(rows, preferred), answers)
    return dedupe_result(table, clusters, earlier, options["keep"])


def checked_spec(table: pl.DataFrame, columns: Names, options: DedupeOptions) -> MatchSpec:
    spec = with_saved_model(MatchSpec.parse(options, columns, table), options["model"], "dedupe", table)
    if spec.criterion and not spec.criterion.symmetric:
        raise OptionError(f"{spec.criterion.measure.name} is one-sided, so it cannot form clusters; use pairs or join")
    spec = spec if spec.columns else replace(spec, exclude=[*spec.exclude, *not_identifying(table.columns)])
    return replace(spec, id=None if spec.id is None else find_column(spec.id, table.columns))
