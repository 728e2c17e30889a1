"""The two ways of finding a query's candidates in a table: by one measure, or automatically.

A finder never changes. `extended` makes a new one that shares the old one's index, and has a small one beside it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np
import polars as pl

from strsim.arrays import Bools, Floats, Ints
from strsim.core.criterion import Criterion
from strsim.index.base import Index
from strsim.index.shards import build_index
from strsim.matcher.edges import Edges, best_of_each
from strsim.matcher.prepare.fields import Cleaning, Field
from strsim.matcher.prepare.keys import distinct_keys
from strsim.matcher.prepare.measured import measured_values
from strsim.matcher.prepare.records import keyed, prepare_sides, with_weights
from strsim.matcher.score.networks import chance
from strsim.matcher.score.pairs import Rated
from strsim.matcher.score.reasons import Verdicts, phrase_numbers, reasons, two_decimals
from strsim.matcher.score.rivals import AllRivals, OwnRivals
from strsim.matcher.score.scoring import ALMOST_SURE
from strsim.matcher.targets import MOST_CANDIDATES, Asked, AutoTargets
from strsim.text.one_value import OneValue
from strsim.wording import counted

THRESHOLD = 0.45
NEAR_TIE = 0.005  # in score, under a measure
RIVAL_SHARE = 0.75  # of the best candidate's chance, in the automatic mode
WORTH_LISTING = 0.02
RELATED = 0.12  # a cosine; below it a row is not even a miss
MOST_BESIDE_THE_SAME = 0.4  # the chance of a row whose rival is identical to the query


class Hits(NamedTuple):
    """Pairs of a query's key and a target's key."""

    key_of_query: Ints
    left: Ints
    right: Ints
    scores: Floats
    closeness: Floats  # what candidates are ranked by, and what the finder's cut applies to
    alone: Floats  # the closeness that the pair would have with no rivals
    explain: Callable[[Ints], pl.Series]  # from positions among these pairs
    shares: Callable[[Ints], Floats] | None = None  # [pair, field]: each one's share of the evidence
    warnings: Sequence[str] = ()


class Request(NamedTuple):
    top: int | None = 1  # None: every candidate
    misses: bool = True
    one_to_one: bool = False


Segment = TypeVar("Segment")


@dataclass(frozen=True)
class _Segmented(Generic[Segment]):
    cleaning: Cleaning
    key_of_row: Ints
    keys: int  # including those whose rows have been removed
    segments: tuple[tuple[int, Segment], ...]  # each with the number of its first key
    workers: int | None

    @cached_property
    def alive(self) -> Bools | None:
        """Marks the keys that still have a row, unless all do."""
        marks = np.bincount(self.key_of_row + 1, minlength=self.keys + 1)[1:] > 0
        return None if marks.all() else marks

    def keeping(self, rows: Bools) -> Self:
        return replace(self, key_of_row=self.key_of_row[rows])

    def _with(self, segment: Segment, key_of_row: Ints, keys: int) -> Self:
        stacked = np.append(self.key_of_row, np.where(key_of_row < 0, -1, key_of_row + self.keys))
        return replace(self, key_of_row=stacked, keys=self.keys + keys, segments=(*self.segments, (self.keys, segment)))


@dataclass(frozen=True)
class MeasureFinder(_Segmented[Index]):
    """Exact: the best match by the measure is never missed."""

    criterion: Criterion
    misses: bool  # whether the index is tuned for finding near misses too

    @classmethod
    def of(
        cls,
        columns: Sequence[pl.Series],
        criterion: Criterion,
        cleaning: Cleaning,
        workers: int | None,
        misses: bool = False,
    ) -> Self:
        return cls(cleaning, np.zeros(0, np.int32), 0, (), workers, criterion, misses).extended(columns)

    def extended(self, columns: Sequence[pl.Series]) -> Self:
        keys = distinct_keys(measured_values(columns, self.criterion, self.cleaning), ordered=False)
        index = build_index(keys.values, self.criterion.widened() if self.misses else self.criterion, self.workers)
        return self._with(index, keys.of_row, len(keys))

    @property
    def cut(self) -> float:
        return self.criterion.cut

    @property
    def perfect(self) -> float:
        return 1 if self.criterion.max_distance is None else 0

    def find(self, columns: Sequence[pl.Series], request: Request) -> Hits:
        keys = distinct_keys(measured_values(columns, self.criterion, self.cleaning), ordered=False)
        criterion = self.criterion.widened() if request.misses else self.criterion
        found: list[np.ndarray] = [np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0), np.zeros(0)]
        for first, index in self.segments:
            for near in index.with_criterion(criterion).stream(keys.values):
                more = near.left, near.right + first, near.scores, near.closeness(criterion)
                kept = slice(None) if self.alive is None else self.alive[more[1]]
                found = [np.append(old, new[kept]) for old, new in zip(found, more, strict=True)]
                if request.top is not None and len(found[0]) > 2 * (request.top + 1) * len(keys):
                    best = best_of_each(found[0], found[1], found[3], request.top + 1)
                    found = [column[best] for column in found]
        left, right, scores, closeness = found
        name = criterion.measure.name
        return Hits(
            keys.of_row, left, right, scores, closeness, closeness, lambda at: f"{name} " + two_decimals(scores[at])
        )

    def verdicts(self, best: Floats, second: Floats, are_rivals: Bools) -> tuple[Bools, Bools]:
        """From the closeness of each row's two best: whether the best is taken, and whether it is a near tie."""
        tied = (second >= self.cut) & (second >= best - NEAR_TIE * (best < self.perfect))
        return best >= self.cut, tied

    def is_worth_listing(self, closeness: Floats, alone: Floats) -> Bools:
        return closeness >= self.cut


