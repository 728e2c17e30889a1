"""The private parts of numba that `jit.py` uses. If one of these fails after an upgrade, numba has changed it."""

import numpy as np
import pytest
from numba.core.errors import NumbaError

from strsim.runtime import jit, threads


def doubled(number):
    return 2 * number


def zeros(size):
    return np.zeros(size)


def test_a_kernel_is_saved_and_then_loaded_without_compiling(monkeypatch):
    assert jit.kernel(doubled)(2) == 4
    compiled = []
    monkeypatch.setattr(jit, "compile_watchers", [lambda: compiled.append(True), *threads.compile_watchers])
    again = jit.kernel(doubled)
    assert (again(3), compiled, sum(again.stats.cache_hits.values())) == (6, [], 1)
    assert jit.inlined(doubled)(0.25) == 0.5
    assert compiled


def test_reference_counting_can_be_turned_off():
    with pytest.raises(NumbaError, match="NRT"):
        jit.no_alloc_kernel(zeros)(3)
