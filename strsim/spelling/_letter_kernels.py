"""Kernels that turn words into letter codes, sounds and signatures."""

import numpy as np

from strsim.runtime.arrays import Ints
from strsim.runtime.jit import inlined, kernel, no_alloc_kernel

GAP, OTHER, EDGE, SAME = 26, 27, 28, 29  # after a to z: a space or hyphen, any other character, a word's end, a double
VOWEL = 0
LONGEST_SPELLING = 6
SIGNATURE_WORDS = 7


@inlined
def _code_at(codes: Ints, at: int, start: int, stop: int) -> int:
    return codes[at] if start <= at < stop and codes[at] != GAP else EDGE


@no_alloc_kernel
def _sound_out(codes: Ints, start: int, stop: int, rules: Ints, rule_starts: Ints, sounds: Ints, count: int) -> int:
    """Append a word's sounds, with no sound twice in a row, and return the new count."""
    first, at = count, start - 1
    while at < stop:
        code, matched, length = _code_at(codes, at, start, stop), -1, 1
        for rule in range(rule_starts[code], rule_starts[code + 1]):
            size = 1
            while rules[rule, 0, size] == _code_at(codes, at + size, start, stop):
                size += 1
            if rules[rule, 0, size] == 255:
                matched, length = rule, size - (rules[rule, 0, size - 1] == EDGE)
                break
        for place in range(LONGEST_SPELLING):
            sound = rules[matched, 1, place] if matched >= 0 else code if place == 0 and code != EDGE else 255
            if sound == 255:
                break
            if count == first or sounds[count - 1] != sound:
                sounds[count] = sound
                count += 1
        at += length
    return count


@kernel
def spell(text: Ints, words: int, table: Ints, rules: Ints, rule_starts: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """The line breaks are squeezed out of `text` in place, since on a long list a copy would be the peak of memory."""
    points, codes = text[: len(text) - words], np.empty(len(text) - words, np.uint8)
    sounds = np.empty(2 * len(text), np.uint8)
    offsets, sound_offsets = np.zeros(words + 1, np.int32), np.zeros(words + 1, np.int32)
    word = count = 0
    for point in text:
        if point == 10:
            offsets[word + 1] = count
            sound_offsets[word + 1] = _sound_out(
                codes, offsets[word], count, rules, rule_starts, sounds, sound_offsets[word]
            )
            word += 1
        else:
            points[count] = point
            codes[count] = table[point] if point < len(table) else SAME + 1 + point % (254 - SAME)
            count += 1
    return points, codes, offsets, sounds[: sound_offsets[words]], sound_offsets


@inlined
def _hashed(a: int, b: int) -> int:
    return ((a * 257 + b + 1) * 0x9E3779B1 & 0xFFFFFFFF) * 0x2C1B3C6D >> 26 & 63


@kernel
def sign(codes: Ints, offsets: Ints, sounds: Ints, sound_offsets: Ints, rows: Ints, signatures: Ints) -> None:
    """Seven words of bits: letters, repeated letters, letter pairs (two), consonant sounds, their pairs, the start."""
    seen = np.zeros(256, np.int64)
    for row, word in enumerate(rows):
        signature, last = signatures[row], EDGE
        own = codes[offsets[word] : offsets[word + 1]]
        for code in own:
            if code != last:
                signature[min(seen[code], 1)] ^= 1 << ((code + 11 * seen[code]) & 31)
                bit = _hashed(min(code, last), max(code, last))  # in either order, so that a swap changes little
                signature[2 + (bit >> 5)] ^= 1 << (bit & 31)
                seen[code] += 1
            last = code
        bit = _hashed(EDGE, last)
        signature[2 + (bit >> 5)] ^= 1 << (bit & 31)
        for code in own:
            seen[code] = 0
        heard, last = sounds[sound_offsets[word] : sound_offsets[word + 1]], EDGE
        for sound in heard:
            if sound != VOWEL:
                signature[4] ^= 1 << ((sound + 13 * seen[sound]) & 31)
                signature[5] ^= 1 << (_hashed(last, sound) & 31)
                seen[sound] += 1
                last = sound
        signature[5] ^= 1 << (_hashed(last, EDGE) & 31)
        for sound in heard:
            seen[sound] = 0
        if len(own) and len(heard):
            signature[6] = 1 << own[0] % 13 | 1 << heard[0] % 16 + 13
