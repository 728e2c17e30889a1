"""Numbers in English words and in Roman numerals, and their digits."""

from functools import cache

import polars as pl

from strsim.text.editing import Rewriter, where

_UNITS = "one two three four five six seven eight nine".split()
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ODD_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_ODD_ORDINALS |= {"nine": "ninth", "twelve": "twelfth"}
_ROMAN_UNITS = ["", *"i ii iii iv v vi vii viii ix".split()]
_ROMAN_TENS = ["", *"x xx xxx xl l lx lxx lxxx xc".split()]
ROMAN = {number: _ROMAN_TENS[number // 10] + _ROMAN_UNITS[number % 10] for number in range(1, 100)}
ALSO_WORDS = (
    "i",
    "v",
    "x",
    "l",
    "xl",
    "xxx",
    "li",
    "liv",
    "lv",
    "lx",
    "xc",
    "xi",
)  # left as they are; `_pairing_kernels` still pairs them with their number
_ORDINAL_ENDING = r"(\d)(st|nd|rd|th)\b"
# The smaller numbers are in the table of abbreviations, so most columns can skip this step.
_NEEDED = "teen|ty(?: |$)|tieth|hundred|(?:^| )[xl][xlc]?[vi]|(?:^| )[xl][xlc]x"


def _ordinal(words: str) -> str:
    head, space, last = words.rpartition(" ")
    return head + space + _ODD_ORDINALS.get(last, f"{last[:-1]}ieth" if last.endswith("y") else f"{last}th")


@cache
def number_forms() -> dict[str, str]:
    """From 1 to 100, with their ordinals."""
    twenties = [f"{tens} {unit}".strip() for tens in _TENS for unit in ["", *_UNITS]]
    spelled = dict(enumerate([*_UNITS, *_TEENS, *twenties, "one hundred"], 1))
    forms = {form: str(number) for number, words in spelled.items() for form in (words, _ordinal(words))}
    return forms | {numeral: str(number) for number, numeral in ROMAN.items() if numeral not in ALSO_WORDS}


@cache
def _rewriter() -> Rewriter:
    return Rewriter(number_forms())


def with_digits(keys: pl.Series) -> pl.Series:
    """From normalised text.

    >>> with_digits(pl.Series(["7 twenty third st", "7 23rd st", "olympiad xxiii"])).to_list()
    ['7 23 st', '7 23 st', 'olympiad 23']
    """
    return where(keys, f"{_NEEDED}|[0-9](?:st|nd|rd|th)", _with_digits)


def _with_digits(keys: pl.Series) -> pl.Series:
    return where(keys, _NEEDED, _rewriter()).str.replace_all(_ORDINAL_ENDING, "${1}")
