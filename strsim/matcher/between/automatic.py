"""Finds and scores the candidates of a query in the automatic mode."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import polars as pl

from strsim.matcher.between.finder import Hits, Request, SegmentedFinder
from strsim.matcher.between.targets import MOST_CANDIDATES, Asked, AutoTargets
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.distinct_records import Records, keyed, prepare_sides
from strsim.matcher.prepare.fields import Cleaning, Field, unit_columns, with_units
from strsim.matcher.prepare.keys import Keys
from strsim.matcher.score._difference_kernels import SPELLING
from strsim.matcher.score.conflicts import RULED_OUT, Pairs, objections, without_conflicts
from strsim.matcher.score.learning import Differences, logit
from strsim.matcher.score.networks import chance
from strsim.matcher.score.pairs import PairScores
from strsim.matcher.score.reasons import ColumnEvidence, phrase_numbers, reasons
from strsim.matcher.score.rivals import AllRivals, OwnRivals
from strsim.matcher.score.scoring import HIGHEST_CHANCE
from strsim.matcher.summaries import describe_threshold
from strsim.matcher.warming import compile_for
from strsim.runtime.arrays import Bools, Floats, Ints, pair_codes
from strsim.text.kinds import WORDY_KINDS
from strsim.text.word_forms import WordCleaner
from strsim.wording import counted

THRESHOLD = 0.45  # F1 is highest when the threshold is about half of the F1 reached
CLEANED_ONE_BY_ONE = 100  # queries. For so few, plain Python is quicker than Polars
TIE_SHARE = 0.75  # a match is ambiguous if the second best has this share of its chance
LEAST_CHANCE_LISTED = 0.02  # by `top`; a lower chance is noise to a reader
RELATED = 0.12  # the least cosine of a row that is shown as a nearest miss
MOST_AGAINST_EXACT_MATCH = 0.4  # under the threshold, so that a row identical to the query always wins


@dataclass(frozen=True)
class AutoFinder(SegmentedFinder[AutoTargets]):
    fields: Sequence[Field]
    forms: Mapping[str, str]
    sized: Sequence[tuple[int, int]]  # the places of each field of numbers whose units are in another, and of that one
    key_of_query: Ints | None = None  # set in a `join`, where the queries are scored together

    scores_are_chances = prefers_typed_value = is_slow_to_build = True
    targets_type: ClassVar[type[AutoTargets]] = AutoTargets

    @classmethod
    def of(
        cls,
        columns: Sequence[pl.Series],
        asked: Sequence[pl.Series] | None,
        cleaning: Cleaning,
        threshold: float | None,
        workers: int | None,
    ) -> Self:
        sized = unit_columns(columns)
        columns, asked = with_units(columns, sized), asked and with_units(asked, sized)
        (*sides, records), forms = prepare_sides([columns] if asked is None else [asked, columns], cleaning, workers)
        queries = sides[0] if sides else None
        compile_for(max(records, queries or records, key=len), workers)
        segments, cutoff = (
            ((0, cls.targets_type(records, queries, workers)),),
            THRESHOLD if threshold is None else threshold,
        )
        known = None if queries is None else queries.of_row
        return cls(
            cleaning, records.of_row, len(records), segments, workers, cutoff, records.fields, forms, sized, known
        )

    def extended(self, columns: Sequence[pl.Series]) -> Self:
        records = keyed(with_units(columns, self.sized), self.fields, self.cleaning, self.forms)
        return self._with(AutoTargets(records, None, self.workers, self.segments[0][1]), records.of_row, len(records))

    def with_workers(self, workers: int | None) -> Self:
        """This changes the shared segments, so call it only on a finder that has just been loaded."""
        for _, targets in self.segments:
            targets.workers = workers
        return replace(self, workers=workers)

    @property
    def perfect(self) -> float:
        return 1

    @property
    def model_fields(self) -> Sequence[Field]:
        return self.fields

    @property
    def notes(self) -> list[str]:
        return [describe_threshold(self.cutoff)]

    def as_chances(self, closeness: Floats) -> Floats:
        return closeness

    @cached_property
    def _single_value(self) -> WordCleaner:
        return self.cleaning.of_words(self.fields[0].kind, self.forms)

    def asking(self, columns: Sequence[pl.Series]) -> tuple[Ints, list[Asked]]:
        """Each query's key, and the queries as each segment needs them."""
        if self.key_of_query is not None:
            return self.key_of_query, [targets.known for _, targets in self.segments if targets.known]
        is_few = len(columns) == 1 and 0 < len(columns[0]) <= CLEANED_ONE_BY_ONE
        texts = [self._plain_form(value or "") for value in columns[0].to_list()] if is_few else [""]
        if len(texts) == 1 and texts[0]:
            return self._asking_one(texts[0])
        if all(texts):
            distinct, of_row = np.unique(texts, return_inverse=True)
            queries = Records.of(self.fields, [Keys(pl.Series(distinct.tolist()), of_row.astype(np.int32))])
        else:
            queries = keyed(with_units(columns, self.sized), self.fields, self.cleaning, self.forms)
        return queries.of_row, [targets.asking(queries) for _, targets in self.segments]

    def _asking_one(self, text: str) -> tuple[Ints, list[Asked]]:
        return np.zeros(1, np.int32), [targets.asking_one(text) for _, targets in self.segments]

    @cached_property
    def _has_plain_words(self) -> bool:
        """Whether its one column holds words with no rule of their own. A `Lookup` then skips `conflicts`."""
        field, *others = self.fields
        return not others and field.kind in WORDY_KINDS and field.subkind.name in ("", "organisation")

    def _plain_form(self, value: str) -> str:
        """Empty if the value must be cleaned as a column is."""
        is_plain = self._has_plain_words and not self.cleaning.patterns
        return (is_plain and self._single_value.of_value(value)) or ""

    def find_one(self, value: str, request: Request) -> Hits:
        text = self._plain_form(value)
        return self._find(*self._asking_one(text), request) if text else super().find_one(value, request)

    def find(self, columns: Sequence[pl.Series], request: Request) -> Hits:
        return self._find(*self.asking(columns), request)

    def _find(self, key_of_query: Ints, sides: Sequence[Asked], request: Request) -> Hits:
        near, pair_scores, is_same, floors, capped = self.pair_scores(sides, request.top or MOST_CANDIDATES)
        first = self.segments[0][1]
        pair_scores = pair_scores._replace(logits=self._without_conflicts(sides, near, pair_scores.logits))
        if self.key_of_query is None:
            rivals = OwnRivals(near, pair_scores, self.keys)
        else:
            rivals = AllRivals(
                near, pair_scores, self.keys, len(sides[0].places), first.profile.shares, request.one_to_one
            )
        chances = np.minimum(rivals.chances(first.weights, self.workers), HIGHEST_CHANCE)
        del rivals
        if np.count_nonzero(floors):
            chances = _raised(near.left, chances, np.minimum(floors, HIGHEST_CHANCE))
        chances[pair_scores.logits == RULED_OUT] = 0
        if np.count_nonzero(is_same):
            beaten = np.bincount(near.left, is_same)[near.left] > 0
            chances = np.where(is_same, 1, np.where(beaten, np.minimum(chances, MOST_AGAINST_EXACT_MATCH), chances))
        alone = np.maximum(chances, np.minimum(chance(pair_scores.logits), HIGHEST_CHANCE))
        # A reader expects to see a row that differs only in spelling, even if both are real words.
        alone[(alone < LEAST_CHANCE_LISTED) & (pair_scores.differences == SPELLING).all(axis=1)] = LEAST_CHANCE_LISTED
        related = (alone >= LEAST_CHANCE_LISTED) | (near.scores > RELATED)
        left, right, chances, alone = near.left[related], near.right[related], chances[related].round(4), alone[related]

        def explain(at: Ints) -> pl.Series:
            return self.reasons(sides, left[at], right[at], chances[at])

        def shares(at: Ints) -> Floats:
            return self._column_evidence(sides, left[at], right[at]).shares

        def differences_of(at: Ints) -> Differences:
            swaps = pair_scores.swaps[related]
            return Differences.joined(
                Differences.of(
                    *self._column_evidence(sides, left[places], right[places])[:2],
                    swaps[places],
                    logit(chances[places]),
                )
                for places in (at[part] for part in first.scorer.chunks(len(at)))
            )

        warnings = [f"{counted(capped, 'row has', 'rows have')} only very common words, so their blocks were capped"]
        return Hits(
            key_of_query, left, right, chances, chances, alone, explain, shares, warnings[:capped], differences_of
        )

    def reasons(self, sides: Sequence[Asked], left: Ints, right: Ints, chances: Floats) -> pl.Series:
        parts = self.segments[0][1].scorer.chunks(len(left))
        numbers = np.concatenate([phrase_numbers(self._column_evidence(sides, left[at], right[at])) for at in parts])
        said = pl.repeat(None, len(left), dtype=pl.String, eager=True)
        for places, pairs in self._by_segment(sides, left, right):
            said.scatter(places, objections(pairs, numbers[places], chances[places] == 0))
        return reasons(dict(enumerate(field.name for field in self.fields)), numbers, said)

    def _by_segment(self, sides: Sequence[Asked], left: Ints, right: Ints) -> Iterator[tuple[Ints, Pairs]]:
        if self.key_of_query is not None or not self._has_plain_words:
            for (first, targets), asked in zip(self.segments, sides, strict=True):
                places = np.flatnonzero((right >= first) & (right < first + len(targets)))
                yield places, targets.pairs(asked, left[places], right[places] - first)

    def _without_conflicts(self, sides: Sequence[Asked], near: Edges, logits: Floats) -> Floats:
        for places, pairs in self._by_segment(sides, near.left, near.right):
            logits[places] = without_conflicts(pairs, logits[places])
        return logits

    def pair_scores(self, sides: Sequence[Asked], top: int) -> tuple[Edges, PairScores, Bools, Floats, int]:
        """The candidates of all segments, by query.

        Also marks the identical pairs, gives each pair's least chance, and counts the capped queries.
        """
        found, capped = [], 0
        for (first, targets), asked in zip(self.segments, sides, strict=True):
            by_name = targets.by_name(asked)
            near, count = targets.candidates(asked, top, None if self.alive is None else self.alive[first:], by_name)
            floors = np.zeros(len(near.left), np.float32)
            if len(by_name.left):
                codes = pair_codes(near.left, near.right), pair_codes(by_name.left, by_name.right)
                _, places, named = np.intersect1d(*codes, return_indices=True)
                floors[places] = by_name.scores[named]
            found.append((near._replace(right=near.right + first), *targets.score(asked, near), floors))
            capped += count
        if len(found) == 1:
            return *found[0], capped
        columns = [
            np.concatenate(parts)
            for parts in zip(*((*near, *scores, *rest) for near, scores, *rest in found), strict=True)
        ]
        order = np.argsort(columns[0], kind="stable")
        left, right, cosines, *rest, is_same, floors = (column[order] for column in columns)
        return Edges(left, right, cosines), PairScores._make(rest), is_same, floors, capped

    def _column_evidence(self, sides: Sequence[Asked], left: Ints, right: Ints) -> ColumnEvidence:
        parts, places = [], []
        for (first, targets), asked in zip(self.segments, sides, strict=True):
            places.append(within := np.flatnonzero((right >= first) & (right < first + len(targets))))
            parts.append(targets.scorer.asking(asked.queries).column_evidence(left[within], right[within] - first))
        order = np.argsort(np.concatenate(places))
        return ColumnEvidence._make(np.concatenate(part)[order] for part in zip(*parts, strict=True))

    def judge(self, best: Floats, second: Floats, rivals: Floats) -> tuple[Bools, Bools]:
        """Rivals split the chance that one of them is right, so a near tie is judged by their sum."""
        is_match = best + rivals >= self.cutoff
        return is_match, (second >= TIE_SHARE * best) | (is_match & (best < self.cutoff))

    def is_worth_listing(self, closeness: Floats, alone: Floats) -> Bools:
        return alone >= LEAST_CHANCE_LISTED


def _raised(left: Ints, chances: Floats, floors: Floats) -> Floats:
    """Each chance reaches its floor, and the query's other pairs share what is left."""
    is_raised = floors > chances
    taken, rest = (np.bincount(left, part)[left] for part in (floors * is_raised, chances * ~is_raised))
    others = chances * np.minimum(np.maximum(1 - taken, 0) / np.maximum(rest, 1e-9), 1)
    return np.where(is_raised, floors / np.maximum(taken, 1), np.maximum(others, floors))
