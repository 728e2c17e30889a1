"""Collapsing equal keys, so that work follows the distinct values and not the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from strsim.arrays import Groups, Ints, slices

ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Keys:
    values: pl.Series
    of_row: Ints  # -1 for a row with no key

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def rows(self) -> Groups:
        return Groups(self.of_row, len(self))


def distinct_keys(keys: pl.Series, *, ordered: bool = True) -> Keys:
    """Null is no key. Ordered keys are sorted, so that ties broken by key number do not depend on row order."""
    if keys.dtype.is_nested():
        return _distinct_vectors(keys, ordered)
    if ordered:
        of_row = keys.rank("dense").cast(pl.Int32).fill_null(0).to_numpy() - 1
        filled = np.flatnonzero(of_row >= 0)
        example = np.zeros(of_row.max(initial=-1) + 1, np.int64)
        example[of_row[filled]] = filled
        return Keys(keys.gather(example), of_row)
    first = keys.to_frame("key").with_row_index("row").select(pl.col("row").first().over("key")).to_series().to_numpy()
    filled = keys.is_not_null().to_numpy()
    is_first = (first == np.arange(len(keys))) & filled
    numbers = np.cumsum(is_first, dtype=np.int32) - 1
    return Keys(keys.filter(is_first), np.where(filled, numbers[first], np.int32(-1)))


def _distinct_vectors(vectors: pl.Series, ordered: bool) -> Keys:
    """Unordered, each row is its own key, since equal vectors are rare and need not score 1."""
    filled = vectors.is_not_null().to_numpy()
    values, numbers = vectors.drop_nulls(), np.arange(filled.sum())
    if ordered and len(values):
        matrix = np.ascontiguousarray(values.to_numpy())
        rows = matrix.view(f"V{matrix.strides[0]}").ravel()
        order, is_first = np.argsort(rows, kind="stable"), np.ones(len(rows), np.bool_)
        for part in slices(len(rows) - 1, ROWS_AT_ONCE):
            is_first[1:][part] = rows[order[1:][part]] != rows[order[part]]
        numbers[order], values = np.cumsum(is_first) - 1, values.gather(order[is_first])
    return Keys(values, np.append(numbers, -1)[np.where(filled, np.cumsum(filled) - 1, -1)].astype(np.int32))


def joined(columns: Sequence[pl.Series], separator: str = " ") -> pl.Series:
    if len(columns) == 1:
        return columns[0]
    parts = pl.DataFrame({str(place): column for place, column in enumerate(columns)})
    return parts.select(pl.concat_str(pl.all(), separator=separator, ignore_nulls=True).replace("", None)).to_series()
