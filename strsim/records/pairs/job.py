"""Every pair of values within a threshold."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Unpack

import numpy as np
import polars as pl

from strsim import limits
from strsim.core.criterion import Criterion
from strsim.declaring import takes
from strsim.index.base import PAIRS_PER_BATCH, NearPairs
from strsim.index.shards import build_index
from strsim.matcher.prepare.fields import Cleaning
from strsim.matcher.prepare.keys import distinct_keys
from strsim.matcher.prepare.measure_inputs import measured_values, with_vector_settings
from strsim.records.inputs.options import PAIRS_DEFAULTS, PairsOptions
from strsim.records.inputs.spec import criterion_of
from strsim.records.inputs.tables import as_column
from strsim.records.inputs.values import implied_kind, measured_columns
from strsim.runtime.arrays import Groups, Ints, batches, joined_ranges, pair_codes
from strsim.runtime.dask import running_on
from strsim.text.column_names import as_list


@takes(PairsOptions, PAIRS_DEFAULTS)
def pairs(
    values: Iterable[object], others: Iterable[object] | None = None, **options: Unpack[PairsOptions]
) -> pl.DataFrame:
    """Every pair within the threshold (0.9 unless given) or the distance, in one list or between two.

    The columns are `left` and `right` (positions from 0) and `score`, then `distance` if the measure is one.
    Null and blank values pair with nothing, nor do the placeholders in `missing`.

    >>> pairs(["oak farm", "elm mill", "oak farms"]).select("left", "right", "distance").rows()
    [(0, 2, 1)]
    """
    sides = [as_column(side) for side in (values, others) if side is not None]
    criterion = criterion_of(options, implied_kind(options["as_"], options["measure"], sides[0].to_frame()))
    with running_on(options["executor"]):
        columns = [measured_columns([side], criterion) for side in sides]
        return Pairing(columns, criterion, options).table()


class Pairing:
    """A search within one side, or between two. Equal values are searched once."""

    def __init__(self, sides: Sequence[Sequence[pl.Series]], criterion: Criterion, options: Mapping[str, Any]) -> None:
        cleaning = Cleaning(options["normalize"], tuple(as_list(options["missing"])))
        criterion, values = with_vector_settings(
            criterion, [measured_values(side, criterion, cleaning) for side in sides]
        )
        keys = [distinct_keys(side, ordered=False) for side in values]
        self._criterion, self._ours, self._theirs = criterion, keys[0].rows, keys[-1].rows
        self._is_one_list = len(sides) == 1
        # A one-sided measure looks at each pair of one list both ways.
        self._queries = None if self._is_one_list and criterion.symmetric else keys[0].values
        self._index = build_index(keys[-1].values, criterion, options["workers"])

    def table(self) -> pl.DataFrame:
        near = self._index.near(self._queries)
        count = float(self._ours.sizes[near.left] @ self._theirs.sizes[near.right])
        count += float(self._ours.sizes @ (self._ours.sizes - 1)) / 2 * (self._queries is None)
        limits.check_pair_count(
            count, "raise the threshold, give --stream, or use dedupe, which groups repeated values"
        )
        found = NearPairs.joined([*self._of_rows(near), *self._repeats()])
        del near
        return self._frame(found.where(np.argsort(pair_codes(found.left, found.right))))

    def stream(self) -> Iterator[pl.DataFrame]:
        """In parts, in an order that is unsorted but the same on every run."""
        for near in self._index.stream(self._queries):
            yield from map(self._frame, self._of_rows(near))
        yield from map(self._frame, self._repeats())

    def nothing(self) -> pl.DataFrame:
        return self._frame(NearPairs.joined([]))

    def _frame(self, found: NearPairs) -> pl.DataFrame:
        measure = self._criterion.measure
        columns = {"left": found.left.astype(np.int64), "right": found.right.astype(np.int64), "score": found.scores}
        distances = found.distances.astype(np.int64 if measure.counts_edits else np.float64)
        return pl.DataFrame(columns | ({"distance": distances} if measure.shows_distance else {}))

    def _of_rows(self, near: NearPairs) -> Iterator[NearPairs]:
        """From pairs of keys. A few can stand for a vast number of pairs of rows, so they come in batches."""
        ours, theirs = self._ours, self._theirs
        source = np.repeat(np.arange(len(near)), ours.sizes[near.left])
        partners = near.right[source]
        for left, right, at in _spread_pairs(
            ours.members_of(near.left), theirs, theirs.offsets[partners], theirs.sizes[partners]
        ):
            if self._queries is None:
                left, right = np.minimum(left, right), np.maximum(left, right)
            found = NearPairs(left, right, near.distances[source[at]], near.scores[source[at]])
            yield found.where(left != right) if self._is_one_list and self._queries is not None else found

    def _repeats(self) -> Iterator[NearPairs]:
        """The pairs of rows with one key, which a search within one list leaves out."""
        rows = self._ours
        keys = np.flatnonzero(rows.sizes > 1) if self._queries is None else np.zeros(0, np.int64)
        places, later = rows.places_and_later(keys)
        for left, right, _ in _spread_pairs(rows.members[places], rows, places + 1, later):
            yield NearPairs(left, right, np.zeros(len(left), np.int32), np.ones(len(left)))


def _spread_pairs(left: Ints, groups: Groups, starts: Ints, sizes: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Each left row with a run of the groups' members, and the left row's position."""
    for part in batches(sizes, PAIRS_PER_BATCH):
        at = np.repeat(np.arange(part.start, part.stop), sizes[part])
        yield left[at], groups.members[joined_ranges(starts[part], sizes[part])], at
