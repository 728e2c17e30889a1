"""Kernels that look for one record's characters in another's, whatever the spaces: short forms and model numbers."""

from typing import Any

from strsim.arrays import Floats, Ints
from strsim.compiling import inlined, lean

SPACE, IDEOGRAPH, NUMBER = 32, 1024, 1
SUBSEQUENCE, SAME_START, SAME_END, LENGTH_RATIO, LONGEST_GAP, IDEOGRAPHIC, LONE_NUMBER = range(7)
CODE_FOUND, CODE_MISSED, OTHER_CODE_FOUND, OTHER_CODE_MISSED, OUTPUTS = range(7, 12)
LONGEST_SEARCH = 400


@inlined
def _text(side: Any, value: int) -> Ints:
    return side.chars[side.offsets[value] : side.offsets[value + 1]][:LONGEST_SEARCH]


@lean
def _subsequence(short: Ints, long: Ints) -> tuple[float, float]:
    """The share of `short` that occurs in order in `long`, and the longest stretch of `long` that it passes over."""
    found = wanted = start = gap = 0
    for char in short:
        if char != SPACE:
            wanted += 1
            for at in range(start, len(long)):
                if long[at] == char:
                    found, gap, start = found + 1, max(gap, at - start), at + 1
                    break
    return found / max(wanted, 1), max(gap, len(long) - start) / max(len(long), 1)


@lean
def _longest_prefix(word: Ints, text: Ints) -> int:
    best = 0
    for start in range(len(text)):
        used, at = 0, start
        while used < len(word) and at < len(text) and (text[at] == word[used] or (used and text[at] == SPACE)):
            used += text[at] != SPACE
            at += 1
        best = max(best, used)
    return best


@lean
def _codes(a: Any, value: int, b: Any, cells: Ints) -> tuple[float, float]:
    """Of a value's rare words and codes: how well the best shows in the other record, and how badly its rarest code."""
    found = missed = heaviest = 0.0
    text = _text(a, value)
    for token in a.tokens[a.token_offsets[value] : a.token_offsets[value + 1]]:
        word = text[token["start"] : token["start"] + token["length"]]
        digits = 0
        for char in word:
            digits += 48 <= char < 58
        if len(word) > 3 and (digits or token["count"] <= 3):
            longest = 0
            for other in cells:
                longest = max(longest, _longest_prefix(word, _text(b, other)) if other >= 0 else 0)
            share = longest / len(word) if longest > 3 else 0.0
            found = max(found, share**2 * min(longest, 8) / 8 * (1.0 if 0 < digits < len(word) else 0.5))
            if digits and token["weight"] + (digits < len(word)) * 100 > heaviest:
                heaviest, missed = token["weight"] + (digits < len(word)) * 100, 1 - share
    return found, missed


@inlined
def _marks(side: Any, value: int) -> int:
    marks = 0
    for token in side.tokens[side.token_offsets[value] : side.token_offsets[value + 1]]:
        marks |= token["marks"]
    return marks


@lean
def trace(a: Any, a_cells: Ints, b: Any, b_cells: Ints, field: int, left: Ints, right: Ints, out: Floats) -> None:
    """Fill `out[output, pair]`, which starts zeroed, from the leading field."""
    for pair in range(len(left)):
        u, v = a_cells[left[pair], field], b_cells[right[pair], field]
        if u < 0 or v < 0:
            continue
        own, other = _text(a, u), _text(b, v)
        short, long = (own, other) if len(own) <= len(other) else (other, own)
        if not len(short):
            continue
        out[SUBSEQUENCE, pair], out[LONGEST_GAP, pair] = _subsequence(short, long)
        start = 0
        while start < len(short) and short[start] == long[start]:
            start += 1
        own_marks, other_marks = _marks(a, u), _marks(b, v)
        ideographic = own_marks & other_marks & IDEOGRAPH > 0
        out[SAME_START, pair] = min(start / (1 if ideographic else min(6, len(short))), 1)
        out[SAME_END, pair], out[LENGTH_RATIO, pair] = short[-1] == long[-1], len(short) / len(long)
        out[IDEOGRAPHIC, pair], out[LONE_NUMBER, pair] = ideographic, (own_marks ^ other_marks) & NUMBER
        out[CODE_FOUND, pair], out[CODE_MISSED, pair] = _codes(a, u, b, b_cells[right[pair]])
        out[OTHER_CODE_FOUND, pair], out[OTHER_CODE_MISSED, pair] = _codes(b, v, a, a_cells[left[pair]])
