"""Kernels that score candidates: the cheapest way to mistype each as the query."""

import numpy as np

from strsim.runtime.arrays import Floats, Ints
from strsim.runtime.jit import inlined, kernel, no_alloc_kernel
from strsim.runtime.simd import prefetch
from strsim.spelling._letter_kernels import EDGE, OTHER, SAME
from strsim.spelling.letters import Spelled

OMIT, LOSE, ADD, GAIN = range(4)  # by a letter and its neighbours: left out, replaced, put in, put in another's place
REPLACE, SWAP = range(2)  # by two letters
LETTERS, SOUNDS = range(2)
FEATURES, CHANGED = 18, 7


@inlined
def _kind(code: int) -> np.uint64:
    return np.uint64(min(code, OTHER))


@inlined
def context(points: Ints, codes: Ints, at: int, start: int, stop: int) -> tuple[np.uint64, np.uint64, np.uint64]:
    """A letter's row in the cost tables: what is before it, the letter, and what is after it."""
    here, one = np.uint64(at), np.uint64(1)
    before = EDGE if at == start else SAME if points[here - one] == points[here] else min(codes[here - one], OTHER)
    after = EDGE if at == stop - 1 else SAME if points[here + one] == points[here] else min(codes[here + one], OTHER)
    return np.uint64(before), _kind(codes[here]), np.uint64(after)


@no_alloc_kernel
def prepare(points: Ints, codes: Ints, start: int, stop: int, singles: Floats, typed: Floats) -> None:
    """The costs that depend on the query alone."""
    for at in range(start, stop):
        before, kind, after = context(points, codes, at, start, stop)
        typed[0, at - start], typed[1, at - start] = (
            singles[before, kind, after, ADD],
            singles[before, kind, after, GAIN],
        )


@no_alloc_kernel
def lattice(
    word: tuple[Ints, Ints, int, int],
    query: tuple[Ints, Ints, int, int],
    singles: Floats,
    doubles: Floats,
    typed: Floats,
    grid: Floats,
) -> np.float32:
    """The least cost of typing the word as the query. `grid[i + 1, j + 1]` gets that of their first i and j letters."""
    points, codes, start, stop = word
    query_points, query_codes, first, last = query
    one, two, begin = np.uint64(1), np.uint64(2), np.uint64(first)
    length, left, earlier = np.uint64(last - first), np.float32(0), -1
    grid[1, 1] = 0
    for j in range(length):
        left += typed[0, j]
        grid[1, j + two] = left
    for at in range(start, stop):
        i = np.uint64(at - start)
        before, kind, after = context(points, codes, at, start, stop)
        omit, lose, point = (
            singles[before, kind, after, OMIT],
            singles[before, kind, after, LOSE],
            points[np.uint64(at)],
        )
        diagonal, previous = grid[i + one, 1], -1
        left = grid[i + two, 1] = diagonal + omit
        for j in range(length):
            other, above = _kind(query_codes[begin + j]), grid[i + one, j + two]
            query_point = query_points[begin + j]
            # A changed accent costs the same wherever it stands.
            replace = doubles[kind, other, REPLACE] + (lose + typed[1, j]) * np.float32(kind != other or kind == OTHER)
            best = min(above + omit, diagonal + replace * np.float32(point != query_point))
            if (previous == point) & (earlier == query_point):
                best = min(best, grid[i, j] + doubles[other, kind, SWAP])
            left = grid[i + two, j + two] = min(best, left + typed[0, j])
            diagonal, previous = above, query_point
        earlier = point
    return left


@no_alloc_kernel
def _describe(word: tuple[Ints, Ints, int, int], query: tuple[Ints, Ints, int, int], tally: Ints, out: Floats) -> None:
    """What an alignment does not see: the lengths, the ends, and the letters whatever their order."""
    _, codes, start, stop = word
    _, typed, first, last = query
    shortest, head, tail, shared = min(stop - start, last - first), 0, 0, 0
    while head < shortest and codes[start + head] == typed[first + head]:
        head += 1
    while tail < shortest and codes[stop - 1 - tail] == typed[last - 1 - tail]:
        tail += 1
    for code in typed[first:last]:
        tally[code] += 1
    for code in codes[start:stop]:
        shared += tally[code] > 0
        tally[code] -= tally[code] > 0
    unused = last - first - shared
    for code in typed[first:last]:
        tally[code] = 0
    out[0], out[1] = min(last - first, 14) / 7, min(max(stop - start - last + first, -8), 8) / 3
    out[2], out[3], out[4], out[5] = head == 0, min(head, 5) / 3, tail == 0, min(tail, 5) / 3
    out[6], out[7] = min(unused, 8) / 3, min(stop - start - shared, 8) / 3
    out[8], out[9] = unused == 0 and stop - start == shared, head == shortest


@kernel
def features(
    queries: Spelled, entries: Spelled, priors: Floats, found: Ints, singles: Floats, doubles: Floats
) -> Floats:
    """For each candidate: its letter cost, sound cost and prior, then the rest of what the network reads."""
    out = np.zeros((found.shape[0], found.shape[1], FEATURES), np.float32)
    tally, typed, grid = np.zeros(256, np.int32), np.empty((2, 2, 0), np.float32), np.empty((0, 0), np.float32)
    for row in range(len(found)):
        query = queries.points, queries.codes, queries.offsets[row], queries.offsets[row + 1]
        heard = queries.sounds, queries.sounds, queries.sound_offsets[row], queries.sound_offsets[row + 1]
        longest = query[3] - query[2]
        for entry in found[row, :, 0]:
            longest = max(longest, entries.offsets[entry + 1] - entries.offsets[entry] if entry >= 0 else 0)
            prefetch(entries.points, entries.offsets[max(entry, 0)])
            prefetch(entries.sounds, entries.sound_offsets[max(entry, 0)])
        if 2 * longest + 2 > len(grid):  # a letter makes at most two sounds
            grid = np.empty((2 * longest + 2, 2 * longest + 2), np.float32)
            typed = np.empty((2, 2, len(grid)), np.float32)
        prepare(*query, singles[LETTERS], typed[LETTERS])
        prepare(*heard, singles[SOUNDS], typed[SOUNDS])
        by_letter = singles[LETTERS], doubles[LETTERS], typed[LETTERS], grid
        by_sound = singles[SOUNDS], doubles[SOUNDS], typed[SOUNDS], grid
        for place in range(found.shape[1]):
            entry, own = found[row, place, 0], out[row, place]
            if entry < 0:
                break
            word = entries.points, entries.codes, entries.offsets[entry], entries.offsets[entry + 1]
            sound = entries.sounds, entries.sounds, entries.sound_offsets[entry], entries.sound_offsets[entry + 1]
            own[0], own[1], own[2] = lattice(word, query, *by_letter), lattice(sound, heard, *by_sound), priors[entry]
            own[3], own[4], own[5] = min(found[row, place, 1], 9) / 3, found[row, place, 1] <= 1, own[1] == 0
            own[6] = min(found[row, place, 2], 150) / 50
            own[7] = found[row, place, 1] / max(word[3] - word[2], query[3] - query[2])
            _describe(word, query, tally, own[8:])
    return out
