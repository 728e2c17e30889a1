"""How every kernel is compiled: on first use, cached on disk, and without the interpreter's lock.

This is the only file that imports numba. It uses some private parts, which `tests/runtime/test_jit.py` checks.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.core import cgutils, event
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import intrinsic

from strsim.runtime.threads import compile_watchers

__all__ = ["cgutils", "inlined", "instruction", "kernel", "no_alloc_kernel", "types"]

Function = TypeVar("Function", bound=Callable[..., Any])


class _Cache(FunctionCache):
    """Numba's own cache sets up the whole compiler before it loads a kernel, which adds 0.3 s to every command."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            found = self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]
            # Two processes that compile at once can each save another signature under one name.
            return found if found and found.signature.args == tuple(getattr(sig, "args", sig)) else None


def kernel(function: Function, **options: Any) -> Function:
    """The cache notices a change only in the function's own file."""
    compiled: Any = njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # if neither the install nor the home folder is writable, there is nowhere to cache
        compiled._cache = _Cache(function)  # type: ignore[no-untyped-call]
    return cast(Function, compiled)


def no_alloc_kernel(function: Function) -> Function:
    """A kernel that allocates nothing. It skips reference counting, which is slow on several threads."""
    return kernel(function, _nrt=False)


def inlined(function: Function) -> Function:
    """A step that is only ever called from a kernel."""
    return cast(Function, njit(inline="always")(function))


def instruction(function: Callable[..., Any]) -> Callable[..., Any]:
    """A step written as LLVM instructions. Its callers leave out the first argument, numba's typing context."""
    return cast(Callable[..., Any], intrinsic(function))


class _Announcer(event.Listener):
    def on_start(self, _: event.Event) -> None:
        for watcher in compile_watchers:
            watcher()

    def on_end(self, _: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
