"""Finding rows by their words, and by their likeness to another row."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import polars as pl
from rapidfuzz import fuzz, process

from strsim.matcher.prepare.keys import joined
from strsim.records.review.inspection import Side
from strsim.reports.cards import LONGEST_CELL
from strsim.runtime.arrays import Floats, Ints
from strsim.text.normalizing import normalize

SHORTLIST = 2000  # rows that a quick measure picks, for a slower one to rank
LEAST_LIKENESS = 75  # of 100, between a mistyped word and part of a row


class Searchable:
    def __init__(self, side: Side) -> None:
        self._side = side

    @cached_property
    def texts(self) -> pl.Series:
        return normalize(joined(self._side.cells).fill_null(""))

    @cached_property
    def _with_ids(self) -> pl.Series:
        # A hash that stands in for an id would be found by almost any number.
        return self.texts + " " + normalize(self._side.ids.str.replace(r"^r\d{16}$", ""))

    def holding(self, query: str) -> Ints:
        """The rows that hold every word, in any order, case or accents. The shortest, which fit best, come first."""
        marks = pl.repeat(True, len(self.texts), eager=True)
        for word in normalize(pl.Series([query]))[0].split():
            marks &= self._with_ids.str.contains(word, literal=True)
        rows = (marks | (self._side.ids == query.strip())).arg_true().to_numpy().astype(np.int64)
        return rows[np.argsort(self.texts.gather(rows).str.len_chars().to_numpy(), kind="stable")]

    def resembling(self, query: str) -> Ints:
        """The rows that hold something like the query, which may be mistyped."""
        scores = _scores(normalize(pl.Series([query]))[0], self.texts, fuzz.partial_ratio)
        return np.flatnonzero(scores >= LEAST_LIKENESS)

    def most_like(self, text: str, rows: Ints) -> Ints:
        """The first `SHORTLIST` of these rows, by their likeness to the text."""
        shared = _scores(text, self.texts.gather(rows), fuzz.token_set_ratio)
        best = np.argsort(-shared, kind="stable")[:SHORTLIST]
        whole = _scores(text, self.texts.gather(rows[best]), fuzz.token_sort_ratio)
        return rows[best[np.argsort(-shared[best] - whole, kind="stable")]]


def _scores(text: str, others: pl.Series, scorer: Callable[..., float]) -> Floats:
    cut = others.str.head(LONGEST_CELL).to_list()
    return process.cdist([text[:LONGEST_CELL]], cut, scorer=scorer, workers=-1)[0]
