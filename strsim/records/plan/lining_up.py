"""Several sources as one table whose columns line up, however each source heads them."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from strsim.errors import OptionError
from strsim.files.tables.reader import SOURCE_COLUMN
from strsim.matcher.prepare.fields import Cleaning
from strsim.matcher.prepare.keys import distinct_keys, joined
from strsim.records.inputs.columns import ColumnPair
from strsim.records.inputs.tables import as_table, as_text_column, is_comparable, is_pandas
from strsim.records.plan.headers import plain
from strsim.records.plan.pairing import Side, pair_up
from strsim.runtime.arrays import Bools, Groups, Ints
from strsim.runtime.stored_columns import columns_of
from strsim.text.column_names import find_column, free_name, split_names
from strsim.wording import listed


class LinedUp(NamedTuple):
    table: pl.DataFrame  # for comparing only; the output keeps each source's own columns
    shared_names: dict[str, str]  # for each column that is compared under another's name
    lines: list[str]


def stacked(data: Any) -> Any:
    """A list or a dict of frames as one table, whose last column names each row's source. Anything else is kept."""
    parts = dict(enumerate(data, 1)) if isinstance(data, list | tuple) and data and _is_frame(data[0]) else data
    if not (isinstance(parts, Mapping) and parts and all(map(_is_frame, parts.values()))):
        return data
    tables = list(map(as_table, parts.values()))
    source = free_name(SOURCE_COLUMN, [name for table in tables for name in table.columns])
    names = pl.concat(pl.repeat(str(name), table.height, eager=True) for name, table in zip(parts, tables, strict=True))
    return pl.concat(tables, how="diagonal_relaxed").with_columns(names.alias(source))


def _is_frame(data: Any) -> bool:
    return isinstance(data, pl.DataFrame | pl.LazyFrame) or (is_pandas(data) and getattr(data, "ndim", 0) == 2)


def source_column(table: pl.DataFrame) -> str | None:
    """The last column, if it names each row's source, as it does when several files were read as one table."""
    return next((name for name in table.columns[-1:] if re.fullmatch(rf"{SOURCE_COLUMN}(_\d+)?", name)), None)


def given_pairs(typed: Mapping[str, str], columns: Sequence[str]) -> list[ColumnPair]:
    """From `same_column`, whose sides may each be several columns, as in "first,last=name"."""
    pairs = [
        ColumnPair._make(tuple(find_column(name, columns) for name in split_names(side, columns)) for side in sides)
        for sides in typed.items()
    ]
    if len(names := [name for pair in pairs for name in pair.left]) > len(set(names)):
        raise OptionError("--same-column gives one column two partners; keep one of them")
    return pairs


def lined_up(table: pl.DataFrame, given: Sequence[ColumnPair], ignored: Sequence[str], cleaning: Cleaning) -> LinedUp:
    """Each source is lined up with those before it: as `given`, by headers that differ in style, or by `pair_up`."""
    if (source := source_column(table)) is None:
        if given:
            raise OptionError("--same-column is for several files")
        return LinedUp(table, {}, [])
    held = _held(table, source, ignored)
    if not given and len(set(held)) < 2:
        return LinedUp(table, {}, [])
    rows = Groups(numbered_sources(table[source])[1]).each()
    parts = [pl.DataFrame([table[name].gather(at) for name in names]) for names, at in zip(held, rows, strict=True)]
    parts = [pl.DataFrame([as_text_column(c, any_length=True).replace("", None) for c in part]) for part in parts]
    used: list[ColumnPair] = []
    for at, part in enumerate(parts):
        for pair in given:  # the right side's names are kept
            if set(pair.left) <= set(part.columns) and not set(pair.right) <= set(part.columns):
                used.append(ColumnPair(pair.right, pair.left))
            parts[at] = part = _merged(_merged(part, pair.left, pair.right[0]), pair.right, pair.right[0])
        earlier = pl.concat([pl.DataFrame(), *parts[:at]], how="diagonal")
        for pair in _facing(earlier, part, cleaning):
            parts[:at] = [_merged(other, pair.left, pair.left[0]) for other in parts[:at]]
            parts[at] = _merged(parts[at], pair.right, pair.left[0])
            used.append(pair)
    parts = [part.with_columns(pl.Series(source, at)) for part, at in zip(parts, rows, strict=True)]
    whole = pl.concat(parts, how="diagonal")[np.argsort(np.concatenate(rows))].drop(source)
    shared = {name: pair.left[0] for pair in used for side in pair for name in side if name not in whole.columns}
    columns = [whole.get_column(c.name, default=c) for c in table if c.name not in shared]
    return LinedUp(pl.DataFrame(columns), shared, [f"lined up {'; '.join(dict.fromkeys(map(str, used)))}"] * bool(used))


