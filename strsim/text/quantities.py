"""Quantities in one form, whatever their unit: `1000 ml` and `1L` both become `1 l`."""

import re
from decimal import Decimal
from functools import cache

import polars as pl

from strsim.text.editing import replaced, where
from strsim.text.lexicon import lines_of

_NUMBER = r"[0-9]{1,3}(?:(?:,[0-9]{3})+|\s000)|[0-9]{1,9}(?:[.,][0-9]{1,6})?|\.[0-9]{1,6}"
_PARTS = re.compile(rf"({_NUMBER})\s?(\D+)")
_SMALL_UNITS = ("ml", "g")  # nobody gives three decimals of these, so in 1.000 ml the dot parts thousands


@cache
def _units() -> dict[str, tuple[str, Decimal]]:
    return {name: (dimension, Decimal(size)) for dimension, size, *names in lines_of("units") for name in names}


@cache
def written_units() -> list[tuple[str, Decimal, str]]:
    """The dimension, size and name of each unit that quantities are written in, from the largest."""
    return [(line[0], Decimal(line[1]), line[2]) for line in reversed(lines_of("units")) if line[1][0] == "+"]


@cache
def pattern() -> str:
    """Its groups are what comes before a quantity, the quantity, and what comes after."""
    names = "|".join(map(re.escape, sorted(_units(), key=len, reverse=True))).replace("\\ ", " ")
    return rf"(?i)(^|[^a-zà-ÿа-я0-9.,]|[0-9]x|[a-z][.,])((?:{_NUMBER})\s?(?:{names}))(\b|[\u3040-\ud7a3]|x ?[0-9])"


def standard(quantity: str) -> str:
    """In the largest unit that gives a whole number.

    >>> [standard(quantity) for quantity in ("1000 ml", "0,5 KG", "1.5L", "32oz", "4.5mm")]
    ['1 l', '500 g', '1500 ml', '2 lb', '4.5 mm']
    """
    found = _PARTS.fullmatch(quantity.lower())
    if not found or found[2] not in _units():
        return quantity
    number, unit = "".join(found[1].split()), found[2]
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+" + r"|[1-9]\d{0,2}\.\d{3}" * (unit in _SMALL_UNITS), number):
        number = re.sub("[.,]", "", number)
    dimension, size = _units()[unit]
    amount = Decimal(number.replace(",", ".", 1).replace(",", "")) * size
    ladder = [(amount / step, name) for own, step, name in written_units() if own == dimension]
    count, name = next((rung for rung in ladder if rung[0] and rung[0] % 1 == 0), ladder[-1])
    return f"{count.normalize():f} {name}"


@cache
def _ungrouped() -> str:
    """Polars is several times slower with groups to find."""
    return re.sub(r"\((?!\?)", "(?:", pattern())


def _padded_standard(match: str) -> str:
    found = re.fullmatch(pattern(), match)
    return f"{found[1]} {standard(found[2])} {found[3]}" if found else match


def in_standard_units(values: pl.Series) -> pl.Series:
    """From values as typed, since normalising drops the decimal point."""
    return where(values, r"[0-9]\s?[^0-9 -/]", lambda own: replaced(own, _ungrouped(), _padded_standard))
