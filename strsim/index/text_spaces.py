"""Text, words and sets, many at a time."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from rapidfuzz import fuzz, process
from rapidfuzz.process import cdist, cpdist

from strsim.core.criterion import Criterion
from strsim.core.definition import Edits
from strsim.core.fuzzy import WORD
from strsim.index.allowance import similarities
from strsim.index.packing import Packed, code_points, packer_for
from strsim.index.scanning import Space
from strsim.index.verification import distances
from strsim.runtime.arrays import Floats, Ints, joined_ranges, offsets_of

SLACK = 1e-6  # RapidFuzz's cutoffs lose exact ties


class Texts(NamedTuple):
    items: Any  # an object array of strings, or of lists of words
    lengths: Ints


class RapidFuzzSpace(Space):
    def __init__(self, criterion: Criterion) -> None:
        super().__init__(criterion)
        is_weighted = self.measure.counter and self.measure.scorer
        self._settings: dict[str, Any] = {"scorer_kwargs": {"weights": self.options.weights}} if is_weighted else {}
        self._perfect = 100 if self.measure.scorer in (fuzz.token_set_ratio, fuzz.partial_ratio, fuzz.WRatio) else 1

    def prepare(self, values: pl.Series) -> Texts:
        if self.measure.kind == "words":
            words = values.str.extract_all(WORD)
            return Texts(np.fromiter(words.to_list(), object, len(words)), words.list.len().cast(pl.Int32).to_numpy())
        return Texts(values.to_numpy(), values.str.len_chars().cast(pl.Int32).to_numpy())

    def measured(self, a: Texts, b: Texts, left: Ints, right: Ints) -> tuple[Ints | Floats, Floats]:
        measure, ours, theirs = self.measure, a.items[left], b.items[right]
        if measure.scorer:
            scores = cpdist(ours, theirs, scorer=measure.scorer, dtype=np.float64, **self._settings) / self._perfect
            scores[ours == theirs] = 1
            if not measure.counter:
                return 1 - scores, scores
        edits = cpdist(ours, theirs, scorer=measure.counter, dtype=np.int32, **self._settings)
        if measure.scale:
            scores = similarities(measure.scale, edits, a.lengths[left], b.lengths[right])
        if measure.edits is Edits.SUBSTITUTIONS:
            scores[a.lengths[left] != b.lengths[right]] = np.nan
        return edits, scores

    def shortlist(self, a: Texts, b: Texts, rows: slice, columns: slice, criterion: Criterion) -> tuple[Ints, ...]:
        scorer, cutoff = self.measure.counter, criterion.max_distance
        if cutoff is None:
            scorer, cutoff = self.measure.scorer, max(criterion.threshold - SLACK, 0) * self._perfect
        if hasattr(process, "Matcher"):  # from RapidFuzz 4, and twice as fast
            matcher = process.Matcher(b.items[columns].tolist(), scorer, **self._settings)
            near = matcher.within(a.items[rows].tolist(), score_cutoff=cutoff)
            return near.query_indices, near.indices
        found = cdist(a.items[rows], b.items[columns], scorer=scorer, score_cutoff=cutoff, **self._settings)
        return np.nonzero(
            found >= cutoff - SLACK * self._perfect if criterion.max_distance is None else found <= cutoff
        )


class SetSpace(Space):
    """N-grams or items. A sparse product counts what each pair of a block shares."""

    block = 1024

    def __init__(self, criterion: Criterion) -> None:
        super().__init__(criterion)
        self._packer = packer_for(criterion)

    def prepare(self, values: pl.Series) -> Packed:
        return self._packer.pack(values)

    def measured(self, a: Packed, b: Packed, left: Ints, right: Ints) -> tuple[Floats, Floats]:
        unshared = distances(Edits.UNSHARED_GRAMS, a, b, left, right)
        scores = similarities(self.measure.scale, unshared, a.lengths[left], b.lengths[right])
        return 1 - scores, scores

    def shortlist(self, a: Packed, b: Packed, rows: slice, columns: slice, criterion: Criterion) -> tuple[Ints, ...]:
        from scipy import sparse

        def matrix(side: Packed, part: slice) -> Any:
            offsets = side.offsets[part.start : part.stop + 1]
            symbols = side.symbols[offsets[0] : offsets[-1]].astype(np.int32)
            return sparse.csr_array(
                (np.ones_like(symbols), symbols, offsets - offsets[0]), (len(offsets) - 1, b.alphabet)
            )

        if criterion.threshold <= 0:
            return super().shortlist(a, b, rows, columns, criterion)
        shared = (matrix(a, rows) @ matrix(b, columns).T).tocoo()
        ours, theirs = a.lengths[rows][shared.row], b.lengths[columns][shared.col]
        kept = (
            similarities(self.measure.scale, ours + theirs - 2 * shared.data, ours, theirs)
            >= criterion.threshold - SLACK
        )
        return shared.row[kept], shared.col[kept]


class KeySpace(Space):
    """Values, which are sound keys by now, match only if they are equal."""

    block = 1 << 30

    def prepare(self, values: pl.Series) -> pl.Series:
        return values

    def measured(self, a: pl.Series, b: pl.Series, left: Ints, right: Ints) -> tuple[Floats, Floats]:
        scores = (a.gather(left) == b.gather(right)).cast(pl.Float64).to_numpy()
        return 1 - scores, scores

    def shortlist(
        self, a: pl.Series, b: pl.Series, rows: slice, columns: slice, criterion: Criterion
    ) -> tuple[Ints, ...]:
        if criterion.threshold <= 0:
            return super().shortlist(a, b, rows, columns, criterion)
        ours, theirs = (side.to_frame("key").with_row_index("row") for side in (a[rows], b[columns]))
        return tuple(column.to_numpy() for column in ours.join(theirs, "key", maintain_order="left_right").drop("key"))


class PointSpace(Space):
    """Strings as vectors of code points."""

    block = 1024

    def prepare(self, values: pl.Series) -> Packed:
        points, offsets = code_points(values)
        return Packed(points.astype(np.int32), offsets, 0)

    def measured(self, a: Packed, b: Packed, left: Ints, right: Ints) -> tuple[Ints, Floats]:
        is_defined = a.lengths[left] == b.lengths[right]
        sizes = a.lengths[left] * is_defined
        gaps = np.abs(
            a.symbols[joined_ranges(a.offsets[left], sizes)] - b.symbols[joined_ranges(b.offsets[right], sizes)]
        )
        sums = np.diff(offsets_of(gaps)[offsets_of(sizes)])
        return np.where(is_defined, sums, np.iinfo(np.int64).max), np.where(is_defined, 1 / (1 + sums), np.nan)

    def shortlist(self, a: Packed, b: Packed, rows: slice, columns: slice, criterion: Criterion) -> tuple[Ints, ...]:
        """The two sums of code points differ by no more than the distance."""
        ours, theirs = (
            np.diff(
                offsets_of(side.symbols[side.offsets[part.start] : side.offsets[part.stop]])[
                    offsets_of(side.lengths[part])
                ]
            )
            for side, part in ((a, rows), (b, columns))
        )
        return np.nonzero(
            (a.lengths[rows, None] == b.lengths[columns]) & (np.abs(ours[:, None] - theirs) <= -criterion.cutoff)
        )
