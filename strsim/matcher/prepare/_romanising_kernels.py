"""Kernels that write Cyrillic, Greek, Devanagari, kana and Hangul in Latin letters.

`table` is `starts, spellings`: the rows of `spellings` from `starts[c]` to `starts[c + 1]` are for the letter c. A row
is the letter that must follow or else 0, and then a spelling, padded with zeros. Pairs and usual spellings come first.
"""

from typing import Any

from strsim.matcher.prepare._token_kernels import IDEOGRAPH, ROMANISABLE, SPACE
from strsim.runtime.arrays import Ints, Structs
from strsim.runtime.jit import inlined, no_alloc_kernel

LONGEST_WORD = 60
MOST_GROWTH = 9  # Latin letters for one character
MOST_WORDS = 24  # of the Latin cell that are tried
FIRST_KANA, FIRST_HANGUL, LAST_HANGUL = 0x30A0, 0xAC00, 0xD7A3


@inlined
def _letter(char: int, part: int) -> int:
    """A Hangul syllable has up to three letters, and any other character one. 0 is none."""
    if not FIRST_HANGUL <= char <= LAST_HANGUL:
        return char if part == 0 else 0
    number = char - FIRST_HANGUL
    if part == 2:
        return 0x11A7 + number % 28 if number % 28 else 0
    return 0x1161 + number // 28 % 21 if part else 0x1100 + number // 588


@no_alloc_kernel
def _write_usual(text: Ints, start: int, stop: int, table: tuple[Ints, Ints], out: Ints, size: int) -> int:
    starts, spellings = table
    at = start
    while at < stop:
        char, following = text[at], text[at + 1] if at + 1 < stop else 0
        for part in range(3):
            letter = _letter(char, part)
            if letter + 1 < len(starts) and starts[letter] < starts[letter + 1]:
                row = starts[letter]
                while spellings[row, 0] and spellings[row, 0] != following:
                    row += 1
                at += spellings[row, 0] > 0
                for place in range(1, spellings.shape[1]):
                    out[size] = spellings[row, place]
                    size += spellings[row, place] > 0
            elif letter:
                out[size] = letter
                size += 1
        at += 1
    return size


@no_alloc_kernel
def romanise(chars: Ints, offsets: Ints, table: tuple[Ints, Ints], out: Ints, ends: Ints) -> None:
    """The usual spelling of each value. Hangul is also kept, and its first syllable, a family name, is set apart."""
    size = 0
    for value in range(len(offsets) - 1):
        start, stop = offsets[value], offsets[value + 1]
        for at in range(start, stop):
            if FIRST_HANGUL <= chars[at] <= LAST_HANGUL:
                out[size] = chars[at]
                size += 1
        if 1 < stop - start < 5 and FIRST_HANGUL <= chars[start] <= LAST_HANGUL:
            size = _write_usual(chars, start, start + 1, table, out, size) + 1
            out[size - 1] = SPACE
            start += 1
        ends[value + 1] = size = _write_usual(chars, start, stop, table, out, size)


@no_alloc_kernel
def _spelt_to(text: Ints, start: int, latin: Ints, table: tuple[Ints, Ints], places: Ints) -> int:
    """The furthest end such that some scheme writes `text[start:end]` as the Latin word, or else 0.

    A set bit says how many Latin letters the text so far can stand for. Only kana and Hangul may end within a word.
    """
    starts, spellings = table
    places[:] = 0
    for at in range(len(latin)):
        places[min(latin[at], len(places) - 1)] |= 1 << at
    reached, after_pair, end, at = 1, 0, 0, start
    while at < len(text) and text[at] != SPACE and reached | after_pair:
        following, carried, after_pair = text[at + 1] if at + 1 < len(text) else SPACE, after_pair, 0
        for part in range(3):
            letter = _letter(text[at], part)
            if letter + 1 < len(starts) and starts[letter] < starts[letter + 1]:
                before, reached = reached, 0
                for row in range(starts[letter], starts[letter + 1]):
                    bits = before
                    for place in range(1, spellings.shape[1]):
                        bits = (bits & places[spellings[row, place]]) << 1 if spellings[row, place] else bits
                    reached |= bits * (spellings[row, 0] == 0)
                    after_pair |= bits * (spellings[row, 0] == following)
            elif letter:
                reached = (reached & places[letter]) << 1 if letter < len(places) - 1 else 0
        reached |= carried
        at += 1
        if reached >> len(latin) & 1 and (following == SPACE or text[at - 1] >= FIRST_KANA):
            end = at
    return end


@inlined
def _copy(source: Any, token: Any, start: int, stop: int, chars: Ints, origin: int) -> None:
    """`token` becomes like `source`, with `chars[start:stop]` as its text, in the value that begins at `origin`."""
    token["hash"], token["weight"], token["count"] = source["hash"], source["weight"], source["count"]
    token["marks"], token["start"], token["length"] = source["marks"], start - origin, stop - start
    token["aliases"][0], token["aliases"][1] = source["aliases"][0], source["aliases"][1]
    letters = 0
    for at in range(start, stop):
        letters |= 1 << (chars[at] & 31)
    token["letters"] = letters


@no_alloc_kernel
def respell(
    own: Any, values: Ints, other: Any, partners: Ints, table: tuple[Ints, Ints], places: Ints, out: Any
) -> None:
    """Write each value in Latin letters: a word as its partner has it if some scheme does so, or else as usual.

    `own`, `other` and `out` are `Values`.
    """
    size = count = 0
    for pair in range(len(values)):
        value, partner, origin = values[pair], partners[pair], size
        text = own.chars[own.offsets[value] : own.offsets[value + 1]]
        latin = other.chars[other.offsets[partner] : other.offsets[partner + 1]]
        words: Structs = other.tokens[other.token_offsets[partner] : other.token_offsets[partner + 1]]
        at, is_open = 0, False
        for token in own.tokens[own.token_offsets[value] : own.token_offsets[value + 1]]:
            at, stop = max(at, token["start"]), token["start"] + token["length"]
            while at < stop:
                end = best = 0
                for place in range(min(len(words), MOST_WORDS) if token["marks"] & ROMANISABLE else 0):
                    first, length = words[place]["start"], words[place]["length"]
                    if length <= LONGEST_WORD and length <= (MOST_GROWTH - 1) * (len(text) - at):
                        found = _spelt_to(text, at, latin[first : first + length], table, places)
                        end, best = (found, place) if found > end else (end, best)
                is_hangul = not end and FIRST_HANGUL <= text[at] <= LAST_HANGUL
                if is_hangul and is_open:  # syllables that match nothing make one word
                    count, size = count - 1, size - 1
                start = origin + out.tokens[count]["start"] if is_hangul and is_open else size
                if end:
                    for place in range(words[best]["length"]):
                        out.chars[size + place] = latin[words[best]["start"] + place]
                    size += words[best]["length"]
                    _copy(words[best], out.tokens[count], start, size, out.chars, origin)
                else:
                    size = _write_usual(text, at, stop, table, out.chars, size)
                    _copy(token, out.tokens[count], start, size, out.chars, origin)
                    out.tokens[count]["marks"] &= ~(IDEOGRAPH * is_hangul)
                at, is_open = end if end else stop, is_hangul and size > start
                if size > start:
                    out.chars[size] = SPACE
                    size, count = size + 1, count + 1
        size -= size > origin
        out.offsets[pair + 1], out.token_offsets[pair + 1] = size, count
