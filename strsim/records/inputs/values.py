"""A table's columns as a chosen measure takes them, and as a person is shown them."""

from collections.abc import Sequence

import polars as pl

from strsim.core.criterion import Criterion
from strsim.core.registry import MEASURES, find_measure
from strsim.errors import OptionError
from strsim.matcher.prepare.measure_inputs import as_vectors
from strsim.records.inputs.tables import as_text_column, is_comparable
from strsim.text.column_names import Names, as_list, find_columns
from strsim.wording import listed

ITEMS_SHOWN = 8


def is_listed(column: pl.Series) -> bool:
    return isinstance(column.dtype, pl.List | pl.Array)


def implied_kind(kind: str | None, measure: str, table: pl.DataFrame, columns: Names = None) -> str | None:
    """A column of lists holds vectors or sets, if it is what is compared."""
    names = find_columns(columns, table.columns) if as_list(columns) else table.columns
    if kind is not None or len(names) != 1 or not is_listed(column := table.get_column(names[0])):
        return kind
    name = "ratio" if measure == "auto" else find_measure(measure).name
    holds_numbers = column.dtype.inner.is_numeric() or column.dtype.inner == pl.Boolean  # type: ignore[attr-defined]
    if name in MEASURES["vectors"] or (holds_numbers and name == "ratio"):
        return "vectors" if holds_numbers or name not in MEASURES["sets"] else "sets"
    return "sets" if name in MEASURES["sets"] or name == "ratio" else "words"


def measured_columns(columns: Sequence[pl.Series], criterion: Criterion | None) -> list[pl.Series]:
    kind = criterion.measure.kind if criterion else "text"
    if kind == "vectors":
        return [as_vectors(columns)]
    if kind == "molecules" and len(columns) > 1:
        raise OptionError(f"say which column holds the SMILES with -c; choose from {listed(c.name for c in columns)}")
    if kind in ("sets", "words"):
        columns = [column.cast(pl.List(pl.String)) if is_listed(column) else column for column in columns]
        return [as_text_column(c) if not is_listed(c) else c if kind == "sets" else c.list.join(" ") for c in columns]
    return [as_text_column(column, bool(criterion and criterion.measure.is_for_documents)) for column in columns]


def shown(column: pl.Series) -> pl.Series:
    """As text. Of a list, only the first few items."""
    if is_comparable(column):
        return column
    lists = column.arr.head(ITEMS_SHOWN + 1) if isinstance(column.dtype, pl.Array) else column
    text = lists.list.head(ITEMS_SHOWN).list.eval(pl.element().cast(pl.String).str.strip_suffix(".0")).list.join(",")
    return (text + ",…").zip_with((lists.list.len() > ITEMS_SHOWN).fill_null(False), text).alias(column.name)
