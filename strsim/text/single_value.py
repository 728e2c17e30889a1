"""The comparable form of one plainly typed value, in plain Python, since Polars spends milliseconds on any column."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from strsim.text import lexicon, quantities
from strsim.text.kinds import STREET_ENDINGS, WORDY_KINDS, built_in_forms
from strsim.text.normalizing import PLACEHOLDERS
from strsim.text.numerals import LARGER_NUMBERS, ORDINAL_ENDING, number_forms

_PLAIN = re.compile(r"[A-Za-z0-9À-ÖØ-öø-ÿ ,.'&()/*:_@!?-]+")
_SIGNED = re.compile(r"^\s*-|-\s*$|\b[a-z]\.[a-z]\b")  # minus signs and dotted initials have rules of their own
_ACCENTS, _GAPS = re.compile("[\u0300-\u036f']"), re.compile(r"[^a-z0-9]+")
_ORDINAL = re.compile(ORDINAL_ENDING)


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
        self._trailing = re.compile(f"( ({'|'.join(lexicon.words_of('trailing_legal_forms'))}))+$")
        self._street, self._quantity = re.compile(STREET_ENDINGS[kind == "address"]), re.compile(quantities.pattern())
        self._streets = _Rewriter(lexicon.standard_forms("european_streets"))
        self._own, self._numbers = _Rewriter(own), _Rewriter(number_forms())
        self._found, self._built_in = _Rewriter({**found, **own}), _Rewriter(built_in_forms(kind))

    def form(self, value: str) -> str | None:
        if self._kind not in WORDY_KINDS or not _PLAIN.fullmatch(value) or value.strip().lower() in self._missing:
            return None
        if self._kind in ("name", "text"):
            value = self._quantity.sub(lambda found: f"{found[1]} {quantities.standard(found[2])} {found[3]}", value)
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", value).lower())
        if not text.isascii() or _SIGNED.search(text) or not (words := _GAPS.sub(" ", text).split()):
            return None
        text = " ".join(words := self._own(words))
        text = _ORDINAL.sub(r"\1", " ".join(self._numbers(words)) if re.search(LARGER_NUMBERS, text) else text)
        if text in self._stand_ins:
            return None
        text = " ".join(self._found(text.split()))
        text = self._street.sub(lambda found: "{} {}{}".format(*filter(None, found.groups()), ""), text)
        if self._kind == "address" or re.search("[0-9]", text):
            text = " ".join(self._streets(text.split()))
        text = " ".join(self._built_in(text.split()))
        return self._trailing.sub("", text) if self._kind == "name" else text
