"""The measures whose name means one thing for strings and another for vectors."""

from collections.abc import Set
from functools import partial
from typing import Any

from strsim.core import edit, molecules, sets, vector_rows
from strsim.core.columns import refuse_columns
from strsim.core.definition import Options
from strsim.core.vectors import on_two


def cosine(a: Any, b: Any, *, n: int = 2) -> float:
    """Of two vectors, of two sets, or of the sets of character n-grams of two strings.

    >>> cosine([1, 0], [3, 4]), cosine("night", "nacht")
    (0.6, 0.25)
    """
    refuse_columns(a, b)
    if isinstance(a, str | Set) and isinstance(b, str | Set):
        return sets.set_cosine(a, b, n=n)
    return on_two(partial(vector_rows.angle, "cosine"), a, b, Options())


def manhattan(a: Any, b: Any) -> float:
    """The sum of the differences at each position: of numbers, or of two strings' code points.

    >>> manhattan([1, 2], [4, 6]), manhattan("abc", "abf")
    (7.0, 3)
    """
    refuse_columns(a, b)
    if isinstance(a, str) and isinstance(b, str):
        return edit.point_distance(a, b)
    return on_two(vector_rows.manhattan, a, b, Options())


def tanimoto(a: Any, b: Any) -> float:
    """Of two vectors, or of the fingerprints of two molecules given as SMILES.

    >>> tanimoto([1, 1, 0], [0, 1, 1]) == 1 / 3
    True
    """
    if isinstance(a, str) and isinstance(b, str):
        return molecules.molecule_tanimoto(a, b)
    return on_two(vector_rows.tanimoto, a, b, Options())
