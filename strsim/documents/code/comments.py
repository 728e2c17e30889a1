"""The words between a program's tokens. They are no part of a share, but a copy often keeps them."""

import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from strsim.documents.collection import Document
from strsim.documents.words import Words
from strsim.files.documents.code_tokens import LEFT_OUT_WORDS
from strsim.runtime.arrays import Ints

_IMPORTS = re.compile(r"(?m)^\W*(?:import|package|using|include|from)\b.*|\b(?:int|long|float|double) [\w, ]+;")


class Comments(NamedTuple):
    before: Ints  # for each token, a hash of the comment before it, or 0
    phrases: Ints  # of each pair of neighbouring words
    programs: Ints  # for each phrase


def _gaps(words: Words, place: int, text: str) -> Iterator[tuple[int, list[str]]]:
    own = words.span(place)
    starts, stops = np.append(0, words.ends[own]), np.append(words.starts[own], len(text))
    for at in np.flatnonzero(stops - starts > 2).tolist():
        found = re.findall(r"\w+", _IMPORTS.sub("", text[starts[at] : stops[at]]).casefold())
        if found := [word for word in found if word not in LEFT_OUT_WORDS]:
            yield own.start + at, found


def _hash(words: Sequence[str]) -> int:
    return zlib.crc32(" ".join(words).encode(errors="replace")) or 1


def comments_of(words: Words, documents: Sequence[Document], templates: Sequence[Document]) -> Comments:
    """The phrases leave out a template's, and the heading, which an editor or a licence often supplies."""
    given = re.findall(r"\w+", " ".join(template.text for template in templates).casefold())
    known = set(map(_hash, pairwise(word for word in given if word not in LEFT_OUT_WORDS)))
    before, phrases, programs = np.zeros(len(words.starts) + 1, np.uint32), list[int](), list[int]()
    for place, document in enumerate(documents):
        own = set[int]()
        for at, found in _gaps(words, place, document.text) if document.is_code else ():
            before[at] = _hash(found)
            own.update(map(_hash, pairwise(found)) if at > words.edges[place] else ())
        phrases += own - known
        programs += [place] * len(own - known)
    return Comments(before[:-1], np.array(phrases, np.int64), np.array(programs, np.int64))
