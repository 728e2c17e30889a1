"""Groups matches that lie close together.

A box is a match or a passage: (left start, left stop, right start, right stop, pair), counted in words. A width is a
length in characters, adjusted so that all scripts count alike.
"""

from collections.abc import Sequence

import numpy as np

from strsim.runtime.arrays import Ints, run_starts

LEFT, RIGHT, PAIR = 0, 2, 4
MOST_ROUNDS = 8


def widths(places: Ints, boxes: Ints, side: int) -> Ints:
    return places[boxes[:, side + 1]] - places[boxes[:, side]]


def _in_order(places: Ints, boxes: Ints, labels: Ints, side: int) -> tuple[Ints, Ints, Ints]:
    """An order by label and start; and in it, each box's distance from all before it, and the width that it adds."""
    starts, stops = (
        labels.astype(np.int64) * 2 * (places[-1] + 1000) + places[boxes[:, at]] for at in (side, side + 1)
    )
    order = np.argsort(starts, kind="stable")
    starts, stops = starts[order], stops[order]
    reached = np.append(-1 << 40, np.maximum.accumulate(stops))[:-1]
    return order, starts - reached, np.maximum(stops - np.maximum(starts, reached), 0)


def gather(places: Ints, boxes: Ints, labels: Ints, gap: float, sides: Sequence[int] = (LEFT, RIGHT)) -> Ints:
    """Split each label's boxes wherever they leave a wider gap on one of the sides, and number the parts."""
    count = -1
    for turn in range(MOST_ROUNDS if len(sides) > 1 else 1):
        order, distances, _ = _in_order(places, boxes, labels, sides[turn % len(sides)])
        labels = np.empty(len(boxes), np.int64)
        labels[order] = np.cumsum(distances > gap) - 1
        if count == (count := int(labels.max(initial=0))):
            break
    return labels


def covered(places: Ints, boxes: Ints, labels: Ints, side: int, count: int = 0) -> Ints:
    """The width that each label's boxes cover between them."""
    order, _, added = _in_order(places, boxes, labels, side)
    return np.bincount(labels[order], added, count).astype(np.int64)


def hulls(boxes: Ints, labels: Ints) -> Ints:
    """For each label present, in order, the least box around its boxes."""
    order = np.argsort(labels, kind="stable")
    starts, ordered = np.flatnonzero(run_starts(labels[order])), boxes[order]
    if not len(boxes):
        return boxes
    out = np.minimum.reduceat(ordered, starts)
    out[:, [1, 3]] = np.maximum.reduceat(ordered[:, [1, 3]], starts)
    return out
