"""Steps that pair off the tokens of two cells, and say how each is related to its partner.

`links[side, RELATION or PARTNER, token]` holds the result.
"""

from typing import Any

import numpy as np

from strsim.matcher.prepare._token_kernels import DIGITS_ONLY, IDEOGRAPH, KNOWN_NAME, KNOWN_WORD, NUMBER
from strsim.matcher.score import features as f
from strsim.matcher.score._spelling_kernels import (
    LONGEST_SPELLING,
    ONE,
    ZERO,
    abbreviates,
    edits,
    is_digit,
    shared_ends,
)
from strsim.runtime.arrays import Ints, Structs
from strsim.runtime.jit import inlined, no_alloc_kernel, slicing
from strsim.runtime.simd import lowest_bit, popcount

RELATION, PARTNER = 0, 1
MOST_TOKENS = 64  # of a longer cell, the rest count only in the cosine
MOST_TRIES = 400  # comparisons of spelling for one pair of cells, since their number grows with the square
SHORTEST_PART = 4
SHORTEST_RUN, LONGEST_RUN, MOST_RUN_TOKENS = 4, 40, 8
NOTED_WORDS = 64  # of 64 bits, for the hashes of a record's tokens


@slicing
def word(text: Ints, token: Any) -> Ints:
    return text[token["start"] : token["start"] + token["length"]]


@no_alloc_kernel
def _value(text: Ints) -> int:
    """The number that digits or a Roman numeral stand for, or else 0."""
    number = roman = previous = 0
    for char in text:
        number = 10 * number + char - 48 if is_digit(char) and number >= 0 else -1
        worth = (
            1 if char == ord("i") else 5 if char == ord("v") else 10 if char == ord("x") else 50 * (char == ord("l"))
        )
        roman += (worth - 2 * previous * (previous < worth)) if worth else -1000
        previous = worth
    return max(max(number, roman), 0)


@inlined
def _may_be_related(x: Any, y: Any) -> bool:
    """Rules out most of what `_relation` would, with no branch and no look at the text."""
    longest, unshared = max(x["length"], y["length"]), x["letters"] ^ y["letters"]
    allowed = 1 + (longest >= 5) + (longest >= 9)
    is_near = (abs(x["length"] - y["length"]) <= allowed) & (popcount(np.uint64(unshared)) <= 2 * allowed)
    is_within = (unshared & x["letters"] == 0) | (unshared & y["letters"] == 0)
    is_numeral = (longest <= 3) & ((x["marks"] | y["marks"]) & DIGITS_ONLY > 0)
    return is_near | is_within | is_numeral | ((x["aliases"][0] > 0) & (y["aliases"][0] > 0))


@no_alloc_kernel
def _relation(a: Ints, x: Any, b: Ints, y: Any, masks: Ints) -> tuple[int, float]:
    """For tokens that are not equal, of which `x` is not the longer. The number ranks rival partners."""
    short, long, either = word(a, x), word(b, y), x["marks"] | y["marks"]
    if len(long) <= 3 and either & DIGITS_ONLY and _value(short) == _value(long) > 0:
        return f.JOINED, 1.0
    for alias in x["aliases"]:
        if alias and (alias == y["aliases"][0] or alias == y["aliases"][1]):
            return f.NICKNAME, 0.9
    if either & IDEOGRAPH or len(long) > LONGEST_SPELLING:
        return f.UNMATCHED, 0.0
    if len(short) == 1:
        return (f.INITIAL, 0.3) if short[0] == long[0] and not either & NUMBER else (f.UNMATCHED, 0.0)
    numeric = x["marks"] & y["marks"] & NUMBER
    allowed = 1 if numeric or len(long) < 5 else 2 if len(long) < 9 else 3
    unshared = popcount(np.uint64(x["letters"] ^ y["letters"]))
    if len(long) - len(short) <= allowed and unshared <= 2 * allowed and len(long) > 2 + 2 * numeric:
        count = edits(short, long, masks)
        if count <= allowed:
            return f.NUMBER_TYPO if numeric else f.TYPO, 1 - count / len(long)
    if x["letters"] & ~y["letters"]:
        return f.UNMATCHED, 0.0
    if (
        short[0] == long[0]
        and not either & NUMBER
        and (abbreviates(short, long) or (short[1] == long[1] and len(short) == 2))
    ):
        return f.SHORTENED, 0.5
    is_part = len(short) >= SHORTEST_PART and len(short) in shared_ends(short, long)
    return (f.PART, 0.4) if is_part else (f.UNMATCHED, 0.0)