def sources_differ(table: pl.DataFrame, ignored: Sequence[str]) -> bool:
    """Whether some source leaves a column empty that another fills."""
    return (source := source_column(table)) is not None and len(set(_held(table, source, ignored))) > 1


def _held(table: pl.DataFrame, source: str, ignored: Sequence[str]) -> list[tuple[str, ...]]:
    """The columns that each source fills."""
    columns = [column for column in table if column.name not in (source, *ignored) and is_comparable(column)]
    return [tuple(compress((column.name for column in columns), own)) for own in _fills(table, source, columns)[1]]


def _fills(table: pl.DataFrame, source: str, columns: Sequence[pl.Series]) -> tuple[list[str | None], Bools]:
    """The sources, and [source, column]: whether it has any cell there."""
    names, numbers = numbered_sources(table[source])
    fills = np.ones((len(names), len(columns)), bool)
    for place, column in enumerate(columns):
        if column.has_nulls():
            fills[:, place] = np.bincount(numbers[column.is_not_null().to_numpy()], minlength=len(names))
    return names, fills


def numbered_sources(sources: pl.Series) -> tuple[list[str | None], Ints]:
    """The sources in order of appearance, and each row's place among them."""
    sizes, runs = sources.cast(pl.String).rle().struct.unnest()
    keys = distinct_keys(("." + runs).fill_null(""), ordered=False)
    return runs.unique(maintain_order=True).to_list(), keys.of_row.repeat(sizes.to_numpy())


def out_of_reach(table: pl.DataFrame, compared: Sequence[str]) -> list[str]:
    """A warning of the sources that fill no compared column which another source fills."""
    if (source := source_column(table)) is None or source in compared:
        return []
    names, fills = _fills(table, source, columns_of(table, compared))
    alone = [name or "" for name in compress(names, ~(fills & (fills.sum(axis=0) > 1)).any(axis=1))]
    fault = f"no compared column of {listed(alone)} is in another source, so their rows were not compared"
    return [f"{fault}; say which columns are the same with --same-column"] * (len(names) > 1 and len(alone) > 0)


def _facing(earlier: pl.DataFrame, part: pl.DataFrame, cleaning: Cleaning) -> list[ColumnPair]:
    """The pairs that are not simply one header in both."""
    only = [name for name in earlier.columns if name not in part.columns]
    spelled = {plain(name): name for name in only}
    new = [name for name in part.columns if name not in earlier.columns]
    styled = {spelled.pop(plain(name)): name for name in new if plain(name) in spelled}
    pairs = [ColumnPair((old,), (name,)) for old, name in styled.items()]
    if not earlier.width or not part.width or len(only) + len(new) == 2 * len(styled):
        return pairs
    both = {*earlier.columns} & {*part.columns} | {*styled, *styled.values()}
    left, right = Side(earlier, earlier.columns, cleaning), Side(part, part.columns, cleaning)
    found = pair_up(left, right).pairs
    # Logs of different months share no event, so no value shows that their dates, or their amounts, go together.
    taken = both | {name for pair in found for side in pair for name in side}
    for family, ours in left.event_columns.items():
        if (theirs := right.event_columns.get(family)) and not {ours.name, theirs.name} & taken:
            found.append(ColumnPair((ours.name,), (theirs.name,)))
    # A header that both have stays with itself, but may gain a part, as a title gains the year that one source adds.
    return pairs + [
        pair
        for pair in found
        if pair.left != pair.right and both & {*pair.left} == both & {*pair.right} and not {*pair.left} & {*styled}
    ]


def _merged(part: pl.DataFrame, names: Sequence[str], shared: str) -> pl.DataFrame:
    if not (held := [name for name in dict.fromkeys([*names, shared]) if name in part.columns]):
        return part
    merged = joined([part.get_column(name) for name in held]).alias(shared)
    return pl.DataFrame([*(column for column in part if column.name not in held), merged])