@dataclass(frozen=True)
class AutoFinder(_Segmented[AutoTargets]):
    fields: Sequence[Field]
    forms: Mapping[str, str]
    cut: float
    key_of_query: Ints | None = None  # if the queries were known from the start, they are judged together
    perfect = 1

    @classmethod
    def of(
        cls,
        columns: Sequence[pl.Series],
        asked: Sequence[pl.Series] | None,
        cleaning: Cleaning,
        threshold: float | None,
        workers: int | None,
        chosen: Sequence[Field] | None = None,
    ) -> Self:
        fields, forms = prepare_sides([columns] if asked is None else [asked, columns], cleaning)
        records = with_weights(keyed(columns, chosen or fields, cleaning, forms))
        queries = None if asked is None else keyed(asked, records.fields, cleaning, forms)
        segments, cut = ((0, AutoTargets(records, queries, workers)),), THRESHOLD if threshold is None else threshold
        known = None if queries is None else queries.of_row
        return cls(cleaning, records.of_row, len(records), segments, workers, records.fields, forms, cut, known)

    def extended(self, columns: Sequence[pl.Series]) -> Self:
        records = keyed(columns, self.fields, self.cleaning, self.forms)
        return self._with(AutoTargets(records, None, self.workers, self.segments[0][1]), records.of_row, len(records))

    def on(self, workers: int | None) -> Self:
        """For a finder that has just been restored, and that nothing else uses yet."""
        for _, targets in self.segments:
            targets.workers = workers
        return replace(self, workers=workers)

    @property
    def field_shares(self) -> list[float]:
        return self.segments[0][1].profile.shares.tolist()

    @cached_property
    def _one_value(self) -> OneValue:
        return OneValue(self.fields[0].kind, self.cleaning.forms, self.forms, self.cleaning.missing)

    def asking(self, columns: Sequence[pl.Series]) -> tuple[Ints, list[Asked]]:
        """Each query's key, and the queries as each segment needs them."""
        if self.key_of_query is not None:
            return self.key_of_query, [targets.known for _, targets in self.segments if targets.known]
        is_one = len(columns) == len(columns[0]) == 1 and self.cleaning.normalize == "standard"
        if is_one and (text := self._one_value.form(columns[0][0] or "")):
            return np.zeros(1, np.int32), [targets.asking_one(text) for _, targets in self.segments]
        queries = keyed(columns, self.fields, self.cleaning, self.forms)
        return queries.of_row, [targets.asking(queries) for _, targets in self.segments]

    def find(self, columns: Sequence[pl.Series], request: Request) -> Hits:
        key_of_query, sides = self.asking(columns)
        near, rated, is_same, capped = self._rated(sides, request.top or MOST_CANDIDATES)
        first = self.segments[0][1]
        rivals = OwnRivals(near, rated, self.keys)
        if self.key_of_query is not None:
            rivals = AllRivals(near, rated, self.keys, len(sides[0].places), first.profile.shares, request.one_to_one)
        chances = np.minimum(rivals.chances(first.rater.weights), ALMOST_SURE)
        if is_same.any():
            beaten = np.bincount(near.left, is_same)[near.left] > 0
            chances = np.where(is_same, 1, np.where(beaten, np.minimum(chances, MOST_BESIDE_THE_SAME), chances))
        alone = np.maximum(chances, np.minimum(chance(rated.strengths), ALMOST_SURE))
        related = (alone > WORTH_LISTING) | (near.scores > RELATED)
        left, right, chances, alone = near.left[related], near.right[related], chances[related].round(4), alone[related]

        def explain(at: Ints) -> pl.Series:
            numbers = [
                phrase_numbers(self._verdicts(sides, left[at[part]], right[at[part]]))
                for part in first.rater.chunks(len(at))
            ]
            return reasons([field.name for field in self.fields], np.concatenate(numbers))

        def shares(at: Ints) -> Floats:
            return self._verdicts(sides, left[at], right[at]).shares

        warnings = [f"{counted(capped, 'row has', 'rows have')} only very common words, so their blocks were capped"]
        return Hits(key_of_query, left, right, chances, chances, alone, explain, shares, warnings[:capped])

    def _rated(self, sides: Sequence[Asked], top: int) -> tuple[Edges, Rated, Bools, int]:
        """The candidates of all segments in order of their queries, which are identical, and the queries capped."""
        found, capped = [], 0
        for (first, targets), asked in zip(self.segments, sides, strict=True):
            near, count = targets.candidates(asked, top, None if self.alive is None else self.alive[first:])
            found.append((near._replace(right=near.right + first), *targets.rate(asked, near)))
            capped += count
        if len(found) == 1:
            return *found[0], capped
        columns = [
            np.concatenate(parts) for parts in zip(*((*near, *rated, same) for near, rated, same in found), strict=True)
        ]
        order = np.argsort(columns[0], kind="stable")
        left, right, cosines, *rest, is_same = (column[order] for column in columns)
        return Edges(left, right, cosines), Rated._make(rest), is_same, capped

    def _verdicts(self, sides: Sequence[Asked], left: Ints, right: Ints) -> Verdicts:
        parts, places, shown = [], [], list(range(len(self.fields)))
        for (first, targets), asked in zip(self.segments, sides, strict=True):
            places.append(own := np.flatnonzero((right >= first) & (right < first + len(targets))))
            parts.append(targets.rater.asking(asked.queries).verdicts(left[own], right[own] - first, shown)[:2])
        order = np.argsort(np.concatenate(places))
        features, votes = (np.concatenate(part)[order] for part in zip(*parts, strict=True))
        return Verdicts(features, votes, shown)

    def verdicts(self, best: Floats, second: Floats, are_rivals: Bools) -> tuple[Bools, Bools]:
        """Two rivals split the chance that one of them is right, so a near tie is judged by their sum."""
        tied = second >= RIVAL_SHARE * best
        return best + np.where(tied & are_rivals, second, 0) >= self.cut, tied

    def is_worth_listing(self, closeness: Floats, alone: Floats) -> Bools:
        return alone >= WORTH_LISTING


Finder = MeasureFinder | AutoFinder
