"""Reads a table or a query from a database, and writes a new table to one."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from importlib import import_module
from types import ModuleType

import polars as pl

from strsim import limits
from strsim.errors import InputError, OptionError, likely_fix, missing_extra
from strsim.files import guard
from strsim.files.addresses import DUCKDB, POSTGRES, SQLITE, engine_for, engine_of, without_password
from strsim.files.atomic import check_writable, creating
from strsim.files.guard import PathLike
from strsim.files.sources import naming
from strsim.files.tables.databases.engines import Database
from strsim.files.tables.loaded import Declared, Dialect, Loaded, ReadOptions
from strsim.runtime.forks import check_not_forked
from strsim.wording import listed, quoted

_MODULES = {SQLITE: "sqlite", DUCKDB: "duck", POSTGRES: "postgres"}


def _module(engine: str) -> ModuleType:
    try:
        return import_module(f"strsim.files.tables.databases.{_MODULES[engine]}")
    except ImportError:
        raise missing_extra(f"{engine} needs a driver", engine.lower()) from None


@contextmanager
def _connected(engine: str, path: PathLike, writes: bool = False) -> Iterator[Database]:
    module = _module(engine)
    try:
        with closing(module.Connection(os.fspath(path), writes)) as database:
            yield database
    except module.ERRORS as error:
        raise InputError(f"{engine} says: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    """A driver's message without its codes, and without the statement, which is not as the user typed it."""
    text = re.split(r"\n\s*(?:LINE \d|Query was)|\. SQLSTATE", str(error))[0]
    text = re.sub(r"(?s)^.*?(ERROR:|\[libpq\] Failed to connect:)", "", text)
    return without_password(" ".join(text.split()))


def read_database(engine: str, path: PathLike, options: ReadOptions) -> Loaded:
    if options.table is not None and options.query is not None:
        raise OptionError("give a table or a query, not both")
    guard.will_read(path)
    with _connected(engine, path) as database:
        if options.query is None:
            name = _chosen(tables := database.tables(), options.table)
            guard.will_read_table(_identity(engine, path, name))
            table, types = database.read(f"select * from {tables[name]}", tables[name])
        elif re.match(
            r"(?is)(\s|\(|--[^\n]*|/\*.*?\*/)*+(select|with|values|table|from|pivot|unpivot)\b", options.query
        ):
            table, types = database.read(re.sub(r";\s*(--[^\n']*\s*)*$", "", options.query), None)
        else:
            raise InputError("a query must be one SELECT, since reading changes nothing")
    limits.check_shape(0, table.width, 0)
    declared = {name: Declared(engine, kind, table.schema[name]) for name, kind in types.items()}
    return Loaded(table, Dialect(types=declared), [] if options.query else [f"read table {quoted(name)}"])


def _chosen(tables: dict[str, str], wanted: str | None) -> str:
    if not tables:
        raise InputError("it holds no table")
    if wanted is None and len(tables) > 1:
        raise OptionError(f"it holds {listed(tables, most=40)}; name one with --table, or give --query")
    if found := next(iter(tables)) if wanted is None else _named(tables, wanted):
        return found
    raise OptionError(f"no table {quoted(wanted or '')}; {likely_fix(wanted or '', tables)}")


def _named(tables: dict[str, str], wanted: str) -> str | None:
    """Whatever its case, and with or without its schema."""
    spelled = "." + ".".join(f'"{part}"' for part in wanted.lower().split(".", 1))
    alike = (name for name, sql in tables.items() if name.lower() == wanted.lower())
    with_schema = (name for name, sql in tables.items() if "." in wanted and f".{sql.lower()}".endswith(spelled))
    return wanted if wanted in tables else next(alike, None) or next(with_schema, None)


def _identity(engine: str, path: PathLike, name: str) -> tuple[object, str]:
    """Two addresses may lead to one server, so there only the table's name counts."""
    return None if engine == POSTGRES else os.stat(path).st_ino, name


def check_new_table(path: PathLike, name: str | None, replace: bool) -> None:
    """Fail now if `write_database` would refuse."""
    engine, is_new = _target(path, name)
    _module(engine)
    if not is_new:
        with naming(path), _connected(engine, path) as database:
            _replaced(database, engine, path, str(name), replace)


def write_database(path: PathLike, name: str | None, table: pl.DataFrame, dialect: Dialect, replace: bool) -> None:
    check_not_forked()
    engine, is_new = _target(path, name)
    types = {
        column: own.name
        for column, own in dialect.types.items()
        if own.engine == engine and table.schema.get(column) == own.dtype
    }
    with naming(path):
        if not table.width:
            raise InputError("a table needs a column")
        with creating(path) if is_new else nullcontext(path) as place, _connected(engine, place, True) as database:
            database.write(str(name), table, types, _replaced(database, engine, path, str(name), replace))


def _target(path: PathLike, name: str | None) -> tuple[str, bool]:
    """The engine, and whether the database is a new file."""
    if (engine := engine_for(path)) is None:
        raise OptionError("--output-table needs -o with a database: a .sqlite, .db or .duckdb file, or postgresql://")
    if not name:
        raise OptionError("the output is a database; name its new table with --output-table")
    if engine != POSTGRES:
        guard.will_update(path)
        check_writable(path)
    is_new = engine_of(path) is None
    if is_new and os.path.exists(path) and os.path.getsize(path):
        raise InputError(f"{path} is already there and is not a database; name another")
    return engine, is_new


def _replaced(database: Database, engine: str, path: PathLike, name: str, replace: bool) -> str | None:
    found = _named(tables := database.tables(), name)
    if found is None:
        return None
    if guard.has_read_table(_identity(engine, path, found)):
        raise OptionError(f"the table {quoted(found)} is also an input; give --output-table a new name")
    if not replace or (engine == POSTGRES and found != name and found.lower() == name.lower()):
        raise OptionError(f"it has a table {quoted(found)} already; choose another name, or give --replace-table")
    return tables[found]
