"""DuckDB files."""

import re

import duckdb
import polars as pl

from strsim.errors import InputError
from strsim.files.tables.databases.engines import (
    ServerLike,
    Stream,
    Types,
    exact_numbers,
    named,
    odd_moment,
    plain,
    sql_name,
)

ERRORS = (duckdb.Error,)
# No extension is fetched or loaded, so a query reaches no other machine.
_SETTINGS = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
_WIDE_NUMBERS = ("HUGEINT", "UHUGEINT", "BIGNUM", "VARINT")
_READ_AS_TEXT = re.compile(r"\b(INTERVAL|UNION|BIT|BIGNUM|VARINT|U?HUGEINT|VARIANT|GEOMETRY|ENUM|MAP|NULL|TIME WITH)\b")


class Connection(ServerLike):
    def __init__(self, path: str, writes: bool) -> None:
        self._db = duckdb.connect(path, read_only=not writes, config={**_SETTINGS})
        self._db.execute("set enable_progress_bar = false; set python_enable_replacements = false")

    def close(self) -> None:
        self._db.close()

    def frame(self, sql: str) -> pl.DataFrame:
        return pl.DataFrame(self._db.sql(sql))

    def schemas(self) -> list[str]:
        return [name for (name,) in self._db.sql("select schema_name from information_schema.schemata").fetchall()]

    def tables(self) -> dict[str, str]:
        listed = (
            "select table_schema, table_name from information_schema.tables where table_catalog = current_database()"
        )
        database = sql_name(self._db.sql("select current_database()").fetchall()[0][0])
        return {
            name if schema == "main" else f"{schema}.{name}": f"{database}.{sql_name(schema)}.{sql_name(name)}"
            for schema, name in self._db.sql(f"{listed} order by all").fetchall()
        }

    def read(self, query: str, table: str | None) -> tuple[pl.DataFrame, Types]:
        if [statement.type for statement in self._db.extract_statements(query)] != [duckdb.StatementType.SELECT]:
            raise InputError("a query must be one SELECT, since reading changes nothing")
        relation = self._db.sql(query)
        kinds = ["VARCHAR" if "NULL" in kind else kind for kind in map(str, relation.types)]
        forms = ["{}::text" if _READ_AS_TEXT.search(kind) or kind == "VARCHAR" else None for kind in kinds]
        columns = self.columns(query, forms, list(map(odd_moment, kinds)))
        columns = [
            exact_numbers(own) if kind in _WIDE_NUMBERS else own for own, kind in zip(columns, kinds, strict=True)
        ]
        return named(columns, relation.columns, kinds)

    def write(self, name: str, table: pl.DataFrame, types: Types, replaced: str | None) -> None:
        columns, parts = [], []
        for place, column in enumerate(plain(column, column.name in types) for column in table):
            kind = types.get(column.name) or ("HUGEINT" if column.dtype == pl.Int128 else None)
            columns.append(column.cast(pl.String) if column.dtype == pl.Int128 else column)
            value = f"c{place}::timestamp" if kind == "TIMESTAMP_S" else f"c{place}"  # DuckDB 1 has no direct cast
            parts.append((f"cast({value} as {kind})" if kind else value) + f" as {sql_name(column.name)}")
        if len({name.lower() for name in table.columns}) < table.width:  # DuckDB would rename one without a word
            raise InputError("two columns have names that differ only in case, which DuckDB cannot hold; rename one")
        self._db.register("strsim_output", Stream(columns))
        self._db.begin()
        if replaced:
            self._db.execute(f"drop table {replaced}")
        self._db.execute(f"create table {self.quoted_table(name)} as select {', '.join(parts)} from strsim_output")
        self._db.commit()
