"""JSON Lines, and a JSON array of objects. Each value keeps its type, and a number its spelling."""

import json
import re
from collections.abc import Iterable, Iterator
from types import EllipsisType, NoneType
from typing import Any

import polars as pl

from strsim import limits
from strsim.errors import InputError
from strsim.files.tables.cells import Kind, as_cells, cells_of
from strsim.files.tables.loaded import Loaded, Origin
from strsim.text.column_names import free_name

BLOCK_BYTES = 1 << 22
_BETWEEN_RECORDS = re.compile(rb"\}\r?\n(?=\{)")


class _Number(str):
    """The digits of a number, which need no quotes when a nested value is written out again."""


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(members)
    if len(found) < len(members):
        found = {}
        for key, value in members:
            found[free_name(key, found)] = value
    return found


_KINDS = {
    **{str: Kind.TEXT, _Number: Kind.DIGITS, bool: Kind.BOOLEAN, list: Kind.NESTED, dict: Kind.NESTED},
    **{NoneType: Kind.BLANK, EllipsisType: Kind.ABSENT},
}
_DECODER = json.JSONDecoder(parse_int=_Number, parse_float=_Number, parse_constant=_Number, object_pairs_hook=_object)


def read_json(text: str, by_line: bool = False) -> Loaded:
    return _table([text], by_line, len(text))


def read_json_lines(data: bytes) -> Loaded:
    """From UTF-8, a block at a time, so that a large file is never held as text too."""

    def blocks() -> Iterator[str]:
        start = 0
        while start < len(data):
            between = _BETWEEN_RECORDS.search(data, start + BLOCK_BYTES)
            stop = between.end() if between else len(data)
            yield data[start:stop].decode("utf-8-sig")
            start = stop

    return _table(blocks(), True, len(data))


def _table(blocks: Iterable[str], by_line: bool, size: int) -> Loaded:
    names: dict[str, None] = {}
    parts: list[tuple[int, dict[str, pl.Series]]] = []
    try:
        for text in blocks:
            records = _records(text, by_line)
            own = dict.fromkeys(name for record in records for name in record)
            names |= own
            limits.check_shape(sum(rows for rows, _ in parts) + len(records), len(names), size)
            parts.append((len(records), {name: _column([record.get(name, ...) for record in records]) for name in own}))
        if not names:
            raise InputError("it holds no records")
        return Loaded(
            pl.DataFrame({name: _joined(name, parts) for name in names}), origin=Origin(formats=("json", "jsonl"))
        )
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not valid JSON ({error.msg}, column {error.colno})") from None
    except RecursionError:
        raise InputError("its JSON is nested too deeply to be a table") from None
    except UnicodeError:
        raise InputError("a string in it holds half of a surrogate pair, which is not text") from None


def _joined(name: str, parts: list[tuple[int, dict[str, pl.Series]]]) -> pl.Series:
    own = [columns[name] if name in columns else _column([...] * rows) for rows, columns in parts]
    return pl.concat(own if all(part.dtype == pl.String for part in own) else map(as_cells, own), rechunk=False)


def _records(text: str, by_line: bool) -> list[dict[str, Any]]:
    values: list[Any] = []
    at = 0
    while (at := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
        value, at = _DECODER.raw_decode(text, at)
        values.append(value)
    if len(values) == 1 and isinstance(values[0], list):
        values = values[0]
    elif len(values) == 1 and isinstance(values[0], dict) and not by_line:
        for key, inner in values[0].items():
            if isinstance(inner, list) and inner and isinstance(inner[0], dict):
                raise InputError(f'its records are wrapped inside "{key}"; save that array alone')
    if not all(isinstance(value, dict) for value in values):
        raise InputError('it needs one object a row, such as {"name": "Oak Farm"}')
    return values


def _column(values: list[Any]) -> pl.Series:
    """An ellipsis stands for a record that lacks the key."""
    types = list(map(type, values))
    if set(types) <= {str, NoneType}:
        return pl.Series(values, dtype=pl.String)
    text = [value if isinstance(value, str | None) else None if value is ... else _written(value) for value in values]
    return cells_of(pl.Series(text, dtype=pl.String), pl.Series([_KINDS[own].value for own in types]))


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_written(key)}: {_written(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_written, value)) + "]"
    return value if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)
