"""One index of seeds for a whole collection. A seed is a run of words, or any three of five neighbouring long words."""

import numpy as np

from strsim.documents import _seed_kernels as kernels
from strsim.documents._word_kernels import PLACE_BITS, runs, triples
from strsim.documents.words import Words
from strsim.runtime.arrays import Ints

RUN_WIDTH = 28
SEEDS_PER_WORD = 6
ENOUGH_SEEDS, WIDTH_PER_SEED = 6, 24  # for a pair to be worth aligning; fewer, if shorter passages are wanted


def enough_seeds(shortest: int) -> int:
    return min(shortest // WIDTH_PER_SEED + 1, ENOUGH_SEEDS)


def _room(words: Words) -> Ints:
    return np.empty(len(words.steps) + SEEDS_PER_WORD * np.count_nonzero(words.steps), np.uint64)


def _write_seeds(words: Words, own: slice, out: Ints) -> int:
    count = runs(words.hashes[own], words.widths[own], RUN_WIDTH, out, np.empty(own.stop - own.start, np.int32))
    out[:count] = (out[:count] >> PLACE_BITS | 1) << PLACE_BITS | np.arange(
        own.start, own.start + count, dtype=np.uint64
    )
    return count + triples(words.stems, words.steps, words.following, own.start, own.stop, out[count:])


def seeds_of(words: Words) -> Ints:
    """Those of all the documents, unsorted. A few runs of words cross from one document into the next."""
    out = _room(words)
    return out[: _write_seeds(words, slice(0, len(words.steps)), out)]


class SeedIndex:
    def __init__(self, words: Words) -> None:
        self._words = words
        self._seeds, self._edges = _room(words), np.zeros_like(words.edges)
        for document in range(len(words.edges) - 1):
            start = self._edges[document]
            self._edges[document + 1] = start + _write_seeds(words, words.span(document), self._seeds[start:])
            self._seeds[start : self._edges[document + 1]].sort()

    @property
    def seeds(self) -> Ints:
        return self._seeds[: self._edges[-1]]

    def likely_pairs(self, first_source: int, earliest_right: int, shortest: int) -> tuple[Ints, Ints]:
        """The pairs with several seeds close together. No source is on the left."""
        edges = self._words.edges
        count = len(edges) - 1
        document_of = np.repeat(np.arange(count, dtype=np.int32), np.diff(edges))
        codes, members = kernels.shared_seeds(np.sort(self.seeds), document_of)
        codes.sort()
        starts = np.searchsorted(codes, edges.astype(np.uint64) << np.uint64(32))
        last_word, streak, out = np.full(count, -1), np.zeros(count, np.int32), np.empty(count + 1, np.int32)
        found, enough = [], enough_seeds(shortest)
        for document in range(first_source):
            own = codes[starts[document] : starts[document + 1]]
            size = kernels.partners(own, members, earliest_right, enough, last_word, streak, out) if len(own) else 0
            found.append(np.sort(out[:size]))
        sizes = np.array([len(part) for part in found], np.int64)
        return np.repeat(np.arange(len(found), dtype=np.int32), sizes), np.concatenate([out[:0], *found])

    def matches(self, left: Ints, right: Ints) -> Ints:
        return kernels.matches(self._words, self._seeds, self._edges, left, right)
