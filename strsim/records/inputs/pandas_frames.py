"""Results for pandas users: their own columns, types and index come back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from strsim.records.inputs.tables import is_pandas
from strsim.runtime.arrays import Ints


def like_input(table: pl.DataFrame, sources: Sequence[tuple[Any, int, Ints]], changed: bool = False) -> Any:
    """A pandas frame if the first source is pandas. Each source has a number of columns, and a row or -1 for each row.

    With `changed`, cells come from the table and only their types from the source.
    """
    if not is_pandas(sources[0][0]):
        return table
    import pandas as pd

    columns: list[Any] = []
    for source, width, rows in sources:
        frame = (source.to_frame() if source.ndim == 1 else source) if is_pandas(source) else None
        for place in range(width):
            if frame is None or changed:
                column = pd.Series(_values(table.to_series(len(columns))))
                columns.append(column if frame is None else _as_type(column, frame.dtypes.iloc[place]))
            else:
                columns.append(pd.Series(frame.iloc[:, place].array.take(rows, allow_fill=True)).infer_objects())
                columns[-1] = _as_type(columns[-1], frame.dtypes.iloc[place]) if (rows >= 0).all() else columns[-1]
    columns += [pd.Series(_values(column)) for column in table.get_columns()[len(columns) :]]
    first, _, rows = sources[0]
    result = pd.concat(columns, axis=1)
    result.columns = [*first.columns, *table.columns[first.shape[1] :]] if first.ndim == 2 else table.columns
    result.index = (
        first.index[rows]
        if (rows >= 0).all()
        else pd.Index(np.where(rows >= 0, np.append(first.index.to_numpy(object), 0)[rows], np.array(None)))
    )
    return result


def _values(column: pl.Series) -> Any:
    return column.to_list() if column.dtype.is_nested() else column.to_numpy()


def _as_type(column: Any, kind: Any) -> Any:
    try:
        return column.astype(kind)
    except (TypeError, ValueError):
        return column
