"""The second network: a pair's chance, given its records' other candidates and its standing in the whole table."""

from functools import partial

import numpy as np

from strsim.matcher.edges import Edges
from strsim.matcher.score import _context_kernels as kernels
from strsim.matcher.score.networks import Weights, chance, log_odds
from strsim.matcher.score.pairs import PairScores
from strsim.matcher.score.profiles import size_trait
from strsim.matcher.score.standing import Standing
from strsim.runtime.arrays import Floats, Ints, offsets_of, slices
from strsim.runtime.dask import run_anywhere

PAIRS_PER_CHUNK, PAIRS_PER_TASK = 5_000, 50_000
# A pair with lower log odds of its own keeps them. Otherwise two strangers who resemble each other more than anyone
# else could be merged for that alone.
HOPELESS = -6.0


class Context:
    """`near` are all the candidate pairs, with their cosines, and `rows` counts the rows behind each record."""

    network = "context"

    def __init__(self, near: Edges, pair_scores: PairScores, rows: Ints, shares: Floats, neighbours: int) -> None:
        self._near, self._pair_scores, self._rows = near, pair_scores, rows
        logits, chances, ends = pair_scores.logits, chance(pair_scores.logits), (near.left, near.right)
        degrees = np.bincount(near.left, minlength=len(rows)) + np.bincount(near.right, minlength=len(rows))
        self._starts = offsets_of(np.minimum(degrees, kernels.MOST_RIVALS))
        self._arcs = np.zeros(self._starts[-1], kernels.ARC)
        kernels.keep_best(*ends, logits, chances, near.scores, self._starts, np.zeros(len(rows), np.int32), self._arcs)
        best = np.append(self._arcs["logit"], np.float32(0))[self._starts[:-1]]
        is_best = logits >= np.maximum(best[near.left], best[near.right])
        self._standing = Standing(near, pair_scores, ends, len(rows), chances, is_best, shares)
        traits = [
            size_trait(len(rows)),
            len(shares) == 1,
            np.log(min(len(shares), 16)) / 3,
            np.log(neighbours) / 3,
            1 - len(rows) / max(rows.sum(), 1),
            np.sqrt(np.mean(rows > 1)) if len(rows) else 0,
            *self._standing.traits,
        ]
        self.traits = np.array(traits, np.float32)

    def features(self, pairs: slice | Ints) -> Floats:
        left, right, cosines = Edges._make(column[pairs] for column in self._near)
        around, logits = np.zeros((len(left), kernels.OUTPUTS), np.float32), self._pair_scores.logits[pairs]
        kernels.describe(left, right, logits, cosines, self._rows, self._starts, self._arcs, around)
        table_traits = np.broadcast_to(self.traits, (len(left), len(self.traits)))
        parts = [around, *self._standing.of(pairs), self._pair_scores.summaries[pairs], table_traits]
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def logits(self, weights: Weights, workers: int | None) -> Floats:
        found = self._pair_scores.logits.copy()
        hopeful = np.flatnonzero(found > HOPELESS)
        parts = slices(len(hopeful), PAIRS_PER_TASK) or [slice(0)]
        judged = run_anywhere(partial(self._judged, weights, hopeful), parts, workers, "Weighing pairs")
        found[hopeful] = np.concatenate(list(judged))
        return found

    def _judged(self, weights: Weights, pairs: Ints, part: slice) -> Floats:
        chunks = slices(len(pairs := pairs[part]), PAIRS_PER_CHUNK) or [slice(0)]
        return np.concatenate([log_odds(weights, self.network, self.features(pairs[chunk])) for chunk in chunks])
