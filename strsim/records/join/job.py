"""`strsim.join`: matches the rows of one table to those of another."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack, overload

import polars as pl

from strsim.errors import OptionError, check_choice
from strsim.matcher.between.finder import Request
from strsim.records.inputs.options import JoinOptions, PandasColumn, PandasFrame
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.tables import as_table
from strsim.records.join.column_pairs import pair_columns
from strsim.records.join.matching import PairedTables, Search
from strsim.records.join.output import HOW
from strsim.records.join.result import JoinResult, join_result
from strsim.records.review.saved_models import with_saved_model
from strsim.runtime.dask import running_on
from strsim.text.column_names import Names

if TYPE_CHECKING:
    import pandas as pd


def check_top(top: int) -> None:
    if top < 1:
        raise OptionError(f"top must be 1 or more, not {top}")


@overload
def join(  # type: ignore[overload-overlap]
    left: PandasFrame, right: object, columns: Names = None, **options: Unpack[JoinOptions]
) -> JoinResult[PandasFrame]: ...
@overload
def join(  # type: ignore[overload-overlap]
    left: PandasColumn, right: object, columns: Names = None, **options: Unpack[JoinOptions]
) -> "JoinResult[pd.DataFrame]": ...
@overload
def join(
    left: object, right: object, columns: Names = None, **options: Unpack[JoinOptions]
) -> JoinResult[pl.DataFrame]: ...
def join(
    left: Any,
    right: Any,
    columns: Names = None,
    *,
    on: Names = None,
    left_on: Names = None,
    right_on: Names = None,
    exclude: Names = None,
    id: str | None = None,
    how: str = "left",
    top: int = 1,
    one_to_one: bool = False,
    runner_up: bool = True,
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
    decisions: Any = None,
    model: Any = None,
    workers: int | None = None,
    executor: Any = None,
) -> JoinResult[Any]:
    """Each left row, then its best match in `right` or none.

    `on` names the columns that both tables have, as in pandas. Under an explicit measure, `runner_up=False`
    spares the slower search below the threshold.

    >>> join(["OAK FARM LTD", "Ash Yard"], ["Elm Mill", "Oak Farm"]).table["value_right"].to_list()
    ['Oak Farm', None]
    """
    check_choice("how", how, HOW)
    check_top(top)
    if on is not None:
        if columns is not None:
            raise OptionError("on is another name for columns; give one of them")
        columns = on
    tables = as_table(left), as_table(right)
    spec = with_saved_model(MatchSpec.parse(locals(), tables[0]), model, "join", *tables)
    paired = PairedTables.of(tables, pair_columns(tables, spec, left_on, right_on), spec)
    answers = paired.with_decisions(decisions, one_to_one)
    request = Request(top, runner_up, one_to_one, is_constrained=bool(spec.rule_columns) or decisions is not None)
    with running_on(executor):
        search = Search.of(paired, request)
    return join_result((left, right), search, answers, how)
