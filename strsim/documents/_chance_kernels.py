"""A kernel that weighs a passage against the chance that two texts on one subject have it anyway."""

import numpy as np

from strsim.documents.words import Words
from strsim.runtime.arrays import Floats, Ints
from strsim.runtime.jit import kernel, no_alloc_kernel

BAG_SIZE = 1 << 16
KEPT = 0.4  # the share of its words that a reworded copy keeps
PHRASE = 0.25  # what three words in a row add, beyond the words themselves
UNSEEN_WORDS = 2000  # as if so many more had been read, since a small class says little of what is rare


@no_alloc_kernel
def _phrase(words: Words, at: int) -> int:
    mixed = (np.int64(words.stems[at]) * 961 + np.int64(words.stems[at + 1]) * 31) + np.int64(words.stems[at + 2])
    return int(mixed % BAG_SIZE)


@kernel
def log_odds(words: Words, boxes: Ints, limits: Ints, in_class: Ints) -> Floats:
    """For each box, how much likelier its words are if one side was made from the other. Boxes come by pair.

    A word is expected as often as the whole class uses it, or the two documents elsewhere, whichever is more.
    `in_class` counts the stems by their last bits, and `limits` has the two documents' ranges.
    """
    in_pair, out = np.zeros(BAG_SIZE, np.int32), np.zeros(len(boxes), np.float64)
    theirs, seen, phrases = np.zeros(BAG_SIZE, np.int32), np.zeros(BAG_SIZE, np.int32), np.zeros(BAG_SIZE, np.int32)
    for row in range(len(boxes)):
        box, limit = boxes[row], limits[row]
        for side in range(2 if row == 0 or box[4] != boxes[row - 1, 4] else 0):
            for at in range(limit[2 * side], limit[2 * side + 1]):
                in_pair[words.stems[at] % BAG_SIZE] += 1
        short = 2 * int(box[3] - box[2] < box[1] - box[0])
        start, stop, low, high = box[short], box[short + 1], box[2 - short], box[3 - short]
        for at in range(low, high):
            theirs[words.stems[at] % BAG_SIZE] = row + 1
            if at + 2 < high:
                phrases[_phrase(words, at)] = row + 1
        for at in range(start, stop):
            slot, total = words.stems[at] % BAG_SIZE, 0.0
            if at + 2 < stop and phrases[_phrase(words, at)] == row + 1:
                total += PHRASE
            if seen[slot] <= row and theirs[slot] <= row:
                total += np.log(1 - KEPT)
            elif seen[slot] <= row:
                of_class = (in_class[words.stems[at] % len(in_class)] - 1.5) / (len(words.stems) + UNSEEN_WORDS)
                of_pair = (in_pair[slot] - 2) / (limit[1] - limit[0] + limit[3] - limit[2])
                chance = 1 - np.exp(-max(max(of_class, of_pair), 1e-9) * (high - low))
                total += np.log(KEPT / chance + 1 - KEPT)
            seen[slot] = row + 1
            out[row] += total / max(words.steps[at], 1)
        for side in range(2 if row + 1 == len(boxes) or box[4] != boxes[row + 1, 4] else 0):
            for at in range(limit[2 * side], limit[2 * side + 1]):
                in_pair[words.stems[at] % BAG_SIZE] = 0
    return out
