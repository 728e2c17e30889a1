"""What one column looks like by itself: the shape of its cells, and the meaning of its header if they bear it out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

import numpy as np
import polars as pl

from strsim.matcher.prepare.fields import Cleaning
from strsim.records.inputs.tables import as_text_column
from strsim.records.plan.headers import is_plain, meanings_of
from strsim.runtime.arrays import Ints
from strsim.runtime.stored_columns import columns_of, table_of
from strsim.text.kinds import kind_of, products
from strsim.text.normalizing import is_missing, normalize

ROWS_READ, CELLS_READ, LETTERS_READ = 20_000, 200, 300
MOST_READ = 120  # columns
FEWEST_COUNTED, WIDEST_COUNTER = 5, 6  # a counter spans at most so many numbers for each row
MOST = 0.8  # of the cells

NUMERIC, DATED, WORDY = {"integer", "decimal", "year", "counter"}, {"date", "datetime"}, {"words", "prose", "street"}
CODED = {"integer", "code", "counter", "hash", "phone", "year"}
# A meaning that is listed here counts only for cells of these shapes. "Phone preferred" may hold yes and no.
_SHAPES_OF = {
    **dict.fromkeys(("born", "date"), DATED | {"year", "code", "integer", "decimal"}),
    **dict.fromkeys(("amount", "quantity", "latitude", "longitude"), NUMERIC | {"code", "phone"}),
    **dict.fromkeys(("first", "middle", "last", "name", "party", "item", "author"), WORDY),
    **dict.fromkeys(("postcode", "phone", "identifier"), CODED | {"decimal", "words", "url", "street", "date"}),
    **dict.fromkeys(("id", "code", "number"), CODED | {"words", "decimal"}),
    "staff": WORDY | CODED | {"email"},
    "price": NUMERIC,
    "measure": NUMERIC | CODED | DATED | {"flag"},
    "email": {"email", "words", "code"},
    "url": {"url", "words", "code"},
    "year": {"year", "integer", "decimal", "code", "words"},
}
_PATTERNS = {
    "flag": r"(?i)true|false|yes|no|[ynft01]|ja|nein|oui|non|s[ií]|sim|não|да|нет|是|否",
    "hash": r"(?i)[0-9a-f-]{24,}",
    "year": r"(1[5-9]|20)\d\d(\.0)?",
    "url": r"(?i)(https?://|www\.)\S+",
}
_NUMBER = re.compile(r"[-+(]?[$€£¥]? ?(\d+|\d{1,3}([,. ]\d{3})+)(?P<cents>[.,]\d+)?([eE][-+]?\d+)? ?[$€£¥%)]?")


@dataclass(frozen=True)
class Column:
    name: str
    meanings: tuple[str, ...]  # the strongest first
    shape: str
    variety: float  # distinct values for each filled cell
    filled: float  # the share of rows
    length: float = 0  # the median, in characters
    decimals: float = 0  # likewise, after the point

    @property
    def meaning(self) -> str | None:
        return next(iter(self.meanings), None)

    @property
    def is_plain(self) -> bool:
        """Whether the header says nothing but its meaning, and perhaps which event or party that is of."""
        return is_plain(self.name) and {*meanings_of(self.name)} <= {self.meaning, "event", "party", "name"}

    @property
    def is_unique(self) -> bool:
        return self.variety == 1


def cells_of(table: pl.DataFrame, names: Sequence[str], cleaning: Cleaning) -> pl.DataFrame:
    """As short text, with null for a blank."""
    texts = (as_text_column(table.get_column(name), any_length=True).str.head(LETTERS_READ) for name in names)
    return pl.DataFrame([text.str.strip_chars().set(is_missing(text, cleaning.missing), None) for text in texts])


def shuffled(cells: pl.DataFrame) -> pl.DataFrame:
    """In an order that looks random, and is the same whatever order the rows and columns came in."""
    by = pl.DataFrame({str(place): cells.get_column(name) for place, name in enumerate(sorted(cells.columns))})
    order = by.select(pl.arg_sort_by(by.columns)).to_series().to_numpy()
    return cells[order[np.random.RandomState(0).permutation(len(order))]]


def worth_reading(table: pl.DataFrame, names: Sequence[str]) -> list[str]:
    """Reading has a fixed cost for each column, so a very wide table is cut to its most varied ones."""
    if len(names) <= MOST_READ:
        return list(names)
    kept = set(sorted(names, key=lambda name: (-table.get_column(name).n_unique(), name))[:MOST_READ])
    return [name for name in names if name in kept]


def read_columns(table: pl.DataFrame, names: Sequence[str], cleaning: Cleaning) -> list[Column]:
    offered = table_of(columns_of(table, names))
    cells = shuffled(cells_of(offered[sample_of(offered, ROWS_READ)], names, cleaning))
    columns = [_read(column, table.height) for column in cells]
    for at, (column, after) in enumerate(pairwise(columns)):
        if column.meaning == "amount" and after.meaning == "unit":  # a size, and not money
            columns[at] = replace(column, meanings=("quantity",))
        if column.meaning == "first" and not after.meanings and after.shape == "words" and after.variety > 0.3:
            is_taken = any(other.meaning == "last" or other.meanings == ("name",) for other in columns)
            columns[at + 1] = replace(after, meanings=() if is_taken else ("last",))
    return columns


def sample_of(table: pl.DataFrame, count: int) -> Ints:
    """Rows chosen by their content, so that their order changes nothing."""
    if table.height <= count:
        return np.arange(table.height)
    return np.argpartition(table.hash_rows().to_numpy(), count)[:count]


def _read(cells: pl.Series, rows: int) -> Column:
    if not len(filled := cells.drop_nulls()):
        return Column(cells.name, (), "empty", 0, 0)
    variety, sample = filled.n_unique() / len(filled), filled.head(CELLS_READ).to_list()
    shape = _shape(sample)
    if variety == 1 and shape in CODED - {"year"} and _counts_rows(filled, rows):
        shape = "counter"
    meanings = [meaning for meaning in meanings_of(cells.name) if shape in _SHAPES_OF.get(meaning, {shape})]
    # So many are the owners of pets or shops, and not the staff who own accounts.
    if "staff" in meanings and len(filled) > 40 and filled.n_unique() > min(len(filled) / 2, 2 * len(filled) ** 0.5):
        meanings.remove("staff")
    if not meanings and shape in ("words", "code") and _are_variants(pl.Series(sample)):
        meanings = ["variant"]
    length, decimals = median(map(len, sample)), median(len(cell.partition(".")[2]) for cell in sample)
    return Column(cells.name, tuple(meanings), shape, variety, len(filled) / len(cells), length, decimals)


def _are_variants(cells: pl.Series) -> bool:
    """Sizes or colours, which tell the variants of one product apart."""
    keys = normalize(cells)
    is_size = cells.str.contains(r"^\d+([.,]\d+)? ?\pL{1,5}$") | products.garment_sizes(keys).is_not_null()
    is_colour = (products.colours(keys).list.len() > 0) & (keys.str.count_matches(" ") < 3)
    return bool(is_size.sum() > MOST * len(cells) or is_colour.sum() > len(cells) / 2)


def _shape(cells: list[str]) -> str:
    def share(pattern: str) -> float:
        return sum(map(bool, map(re.compile(pattern).fullmatch, cells))) / len(cells)

    if shape := next((shape for shape, pattern in _PATTERNS.items() if share(pattern) > 0.95), None):
        return shape
    numbers = list(filter(None, map(_NUMBER.fullmatch, cells)))
    is_numeric = len(numbers) > MOST * len(cells)
    if is_numeric and 5 * sum(bool(number["cents"]) for number in numbers) > len(numbers):
        return "decimal"
    if is_numeric and (len(set(map(len, cells))) > 2 or max(map(len, cells)) < 5):
        return "integer"
    kind = kind_of(pl.Series(cells))
    if kind == "date":
        return "datetime" if share(r".*\d:\d\d.*") > 0.5 else "date"
    if kind in ("email", "phone"):
        return kind
    if is_numeric:  # a code has a fixed length, and a measurement has not
        return "code" if len(set(map(len, cells))) == 1 else "integer"
    if kind == "text" or share(r"(\S+ ){2,}[a-zа-я]\S*[.!?]") > 0.5:
        return "prose"
    return {"address": "street", "person": "words", "name": "words"}.get(kind, "code")


def _counts_rows(cells: pl.Series, rows: int) -> bool:
    """Whether distinct values are one prefix and a number, with few numbers left out."""
    parts = cells.str.extract_groups(r"^(?<prefix>\D*)(?<number>[0-9]{1,17})$").struct.unnest()
    if parts["number"].has_nulls() or parts["prefix"].n_unique() > 1:
        return False
    numbers = parts["number"].cast(pl.Int64).to_numpy()
    span = int(np.ptp(numbers)) + 1
    return span <= WIDEST_COUNTER * rows if len(numbers) >= FEWEST_COUNTED else span == rows and numbers.min() <= 1
