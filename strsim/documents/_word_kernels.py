"""Kernels that cut text into words, and words into seeds."""

import numpy as np

from strsim.runtime.arrays import Ints
from strsim.runtime.jit import kernel, no_alloc_kernel

SPACE, LINE_END, STOP, HYPHEN, UNSEEN, LETTER, SYLLABLE, UNSPACED = range(8)  # the roles of characters
STEM_LETTERS, SHORTEST_CONTENT, WIDEST_WORD = 5, 4, 20
WINDOW = 5
SOFT_HYPHEN = 0xAD
PLACE_BITS = np.uint64(29)  # a seed is a hash, a bit that marks a run of words, and the place of its first word
MULTIPLIER, HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


@no_alloc_kernel
def _mixed(state: np.uint64, value: int | np.uint64) -> np.uint64:
    return ((state ^ (state >> HALF)) + np.uint64(value) + np.uint64(1)) * MULTIPLIER


@no_alloc_kernel
def _after_hyphen(points: Ints, roles: Ints, at: int) -> int:
    """Where the word goes on, if the hyphen is inside it or breaks it at a line's end. Otherwise 0."""
    following, breaks = at + 1, 0
    while following < len(points) and roles[points[following]] in (SPACE, LINE_END) and points[following] <= 32:
        breaks += points[following] == 10 or (points[following] == 13 and not breaks)
        following += 1
    goes_on = following < len(points) and roles[points[following]] == LETTER
    return following if goes_on and (breaks or following == at + 1) else 0


@no_alloc_kernel
def tokenize(points: Ints, roles: Ints, letters: Ints, out: Ints) -> int:
    """Write each word's start, end, hash, stem, width, step and whether it opens a sentence; return the count.

    In a script without spaces each character is a word, and `step` of them make a stem. A short word has step 0.
    """
    at, count, opens = 0, 0, True
    while at < len(points):
        role = roles[points[at]]
        if role < LETTER:
            opens |= role == STOP or (role == LINE_END and at + 1 < len(points) and points[at + 1] in (10, 32, 9))
            at += 1
            continue
        start, end, size = at, at, 0
        word = stem = np.uint64(0)
        while at < len(points):
            own = roles[points[at]]
            if own == role and (role == LETTER or not size):
                for letter in letters[points[at]]:
                    if letter:
                        word = _mixed(word, letter)
                        size += 1
                        stem = word if size <= STEM_LETTERS else stem
                end = at + 1
            elif role == LETTER and (own == HYPHEN or points[at] == SOFT_HYPHEN) and _after_hyphen(points, roles, at):
                at = _after_hyphen(points, roles, at) - 1
            elif own != UNSEEN:
                break
            at += 1
        out[0, count], out[1, count], out[2, count], out[3, count] = start, end, word >> HALF, stem >> HALF
        out[4, count] = min(size + 1, WIDEST_WORD) if role == LETTER else 3 if role == SYLLABLE else 1
        out[5, count] = size >= SHORTEST_CONTENT if role == LETTER else 2 if role == SYLLABLE else 4
        out[6, count], opens = opens, False
        count += 1
    for word_at in range(count):
        for later in range(word_at + 1, min(word_at + out[5, word_at], count)):
            if out[6, later]:
                break
            out[3, word_at] = _mixed(np.uint64(out[3, word_at]), out[2, later]) >> HALF
    return count


@kernel
def following_content(steps: Ints, edges: Ints) -> Ints:
    """For each word, the next that can be part of a seed with it, or -1 at a document's end."""
    following = np.empty(len(steps), np.int32)
    for document in range(len(edges) - 1):
        nearest = -1
        for at in range(edges[document + 1] - 1, edges[document] - 1, -1):
            following[at] = nearest
            for _ in range(1, steps[at]):
                if following[at] >= 0:
                    following[at] = following[at] + 1 if following[at] + 1 < edges[document + 1] else -1
            nearest = at if steps[at] else nearest
    return following


@no_alloc_kernel
def runs(words: Ints, widths: Ints, least: int, hashes: Ints, stops: Ints) -> int:
    """Hash the shortest run from each word that is `least` wide. Returns how many words start one."""
    for at in range(len(words)):
        state, stop, width = np.uint64(0), at, 0
        while width < least:
            if stop == len(words):
                return at
            state, width, stop = _mixed(state, words[stop]), width + widths[stop], stop + 1
        hashes[at], stops[at] = state, stop
    return len(words)


@kernel
def triples(stems: Ints, steps: Ints, following: Ints, start: int, stop: int, out: Ints) -> int:
    """A seed for each word with any two of the next four, whatever their order."""
    count, window = 0, np.empty(WINDOW, np.uint64)
    for first in range(start, stop):
        size, at = 0, first if steps[first] else -1
        while at >= 0 and size < WINDOW:
            window[size], size, at = _mixed(_mixed(np.uint64(0), stems[at]), 0), size + 1, following[at]
        for second in range(1, size):
            for third in range(second + 1, size):
                seed = (window[0] + window[second] + window[third]) >> PLACE_BITS & ~np.uint64(1)
                out[count] = seed << PLACE_BITS | np.uint64(first)
                count += 1
    return count


@kernel
def shared_grams(grams: Ints, counts: Ints, edges: Ints, left: Ints, right: Ints) -> Ints:
    """For each pair of documents: the distinct grams in both, and the sum of the products of their counts."""
    out = np.zeros((2, len(left)), np.int64)
    for pair in range(len(left)):
        a, b, a_stop, b_stop = edges[left[pair]], edges[right[pair]], edges[left[pair] + 1], edges[right[pair] + 1]
        while a < a_stop and b < b_stop:
            ours, theirs = grams[np.uint64(a)], grams[np.uint64(b)]
            if ours == theirs:
                out[0, pair] += 1
                out[1, pair] += counts[a] * counts[b]
            a, b = a + (ours <= theirs), b + (theirs <= ours)
    return out
