"""Finds the candidate pairs of documents, and aligns each pair."""

from typing import NamedTuple

import numpy as np

from strsim import limits
from strsim.documents.boxes import PAIR
from strsim.documents.passages import Passages, find_passages
from strsim.documents.seeds import SeedIndex
from strsim.documents.words import Words
from strsim.runtime.arrays import Ints, batches
from strsim.runtime.threads import run_chunks

WORDS_PER_CHUNK = 400_000


class SharedText(NamedTuple):
    left: Ints  # the two documents of each candidate pair
    right: Ints
    passages: Passages


def shared_passages(
    words: Words, first_source: int, only_against: bool, shortest: int, workers: int | None
) -> SharedText:
    index = SeedIndex(words)
    left, right = index.likely_pairs(first_source, first_source if only_against else 0, shortest)
    limits.check_pair_count(len(left) * 4, "name the text that they all share with --template")

    def align(part: slice) -> Passages:
        found = find_passages(
            words, index.matches(left[part], right[part]), left[part], right[part], shortest, first_source
        )
        found.boxes[:, PAIR] += part.start
        return found

    sizes = np.diff(words.edges)
    parts = list(run_chunks(align, list(batches(sizes[left] + sizes[right], WORDS_PER_CHUNK)), workers, "Aligning"))
    nothing = Passages(np.empty((0, 5), np.int32), np.empty(0, np.int64), np.empty((0, 2), np.int64))
    return SharedText(left, right, Passages(*map(np.concatenate, zip(nothing, *parts, strict=True))))
