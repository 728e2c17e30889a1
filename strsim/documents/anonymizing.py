"""Hides who wrote each document: its name, and that name wherever it stands in a text."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

BLOCK = "█"
SHORTEST_NAME = 2
_WORD = re.compile(r"[^\W\d_]+|\d{5,}")
# Words in the names of files and folders that are nobody's name.
_USUAL = frozenset(
    "essay paper report assignment homework final draft copy main test solution submission assignsubmission file late "
    "onlinetext text the a an and of on in my new txt docx pdf odt html zip".split()
)


def aliases(texts: Mapping[Any, str], noun: str) -> dict[Any, str]:
    """Numbered by content, since the order of the names would give them away."""
    shuffled = sorted(texts, key=lambda name: zlib.crc32(texts[name].encode(errors="replace")))
    return {name: f"{noun} {number}" for number, name in enumerate(shuffled, 1)}


def _plain(word: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", word.casefold()) if letter.isalnum())


def masker(students: Sequence[str], files: Sequence[str]) -> Callable[[str], str]:
    """Blacks out the students' names, and for other files the words that set their names apart. Lengths stay."""
    spaced = (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.rpartition(".")[0] or name) for name in files)
    uses = Counter(word for name in spaced for word in {*map(_plain, _WORD.findall(name))})
    words = {word for word, count in uses.items() if count <= max(len(files) // 2, 1)} - _USUAL
    words = {
        word
        for word in words | {_plain(word) for name in students for word in _WORD.findall(name)}
        if len(word) >= SHORTEST_NAME
    }
    unspaced = [word for word in words if word[0] >= "\u2e80"]

    def mask(text: str) -> str:
        found = list(re.finditer(r"(?:[^\W\d_]|[\u0300-\u036f])+|\d{5,}", text))
        keys = [_plain(word[0]) for word in found]
        # Canvas runs a name together, so two or three neighbours may make one.
        own = {
            key
            for size in (2, 3)
            for run in zip(*(keys[start:] for start in range(size)), strict=False)
            if not words.isdisjoint(("".join(run), "".join(run[-1:] + run[:-1])))
            for key in run
            if len(key) >= SHORTEST_NAME
        }
        letters = list(text)
        for place, (word, key) in enumerate(zip(found, keys, strict=True)):
            is_full = any(near in words for near in keys[max(place - 1, 0) : place] + keys[place + 1 : place + 2])
            is_address = re.match(r"\S{0,40}@", text[word.end() : word.end() + 41])
            # In lower case it may be an ordinary word, as "will" is.
            if (key in words or key in own) and (not word[0].islower() or is_full or is_address):
                letters[word.start() : word.end()] = BLOCK * len(word[0])
        text = "".join(letters)
        for name in unspaced:
            text = text.replace(name, BLOCK * len(name))
        return text

    return mask
