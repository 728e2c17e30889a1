"""Computes the features of candidate pairs, column by column, for both `dedupe` and `join`."""

import threading
from functools import cached_property
from typing import NamedTuple

import numpy as np

from strsim.matcher.block.vectors import Vectors
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.encoding import UNSEEN_RECORDS, Values
from strsim.matcher.prepare.facts import AMOUNT_KINDS, FACTS, amounts_of
from strsim.matcher.score import _cell_kernels as kernels
from strsim.matcher.score._difference_kernels import EQUAL, grade
from strsim.matcher.score._pairing_kernels import MOST_TOKENS, NOTED_WORDS
from strsim.matcher.score.features import FEATURES, WIDTH
from strsim.runtime.arrays import Floats, Ints, Structs
from strsim.text.kinds import WORDY_KINDS

_LONE_VALUE = np.array([(np.nan, 1, 1, 1)], FACTS)
_scratch = threading.local()


class Side(NamedTuple):
    """A table, as the kernel reads it."""

    cells: Ints
    values: Values
    facts: Structs
    rarity_scales: Floats  # for each field, 1 / the weight of a unique value
    numbers: Ints = np.zeros(0, np.int32)  # of a shard's values in the whole table


class Evidence(NamedTuple):
    features: Structs  # [pair, field], of the type FEATURES
    swaps: Ints  # [pair, 3]: hashes of the words that only the left has, only the right, and both
    # For each [pair, field]; see `_difference_kernels`.
    levels: Ints
    differences: Ints
    surprises: Floats

    @property
    def matrix(self) -> Floats:
        """[pair, field, feature]"""
        return self.features.view(np.float32).reshape(*self.features.shape, WIDTH)


class Queries(NamedTuple):
    """The left side of a join."""

    vectors: Vectors
    side: Side


class FeatureExtractor:
    """For rows added to a `Lookup`, `earlier` is the extractor of its first rows, whose scales are kept."""

    def __init__(self, records: Records, vectors: Vectors, earlier: "FeatureExtractor | None" = None) -> None:
        self.vectors = vectors
        self.is_wordy = np.array([field.kind in (*WORDY_KINDS, "email") for field in records.fields])
        scales = (1 / np.log((records.cells >= 0).sum(axis=0) + UNSEEN_RECORDS)).astype(np.float32)
        self.side: Side = Side(
            vectors.cells, vectors.values, records.facts, earlier.side.rarity_scales if earlier else scales
        )

    def queries(self, vectors: Vectors, records: Records | None) -> Queries:
        """Each query is prepared as if it were the only one. `records` is needed only for numbers and dates."""
        facts = _LONE_VALUE.repeat(len(vectors.weights))
        for place, (field, texts) in enumerate(zip(records.fields, records.texts, strict=True) if records else ()):
            if field.kind in AMOUNT_KINDS:
                own, amounts = vectors.encoded.field_of_value == place, amounts_of(texts, field)
                facts["amount"][own], facts["rank"][own] = amounts, np.interp(amounts, *self._rankings[place])
        return Queries(vectors, Side(vectors.cells, vectors.values, facts, self.side.rarity_scales))

    @cached_property
    def _rankings(self) -> list[tuple[Floats, Floats]]:
        """For each field, its amounts in order, and their ranks."""
        facts, fields = self.side.facts, self.vectors.encoded.field_of_value
        own = (facts[(fields == place) & np.isfinite(facts["amount"])] for place in range(len(self.is_wordy)))
        return [
            (np.sort(known["amount"]), np.sort(known["rank"])) if len(known) else (np.zeros(1), np.zeros(1))
            for known in own
        ]

    def evidence(self, left: Ints, right: Ints, queries: Queries | None = None) -> Evidence:
        """`left` are positions among the queries, if there are any. They may be another shard of this table."""
        if not hasattr(_scratch, "arrays"):
            links, noted = np.zeros((2, 2, MOST_TOKENS), np.int32), np.zeros((2, NOTED_WORDS), np.int64)
            _scratch.arrays = np.zeros(1 << 16, np.uint64), links, noted
        vectors, side = queries or (self.vectors, self.side)
        left, right, is_same = left.astype(np.int32), right.astype(np.int32), not queries or len(side.numbers) > 0
        shape = len(left), len(self.is_wordy)
        grades = np.empty(shape, np.uint8), np.empty(shape, np.uint8), np.empty(shape, np.float32)
        found = Evidence(np.zeros(shape, FEATURES), np.zeros((len(left), 3), np.int32), *grades)
        kernels.compare(side, self.side, is_same, left, right, _scratch.arrays, found.features, found.swaps)
        if np.count_nonzero(found.features["romanised"]):
            from strsim.matcher.score.across_scripts import compare_romanised

            compare_romanised(side, self.side, is_same, left, right, _scratch.arrays, found.features)
        grade(found.features, *grades)
        fields, pairs = np.nonzero(((found.levels < EQUAL) & self.is_wordy).T)
        values = side.cells[left[pairs], fields], self.side.cells[right[pairs], fields]
        found.features["cosine"][pairs, fields] = vectors.value_cosines(self.vectors, *values)
        return found
