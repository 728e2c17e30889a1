"""Compiles a kernel with numba: by `shortcuts.py` where that fits, and otherwise through numba's public interface."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from strsim.runtime import watching
from strsim.runtime.kernel_source import Source

NEWEST_TRIED = (0, 69)  # with the shortcuts. A private part can change its meaning and raise no error


def entry_point(kernel: Source, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """The kernel as Python calls it, ready for these arguments."""
    signature, fault = tuple(map(numba.typeof, arguments)), None
    if numba.version_info.short <= NEWEST_TRIED:
        try:
            from strsim.runtime import shortcuts

            (compiled := shortcuts.entry_point(kernel)).compile(signature)
            return compiled
        except Exception as error:
            fault = f"compiling is slow, because a shortcut failed with {type(error).__name__}: {error}"
    (compiled := _plain_entry_point(kernel)).compile(signature)
    if compiled.stats.cache_misses:
        watching.compiling(fault.splitlines()[0] if fault else None)
    return compiled


@cache
def _plain_entry_point(kernel: Source) -> Any:
    function = kernel.calling(_plain_step, {"int": np.int64})
    function.__qualname__ += f"_{kernel.fingerprint}"  # numba's cache would miss an edit in another file
    with suppress(RuntimeError):  # no folder can be written
        return numba.njit(error_model="numpy", nogil=True, cache=True)(function)
    watching.compiling(watching.NOT_SAVED)
    return numba.njit(error_model="numpy", nogil=True)(function)


@cache
def _plain_step(kernel: Source) -> Any:
    if kernel.is_instruction:
        return intrinsic(kernel.function)
    settings: Any = {"inline": "always"} if kernel.inline == "source" else {"forceinline": bool(kernel.inline)}
    return numba.njit(error_model="numpy", **settings)(kernel.calling(_plain_step, {"int": np.int64}))
