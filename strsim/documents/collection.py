"""The documents of one comparison, with their names and what there is to say about them."""

import os
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from strsim.errors import InputError
from strsim.files.documents.collecting import Documents, check_collection_length
from strsim.wording import counted, listed

Texts: TypeAlias = Mapping[str, str] | Iterable[str]


@dataclass(frozen=True)
class Collection:
    """Sources come last, from `first_source` on."""

    names: list[Any]
    texts: list[str]
    first_source: int
    notes: list[str]
    warnings: list[str]
    aliases: dict[Any, str]
    wants_sources: bool

    @classmethod
    def of(cls, texts: Texts, against: Texts | None, anonymize: bool) -> "Collection":
        sides = [named(texts), named(() if against is None else against)]
        check_collection_length(sum(len(text) for side in sides for text in side.values()))
        read = [side for side in (texts, against) if isinstance(side, Documents)]
        aliases = [
            _aliases(side, noun) if anonymize else {} for side, noun in zip(sides, ("Document", "Source"), strict=True)
        ]
        alias_of = aliases[1] | aliases[0]
        warnings = [
            f"{alias_of.get(name, 'a file') if anonymize else name}: {said}"
            for side in read
            for name, said in [
                *((name, f"not compared: {why}") for name, why in side.skipped.items()),
                *side.remarks.items(),
            ]
        ]
        hidden = [name for side in read for name in side.hidden]
        named_hidden = "" if anonymize else f": {listed(hidden, 5)}"
        notes = [f"passed over {counted(len(hidden), 'hidden or system file')}{named_hidden}"] if hidden else []
        names = [alias.get(name, name) for side, alias in zip(sides, aliases, strict=True) for name in side]
        if len(names) < 2 or not sides[0]:
            raise InputError(f"there is nothing to compare: only {counted(len(names), 'document')} to read")
        if against is not None and not sides[1]:
            warnings.append("there is no source to read, so the documents were compared only with each other")
        every_text = [text for side in sides for text in side.values()]
        return cls(names, every_text, len(sides[0]), notes, warnings, alias_of, against is not None)


def named(texts: Texts) -> Mapping[Any, str]:
    """Texts in a list are named by position, from 0."""
    if isinstance(texts, str | bytes | os.PathLike) or not isinstance(texts, Iterable):
        raise InputError("expected a list of texts, or a mapping of names to texts; read_documents takes paths")
    found: Mapping[Any, str] = texts if isinstance(texts, Mapping) else dict(enumerate(texts))
    for name, text in found.items():
        if not isinstance(text, str):
            raise InputError(f"document {name} is {type(text).__name__}, not text; read_documents takes paths")
    return found


def _aliases(texts: Mapping[Any, str], noun: str) -> dict[Any, str]:
    """Numbered by content, since the order of the names would give them away."""
    shuffled = sorted(texts, key=lambda name: zlib.crc32(texts[name].encode(errors="replace")))
    return {name: f"{noun} {number}" for number, name in enumerate(shuffled, 1)}
