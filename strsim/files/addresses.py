"""Tells a database from a file, and keeps the password of an address out of everything that is shown."""

import os
import re
from contextlib import suppress
from urllib.parse import quote, unquote

from strsim.files.guard import PathLike

SQLITE, DUCKDB, POSTGRES = "SQLite", "DuckDB", "PostgreSQL"
SUFFIXES = {**dict.fromkeys((".db", ".sqlite", ".sqlite3"), SQLITE), **dict.fromkeys((".duckdb", ".ddb"), DUCKDB)}
SCHEME = re.compile(r"([a-z][a-z0-9]+)(\+\w+)?://", re.IGNORECASE)  # SQLAlchemy adds a driver's name
# People paste passwords with @, / or ? in them, so one runs to the last @. Digits and then parameters are a port.
_AFTER_USER = re.compile(r"(://[^:/\[\s]*):(?!\d+[/?,][^@]*=)(.*)@", re.DOTALL)
_PARAMETER = re.compile(r"(?<=[?&])((?:ssl)?password)=([^&]*)&?")

_secrets: dict[str, str] = {}


def engine_of(path: PathLike) -> str | None:
    """By its address, or by the first bytes of a file."""
    if found := SCHEME.match(os.fspath(path)):
        return POSTGRES if found[1].lower() in ("postgres", "postgresql") else None
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return engine_in(file.read(20))
    return None


def engine_in(data: bytes) -> str | None:
    is_duckdb = data[8:12] == b"DUCK" and data[16:20] == bytes(4)  # the upper half of a version number
    return SQLITE if data.startswith(b"SQLite format 3\0") else DUCKDB if is_duckdb else None


def engine_for(path: PathLike) -> str | None:
    """For an output, which may be a new file."""
    return engine_of(path) or SUFFIXES.get(os.path.splitext(path)[1].lower())


def without_password(text: str) -> str:
    """
    >>> without_password("postgresql://ann:p@ss/w@db:5432/shop?password=x&sslmode=require")
    'postgresql://ann@db:5432/shop?sslmode=require'
    """
    if "://" not in text:
        return text
    bare, removed = _PARAMETER.subn("", _AFTER_USER.sub(r"\1@", text))
    return bare.rstrip("?&") if removed else bare


def set_aside(path: str) -> str:
    """An address without its password, which only `with_password` can put back."""
    if not SCHEME.match(path):
        return path
    if (bare := without_password(path)) != path:
        _secrets[bare] = path
    return bare


def with_password(address: str) -> str:
    """As libpq reads it."""
    whole = _secrets.get(address, address)
    secrets = {"password": found[2]} if (found := _AFTER_USER.search(whole)) else {}
    secrets |= dict(_PARAMETER.findall(_AFTER_USER.sub(r"\1@", whole)))
    bare = SCHEME.sub("postgresql://", without_password(whole), count=1)
    bare = re.sub(r"(?<=://)[^/?]*(?=@)", lambda user: user[0].replace("@", "%40"), bare, count=1)
    added = "&".join(f"{name}={quote(unquote(secret), safe='')}" for name, secret in secrets.items())
    return bare + ("&" if "?" in bare else "?") * bool(added) + added
