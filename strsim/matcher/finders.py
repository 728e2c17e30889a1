"""The two ways of finding a query's candidates in a table: by one measure, or automatically.

A finder never changes. `extended` makes a new one that shares the old one's index, and has a small one beside it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from strsim.arrays import Bools, Floats, Ints, slices
from strsim.core.criterion import Criterion
from strsim.index.base import Index
from strsim.index.shards import build_index
from strsim.matcher import linking
from strsim.matcher.block.vectors import Vectors
from strsim.matcher.edges import best_of_each
from strsim.matcher.likeness import Agreement, reasons, two_decimals
from strsim.matcher.linking import AutoTargets, Candidates
from strsim.matcher.prepare.fields import Cleaning, Field
from strsim.matcher.prepare.keys import distinct_keys
from strsim.matcher.prepare.measured import measured_values
from strsim.matcher.prepare.records import Records, keyed, prepare_sides, with_weights
from strsim.wording import counted

NEAR_TIE = 0.005  # in score, under a measure
RIVAL_SHARE = 0.75  # of the best candidate's chance, in the automatic mode
WORTH_LISTING = 0.02
RELATED = 0.12  # a likeness; below it a row is not even a miss
PAIRS_EXPLAINED_AT_ONCE = 20_000


class Hits(NamedTuple):
    """Pairs of a query's key and a target's key."""

    key_of_query: Ints
    left: Ints
    right: Ints
    scores: Floats
    closeness: Floats  # what candidates are ranked by, and what the finder's cut applies to
    alone: Floats  # the closeness that the pair would have with no rivals
    explain: Callable[[Ints], pl.Series]  # from positions among these pairs
    agreement: Callable[[Ints], Agreement] | None = None
    warnings: Sequence[str] = ()


class Request(NamedTuple):
    top: int | None = 1  # None: every candidate
    misses: bool = True
    one_to_one: bool = False


def _stacked(first: Ints, count: int, later: Ints) -> Ints:
    """The keys of a second segment's rows, numbered on from the first's."""
    return np.append(first, np.where(later < 0, -1, later + count))


@dataclass(frozen=True)
class MeasureFinder:
    """Exact: the best match by the measure is never missed."""

    criterion: Criterion
    cleaning: Cleaning
    key_of_row: Ints
    segments: tuple[tuple[int, Index], ...]  # each with the number of its first key
    workers: int | None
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
        return cls(criterion, cleaning, np.zeros(0, np.int32), (), workers, misses).extended(columns)

    def extended(self, columns: Sequence[pl.Series]) -> Self:
        keys = distinct_keys(measured_values(columns, self.criterion, self.cleaning), ordered=False)
        count = int(self.key_of_row.max(initial=-1)) + 1
        segment = (
            count,
            build_index(keys.values, self.criterion.widened() if self.misses else self.criterion, self.workers),
        )
        return replace(
            self, key_of_row=_stacked(self.key_of_row, count, keys.of_row), segments=(*self.segments, segment)
        )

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
                found = list(map(np.append, found, more))
                if request.top is not None and len(found[0]) > 2 * (request.top + 1) * len(keys):
                    kept = best_of_each(found[0], found[1], found[3], request.top + 1)
                    found = [column[kept] for column in found]
        left, right, scores, closeness = found
        name = criterion.measure.name
        return Hits(
            keys.of_row, left, right, scores, closeness, closeness, lambda at: f"{name} " + two_decimals(scores[at])
        )

    def verdicts(self, best: Floats, second: Floats) -> tuple[Bools, Bools]:
        """From the closeness of each row's two best: whether the best is taken, and whether it is a near tie."""
        tied = (second >= self.cut) & (second >= best - NEAR_TIE * (best < self.perfect))
        return best >= self.cut, tied

    def is_worth_listing(self, closeness: Floats, alone: Floats) -> Bools:
        return closeness >= self.cut


