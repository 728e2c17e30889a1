"""Records as TF-IDF vectors over one vocabulary, so that a value in the wrong column still counts."""

import threading
from collections.abc import Callable
from copy import copy

import numpy as np

from strsim.matcher.block import _vector_kernels as kernels
from strsim.matcher.prepare.encoding import Encoded
from strsim.runtime.arrays import Floats, Ints, slices
from strsim.runtime.threads import run_chunks

ROWS_PER_CHUNK = 20_000
SMALLEST_SCRATCH, LARGEST_SCRATCH = 1 << 16, 1 << 24

Side = tuple[Ints, Ints, Ints, Floats]  # cells, terms, their offsets, and each value's scale
_scratch = threading.local()


def zeros(purpose: str, size: int) -> Floats:
    """This thread's scratch array. Kernels leave it zeroed, so it can be used again."""
    if not hasattr(_scratch, purpose) or len(getattr(_scratch, purpose)) < size:
        setattr(_scratch, purpose, np.zeros(size, np.float32))
    return getattr(_scratch, purpose)[:size]


def longest_values(side: Encoded) -> Ints:
    """The most terms of a value in each field."""
    longest = np.zeros(side.cells.shape[1], np.int64)
    np.maximum.at(longest, side.field_of_value, np.diff(side.values.term_offsets))
    return longest


def scratch_for(longest: Ints) -> int:
    """Features that collide in the scratch table count as shared, so it grows with the longest records."""
    return int(np.clip(1 << int(128 * longest.sum()).bit_length(), SMALLEST_SCRATCH, LARGEST_SCRATCH))


def scratch_size(side: Encoded) -> int:
    return scratch_for(longest_values(side))


class Vectors:
    """Each cell is a unit vector, times the root of its weight: its information, times its field's weight."""

    def __init__(self, encoded: Encoded, field_weights: Floats, scratch: int, workers: int | None = None) -> None:
        self.encoded, self.cells, self.values, self.scratch = encoded, encoded.cells, encoded.values, scratch
        self.weights = (self.values.information * field_weights[encoded.field_of_value]).astype(np.float32)
        singly = np.arange(len(self.weights), dtype=np.int32).reshape(-1, 1)
        self._unit_scales = self._inverse_lengths(self._side(singly, np.ones_like(self.weights)), workers)
        self._singly = self._side(singly, self._unit_scales)
        self.side = self._side(self.cells, self._unit_scales * np.sqrt(self.weights))
        self.inverse_norms = self._inverse_lengths(self.side, workers)

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def highest_character(self) -> int:
        return int(np.maximum.reduce(self.values.chars, initial=0))

    def only(self, rows: Ints) -> tuple["Vectors", Ints]:
        """A copy that holds just these records, numbered from 0, and the values that it kept."""
        encoded, kept = self.encoded.only(rows)
        part, singly = copy(self), np.arange(len(kept), dtype=np.int32).reshape(-1, 1)
        part.encoded, part.cells, part.values = encoded, encoded.cells, encoded.values
        part.weights, part._unit_scales = self.weights[kept], self._unit_scales[kept]
        part._singly, part.side = part._side(singly, part._unit_scales), part._side(part.cells, self.side[3][kept])
        part.inverse_norms = self.inverse_norms[rows]
        return part, kept

    def cosines(self, other: "Vectors", left: Ints, right: Ints) -> Floats:
        products = self._dots(self.side, other.side, left, right)
        return np.minimum(products * self.inverse_norms[left] * other.inverse_norms[right], 1)

    def cosines_within(self, left: Ints, right: Ints, workers: int | None) -> Floats:
        parts = slices(len(left), ROWS_PER_CHUNK) or [slice(0)]
        found = run_chunks(lambda part: self.cosines(self, left[part], right[part]), parts, workers)
        return np.concatenate(list(found))

    def record_codes(self, codes_of: Callable[["Vectors"], Ints]) -> Ints:
        """`codes_of` gives codes of (hash, record) for any part of the records."""
        return codes_of(self)

    def release(self) -> None:
        """Says that the search is over, and that only `only` and single pairs are still needed."""

    def value_cosines(self, other: "Vectors", left_values: Ints, right_values: Ints) -> Floats:
        return np.minimum(self._dots(self._singly, other._singly, left_values, right_values), 1)

    def _side(self, cells: Ints, scales: Floats) -> Side:
        return cells, self.values.terms, self.values.term_offsets, scales

    def _dots(self, a: Side, b: Side, left: Ints, right: Ints) -> Floats:
        out = np.empty(len(left), np.float32)
        kernels.dots(a, b, left.astype(np.int32), right.astype(np.int32), zeros("dot products", self.scratch), out)
        return out

    def _inverse_lengths(self, side: Side, workers: int | None) -> Floats:
        def of(part: slice) -> Floats:
            # A power would round differently from one processor to another, and so break ties differently.
            return 1 / np.sqrt(np.maximum(self._dots(side, side, rows[part], rows[part]), 1e-12))

        if len(rows := np.arange(len(side[0]), dtype=np.int32)) <= ROWS_PER_CHUNK:
            return of(slice(None))
        return np.concatenate(list(run_chunks(of, slices(len(rows), ROWS_PER_CHUNK), workers)))
