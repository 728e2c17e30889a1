"""The second network: a pair's chance, given its records' other candidates and statistics of the whole table."""

import numpy as np

from strsim.matcher.edges import Edges
from strsim.matcher.score import _context_kernels as kernels
from strsim.matcher.score.networks import Weights, chance, log_odds
from strsim.matcher.score.pairs import PairScores
from strsim.matcher.score.profiles import LEVELS, size_trait
from strsim.runtime.arrays import Floats, Ints, even_sample, offsets_of, slices
from strsim.runtime.threads import run_chunks

PAIRS_PER_CHUNK = 10_000
SAMPLE_PAIRS = 100_000
# The network is told what share of the records have a pair above each of these.
LOGIT_MARKS, COSINE_MARKS = (-5, -2, 0, 2, 5), (0.3, 0.5, 0.7, 0.85)
PRIOR_PAIRS = 4  # imagined pairs, spread over the levels, so that no rate is 0


class Context:
    """`near` are all the candidate pairs, with their cosines, and `rows` counts the rows behind each record."""

    def __init__(self, near: Edges, pair_scores: PairScores, rows: Ints, shares: Floats, neighbours: int) -> None:
        self._near, self._pair_scores, self._rows = near, pair_scores, rows
        chances = chance(pair_scores.logits)
        degrees = np.bincount(near.left, minlength=len(rows)) + np.bincount(near.right, minlength=len(rows))
        self._starts = offsets_of(np.minimum(degrees, kernels.MOST_RIVALS))
        self._arcs = np.zeros(self._starts[-1], kernels.ARC)
        ends, filled = (near.left, near.right), np.zeros(len(rows), np.int32)
        kernels.keep_best(*ends, pair_scores.logits, chances, near.scores, self._starts, filled, self._arcs)
        best = self._arcs[self._starts[:-1][degrees > 0]]
        self._best_logits = np.sort(best["logit"][even_sample(0, len(best), SAMPLE_PAIRS)])
        self._linked = len(best) / max(len(rows), 1)
        self._recurrence = Recurrence(pair_scores.swaps, chances, near.scores)
        self._level_odds = LevelOdds(pair_scores.levels, chances, shares)
        traits = [
            size_trait(len(rows)),
            len(shares) == 1,
            np.log(min(len(shares), 16)) / 3,
            np.log(neighbours) / 3,
            1 - len(rows) / max(rows.sum(), 1),
            np.sqrt(np.mean(rows > 1)) if len(rows) else 0,
            *(np.sqrt((best["logit"] > mark).sum() / (len(rows) + 2)) for mark in LOGIT_MARKS),
            *(np.sqrt((best["cosine"] > mark).sum() / (len(rows) + 2)) for mark in COSINE_MARKS),
            np.log1p(chances.sum(dtype=np.float64) / (len(rows) + 2)),
        ]
        self.table_traits = np.array(traits, np.float32)

    def features(self, pairs: slice | Ints) -> Floats:
        left, right, cosines = Edges._make(column[pairs] for column in self._near)
        logits, summaries, levels, swaps = PairScores._make(column[pairs] for column in self._pair_scores)
        around = np.zeros((len(left), kernels.OUTPUTS), np.float32)
        kernels.describe(left, right, logits, cosines, self._rows, self._starts, self._arcs, around)
        columns = [
            *self._standing(logits),
            *self._recurrence.of(swaps, chance(logits)),
            *self._level_odds.of(levels),
        ]
        table_traits = np.broadcast_to(self.table_traits, (len(left), len(self.table_traits)))
        return np.concatenate(
            [around, np.array(columns, np.float32).T, summaries, table_traits], axis=1, dtype=np.float32
        )

    def logits(self, weights: Weights, workers: int | None) -> Floats:
        def judge(part: slice) -> Floats:
            return log_odds(weights, "context", self.features(part))

        parts = slices(len(self._near.left), PAIRS_PER_CHUNK) or [slice(0)]
        return np.concatenate(list(run_chunks(judge, parts, workers, "Weighing pairs")))

    def _standing(self, logits: Floats) -> list[Floats]:
        """The share of records whose best pair beats this one, at three margins. It shows whether a pair stands out."""
        steps = np.arange(-20, 20.01, 0.25)
        above = len(self._best_logits) - np.searchsorted(self._best_logits, steps)
        shares = np.log((above + 1) / (len(self._best_logits) + 2) * self._linked + 1e-4) / 5
        return [np.interp(logits + shift, steps, shares) for shift in (-2.5, -0.25, 2.0)]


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
        chosen = even_sample(0, len(levels), SAMPLE_PAIRS)
        likely = chances[chosen] ** 2

        def rates(weights: Floats) -> Floats:
            counts = np.array([np.bincount(column, weights, LEVELS) for column in levels[chosen].T])[:, :-1]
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
