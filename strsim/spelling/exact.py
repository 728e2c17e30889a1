"""The plain ranking: by one measure, then by count, then in alphabetical order."""

from dataclasses import replace

import numpy as np
import polars as pl

from strsim.core.criterion import Criterion
from strsim.core.definition import Scale
from strsim.core.registry import find_measure
from strsim.runtime.arrays import Floats, Ints, ranks_within
from strsim.spelling.answers import LONGEST_QUERY, Suggestions
from strsim.spelling.vocabulary import Vocabulary

WIDENING_DISTANCES = (1, 2, 3, 5, 10, LONGEST_QUERY)
WIDENING_THRESHOLDS = (0.8, 0.7, 0.55, 0.4, 0.2, 1e-6)


def widening_criteria(measure: str | None, max_distance: float | None) -> list[Criterion]:
    """Ever looser searches, so that a query with enough near entries never meets the far ones."""
    name = find_measure(measure or "levenshtein", "text").name
    if max_distance is not None:
        last = Criterion.parse(name, max_distance=max_distance)
    elif find_measure(name).scale is Scale.LONGER or find_measure(name).span is None:
        last = Criterion.parse(name, max_distance=WIDENING_DISTANCES[-1])
    else:
        last = Criterion.parse(name, WIDENING_THRESHOLDS[-1])
    if last.measure.edits is None:  # each search would score every entry again
        steps = [replace(last, threshold=WIDENING_THRESHOLDS[1])] if last.max_distance is None else []
    elif last.max_distance is None:
        steps = [replace(last, threshold=threshold) for threshold in WIDENING_THRESHOLDS]
    else:
        steps = [replace(last, max_distance=distance) for distance in WIDENING_DISTANCES]
    return [*(step for step in steps if step.cutoff > last.cutoff), last]


class ExactRanking:
    def __init__(self, vocabulary: Vocabulary, criteria: list[Criterion]) -> None:
        from strsim.index.choice import local_index  # slow to import, and most queries do not need it

        self._vocabulary, self._criteria = vocabulary, criteria
        self._index = local_index(self._keyed(vocabulary.keys), criteria[0], workers=1)

    def _keyed(self, words: pl.Series) -> pl.Series:
        key = self._criteria[0].measure.key
        return key(words).replace("", " ") if key else words

    def suggestions(self, keys: list[str], top: int) -> Suggestions:
        queries = pl.Series(keys, dtype=pl.String)
        places = self._vocabulary.keys.search_sorted(queries).clip(0, len(self._vocabulary.keys) - 1)
        known = np.flatnonzero(self._vocabulary.keys.gather(places) == queries)
        zeros = np.zeros(len(known), np.int32)
        parts: list[tuple[Ints, Ints, Ints, Ints | Floats, Floats]] = [
            (known, zeros, places.to_numpy()[known], zeros, zeros + 1.0)
        ]
        waiting: Ints = np.setdiff1d(np.flatnonzero(queries != ""), known)
        for criterion in self._criteria:
            if not len(waiting):
                break
            near = self._index.with_criterion(criterion).near(self._keyed(queries.gather(waiting)))
            order = np.lexsort(
                (near.right, -self._vocabulary.priors[near.right], -near.closeness(criterion), near.left)
            )
            left = near.left[order]
            ranks = ranks_within(left) + 1
            settled = (np.bincount(left, minlength=len(waiting)) >= top) | (criterion is self._criteria[-1])
            kept = settled[left] & (ranks <= top)
            distances = near.distances if criterion.measure.counts_edits else (1 - near.scores).round(6)
            chosen = order[kept]
            parts.append((waiting[left[kept]], ranks[kept], near.right[chosen], distances[chosen], near.scores[chosen]))
            waiting = waiting[~settled]
        asked, ranks, entries, distances, scores = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(asked, kind="stable")
        words = self._vocabulary.words_at(entries[order])
        return Suggestions(asked[order], ranks[order], words, distances[order], scores[order].round(6))
