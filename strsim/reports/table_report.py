"""The data behind the page on a `dedupe` or a `join`, for both the offline report and the live review."""

import zlib
from typing import Any

import numpy as np
import polars as pl

from strsim.matcher.prepare.keys import joined
from strsim.records.inputs.row_ids import spreadsheet_safe
from strsim.records.review.inspection import Inspection, Side
from strsim.runtime.arrays import Bools, Ints
from strsim.text.normalizing import normalize

MOST_ROWS, MOST_LIVE_ROWS = 15_000, 1500  # in one page. The live page asks the server for any others
MOST_ROWS_IN_A_GROUP, MOST_FOUND = 30, 200
LONGEST_CELL, MOST_COLUMNS, BINS = 300, 40, 40


def table_report(found: Inspection, *, live: bool = False, wanted: Ints | None = None) -> dict[str, Any]:
    """With `wanted`, the page lists only the groups of those left rows."""
    names = [[column.name for column in side.cells[:MOST_COLUMNS]] for side in found.sides]
    answers, room = found.decisions.answers, _Room(found, MOST_LIVE_ROWS if live else MOST_ROWS)
    room.take(*(rows[rows >= 0] for rows in found.decisions.rows))
    room.take(np.zeros(0, np.int64) if wanted is None else wanted, np.zeros(0, np.int64))
    # Questions and near misses may each fill a quarter of the page.
    sections = {
        name: _section(found, _about(found, pairs, wanted), room, share)
        for name, pairs, share in (
            ("questions", found.questions, 4),
            ("misses", found.misses, 4),
            ("taken", found.taken, 1),
        )
    }
    if not live:
        room.fill()
    ids = (spreadsheet_safe(answers[side]) for side in ("left_id", "right_id"))
    spellings = found.decisions.spellings
    return {
        "job": found.job,
        "live": live,
        "key": _fingerprint(found) if not live else "",
        "totals": found.totals,
        "notes": found.notes,
        "columns": [a if a == b else f"{a} / {b}" for a, b in zip(*names, strict=True)],
        "byValue": found.spellings is not None,
        "threshold": found.threshold,
        **_histogram(found),
        "alternatives": found.alternatives,
        "sections": sections,
        "rows": [
            rows_of(found, side, np.flatnonzero(marks)) for side, marks in enumerate(room.marks[: 1 + room.is_join])
        ],
        "rowsInAll": [len(side.ids) for side in found.sides],
        "decided": list(zip(*ids, answers["same"], strict=True)),
        "spellings": list(
            zip(spreadsheet_safe(pl.Series(list(spellings), dtype=pl.String)), spellings.values(), strict=True)
        ),
    }


def _fingerprint(found: Inspection) -> str:
    """Tells one report from another at the same path, so that the browser keeps their marks apart."""
    parts = (
        *(side.ids for side in found.sides),
        *found.decisions.answers.cast(pl.String),
        pl.Series([str(found.decisions.spellings)]),
    )
    return f"{zlib.crc32(' '.join(part.str.join(' ').item() for part in parts).encode()):08x}"


