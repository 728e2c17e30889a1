"""Finds the text to leave out of a comparison: a template, quotations, and the list of references."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from strsim.documents.collection import Collection, Document
from strsim.documents.words import Words, tokenize
from strsim.runtime.arrays import Bools, Ints, distinct, run_starts

# As widths: the run that ties text to a template, the edit that may lie between two, and the least stretch removed.
TEMPLATE_RUN, TEMPLATE_EDIT, TEMPLATE_STRETCH = 14, 30, 30


def _quotation(opening: str, closing: str, before: str = "") -> str:
    """It runs on into the next paragraph only if that opens with the mark again, as is the custom."""
    inside = rf"(?:[^{opening}{closing}\n]|(?<=\w)['’](?=\w)|\n(?!\s*\n)|\n\s*\n\s*{opening}(?=\w))"
    return rf"{before}{opening}{inside}{{1,6000}}+[{closing}]"


_QUOTED = re.compile(
    "|".join(
        [
            *(_quotation(*marks) for marks in (("“", "”"), ("„", "“”"), ("«", "»"), ("「", "」"), ("『", "』"))),
            r"“[^“”]{1,3000}+”",  # paired marks cannot be mistaken, whatever lies between
            _quotation('"', '"', r"(?<![\w.,])"),
            r'(?<![\w.,])"(?=\w)[^"]{1,3000}+(?<=[.!?])"(?!\w)',
            _quotation("‘", "’", r"(?<!\w)"),
            _quotation("'", "'", r"(?<![^\s(:])(?!'(?:\d|[tT]is\b|[tT]was\b|em\b|til\b|n\b|cause\b))") + r"(?<!\s')",
            r"^[ \t]*>.*",
        ]
    ),
    re.MULTILINE,
)
# As in MLA and APA style: a colon leads in to a block, whose citation stands after its last full stop.
_CITED_BLOCK = re.compile(
    r":[ \t]*[\r\n]\s*+((?:[^\r\n]|\r?\n(?![ \t\r]*\n)){1,3000}?[.!?]) \([^()]{1,80}\)(?=[ \t]*(?:[\r\n]|\Z))"
)
_INDENTED = re.compile(r"(?:^(?: {4,}|\t+)\S.*\n?)+", re.MULTILINE)
_CITATION_LAST = re.compile(r"[.!?] \([^()]{1,80}\)\s*\Z")
_HEADINGS = (
    "references?|reference list|bibliography|works cited|literature cited|sources|literatur(?:verzeichnis)?|"
    "quellen(?:verzeichnis)?|bibliograph?[ií][ae]|r[ée]f[ée]r[eê]nc(?:es|ias)|参考文献|參考文獻|список литературы"
)
_REFERENCES = re.compile(
    rf"(?:^|\r)[#*_\d. \t]{{0,12}}(?:{_HEADINGS})[*_:： \t]*(?:$|\r)", re.IGNORECASE | re.MULTILINE
)
_HAS_OTHER_SENSES = re.compile(r"(?i)\b(sources|literatur|quellen)\b")  # a chapter may be called this too
_CITES = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?:|www\.|\bdoi\b|\bn\.d\.|\bpp?\. ?\d")
_LATER_HEADING = re.compile(
    r"^[#*_ \t]{0,12}(?i:appendix|annex|anhang|附录)\b"
    r"|^(?:#{1,6}|[ \t]*(?:\d\d?|[IVX]+)(?:\.\d+)*\.?)[ \t]+[^\W\d][^\n\r\d,.:(/]{2,50}\r?$",
    re.MULTILINE,
)
LONGEST_ENTRY = 600  # characters in a paragraph of references that cites nothing


def quotations(text: str) -> list[tuple[int, int]]:
    blocks = [match.span() for match in _INDENTED.finditer(text) if _is_block_quotation(match)]
    blocks += [match.span(1) for match in _CITED_BLOCK.finditer(text)]
    return [match.span() for match in _QUOTED.finditer(text)] + blocks


def _is_block_quotation(indented: re.Match[str]) -> bool:
    """One indented line may be a paragraph's first, so it takes a second that goes on with the sentence, or a sign."""
    text, lines = indented.string, indented[0].splitlines()
    if len(indented[0]) > 0.9 * len(text) or re.match(r"\s*(?:[-*•]|\d+[.)]) ", lines[0]):
        return False
    is_wrapped = len(lines) > 1 and all(len(line) > 30 for line in lines[:-1]) and lines[0].rstrip()[-1] not in ".!?"
    is_led_in = text[max(indented.start() - 20, 0) : indented.start()].rstrip().endswith(":")
    return is_wrapped or (len(lines) == 1 and (is_led_in or bool(_CITATION_LAST.search(lines[0]))))


def references(document: Document) -> list[tuple[int, int]]:
    """In each file, from the last such heading to the next heading, the footnotes, or a paragraph of ordinary text."""
    text, found = document.text, []
    for first, last in pairwise([*(start for start, _ in document.files), len(text)]):
        for heading in reversed(list(_REFERENCES.finditer(text, first, last))):
            later = _LATER_HEADING.search(text, heading.end(), last)
            stop = min(later.start() if later else last, *(at for at in document.notes if at > heading.start()), last)
            entries = list(re.compile(r"\S(?:[^\r\n]|\r?\n(?![ \t\r]*\n))*").finditer(text, heading.end(), stop))
            prose = (own for own in entries if len(own[0]) > LONGEST_ENTRY and not _CITES.search(own[0]))
            stop = next((own.start() for own in prose), stop)
            if (
                not _HAS_OTHER_SENSES.search(heading[0])
                or len(_CITES.findall(text, heading.end(), stop)) * 250 > stop - heading.end()
            ):
                found.append((heading.start(), stop))
                break
    return found


def marked(size: int, starts: Ints, stops: Ints) -> Bools:
    return np.cumsum(np.bincount(starts, minlength=size + 1) - np.bincount(stops, minlength=size + 1))[:-1] > 0


def in_ranges(words: Words, document: int, ranges: list[tuple[int, int]]) -> Bools:
    starts = words.starts[words.span(document)]
    return marked(len(starts), *np.searchsorted(starts, np.array(ranges, np.int64).reshape(-1, 2).T))


def stretches(marks: Bools) -> tuple[Ints, Ints]:
    """Where each run of marks starts and stops."""
    edges = np.flatnonzero(np.diff(marks, prepend=False, append=False))
    return edges[::2], edges[1::2]


def excluded_words(words: Words, collection: Collection, templates: list[str], quotes: bool, lists: bool) -> Bools:
    """Marks the words of any template in the prose, and if asked, of quotations and of lists of references.

    A source keeps those last two, since what it quotes can be copied from it too.
    """
    removed = np.zeros(len(words.starts), np.bool_)
    template = Template(templates) if templates else None
    for place, document in enumerate(collection.documents):
        if place < collection.first_source and not document.is_code:
            ranges = [*quotations(document.text), *document.quotations] if quotes else []
            removed[words.span(place)] = in_ranges(words, place, ranges + (references(document) if lists else []))
        if template and not document.is_code:
            removed[words.span(place)] |= template.found_in(words, place)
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
        starts, stops = stretches(marked(size, hits, stops[hits]))
        joined = np.cumsum(places[starts] - np.append(-np.inf, places[stops])[:-1] > TEMPLATE_EDIT)
        first = run_starts(joined)
        starts, stops = starts[first], stops[np.roll(first, -1)]
        wide = places[stops] - places[starts] >= TEMPLATE_STRETCH
        return marked(size, starts[wide], stops[wide])
