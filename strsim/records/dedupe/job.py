"""`strsim.dedupe`: groups the rows of a table that describe the same thing."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack, overload

import polars as pl

from strsim.errors import check_choice
from strsim.records.dedupe.canonical_rows import preference
from strsim.records.dedupe.clusters import cluster_rows
from strsim.records.dedupe.comparing import chosen_columns, compare_rows, for_columns, for_table
from strsim.records.dedupe.constraining import RuledRows
from strsim.records.dedupe.result import DedupeResult, dedupe_result
from strsim.records.inputs.options import DedupeOptions, PandasColumn, PandasFrame
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.tables import as_table, table_or_file
from strsim.records.review.saved_models import with_saved_model
from strsim.runtime.dask import running_on
from strsim.text.column_names import Names

if TYPE_CHECKING:
    import pandas as pd

KEEP = ("all", "canonical", "duplicates", "merged")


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
def dedupe(
    table: Any,
    columns: Names = None,
    *,
    exclude: Names = None,
    id: str | None = None,
    measure: str = "auto",
    threshold: float | None = None,
    max_distance: float | None = None,
    as_: str | None = None,
    ngram: int = 2,
    weights: Sequence[int] | None = None,
    p: float = 2,
    center: float | None = None,
    normalize: str = "standard",
    missing: Iterable[str] | None = None,
    strict: bool = False,
    loose: bool = False,
    synonyms: Any = None,
    ignore_words: Iterable[str] | None = None,
    exact: Names = None,
    same: Names = None,
    within: Mapping[str, str | float] | Iterable[str] | None = None,
    ignore_pattern: str | Iterable[str] | None = None,
    kind: Mapping[str, str] | Iterable[str] | None = None,
    mapping: Any = None,
    keep: str = "all",
    prefer: str = "commonest",
    decisions: Any = None,
    previous: Any = None,
    model: Any = None,
    workers: int | None = None,
    executor: Any = None,
) -> DedupeResult[Any]:
    """Every row and column as it came in, then each row's cluster.

    `synonyms`, `mapping`, `decisions` and `previous` are files or tables, and `model` is a file or a result's `model`.

    >>> dedupe(["Oak Farm", "Elm Mill", "OAK FARMS"]).table["cluster_id"].to_list()
    [1, 2, 1]
    """
    check_choice("keep", keep, KEEP)
    frame = as_table(table)
    spec = for_table(with_saved_model(MatchSpec.parse(locals(), frame), model, "dedupe", frame), frame)
    # Whatever can be refused is read before the slow stages.
    names = chosen_columns(frame, spec)
    spec = for_columns(spec, frame, names)
    preferred = preference(frame, names, prefer, spec.cleaning.missing)
    earlier = None if previous is None else table_or_file(getattr(previous, "table", previous))
    rows = RuledRows.of(frame, names, spec, mapping)
    answers = rows.with_decisions(decisions)
    with running_on(executor):
        clusters = cluster_rows(compare_rows(rows, preferred), answers)
    return dedupe_result(table, clusters, earlier, keep)
