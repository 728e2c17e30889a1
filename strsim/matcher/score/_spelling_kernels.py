"""Steps that compare two strings character by character."""

from string import ascii_lowercase
from typing import Any

import numpy as np

from strsim.matcher.score import features as f
from strsim.runtime.arrays import Floats, Ints
from strsim.runtime.jit import inlined, no_alloc_kernel

LONGEST_SPELLING = 64
SPACE = 32
ZERO, ONE, ONES = np.uint64(0), np.uint64(1), np.uint64(2**64 - 1)
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"
KEY_PLACES = np.array([_KEYBOARD.index(chr(letter)) for letter in range(ord("a"), ord("z") + 1)])
VOWELS = sum(1 << (ord(letter) - ord("a")) for letter in "aeiouy")
_ALIKE = ("sz", "cs", "cz", "ck", "kq", "iy", "ij", "jy", "vw", "fv", "dt")  # letters that are written for one sound
LIKE_SOUNDS = np.array(
    [sum(1 << ord(two.replace(own, "")) - ord("a") for two in _ALIKE if own in two) for own in ascii_lowercase]
)


@no_alloc_kernel
def edits(a: Ints, b: Ints, masks: Ints) -> int:
    """Edits when a swap of neighbours counts as one, by Hyyrö's bit vectors. `a` has 1 to 64 characters."""
    for at in range(len(a)):
        masks[a[at]] |= ONE << np.uint64(at)
    up, down, diagonal, previous = ONES, ZERO, ZERO, ZERO
    top, distance = np.uint64(len(a) - 1), np.int64(len(a))
    for char in b:
        mask = masks[char]
        diagonal = ((((~diagonal) & mask) << ONE) & previous) | (((mask & up) + up) ^ up) | mask | down
        rises, falls = down | ~(diagonal | up), diagonal & up
        distance += np.int64((rises >> top) & ONE) - np.int64((falls >> top) & ONE)
        rises = (rises << ONE) | ONE
        up, down, previous = (falls << ONE) | ~(diagonal | rises), rises & diagonal, mask
    for char in a:
        masks[char] = ZERO
    return int(distance)


@no_alloc_kernel
def abbreviates(short: Ints, long: Ints) -> bool:
    """A prefix, or the first and last letters with some of those between."""
    used = prefix = 0
    for at in range(len(long)):
        if used < len(short) and short[used] == long[at]:
            prefix += used == at
            used += 1
    return used == len(short) and (prefix == len(short) > 2 or (short[-1] == long[-1] and len(long) > len(short) + 1))


@no_alloc_kernel
def shared_ends(short: Ints, long: Ints) -> tuple[int, int]:
    """The lengths of the common prefix and of the common suffix, which may overlap."""
    prefix = suffix = 0
    while prefix < len(short) and short[prefix] == long[prefix]:
        prefix += 1
    while suffix < len(short) and short[len(short) - 1 - suffix] == long[len(long) - 1 - suffix]:
        suffix += 1
    return prefix, suffix


@inlined
def is_digit(char: int) -> bool:
    return 48 <= char < 58


@no_alloc_kernel
def describe_edit(short: Ints, long: Ints, sorts: Floats) -> None:
    """Mark the sort of the first edit between two words, and whether it is at either end."""
    at, suffix = shared_ends(short, long)
    sorts[:] = 0
    sorts[f.AT_START], sorts[f.AT_END] = at == 0, suffix == 0
    if at == len(long):
        return
    if len(short) < len(long):
        is_plural = at == len(short) and long[-1] == ord("s")
        sorts[f.DOUBLED if at and long[at] == long[at - 1] else f.PLURAL if is_plural else f.DROPPED] = 1
    elif at + 1 < len(long) and short[at] == long[at + 1] and short[at + 1] == long[at]:
        sorts[f.SWAPPED] = 1
    else:
        sorts[f.REPLACED] = 1
        x, y = np.int64(short[at]) - ord("a"), np.int64(long[at]) - ord("a")
        if min(x, y) >= 0 and max(x, y) < len(KEY_PLACES):
            sorts[f.VOWEL], sorts[f.NEXT_KEY] = VOWELS >> x & VOWELS >> y & 1, abs(KEY_PLACES[x] - KEY_PLACES[y]) == 1
            sorts[f.LIKE_SOUND] = LIKE_SOUNDS[x] >> y & 1


@no_alloc_kernel
def _digests(text: Ints) -> tuple[int, int, int, int, int]:
    """Hashes of the text without spaces, of its digits, of its letters and of its bag of characters; and its digits."""
    whole = digits = letters = bag = count = 0
    for char in text:  # with no branch, since spaces cannot be predicted
        code, digit = int(char), (char >= 48) & (char < 58)
        kept = -int(code != SPACE)
        whole += (whole * 1_000_002 + code) & kept
        bag += (code * 0x9E3779B1 >> 7) ** 2 & kept
        letters += (letters * 1_000_002 + code) & kept & int(digit) - 1
        if digit:
            digits, count = digits * 1_000_003 + code, count + 1
    return whole, digits, letters, bag, count


@no_alloc_kernel
def _is_contained(short: Ints, long: Ints) -> bool:
    """Whether the short text starts at a word of the long one, with spaces ignored."""
    for start in range(len(long) if len(short) <= LONGEST_SPELLING else 0):
        if long[start] == short[0] and (start == 0 or long[start - 1] == SPACE):
            used, at = 0, start
            while (
                used < len(short) and at < len(long) and (short[used] == long[at] or SPACE in (short[used], long[at]))
            ):
                used, at = (
                    used + (short[used] == SPACE or long[at] != SPACE),
                    at + (long[at] == SPACE or short[used] != SPACE),
                )
            if used == len(short):
                return True
    return False


@no_alloc_kernel
def compare_spelling(short: Ints, long: Ints, masks: Ints, logs: Floats, out: Any) -> None:
    """Fill the features that see each cell as one string."""
    prefix, suffix = shared_ends(short, long)
    out["prefix"], out["suffix"], out["same_start"] = prefix / len(long), suffix / len(long), prefix > 0
    out["is_prefix"], out["is_suffix"] = prefix == len(short), suffix == len(short)
    out["same_length"] = len(short) == len(long)
    suffix, most = min(suffix, len(short) - prefix), len(logs) - 1
    inner, outer = short[prefix : len(short) - suffix], long[prefix : len(long) - suffix]
    out["differing_middle"][0], out["differing_middle"][1] = logs[min(len(inner), most)], logs[min(len(outer), most)]
    count = edits(inner, outer, masks) if 0 < len(inner) <= LONGEST_SPELLING else len(outer)
    out["spelling"], out["edits"] = 1 - count / len(long), logs[min(count, most)]
    out["one_edit"], out["two_edits"] = count == 1, count == 2
    if count == 1:
        describe_edit(short, long, out["typo_sort"])
    used = 0
    for char in outer:
        used += used < len(inner) and inner[used] == char
    out["subsequence"] = used == len(inner)
    out["contained"] = _is_contained(short, long)
    own, other = _digests(short), _digests(long)
    out["same_unspaced"], out["anagram"] = own[0] == other[0], own[3] == other[3] and own[0] != other[0]
    out["same_digits"] = own[4] > 0 and own[1] == other[1]
    out["other_digits"] = own[4] > 0 and other[4] > 0 and own[1] != other[1]
    out["same_letters"] = own[2] == other[2] and own[2] != 0
    out["digit_share"] = (own[4] + other[4]) / (len(short) + len(long))
