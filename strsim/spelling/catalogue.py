"""A list of phrases, such as products. A query may be part of an entry, and its numbers must be the entry's."""

import re
from functools import reduce

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA

from strsim.runtime.arrays import Floats, Groups, Ints
from strsim.spelling.amending import Row, from_rows, ranked, rows_by_query
from strsim.spelling.answers import Suggestions, likely_suggestions
from strsim.spelling.costs import fitted_costs
from strsim.spelling.vocabulary import Vocabulary

LEAST_PHRASES = 1 / 3  # of the entries
PART = r"\d+|[^\W\d_]+"  # so that wh-1000xm5 and WH1000 XM5 have the same parts
SHORTEST_MISTYPED, READINGS = 4, 3
PART_CHANCE = 0.9  # shared among the entries that hold the query
NEAR_WHOLE = 2  # edits. A query so near a whole entry is taken for a mistyping of it


def is_catalogue(vocabulary: Vocabulary) -> bool:
    return bool(vocabulary.keys.str.contains(" ", literal=True).sum() >= LEAST_PHRASES * len(vocabulary.keys))


class Catalogue:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._entries = vocabulary
        parts = vocabulary.keys.str.extract_all(PART).list.unique()
        uses = parts.to_frame("part").with_row_index("entry").explode("part").drop_nulls()
        words = uses["part"].append(pl.Series(["0"]))  # so that there is at least one
        self._parts = Vocabulary(words, pl.Series(np.ones(len(words))))
        self._entry_of, self._sizes = uses["entry"].to_numpy(), parts.list.len().to_numpy()
        self._uses = Groups(
            self._parts.keys.search_sorted(uses["part"]).to_numpy().astype(np.int32), len(self._parts.keys)
        )

    def amended(self, keys: list[str], found: Suggestions, top: int) -> Suggestions:
        rows, parts = rows_by_query(found), [re.findall(PART, key) for key in keys]
        readings = self._readings(sorted({part for own in parts for part in own}))
        for place, key in enumerate(keys):
            if not parts[place] or (rows[place] and not rows[place][0][0]):
                continue
            whole = [row for row in rows[place] if _numbers_agree(key, row[1])]
            near = [row for row in whole if row[2] <= NEAR_WHOLE]
            left = max(1 - sum(row[3] for row in near), 0)
            holding = self._holding(key, [readings[part] for part in parts[place]], PART_CHANCE * left, top)
            left = max(left - sum(row[3] for row in holding), 0) if holding else 1
            rows[place] = ranked([*near, *holding, *((*row[:3], round(row[3] * left, 4)) for row in whole)], top)
        return from_rows(rows, found)

    def _readings(self, parts: list[str]) -> dict[str, tuple[Ints, Floats]]:
        """For each part of a query: the entries that have it or what it was meant to be, and the chance of that."""
        rows = rows_by_query(likely_suggestions(self._parts, fitted_costs(self._parts.is_english), parts, READINGS))
        readings = {}
        for place, part in enumerate(parts):
            may_differ = len(part) >= SHORTEST_MISTYPED and not part.isdecimal()
            meant = [row for row in rows[place] if " " not in row[1] and (not row[0] or may_differ)]
            numbers = self._parts.keys.search_sorted(pl.Series([row[1] for row in meant], dtype=pl.String)).to_numpy()
            entries, first = np.unique(self._entry_of[self._uses.members_of(numbers)], return_index=True)
            readings[part] = entries, np.repeat([row[3] for row in meant], self._uses.sizes[numbers])[first]
        return readings

    def _holding(self, key: str, readings: list[tuple[Ints, Floats]], chance: float, top: int) -> list[Row]:
        """The entries that have every part. Those with least else come first."""
        entries = reduce(_among, sorted((own for own, _ in readings), key=len))
        fits = np.prod([chances[own.searchsorted(entries)] for own, chances in readings], axis=0)
        weights = fits * np.exp(self._entries.priors[entries] / 2) / self._sizes[entries].astype(float) ** 3
        best = np.argsort(-weights, kind="stable")[: 4 * top]
        scores = (chance * fits * weights / max(weights.sum(), 1e-300))[best].round(4).tolist()
        words = self._entries.words_at(entries[best])
        rows = [(1, word, OSA.distance(key, word.lower()), score) for word, score in zip(words, scores, strict=True)]
        return sorted(rows, key=lambda row: key not in row[1].lower())  # the same words in the same order


def _among(few: Ints, many: Ints) -> Ints:
    return few[many.searchsorted(few, "right") > many.searchsorted(few)]


def _numbers_agree(key: str, entry: str) -> bool:
    ours, theirs = (re.findall(r"\d+", text) for text in (key, entry))
    return not theirs or set(ours) <= set(theirs) or "".join(ours) == "".join(theirs)
