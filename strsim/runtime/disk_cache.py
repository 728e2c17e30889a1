"""Compiled kernels and indexed dictionaries on disk. A file's name says what it was made from, so it is never stale.

A damaged or unreadable file counts as missing, and a failed write costs only the time to make it again.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from platformdirs import user_cache_path

PACKAGE = Path(__file__).parent.parent
CHECKSUM_BYTES = 32

Built = TypeVar("Built")


@cache
def toolchain() -> bytes:
    versions = f"{sys.implementation.cache_tag} {version('numba')}"
    sources = (Path(__file__).with_name(name).read_bytes() for name in ("shortcuts.py", "quick_builtins.py"))
    return hashlib.sha256(versions.encode() + b"".join(sources)).digest()


def digest(source: str | bytes) -> str:
    return hashlib.sha256(os.fsencode(source)).hexdigest()[:16]


def remembered(name: str, source: str | bytes, build: Callable[[], Built]) -> Built:
    """What `build` gave when it last ran with this source."""
    key = name, digest(source), "data"
    if data := load(*key):
        return pickle.loads(data)
    save(*key, pickle.dumps(built := build(), 5))
    return built


def folders() -> list[Path]:
    """All are read, and the first that can be is written. Each install has its own."""
    own = digest(os.fsencode(PACKAGE))
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, f"strsim-{own}")]
    return [PACKAGE / "__pycache__" / "kernels", user_cache_path("strsim") / f"kernels-{own}"]


def writable_folder() -> Path | None:
    for folder in folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder
    return None


def has(name: str, fingerprint: str) -> bool:
    with suppress(OSError):
        return any(any(folder.glob(f"{name}-{fingerprint}-*.kernel")) for folder in folders())
    return False


def load(name: str, fingerprint: str, variant: str) -> bytes | None:
    for folder in folders():
        with suppress(OSError):
            data = (folder / f"{name}-{fingerprint}-{variant}.kernel").read_bytes()
            if hashlib.sha256(data[CHECKSUM_BYTES:]).digest() == data[:CHECKSUM_BYTES]:
                return data[CHECKSUM_BYTES:]
    return None


def save(name: str, fingerprint: str, variant: str, data: bytes) -> bool:
    """Also removes what was made from earlier sources."""
    if not (folder := writable_folder()):
        return False
    unfinished = folder / f"{name}-{fingerprint}-{uuid4().hex}.part"
    try:
        for old in set(folder.glob(f"{name}-*")) - set(folder.glob(f"{name}-{fingerprint}-*")):
            old.unlink(missing_ok=True)
        unfinished.write_bytes(hashlib.sha256(data).digest() + data)
        unfinished.replace(folder / f"{name}-{fingerprint}-{variant}.kernel")
    except OSError:
        with suppress(OSError):
            unfinished.unlink()
        return False
    return True
