"""The columns that name each row, and the pairs of rows whose names match."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from strsim.matcher.prepare.fields import Cleaning
from strsim.matcher.prepare.keys import joined
from strsim.records.inputs.tables import as_text_column
from strsim.records.plan.agreement import are_alike
from strsim.records.plan.columns import ROWS_READ, Column, cells_of, read_columns, shuffled, worth_reading
from strsim.records.plan.headers import meanings_of
from strsim.runtime.arrays import Ints
from strsim.text.editing import sorted_items

# How much a header's meaning speaks for a column being the name. Any other meaning rules it out.
_NAMING = {"name": 1.0, "last": 0.6, "first": 0.5, "party": 0.7, "item": 0.3, None: 0.2, "author": 0.0, "trait": -0.3}
_NAMING |= dict.fromkeys(("town", "street", "country", "region", "event"), -0.5)
MOST_PAIRS = 300
CROWD, MOST_CROWDS = 4, 0.08  # rows with one name, and the share of the recurring names that may have so many
SHORTEST_MISTYPED = 10  # letters; shorter names are often one letter apart by chance


def name_columns(columns: Sequence[Column], recurring: bool = False) -> list[Column]:
    """One column, or a given name and a family name. The party of a log is `recurring`, so variety counts less."""
    wordy = [column for column in columns if column.shape in ("words", "street", "prose") and column.meaning in _NAMING]

    def merit(place: int) -> float:
        column = wordy[place]
        is_party = bool({"party", "last", "first"} & {*column.meanings})
        variety = column.variety**0.25 + 0.5 * is_party if recurring else 1.5 * column.variety**0.5
        return _NAMING[column.meaning] + variety * column.filled - 0.05 * min(place, 6) - (column.shape != "words") / 2

    if not wordy:
        emails = [column for column in columns if column.shape == "email" and column.meaning in ("email", None)]
        numbered = [column for column in columns if recurring and _numbers_parties(column)]
        return [*emails, *numbered][:1]
    best = wordy[max(range(len(wordy)), key=merit)]
    first, last = (next((c for c in wordy if c.meaning == part), None) for part in ("first", "last"))
    if first and not last:  # "Vorname" beside "Name"
        last = next((column for column in wordy if column.meanings == ("name",)), None)
    if last and not first:  # "Nome" beside "Cognome"
        first = next((column for column in wordy if column.meanings == ("name",)), None)
    if first and last and (best in (first, last) or wordy.index(best) > min(map(wordy.index, (first, last)))):
        return [first, last]
    short = [column for column in wordy[:2] if column.meaning is None and 3 < column.length < 9]
    return short if len(short) == 2 and best in short else [best]


def _numbers_parties(column: Column) -> bool:
    """As `customer_id` does."""
    return column.meaning in ("id", "code", "number") and "party" in meanings_of(column.name)


def name_keys(cells: pl.DataFrame, names: Sequence[str], cleaning: Cleaning) -> pl.Series:
    """Equal for names that differ only in case, accents, punctuation, legal form or the order of their words."""
    text = joined([cells.get_column(name) for name in names])
    return sorted_items(cleaning.comparable(text, "name", {})[0].str.split(" ")).list.join(" ").alias("key")


def name_column(table: pl.DataFrame, offered: Sequence[str]) -> str:
    """The one column that best names the rows, or else the first."""
    found = name_columns(read_columns(table, worth_reading(table, offered), Cleaning()))
    return found[-1].name if found else offered[0]


def are_crowded(keys: pl.Series) -> bool:
    """Whether many names are in several rows, as they are where different things share names by chance."""
    sizes = keys.drop_nulls().unique_counts().to_numpy()
    return bool((sizes >= CROWD).sum() > MOST_CROWDS * (sizes > 1).sum())


def rows_to_read(table: pl.DataFrame, names: Sequence[str]) -> Ints:
    """All rows, or in a large table those with some of the first letters, so that a name's rows stay together."""
    if table.height <= ROWS_READ or not names:
        return np.arange(min(table.height, ROWS_READ))
    text = as_text_column(table.get_column(names[-1]), any_length=True)
    starts = text.str.head(4).str.to_lowercase().fill_null("")
    chosen = starts.unique().sort().gather_every(table.height // ROWS_READ)
    rows = np.flatnonzero(starts.is_in(chosen.implode()).to_numpy())
    return rows[np.sort(text.gather(rows).arg_sort().to_numpy()[: 2 * ROWS_READ])]


class NamedRows(NamedTuple):
    """Rows of the table, shuffled."""

    cells: pl.DataFrame
    keys: pl.Series
    spellings: pl.Series

    @classmethod
    def of(cls, table: pl.DataFrame, read: Sequence[str], names: Sequence[str], cleaning: Cleaning) -> "NamedRows":
        cells = shuffled(cells_of(table[rows_to_read(table, names)], read, cleaning))
        if not names:
            return cls(cells, *[pl.repeat("", cells.height, eager=True)] * 2)
        return cls(cells, name_keys(cells, names, cleaning), joined([cells.get_column(name) for name in names]))

    def without_copies(self, names: Sequence[str]) -> "NamedRows":
        """Only the first of the rows that are equal in these columns."""
        kept = pl.DataFrame([self.cells.get_column(name) for name in names]).to_struct().is_first_distinct()
        return NamedRows(self.cells.filter(kept), self.keys.filter(kept), self.spellings.filter(kept))

    def repeated(self) -> Ints:
        """[2, pair]: two rows for each name that recurs letter for letter."""
        return first_two([self.spellings.set(self.keys.is_null(), None)])

    def respelled(self) -> Ints:
        """Two rows for each name that is written in several ways."""
        return first_two([self.keys.set(~self.spellings.is_first_distinct(), None)])

    def near(self) -> tuple[Ints, Ints]:
        """Pairs of long names that are one slip apart, and other pairs that are alike.

        Only neighbours in sorted order, forwards or backwards, are tried.
        """
        rows = np.flatnonzero((self.keys.is_first_distinct() & self.keys.is_not_null()).to_numpy())
        texts = self.spellings.gather(rows).str.to_lowercase()
        orders = (text.arg_sort().to_numpy() for text in (texts, texts.str.reverse()))
        pairs = np.unique(np.hstack([np.sort([order[:-1], order[1:]], axis=0) for order in orders]), axis=1)
        left, right = (texts.gather(side) for side in pairs)
        # A digit or a short word that differs makes another thing, as in "Model 3" and "Unit B".
        marks = [side.str.extract_all(r"\d+|\b\pL{1,2}\b").list.join(" ") for side in (left, right)]
        is_slip = cpdist(left.to_list(), right.to_list(), scorer=OSA.distance, score_cutoff=1) == 1
        is_slip &= ((marks[0] == marks[1]) & (left.str.len_chars() >= SHORTEST_MISTYPED)).to_numpy()
        is_alike = are_alike(self.keys.gather(rows[pairs[0]]), self.keys.gather(rows[pairs[1]]), True) & ~is_slip
        return rows[pairs[:, is_slip]][:, :MOST_PAIRS], rows[pairs[:, is_alike]][:, :MOST_PAIRS]


def first_two(columns: Sequence[pl.Series]) -> Ints:
    """[2, pair]: the first two rows of each group that is filled and equal in all these columns."""
    keys = pl.DataFrame({str(place): column for place, column in enumerate(columns)})
    groups = keys.with_row_index("row").drop_nulls().group_by(keys.columns, maintain_order=True).agg("row")
    rows = groups["row"].filter(groups["row"].list.len() > 1).head(MOST_PAIRS)
    return np.stack([rows.list.get(place).to_numpy() for place in (0, 1)]).astype(np.int64)
