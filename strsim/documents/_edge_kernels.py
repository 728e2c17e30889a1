"""Kernels that settle where a reworded passage starts and ends, and which passages repeat others."""

import numpy as np

from strsim.documents.words import Words
from strsim.runtime.arrays import Bools, Floats, Ints
from strsim.runtime.jit import kernel, no_alloc_kernel

BAG_SIZE = 1 << 16
MARGIN = 250  # how far past its edge a passage may grow in one round, as a width
ROUNDS = 2
MATCHED, BESIDE, NEAR_WORDS = 1, 2, 3


@no_alloc_kernel
def _widened(words: Words, start: int, stop: int, low: int, high: int) -> tuple[int, int]:
    first, last = start, stop
    while first > low and words.places[start] - words.places[first] < MARGIN:
        first -= 1
    while last < high and words.places[last] - words.places[stop] < MARGIN:
        last += 1
    return first, last


@no_alloc_kernel
def _worth(words: Words, at: int, bag: Ints, worths: Floats) -> float:
    """What a word adds to a passage. Each word in the bag can be matched once."""
    slot = words.stems[at] % BAG_SIZE
    is_found = bag[slot] > 0
    bag[slot] -= is_found
    return worths[2 * (words.steps[at] > 0) + is_found] / max(words.steps[at], 1)


@kernel
def _best_edges(
    words: Words, core: tuple[int, int], limits: tuple[int, int], other: tuple[int, int], bag: Ints, worths: Floats
) -> tuple[int, int]:
    """The stretch near the core that best matches the other side's words, leaning towards whole sentences."""
    start, stop = core
    first, last = _widened(words, start, stop, limits[0], limits[1])
    for at in range(other[0], other[1]):
        bag[words.stems[at] % BAG_SIZE] += 1
    middle, gains = (start + stop) // 2, np.empty(last - first, np.float32)
    for step in range(2 * max(middle - first, last - middle) + 1):  # from the middle out, so inner words match first
        at = middle + (step + 1) // 2 * (-1 if step % 2 else 1)
        if first <= at < last:
            gains[at - first] = _worth(words, at, bag, worths)
    for at in range(other[0], other[1]):
        bag[words.stems[at] % BAG_SIZE] = 0
    best, total = -np.inf, 0.0
    for at in range(middle, first - 1, -1):
        total += gains[at - first]
        if total + worths[4] * words.opens[at] > best:
            best, start = total + worths[4] * words.opens[at], at
    best, total = -np.inf, 0.0
    for at in range(middle, last):
        total += gains[at - first]
        bonus = worths[4] * (at + 1 == limits[1] or words.opens[at + 1] > 0)
        if total + bonus > best:
            best, stop = total + bonus, at + 1
    return start, stop


@kernel
def refine(words: Words, boxes: Ints, limits: Ints, movable: Bools, worths: Floats) -> None:
    """Move each side of a box to fit the other. `limits` has the documents' own ranges, and `movable` a flag a side."""
    bag = np.zeros(BAG_SIZE, np.int32)
    for row in range(len(boxes)):
        box, limit = boxes[row], limits[row]
        for turn in range(ROUNDS):
            sides = (box[0], box[1]), (box[2], box[3])
            for side in range(2):
                if movable[row, side]:
                    start, stop = sides[1 - side]
                    low, high = (limit[2 - 2 * side], limit[3 - 2 * side]) if turn == 0 else (start, stop)
                    other, own = _widened(words, start, stop, low, high), (limit[2 * side], limit[2 * side + 1])
                    box[2 * side], box[2 * side + 1] = _best_edges(words, sides[side], own, other, bag, worths)


@kernel
def common_widths(words: Words, boxes: Ints) -> Ints:
    """The width of the long words that both sides of each box have, in any order."""
    bag, out = np.zeros(BAG_SIZE, np.int32), np.zeros(len(boxes), np.int64)
    for row, box in enumerate(boxes):
        for at in range(box[0], box[1]):
            bag[words.stems[at] % BAG_SIZE] += words.steps[at] > 0
        for at in range(box[2], box[3]):
            if bag[words.stems[at] % BAG_SIZE] > 0:
                bag[words.stems[at] % BAG_SIZE] -= 1
                out[row] += words.widths[at]
        for at in range(box[0], box[1]):
            bag[words.stems[at] % BAG_SIZE] = 0
    return out


