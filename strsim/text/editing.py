"""Edits that work alike on a column and on `OneValue`, so that each rule of cleaning is written once."""

import builtins
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Any, TypeVar, cast

import polars as pl

Lists = TypeVar("Lists", pl.Series, pl.Expr)

# The values for which Python's patterns agree with those of Polars, and every character that their cleaning can meet.
_PLAIN = re.compile("[ -~À-ÖØ-öø-įĲ-ž‘’“”–—]+")
_MET = "".join(map(chr, (*range(0x370), *range(0x2010, 0x2020))))
_CLASS = re.compile(r"\[(?:\\.|[^\]\\])+\]|\\[pP](?:\{\w+\}|\w)|\\.")
_UNSPACED_FORM = r"^(?:[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+|\p{Hangul}{4,})$"


@cache
def _for_python(pattern: str) -> re.Pattern[str]:
    """Python has no classes such as `\\pL`, so Polars is asked for their members."""

    def listed(found: re.Match[str]) -> str:
        if "\\p" not in found[0].lower():
            return found[0]
        members = "".join(pl.Series([_MET]).str.extract_all(found[0]).item())
        return f"[{re.escape(members)}]" if members else "(?!)"

    return re.compile(_CLASS.sub(listed, pattern))


@cache
def _template(value: str) -> str:
    return re.sub(r"\$\{(\d)\}", r"\\g<\1>", value)


class OneValue:
    """Stands in for a column of one value, since Polars spends milliseconds on cleaning any column."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    @staticmethod
    def of(text: builtins.str) -> pl.Series | None:
        """None unless the text is in plain Latin letters."""
        return cast(pl.Series, OneValue(text)) if _PLAIN.fullmatch(text) else None

    def replace_all(self, pattern: builtins.str, value: builtins.str) -> "OneValue":
        return OneValue(_for_python(pattern).sub(_template(value), self.text))

    def replace(self, pattern: builtins.str, value: builtins.str) -> "OneValue":
        return OneValue(_for_python(pattern).sub(_template(value), self.text, 1))

    def replace_many(self, changes: Mapping[builtins.str, builtins.str]) -> "OneValue":
        """Only of single characters."""
        return OneValue(self.text.translate({ord(old): new for old, new in changes.items()}))

    def normalize(self, form: Any) -> "OneValue":
        return OneValue(unicodedata.normalize(form, self.text))

    def to_lowercase(self) -> "OneValue":
        return OneValue(self.text.lower())

    def strip_chars(self) -> "OneValue":
        return OneValue(self.text.strip())

    @property
    def str(self) -> "OneValue":
        return self


def text_of(values: object) -> str | None:
    """None for a real column."""
    return values.text if type(values) is OneValue else None


def has(values: pl.Series, pattern: str) -> bool:
    text = text_of(values)
    return values.str.contains(pattern).any() if text is None else _for_python(pattern).search(text) is not None


def where(values: pl.Series, pattern: str, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Changes only the values that hold the pattern. Most need no slow step, so each is guarded by one."""
    if (text := text_of(values)) is not None:
        return change(values) if _for_python(pattern).search(text) else values
    return _changed(values, values.str.contains(pattern), change)


def unless(values: pl.Series, pattern: str, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    return _changed(values, ~values.str.contains(pattern), change)


def _changed(values: pl.Series, marks: pl.Series, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    if len(rows := marks.arg_true()) in (0, len(values)):
        return change(values) if len(rows) else values
    return values.clone().scatter(rows, change(values.gather(rows)))


def sorted_items(lists: Lists) -> Lists:
    """On several threads, `list.sort` takes forty times as long."""
    return lists.list.eval(pl.element().sort())


def substituted(values: pl.Series, changes: Mapping[str, str]) -> pl.Series:
    for pattern, value in changes.items():
        values = values.str.replace_all(pattern, value)
    return values


def replaced(values: pl.Series, pattern: str, change: Callable[[str], str]) -> pl.Series:
    """Changes each match. In a column, that takes one call for each distinct match."""
    if (text := text_of(values)) is not None:
        return cast(pl.Series, OneValue(_for_python(pattern).sub(lambda found: change(found[0]), text)))

    def replace(own: pl.Series) -> pl.Series:
        marked = own.str.replace_many(["\x01", "\x02"], [" "] * 2).str.replace_all(pattern, "\x01${0}\x02")
        found = marked.str.extract_all("\x01[^\x02]*\x02").explode().drop_nulls().unique().sort()
        return marked.str.replace_many({match: change(match[1:-1]) for match in found}) if len(found) else own

    return where(values, pattern, replace)


class Rewriter:
    """Replaces whole words and phrases of normalised text, longest first. A value is never left empty."""

    def __init__(self, forms: Mapping[str, str]) -> None:
        self._forms = forms

    def __call__(self, keys: pl.Series) -> pl.Series:
        if not self._forms:
            return keys
        if (text := text_of(keys)) is not None:
            return cast(pl.Series, OneValue(self._of_words(text.split()) or text))
        # Spaces are doubled, so that neighbouring matches each have their own.
        changed = _padded(keys).str.replace_many(*self._patterns, leftmost=True)
        changed = changed.str.replace_many(["     ", "    ", "   ", "  "], [" "] * 4, leftmost=True).str.strip_chars()
        if changed.str.contains("  ", literal=True).any():
            changed = changed.str.replace_all("  +", " ")
        return changed.zip_with(changed != "", keys)

    def sparingly(self, keys: pl.Series) -> pl.Series:
        """The same, but faster where few values change. Only for keys with single spaces."""
        if not self._forms or text_of(keys) is not None:
            return self(keys)
        return _changed(keys, (" " + keys + " ").str.contains_any(self._clues), self)

    @cached_property
    def _patterns(self) -> tuple[list[str], list[str]]:
        old = pl.Series(sorted(self._forms, key=lambda form: (-len(form), form)))
        patterns = old.zip_with(old.str.contains(_UNSPACED_FORM), _padded(old))
        return patterns.to_list(), [f" {self._forms[form]} " for form in old]

    @cached_property
    def _clues(self) -> list[str]:
        return [pattern.replace("  ", " ") for pattern in self._patterns[0]]

    @cached_property
    def _longest(self) -> dict[str, int]:
        """For each first word, the most words in a phrase."""
        return {words[0]: len(words) for words in sorted((form.split(" ") for form in self._forms), key=len)}

    def _of_words(self, words: list[str]) -> str:
        changed, at = [], 0
        while at < len(words):
            size = min(self._longest.get(words[at], 0), len(words) - at)
            while size and " ".join(words[at : at + size]) not in self._forms:
                size -= 1
            changed += self._forms[" ".join(words[at : at + size])].split() if size else [words[at]]
            at += size or 1
        return " ".join(changed)


def _padded(keys: pl.Series) -> pl.Series:
    return " " + keys.str.replace_all(" ", "  ", literal=True) + " "
