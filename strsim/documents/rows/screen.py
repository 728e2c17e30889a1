"""Finds which of a stream of texts could share a passage with which of a fixed set."""

from collections.abc import Sequence

import numpy as np

from strsim.documents._seed_kernels import FULL_GROUP, NEAR_SEEDS, PLACE_MASK
from strsim.documents._word_kernels import PLACE_BITS
from strsim.documents.rows._screen_kernels import hits
from strsim.documents.seeds import SeedIndex, enough_seeds, seeds_of
from strsim.documents.words import tokenize
from strsim.runtime.arrays import Ints, distinct, offsets_of, pair_codes, ranks_within, run_starts, split_codes

SEEDS_PER_SIEVE_WORD = 8
MOST_SIEVE_BITS = 22  # the rest of a seed's hash chooses the bits within a word


class Screen:
    def __init__(self, texts: Sequence[str], shortest: int) -> None:
        words, enough = tokenize(texts), enough_seeds(shortest)
        seeds = SeedIndex(words).seeds
        places = (seeds & PLACE_MASK).astype(np.int32)
        documents = np.repeat(np.arange(len(texts), dtype=np.uint64), np.diff(words.edges))[places]
        known, at = np.unique(seeds & ~PLACE_MASK | documents, return_index=True)
        groups = np.cumsum(run_starts(known >> PLACE_BITS)) - 1
        uses, documents = np.bincount(groups)[groups], documents[at].astype(np.int64)
        # What very many have is their template. For a text that is mostly that, one seed of its own is enough, and
        # a text with none is known by its rarest.
        kept = uses <= FULL_GROUP
        rare, every = (np.bincount(own, minlength=len(texts)) for own in (documents[kept], documents))
        poor = np.flatnonzero(rare[documents] == 0)
        poor = poor[np.lexsort((places[at][poor], uses[poor], documents[poor]))]
        kept[poor[ranks_within(documents[poor]) < enough]] = True
        self._known = known[kept]
        self._enough = np.where((rare > 0) & (2 * rare < every), 1, np.minimum(every, enough))

        bits = min(max((len(self._known) // SEEDS_PER_SIEVE_WORD).bit_length(), 1), MOST_SIEVE_BITS)
        self._shift, self._sieve = np.uint64(64 - bits), np.zeros(1 << bits, np.uint64)
        slots = (self._known >> self._shift).astype(np.int64)
        self._firsts = offsets_of(np.bincount(slots, minlength=1 << bits))
        for skipped in (1, 7):
            np.bitwise_or.at(self._sieve, slots, 1 << (self._known >> PLACE_BITS + skipped & 63))

    def pairs(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """Each of these texts, with each fixed one of which it has enough seeds close together."""
        words, found = tokenize(texts), np.empty(1 << 16, np.int64)
        while (count := hits(seeds_of(words), self._sieve, self._shift, self._firsts, self._known, found)) > len(found):
            found = np.empty(count, np.int64)
        fixed, places = split_codes(np.sort(found[:count]))
        codes = pair_codes(words.edges.searchsorted(places, "right") - 1, fixed)
        last = np.arange(count) + self._enough[fixed] - 1
        is_dense = (last < count) & (codes.take(last, mode="clip") == codes) if count else last > 0
        is_dense[is_dense] = places[last[is_dense]] - places[is_dense] <= NEAR_SEEDS
        return split_codes(distinct(codes[is_dense]))
