"""The kernel that hashes short values, whole and with each character left out."""

import numpy as np

from strsim.runtime.arrays import Ints
from strsim.runtime.jit import kernel

SHORTEST, LONGEST = 3, 14  # characters; a longer value keeps enough grams after a typo to be found by them


@kernel
def typo_codes(chars: Ints, offsets: Ints, values: Ints) -> Ints:
    """Codes of (hash, place among the values). Values that are one edit apart share a hash. Numbers have no typos."""
    size = 0
    for value in values:
        length = offsets[value + 1] - offsets[value]
        size += (length + 1) * (SHORTEST <= length <= LONGEST)
    codes, count = np.empty(size, np.int64), 0
    for place, value in enumerate(values):
        text = chars[offsets[value] : offsets[value + 1]]
        is_wanted = SHORTEST <= len(text) <= LONGEST
        for char in text[:LONGEST]:
            is_wanted &= not 48 <= char < 58
        for skipped in range(-1, len(text) if is_wanted else -1):
            if skipped < 0 or (len(text) > SHORTEST and (skipped == 0 or text[skipped] != text[skipped - 1])):
                state = 0
                for at in range(len(text)):
                    if at != skipped:
                        state = (state ^ state >> 29 ^ text[at]) * 0x2545F4914F6CDD1D
                codes[count] = (state >> 32 & 0x7FFFFFFF) << 32 | place
                count += 1
    return codes[:count]
