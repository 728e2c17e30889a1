"""Results for pandas users: their own columns, types, index and class come back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from strsim.records.inputs.tables import is_pandas
from strsim.runtime.arrays import Ints


def as_pandas(table: pl.DataFrame, sources: Sequence[tuple[Any, Sequence[Ints]]], index_rows: Ints) -> Any:
    """See `like_input`. The first source is a pandas one."""
    import pandas as pd

    columns: list[Any] = []
    for source, rows_by_column in sources:
        frame = (source.to_frame() if source.ndim == 1 else source) if is_pandas(source) else None
        for place, rows in enumerate(rows_by_column):
            columns.append(
                _exact(table.to_series(len(columns))) if frame is None else _taken(frame.iloc[:, place], rows)
            )
    for column in table.get_columns()[len(columns) :]:
        columns.append(_exact(column) if column.name.startswith("canonical_value") else pd.Series(column.to_numpy()))
    first, result = sources[0][0], pd.concat(columns, axis=1)
    result.columns = [*first.columns, *table.columns[first.shape[1] :]] if first.ndim == 2 else table.columns
    if (index_rows >= 0).all():
        result.index = first.index[index_rows]
    else:
        result.index = pd.Index(np.append(first.index.to_numpy(object), np.array(None))[index_rows], dtype=object)
    # pandas documents these two as the way to keep a subclass and its attributes.
    return first._constructor(result).__finalize__(first) if first.ndim == 2 else result


def _taken(column: Any, rows: Ints) -> Any:
    """NumPy's integers and booleans cannot be missing, so pandas' nullable ones stand in where a row is."""
    import pandas as pd

    values = column.array
    if (rows < 0).any() and isinstance(column.dtype, np.dtype) and column.dtype.kind in "biu":
        values = pd.array(column.to_numpy())
    taken = values.take(rows, allow_fill=True)
    return pd.Series(taken, dtype=object if column.dtype == object else None)


def _exact(column: pl.Series) -> Any:
    import pandas as pd

    if column.has_nulls() and (column.dtype.is_integer() or column.dtype == pl.Boolean):
        return pd.Series(pd.array(column.to_list()))
    is_plain = not column.dtype.is_nested() and not getattr(column.dtype, "time_zone", None)
    return pd.Series(column.to_numpy() if is_plain else column.to_list())
