"""From the words that two documents share to passages: verbatim, reworded, or summarised."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from strsim.documents import _edge_kernels as kernels
from strsim.documents.boxes import LEFT, PAIR, RIGHT, covered, gather, hulls, widths
from strsim.documents.seeds import RUN_WIDTH
from strsim.documents.words import Words
from strsim.runtime.arrays import Bools, Groups, Ints, offsets_of, pair_codes

KINDS = ("verbatim", "reworded", "summary")
VERBATIM, REWORDED, SUMMARY = range(3)
PASSAGE, SIDE = 2, 3  # columns of a piece

# Widths are in characters of a spaced script. The values were chosen on the labelled sets in docs/accuracy.md.
GAP = 180  # matches this close in both documents belong together
FULL_WIDTH = 120  # of matched words, which makes a passage
FEW_SEEDS, COMMON_SHARE = 0.6, 0.35  # fewer will do, if the two sides have this share of their long words in common
LONG_RUN, RUN_GAP, VERBATIM_SHARE = 100, 60, 0.9
# A summary is dense on one side and spread on the other, and no one piece is most of it.
SUMMARY_GAP, SUMMARY_DENSITY, SUMMARY_SPREAD = 170, 0.42, 3.5
SUMMARY_PIECE, SUMMARY_PIECE_SHARE, SUMMARY_VERBATIM = 360, 0.8, 0.7
CHANCE_SPREAD = 450  # texts on one subject match by chance, with the square of the text that is drawn on
SUMMARY_MARGIN = 0.15
SUMMARY_PHRASES = 0.05  # the least share in whole phrases, since such texts share terms but not wording
# What a short word adds to a passage if the other side lacks it or has it; the same for a long word; and for an
# edge at the end of a sentence.
WORTHS = np.array([-0.15, 0.2, -0.35, 1.0, 1.5], np.float32)


class Passages(NamedTuple):
    boxes: Ints
    kinds: Ints
    pieces: Ints  # the runs of words that match: (start, stop, passage, side), where the left side is 0

    @classmethod
    def whole(cls, boxes: Ints, kinds: Ints) -> "Passages":
        """Passages in which every word matches."""
        rows, sides = np.divmod(np.arange(2 * len(boxes), dtype=np.int32), 2)
        return cls(boxes, kinds, np.column_stack([boxes[:, :PAIR].reshape(-1, 2), rows, sides]))

    @classmethod
    def joined(cls, parts: Sequence["Passages"]) -> "Passages":
        nothing = cls.whole(np.empty((0, 5), np.int32), np.empty(0, np.int64))
        whole = cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))
        firsts = offsets_of(np.array([len(part.boxes) for part in parts], np.int64))[:-1].astype(np.int32)
        whole.pieces[:, PASSAGE] += np.repeat(firsts, [len(part.pieces) for part in parts])
        return whole

    def where(self, rows: Ints) -> "Passages":
        """Copies of these passages, which may repeat."""
        own = Groups(self.pieces[:, PASSAGE], len(self.boxes))
        pieces = self.pieces[own.members_of(rows)]
        pieces[:, PASSAGE] = np.repeat(np.arange(len(rows)), own.sizes[rows])
        return Passages(self.boxes[rows], self.kinds[rows], pieces)


class _Found(NamedTuple):
    boxes: Ints
    kinds: Ints
    strengths: Ints
    extents: Ints  # the width by which it is judged long enough, if that is more than its own


def find_passages(words: Words, matches: Ints, left: Ints, right: Ints, shortest: int, first_source: int) -> Passages:
    """`shortest` is a width. Documents from `first_source` on are sources, which summarise nothing."""
    places, least = words.places, min(shortest, FULL_WIDTH)
    ranges = np.column_stack([words.edges[left], words.edges[left + 1], words.edges[right], words.edges[right + 1]])
    worth_a_look = np.bincount(matches[:, PAIR], widths(places, matches, LEFT)) >= least * FEW_SEEDS
    matches = matches[worth_a_look[matches[:, PAIR]]]
    groups, every_match = gather(places, matches, matches[:, PAIR], GAP), matches
    parts = []
    for side, allowed in ((LEFT, left >= 0), (RIGHT, right < first_source)):
        summaries, used = _summaries(words, matches, groups, side, ranges, allowed)
        parts.append(summaries)
        matches, groups = matches[~used], groups[~used]
    parts += _copies(words, matches, np.unique(groups, return_inverse=True)[1], ranges, least)
    boxes, kinds, strengths, extents = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((-strengths, boxes[:, PAIR]))
    order = order[
        np.max([widths(places, boxes, LEFT), widths(places, boxes, RIGHT), extents], axis=0)[order] >= shortest
    ]
    boxes, kinds = boxes[order], kinds[order]
    kept = kernels.keep_new(places, boxes, ranges[boxes[:, PAIR]], kinds == VERBATIM)
    exact, loose = kept & (kinds == VERBATIM), kept & (kinds != VERBATIM)
    pieces = _pieces(words, boxes[loose], every_match)
    return Passages.joined([Passages.whole(boxes[exact], kinds[exact]), Passages(boxes[loose], kinds[loose], pieces)])


def _pieces(words: Words, boxes: Ints, matches: Ints) -> Ints:
    matches = matches[np.argsort(pair_codes(matches[:, PAIR], matches[:, LEFT]))]
    starts, ends = (pair_codes(matches[:, PAIR], matches[:, at]) for at in (LEFT, LEFT + 1))
    firsts = np.maximum.accumulate(ends).searchsorted(pair_codes(boxes[:, PAIR], boxes[:, LEFT]), "right")
    stops = starts.searchsorted(pair_codes(boxes[:, PAIR], boxes[:, LEFT + 1]))
    out = np.empty((int((boxes[:, [1, 3]] - boxes[:, [0, 2]] + 2).sum()) // 2, 4), np.int32)
    return out[: kernels.matching_pieces(words, boxes, matches, firsts, stops, out)].copy()


def _strengths(places: Ints, boxes: Ints, labels: Ints, count: int = 0) -> Ints:
    return np.minimum(covered(places, boxes, labels, LEFT, count), covered(places, boxes, labels, RIGHT, count))


def _copies(words: Words, matches: Ints, groups: Ints, ranges: Ints, least: int) -> list[_Found]:
    places = words.places
    strengths, is_long = _strengths(places, matches, groups), widths(places, matches, LEFT) >= min(LONG_RUN, least)
    is_verbatim = _strengths(places, matches[is_long], groups[is_long], len(strengths)) >= VERBATIM_SHARE * strengths

    runs = matches[is_long & is_verbatim[groups]]
    stretches = gather(places, runs, runs[:, PAIR], RUN_GAP)
    exact, exact_strengths = hulls(runs, stretches), _strengths(places, runs, stretches)
    is_edited = exact_strengths < np.minimum(widths(places, exact, LEFT), widths(places, exact, RIGHT))
    # Copied sentences with others between them count together.
    together = np.zeros(len(exact), np.int64)
    together[stretches] = strengths[groups[is_long & is_verbatim[groups]]]
    kinds, enough = np.where(is_edited, REWORDED, VERBATIM), together >= least

    chosen = ~is_verbatim & (strengths >= least * FEW_SEEDS)
    loose = hulls(matches, groups)[chosen]
    kernels.refine(words, loose, ranges[loose[:, PAIR]], np.ones((len(loose), 2), np.bool_), WORTHS)
    common = kernels.common_widths(words, loose)
    longer = np.maximum(widths(places, loose, LEFT), widths(places, loose, RIGHT))
    holds = (strengths[chosen] >= least) | (common >= np.maximum(least, longer * COMMON_SHARE))
    return [
        _Found(exact[enough], kinds[enough], exact_strengths[enough], together[enough]),
        _Found(loose[holds], np.full(holds.sum(), REWORDED), strengths[chosen][holds], longer[holds]),
    ]


def _summaries(
    words: Words, matches: Ints, groups: Ints, side: int, ranges: Ints, allowed: Bools
) -> tuple[_Found, Bools]:
    """Stretches of one side made of small pieces from far apart on the other, and the matches that they use."""
    places, other = words.places, RIGHT - side
    stretches = gather(places, matches, matches[:, PAIR], SUMMARY_GAP, [side])
    boxes, strengths = hulls(matches, stretches), _strengths(places, matches, stretches)
    own, count = widths(places, boxes, side), len(boxes)
    dense = np.unique(groups, return_inverse=True)[1]
    largest = np.zeros(count, np.int64)
    np.maximum.at(largest, stretches, covered(places, matches, dense, side)[dense])
    is_long, is_phrase = (widths(places, matches, side) >= least for least in (LONG_RUN, RUN_WIDTH))
    chosen = (
        allowed[boxes[:, PAIR]]
        & (
            strengths
            >= np.maximum(FULL_WIDTH + (widths(places, boxes, other) / CHANCE_SPREAD) ** 2, SUMMARY_DENSITY * own)
        )
        & (widths(places, boxes, other) >= SUMMARY_SPREAD * own)
        & (largest <= np.minimum(SUMMARY_PIECE, SUMMARY_PIECE_SHARE * strengths))
        & (covered(places, matches[is_phrase], stretches[is_phrase], side, count) >= SUMMARY_PHRASES * own)
        & (covered(places, matches[is_long], stretches[is_long], side, count) <= SUMMARY_VERBATIM * strengths)
    )
    boxes = boxes[chosen]
    limits = ranges[boxes[:, PAIR]]
    kernels.refine(words, boxes, limits, np.tile([side == LEFT, side == RIGHT], (len(boxes), 1)), WORTHS)
    margins = (SUMMARY_MARGIN * (boxes[:, other + 1] - boxes[:, other])).astype(np.int32)
    boxes[:, other] = np.maximum(boxes[:, other] - margins, limits[:, other])
    boxes[:, other + 1] = np.minimum(boxes[:, other + 1] + margins, limits[:, other + 1])
    return _Found(boxes, np.full(len(boxes), SUMMARY), strengths[chosen], np.zeros(len(boxes), np.int64)), chosen[
        stretches
    ]
