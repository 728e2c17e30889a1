"""The kernel that compares two records field by field, by pairing off their tokens."""

from typing import Any

import numpy as np

from strsim.arrays import Floats, Ints, Structs
from strsim.compiling import inlined, lean
from strsim.matcher.score._spelling_kernels import abbreviates as _abbreviates
from strsim.matcher.score._spelling_kernels import edits as _edits

# These repeat `_token_kernels` and `fields`, because numba's cache would miss a change made there.
NUMBER, LETTER, DESIGNATORS, DIGITS_ONLY, GIVEN_NAME, IDEOGRAPH = 1, 2, 255, 256, 512, 1024
PERSON, NAME, ADDRESS, TEXT, EMAIL, PHONE, DATE, CODE, AMOUNT = range(9)

OWN_SHARE, OTHER_SHARE, OVERLAP, SPELLING, CONFLICT, OUTPUTS = range(6)
NO_CONFLICT, NUMBER_TYPO, OTHER_PERSON, OTHER_DESIGNATOR = range(4)
MOST_TOKENS, LONGEST_SPELLING = 96, 64
NICKNAME, ABBREVIATION, INITIAL, ACRONYM, MISPLACED, MISTYPED_NUMBER = 0.9, 0.75, 0.7, 0.85, 0.9, 0.35
SPACE = 32


@inlined
def _bits(word: Any) -> int:
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count


@inlined
def _word(text: Ints, token: Any) -> Ints:
    return text[token["start"] : token["start"] + token["length"]]


@lean
def _token_likeness(a: Ints, x: Any, b: Ints, y: Any, masks: Ints) -> float:
    """For tokens that are not equal, of which `x` is not the longer."""
    short, long = _word(a, x), _word(b, y)
    either, both = x["marks"] | y["marks"], x["marks"] & y["marks"]
    for alias in x["aliases"]:
        if alias and (alias == y["aliases"][0] or alias == y["aliases"][1]):
            return NICKNAME
    if both & (GIVEN_NAME | DESIGNATORS & ~NUMBER) or either & IDEOGRAPH or len(long) > LONGEST_SPELLING:
        return 0.0
    if len(short) == 1:
        return INITIAL if short[0] == long[0] and not either & NUMBER else 0.0
    allowed = 1 if both & NUMBER or len(long) < 6 else 2 if len(long) < 10 else 3
    if (
        len(long) - len(short) <= allowed
        and _bits(np.int64(x["letters"] ^ y["letters"])) <= 2 * allowed
        and len(long) > 2
    ):
        edits = _edits(short, long, masks)
        if both & NUMBER:
            return MISTYPED_NUMBER if edits == 1 and len(long) > 4 else 0.0
        if edits <= allowed:
            # A typo is rare. Two words that are both in common use are more likely two words.
            established = min(np.log(max(min(x["count"], y["count"]), 2) / 2) / 3, 1.0)
            return (1 - edits / len(long)) * (1 - 0.4 * established) * (0.8 if len(long) == 3 else 1.0)
    if short[0] == long[0] and not either & NUMBER and not x["letters"] & ~y["letters"] and _abbreviates(short, long):
        return ABBREVIATION
    return 0.0


@lean
def _pair_runs(a: Ints, xs: Structs, own: Floats, b: Ints, ys: Structs, other: Floats) -> None:
    """Match a spare token to a run of the other side's spare tokens: written together, or as their initials."""
    for i in range(len(xs)):
        word = _word(a, xs[i])
        for first in range(len(ys) - 1 if own[i] < ACRONYM and len(word) > 1 else 0):
            if b[ys[first]["start"]] != word[0]:
                continue
            used, last = 0, first
            while last < len(ys) and other[last] < 1 and used + ys[last]["length"] <= len(word):
                part, same = _word(b, ys[last]), True
                for at in range(len(part)):
                    same &= part[at] == word[used + at]
                if not same:
                    break
                used += len(part)
                last += 1
            likeness = 1.0
            if used < len(word):
                used, last, likeness = 0, first, ACRONYM if len(word) > 2 else INITIAL
                while used < len(word) and last < len(ys) and not other[last] and b[ys[last]["start"]] == word[used]:
                    used += 1
                    last += 1
            if used == len(word) and last > first + 1 and not (likeness < 1 and xs[i]["marks"] & NUMBER):
                own[i] = likeness
                for at in range(first, last):
                    other[at] = likeness
                break


@lean
def _find_misplaced(xs: Structs, own: Floats, cells: Ints, field: int, tokens: Structs, offsets: Ints) -> None:
    for i in range(len(xs)):
        if own[i] == 0 and xs[i]["length"] > 2:
            for elsewhere in range(len(cells)):
                if elsewhere != field and cells[elsewhere] >= 0:
                    for token in tokens[offsets[cells[elsewhere]] : offsets[cells[elsewhere] + 1]][:MOST_TOKENS]:
                        if token["hash"] == xs[i]["hash"]:
                            own[i] = MISPLACED


