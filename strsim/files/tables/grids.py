"""Turns a grid of cells and its header row into a table, noting whatever it leaves out."""

from collections.abc import Sequence

import polars as pl

from strsim.files.tables.cells import CELL, as_text, text_of
from strsim.files.tables.headers import Row, filled
from strsim.files.tables.loaded import Loaded
from strsim.files.tables.odd_rows import odd_row_warnings
from strsim.text.column_names import free_name
from strsim.wording import counted, listed


def table_from(cells: pl.DataFrame, header: Row | None, above: Sequence[Row]) -> tuple[Loaded, pl.Series, list[int]]:
    """The table, whether each row of `cells` is in it, and the columns that are.

    A null in `cells` is a cell that was not there at all, which in a one-column table is an empty row.
    """
    names = [*(header or ()), *[""] * (cells.width - len(header or ()))]
    # With no header, a column's number is its only name, so only those at the end may go.
    unused = [not name.strip() and _is_empty(text_of(column)) for name, column in zip(names, cells, strict=True)]
    last_used = max((place for place, spare in enumerate(unused) if not spare), default=0)
    kept = [place for place, spare in enumerate(unused) if not spare or (header is None and place <= last_used)] or [0]

    columns, renamed = {}, []
    taken = set(names)
    for number, place in enumerate(kept, 1):
        name = names[place]
        if not name.strip() or name in columns:
            name = free_name(name if name.strip() else f"column_{number}", taken)
            taken.add(name)
            renamed.append(name)
        columns[name] = cells.to_series(place)
    table = pl.DataFrame(columns)
    empty = _empty_rows(as_text(table))
    loaded = Loaded(pl.DataFrame(list(map(_without_nulls, table.filter(~empty) if empty.any() else table))))

    titles = sum(filled(row) > 0 for row in above)
    empty_rows = int(empty.sum()) + len(above) - titles
    skipped = {"title row": titles, "empty row": empty_rows, "empty column": len(names) - len(kept)}
    if any(skipped.values()):
        loaded.notes.append("skipped " + ", ".join(counted(count, noun) for noun, count in skipped.items() if count))
    if header is not None and renamed:
        loaded.notes.append(f"named blank or repeated headers {listed(renamed)}")
    own_header = None if header is None else [names[place] for place in kept]
    loaded.warnings += dict.fromkeys(odd_row_warnings(own_header, loaded.table))
    return loaded, ~empty, kept


def _without_nulls(column: pl.Series) -> pl.Series:
    if column.dtype != CELL:
        return column.fill_null("") if column.has_nulls() else column
    if not text_of(column).has_nulls():
        return column
    return column.struct.unnest().with_columns(pl.col("cell_text").fill_null("")).to_struct(column.name)


def _is_empty(column: pl.Series) -> bool:
    return not (column.str.strip_chars() != "").any()


def _empty_rows(table: pl.DataFrame) -> pl.Series:
    if table.width == 1:
        return table.to_series().is_null()
    empty = pl.repeat(True, table.height, eager=True)
    for column in table:
        empty &= (column.str.strip_chars() == "").fill_null(True)
        if not empty.any():
            break
    return empty
