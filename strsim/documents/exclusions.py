"""Finds the text to leave out of a comparison: a template, quotations, and the list of references."""

import re
from collections.abc import Sequence

import numpy as np

from strsim.documents.words import Words, tokenize
from strsim.runtime.arrays import Bools, Ints, distinct, run_starts

# As widths: the run that ties text to a template, the edit that may lie between two, and the least stretch removed.
TEMPLATE_RUN, TEMPLATE_EDIT, TEMPLATE_STRETCH = 14, 30, 30
_QUOTED = re.compile(
    "|".join(
        rf"{opening}(?:[^{opening}{closing}\n]|\n(?!\s*\n)){{1,3000}}+[{closing}]"
        for opening, closing in (("“", "”"), ("„", "“”"), ("«", "»"), ("「", "」"), ("『", "』"))
    )
    + r'|(?<![\w.,])"(?:[^"\n]|\n(?!\s*\n)){1,3000}+"'
    + r"|(?<!\w)‘(?:[^‘’\n]|’\w|\n(?!\s*\n)){1,3000}+’"
    + r"|^[ \t]*>.*",
    re.MULTILINE,
)
_HEADINGS = (
    "references?|reference list|bibliography|works cited|literature cited|sources|literatur(?:verzeichnis)?|"
    "quellen(?:verzeichnis)?|bibliograph?[ií][ae]|r[ée]f[ée]r[eê]nc(?:es|ias)|参考文献|參考文獻|список литературы"
)
_REFERENCES = re.compile(
    rf"(?:^|\r)[#*_\d. \t]{{0,12}}(?:{_HEADINGS})[*_:： \t]*(?:$|\r)", re.IGNORECASE | re.MULTILINE
)
_APPENDIX = re.compile(r"^[#*_ \t]{0,12}(?:appendix|annex|anhang|附录)\b", re.IGNORECASE | re.MULTILINE)


def quotations(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _QUOTED.finditer(text)]


def references(text: str) -> list[tuple[int, int]]:
    """From the last such heading to the end, or to an appendix."""
    starts = [match.start() for match in _REFERENCES.finditer(text)][-1:]
    return [(start, end.start() if (end := _APPENDIX.search(text, start)) else len(text)) for start in starts]


def _marked(size: int, starts: Ints, stops: Ints) -> Bools:
    return np.cumsum(np.bincount(starts, minlength=size + 1) - np.bincount(stops, minlength=size + 1))[:-1] > 0


def in_ranges(words: Words, document: int, ranges: list[tuple[int, int]]) -> Bools:
    starts = words.starts[words.span(document)]
    return _marked(len(starts), *np.searchsorted(starts, np.array(ranges, np.int64).reshape(-1, 2).T))


def stretches(marks: Bools) -> tuple[Ints, Ints]:
    """Where each run of marks starts and stops."""
    edges = np.flatnonzero(np.diff(marks, prepend=False, append=False))
    return edges[::2], edges[1::2]


def excluded_words(words: Words, texts: list[str], templates: list[str], quotes: bool, lists: bool) -> Bools:
    """Marks the words of any template, and if asked, of quotations and of lists of references."""
    removed = np.zeros(len(words.starts), np.bool_)
    template = Template(templates) if templates else None
    for document, text in enumerate(texts):
        if ranges := (quotations(text) if quotes else []) + (references(text) if lists else []):
            removed[words.span(document)] = in_ranges(words, document, ranges)
        if template:
            removed[words.span(document)] |= template.found_in(words, document)
    return removed


class Template:
    def __init__(self, texts: Sequence[str]) -> None:
        words = tokenize(texts)
        runs = [words.runs(document, TEMPLATE_RUN)[0] for document in range(len(texts))]
        self._runs = distinct(np.concatenate([np.zeros(1, np.uint64), *runs]))

    def found_in(self, words: Words, document: int) -> Bools:
        own = words.span(document)
        places, size = words.places[own.start : own.stop + 1], own.stop - own.start
        hashes, stops = words.runs(document, TEMPLATE_RUN)
        hits = np.flatnonzero(self._runs[np.searchsorted(self._runs, hashes, "right") - 1] == hashes)
        starts, stops = stretches(_marked(size, hits, stops[hits]))
        joined = np.cumsum(places[starts] - np.append(-np.inf, places[stops])[:-1] > TEMPLATE_EDIT)
        first = run_starts(joined)
        starts, stops = starts[first], stops[np.roll(first, -1)]
        wide = places[stops] - places[starts] >= TEMPLATE_STRETCH
        return _marked(size, starts[wide], stops[wide])
