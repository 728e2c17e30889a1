"""Collapsing equal keys, so that work follows the distinct values and not the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from strsim.runtime.arrays import Groups, Ints, run_starts, slices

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
    first = _first_equal(keys)
    filled = keys.is_not_null().to_numpy()
    is_first = (first == np.arange(len(keys))) & filled
    numbers = np.cumsum(is_first, dtype=np.int32) - 1
    values, of_row = keys.filter(is_first), np.where(filled, numbers[first], np.int32(-1))
    if not ordered:
        return Keys(values, of_row)
    in_order = values.to_frame("key").with_row_index("was").sort("key", "was")  # twice as fast as `arg_sort`
    places = np.full(len(values) + 1, -1, np.int32)
    places[in_order["was"].to_numpy()] = np.arange(len(values))
    return Keys(in_order["key"].alias(keys.name), places[of_row])


def _first_equal(keys: pl.Series) -> Ints:
    """For each row, the first with the same key. Grouping is slow, so only rows whose hash recurs are grouped."""
    first = np.arange(len(keys), dtype=np.uint32)
    hashed = np.sort(keys.hash().to_numpy() << np.uint64(32) | first)
    is_first = run_starts(hashed >> np.uint64(32))
    rows = np.sort(hashed[~(is_first & np.append(is_first[1:], True))].astype(np.uint32))
    recurring = pl.DataFrame({"key": keys if len(rows) == len(keys) else keys.gather(rows), "row": rows})
    first[rows] = recurring.select(pl.col("row").first().over("key")).to_series().to_numpy()
    return first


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