@no_alloc_kernel
def _pair_runs(a: Ints, xs: Structs, own: Ints, b: Ints, ys: Structs, other: Ints, masks: Ints) -> None:
    """Match a unmatched token to a run of the other side's unmatched tokens: written together, or as their initials."""
    for j in range(len(ys) - 1):
        masks[b[ys[j]["start"]]] |= np.uint64(other[RELATION, j] == f.UNMATCHED) << np.uint64(j)
    for i in range(len(xs)):
        whole = word(a, xs[i])
        starts = masks[whole[0]] if own[RELATION, i] == f.UNMATCHED and len(whole) > 1 else ZERO
        while starts:
            first, starts = lowest_bit(np.int64(starts)), starts & starts - ONE
            used, last, relation = 0, first, f.JOINED
            while last < len(ys) and other[RELATION, last] == f.UNMATCHED and used + ys[last]["length"] <= len(whole):
                part = word(b, ys[last])
                if shared_ends(part, whole[used:])[0] < len(part):
                    break
                if used and is_digit(part[0]) and is_digit(whole[used - 1]) and len(whole) < 5:
                    relation = f.NUMBER_TYPO  # 1 2 is not 12, though a long number may be written in groups
                used += len(part)
                last += 1
            if used < len(whole) and not xs[i]["marks"] & DIGITS_ONLY:
                used, last, relation = 0, first, f.ACRONYM
                while used < len(whole) and last < len(ys) and other[RELATION, last] == f.UNMATCHED:
                    if b[ys[last]["start"]] != whole[used]:
                        break
                    used += 1
                    last += 1
            if used == len(whole) and last > first + 1:
                own[RELATION, i], own[PARTNER, i] = relation, first
                for at in range(first, last):
                    other[RELATION, at], other[PARTNER, at] = relation, i
                break
    for j in range(len(ys)):
        masks[b[ys[j]["start"]]] = ZERO


@no_alloc_kernel
def _pair_starts(a: Ints, xs: Structs, own: Ints, b: Ints, ys: Structs, other: Ints) -> bool:
    """Match a token that is no word to the starts of a run of tokens: `jsmith` and `smithj` to `john smith`."""
    found = False
    for i in range(len(xs) if 1 < len(ys) <= MOST_RUN_TOKENS else 0):
        is_free = own[RELATION, i] in (f.UNMATCHED, f.TYPO, f.SHORTENED, f.PART, f.INITIAL)
        is_free &= SHORTEST_RUN <= xs[i]["length"] <= LONGEST_RUN
        if not is_free or xs[i]["marks"] & (KNOWN_WORD | KNOWN_NAME | NUMBER):
            continue
        whole, partner = word(a, xs[i]), -1 if own[RELATION, i] == f.UNMATCHED else own[PARTNER, i]
        for first in range(len(ys)):
            if b[ys[first]["start"]] != whole[0]:
                continue
            reached, count, has_partner = 1, 0, partner < 0  # a bit for each length of `whole` that can be covered
            while reached and not (count > 1 and reached >> len(whole)) and count < len(ys):
                j, before, reached = (first + count) % len(ys), reached, 0
                is_open = j == partner or other[RELATION, j] == f.UNMATCHED
                for used in range(min(len(whole), before) if is_open and (j >= first or len(ys) == 2) else 0):
                    at = 0
                    while (
                        before >> used & 1
                        and at < min(ys[j]["length"], len(whole) - used)
                        and b[ys[j]["start"] + at] == whole[used + at]
                    ):
                        at += 1
                        reached |= 1 << (used + at)
                count, has_partner = count + 1, has_partner or j == partner
            if count > 1 and reached >> len(whole) and has_partner:
                own[RELATION, i], own[PARTNER, i], found = f.SHORTENED, first, True
                for at in range(first, first + count):
                    other[RELATION, at % len(ys)], other[PARTNER, at % len(ys)] = f.SHORTENED, i
                break
    return found


