"""Rows drawn as an aligned table, for a person at a terminal."""

import unicodedata
from collections.abc import Sequence

from strsim.cli.console import printable

WIDEST_CELL = 48


def _width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _shown(cell: object, widest: int) -> tuple[str, int]:
    if isinstance(cell, float):
        cell = f"{cell:.4f}".rstrip("0").rstrip(".") if 1e-4 <= abs(cell) < 1e9 else f"{cell:g}"
    text = "" if cell is None else str(cell).lower() if isinstance(cell, bool) else printable(str(cell)[: 4 * widest])
    used = 0
    for at, character in enumerate(text):
        if used + _width(character) > widest:
            return text[:at] + "…", used + 1
        used += _width(character)
    return text, used


def aligned(header: Sequence[str], rows: Sequence[Sequence[object]], widest: int = WIDEST_CELL) -> str:
    """
    >>> print(aligned(["name", "score"], [["青禾", 0.5], ["Oak Farm", None]]), end="")
    name      score
    青禾      0.5
    Oak Farm
    """
    cells = [[_shown(cell, widest) for cell in row] for row in (header, *rows)]
    widths = [max(width for _, width in column) for column in zip(*cells, strict=True)]
    lines = (
        "  ".join(text + " " * (most - width) for (text, width), most in zip(row, widths, strict=True)) for row in cells
    )
    return "".join(f"{line.rstrip()}\n" for line in lines)
