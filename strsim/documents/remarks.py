"""The summary, notes and warnings of a comparison."""

import numpy as np
import polars as pl

from strsim.documents.collection import Collection
from strsim.documents.words import disguises
from strsim.runtime.arrays import Bools
from strsim.wording import counted, listed, quoted

MOST_COMMON_SAID = 3


def summary(collection: Collection, found: int, shown: int, min_share: float) -> str:
    sources = f" and {counted(len(collection.names) - collection.first_source, 'source')}" * collection.wants_sources
    hidden = f"; {found - shown:,} with a share under {min_share:g} {'is' if found - shown == 1 else 'are'} not listed"
    among = counted(collection.first_source, "document") + sources
    return f"{counted(found, 'pair')} with shared text, among {among}{hidden * (found > shown)}"


def common_notes(crowd: pl.DataFrame) -> list[str]:
    said = [
        f"{count:,} documents share {counted(words, 'word')}, {quoted(' '.join(text.split()))}"
        + ("" if source is None else f", as in {source}")
        for count, words, source, text in crowd.head(MOST_COMMON_SAID).rows()
    ]
    offer = "if that text was given to everyone, --save-template FILE writes it, to check and then give as --template"
    return said + [offer] * crowd["source"].has_nulls()


def pair_notes(collection: Collection, explained: int) -> list[str]:
    programs = sum(document.is_code for document in collection.documents)
    code = (
        f"compared {counted(programs, 'program')} by tokens, and listed only pairs that are unlikely to be alike by "
        "chance; short solutions to one task can still be"
    )
    last = f"listed last: {counted(explained, 'pair')} of classmates with nothing in common but what a source has"
    return [code] * bool(programs) + [last] * bool(explained)


def too_short(collection: Collection, marks: Bools) -> list[str]:
    names = [str(collection.names[document]) for document in np.flatnonzero(marks)]
    return [f"too short to hold a passage: {listed(names, 5)}; --min-words lowers the bar"] if names else []


def disguised(collection: Collection) -> list[str]:
    said = []
    for name, text in zip(collection.names[: collection.first_source], collection.texts, strict=False):
        letters, invisible = disguises(text)
        found = [f"{counted(letters, 'look-alike letter')} from other scripts"] * bool(letters)
        found += [counted(invisible, "invisible character")] * bool(invisible)
        said += [f"{name}: has {' and '.join(found)}"] * bool(found)
    return said