@no_alloc_kernel
def pair_off(a: Ints, xs: Structs, b: Ints, ys: Structs, links: Ints, masks: Ints) -> bool:
    """Returns whether a token is made of the starts of others."""
    own, other = links[0], links[1]
    for j in range(len(ys)):  # a set of tokens is a bit for each, since trying every pair is slow for long cells
        other[RELATION, j] = f.UNMATCHED
        masks[ys[j]["hash"] & 511] |= ONE << np.uint64(j)
    for i in range(len(xs)):
        own[RELATION, i], alike = f.UNMATCHED, masks[xs[i]["hash"] & 511]
        while alike:
            j, alike = lowest_bit(np.int64(alike)), alike & alike - ONE
            if xs[i]["hash"] == ys[j]["hash"] and other[RELATION, j] == f.UNMATCHED:
                own[RELATION, i], own[PARTNER, i], other[RELATION, j], other[PARTNER, j] = f.EQUAL, j, f.EQUAL, i
                break
    for j in range(len(ys)):
        masks[ys[j]["hash"] & 511] = ZERO
    _pair_runs(a, xs, own, b, ys, other, masks)
    _pair_runs(b, ys, other, a, xs, own, masks)
    tries = 0
    for i in range(len(xs)):
        best, best_relation, partner, hopeful = 0.0, f.UNMATCHED, 0, ZERO
        for j in range(len(ys) if own[RELATION, i] == f.UNMATCHED and tries < MOST_TRIES else 0):
            is_free = other[RELATION, j] == f.UNMATCHED
            tries += is_free
            hopeful |= np.uint64(is_free & _may_be_related(xs[i], ys[j])) << np.uint64(j)
        while hopeful:
            j, hopeful = lowest_bit(np.int64(hopeful)), hopeful & hopeful - ONE
            if xs[i]["length"] <= ys[j]["length"]:
                relation, rank = _relation(a, xs[i], b, ys[j], masks)
            else:
                relation, rank = _relation(b, ys[j], a, xs[i], masks)
            if rank > best:
                best, best_relation, partner = rank, relation, j
        if best:
            own[RELATION, i], own[PARTNER, i] = best_relation, partner
            other[RELATION, partner], other[PARTNER, partner] = best_relation, i
    return _pair_starts(a, xs, own, b, ys, other) | _pair_starts(b, ys, other, a, xs, own)


@no_alloc_kernel
def note_tokens(cells: Ints, tokens: Structs, offsets: Ints, noted: Ints) -> None:
    """Set a bit for each token of a record of several columns."""
    for at in range(NOTED_WORDS):
        noted[at] = 0
    for field in range(len(cells) if len(cells) > 1 else 0):
        start = offsets[max(cells[field], 0)]
        for at in range(start, min(offsets[cells[field] + 1], start + MOST_TOKENS)):
            hashed = tokens[at]["hash"]
            noted[hashed >> 6 & NOTED_WORDS - 1] |= 1 << (hashed & 63)


@no_alloc_kernel
def find_misplaced(
    xs: Structs, own: Ints, cells: Ints, field: int, tokens: Structs, offsets: Ints, noted: Ints
) -> None:
    """Mark the unmatched tokens that the other record, whose cells these are, has in another column."""
    for i in range(len(xs)):
        may_be_there = noted[xs[i]["hash"] >> 6 & NOTED_WORDS - 1] >> (xs[i]["hash"] & 63) & 1
        if may_be_there and own[RELATION, i] == f.UNMATCHED and xs[i]["length"] > 2:
            for elsewhere in range(len(cells)):
                if elsewhere != field and cells[elsewhere] >= 0:
                    start = offsets[cells[elsewhere]]
                    for at in range(start, min(offsets[cells[elsewhere] + 1], start + MOST_TOKENS)):
                        if tokens[at]["hash"] == xs[i]["hash"]:
                            own[RELATION, i] = f.MISPLACED
