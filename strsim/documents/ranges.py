"""Passages of words as ranges of the documents' own characters."""

from collections.abc import Sequence

import numpy as np

from strsim.documents.boxes import LEFT, RIGHT
from strsim.documents.words import Words
from strsim.runtime.arrays import Bools, Ints, joined_ranges

CLOSING_MARKS = np.array([*map(ord, ".!?。！？…\"'”’)]»」")], np.uint32)
MOST_CLOSING_MARKS = 3


def split_at_gaps(boxes: Ints, follows_gap: Bools) -> tuple[Ints, Ints]:
    """Cut each box where text was left out, if it was left out as often on both sides. Also gives each part's box."""
    gaps = np.flatnonzero(follows_gap)
    firsts = [np.searchsorted(gaps, boxes[:, side], "right") for side in (LEFT, RIGHT)]
    ours, theirs = (
        np.searchsorted(gaps, boxes[:, side + 1]) - first for side, first in zip((LEFT, RIGHT), firsts, strict=True)
    )
    cuts = np.where(ours == theirs, ours, 0)
    source = np.repeat(np.arange(len(boxes)), cuts + 1)
    parts, later = boxes[source], np.flatnonzero(source[1:] == source[:-1]) + 1
    for side, first in zip((LEFT, RIGHT), firsts, strict=True):
        parts[later, side] = parts[later - 1, side + 1] = gaps[joined_ranges(first, cuts)]
    return parts, source


def character_ranges(words: Words, texts: Sequence[str], boxes: Ints, side: int) -> tuple[Ints, Ints]:
    """From a passage's first letter to its last, and the marks that close its last sentence."""
    starts, ends = words.starts[boxes[:, side]], words.ends[boxes[:, side + 1] - 1]
    documents = np.searchsorted(words.edges, boxes[:, side], "right") - 1
    order = np.argsort(documents, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(documents[order])) + 1) if len(order) else ():
        points = np.frombuffer(f"{texts[documents[rows[0]]]} ".encode("utf-32-le", "replace"), np.uint32)
        for _ in range(MOST_CLOSING_MARKS):
            ends[rows] += (points[ends[rows], None] == CLOSING_MARKS).any(axis=1)
    return starts, ends
