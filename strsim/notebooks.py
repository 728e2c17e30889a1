"""A result as a notebook shows it: its summary and a few rows, with the user's text escaped."""

from collections.abc import Iterable, Sequence
from html import escape

MOST_ROWS, MOST_COLUMNS, WIDEST_CELL = 12, 8, 80


def as_html(
    summary: str, warnings: Iterable[str], caption: str, header: Sequence[str], rows: Sequence[Sequence[object]]
) -> str:
    def cells(tag: str, values: Sequence[object]) -> str:
        shown = ("" if value is None else str(value) for value in values[:MOST_COLUMNS])
        cut = (text if len(text) <= WIDEST_CELL else f"{text[: WIDEST_CELL - 1]}…" for text in shown)
        return "<tr>" + "".join(f'<{tag} style="text-align: left">{escape(text)}</{tag}>' for text in cut) + "</tr>"

    said = "".join(f"<p>Warning: {escape(warning)}</p>" for warning in list(warnings)[:MOST_ROWS])
    body = "".join(cells("td", row) for row in rows[:MOST_ROWS])
    table = f"<p>{escape(caption)}</p><table><thead>{cells('th', header)}</thead><tbody>{body}</tbody></table>"
    # The classes keep a notebook from reading the text between two dollar signs as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(summary)}</b></p>{said}{table if rows else ""}</div>'
    )