@lean
def _pair_off(a: Ints, xs: Structs, b: Ints, ys: Structs, work: Floats, masks: Ints) -> None:
    """`work` gets each token's likeness to its partner, and then its weight, for one side and then the other."""
    own, other, own_weights, other_weights = work[0], work[1], work[2], work[3]
    for j in range(len(ys)):
        other[j], other_weights[j] = 0, ys[j]["weight"]
    for i in range(len(xs)):
        own[i], own_weights[i] = 0, xs[i]["weight"]
        for j in range(len(ys)):
            if xs[i]["hash"] == ys[j]["hash"] and not other[j]:
                own[i] = other[j] = 1
                break
    _pair_runs(a, xs, own, b, ys, other)
    _pair_runs(b, ys, other, a, xs, own)
    for i in range(len(xs)):
        best, partner = 0.0, 0
        for j in range(0 if own[i] else len(ys)):
            if not other[j]:
                if xs[i]["length"] <= ys[j]["length"]:
                    likeness = _token_likeness(a, xs[i], b, ys[j], masks)
                else:
                    likeness = _token_likeness(b, ys[j], a, xs[i], masks)
                if likeness > best:
                    best, partner = likeness, j
        if best:
            own[i] = other[partner] = best
            own_weights[i] = other_weights[partner] = min(own_weights[i], other_weights[partner])  # typos look rare


@inlined
def _tally(tokens: Structs, likeness: Floats, weights: Floats) -> tuple[float, float, int, bool]:
    """The weight matched, the weight in all, the marks of what is left over, and whether a number was mistyped."""
    matched = total = 0.0
    spare, mistyped = 0, False
    for at in range(len(tokens)):
        weight = weights[at] * (0.5 if tokens[at]["marks"] & LETTER else 1.0)
        matched += weight * likeness[at]
        total += weight
        spare |= 0 if likeness[at] else tokens[at]["marks"]
        mistyped |= likeness[at] == np.float32(MISTYPED_NUMBER)
    return matched, total, spare, mistyped


@inlined
def _only_first_differs(xs: Structs, ys: Structs, work: Floats) -> bool:
    """As with two members of one family, whose given names need not be in any table."""
    return (
        len(xs) > 1 and len(ys) > 1 and work[0, 0] + work[1, 0] == 0 and work[0, len(xs) - 1] * work[1, len(ys) - 1] > 0
    )


@lean
def _spelling(a: Ints, b: Ints, masks: Ints) -> float:
    longer = max(len(a), len(b))
    return 1 - _edits(a, b, masks) / longer if longer <= LONGEST_SPELLING and len(a) else 0.0


@lean
def _code_likeness(a: Ints, b: Ints, kind: int, masks: Ints) -> float:
    """A slip of one character in a long code keeps most of its worth. In a short one it makes another code."""
    shorter, longer = min(len(a), len(b)), max(len(a), len(b))
    ending = 0
    while ending < shorter and a[len(a) - 1 - ending] == b[len(b) - 1 - ending]:
        ending += 1
    if ending == longer:
        return 1.0
    if kind == PHONE and ending == shorter >= 7:
        return 0.95  # one lacks the area code
    if kind == DATE and shorter == longer == 8 and a[4] == b[6] and a[5] == b[7] and a[6] == b[4] and a[7] == b[5]:
        return 0.8 if a[2] == b[2] and a[3] == b[3] else 0.0  # day and month swapped
    if longer > LONGEST_SPELLING or kind == AMOUNT or not shorter:
        return 0.0
    return max(1 - (_edits(a, b, masks) + 0.5) * 2 / longer, 0.0)


@lean
def align(
    a: Any,
    a_cells: Ints,
    b: Any,
    b_cells: Ints,
    same: bool,
    kinds: Ints,
    left: Ints,
    right: Ints,
    masks: Ints,
    work: Floats,
    out: Floats,
) -> None:
    """Fill `out[output, pair, field]`, which starts zeroed, wherever both records have the field."""
    for pair in range(len(left)):
        own_cells, other_cells = a_cells[left[pair]], b_cells[right[pair]]
        for field in range(len(kinds)):
            u, v, kind = own_cells[field], other_cells[field], kinds[field]
            if u < 0 or v < 0:
                continue
            if same and u == v:
                for output in range(CONFLICT):
                    out[output, pair, field] = 1
                continue
            own_text, other_text = a.chars[a.offsets[u] : a.offsets[u + 1]], b.chars[b.offsets[v] : b.offsets[v + 1]]
            if kind > EMAIL:
                likeness = _code_likeness(own_text, other_text, kind, masks)
                for output in range(CONFLICT):
                    out[output, pair, field] = likeness
                continue
            xs = a.tokens[a.token_offsets[u] : a.token_offsets[u + 1]]
            ys = b.tokens[b.token_offsets[v] : b.token_offsets[v + 1]]
            if not (0 < len(xs) <= MOST_TOKENS and 0 < len(ys) <= MOST_TOKENS):
                out[OVERLAP, pair, field] = np.nan  # left to the cosine
                continue
            _pair_off(own_text, xs, other_text, ys, work, masks)
            if len(kinds) > 1:
                _find_misplaced(xs, work[0], other_cells, field, b.tokens, b.token_offsets)
                _find_misplaced(ys, work[1], own_cells, field, a.tokens, a.token_offsets)
            own, own_total, own_spare, mistyped = _tally(xs, work[0], work[2])
            other, other_total, other_spare, _ = _tally(ys, work[1], work[3])
            out[OWN_SHARE, pair, field], out[OTHER_SHARE, pair, field] = own / own_total, other / other_total
            out[OVERLAP, pair, field] = (own + other) / (own_total + other_total)
            out[SPELLING, pair, field] = _spelling(own_text, other_text, masks)
            if own_spare & other_spare & DESIGNATORS:
                out[CONFLICT, pair, field] = OTHER_DESIGNATOR
            elif kind <= NAME and (
                own_spare & other_spare & GIVEN_NAME or (kind == PERSON and _only_first_differs(xs, ys, work))
            ):
                out[CONFLICT, pair, field] = OTHER_PERSON
            elif mistyped:
                out[CONFLICT, pair, field] = NUMBER_TYPO
