"""Vectors that are made only for the few records that are asked about."""

from itertools import pairwise

import numpy as np

from strsim.matcher.block.vectors import Vectors
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.encoding import Frequencies, Values, encode, renumbered
from strsim.runtime.arrays import Ints, offsets_of
from strsim.runtime.spilling import release_pages, spilled


class TextVectors(Vectors):
    """Holds the records' text, but not their characters, tokens or terms. `frequencies` are of the whole table."""

    def __init__(self, records: Records, frequencies: Frequencies, scratch: int) -> None:
        self.frequencies, self.scratch = frequencies, scratch
        self._texts, self._field_weights = records.texts, records.weights
        self._value_starts = offsets_of(np.array([len(texts) for texts in records.texts]))
        cells = records.cells.copy()
        np.add(cells, self._value_starts[:-1].astype(np.int32), out=cells, where=cells >= 0)
        self.cells, self.values = spilled(cells), Values.of_information(np.zeros(0, np.float32))

    def only(self, rows: Ints) -> tuple[Vectors, Ints]:
        cells, kept = renumbered(self.cells[rows], self._value_starts[-1])
        release_pages()
        firsts = np.searchsorted(kept, self._value_starts).astype(np.int32)
        texts = [
            column.gather(kept[first:last] - start)
            for column, start, (first, last) in zip(self._texts, self._value_starts, pairwise(firsts), strict=False)
        ]
        weighed = self.frequencies.weigh(encode(texts, np.where(cells < 0, -1, cells - firsts[:-1]), 1), 1)
        return Vectors(weighed, self._field_weights, self.scratch, 1), kept
