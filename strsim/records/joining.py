"""Matches the rows of one table to those of another."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import polars as pl

from strsim.arrays import Ints, pair_codes
from strsim.clusters import running_on
from strsim.errors import OptionError, check_choice
from strsim.matcher.calibration import informed_threshold
from strsim.matcher.decide.constraints import Constraints
from strsim.matcher.finders import AutoFinder, Finder, Hits, MeasureFinder, Request
from strsim.matcher.model import Model
from strsim.matcher.prepare.measured import settled
from strsim.records.choosing import Targets, choose, choose_one_to_one, offers_from
from strsim.records.column_pairs import ColumnPair, pair_columns, values_of
from strsim.records.decisions import Decisions, between_tables, read_decisions
from strsim.records.explaining import describe_fields, describe_threshold
from strsim.records.frames import like_input
from strsim.records.identities import row_ids
from strsim.records.inspection import Inspection, Side
from strsim.records.join_inspection import inspect_join
from strsim.records.join_table import HOW, join_table
from strsim.records.models import Rules, load_rules
from strsim.records.selection import exact_labels, on_either_side
from strsim.records.settings import Settings
from strsim.records.tables import as_table, as_text_column
from strsim.records.values import implied_kind, measured_columns, shown
from strsim.text.names import Names, as_list, find_columns
from strsim.wording import counted


@dataclass(frozen=True)
class JoinResult:
    table: Any  # a Polars frame, or a pandas one if the left table was
    matched: int
    ambiguous: int
    unmatched: int
    notes: list[str]  # what was compared, and how
    warnings: list[str]  # what was given up
    model: dict[str, Any] | None  # what the automatic mode chose, as it is saved
    _inspect: Callable[[], Inspection] = field(repr=False)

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
    as_: str | None = None,
    ngram: int = 2,
    weights: Sequence[int] | None = None,
    p: float = 2,
    center: float | None = None,
    normalize: str = "standard",
    missing: Iterable[str] | None = None,
    strict: bool = False,
    loose: bool = False,
    synonyms: Any = None,
    ignore_words: Iterable[str] | None = None,
    exact: Names = None,
    decisions: Any = None,
    model: Any = None,
    workers: int | None = None,
    executor: Any = None,
) -> JoinResult:
    """Each left row, then its best match in `right` or none.

    Under an explicit measure, `runner_up=False` spares the slower search below the threshold.

    >>> join(["OAK FARM LTD", "Ash Yard"], ["Elm Mill", "Oak Farm"]).table["value_right"].to_list()
    ['Oak Farm', None]
    """
    check_choice("how", how, HOW)
    check_top(top)
    tables = as_table(left), as_table(right)
    settings = Settings.parse(
        *(measure, threshold, max_distance, ngram, normalize, missing, strict, loose, synonyms, ignore_words),
        kind=implied_kind(as_, measure, tables[0], as_list(left_on) or columns),
        weights=weights,
        p=p,
        center=center,
    )
    id_columns, excluded = on_either_side(id, tables), on_either_side(exclude, tables)
    named = columns, left_on, right_on
    rules = None if model is None else load_rules(model, "join", settings, any(map(as_list, named)))
    if rules:
        settings = replace(settings, cleaning=rules.cleaning, threshold=rules.model.threshold)
        pairs, exact = [_found_again(pair, tables) for pair in rules.columns], [*rules.exact, *as_list(exact)]
    else:
        pairs = pair_columns(
            tables, *named, list(map(list.__add__, id_columns, excluded)), settings.cleaning, settings.kind
        )
    settings, asked, listed = _compared(tables, pairs, settings)

    def ids() -> tuple[pl.Series, pl.Series]:
        return row_ids(tables[0], next(iter(id_columns[0]), None)), row_ids(tables[1], next(iter(id_columns[1]), None))

    constraints, decided = Constraints(_exact_labels(tables, exact, settings)), Decisions()
    if decisions is not None:
        decided = read_decisions(decisions, *(both := ids()))
        constraints = between_tables(decided, *both, constraints.exact, one_to_one)

    wants_all = one_to_one or bool(constraints.exact) or decisions is not None
    finder: Finder
    with running_on(executor):
        if settings.criterion:
            finder = MeasureFinder.of(listed, settings.criterion, settings.cleaning, workers, runner_up)
        else:
            fields = rules.model.fields if rules else None
            finder = AutoFinder.of(listed, asked, settings.cleaning, settings.threshold, workers, fields)
        hits = finder.find(asked, Request(None if wants_all else top, runner_up, one_to_one))
    asked, listed = list(map(shown, asked)), list(map(shown, listed))
    if isinstance(finder, AutoFinder) and settings.threshold is None:
        finder = _informed(finder, hits, decided)
    targets, rows = Targets(finder, listed), tables[0].height
    offers = offers_from(hits, asked, targets, top, constraints, rotate=one_to_one)
    choice = choose_one_to_one(offers, hits, finder, rows) if one_to_one else choose(offers, finder, rows)

    notes, saved = [f"paired {'; '.join(map(str, pairs))}"], None
    if isinstance(finder, AutoFinder):
        notes += [*describe_fields(finder.fields, finder.field_shares, {}), describe_threshold(finder.cut)]
        chosen = Model(tuple(finder.fields), finder.cut)
        saved = Rules(
            "join", chosen, tuple(pairs), settings.cleaning, tuple(find_columns(exact, tables[0].columns))
        ).as_json()
    else:
        notes.append(f"compared by {settings.criterion}")
    notes, warnings = notes + decided.notes, [*hits.warnings, *decided.warnings]
    taken, tied = int((choice.best >= 0).sum()), int(choice.tied.sum())
    totals = {"matched": taken - tied, "ambiguous": tied, "unmatched": rows - taken}

    def inspect() -> Inspection:
        left_ids, right_ids = ids()
        sides = Side(left_ids, asked), Side(right_ids, listed)
        return inspect_join(finder, hits, offers, choice, sides, {"rows": rows} | totals, notes + warnings, decided)

    table, left_rows, right_rows = join_table(tables, targets, hits, offers, choice, how, top)
    table = like_input(table, [(left, tables[0].width, left_rows), (right, tables[1].width, right_rows)])
    return JoinResult(table, taken - tied, tied, rows - taken, notes, warnings, saved, cache(inspect))


def _compared(
    tables: tuple[pl.DataFrame, pl.DataFrame], pairs: Sequence[ColumnPair], settings: Settings
) -> tuple[Settings, list[pl.Series], list[pl.Series]]:
    sides = list(zip(tables, zip(*pairs, strict=True), strict=True))
    if settings.criterion is None or settings.kind == "text":
        asked, listed = (values_of(table, groups) for table, groups in sides)
        return settings, asked, listed
    columns = ([table.get_column(name) for group in groups for name in group] for table, groups in sides)
    asked, listed = (measured_columns(side, settings.criterion) for side in columns)
    criterion, (asked[0], listed[0]) = settled(settings.criterion, [asked[0], listed[0]])
    return replace(settings, criterion=criterion), asked, listed


def _found_again(pair: ColumnPair, tables: tuple[pl.DataFrame, pl.DataFrame]) -> ColumnPair:
    return ColumnPair._make(
        tuple(find_columns(names, table.columns)) for names, table in zip(pair, tables, strict=True)
    )


def _exact_labels(tables: tuple[pl.DataFrame, pl.DataFrame], exact: Names, settings: Settings) -> list[Ints]:
    """Over the left rows and then the right ones."""
    sides = (
        [as_text_column(table.get_column(name)).alias("") for name in find_columns(exact, table.columns)]
        for table in tables
    )
    return [exact_labels(pl.concat(both), settings.cleaning) for both in zip(*sides, strict=True)]


def _informed(finder: AutoFinder, hits: Hits, decided: Decisions) -> AutoFinder:
    left, right, same = decided.applied
    verdicts = pl.DataFrame({"pair": pair_codes(hits.key_of_query[left], finder.key_of_row[right]), "same": same})
    if not verdicts.height:
        return finder
    known = verdicts.join(pl.DataFrame({"pair": pair_codes(hits.left, hits.right), "chance": hits.scores}), "pair")
    return replace(finder, cut=informed_threshold(finder.cut, known["chance"].to_numpy(), known["same"].to_numpy()))
