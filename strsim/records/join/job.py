"""`strsim.join`: matches the rows of one table to those of another."""

from typing import TYPE_CHECKING, Any, Unpack, overload

import polars as pl

from strsim.declaring import takes
from strsim.errors import OptionError
from strsim.matcher.between.finder import Request
from strsim.records.inputs.columns import ColumnPair
from strsim.records.inputs.frame_types import PandasColumn, PandasFrame
from strsim.records.inputs.options import JoinOptions
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.tables import as_table
from strsim.records.join.column_pairs import pair_columns
from strsim.records.join.matching import PairedTables, Search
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
@takes(JoinOptions)
def join(left: Any, right: Any, columns: Names = None, **options: Unpack[JoinOptions]) -> JoinResult[Any]:
    """Each left row, then its best match in `right` or none.

    >>> join(["OAK FARM LTD", "Ash Yard"], ["Elm Mill", "Oak Farm"]).table["value_right"].to_list()
    ['Oak Farm', None]
    """
    tables, decisions, one_to_one = (as_table(left), as_table(right)), options["decisions"], options["one_to_one"]
    pairs, spec = planned(tables, columns, options)
    paired = PairedTables.of(tables, pairs, spec).with_mapping(options["mapping"])
    answers = paired.with_decisions(decisions, one_to_one)
    is_constrained = bool(spec.rule_columns) or decisions is not None
    with running_on(options["executor"]):
        search = Search.of(
            paired, Request(options["top"], options["runner_up"], one_to_one, is_constrained=is_constrained)
        )
    return join_result((left, right), search, answers, options["how"])


def planned(
    tables: tuple[pl.DataFrame, pl.DataFrame], columns: Names, options: JoinOptions
) -> tuple[list[ColumnPair], MatchSpec]:
    check_top(options["top"])
    if options["on"] is not None:
        if columns is not None:
            raise OptionError("on is another name for columns; give one of them")
        columns = options["on"]
    spec = with_saved_model(MatchSpec.parse(options, columns, tables[0]), options["model"], "join", *tables)
    return pair_columns(tables, spec, options["left_on"], options["right_on"])
