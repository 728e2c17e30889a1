"""Tables and edits drawn in columns, for a person at a terminal."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from strsim.cli.console import printable

WIDEST_CELL, WIDEST_LINE = 48, 100
_EDIT_MARKS = {"equal": "", "replace": "S", "insert": "I", "delete": "D"}


def _shown(cell: object, widest: int) -> tuple[str, int]:
    from wcwidth import clip, width  # it takes a twentieth of a second

    if isinstance(cell, float):
        cell = f"{cell:.4f}".rstrip("0").rstrip(".") if 1e-4 <= abs(cell) < 1e9 else f"{cell:g}"
    text = "" if cell is None else str(cell).lower() if isinstance(cell, bool) else printable(str(cell)[: 4 * widest])
    text = text if width(text) <= widest else clip(text, 0, widest, fillchar="") + "…"
    return text, width(text)


def aligned(header: Sequence[str], rows: Sequence[Sequence[object]], widest: int = WIDEST_CELL) -> str:
    """
    >>> print(aligned(["name", "score"], [["青禾", 0.5], ["Oak Farm", None]]), end="")
    name      score
    青禾      0.5
    Oak Farm
    """
    cells = [[_shown(cell, widest) for cell in row] for row in (header, *rows)]
    widths = [max(columns for _, columns in column) for column in zip(*cells, strict=True)]
    lines = (
        "  ".join(text + " " * (most - columns) for (text, columns), most in zip(row, widths, strict=True))
        for row in cells
    )
    return "".join(f"{line.rstrip()}\n" for line in lines)


def drawn_edits(steps: Sequence[tuple[str, Sequence[Any], Sequence[Any]]], gap: str) -> str:
    """One value above the other, with S, I or D under each substitution, insertion and deletion.

    >>> print(drawn_edits([("replace", "k", "s"), ("equal", "it", "it"), ("insert", "", "s")], ""), end="")
    kit-
    sits
    S  I
    """
    blocks: list[list[str]] = []
    used = WIDEST_LINE
    for edit, old, new in steps:
        for items in zip_longest(old, new):
            shown = [_shown(item, WIDEST_LINE) for item in (*items, _EDIT_MARKS[edit])]
            columns = max(1, *(own for _, own in shown))
            if used + columns > WIDEST_LINE:
                blocks.append(["", "", ""])
                used = 0
            used += columns + len(gap)
            for line, (item, (text, own)) in enumerate(zip((*items, ""), shown, strict=True)):
                blocks[-1][line] += text + ("-" if item is None else " ") * (columns - own) + gap
    return "\n".join("".join(f"{line.rstrip()}\n" for line in block) for block in blocks)
