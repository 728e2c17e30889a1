"""Kernels on texts as sets of shingles, each the 64-bit hash of a run of words."""

import numpy as np

from strsim.runtime.arrays import Ints
from strsim.runtime.jit import inlined, kernel, no_alloc_kernel
from strsim.runtime.simd import highest_bit, prefetch

BETWEEN_WORDS, PLAIN, SEVERAL, OWN_WORD = range(4)  # a character's role, in the low bits of its first letter
MULTIPLIER, HALF, ZERO, ONE = np.uint64(0x9E3779B97F4A7C15), np.uint64(32), np.uint64(0), np.uint64(1)
RARE_CLASSES, CLASSES = 128, 512


@inlined
def _mixed(state: np.uint64, value: np.uint64) -> np.uint64:
    state = (state ^ value) * MULTIPLIER
    return state ^ (state >> HALF)


@inlined
def _is_new(table: Ints, mask: np.uint64, shingle: np.uint64, keep: bool) -> bool:
    """Look in an open hash table, and add the shingle if asked."""
    slot = shingle >> HALF & mask
    while table[slot] and table[slot] != shingle:
        slot = (slot + ONE) & mask
    is_new = table[slot] == ZERO
    if keep:
        table[slot] = shingle
    return bool(is_new)


@inlined
def _emptied(table: Ints, size: int) -> np.uint64:
    """Make room for so many shingles, and return the mask of the slots."""
    slots = 8 << highest_bit(size)
    for slot in range(slots):
        table[slot] = ZERO
    return np.uint64(slots - 1)


@no_alloc_kernel
def _words(text: Ints, firsts: Ints, letters: Ints, words: Ints) -> int:
    count, state, is_open = 0, ZERO, False
    for point in text:
        first = firsts[point]
        if first & 2:
            if first & 3 == OWN_WORD:
                words[count] = state
                count += is_open
                words[count] = _mixed(ONE, np.uint64(point))
                count, state, is_open = count + 1, ZERO, False
            else:
                for letter in letters[point]:
                    state = (state + np.uint64(letter)) * MULTIPLIER if letter else state
                is_open = True
            continue
        # With no branch, since the lengths of words cannot be predicted.
        words[np.uint64(count)] = state
        count += is_open & (first == BETWEEN_WORDS)
        is_open = first != BETWEEN_WORDS
        state = (state + np.uint64(first >> 2)) * MULTIPLIER & ZERO - np.uint64(is_open)
    if not count and not is_open:
        for point in text:
            state = _mixed(state, np.uint64(point))
    words[count] = state
    return count + (is_open or not count)


@kernel
def cut(points: Ints, offsets: Ints, firsts: Ints, letters: Ints, run: int, longest: int) -> tuple[Ints, Ints]:
    """Each text's distinct shingles, end to end, and their offsets."""
    out, ends = np.empty(len(points) + len(offsets), np.uint64), np.zeros(len(offsets), np.int64)
    words, table, count = np.empty(longest + 2, np.uint64), np.empty(8 * longest + 8, np.uint64), 0
    for row in range(len(offsets) - 1):
        size = _words(points[offsets[row] : offsets[row + 1]], firsts, letters, words)
        mask = _emptied(table, size)
        for start in range(max(size - run + 1, 1)):
            state = ONE
            for at in range(start, min(start + run, size)):
                state = _mixed(state, words[np.uint64(at)])
            out[np.uint64(count)] = state = state * MULTIPLIER | ONE
            count += _is_new(table, mask, state, True)
        ends[row + 1] = count
    return out[:count], ends


@kernel
def prefixes(shingles: Ints, offsets: Ints, counts: Ints, wanted: Ints, first_row: int) -> Ints:
    """Codes of (shingle, row) for at least the `wanted` first shingles of each text, in one order for all texts.

    Rare shingles come first, and the hash orders those that are equally rare.
    """
    classes, codes = np.empty(len(shingles), np.uint16), np.empty(len(shingles) + 1, np.int64)
    tally, mask, count = np.zeros(CLASSES, np.int32), np.uint64(len(counts) - 1), 0
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            prefetch(counts, np.int64(shingles[np.uint64(min(at + 24, len(shingles) - 1))] >> HALF & mask))
            shingle = shingles[np.uint64(at)]
            seen, lot = counts[shingle >> HALF & mask], np.int64(shingle >> np.uint64(57))
            own = lot + (seen > 0) * (RARE_CLASSES + 16 * seen + (lot >> 3) - lot)
            classes[np.uint64(at)] = own
            tally[np.uint64(own)] += 1
        last, total = 0, tally[0]
        while total < wanted[row]:
            last += 1
            total += tally[last]
        for at in range(offsets[row], offsets[row + 1]):
            tally[classes[np.uint64(at)]] = 0
            codes[np.uint64(count)] = np.int64(shingles[np.uint64(at)] << HALF) | first_row + row
            count += classes[np.uint64(at)] <= last
    return codes[:count]


@no_alloc_kernel
def meet(asking: Ints, starts: Ints, stops: Ints, postings: Ints, tally: Ints, out: Ints) -> int:
    """Write (query, target, times met) for the targets in each query's ranges. One query's ranges are together."""
    count = first = 0
    for probe in range(len(asking)):
        for at in range(starts[probe], stops[probe]):
            target = np.uint32(postings[np.uint64(at)])
            out[1, np.uint64(count)] = target
            count += tally[target] == 0
            tally[target] += 1
        if probe + 1 == len(asking) or asking[probe + 1] != asking[probe]:
            for at in range(first, count):
                out[0, at], out[2, at], tally[out[1, at]] = asking[probe], tally[out[1, at]], 0
            first = count
    return count


@kernel
def shared(a: Ints, a_offsets: Ints, b: Ints, b_offsets: Ints, left: Ints, right: Ints, longest: int) -> Ints:
    """The shingles that each pair shares. Runs of pairs with one left text share work."""
    out, table, mask = np.zeros(len(left), np.int64), np.empty(8 * longest + 8, np.uint64), ZERO
    for pair in range(len(left)):
        if not pair or left[pair] != left[pair - 1]:
            own = a[a_offsets[left[pair]] : a_offsets[left[pair] + 1]]
            mask = _emptied(table, len(own))
            for shingle in own:
                _is_new(table, mask, shingle, True)
        total = 0
        for shingle in b[b_offsets[right[pair]] : b_offsets[right[pair] + 1]]:
            total += not _is_new(table, mask, shingle, False)
        out[pair] = total
    return out
