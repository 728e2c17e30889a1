"""A result's table in the form that the input had."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from strsim.files.tables.cells import CELL
from strsim.records.inputs.pandas_frames import as_pandas
from strsim.records.inputs.tables import is_pandas
from strsim.runtime.arrays import Ints


def like_input(table: pl.DataFrame, sources: Sequence[tuple[Any, Sequence[Ints]]], index_rows: Ints) -> Any:
    """The table, with the caller's own cells in place of the text that was compared.

    Its first columns are those of the sources. For each of a source's columns, there is the source's row, or -1, for
    each row of the table. `index_rows` are the rows of the first source whose pandas index is kept.
    """
    if is_pandas(sources[0][0]):
        return as_pandas(table, sources, index_rows)
    columns, start = table.get_columns(), 0
    for source, rows_by_column in sources:
        for place, column in enumerate(source if isinstance(source, pl.DataFrame) else ()):
            if column.dtype == CELL:
                rows = pl.Series(rows_by_column[place], dtype=pl.Int64).replace(-1, None)
                columns[start + place] = column.gather(rows).alias(columns[start + place].name)
        start += len(rows_by_column)
    return pl.DataFrame(columns)
