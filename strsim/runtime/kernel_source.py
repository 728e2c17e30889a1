"""A kernel's source and settings, which both the interpreter and the compiler start from."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from strsim.runtime import disk_cache


class Source:
    """`plain` stands in for the function when it is interpreted, and must give the same result to the last bit."""

    is_instruction = False

    def __init__(
        self, function: Any, *, allocates: bool = True, inline: str = "", plain: Callable[..., Any] | None = None
    ) -> None:
        self.function, self.allocates, self.inline, self.plain = function, allocates, inline, plain

    @property
    def name(self) -> str:
        return f"{self.function.__module__.removeprefix('strsim.')}.{self.function.__name__}"

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the kernel's code, and with any function or constant that it uses, in whatever file."""
        parts = _described((self.function, self.allocates, self.inline), set())
        return hashlib.sha256(b"\0".join([disk_cache.toolchain(), *parts])).hexdigest()[:16]

    def used(self) -> dict[str, Any]:
        """The global values that it names."""
        own = self.function
        return {name: own.__globals__[name] for name in _names_in(own.__code__) if name in own.__globals__}

    def calling(self, step: Callable[["Source"], Any], replacements: Mapping[str, Any]) -> Any:
        """A copy of the function that calls `step(kernel)` in place of each kernel that it names."""
        steps = {name: step(value) for name, value in self.used().items() if isinstance(value, Source)}
        return FunctionType(self.function.__code__, self.function.__globals__ | dict(replacements) | steps)


def _names_in(code: CodeType) -> list[str]:
    inner = (name for constant in code.co_consts if isinstance(constant, CodeType) for name in _names_in(constant))
    return [*code.co_names, *inner]


def _described(value: Any, seen: set[FunctionType]) -> Iterator[bytes]:
    parts: Any = ()
    if isinstance(value, Source):
        yield value.fingerprint.encode()
    elif isinstance(value, FunctionType) and value not in seen:
        seen.add(value)
        parts = value.__code__, *(cell.cell_contents for cell in value.__closure__ or ()), *_used_by(value)
    elif isinstance(value, CodeType):
        yield value.co_code
        parts = *value.co_names, *value.co_consts
    elif isinstance(value, tuple):
        parts = len(value), *value
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}".encode() + value.tobytes()
    elif isinstance(value, int | float | str | np.generic | np.dtype) or type(value).__module__.startswith("llvmlite"):
        yield f"{type(value).__name__} {value}".encode()
    for part in parts:
        yield from _described(part, seen)


def _used_by(function: FunctionType) -> Iterator[Any]:
    """The global values that it names, and those that it names in strsim's modules."""
    names = _names_in(function.__code__)
    for value in (function.__globals__[name] for name in names if name in function.__globals__):
        if not isinstance(value, ModuleType):
            yield value if not isinstance(value, FunctionType) or value.__module__.startswith("strsim") else None
        elif value.__name__.startswith("strsim"):
            yield from (getattr(value, name) for name in names if name in vars(value))
