"""The comparable form of one plainly typed value, in plain Python, since Polars spends milliseconds on any column."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from strsim.text import lexicon
from strsim.text.kinds import STREET_ENDING, WORDY_KINDS, built_in_forms
from strsim.text.normalizing import PLACEHOLDERS
from strsim.text.numerals import ORDINAL_ENDING, number_forms

_PLAIN = re.compile(r"[A-Za-z0-9À-ÖØ-öø-ÿ ,.'&()/*:_@!?-]+")
_SIGNED = re.compile(r"^\s*-|-\s*$|\b[a-z]\.[a-z]\b")  # minus signs and dotted initials have rules of their own
_ACCENTS, _GAPS = re.compile("[\u0300-\u036f']"), re.compile(r"[^a-z0-9]+")
_ORDINAL, _STREET = re.compile(ORDINAL_ENDING), re.compile(STREET_ENDING)


class _Rewriter:
    """Does for a list of words what `lexicon.rewritten` does for a column."""

    def __init__(self, forms: Mapping[str, str]) -> None:
        self._forms = dict(forms)
        self._longest: dict[str, int] = {}
        for first, *rest in (form.split(" ") for form in forms):
            self._longest[first] = max(self._longest.get(first, 0), 1 + len(rest))

    def __call__(self, words: Sequence[str]) -> list[str]:
        changed, at = [], 0
        while at < len(words):
            sizes = range(min(self._longest.get(words[at], 0), len(words) - at), 0, -1)
            size = next((size for size in sizes if " ".join(words[at : at + size]) in self._forms), 0)
            changed += self._forms[" ".join(words[at : at + size])].split() if size else [words[at]]
            at += size or 1
        return changed or list(words)


class SingleValueCleaner:
    """Gives None for a value that needs the rules of a whole column."""

    def __init__(
        self, kind: str, own: Mapping[str, str], found: Mapping[str, str], missing: Iterable[str] | None
    ) -> None:
        self._kind = kind
        self._missing = {word.strip().lower() for word in (PLACEHOLDERS if missing is None else missing)}
        self._stand_ins = set(lexicon.words_of("stand_ins"))
        self._trailing = set(lexicon.words_of("trailing_legal_forms") if kind == "name" else ())
        self._own, self._numbers = _Rewriter(own), _Rewriter(number_forms())
        self._found, self._built_in = _Rewriter({**found, **own}), _Rewriter(built_in_forms(kind))

    def form(self, value: str) -> str | None:
        if self._kind not in WORDY_KINDS or not _PLAIN.fullmatch(value) or value.strip().lower() in self._missing:
            return None
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", value).lower())
        if not text.isascii() or _SIGNED.search(text) or not (words := _GAPS.sub(" ", text).split()):
            return None
        text = _ORDINAL.sub(r"\1", " ".join(self._numbers(self._own(words))))
        if text in self._stand_ins:
            return None
        words = self._found(text.split())
        if self._kind == "address":
            words = _ORDINAL.sub(r"\1", _STREET.sub(" st", " ".join(words))).split()
        words = self._built_in(words)
        while len(words) > 1 and words[-1] in self._trailing:
            words.pop()
        return " ".join(words)