@kernel
def keep_new(places: Ints, boxes: Ints, limits: Ints, is_verbatim: Bools) -> Bools:
    """Boxes come by pair, strongest first. Marks those that cover new text.

    A verbatim passage may repeat text on one side, since each copy of it is shared. Any other must be new on both.
    """
    kept = np.zeros(len(boxes), np.bool_)
    covered = np.zeros((2, 0), np.bool_)
    for row in range(len(boxes)):
        box, limit = boxes[row], limits[row]
        if row == 0 or box[4] != boxes[row - 1, 4]:
            covered = np.zeros((2, max(limit[1] - limit[0], limit[3] - limit[2])), np.bool_)
        new_sides = 0
        for side in range(2):
            added = 0
            for at in range(box[2 * side], box[2 * side + 1]):
                added += 0 if covered[side, at - limit[2 * side]] else places[at + 1] - places[at]
            new_sides += 2 * added > places[box[2 * side + 1]] - places[box[2 * side]]
        kept[row] = new_sides >= (1 if is_verbatim[row] else 2)
        for side in range(2 if kept[row] else 0):
            covered[side, box[2 * side] - limit[2 * side] : box[2 * side + 1] - limit[2 * side]] = True
    return kept


@no_alloc_kernel
def _extend(words: Words, own: tuple[int, int], other: tuple[int, int], marks: Ints, theirs: Ints, bag: Ints) -> None:
    """Also mark the words beside marked ones, if the other side has them to spare."""
    for at in range(other[0], other[1]):
        bag[words.stems[at] % BAG_SIZE] += theirs[at - other[0]] != MATCHED
    size = own[1] - own[0]
    for backwards in range(2):
        since = size + NEAR_WORDS
        for step in range(size):
            at = size - 1 - step if backwards else step
            slot = words.stems[own[0] + at] % BAG_SIZE
            if not marks[at] and since < NEAR_WORDS and bag[slot] > 0:
                marks[at], bag[slot] = BESIDE, bag[slot] - 1
            # A short word is in any text, so it does not lead on to further words.
            since = 0 if marks[at] == MATCHED or (marks[at] and words.steps[own[0] + at] > 0) else since + 1
    for at in range(other[0], other[1]):
        bag[words.stems[at] % BAG_SIZE] = 0


@kernel
def matching_pieces(words: Words, boxes: Ints, matches: Ints, firsts: Ints, stops: Ints, out: Ints) -> int:
    """Write (start, stop, box, side) for each run of words that both sides of a box have; return their count.

    A box's matches are among those from `firsts` to `stops`.
    """
    bag, count = np.zeros(BAG_SIZE, np.int32), 0
    for row in range(len(boxes)):
        sides = (boxes[row, 0], boxes[row, 1]), (boxes[row, 2], boxes[row, 3])
        marks = np.zeros((2, max(sides[0][1] - sides[0][0], sides[1][1] - sides[1][0]) + 1), np.uint8)
        for match in matches[firsts[row] : stops[row]]:
            if match[1] > sides[0][0] and match[3] > sides[1][0] and match[2] < sides[1][1]:
                for side in range(2):
                    start, stop = sides[side]
                    for at in range(max(match[2 * side], start), min(match[2 * side + 1], stop)):
                        marks[side, at - start] = MATCHED
        for side in range(2):
            _extend(words, sides[side], sides[1 - side], marks[side], marks[1 - side], bag)
            start, stop = sides[side]
            for at in range(stop - start):
                if marks[side, at] and not (at and marks[side, at - 1]):
                    out[count, 0], out[count, 2], out[count, 3] = start + at, row, side
                if marks[side, at] and not marks[side, at + 1]:
                    out[count, 1] = start + at + 1
                    count += 1
    return count


@no_alloc_kernel
def credit(starts: Ints, stops: Ints, others: Ints, out: Ints) -> None:
    """Give each word to the first piece that has it. `out` starts negative."""
    for piece in range(len(starts)):
        for word in range(starts[piece], stops[piece]):
            out[word] = others[piece] if out[word] < 0 else out[word]
