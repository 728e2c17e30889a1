"""Finding a name that is free, and noticing that a file has changed."""

import hashlib
import os
import re
from collections.abc import Iterator
from itertools import count


def with_tag(path: str, tag: str) -> str:
    """
    >>> with_tag("v1.2/out.csv.gz", "2")
    'v1.2/out-2.csv.gz'
    """
    return re.sub(r"(?i)(\.\w+(\.gz)?)?$", rf"-{tag}\1", path, count=1)


def numbered(path: str) -> Iterator[str]:
    yield path
    yield from (with_tag(path, str(number)) for number in count(2))


def free_path(path: str) -> str:
    return next(name for name in numbered(path) if not os.path.lexists(name))


def digest(path: str) -> bytes | None:
    """None if there is no file. Times of change are too coarse to tell two quick saves apart."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
