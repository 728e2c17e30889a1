"""Vectors, packed bits and molecules, many at a time."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from strsim.core import molecules, vector_rows
from strsim.core.criterion import Criterion
from strsim.core.definition import Scale
from strsim.core.other_measures import both_ways
from strsim.index._bit_kernels import shared_bits
from strsim.index.allowance import similarities
from strsim.index.scanning import Space
from strsim.runtime.arrays import Bools, Floats, Ints, slices

NUMBERS_AT_ONCE = 1_000_000
ANGLES = ("cosine", "adjusted-cosine", "pearson", "spearman")
SCIPY_NAMES = {"manhattan": "cityblock", "chebyshev": "chebyshev", "minkowski": "minkowski", "hamming": "hamming"}


def _marked(marks: Bools) -> tuple[Ints, ...]:
    """`np.nonzero`, which is far slower in two dimensions than in one."""
    return np.divmod(np.flatnonzero(marks), marks.shape[1])


class Vectors(NamedTuple):
    values: Floats
    directions: Floats  # in single precision, for a measure of angle


class VectorSpace(Space):
    """A block is shortlisted by a matrix product where the measure allows, with slack for its rounding."""

    def __init__(self, criterion: Criterion) -> None:
        super().__init__(criterion)
        self.uses_all_cores = self.measure.name not in (*SCIPY_NAMES, "bray-curtis")

    def prepare(self, values: pl.Series) -> Vectors:
        matrix = values.to_numpy()
        self.pairs_at_once = NUMBERS_AT_ONCE // matrix.shape[1] + 1
        directions = np.empty(matrix.shape if self.measure.name in ANGLES else (0, 0), np.float32)
        for part in slices(len(directions), self.pairs_at_once):
            directions[part] = vector_rows.direction(matrix[part].astype(np.float64), self.measure.name, self.options)
        return Vectors(matrix, directions)

    def measured(self, a: Vectors, b: Vectors, left: Ints, right: Ints) -> tuple[Ints | Floats, Floats]:
        assert self.measure.rows
        found = self.measure.rows(a.values[left].astype(np.float64), b.values[right].astype(np.float64), self.options)
        distances, scores = both_ways(self.measure, found, a.values.shape[1])
        return -scores if distances is None else distances, 1 / (1 + distances) if scores is None else scores

    def shortlist(self, a: Vectors, b: Vectors, rows: slice, columns: slice, criterion: Criterion) -> tuple[Ints, ...]:
        name, cutoff, length = self.measure.name, criterion.cutoff, a.values.shape[1]
        if name in ANGLES:
            return _marked(a.directions[rows] @ b.directions[columns].T >= np.float32(cutoff - (length + 8) * 1.2e-7))
        ours, theirs = a.values[rows].astype(np.float64), b.values[columns].astype(np.float64)
        if not self.uses_all_cores:
            return _marked(self._by_scipy(ours, theirs, criterion))
        products, squares = ours @ theirs.T, np.add.outer((ours**2).sum(axis=1), (theirs**2).sum(axis=1))
        slack = 1e-15 * (length + 8)
        if name == "euclidean":
            return _marked(squares * (1 - slack) - 2 * products <= cutoff**2 * (1 + 1e-9))
        if name == "tanimoto":
            return _marked(products * (1 + cutoff) >= squares * (cutoff - 1e-9))
        return _marked(products + squares * slack >= cutoff - 1e-9 * abs(cutoff))

    def _by_scipy(self, ours: Floats, theirs: Floats, criterion: Criterion) -> Bools:
        from scipy.spatial.distance import cdist

        name, limit = (
            self.measure.name,
            1 - criterion.cutoff if criterion.max_distance is None else criterion.max_distance,
        )
        if name == "bray-curtis":
            limit = limit * np.add.outer(np.abs(ours).sum(axis=1), np.abs(theirs).sum(axis=1))
        elif name == "hamming" and criterion.max_distance is not None:
            limit /= ours.shape[1]
        # No Minkowski distance is below Chebyshev's, which is cheaper than any odd power.
        usual = {1.0: "cityblock", 2.0: "euclidean"}.get(self.options.p, "chebyshev")
        metric: Any = usual if name == "minkowski" else SCIPY_NAMES.get(name, "cityblock")
        return cdist(ours, theirs, metric) <= limit * (1 + 1e-9) + 1e-12


class Bits(NamedTuple):
    words: Ints
    counts: Ints
    length: int
    molecules: Any = None


class BitSpace(Space):
    """Vectors of bits, eight to a byte, under Hamming or Tanimoto."""

    block = 1024

    def prepare(self, values: pl.Series) -> Bits:
        packed = values.to_numpy()
        words = np.ascontiguousarray(np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8)))).view(np.uint64)
        return Bits(words, np.bitwise_count(words).sum(axis=1, dtype=np.int32), 8 * packed.shape[1])

    def measured(self, a: Bits, b: Bits, left: Ints, right: Ints) -> tuple[Ints | Floats, Floats]:
        unshared = np.bitwise_count(a.words[left] ^ b.words[right]).sum(axis=1, dtype=np.int32)
        if self.measure.counts_edits:
            return unshared, (a.length - unshared) / a.length
        scores = similarities(self.measure.scale or Scale.UNION, unshared, a.counts[left], b.counts[right])
        return 1 - scores, scores

    def shortlist(self, a: Bits, b: Bits, rows: slice, columns: slice, criterion: Criterion) -> tuple[Ints, ...]:
        shared = shared_bits(a.words[rows], b.words[columns])
        ours, theirs, cutoff = a.counts[rows, None], b.counts[columns], criterion.cutoff - 1e-6
        if self.measure.counts_edits:
            return _marked(
                ours + theirs - 2 * shared
                <= (-cutoff if criterion.max_distance is not None else (1 - cutoff) * a.length)
            )
        if self.measure.scale in (Scale.INSIDE, Scale.AROUND):
            return _marked((shared == (ours if self.measure.scale is Scale.INSIDE else theirs)) | (cutoff < 0))
        return _marked(shared * (1 + cutoff) >= (ours + theirs) * cutoff)


class MoleculeSpace(BitSpace):
    """Fingerprints give Tanimoto outright. For a substructure they only screen, and RDKit matches the graphs."""

    pairs_at_once = 20_000

    def prepare(self, values: pl.Series) -> Bits:
        parsed, words = (
            np.empty(len(values), object),
            np.empty((len(values), molecules.FINGERPRINT_BITS // 64), np.uint64),
        )
        for row, molecule in enumerate(map(molecules.as_molecule, values)):
            if self.measure.symmetric:
                words[row] = molecules.fingerprint(molecule)
            else:
                parsed[row], words[row] = molecule, molecules.screen(molecule)
        return Bits(words, np.bitwise_count(words).sum(axis=1, dtype=np.int32), molecules.FINGERPRINT_BITS, parsed)

    def measured(self, a: Bits, b: Bits, left: Ints, right: Ints) -> tuple[Ints | Floats, Floats]:
        scores = super().measured(a, b, left, right)[1]
        if not self.measure.symmetric:
            passed = np.flatnonzero(scores)
            sides = a.molecules[left[passed]], b.molecules[right[passed]]
            parts, wholes = sides if self.measure.scale is Scale.INSIDE else sides[::-1]
            scores[passed] = [whole.HasSubstructMatch(part) for part, whole in zip(parts, wholes, strict=True)]
        return 1 - scores, scores
