"""Every pair of values within a threshold."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from strsim import limits
from strsim.arrays import Groups, pair_codes
from strsim.core.criterion import Criterion
from strsim.index.strings import NearPairs, StringIndex
from strsim.matcher.keys import Keys, distinct_keys
from strsim.records.tables import as_text_column
from strsim.text.normalizing import keys_of


def pairs(
    values: Iterable[object],
    others: Iterable[object] | None = None,
    *,
    measure: str = "ratio",
    threshold: float | None = None,
    max_distance: float | None = None,
    ngram: int = 2,
    normalize: str = "none",
    missing: Iterable[str] = (),
    workers: int | None = None,
) -> pl.DataFrame:
    """Every pair within the threshold (0.9 unless given) or the distance, in one list or between two.

    The columns are `left` and `right` (positions from 0) and `score`, then `distance` for an edit measure.
    Null and blank values pair with nothing, nor do the placeholders in `missing`.

    >>> pairs(["oak farm", "elm mill", "oak farms"]).select("left", "right", "distance").rows()
    [(0, 2, 1)]
    """
    criterion = Criterion.parse(measure, threshold, max_distance, ngram)
    missing = tuple(missing)

    def keyed(column: Iterable[object]) -> Keys:
        return distinct_keys(keys_of(as_text_column(column), normalize, missing), ordered=False)

    left_keys = keyed(values)
    right_keys = left_keys if others is None else keyed(others)
    near = StringIndex(right_keys.values, criterion, workers).near(None if others is None else left_keys.values)
    _check_row_pairs(near, left_keys.rows, right_keys.rows)
    left, right, source = left_keys.rows.pairs_across(near.left, right_keys.rows, near.right)
    if others is None:
        repeats = left_keys.rows.pairs_within(np.flatnonzero(left_keys.rows.sizes > 1))
        source = np.append(source, np.full(len(repeats[0]), -1))
        left, right = np.append(np.minimum(left, right), repeats[0]), np.append(np.maximum(left, right), repeats[1])

    order = np.argsort(pair_codes(left, right))
    source = source[order]  # -1 picks the entry appended for equal values
    columns = {
        "left": left[order].astype(np.int64),
        "right": right[order].astype(np.int64),
        "score": np.append(near.scores, 1.0)[source],
    }
    if criterion.measure.counts_edits:
        columns["distance"] = np.append(near.distances, 0)[source]
    return pl.DataFrame(columns)


def _check_row_pairs(near: NearPairs, left_rows: Groups, right_rows: Groups) -> None:
    """A few keys can stand for a vast number of pairs of rows."""
    count = float(left_rows.sizes[near.left] @ right_rows.sizes[near.right])
    if left_rows is right_rows:
        count += float(left_rows.sizes @ (left_rows.sizes - 1)) / 2
    limits.check_pair_count(count, "raise the threshold, or use dedupe, which groups repeated values")
