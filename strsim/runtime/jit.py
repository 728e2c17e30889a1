"""Kernels: inner loops that are compiled on first use, cached on disk, and run without the interpreter's lock.

Compiling takes seconds, so a process that has only seen small inputs interprets any kernel that is not in the cache.
"""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import cached_property, partial, update_wrapper
from importlib import import_module
from typing import Any, TypeVar, cast

from strsim.runtime import disk_cache
from strsim.runtime.kernel_source import Source

Function = TypeVar("Function", bound=Callable[..., Any])

# For each kind of work, the most that is interpreted. So much takes seconds, which is still less than compiling.
MOST_INTERPRETED = {
    "record_characters": 10_000,  # the automatic mode compares each record with a dozen others
    "record_cells": 2_500,
    "query_characters": 1_000,  # a single query meets many more records than that
    "linked_items": 200_000,  # nodes and edges to cluster
    "united_items": 1_000_000,  # nodes and edges to split into components
    "indexed_bytes": 5_000,  # strings in an exact search
    "scanned_pairs": 10_000,
    "shingled_bytes": 50_000,
    "prefix_steps": 10_000,  # typed characters, and ten times as many for each slip allowed
    "document_characters": 400_000,  # times the number of documents, or ten, since every pair may share text
    "code_tokens": 40_000,  # likewise
    "spelled_letters": 20_000,
    "shortlisted_words": 2_500,
    "scanned_words": 10_000_000,  # NumPy does this part
    "bytes_read": 1_000_000,  # one pass over some data
}
NOT_WORTH_LOADING = 0.07  # this share of that takes less time than importing numba

_load: float | None = None  # the work announced so far. At 1 it is worth compiling
is_compiled: ContextVar[Callable[[object], bool] | None] = ContextVar("is_compiled", default=None)  # overrules that


def _load_with(amounts: Mapping[str, float]) -> float:
    return (_load or 0) + sum(amount / MOST_INTERPRETED[work] for work, amount in amounts.items())


def would_compile(own: Callable[..., Any], **amounts: float) -> bool:
    """Whether this much more work would have the kernel compiled from its source."""
    return _load_with(amounts) > 1 and not cast(Kernel, own).is_ready


def expect(**amounts: float) -> None:
    """Say how much work kernels are about to get, by its name above. Until some is announced, they are compiled."""
    global _load
    _load = _load_with(amounts)


def always_compile() -> None:
    global _load
    _load = float("inf")


class Kernel(Source):
    def __init__(self, function: Any, **settings: Any) -> None:
        super().__init__(function, **settings)
        self._compiled: Callable[..., Any] | None = None
        update_wrapper(self, function)

    def __call__(self, *arguments: Any) -> Any:
        if self._compiled is None:
            is_small = _load is not None and _load <= 1 and (_load <= NOT_WORTH_LOADING or not self._is_cached)
            if not chosen(self) if (chosen := is_compiled.get()) else is_small:
                from strsim.runtime import interpreter

                return interpreter.run(self, arguments)
            from strsim.runtime import compiler

            self._compiled = compiler.entry_point(self, arguments)
        return self._compiled(*arguments)

    @property
    def is_ready(self) -> bool:
        return self._compiled is not None or self._is_cached

    @cached_property
    def _is_cached(self) -> bool:
        return disk_cache.has(self.name, self.fingerprint)


class Instruction(Kernel):
    """A step written as LLVM instructions. Its callers leave out the first argument, numba's typing context."""

    is_instruction = True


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
