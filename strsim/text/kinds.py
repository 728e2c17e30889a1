"""What a column holds, judged by its content alone, and the form in which each kind of value is compared."""

from collections.abc import Mapping

import polars as pl

from strsim.text import lexicon, quantities
from strsim.text.dates import as_dates
from strsim.text.normalizing import normalize

WORDY_KINDS = ("person", "name", "address", "text")
KINDS = (*WORDY_KINDS, "email", "phone", "date", "code", "number")
MOST_WORDS_IN_A_NAME = 14
_STREET_FIRST = r"^(ul|ulica|ул|улица|проспект|piazza|viale|corso|carrer|paseo|chemin|οδοσ) "
# The share of a column's cells that must look like a kind. Where ordinary text can look so by chance, it is higher.
MOST, NEARLY_ALL, ALL_BUT_A_FEW = 0.6, 0.7, 0.9
# Lower, for signs that only some cells of the kind show: a known given name, a currency sign, a house number.
SOME, MANY, HALF = 0.3, 0.4, 0.5
PHONE_DIGITS = 9  # what is left when country codes and trunk zeros are gone, in most countries


def kind_of(values: pl.Series) -> str:
    """From a sample of filled cells, as typed.

    >>> [kind_of(pl.Series([value])) for value in ("(617) 555-0101", "3 March 2020", "2 Elm St", "Ada Voss")]
    ['phone', 'date', 'address', 'person']
    """
    values = values.str.strip_chars()
    keys = normalize(values)
    words = keys.str.split(" ")

    def share(marks: pl.Series) -> float:
        return float(marks.sum()) / max(len(marks), 1)

    def holding(*tables: str) -> pl.Series:
        return words.list.eval(
            pl.element().is_in(lexicon.words_of(*tables)) & (pl.element().str.len_chars() > 1)
        ).list.any()

    digits, letters = (keys.str.count_matches(pattern) for pattern in (r"\d", r"\pL"))
    if share(values.str.contains(r"^\S+@\S+$")) > MOST:
        return "email"
    if share(digits >= 3) > MOST and share(as_dates(keys).is_not_null()) > MOST:
        return "date"
    amounts = values.str.contains(r"^[-+]?\p{Sc}? ?(\d+|\d{1,3}(,\d{3})+)([.,]\d+)? ?\p{Sc}?$")
    if share(amounts) > ALL_BUT_A_FEW and share(values.str.contains(r"[.,\p{Sc}]")) > SOME:
        return "number"
    dialled = values.str.contains(r"^[+(]?\d[\d ()./-]+(\s*(x|ext\.?) ?\d+)?$") & digits.is_between(7, 17)
    if share(dialled) > NEARLY_ALL and share(values.str.contains(r"^[+(]|\d{3}[ ./-]\d{4}$") | (digits == 10)) > SOME:
        return "phone"
    coded = (digits > 0) & ~keys.str.contains(rf"\pL{{4}}|[{lexicon.UNSPACED}]") & (words.list.len() <= 4)
    streets = (
        holding("street_words")
        | keys.str.contains(_STREET_FIRST)
        | keys.str.contains(
            r"(strasse|str|weg|platz|gasse|allee|straat|laan|gatan|vagen|gade|vej) \d|[路街号丁]|ถนน|ซอย"
        )
    )
    if share(streets & (digits > 0)) > MANY or share(streets) > NEARLY_ALL:
        return "address"
    if share(coded) > NEARLY_ALL:
        return "name" if share(values.str.contains(quantities.pattern())) > NEARLY_ALL else "code"
    if share(words.list.len() > MOST_WORDS_IN_A_NAME) > HALF or share(letters > 8 * MOST_WORDS_IN_A_NAME) > HALF:
        return "text"
    return "person" if share(holding("nicknames", "given_names") & (words.list.len() <= 5)) > SOME else "name"


def comparable_form(values: pl.Series, keys: pl.Series, kind: str, forms: Mapping[str, str]) -> pl.Series:
    """For a kind that is not wordy. `keys` are the normalised `values`, and `forms` are rewritings of them."""
    if kind == "email":
        return values.str.strip_chars().str.to_lowercase().str.replace("@", " ", literal=True)
    keys = lexicon.rewritten(keys, forms)
    match kind:
        case "date":
            return as_dates(keys).fill_null(_unspaced(keys))
        case "phone":
            digits = keys.str.replace(r" ?(x|ext) ?\d+$", "").str.replace_all(r"\D", "").str.tail(PHONE_DIGITS)
            return digits.zip_with(digits != "", _unspaced(keys))
        case "number":
            return as_numbers(values).cast(pl.String).fill_null(_unspaced(keys))
        case "code":
            return _unspaced(keys).str.replace(r"^0+(\d)", "${1}")  # spreadsheets drop leading zeros
    raise ValueError(f"values of the kind {kind} are cleaned by WordCleaner")


def as_numbers(values: pl.Series) -> pl.Series:
    """Amounts as people type them; null where there is none."""
    plain = values.str.replace_all(r"[\p{Sc}\s]|,(\d{3})\b", "${1}").str.replace(",", ".", literal=True)
    return plain.cast(pl.Float64, strict=False)


def _unspaced(keys: pl.Series) -> pl.Series:
    return keys.str.replace_all(" ", "", literal=True)
