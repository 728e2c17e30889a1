"""How a pair stands among all the pairs of its file.

The first network's log odds can be too high or too low for a whole file. Most of these features do not move when they
are, so the later networks of `dedupe` and `join` can take the level from the file.
"""

from collections.abc import Sequence

import numpy as np

from strsim.matcher.edges import Edges
from strsim.matcher.score._difference_kernels import LEVELS, NO_DIFFERENCE
from strsim.matcher.score.pairs import PairScores
from strsim.runtime.arrays import Bools, Floats, Ints, even_sample, ranks_within

SAMPLE_RECORDS, SAMPLE_PAIRS = 8000, 100_000
GRID = 640
# A record's best pair may be a match, but its second and fourth seldom are. Each is compared at these margins.
MARGINS = {0: (-2.0, -0.2, 1.6), 1: (-0.8, 0.8), 3: (0.0,)}
LEADS = (1.5, 4.0)  # of a record's best pair over its second
PRIOR_PAIRS = 4  # imagined pairs, spread over the levels, so that no rate is 0


class Ranking:
    """For one figure of a pair: the share of records whose best, second and fourth pairs beat it."""

    def __init__(self, ranked: Floats, low: float, high: float, unit: float) -> None:
        """`ranked` is [record, place], from `best_values`. `unit` is a small step in the figure."""
        self._low, self._scale = low, (GRID - 1) / (high - low)
        grid, count, columns = np.linspace(low, high, GRID), len(ranked), []
        ranked = np.maximum(ranked, low - 3 * unit)
        for place, margins in MARGINS.items():
            ordered = np.sort(ranked[:, place])
            beaten = count - np.searchsorted(ordered, grid + unit * np.array(margins)[:, None])
            columns += [*np.log((beaten + 0.5) / (count + 1) + 1e-4) / 5]
            if place:
                columns.append(np.tanh((grid - ordered[count * 9 // 10]) / unit / 6))
        self._table = np.ascontiguousarray(np.array(columns, np.float32).T)
        leads = np.minimum(ranked[:, 0] - ranked[:, 1], ranked[:, 0] - low - 8 * unit)
        self.traits = [np.sqrt((leads > unit * lead).sum() / (count + 2)) for lead in LEADS]

    def of(self, values: Floats) -> Floats:
        return self._table.take(((values - self._low) * self._scale + 0.5).astype(np.intp), axis=0, mode="clip")


def best_values(owners: Ints, values: Floats, count: int) -> Floats:
    """[owner, place]: each one's four greatest values, greatest first, and minus infinity where it has fewer."""
    order = np.lexsort((-values, owners))
    places, ranked = ranks_within(owners[order]), np.full((max(count, 1), max(MARGINS) + 1), -np.inf)
    kept = places < ranked.shape[1]
    ranked[owners[order[kept]], places[kept]] = values[order[kept]]
    return ranked


class Standing:
    """`ends` say which of `count` records own each pair. `likely` are rough chances, and `is_best` marks the pairs
    that lead their records' others."""

    def __init__(
        self,
        near: Edges,
        pair_scores: PairScores,
        ends: Sequence[Ints],
        count: int,
        likely: Floats,
        is_best: Bools,
        shares: Floats,
    ) -> None:
        self._near, self._pair_scores, self._likely = near, pair_scores, likely
        every = count // SAMPLE_RECORDS + 1
        sampled = [np.flatnonzero(own % every == 0) for own in ends]
        owners = np.concatenate([own[at] // every for own, at in zip(ends, sampled, strict=True)])
        scales = (-20, 20, 1.25), (0, 1, 0.06), (0, 8, 0.2)
        self._rankings = [
            Ranking(best_values(owners, values, -(-count // every)), *scale)
            for values, scale in zip(self._figures(np.concatenate(sampled)), scales, strict=True)
        ]
        self.traits = [trait for ranking in self._rankings[:2] for trait in ranking.traits]
        self._recurrence = Recurrence(pair_scores.swaps, likely, near.scores)
        chosen = even_sample(0, len(likely), SAMPLE_PAIRS)
        self._level_odds = LevelOdds(pair_scores.levels[chosen], likely[chosen], shares)
        self._leading = int(shares.argmax())
        kinds, records = pair_scores.differences[chosen, self._leading], count * len(chosen) / max(len(likely), 1)
        self._by_kind = _by_kind(kinds, is_best[chosen], likely[chosen], near.scores[chosen], records)

    def _figures(self, pairs: slice | Ints) -> list[Floats]:
        surprises = self._pair_scores.summaries[pairs, 0].astype(np.float32)
        return [self._pair_scores.logits[pairs], self._near.scores[pairs], surprises]

    def of(self, pairs: slice | Ints) -> list[Floats]:
        """Blocks of columns."""
        pair_scores = self._pair_scores
        columns = [
            *self._recurrence.of(pair_scores.swaps[pairs], self._likely[pairs]),
            *self._level_odds.of(pair_scores.levels[pairs]),
        ]
        return [
            *map(Ranking.of, self._rankings, self._figures(pairs)),
            self._by_kind[pair_scores.differences[pairs, self._leading]],
            np.array(columns, np.float32).T,
        ]


def _by_kind(kinds: Ints, is_best: Bools, likely: Floats, cosines: Floats, records: float) -> Floats:
    """For each kind of difference in the most telling column: how usual it is among best pairs, and how they score.

    Spellings of one thing differ in ways that are seen mostly in best pairs. The members of a series do not.
    """

    def total(weights: Floats | Bools) -> Floats:
        return np.bincount(kinds, weights, NO_DIFFERENCE + 1).astype(np.float32)

    best, close = total(is_best), cosines**2
    columns = [
        np.log((best + 0.5) / (records + 1) + 1e-4) / 5,
        total(is_best * close) / (total(close) + 1),
        total(is_best * likely) / (best + 1),
    ]
    return np.array(columns, np.float32).T


class Recurrence:
    """How often the same words differ in other pairs. If `east` and `west` often do, they are no typo."""

    def __init__(self, swaps: Ints, chances: Floats, cosines: Floats) -> None:
        self._mask = min(1 << (8 * len(swaps)).bit_length(), 1 << 22) - 1
        both, own, other, shared = self._slots(swaps)
        size = self._mask + 1

        def totals(slots: Ints, weights: Floats | None) -> Floats:
            return np.bincount(slots, weights, size).astype(np.float32)

        self._swaps, self._chances = totals(both, None), totals(both, chances)
        close = cosines * cosines
        self._sides, self._frames = totals(own, close) + totals(other, close), totals(shared, close)

    def _slots(self, swaps: Ints) -> list[Ints]:
        own, other, shared = swaps.T.astype(np.int64)
        hashes = np.minimum(own, other) * 1_000_003 + np.maximum(own, other), own, other, shared
        return [(hashed * 0x9E3779B1 >> 20) & self._mask for hashed in hashes]

    def of(self, swaps: Ints, chances: Floats) -> list[Floats]:
        both, own, other, shared = self._slots(swaps)
        others, sides = self._swaps[both] - 1, (self._sides[own], self._sides[other])
        counts = others, np.minimum(*sides), np.maximum(*sides), self._frames[shared]
        return [
            *(np.log1p(np.minimum(count, 200)) / 3 for count in counts),
            (self._chances[both] - chances) / (others + 1),
        ]


class LevelOdds:
    """How often likely pairs, and the others, reach each level of agreement in each column: one Fellegi-Sunter step."""

    def __init__(self, levels: Ints, chances: Floats, shares: Floats) -> None:
        likely = chances**2

        def rates(weights: Floats) -> Floats:
            counts = np.array([np.bincount(column, weights, LEVELS) for column in levels.T])[:, :-1]
            return np.log((counts + PRIOR_PAIRS / (LEVELS - 1)) / (counts.sum(axis=1, keepdims=True) + PRIOR_PAIRS))

        same, different = rates(likely), rates(1 - likely)
        usual = same - same.max(axis=1, keepdims=True)
        self._odds, self._surprise = (
            np.pad(table, ((0, 0), (0, 1))).astype(np.float32) for table in (same - different, usual)
        )
        self._shares, self._fields = shares, np.arange(len(shares))

    def of(self, levels: Ints) -> list[Floats]:
        odds, surprise = self._odds[self._fields, levels], self._surprise[self._fields, levels]
        return [
            np.tanh(odds.sum(axis=1) / 10),
            (odds * self._shares).sum(axis=1) / 2,
            odds.min(axis=1) / 3,
            surprise.min(axis=1) / 3,
            (surprise * self._shares).sum(axis=1) / 2,
        ]
