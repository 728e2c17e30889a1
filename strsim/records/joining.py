"""Matches the rows of one table to those of another."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl

from strsim.errors import OptionError, check_choice
from strsim.matcher.constraints import Constraints
from strsim.matcher.finders import AutoFinder, Finder, MeasureFinder, Request
from strsim.records.choosing import Targets, choose, choose_one_to_one, offers_from
from strsim.records.column_pairs import pair_columns, values_of
from strsim.records.explaining import describe_fields
from strsim.records.join_table import HOW, join_table
from strsim.records.selection import exact_labels, on_either_side
from strsim.records.settings import Settings
from strsim.records.tables import as_table, as_text_column
from strsim.text.names import Names, find_columns
from strsim.wording import counted


@dataclass(frozen=True)
class JoinResult:
    table: pl.DataFrame
    matched: int
    ambiguous: int
    unmatched: int
    notes: list[str]  # what was compared, and how
    warnings: list[str]  # what was given up

    @property
    def summary(self) -> str:
        rows = counted(self.matched + self.ambiguous + self.unmatched, "row")
        return f"{rows}: {self.matched:,} matched, {self.ambiguous:,} ambiguous, {self.unmatched:,} unmatched"


def check_top(top: int) -> None:
    if top < 1:
        raise OptionError(f"top must be 1 or more, not {top}")


def join(
    left: Any,
    right: Any,
    columns: Names = None,
    *,
    left_on: Names = None,
    right_on: Names = None,
    exclude: Names = None,
    id: str | None = None,
    how: str = "left",
    top: int = 1,
    one_to_one: bool = False,
    runner_up: bool = True,
    measure: str = "auto",
    threshold: float | None = None,
    max_distance: float | None = None,
    ngram: int = 2,
    normalize: str = "standard",
    missing: Iterable[str] | None = None,
    strict: bool = False,
    loose: bool = False,
    synonyms: Any = None,
    ignore_words: Iterable[str] | None = None,
    exact: Names = None,
    workers: int | None = None,
) -> JoinResult:
    """Each left row, then its best match in `right` or none.

    Under an explicit measure, `runner_up=False` spares the slower search below the threshold.

    >>> join(["OAK FARM LTD", "Ash Yard"], ["Elm Mill", "Oak Farm"]).table["value_right"].to_list()
    ['Oak Farm', None]
    """
    check_choice("how", how, HOW)
    check_top(top)
    settings = Settings.parse(
        measure, threshold, max_distance, ngram, normalize, missing, strict, loose, synonyms, ignore_words
    )
    tables = as_table(left), as_table(right)
    ids, excluded = on_either_side(id, tables), on_either_side(exclude, tables)
    pairs = pair_columns(tables, columns, left_on, right_on, list(map(list.__add__, ids, excluded)), settings.cleaning)
    asked, listed = (
        values_of(tables[0], [pair.left for pair in pairs]),
        values_of(tables[1], [pair.right for pair in pairs]),
    )
    must_agree = zip(*(find_columns(exact, table.columns) for table in tables), strict=True)
    both = (
        pl.concat(as_text_column(t.get_column(n)).alias("") for t, n in zip(tables, names, strict=True))
        for names in must_agree
    )
    rules = Constraints([exact_labels(values, settings.cleaning) for values in both])

    finder: Finder
    notes = [f"paired {'; '.join(map(str, pairs))}"]
    if settings.criterion:
        finder = MeasureFinder.of(listed, settings.criterion, settings.cleaning, workers, runner_up)
        notes.append(f"compared by {settings.criterion}")
    else:
        finder = AutoFinder.of(listed, asked, settings.cleaning, settings.threshold, workers)
        notes += [*describe_fields(finder.fields, {}), f"threshold {finder.cut:g}, as the chance of a match"]
    hits = finder.find(asked, Request(None if one_to_one or rules.exact else top, runner_up, one_to_one))
    targets = Targets(finder, listed)
    offers = offers_from(hits, asked, targets, top, rules, rotate=one_to_one)
    rows = tables[0].height
    choice = choose_one_to_one(offers, hits, finder, rows) if one_to_one else choose(offers, finder, rows)

    table, _ = join_table(tables, targets, hits, offers, choice, how, top)
    taken, tied = int((choice.best >= 0).sum()), int(choice.tied.sum())
    return JoinResult(table, taken - tied, tied, rows - taken, notes, list(hits.warnings))
