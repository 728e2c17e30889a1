"""Columns as the values that one measure compares: text, words, sets, vectors or molecules."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from strsim.core.criterion import Criterion
from strsim.core.vectors import NUMBER
from strsim.errors import InputError
from strsim.index.packing import BETWEEN_ITEMS
from strsim.matcher.prepare.fields import Cleaning
from strsim.runtime.threads import notify
from strsim.text.normalizing import is_missing
from strsim.wording import counted, quoted


def measured_values(columns: Sequence[pl.Series], criterion: Criterion, cleaning: Cleaning) -> pl.Series:
    """Null wherever there is nothing to compare. Columns hold text, lists of text for sets, or one of vectors."""
    measure = criterion.measure
    if measure.kind == "vectors":
        return columns[0]
    if measure.kind == "molecules":  # SMILES must keep their case and punctuation
        return columns[0].str.strip_chars().set(is_missing(columns[0], cleaning.missing), None)
    if measure.kind == "sets":
        return _sets(columns, cleaning)
    if measure.is_for_documents and not cleaning.forms:
        cleaning = replace(cleaning, normalize="none")
    keys = cleaning.joined_keys(columns)
    return measure.key(keys).replace("", None) if measure.key else keys


def _sets(columns: Sequence[pl.Series], cleaning: Cleaning) -> pl.Series:
    """Each row's distinct items, sorted, as one string."""
    lists = (column.str.split(",") if column.dtype == pl.String else column for column in columns)
    items = pl.concat(own.to_frame("item").with_row_index("row").explode("item") for own in lists)
    items = items.with_columns(item=cleaning.joined_keys([items["item"].str.strip_chars()])).drop_nulls()
    rows = items.group_by("row").agg(pl.col("item").unique().sort().str.join(BETWEEN_ITEMS))
    return pl.repeat(None, len(columns[0]), dtype=pl.String, eager=True).scatter(rows["row"], rows["item"])


def as_vectors(columns: Sequence[pl.Series]) -> pl.Series:
    """From columns of numbers, or one of lists or of text such as "1,2,3". A row with a gap or NaN becomes null."""
    if len(columns) > 1:
        numbers = pl.DataFrame({str(place): _numbers(column, column) for place, column in enumerate(columns)})
        vectors = numbers.select(pl.concat_arr(pl.all())).to_series()
    else:
        vectors = _from_lists(columns[0])
    if vectors.dtype.inner.is_float() or vectors.explode().has_nulls():  # type: ignore[attr-defined]
        matrix = vectors.to_numpy()
        sums = matrix.sum(axis=1, dtype=np.float64)
        for row in np.flatnonzero(np.isinf(sums))[:1]:
            raise InputError(f"row {row + 1} holds infinity; drop or fill it")
        if np.isnan(sums).any():
            vectors = vectors.gather(pl.Series(np.arange(len(sums))).set(pl.Series(np.isnan(sums)), None))
    return vectors.alias(" + ".join(column.name for column in columns))


def _numbers(cells: pl.Series, column: pl.Series) -> pl.Series:
    if cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
        return cells.cast(pl.Float64)
    if cells.dtype.is_nested():
        raise InputError(f"{quoted(column.name)} holds lists, so it is a vector by itself; name it alone with -c")
    text = cells.cast(pl.String).str.strip_chars()
    numbers = text.cast(pl.Float64, strict=False)
    for cell in text.filter(numbers.is_null() & ~is_missing(text)).head(1):
        raise InputError(
            f"{quoted(column.name)} holds {quoted(cell)}, which is no number; choose columns with -c, --exclude or --id"
        )
    return numbers


def _from_lists(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.Array) and len(column.dtype.shape) == 1 and column.dtype.inner.is_numeric():
        return column
    lists = column.arr.to_list() if isinstance(column.dtype, pl.Array) else column
    if not isinstance(lists.dtype, pl.List):
        lists = lists.cast(pl.String).str.extract_all(NUMBER)
    lengths = lists.list.len().replace(0, None)
    width = int(lengths.drop_nulls()[0]) if lengths.count() else 1
    for row in (lengths != width).arg_true().head(1):
        raise InputError(
            f"vectors need one length, but row {row + 1} of {quoted(column.name)} has {lengths[row]}, not {width}"
        )
    filled = lengths.is_not_null()
    numbers = lists.filter(filled).explode()
    numbers = numbers if numbers.dtype.is_numeric() else _numbers(numbers, column)
    vectors = numbers.reshape((-1, width)) if len(numbers) else pl.Series(dtype=pl.Array(pl.Float64, width))
    return vectors.gather((filled.cum_sum().cast(pl.Int64) - 1).set(~filled, None))


def with_vector_settings(criterion: Criterion, sides: Sequence[pl.Series]) -> tuple[Criterion, list[pl.Series]]:
    """Settle what depends on all the vectors: their center, and whether bytes are packed bits."""
    if criterion.measure.kind != "vectors":
        return criterion, list(sides)
    if gaps := sum(side.null_count() for side in sides):
        notify(f"{counted(gaps, 'row has', 'rows have')} a gap or NaN, and can match nothing")
    matrices = [side.drop_nulls().to_numpy() for side in sides]
    if len({matrix.shape[1] for matrix in matrices if len(matrix)}) > 1:
        raise InputError(f"vectors need one length, not {' and '.join(str(matrix.shape[1]) for matrix in matrices)}")
    if criterion.measure.name == "adjusted-cosine" and criterion.options.center is None:
        total = sum(np.sort(matrix.sum(axis=1, dtype=np.float64)).sum() for matrix in matrices)
        center = float(total / max(sum(matrix.size for matrix in matrices), 1))
        criterion = replace(criterion, options=replace(criterion.options, center=center))
    are_bytes = criterion.measure.name in ("hamming", "tanimoto") and all(m.dtype == np.uint8 for m in matrices)
    if are_bytes and any(matrix.max(initial=0) > 1 for matrix in matrices):
        notify("unsigned bytes are read as packed bits; to compare them as numbers, save them as another type")
        return criterion, list(sides)
    return criterion, [
        side.cast(pl.Array(pl.Float32, matrix.shape[1])) if matrix.dtype == np.uint8 else side
        for side, matrix in zip(sides, matrices, strict=True)
    ]