class _Room:
    """Which rows of each side are in the page. Both sides of a `dedupe` are the same rows."""

    def __init__(self, found: Inspection, size: int) -> None:
        self.is_join, self.size = found.job == "join", size
        left = np.zeros(len(found.sides[0].ids), np.bool_)
        self.marks: list[Bools] = [left, np.zeros(len(found.sides[1].ids), np.bool_) if self.is_join else left]

    @property
    def free(self) -> int:
        return max(self.size - sum(int(marks.sum()) for marks in self.marks[: 1 + self.is_join]), 0)

    def take(self, left: Ints, right: Ints) -> None:
        self.marks[0][left[: self.free]] = True
        self.marks[1][right[: self.free]] = True

    def take_groups(self, pairs: pl.DataFrame, share: int) -> pl.DataFrame:
        """The first groups, as far as they fit whole."""
        pairs, offset = pairs.head(self.size * MOST_ROWS_IN_A_GROUP), len(self.marks[0]) * self.is_join
        left, right = pairs["left"].to_numpy(), pairs["right"].to_numpy()
        is_first = (
            pl.Series(np.column_stack([left, right + offset]).ravel()).is_first_distinct().to_numpy().reshape(-1, 2)
        )
        used = np.cumsum((is_first & ~np.column_stack([self.marks[0][left], self.marks[1][right]])).sum(axis=1))
        fits = pl.col("used").max().over("group") <= min(self.free, self.size // share)
        pairs = pairs.with_columns(used=used).filter(fits).drop("used")
        self.marks[0][pairs["left"].to_numpy()] = self.marks[1][pairs["right"].to_numpy()] = True
        return pairs

    def fill(self) -> None:
        """Any room that is left goes to rows that only a search shows."""
        self.take(np.flatnonzero(~self.marks[0]), np.flatnonzero(~self.marks[1] & self.is_join))


def _about(found: Inspection, pairs: pl.DataFrame, wanted: Ints | None) -> pl.DataFrame:
    if wanted is None:
        return pairs
    is_wanted = pl.col("left").is_in(wanted.tolist()) | (pl.col("right").is_in(wanted.tolist()) & (found.job != "join"))
    return pairs.filter(is_wanted.any().over("group"))


def _section(found: Inspection, pairs: pl.DataFrame, room: _Room, share: int) -> dict[str, Any]:
    in_all, is_copy, copies = pairs["group"].n_unique(), pl.lit(False), pl.col("count") * 0
    if found.spellings is not None:  # the canonical row's line counts its copies
        values = found.sides[0].cells[0]
        is_copy = pl.lit(values.gather(pairs["left"]).eq_missing(values.gather(pairs["right"])))
        copies = pl.col("count") * is_copy
    pairs = pairs.with_columns(is_copy=is_copy, copies=copies).with_columns(
        pl.col("copies").sum().over("group"), lines=(~pl.col("is_copy")).sum().over("group")
    )
    pairs = found.explain(
        room.take_groups(pairs.filter(pl.int_range(pl.len()).over("group") < MOST_ROWS_IN_A_GROUP - 1), share)
    )
    other = pl.struct(pl.col("right").alias("row"), pl.col("score").round(4), "reason", "shares", "chosen", "count")
    spelling = pl.lit(None) if found.spellings is None else found.spellings.gather(pairs["left"])
    groups = (
        pairs.with_columns(anchor="left", spelling=spelling)
        .group_by("group", maintain_order=True)
        .agg(
            pl.col("label", "size", "anchor", "copies", "lines", "spelling").first(),
            others=other.filter(~pl.col("is_copy")),
        )
    )
    return {"groups": groups.drop("group").to_dicts(), "inAll": in_all}


def rows_of(found: Inspection, side: int, rows: Ints) -> dict[int, list[str]]:
    """By row number: the id, the outcome in words, and the cells."""
    ids, cells = found.sides[side]
    outcomes = found.describe(rows) if side == 0 else pl.repeat("", len(rows), eager=True)
    cut = (
        pl.when(pl.all().str.len_chars() > LONGEST_CELL).then(pl.all().str.head(LONGEST_CELL) + "…").otherwise(pl.all())
    )
    shown = pl.DataFrame(
        {str(at): column.gather(rows).fill_null("") for at, column in enumerate(cells[:MOST_COLUMNS])}
    ).select(cut)
    lines = shown.select(pl.concat_list(spreadsheet_safe(ids.gather(rows)), outcomes, pl.all())).to_series()
    return dict(zip(rows.tolist(), lines.to_list(), strict=True))


def searchable(side: Side) -> pl.Series:
    return normalize(joined([*side.cells, side.ids]))


def search(texts: pl.Series, query: str) -> Ints:
    """The rows that hold every word of the query, in any order, case or accents."""
    marks = pl.repeat(True, len(texts), eager=True)
    for word in normalize(pl.Series([query]))[0].split():
        marks &= texts.str.contains(word, literal=True)
    return marks.arg_true().to_numpy().astype(np.int64)


def _histogram(found: Inspection) -> dict[str, Any]:
    """Each score is in some bin, so the counts add up to the totals."""
    scores = [np.nan_to_num(own) for own in (found.taken_scores, found.miss_scores)]
    lowest = min(float(own.min(initial=1)) for own in scores)
    low = round(max(min(np.floor(lowest * 10) / 10, (found.threshold or 1) - 0.1, 0.9), 0), 2)
    taken, misses = (np.histogram(own.clip(low, 1), BINS, (low, 1))[0].tolist() for own in scores)
    return {"low": low, "histogram": {"taken": taken, "misses": misses}}
