"""Which columns of a table are compared, and adding columns without touching those that are there."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from strsim.errors import InputError, OptionError
from strsim.records.inputs.tables import is_comparable
from strsim.records.inputs.values import is_listed
from strsim.text.column_names import Names, find_column, find_columns, folded, free_name, split_names
from strsim.wording import quoted


class ColumnPair(NamedTuple):
    """Columns of the left table, and those of the right that they are compared with."""

    left: tuple[str, ...]
    right: tuple[str, ...]

    def __str__(self) -> str:
        left, right = (" + ".join(map(quoted, names)) for names in self)
        return left if left == right else f"{left} with {right}"


def compared_columns(
    table: pl.DataFrame, columns: Names, exclude: Names, id: str | None, kind: str = "text"
) -> list[str]:
    """Those named, or else all that hold that kind of value, less the excluded ones and the id."""
    chosen = find_columns(columns, table.columns) or _holding(table, kind)
    left_out = {*find_columns(exclude, table.columns), *([] if id is None else [find_column(id, table.columns)])}
    if not (chosen := [name for name in chosen if name not in left_out]):
        raise OptionError("no column is left to compare; name one that is neither excluded nor the id")
    return chosen


def _holding(table: pl.DataFrame, kind: str) -> list[str]:
    plain = [column for column in table if is_comparable(column)]
    if kind in ("sets", "vectors") and (lists := [column.name for column in table if is_listed(column)]):
        return lists
    if kind == "vectors":
        starts = (
            (column.name, column.cast(pl.String).str.strip_chars().replace("", None).drop_nulls().head(50))
            for column in plain
        )
        return [
            name
            for name, cells in starts
            if cells.str.contains(r"^[\[(]?\s*[-+.\d][-+.\deE\s,;]*[\])]?$").sum() * 2 > len(cells)
        ]
    return [column.name for column in plain]


def on_either_side(names: Names, tables: Sequence[pl.DataFrame]) -> list[list[str]]:
    """The named columns that each table has. Every name must be in at least one."""
    found: list[list[str]] = [[] for _ in tables]
    for name in split_names(names, [column for table in tables for column in table.columns]):
        errors = []
        for own, table in zip(found, tables, strict=True):
            try:
                own.append(find_column(name, table.columns))
            except OptionError as error:
                errors.append(error)
        if len(errors) == len(tables):
            raise errors[0]
    return found


def with_added(table: pl.DataFrame, added: Mapping[str, pl.Series]) -> pl.DataFrame:
    for name, column in added.items():
        table = table.hstack([column.alias(free_name(name, table.columns))])
    return table


def added_column(table: pl.DataFrame, name: str, what: str) -> str:
    """The column of an output that was added as `name`, which may have got a number if the name was taken."""
    found = [column for column in table.columns if re.fullmatch(rf"{re.escape(folded(name))}(_\d+)?", folded(column))]
    if not found:
        raise InputError(f'{what} has no column "{name}"; give a file that strsim wrote')
    return found[-1]
