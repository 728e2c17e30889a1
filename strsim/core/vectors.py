"""Measures on two vectors. Each refuses unequal lengths, an empty vector, NaN and infinity."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from strsim.core import vector_rows
from strsim.core.definition import Options
from strsim.errors import InputError
from strsim.runtime.arrays import Floats
from strsim.wording import quoted

Vector: TypeAlias = ArrayLike
NUMBER = r"[^\s,;\[\]()]+"
_UNDEFINED = {"cosine": "zero", "adjusted-cosine": "all at the center", "pearson": "constant", "spearman": "constant"}


def as_vector(value: Any) -> Floats:
    """Text such as "1,2,3" or "[1 2 3]" will do."""
    if isinstance(value, str) and re.search(r",\s*,", value):
        raise InputError(f"{quoted(value)} has a gap between two commas; give every number")
    try:
        vector = np.asarray(re.findall(NUMBER, value) if isinstance(value, str) else value, np.float64)
    except (TypeError, ValueError):
        raise InputError(
            f"{quoted(str(value))} is not a vector; type numbers with commas between, as in 1,2,3"
        ) from None
    if vector.ndim != 1 or not len(vector):
        raise InputError("a vector is one row of at least one number")
    if not np.isfinite(vector).all():
        raise InputError("a vector holds NaN or infinity; drop or fill those positions in both")
    return vector


def on_two(formula: Callable[[Floats, Floats, Options], Floats], a: Vector, b: Vector, options: Options) -> float:
    first, second = as_vector(a), as_vector(b)
    if len(first) != len(second):
        raise InputError(f"vectors need one length, not {len(first)} and {len(second)}")
    if options.center is None:
        options = Options(p=options.p, center=float(np.mean([first, second])))
    value: float = formula(first[None], second[None], options)[0].item()
    if np.isnan(value) and isinstance(formula, partial):
        raise InputError(f"{formula.args[0]} is not defined for a vector that is {_UNDEFINED[formula.args[0]]}")
    return value


def euclidean(a: Vector, b: Vector) -> float:
    """The straight-line distance between two vectors.

    >>> euclidean([0, 0], [3, 4])
    5.0
    """
    return on_two(vector_rows.euclidean, a, b, Options())


def chebyshev(a: Vector, b: Vector) -> float:
    """The greatest difference at any position."""
    return on_two(vector_rows.chebyshev, a, b, Options())


def minkowski(a: Vector, b: Vector, *, p: float = 2) -> float:
    """Manhattan at p = 1, Euclidean at 2, and Chebyshev at infinity."""
    return on_two(vector_rows.minkowski, a, b, Options.parse(p=p))


def bray_curtis(a: Vector, b: Vector) -> float:
    """A distance from 0 to 1, for counts."""
    return on_two(vector_rows.bray_curtis, a, b, Options())


def inner_product(a: Vector, b: Vector) -> float:
    """The sum of the products at each position.

    >>> inner_product([1, 2, 3], [4, 5, 6])
    32.0
    """
    return on_two(vector_rows.inner_product, a, b, Options())


def adjusted_cosine(a: Vector, b: Vector, *, center: float | None = None) -> float:
    """The cosine after `center` is subtracted, which by default is the mean of all the values given.

    >>> adjusted_cosine([1, 2], [4, 5])
    -0.8
    """
    return on_two(partial(vector_rows.angle, "adjusted-cosine"), a, b, Options.parse(center=center))


def pearson(a: Vector, b: Vector) -> float:
    """The cosine after each vector's own mean is subtracted."""
    return on_two(partial(vector_rows.angle, "pearson"), a, b, Options())


def spearman(a: Vector, b: Vector) -> float:
    """Pearson on ranks. Tied values share their mean rank."""
    return on_two(partial(vector_rows.angle, "spearman"), a, b, Options())
