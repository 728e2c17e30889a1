"""Normalising: makes the hidden key by which a cell is compared. Cells themselves are never changed."""

from collections.abc import Iterable

import polars as pl

from strsim.errors import check_choice
from strsim.runtime.forks import check_not_forked
from strsim.text.folding import FOLDED_SCRIPTS, letter_folds

MODES = ("none", "standard")
PLACEHOLDERS = (
    *("n/a", "n.a.", "na", "#n/a", "<na>", "nan", "null", "(null)", "\\n", "nil", "none", "(none)", "(blank)"),
    *("unknown", "missing", "not available", "not applicable", "tbd", "tba", "-", "--", "?"),
)

# Letters that Unicode does not take apart into a base and an accent.
_FOLDED_LETTERS = {
    **{"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i"},
    **{"ς": "σ", "ё": "е"},
}
_INVISIBLE = r"[\p{Default_Ignorable_Code_Point}\p{Cf}™®©℠´]"
# Only where marks are accents. In other scripts they are vowels or make another letter, as in й and が.
_ACCENTED = r"([\p{Latin}\p{Greek}])[\u0300-\u036f]+"
_OPTIONAL_POINTS = r"[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652]"  # Hebrew and Arabic
# These protect the signs in C#, C++ and -5 while punctuation is removed. No cell holds a control character by then.
_GLUE, _SHARP, _PLUS, _MINUS = "\x01", "\x02", "\x03", "\x04"


def normalize(values: pl.Series, mode: str = "standard") -> pl.Series:
    """Fold case, width, accents, variant letters, spacing, invisible characters and punctuation.

    >>> normalize(pl.Series([" Café  NORD, S.L. ", "Ｃ＃", "हिंदी"])).to_list()
    ['cafe nord sl', 'c#', 'हिंदी']
    """
    check_not_forked()
    check_choice("normalize mode", mode, MODES)
    if mode == "none":
        return values
    keys = values.str.to_lowercase()
    # Most cells need neither slow step, so each runs only on the cells that it could change.
    if len(rows := keys.str.contains(r"[^ -~]").arg_true()):
        keys = keys.scatter(rows, _fold_letters(values.gather(rows)))
    if len(rows := keys.str.contains(r"[^a-z0-9 ]|^ | $|  ").arg_true()):
        keys = keys.scatter(rows, _drop_punctuation(keys.gather(rows)))
    return keys


def _fold_letters(values: pl.Series) -> pl.Series:
    keys = (
        values.str.replace_all(_INVISIBLE, "")
        .str.replace_all(r"\p{Cc}", " ")
        .str.normalize("NFKD")
        .str.to_lowercase()
        .str.replace_all(_ACCENTED, "${1}")
        .str.replace_all(_OPTIONAL_POINTS, "")
        .str.normalize("NFC")
        .str.replace_many(_FOLDED_LETTERS)
    )
    return keys.str.replace_many(letter_folds()) if keys.str.contains(FOLDED_SCRIPTS).any() else keys


def _drop_punctuation(values: pl.Series) -> pl.Series:
    values = values.str.replace_all("['’‘ʼ`]", "")
    if values.str.contains(r"\b\pL\.\pL\b").any():
        for _ in range(2):  # matches cannot overlap, so "u.s.a" takes two passes
            values = values.str.replace_all(r"\b(\pL)\.(\pL)\b", f"${{1}}{_GLUE}${{2}}")
    if values.str.contains(r"[#+]|^\s*[-−]\d").any():
        values = (
            values.str.replace_all(r"(\pL)#(\D|$)", f"${{1}}{_SHARP}${{2}}")
            .str.replace_all(r"(\pL)\+\+", f"${{1}}{_PLUS}{_PLUS}")
            .str.replace_all(r"(\pL)\+(\W|$)", f"${{1}}{_PLUS}${{2}}")
            .str.replace(r"^\s*[-−](\d)", f"{_MINUS}${{1}}")
        )
    return (
        values.str.replace_all(r"[\p{P}\p{Sm}\p{Sk}\s]+", " ")
        .str.replace_many({_GLUE: "", _SHARP: "#", _PLUS: "+", _MINUS: "-"})
        .str.strip_chars()
    )


def _is_long(values: pl.Series) -> bool:
    return int(values.str.len_bytes().sum()) > 200 * len(values)


def is_missing(values: pl.Series, placeholders: Iterable[str] | None = None) -> pl.Series:
    """Marks nulls, blanks and placeholders, whatever their case."""
    listed = PLACEHOLDERS if placeholders is None else placeholders
    words = {"", *(word.strip().lower() for word in listed)}
    if len(words) == 1:
        return (~values.str.contains(r"\S")).fill_null(True)
    # Only the start is looked at, so that long texts are not copied.
    longest = max(map(len, words))
    opening = values.str.extract(rf"^\s*((?s:.){{0,{longest}}}?)\s*$") if _is_long(values) else values.str.strip_chars()
    return opening.str.to_lowercase().is_in(sorted(words)).fill_null(False) | values.is_null()


def keys_of(values: pl.Series, mode: str = "standard", placeholders: Iterable[str] | None = None) -> pl.Series:
    """The normalised values, with null wherever there is nothing to compare."""
    keys = normalize(values, mode)
    blank = is_missing(values, placeholders) | (keys == "")
    return keys.set(blank, None) if blank.any() else keys
