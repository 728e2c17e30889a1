"""Kernels: inner loops that are compiled on first use, cached on disk, and run without the interpreter's lock.

Compiling takes seconds, so a process that has only seen small inputs interprets any kernel that is not in the cache.
"""

import hashlib
from collections.abc import Callable, Iterator
from functools import cached_property, partial, update_wrapper
from importlib import import_module
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numpy as np

from strsim.runtime import disk_cache

Function = TypeVar("Function", bound=Callable[..., Any])

MOST_INTERPRETED = 10_000  # characters. Interpreting the matcher on so many takes about half as long as compiling it
NOT_WORTH_LOADING = 700  # so few take less time than importing numba

_announced = 0.0


def expect(characters: float) -> None:
    """Say how much input kernels are about to get. Until something is announced, they are compiled."""
    global _announced
    _announced += characters + 1


class Kernel:
    """`plain` stands in for the function when it is interpreted, and must give the same result to the last bit."""

    def __init__(
        self, function: Any, *, allocates: bool = True, inline: str = "", plain: Callable[..., Any] | None = None
    ) -> None:
        self.function, self.allocates, self.inline, self.plain = function, allocates, inline, plain
        self._compiled: Callable[..., Any] | None = None
        update_wrapper(self, function)

    def __call__(self, *arguments: Any) -> Any:
        if self._compiled is None:
            if 0 < _announced <= MOST_INTERPRETED and (_announced <= NOT_WORTH_LOADING or not self._is_cached):
                return import_module("strsim.runtime.interpreter").run(self, arguments)
            self._compiled = import_module("strsim.runtime.compiler").entry_point(self)
        return self._compiled(*arguments)

    @cached_property
    def _is_cached(self) -> bool:
        return disk_cache.has(self.name, self.fingerprint)

    @property
    def name(self) -> str:
        return f"{self.function.__module__.removeprefix('strsim.')}.{self.function.__name__}"

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the kernel's code, and with any function or constant that it uses, in whatever file."""
        parts = _described((self.function, self.allocates, self.inline), set())
        return hashlib.sha256(b"\0".join([disk_cache.toolchain(), *parts])).hexdigest()[:16]


class Instruction(Kernel):
    """A step written as LLVM instructions. Its callers leave out the first argument, numba's typing context."""


def names_in(code: CodeType) -> list[str]:
    inner = (name for constant in code.co_consts if isinstance(constant, CodeType) for name in names_in(constant))
    return [*code.co_names, *inner]


def _described(value: Any, seen: set[FunctionType]) -> Iterator[bytes]:
    parts: Any = ()
    if isinstance(value, Kernel):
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
    names = names_in(function.__code__)
    for value in (function.__globals__[name] for name in names if name in function.__globals__):
        if not isinstance(value, ModuleType):
            yield value if not isinstance(value, FunctionType) or value.__module__.startswith("strsim") else None
        elif value.__name__.startswith("strsim"):
            yield from (getattr(value, name) for name in names if name in vars(value))


def kernel(function: Function) -> Function:
    return cast(Function, Kernel(function))


def no_alloc_kernel(function: Function) -> Function:
    """A kernel that allocates nothing. It skips reference counting, which is slow on several threads."""
    return cast(Function, Kernel(function, allocates=False))


def inlined(function: Function) -> Function:
    """A small step that allocates nothing, and is copied into each kernel that calls it."""
    return cast(Function, Kernel(function, allocates=False, inline="code"))


def slicing(function: Function) -> Function:
    """A step that returns part of an array. Numba allows that only if its source is copied into the caller."""
    return cast(Function, Kernel(function, inline="source"))


def interpreted_as(plain: Callable[..., Any]) -> Callable[[Function], Function]:
    """Gives a kernel that is too slow to interpret a twin in NumPy."""

    def attach(own: Function) -> Function:
        cast(Kernel, own).plain = plain
        return own

    return attach


def instruction(plain: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return partial(Instruction, plain=plain)


class _FromNumba:
    """A module of numba's, which takes 0.3 s to import and is needed only when an instruction is compiled."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        return getattr(import_module(self._name), attribute)


types, cgutils = _FromNumba("numba.core.types"), _FromNumba("numba.core.cgutils")
