"""Hides who wrote each document: its name, and that name wherever it stands in a text."""

import re
import zlib
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from strsim.documents.names import SHORTEST_INSIDE, WITHIN_NAME, WORD, Names, Work, humps, key_of, names_in

BLOCK = "█"
_INITIAL = re.compile(rf"\b[^\W\d_](?=['’]{BLOCK})")  # as in O'Brien
_CODE_AROUND = re.compile(r"(?<=\w)[._/\\@]\w")


def aliases(texts: Mapping[Any, str], noun: str) -> dict[Any, str]:
    """Numbered by content, since the order of the names would give them away."""
    shuffled = sorted(texts, key=lambda name: zlib.crc32(texts[name].encode(errors="replace")))
    return {name: f"{noun} {number}" for number, name in enumerate(shuffled, 1)}


class Masker:
    """Blacks out the names. Lengths stay, so that passages keep their places."""

    def __init__(self, works: Sequence[Work]) -> None:
        self._works = works
        self._hidden: dict[str, str] = {}

    @cached_property
    def _names(self) -> Names:
        return names_in(self._works)

    def __call__(self, text: str) -> str:
        letters, found = list(text), list(WORD.finditer(text))
        for word in found:
            if word[0] not in self._hidden:
                self._hidden[word[0]] = self._masked(word[0])
            letters[word.start() : word.end()] = self._hidden[word[0]]
        for place, word in enumerate(found):
            if key_of(word[0]) in self._names.capitalised and self._is_in_name(text, found, place):
                letters[word.start() : word.end()] = BLOCK * len(word[0])
        for name in self._names.unspaced:
            for match in re.finditer(re.escape(name), text) if name in text else ():
                letters[match.start() : match.end()] = BLOCK * len(name)
        return _INITIAL.sub(BLOCK, "".join(letters))

    def _masked(self, word: str) -> str:
        sure, capitalised, _ = self._names
        key, parts = key_of(word), humps(word)
        if key in sure or (key in capitalised and not word.islower()):
            return BLOCK * len(word)
        if len(parts) > 1:
            return "".join(BLOCK * len(part) if key_of(part) in capitalised else self._masked(part) for part in parts)
        if len(key) > 4 and key[1:] in capitalised:  # an initial and a surname
            return BLOCK * len(word)
        inside = (key[a:b] for a in range(min(len(key), 40)) for b in range(a + SHORTEST_INSIDE, min(len(key), 40) + 1))
        return word if sure.isdisjoint(inside) else BLOCK * len(word)

    def _is_in_name(self, text: str, found: list[re.Match[str]], place: int) -> bool:
        """Whether a word such as "will" stands in an address, a package or a path, or beside another name."""
        word = found[place]
        if any(_CODE_AROUND.match(text, max(at, 0)) for at in (word.start() - 1, word.end())):
            return True
        neighbours = [(found[place - 1], word)] * (place > 0) + [(word, own) for own in found[place + 1 : place + 2]]
        return any(
            WITHIN_NAME.fullmatch(text, a.end(), b.start())
            and (a[0] + b[0]).islower()
            and all(key_of(own[0]) in self._names.capitalised or BLOCK in self._hidden[own[0]] for own in (a, b))
            for a, b in neighbours
        )
