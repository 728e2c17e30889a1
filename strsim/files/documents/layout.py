"""What a file's format says about its text: where its block quotations, notes and pages are."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# Readers put these in the text, and `without_signs` takes them out. Unicode keeps them for such private use.
QUOTE_START, QUOTE_END, NOTES_START, PAGE_START = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
_SIGN = re.compile("[\ufdd0-\ufdd3]")


class Layout(NamedTuple):
    quotations: Sequence[tuple[int, int]] = ()
    notes: Sequence[int] = ()  # where footnotes start
    pages: Sequence[int] = ()


def quoted_block(text: str) -> str:
    return re.sub(r"\S(?s:.*\S)?", lambda core: f"{QUOTE_START}{core[0]}{QUOTE_END}", text, count=1)


def without_signs(text: str) -> tuple[str, Layout]:
    places: dict[str, list[int]] = {sign: [] for sign in (QUOTE_START, QUOTE_END, NOTES_START, PAGE_START)}
    for before, sign in enumerate(_SIGN.finditer(text)):
        places[sign[0]].append(sign.start() - before)
    quotations = list(zip(places[QUOTE_START], places[QUOTE_END], strict=False))
    return _SIGN.sub("", text), Layout(quotations, places[NOTES_START], places[PAGE_START])
