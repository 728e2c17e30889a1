"""An index of strings that finds, exactly, those near a query or near each other."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from operator import call

import numpy as np
import polars as pl

from strsim import limits
from strsim.arrays import Floats, Ints, evenly, pair_codes
from strsim.core.criterion import Criterion
from strsim.index import planner
from strsim.index.allowance import Allowance, similarities
from strsim.index.packing import CharacterPacker, GramPacker, Packed
from strsim.index.search import Found, Postings, Search, Tier, joined, length_windows
from strsim.index.signatures import SymbolStatistics, sign
from strsim.index.verification import distances
from strsim.parallel import run_chunks

SAMPLE_SIZE = 1500
SAMPLE_SYMBOLS = 200_000
FEWEST_TO_EXTRAPOLATE = 50
OFTEN_SWEPT = 0.83
PAIRS_PER_BATCH = 1_000_000


@dataclass(frozen=True)
class NearPairs:
    """Positions in the queries and in the indexed values."""

    left: Ints
    right: Ints
    distances: Ints
    scores: Floats

    def closeness(self, criterion: Criterion) -> Floats:
        return self.scores if criterion.max_distance is None else -self.distances.astype(np.float64)


def packer_for(criterion: Criterion) -> CharacterPacker | GramPacker:
    return CharacterPacker() if criterion.measure.counts_edits else GramPacker(criterion.ngram)


class StringIndex:
    """Build once, then search from any number of threads. Values are neither null nor empty."""

    def __init__(self, values: pl.Series, criterion: Criterion, workers: int | None = None) -> None:
        self.criterion, self._workers = criterion, workers
        self._allowance = Allowance.of(criterion)
        self._packer = packer_for(criterion)
        self._targets, self._order = self._by_length(values)
        self._statistics = SymbolStatistics(self._targets)
        self._words = planner.choose_width(self._targets, self._statistics, self._allowance)
        self._signatures = self._sign(self._targets)
        if criterion.measure.counts_edits and criterion.max_distance is None and criterion.threshold < OFTEN_SWEPT:
            # With like signatures side by side, fewer blocks hold a candidate.
            alike = np.argsort(pair_codes(self._lengths, self._signatures[:, 0] & 0xFFF), kind="stable")
            self._order, self._signatures = self._order[alike], self._signatures[alike]
            self._targets = self._packer.pack(values.gather(self._order))
        self._postings = Postings.of(np.arange(len(values), dtype=np.int32), self._signatures, self._targets.lengths)

    def with_criterion(self, criterion: Criterion) -> "StringIndex":
        """The same index, at another threshold of the same measure."""
        if criterion == self.criterion:
            return self
        other = copy(self)
        other.criterion, other._allowance = criterion, Allowance.of(criterion)
        return other

    def near(self, queries: pl.Series | None = None, *, route: planner.Route | None = None) -> NearPairs:
        """Every pair within the criterion, in no stated order. With no queries, each pair of indexed values once."""
        search, order, tiers = self._search(queries)
        limits.check_pair_count(self._estimate(search))
        return self._scored(search, order, joined(_while_they_fit(self._found(search, tiers, route))))

    def stream(self, queries: pl.Series | None = None) -> Iterator[NearPairs]:
        """The same pairs in batches, in an order that is the same on every run, so that they need not fit in memory."""
        search, order, tiers = self._search(queries)
        waiting: list[Found] = []
        for part in self._found(search, tiers, None):
            waiting.append(part)
            if sum(found.shape[1] for found in waiting) >= PAIRS_PER_BATCH or len(waiting) > 200:
                yield self._scored(search, order, joined(waiting))
                waiting = []
        yield self._scored(search, order, joined(waiting))

    def _found(self, search: Search, tiers: list[Tier], route: planner.Route | None) -> Iterator[Found]:
        jobs = [job for tier in tiers for job in planner.plan(search, tier, self._statistics, self._postings, route)]
        return run_chunks(call, jobs, self._workers, "Finding pairs")

    def _scored(self, search: Search, order: Ints, found: Found) -> NearPairs:
        left, right, edits = found
        scores = similarities(self.criterion.measure.scale, edits, search.queries.lengths[left], self._lengths[right])
        return NearPairs(order[left], self._order[right], edits, scores)

    def expected_pairs(self) -> float:
        """About how many pairs `near()` would find, or 0 if they are few."""
        return self._estimate(self._search(None)[0])

    def compare(self, left: Ints, right: Ints) -> NearPairs:
        """The distance and the score of listed pairs of indexed values, however far apart they are."""
        a, b = self._place[left], self._place[right]
        edits = distances(self._allowance.edits, self._targets, self._targets, a, b)
        scores = similarities(self.criterion.measure.scale, edits, self._lengths[a], self._lengths[b])
        return NearPairs(left, right, edits, scores)

    @cached_property
    def _place(self) -> Ints:
        place = np.empty_like(self._order)
        place[self._order] = np.arange(len(place))
        return place

    @property
    def _lengths(self) -> Ints:
        return self._targets.lengths

    def _search(self, queries: pl.Series | None) -> tuple[Search, Ints, list[Tier]]:
        if queries is None:
            packed, order, signatures = self._targets, self._order, self._signatures
        else:
            packed, order = self._by_length(queries)
            signatures = self._sign(packed)
        starts, stops, tiers = length_windows(packed.lengths, self._lengths, self._allowance, within=queries is None)
        search = Search(packed, self._targets, self._allowance, starts, stops, signatures, self._signatures)
        return search, order, tiers

    def _estimate(self, search: Search) -> float:
        """The pairs that a search will find, from a sample, or 0 if they are too few to matter or to show in one."""
        possible = float((search.stops - search.starts).sum())
        if possible <= limits.PAIRS_THAT_ALWAYS_FIT:
            return 0
        size = int(min(SAMPLE_SIZE, SAMPLE_SYMBOLS / self._lengths.mean() + 20))
        probes, postings = search.sampled(evenly(0, len(search.queries), size), evenly(0, len(self._targets), size))
        found = sum(search.verified(batch).shape[1] for batch in search.candidates(probes, postings))
        return possible * found / float((probes.stops - probes.starts).sum()) if found >= FEWEST_TO_EXTRAPOLATE else 0

    def _by_length(self, values: pl.Series) -> tuple[Packed, Ints]:
        """The values packed from shortest to longest, and the position that each came from."""
        if self.criterion.measure.counts_edits:
            order = _rising(values.str.len_chars().to_numpy())
            return self._packer.pack(values.gather(order)), order
        packed = self._packer.pack(values)
        order = _rising(packed.lengths)
        return packed.take(order), order

    def _sign(self, packed: Packed) -> Ints:
        return sign(packed, np.arange(len(packed), dtype=np.int32), self._statistics, self._words, self._workers)


def _while_they_fit(parts: Iterator[Found]) -> Iterator[Found]:
    count, next_check = 0, limits.PAIRS_THAT_ALWAYS_FIT
    for part in parts:
        count += part.shape[1]
        if count > next_check:
            limits.check_pair_count(count)
            next_check = count + count // 10
        yield part


def _rising(lengths: Ints) -> Ints:
    narrowest = lengths.astype(np.min_scalar_type(lengths.max(initial=0)))  # small integers get a radix sort
    return np.argsort(narrowest, kind="stable").astype(np.int32)
