"""Large arrays, kept in a folder that all of a cluster's workers see.

Such an array is mapped into memory, so it takes room only as far as it is read. It goes to a task as the name of its
file. Nothing may change it.
"""

import mmap
import os
import pickle
from collections.abc import Iterable
from contextvars import ContextVar
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4
from weakref import WeakValueDictionary

import numpy as np

from strsim.errors import StrsimError

Value = TypeVar("Value")

SMALLEST_SPILLED = 1 << 16  # bytes
ALIGNMENT = 64

shared_folder: ContextVar[Path | None] = ContextVar("shared_folder", default=None)


class _Mapping(mmap.mmap):
    address: int


_mappings: WeakValueDictionary[str, _Mapping] = WeakValueDictionary()
_lock = Lock()


class Span(NamedTuple):
    """Some of the bytes of a file."""

    path: str
    start: int
    size: int

    def read(self) -> bytes:
        with open(self.path, "rb") as file:
            file.seek(self.start)
            return file.read(self.size)

    def mapped(self) -> memoryview:
        with _lock:
            if (mapping := _mappings.get(self.path)) is None:
                with open(self.path, "r+b") as file:  # a kernel would be compiled again for a read-only array
                    mapping = _Mapping(file.fileno(), 0)
                mapping.address, _mappings[self.path] = _address(memoryview(mapping)), mapping
        return memoryview(mapping)[self.start : self.start + self.size]


def saved(blocks: Iterable[bytes | memoryview], folder: Path) -> list[Span]:
    """In one new file."""
    spans, path = [], str(folder / uuid4().hex)
    try:
        with open(path, "xb") as file:
            for block in blocks:
                file.write(bytes(-file.tell() % ALIGNMENT))
                spans.append(Span(path, file.tell(), file.write(block)))
    except OSError as error:
        raise StrsimError(f"a worker cannot write in {folder.parent}: {error.strerror}") from None
    return spans


class Spilled(NamedTuple):
    """A pickle, and where its large arrays are."""

    pickled: bytes
    arrays: list[Span]

    @classmethod
    def of(cls, value: object, folder: Path) -> "Spilled":
        large: list[memoryview] = []

        def stays_inside(array: pickle.PickleBuffer) -> bool:
            if not (is_small := array.raw().nbytes < SMALLEST_SPILLED):
                large.append(array.raw())
            return is_small

        pickled, known = pickle.dumps(value, 5, buffer_callback=stays_inside), _spans_of(large)
        new = [array for array, span in zip(large, known, strict=True) if span is None]
        written = iter(saved(new, folder) if new else ())
        return cls(pickled, [span or next(written) for span in known])

    def opened(self) -> Any:
        return pickle.loads(self.pickled, buffers=[span.mapped() for span in self.arrays])


def spilled(arrays: Value) -> Value:
    """The same, but on disk if the job has a shared folder."""
    return Spilled.of(arrays, folder).opened() if (folder := shared_folder.get()) else arrays


def release_pages() -> None:
    """Dask counts the pages that were read as the worker's memory. They are read again when they are needed."""
    for _, mapping in _open_mappings() if os.name == "posix" else ():
        mapping.madvise(mmap.MADV_DONTNEED)


def _open_mappings() -> list[tuple[str, _Mapping]]:
    with _lock:
        return list(_mappings.items())


def _address(block: memoryview) -> int:
    return int(np.frombuffer(block, np.uint8).ctypes.data)


def _spans_of(arrays: list[memoryview]) -> list[Span | None]:
    """None for an array that is in no file."""
    mappings = _open_mappings()

    def span_of(address: int, size: int) -> Span | None:
        holders = ((path, own) for path, own in mappings if 0 <= address - own.address < len(own))
        return next((Span(path, address - own.address, size) for path, own in holders), None)

    return [span_of(_address(array), array.nbytes) for array in arrays]
