"""A file to proofread, and its bytes with some words changed."""

import codecs
from collections.abc import Sequence
from contextlib import suppress
from typing import AnyStr, NamedTuple

import numpy as np

from strsim.errors import InputError
from strsim.files.documents.formats import OFFICE_SUFFIXES, UNREAD_SUFFIXES, extract_text
from strsim.files.prose.markups import LANGUAGES, MARKUPS
from strsim.files.sources import decode, encoded_like, naming, read_bytes, suffix_of

DOCUMENT_SUFFIXES = (*OFFICE_SUFFIXES, ".pdf")


class Edit(NamedTuple):
    start: int
    stop: int
    text: str


def edited(whole: AnyStr, edits: Sequence[tuple[int, int, AnyStr]]) -> AnyStr:
    """The edits are in order, and do not overlap."""
    pieces: list[AnyStr] = []
    done = 0
    for start, stop, new in edits:
        pieces += [whole[done:start], new]
        done = stop
    pieces.append(whole[done:])
    return whole[:0].join(pieces)


class TextFile(NamedTuple):
    path: str
    text: str
    markup: str | None
    remark: str | None
    original: bytes | None  # None for a document, which cannot be written back
    encoding: str | None

    @classmethod
    def read(cls, path: str, encoding: str | None, comments: bool = False) -> "TextFile":
        with naming(path):
            data, suffix = read_bytes(path), suffix_of(path)
            if suffix in (*DOCUMENT_SUFFIXES, *UNREAD_SUFFIXES, ".doc"):
                text, remark, _ = extract_text(data, path, encoding)
                return cls(path, text, None, remark, None, None)
            text, found, _, doubt = decode(data, encoding)
            if encoding and not codecs.lookup(encoding).name.startswith("utf-8"):
                found = encoding  # even if the text is all ASCII, since a correction may not be
            return cls(path, text, (MARKUPS | LANGUAGES if comments else MARKUPS).get(suffix), doubt, data, found)

    def encoded(self, edits: Sequence[Edit]) -> bytes:
        """Every byte outside the edits stays as it was."""
        original, wanted = self.original or b"", edited(self.text, edits)
        with naming(self.path):
            if encoded_like(self.text, original, self.encoding) == original:
                return encoded_like(wanted, original, self.encoding)
            # Some encodings, such as cp932, have two codes for one character, so the old bytes are cut and joined.
            decoder = codecs.getincrementaldecoder(self.encoding or "utf-8")()
            decoded = np.cumsum([0, *(len(decoder.decode(original[at : at + 1])) for at in range(len(original)))])
            places = decoded.searchsorted([edit[:2] for edit in edits]).tolist()
            new = (encoded_like(edit.text, b"", self.encoding) for edit in edits)
            data = edited(original, [(start, stop, own) for (start, stop), own in zip(places, new, strict=True)])
            with suppress(InputError):
                if decode(data, self.encoding).text == wanted:
                    return data
            raise InputError(f"as {self.encoding}, it cannot be corrected without other changes; save it as UTF-8")