@dataclass(frozen=True)
class AutoFinder:
    fields: Sequence[Field]
    forms: Mapping[str, str]
    cleaning: Cleaning
    cut: float
    key_of_row: Ints
    segments: tuple[tuple[int, AutoTargets], ...]
    workers: int | None
    queries: Records | None = None  # if they were known from the start, they are judged together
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
        records = keyed(columns, chosen or fields, cleaning, forms)
        queries = None if asked is None else keyed(asked, chosen or fields, cleaning, forms)
        targets = AutoTargets(records if chosen else with_weights(records), queries, workers=workers)
        if not chosen:
            targets.learn_penalties(queries)
        cut = linking.THRESHOLD if threshold is None else threshold
        return cls(targets.fields, forms, cleaning, cut, records.of_row, ((0, targets),), workers, queries)

    def extended(self, columns: Sequence[pl.Series]) -> Self:
        records, count = keyed(columns, self.fields, self.cleaning, self.forms), self._keys
        segment = count, AutoTargets(records, None, self.segments[0][1].frequencies, self.workers)
        return replace(
            self, key_of_row=_stacked(self.key_of_row, count, records.of_row), segments=(*self.segments, segment)
        )

    @property
    def _keys(self) -> int:
        return sum(len(targets.records) for _, targets in self.segments)

    def find(self, columns: Sequence[pl.Series], request: Request) -> Hits:
        queries = self.queries if self.queries is not None else keyed(columns, self.fields, self.cleaning, self.forms)
        parts, same, sides, capped = [], [], [], 0
        for first, targets in self.segments:
            sides.append(targets.vectors_of(queries) if targets.asked is None else targets.asked)
            part, count = targets.search(queries, sides[-1], request.top or linking.MOST_CANDIDATES)
            same.append((queries.joined.gather(part.left) == targets.records.joined.gather(part.right)).to_numpy())
            parts.append(part._replace(right=part.right + first))
            capped += count
        found, is_same = Candidates._make(map(np.concatenate, zip(*parts, strict=True))), np.concatenate(same)
        chances = linking.chances(found, self._keys, together=self.queries is not None, one_to_one=request.one_to_one)
        has_same = np.isin(found.left, found.left[is_same])
        chances = np.where(is_same, 1, np.minimum(chances, np.where(has_same, 0.4, 0.9999))).round(4)
        alone = np.maximum(chances, linking.chances_alone(found, self._keys) * 0.9)
        related = (alone > WORTH_LISTING) | (found.likeness > RELATED)
        found, chances, alone = Candidates._make(part[related] for part in found), chances[related], alone[related]

        def agreement(at: Ints) -> Agreement:
            return self._agreement(sides, found.left[at], found.right[at])

        def explain(at: Ints) -> pl.Series:
            chunks = slices(len(at), PAIRS_EXPLAINED_AT_ONCE) or [slice(0)]
            return pl.concat(reasons(self.fields, agreement(at[part])) for part in chunks)

        warnings = [f"{counted(capped, 'row has', 'rows have')} only very common words, so their blocks were capped"]
        return Hits(
            queries.of_row, found.left, found.right, chances, chances, alone, explain, agreement, warnings[:capped]
        )

    def _agreement(self, sides: Sequence[Vectors], left: Ints, right: Ints) -> Agreement:
        parts, places = [], []
        for (first, targets), side in zip(self.segments, sides, strict=True):
            places.append(np.flatnonzero((right >= first) & (right < first + len(targets.records))))
            parts.append(targets.agreement(side, left[places[-1]], right[places[-1]] - first))
        order = np.argsort(np.concatenate(places))
        return Agreement._make(np.concatenate(part)[order] for part in zip(*parts, strict=True))

    def verdicts(self, best: Floats, second: Floats) -> tuple[Bools, Bools]:
        """Two rivals split the chance that one of them is right, so a near tie is judged by their sum."""
        tied = (second >= RIVAL_SHARE * best) & (best > linking.MOST_FOR_A_SIBLING)
        return best + np.where(tied & (second < best), second, 0) >= self.cut, tied

    def is_worth_listing(self, closeness: Floats, alone: Floats) -> Bools:
        return alone >= WORTH_LISTING


Finder = MeasureFinder | AutoFinder
