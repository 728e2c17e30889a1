"""Standard forms for what Chinese, Japanese, Korean and Arabic write in more than one way."""

import re
import unicodedata
from functools import partial

import polars as pl

from strsim.text.editing import replaced, substituted

_SHORT_LEGAL_FORMS = {
    r"\(株\)|[㈱㊑]": " 株式会社 ",
    r"\(有\)|[㈲㊒]": " 有限会社 ",
    r"\(同\)": " 合同会社 ",
    r"\(주\)|㈜": " 주식회사 ",
    r"\(유\)": " 유한회사 ",
    r"\(사\)": " 사단법인 ",
    r"\(재\)": " 재단법인 ",
}
_DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")} | {"零": 0}
_POWERS = {"十": 10, "百": 100, "千": 1000}
_NUMERAL = "[〇零一二三四五六七八九十][〇零一二三四五六七八九十百千]*|[百千][零一二三四五六七八九十百]+"
_SYLLABLE = r"[\p{Han}\p{Hangul}]"
_BLOCK_NUMBERS = {  # 3丁目12番5号 is 3-12-5
    r"(\d) ?(?:丁目|番地ノ?|番|[ノー]) ?(\d)": "${1} ${2}",
    r"(\d) ?(?:号室|番地|丁目)": "${1} ",
    r"(\d) ?[号番]($|\P{Han})": "${1} ${2}",
}
_SPACING = {
    rf" +({_SYLLABLE})": "${1}",
    rf"({_SYLLABLE}) +": "${1}",
    r"\b(عبد|ابو) ": "${1}",
}


def with_signs_plain(values: pl.Series) -> pl.Series:
    """What must precede normalising: only its brackets show that (株) is a legal form, and ５００ｍｌ is a quantity."""
    values = replaced(values, "[！-～㌀-㏿]+", partial(unicodedata.normalize, "NFKC"))
    return substituted(values, _SHORT_LEGAL_FORMS)


def _in_digits(numeral: str) -> str:
    if not re.search("[十百千]", numeral):
        return f" {''.join(str(_DIGITS[digit]) for digit in numeral)} "
    if not re.fullmatch("([^十百千]?千)?零?([^十百千]?百)?零?([^十百千]?十)?[^十百千]?", numeral):
        return numeral
    parts = re.findall("([^十百千零]?)([十百千]|$)", numeral)
    return f" {sum(_DIGITS.get(digit, bool(power)) * _POWERS.get(power, 1) for digit, power in parts)} "


def with_numbers_in_digits(keys: pl.Series) -> pl.Series:
    """From normalised text.

    >>> with_numbers_in_digits(pl.Series(["本町三丁目十二番五号", "第一百零八中学"])).to_list()
    ['本町 3 12 5', '第 108 中学']
    """
    keys = replaced(keys, _NUMERAL, _in_digits).str.replace_all("  +", " ")
    for pattern, form in _BLOCK_NUMBERS.items():
        keys = keys.str.replace_all(pattern, form).str.replace_all(pattern, form)  # matches cannot overlap
    return keys.str.replace_all("  +", " ").str.strip_chars()


def without_optional_spaces(keys: pl.Series) -> pl.Series:
    return substituted(keys, _SPACING)
