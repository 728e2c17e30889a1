"""Texts as sets of shingles, and the Jaccard similarity of listed pairs of them."""

from typing import NamedTuple

import numpy as np
import polars as pl

from strsim.core.criterion import Criterion
from strsim.core.shingles import LONGEST_FOLD, folded
from strsim.index import _shingle_kernels as kernels
from strsim.index._pack_kernels import mark_present
from strsim.index.base import NearPairs
from strsim.index.packing import code_points
from strsim.index.scanning import Space
from strsim.runtime.arrays import Floats, Ints, batches, offsets_of, slices
from strsim.runtime.threads import run_chunks

BYTES_PER_CHUNK = 500_000
PAIRS_PER_CHUNK = 20_000


class Sets(NamedTuple):
    """Some texts' shingles."""

    rows: Ints  # sorted
    shingles: Ints
    offsets: Ints


class ShingleSpace(Space):
    def __init__(self, criterion: Criterion, workers: int | None = None) -> None:
        super().__init__(criterion)
        self._workers = workers
        self._firsts, self._letters = np.zeros(0x110000, np.uint32), np.zeros((0x110000, LONGEST_FOLD), np.uint32)
        self._learn(np.arange(128))

    def prepare(self, values: pl.Series) -> Sets:
        return self.sets(values, np.arange(len(values)))

    def measured(self, a: Sets, b: Sets, left: Ints, right: Ints) -> tuple[Ints | Floats, Floats]:
        near = scored(a, b, left, right, self._workers)
        return near.distances, near.scores

    def sets(self, values: pl.Series, rows: Ints) -> Sets:
        def of(part: slice) -> tuple[Ints, Ints]:
            shingles, offsets = self.cut(chosen[part])
            return shingles.copy(), np.diff(offsets)

        chosen, nothing = values.gather(rows), (np.zeros(0, np.uint64), np.zeros(0, np.int64))
        shingles, sizes = zip(nothing, *run_chunks(of, by_size(chosen), self._workers), strict=True)
        return Sets(rows, np.concatenate(shingles), offsets_of(np.concatenate(sizes)))

    def cut(self, values: pl.Series) -> tuple[Ints, Ints]:
        points, offsets = code_points(values, narrow=True)
        if points.itemsize > 1:
            present = np.zeros(int(points.max()) + 1, np.bool_)
            mark_present(points, present)
            self._learn(np.flatnonzero(present & (self._firsts[: len(present)] == 0)))
        longest = int(np.diff(offsets).max())
        return kernels.cut(points, offsets, self._firsts, self._letters, self.options.ngram, longest)

    def _learn(self, points: Ints) -> None:
        for point in points.tolist():
            if (letters := folded(chr(point))) != " ":
                self._letters[point, : len(letters)] = [*map(ord, letters)]
                role = kernels.OWN_WORD if " " in letters else kernels.SEVERAL if letters[1:] else kernels.PLAIN
                self._firsts[point] = ord(letters[0]) << 2 | role


def scored(a: Sets, b: Sets, left: Ints, right: Ints, workers: int | None) -> NearPairs:
    ours, theirs = a.rows.searchsorted(left), b.rows.searchsorted(right)
    own, other = a.offsets[ours + 1] - a.offsets[ours], b.offsets[theirs + 1] - b.offsets[theirs]

    def count(part: slice) -> Ints:
        return kernels.shared(*a[1:], *b[1:], ours[part], theirs[part], int(own.max(initial=0)))

    shared = np.concatenate([ours[:0], *run_chunks(count, slices(len(left), PAIRS_PER_CHUNK), workers)])
    scores = shared / (own + other - shared)
    return NearPairs(left, right, 1 - scores, scores)


def by_size(values: pl.Series) -> list[slice]:
    return list(batches(values.str.len_bytes().to_numpy() + 1, BYTES_PER_CHUNK))
