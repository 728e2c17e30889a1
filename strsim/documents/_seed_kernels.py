"""Kernels that find which documents share seeds, and which words two such documents share."""

import numpy as np

from strsim.documents._word_kernels import PLACE_BITS, WINDOW
from strsim.documents.words import Words
from strsim.runtime.arrays import Ints
from strsim.runtime.jit import kernel, no_alloc_kernel

PLACE_MASK = (np.uint64(1) << PLACE_BITS) - np.uint64(1)
FULL_GROUP = 32  # a seed in g > 32 documents is used with chance 32 / g, so that the work stays linear
NEAR_SEEDS = 40  # in words
MOST_REPEATS, REPEATS_FOLLOWED = 3, 6  # of a seed within one document
LONG_RUN = 120  # in characters. A shorter match of words inside such a run is dropped
FIRST_RUN, LAST_RUN, COVERED, PARTNER, IN_LONG_RUN = range(5)  # what is noted for each word of a pair


@no_alloc_kernel
def _place(seed: np.uint64) -> int:
    return int(np.int64(seed & PLACE_MASK))


@no_alloc_kernel
def _group_end(seeds: Ints, start: int, stop: int) -> int:
    end = start + 1
    while end < stop and seeds[end] >> PLACE_BITS == seeds[start] >> PLACE_BITS:
        end += 1
    return end


