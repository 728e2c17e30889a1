"""One measure on listed pairs of values, whatever their scores: a whole matrix, or two columns row by row."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from strsim.core.criterion import Criterion
from strsim.core.definition import Options
from strsim.core.registry import find_measure
from strsim.errors import InputError, LimitError
from strsim.index.base import PAIRS_PER_BATCH, NearPairs
from strsim.index.choice import space_for
from strsim.index.text_spaces import RapidFuzzSpace
from strsim.matcher.prepare.fields import Cleaning
from strsim.matcher.prepare.measure_inputs import measured_values, with_vector_settings
from strsim.records.inputs.tables import as_column
from strsim.records.inputs.values import implied_kind, measured_columns
from strsim.runtime.arrays import Floats, Ints, slices

LARGEST_MATRIX = 50_000_000


class Scores:
    """Text is compared as it is, even if it is empty. Only null is missing."""

    def __init__(self, a: pl.Series, b: pl.Series, criterion: Criterion) -> None:
        self._measure = measure = criterion.measure
        self._is_rate = measure.name == "error-rate"
        sides = [measured_columns([side], criterion)[0] for side in (a, b)]
        if measure.kind in ("text", "words"):
            sides = [measure.key(side) if measure.key else side for side in sides]
        else:
            sides = [measured_values([side], criterion, Cleaning("none", ())) for side in sides]
        criterion, sides = with_vector_settings(criterion, sides)
        self._places = [np.where(side.is_null(), -1, side.is_not_null().cum_sum().cast(pl.Int64) - 1) for side in sides]
        if self._is_rate:
            criterion = Criterion(find_measure("levenshtein", measure.kind))
        self._space = space_for(criterion, sides[1])
        self._theirs = self._space.prepare(sides[1].drop_nulls())
        self._ours = self._space.prepare(sides[0].drop_nulls())

    def of(self, left: Ints, right: Ints, distance: bool) -> Floats:
        """NaN where a value is missing or the measure is not defined."""
        left, right = self._places[0][left], self._places[1][right]
        filled, out = (left >= 0) & (right >= 0), np.full(len(left), np.nan)
        found = self._space.compare(self._ours, self._theirs, left[filled], right[filled])
        out[filled] = np.where(np.isnan(found.scores), np.nan, self._distances(found) if distance else found.scores)
        return out

    def _distances(self, found: NearPairs) -> Ints | Floats:
        if self._is_rate and isinstance(self._space, RapidFuzzSpace):
            lengths = self._ours.lengths[found.left]
            return np.where((lengths > 0) | (found.distances == 0), found.distances / np.maximum(lengths, 1), np.nan)
        return found.distances if self._measure.shows_distance else 1 - found.scores


def matrix(
    a: Iterable[object],
    b: Iterable[object] | None = None,
    *,
    measure: str = "ratio",
    distance: bool = False,
    as_: str | None = None,
    ngram: int | None = None,
    weights: Sequence[int] | None = None,
    p: float = 2,
    center: float | None = None,
) -> Floats:
    """The similarity of each of `a` with each of `b`, or the distance if that is asked for or is all there is.

    A cell is NaN where a value is null or the measure is not defined.

    >>> matrix(["oak", "oat"], ["oak", "elm"], measure="levenshtein", distance=True).tolist()
    [[0.0, 3.0], [1.0, 3.0]]
    """
    ours = as_column(a)
    theirs = ours if b is None else as_column(b)
    if (size := len(ours) * len(theirs)) > LARGEST_MATRIX:
        raise LimitError(f"that is {size:,} scores, and the limit is {LARGEST_MATRIX:,}; use pairs, with a threshold")
    found = find_measure(measure, implied_kind(as_, measure, ours.to_frame()))
    scores, out = (
        Scores(ours, theirs, Criterion(found, options=Options.parse(ngram, weights, p, center))),
        np.empty(size),
    )
    for part in slices(size, PAIRS_PER_BATCH):
        out[part] = scores.of(*np.divmod(np.arange(part.start, part.stop), len(theirs)), distance or found.span is None)
    return out.reshape(len(ours), len(theirs))


def rowwise(
    a: Iterable[object],
    b: Iterable[object] | str,
    *,
    measure: str = "ratio",
    distance: bool = False,
    as_: str | None = None,
    ngram: int | None = None,
    weights: Sequence[int] | None = None,
    p: float = 2,
    center: float | None = None,
) -> Floats:
    """As `matrix`, but only each value of `a` with the one at the same position in `b`, or with `b` if it is a string.

    >>> rowwise(["oak", "elm", None], ["oat", "elm", "ash"], measure="levenshtein", distance=True).tolist()
    [1.0, 0.0, nan]
    """
    ours, theirs = as_column(a), as_column([b] if isinstance(b, str) else b)
    if len(ours) != len(theirs) and not isinstance(b, str):
        raise InputError(f"the columns need one length, not {len(ours):,} and {len(theirs):,}")
    found, rows = find_measure(measure, implied_kind(as_, measure, ours.to_frame())), np.arange(len(ours))
    scores = Scores(ours, theirs, Criterion(found, options=Options.parse(ngram, weights, p, center)))
    return scores.of(rows, rows * (not isinstance(b, str)), distance or found.span is None)
