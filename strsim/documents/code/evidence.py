"""How unlikely it is that two programs share their code by chance. A strength of 1 is enough to list the pair.

A run of tokens counts for less the more programs have it. Programs that are copies of each other count as one there,
so that a program which most of a class copied stays rare.
"""

from typing import Any

import numpy as np
from scipy import sparse

from strsim.documents.code.programs import grams_of
from strsim.documents.words import Words
from strsim.runtime.arrays import Bools, Floats, Ints, ranks_within, run_starts, slices

ROWS_AT_ONCE = 256
FEWEST_TOKENS = 25
FAMILY_RUN, FAMILY_SHARE = 5, 0.7  # programs that share this much of such runs count as one
# A short program has no long runs, but a copy keeps nearly all of its tokens and their spelt-out values.
SHORT = 300
KEPT_OF_SOURCE, KEPT_OF_CLASSMATE, ONE_SIDED = 0.84, 0.89, 0.1
LONG_RUN, ENOUGH_RUNS, RUNS_BY_CHANCE = 16, 50, 0.06
LEAST_RARITY = 0.15


def _matrix(values: Ints, edges: Ints, size: int, with_repeats: bool = True) -> Any:
    """[program, run]. With repeats, the second use of a run is another column."""
    grams, is_whole = grams_of(values, edges, size)
    rows, grams = np.repeat(np.arange(len(edges) - 1), np.diff(edges))[is_whole], grams[is_whole]
    order = np.lexsort((grams, rows))
    rows, grams = rows[order], grams[order]
    repeats = ranks_within(np.cumsum(run_starts(rows) | run_starts(grams)))
    kept = (repeats == 0) | with_repeats
    distinct, columns = np.unique((grams + repeats.astype(np.uint64))[kept], return_inverse=True)
    return sparse.csr_array((np.ones(len(columns), np.float32), (rows[kept], columns)), (len(edges) - 1, len(distinct)))


class _Overlap:
    def __init__(self, matrix: Any, weights: Floats) -> None:
        self._rows, self._columns = (matrix * weights).tocsr(), matrix.T.tocsr()
        self.totals = np.maximum(self._rows.sum(axis=1), 1e-6)

    def shared(self, rows: slice) -> Floats:
        return (self._rows[rows] @ self._columns).toarray()


def likely_copies(words: Words, is_source: Bools) -> tuple[Ints, Ints, Floats]:
    """Each pair whose strength is 1 or more, with the earlier program on the left."""
    edges, sizes = words.edges, np.diff(words.edges)
    valued, parts = np.where(words.opens, words.stems, words.hashes), slices(len(sizes), ROWS_AT_ONCE)
    plain = _matrix(valued, edges, FAMILY_RUN)
    alike = _Overlap(plain, np.ones(plain.shape[1]))
    copies = (alike.shared(rows) > FAMILY_SHARE * np.minimum(alike.totals[rows, None], alike.totals) for rows in parts)
    votes = (sizes > 0) / np.maximum(np.concatenate([own.sum(axis=1) for own in copies]), 1)

    short = [_matrix(valued, edges, size) for size in (1, 2)]
    kept = [_Overlap(matrix, np.log((votes.sum() + 2) / (matrix.T @ votes + 0.5))) for matrix in short]
    long, many = _matrix(words.stems, edges, LONG_RUN, with_repeats=False), votes.sum() + 3
    runs = _Overlap(long, np.clip(np.log(many / (long.T @ votes)) / np.log(many / 2), LEAST_RARITY, 1))

    def strengths(rows: slice) -> Floats:
        shared = [own.shared(rows) for own in kept]
        ours = np.mean([both / own.totals[rows, None] for both, own in zip(shared, kept, strict=True)], axis=0)
        theirs = np.mean([both / own.totals for both, own in zip(shared, kept, strict=True)], axis=0)
        # A source is known to be the original. Of two classmates either may be, so more is asked.
        of_either = np.maximum(ours, theirs) - ONE_SIDED * np.abs(ours - theirs)
        share, least = np.where(is_source, theirs, of_either), np.where(is_source, KEPT_OF_SOURCE, KEPT_OF_CLASSMATE)
        smaller, larger = np.minimum(sizes[rows, None], sizes), np.maximum(sizes[rows, None], sizes)
        by_whole = (
            (1 + (share - least) / (1 - least))
            * (smaller >= FEWEST_TOKENS)
            * (smaller <= SHORT)
            * (larger <= 4 * smaller)
        )
        by_chance = RUNS_BY_CHANCE * np.sqrt(runs.totals[rows, None] * runs.totals)
        by_runs = runs.shared(rows) / (ENOUGH_RUNS + np.minimum(by_chance, runs.totals[rows, None] / 2))
        return np.maximum(by_whole, by_runs)

    found = []
    for rows in parts:
        left, right = np.nonzero(np.triu((own := strengths(rows)) >= 1, rows.start + 1))
        found.append((left + rows.start, right, own[left, right]))
    left, right, strength = map(np.concatenate, zip(*found, strict=True))
    return left.astype(np.int32), right.astype(np.int32), strength
