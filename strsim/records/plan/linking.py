"""Links a sample of the rows of two tables through the columns whose whole values match best."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import polars as pl
from rapidfuzz import fuzz
from rapidfuzz.process import cdist

from strsim.matcher.decide.constraints import no_pairs
from strsim.matcher.prepare.fields import Cleaning
from strsim.matcher.prepare.keys import joined
from strsim.records.plan.agreement import Agreement, agreeing_form, are_alike
from strsim.records.plan.columns import DATED, NUMERIC, ROWS_READ, WORDY, Column, cells_of, sample_of
from strsim.records.plan.names import name_keys
from strsim.runtime.arrays import Bools, Ints, ranks_within
from strsim.text.dates import as_dates, in_days
from strsim.text.editing import sorted_items
from strsim.text.kinds import as_numbers
from strsim.text.normalizing import normalize

Group = tuple[Column, ...]  # columns that are read as one value
Anchor = tuple[Group, Group]
CERTAIN = 0.5  # a bonus that makes it needless to try other anchors
ROWS_ASKED, MOST_LINKS_OF_A_ROW, MOST_LINKS = 150, 200, 3000
UNLIKE, LINKED, WEAKLY_LINKED = 55, 85, 70  # ratios, of 100
ENOUGH_LINKED = 15
COMMON_WORD = 0.2  # a word in more of a column's values, such as "station", says nothing of which is meant
NEAR_DAYS, NEAR_SHARE, NEAR_DEGREES = 5, 0.05, 0.003
COORDINATE_DECIMALS = 3


class Links:
    """Pairs of a left row and a right row that are probably one thing. A party's row links to all of its rows."""

    def __init__(
        self, tables: Sequence[pl.DataFrame], anchor: Anchor | None, rows: Ints, asking: int, cleaning: Cleaning
    ) -> None:
        """`rows` is [side, link], in order of the rows of the side that is `asking`."""
        self._tables, self.anchor, self._cleaning = tables, anchor, cleaning
        self.shares: dict[Anchor, float] = {}  # of whole values that match, for each anchor that was tried
        asked, self._of_link = np.unique(rows[asking], return_inverse=True)
        self._rows, self._asked, self._asking = rows, len(asked), asking
        # The same links, each from the wrong row, show what agrees by chance.
        self._strangers = np.searchsorted(self._of_link, (self._of_link + 1 + self._asked // 2) % max(self._asked, 1))
        self._cells = cache(self._linked_cells)
        self.agreement = cache(self._agreement)

    def _linked_cells(self, side: int, column: Column) -> pl.Series:
        return cells_of(
            self._tables[side].get_column(column.name).gather(self._rows[side]).to_frame(),
            [column.name],
            self._cleaning,
        ).to_series()

    def _of_any_link(self, marks: Bools) -> Bools:
        return np.bincount(self._of_link, marks, self._asked) > 0

    def _agreement(self, a: Column, b: Column) -> Agreement:
        cells = [self._cells(0, a), self._cells(1, b)]
        filled = self._of_any_link((cells[0].is_not_null() & cells[1].is_not_null()).to_numpy())
        agree = self._of_any_link(_agree(a, b, *cells))
        cells[self._asking] = cells[self._asking].gather(self._strangers)
        by_chance = self._of_any_link(_agree(a, b, *cells)).sum() * (self._asked > 2)
        return Agreement(agree, filled, (by_chance + 0.1) / (filled.sum() + 2))

    def share_words(self, a: Column, b: Column) -> bool:
        ours, theirs = (
            set(normalize(self._cells(*at)).drop_nulls().str.extract_all(r"\p{Han}|\w+").explode())
            for at in enumerate((a, b))
        )
        return bool(ours & theirs) or min(len(ours), len(theirs)) < 20

    def _padded(self, side: int, columns: Sequence[Column]) -> pl.Series:
        return " " + joined([normalize(self._cells(side, column)) for column in columns]) + " "

    def share_contained(self, side: int, part: Column, whole: Column, parts: Sequence[Column]) -> float:
        """How often, beyond chance, a cell is words of the facing cell that the other `parts` do not have."""
        cells, wholes = pl.lit(self._padded(side, [part])), self._padded(1 - side, [whole])
        is_new = ~self._padded(side, parts).str.contains(cells, literal=True).fill_null(False)
        held, by_chance = (
            self._of_any_link((texts.str.contains(cells, literal=True) & is_new).fill_null(False).to_numpy()).sum()
            for texts in (wholes, wholes.gather(self._strangers))
        )
        return float(held - by_chance * (self._asked > 2)) / max(self._asked, 1)

    def place_within(self, side: int, part: Column, whole: Column) -> float:
        places = self._padded(1 - side, [whole]).str.find(pl.lit(self._padded(side, [part])), literal=True).drop_nulls()
        return float(places.to_numpy().mean()) if len(places) else 0.0


def _agree(a: Column, b: Column, left: pl.Series, right: pl.Series) -> Bools:
    """Two sources round and date things differently, so near values agree."""
    if a.shape in DATED and b.shape in DATED:
        ours, theirs = (in_days(as_dates(normalize(cells))) for cells in (left, right))
        return np.abs(ours - theirs) <= NEAR_DAYS
    if a.shape in NUMERIC and b.shape in NUMERIC:
        ours, theirs = (np.abs(as_numbers(cells).to_numpy()) for cells in (left, right))
        if a.meaning in ("latitude", "longitude") or min(a.decimals, b.decimals) >= COORDINATE_DECIMALS:
            return np.abs(ours - theirs) <= NEAR_DEGREES
        return np.abs(ours - theirs) <= NEAR_SHARE * ours * (
            a.meaning in (None, "price", "trait") and a.shape != "year"
        )
    return are_alike(agreeing_form(a.shape, left), agreeing_form(a.shape, right), a.shape in WORDY and b.shape in WORDY)


def best_links(left: pl.DataFrame, right: pl.DataFrame, choices: Mapping[Anchor, float], cleaning: Cleaning) -> Links:
    """`choices` are the anchors to try, each with a bonus. The rows of the shorter table are sought in the other."""
    tables, asking = (left, right), int(right.height < left.height)

    @cache
    def asked(group: Group) -> pl.DataFrame:
        names = [column.name for column in group]
        rows = sample_of(tables[asking].get_column(names[-1]).to_frame(), ROWS_READ)
        keys = _keys(tables[asking], rows, group, cleaning).unique("key", keep="first", maintain_order=True).sort("key")
        return keys.gather_every(keys.height // ROWS_ASKED + 1)

    def listed(group: Group, wanted: pl.Series) -> pl.DataFrame:
        table = tables[1 - asking]
        if table.height <= ROWS_READ:
            return whole(group)
        # In a long table, only the rows that hold the longest word of a value that is sought.
        words = wanted.str.split(" ").list.eval(pl.element().sort_by(pl.element().str.len_bytes())).list.last()
        texts = joined([table.get_column(column.name).cast(pl.String) for column in group])
        found = texts.str.extract_many(words.unique().implode(), ascii_case_insensitive=True).list.first()
        rarity = found.to_frame("word").select(pl.len().over("word")).to_series().to_numpy()
        rows = np.flatnonzero(found.is_not_null().to_numpy())
        return _keys(table, rows[np.argsort(rarity[rows], kind="stable")[:ROWS_READ]], group, cleaning)

    @cache
    def whole(group: Group) -> pl.DataFrame:
        return _keys(tables[1 - asking], np.arange(tables[1 - asking].height), group, cleaning)

    def tried(anchor: Anchor) -> tuple[float, Ints]:
        ours = asked(anchor[asking])
        if not ours.height or not (theirs := listed(anchor[1 - asking], ours["key"])).height:
            return 0.0, no_pairs()
        share, links = _matched(ours, theirs, anchor[0][0].shape in WORDY)
        return share, links[::-1] if asking else links

    best, found, shares = 0.0, Links(tables, None, no_pairs(), asking, cleaning), {}
    for anchor in sorted(choices, key=lambda anchor: -choices[anchor]):
        # A country matches whole in both tables, but it does not say which row is meant.
        weight, bonus = max(column.variety for group in anchor for column in group) ** 0.5, choices[anchor]
        if weight + bonus > best:
            shares[anchor], links = tried(anchor)
            if (merit := shares[anchor] * weight) + bonus > best and (merit > 0.05 or bonus > 0.25):
                best, found = merit + bonus + (bonus >= CERTAIN), Links(tables, anchor, links, asking, cleaning)
    found.shares = shares
    return found


def _keys(table: pl.DataFrame, rows: Ints, group: Group, cleaning: Cleaning) -> pl.DataFrame:
    is_name = len(group) > 1 or group[0].meaning in (None, "name", "party")
    names = [column.name for column in group]
    cells = cells_of(pl.DataFrame([table.get_column(name).gather(rows) for name in names]), names, cleaning)
    if group[0].shape not in WORDY:
        return pl.DataFrame({"row": rows, "key": agreeing_form(group[0].shape, cells.to_series())}).drop_nulls()
    if is_name:
        keys = name_keys(cells, names, cleaning)
    else:  # several times as fast
        keys = sorted_items(normalize(cells.to_series()).str.split(" ")).list.join(" ").alias("key")
    words = (distinct := keys.drop_nulls().unique()).str.split(" ").list.unique().explode().value_counts()
    common = words["key"].filter(words["count"] > max(COMMON_WORD * len(distinct), 5))
    rare = keys.str.split(" ").list.eval(pl.element().filter(~pl.element().is_in(common.implode()))).list.join(" ")
    return pl.DataFrame({"row": rows, "key": rare.zip_with(rare != "", keys)}).drop_nulls()


def _matched(ours: pl.DataFrame, theirs: pl.DataFrame, is_wordy: bool) -> tuple[float, Ints]:
    """How well our whole values are found among theirs, from 0 to 1, and the links: [our row, their row]."""
    if is_wordy:
        values = theirs["key"].unique().sort()
        ratios = cdist(ours["key"].to_list(), values.to_list(), scorer=fuzz.ratio, score_cutoff=UNLIKE, dtype=np.uint8)
        best, ours = ratios.max(axis=1), ours.with_columns(key=values.gather(ratios.argmax(axis=1)))
    else:
        best = 100 * ours["key"].is_in(theirs["key"].implode()).to_numpy()
    share = float((((np.maximum(best, UNLIKE) - UNLIKE) / (100 - UNLIKE)) ** 2).mean())
    least = LINKED if (best >= LINKED).sum() >= min(ENOUGH_LINKED, len(best) / 2) else WEAKLY_LINKED
    links = (
        ours.filter(best >= least).join(theirs, "key").sort("row", "row_right").drop("key").to_numpy().astype(np.int64)
    )
    return share, links[ranks_within(links[:, 0]) < MOST_LINKS_OF_A_ROW][:MOST_LINKS].T
