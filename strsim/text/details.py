"""Keeps the signs, times and digits that normalising would drop, and recognises stand-ins such as "Anonymous"."""

import polars as pl

from strsim.text import lexicon
from strsim.text.editing import substituted, where

_SIGNS = {
    r"(\d)\+(\W|$)": "${1} plus ${2}",  # after a letter, normalising keeps it
    r"(\w) \+\s*$": "${1} plus",
    r"(^|\s)(\pL{1,2})[-−]\s*$": "${1}${2} minus",
    r"(\d) ?%": "${1} percent ",
    r"[<≤]=? ?(\p{Sc}?\d)": " under ${1}",
    r"[>≥]=? ?(\p{Sc}?\d)": " over ${1}",
}
_DUMMIES = {
    "phone": r"^\d{0,3}(0{7,}|1{7,}|9{7,}|5{10,})$|^(2{7,}|3{7,}|4{7,}|5{7,}|6{7,}|7{7,}|8{7,}|0|1234567(8|89|890)?)$",
    "email": r"^(no|none|no[._-]?e?mail|no[._-]?reply|unknown|test|na|null|dummy|anonymous|x+) ",
    "date": r"^(19000101|18991230|18991231|19700101|99991231|0+)( |$)",
    "code": r"^(9{6,}|x{3,}|pending)$",
}


def with_signs_spelled(values: pl.Series) -> pl.Series:
    """Signs that change the meaning become words, so that they survive when punctuation is removed.

    >>> with_signs_spelled(pl.Series(["S20+", "A-", "5%", "+44 20"])).str.strip_chars().to_list()
    ['S20 plus', 'A minus', '5 percent', '+44 20']
    """
    return where(
        values, r"[+＋%％<>≤≥]|[-−]\s*$", lambda own: substituted(own.str.replace_many({"＋": "+", "％": "%"}), _SIGNS)
    )


def with_symbols_spelled(values: pl.Series) -> pl.Series:
    """For values that must agree exactly: also a decimal point, a star, and any mathematical symbol."""
    pointed = with_signs_spelled(values).str.replace_all(r"(^|[^\d.,])(\d+)[.,](\d\d?)($|[^\d.,])", "${1}${2}p${3}${4}")
    names = {"*": "star", "=": "equals", "≠": "unequal", "±": "about", "~": "about", "<": "under", ">": "over"}
    spelled = pointed.str.replace_many({sign: f" {name} " for sign, name in names.items()})
    return spelled.zip_with(values.str.contains(r"[\pL\d]"), values)


def detailed_form(values: pl.Series, keys: pl.Series, plain: pl.Series, kind: str) -> pl.Series:
    """`plain`, the comparable form of the values, with the time of a date and every digit and gap of a number."""
    if kind == "date" and values.str.contains(r"\d:\d\d").any():
        time = values.str.extract_groups(r"(?i)(\d\d?):(\d\d)(?::(\d\d))?(?:[.\d]* ?([ap])\.?m)?").struct.unnest()
        hour, half = pl.col("1").cast(pl.Int32, strict=False), pl.col("4").str.to_lowercase()
        hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
        clock = time.select(hour.cast(pl.String).str.zfill(2) + pl.col("2") + pl.col("3").fill_null("00")).to_series()
        return (plain + " " + clock.replace("000000", None)).fill_null(plain)
    if kind == "phone":
        digits = keys.str.replace(r" ?(x|ext) ?\d+$", "").str.replace_all(r"\D", "")
        has_country = values.str.contains(r"^\W*(\+|00)") | digits.str.contains(r"^1\d{10}$")
        national = digits.str.tail(10).zip_with(has_country, digits).str.replace(r"^0+(\d)", "${1}")
        return national.zip_with(digits != "", plain)
    if kind == "code" and keys.str.contains(r"\d \d").any():
        # In a long number, gaps only group the digits. In a short one they matter: 1.12 is not 11.2.
        parted = values.str.contains(r"\d[.:]\d") | (keys.str.count_matches(r"\d") < 5)
        gapped = keys.str.replace_all(r"(\D) ", "${1}").str.replace_all(r" (\D)", "${1}")
        return gapped.str.replace(r"^0+(\d)", "${1}").zip_with(parted, plain)
    return plain


def is_stand_in(forms: pl.Series, keys: pl.Series, kind: str) -> pl.Series:
    """Marks values such as "Anonymous" and 000-000-0000, from their detailed forms and their normalised keys."""
    listed = keys.is_in(lexicon.words_of("stand_ins"))
    return (listed | forms.str.contains(_DUMMIES[kind]) if kind in _DUMMIES else listed).fill_null(False)
