"""One index of seeds for a whole collection. A seed is a run of words, or any three of five neighbouring long words."""

import numpy as np

from strsim.documents import _seed_kernels as kernels
from strsim.documents._word_kernels import PLACE_BITS, triples
from strsim.documents.words import Words
from strsim.runtime.arrays import Ints

RUN_WIDTH = 28
SEEDS_PER_WORD = 6
ENOUGH_SEEDS, WIDTH_PER_SEED = 6, 24  # for a pair to be worth aligning; fewer, if shorter passages are wanted


class SeedIndex:
    def __init__(self, words: Words) -> None:
        self._words = words
        self._seeds = np.empty(len(words.steps) + SEEDS_PER_WORD * np.count_nonzero(words.steps), np.uint64)
        self._edges = np.zeros_like(words.edges)
        for document in range(len(words.edges) - 1):
            self._edges[document + 1] = self._edges[document] + self._add_seeds(
                document, self._seeds[self._edges[document] :]
            )

    def _add_seeds(self, document: int, out: Ints) -> int:
        """Write one document's seeds, sorted, and return their count."""
        words, own = self._words, self._words.span(document)
        runs = words.runs(document, RUN_WIDTH)[0]
        out[: len(runs)] = (runs >> PLACE_BITS | 1) << PLACE_BITS | np.arange(
            own.start, own.start + len(runs), dtype=np.uint64
        )
        count = len(runs) + triples(words.stems, words.steps, words.following, own.start, own.stop, out[len(runs) :])
        out[:count].sort()
        return count

    def likely_pairs(self, first_source: int, earliest_right: int, shortest: int) -> tuple[Ints, Ints]:
        """The pairs with several seeds close together. No source is on the left."""
        edges = self._words.edges
        count = len(edges) - 1
        document_of = np.repeat(np.arange(count, dtype=np.int32), np.diff(edges))
        codes, members = kernels.shared_seeds(np.sort(self._seeds[: self._edges[-1]]), document_of)
        codes.sort()
        starts = np.searchsorted(codes, edges.astype(np.uint64) << np.uint64(32))
        last_word, streak, out = np.full(count, -1), np.zeros(count, np.int32), np.empty(count + 1, np.int32)
        found, enough = [], min(shortest // WIDTH_PER_SEED + 1, ENOUGH_SEEDS)
        for document in range(first_source):
            own = codes[starts[document] : starts[document + 1]]
            size = kernels.partners(own, members, earliest_right, enough, last_word, streak, out) if len(own) else 0
            found.append(np.sort(out[:size]))
        sizes = np.array([len(part) for part in found], np.int64)
        return np.repeat(np.arange(len(found), dtype=np.int32), sizes), np.concatenate([out[:0], *found])

    def matches(self, left: Ints, right: Ints) -> Ints:
        return kernels.matches(self._words, self._seeds, self._edges, left, right)