@kernel
def shared_seeds(seeds: Ints, document_of: Ints) -> tuple[Ints, Ints]:
    """Overwrite sorted seeds with (word, member) codes for those that several documents have.

    Returns those, and the members: for each seed its documents, in order, and then minus their count.
    """
    members = np.empty(len(seeds) + len(seeds) // 2 + 1, np.int32)
    start = count = used = repeats = 0
    while start < len(seeds):
        end, first, first_member = _group_end(seeds, start, len(seeds)), count, used
        lot = np.int64(seeds[start] >> np.uint64(44))
        for at in range(start, end if end - start > 1 else start):
            word = _place(seeds[at])
            if used == first_member or members[used - 1] != document_of[word]:
                members[used], used, repeats = document_of[word], used + 1, 0
            if repeats < REPEATS_FOLLOWED:
                seeds[count], count, repeats = word << 32 | used - 1, count + 1, repeats + 1
        size = used - first_member
        if size < 2 or lot * size > FULL_GROUP << 20:
            count, used = first, first_member
        else:
            members[used], used = -size, used + 1
        start = end
    return seeds[:count], members[:used]


@no_alloc_kernel
def partners(codes: Ints, members: Ints, earliest: int, enough: int, last_word: Ints, streak: Ints, out: Ints) -> int:
    """The later documents, from `earliest` on, that have enough neighbouring seeds of the one with these codes."""
    count, first_word = 0, np.int64(codes[0] >> np.uint64(32))
    for code in codes:
        word, start = np.int64(code >> np.uint64(32)), np.int64(code & np.uint64(0xFFFFFFFF)) + 1
        stop = start
        while members[stop] >= 0:
            stop += 1
        reach = NEAR_SEEDS * min(max(-members[stop] // FULL_GROUP, 1), 4)
        for other in members[start:stop]:
            is_new = last_word[other] < first_word
            if other >= earliest and (is_new or streak[other] < enough):
                streak[other] = 1 if is_new or word - last_word[other] > reach else streak[other] + 1
                last_word[other], out[count] = word, other
                count += streak[other] >= enough
    return count


@no_alloc_kernel
def _verbatim(
    words: Words, seeds: Ints, own: tuple[int, int], other: tuple[int, int], marks: tuple[Ints, Ints], out: Ints
) -> int:
    """Greedily cover one document with the longest runs that the other has too, and mark them as covered in both."""
    (start, stop), (low, high), (ours, theirs) = own, other, marks
    hashes, at, floor, count = words.hashes, start, start, 0
    while at < stop:
        best = length = 0
        for seed in range(
            ours[FIRST_RUN, at - start], ours[LAST_RUN, at - start] if not ours[COVERED, at - start] else 0
        ):
            there, size = _place(seeds[seed]), 0
            while at + size < stop and there + size < high and hashes[at + size] == hashes[there + size]:
                size += 1
            if size > length:
                best, length = there, size
        if not length:
            at += 1
            continue
        while at > floor and best > low and hashes[at - 1] == hashes[best - 1]:
            at, best, length = at - 1, best - 1, length + 1
        ours[COVERED, at - start : at - start + length] = theirs[COVERED, best - low : best - low + length] = 1
        out[count, 0], out[count, 1], out[count, 2], out[count, 3] = at, at + length, best, best + length
        at, floor, count = at + length, at + length, count + 1
    return count


@no_alloc_kernel
def _note_runs(seeds: Ints, start: int, stop: int, others: tuple[int, int], first_word: int, marks: Ints) -> None:
    for seed in seeds[start:stop]:
        marks[FIRST_RUN, _place(seed) - first_word] = others[0]
        marks[LAST_RUN, _place(seed) - first_word] = min(others[1], others[0] + MOST_REPEATS)


@no_alloc_kernel
def _meet(
    seeds: Ints, ranges: tuple[int, ...], first_words: tuple[int, int], ours: Ints, theirs: Ints, hits: Ints
) -> int:
    """Merge two documents' seeds. Marks where runs recur, and lists the first words of the rare triples in both."""
    (a, a_stop, b, b_stop), count = ranges, 0
    while a < a_stop and b < b_stop:
        x, y = seeds[np.uint64(a)] >> PLACE_BITS, seeds[np.uint64(b)] >> PLACE_BITS
        if x != y:
            a += x < y
            b += y < x
            continue
        a_end, b_end = _group_end(seeds, a, a_stop), _group_end(seeds, b, b_stop)
        if x & np.uint64(1):
            _note_runs(seeds, a, a_end, (b, b_end), first_words[0], ours)
            _note_runs(seeds, b, b_end, (a, a_end), first_words[1], theirs)
        elif max(a_end - a, b_end - b) <= MOST_REPEATS:
            for i in range(a, a_end):
                for j in range(b, b_end):
                    hits[count, 0], hits[count, 1] = _place(seeds[i]), _place(seeds[j])
                    count += 1
        a, b = a_end, b_end
    return count


@no_alloc_kernel
def _same_stem(words: Words, word: int, among: int) -> int:
    for _ in range(WINDOW):
        if among < 0 or words.stems[among] == words.stems[word]:
            return among
        among = words.following[among]
    return -1


@kernel
def _pair_matches(words: Words, seeds: Ints, seed_edges: Ints, left: int, right: int) -> Ints:
    """Rows of (left start, left stop, right start, right stop): verbatim runs, and the single words of triples."""
    own, other = (words.edges[left], words.edges[left + 1]), (words.edges[right], words.edges[right + 1])
    ours, theirs = np.zeros((5, own[1] - own[0]), np.int64), np.zeros((5, other[1] - other[0]), np.int64)
    ranges = seed_edges[left], seed_edges[left + 1], seed_edges[right], seed_edges[right + 1]
    room = np.empty((MOST_REPEATS * (ranges[1] - ranges[0]), 2), np.int64)
    hits = room[: _meet(seeds, ranges, (own[0], other[0]), ours, theirs, room)]
    out = np.empty((ours.shape[1] + theirs.shape[1] + WINDOW * len(hits), 4), np.int32)
    forward = _verbatim(words, seeds, own, other, (ours, theirs), out)
    count = forward + _verbatim(words, seeds, other, own, (theirs, ours), out[forward:])
    for row in out[forward:count]:
        row[0], row[1], row[2], row[3] = row[2], row[3], row[0], row[1]
    for row in out[:count]:
        if words.places[row[1]] - words.places[row[0]] >= LONG_RUN:
            ours[IN_LONG_RUN, row[0] - own[0] : row[1] - own[0]] = 1
            theirs[IN_LONG_RUN, row[2] - other[0] : row[3] - other[0]] = 1
    for hit in range(len(hits)):
        word, among = hits[hit, 0], hits[hit, 1]
        for _ in range(WINDOW):
            partner, here = _same_stem(words, word, among), word - own[0]
            is_new = partner >= 0 and ours[PARTNER, here] != partner + 1
            if is_new and not (ours[COVERED, here] and theirs[COVERED, partner - other[0]]):
                ours[PARTNER, here] = partner + 1
                out[count, 0], out[count, 1], out[count, 2], out[count, 3] = word, word + 1, partner, partner + 1
                count += 1
            word = words.following[word]
            if word < 0:
                break
    kept = 0
    for row in out[:count]:
        is_echo = ours[IN_LONG_RUN, row[0] - own[0]] or theirs[IN_LONG_RUN, row[2] - other[0]]
        for column in range(4):
            out[kept, column] = row[column]
        kept += not is_echo or words.places[row[1]] - words.places[row[0]] >= LONG_RUN
    return out[:kept]


@kernel
def matches(words: Words, seeds: Ints, seed_edges: Ints, left: Ints, right: Ints) -> Ints:
    """The matches of several pairs, with each pair's number in the last column."""
    out, done = np.empty((1024, 5), np.int32), 0
    for pair in range(len(left)):
        part = _pair_matches(words, seeds, seed_edges, left[pair], right[pair])
        if done + len(part) > len(out):
            earlier, out = out, np.empty((2 * (done + len(part)), 5), np.int32)
            for row in range(done):
                for column in range(5):
                    out[row, column] = earlier[row, column]
        for row in range(len(part)):
            for column in range(4):
                out[done, column] = part[row, column]
            out[done, 4] = pair
            done += 1
    return out[:done]
