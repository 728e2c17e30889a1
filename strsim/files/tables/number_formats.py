"""What a workbook's number means under its number format, and how a person would type it."""

import math
import operator
import re
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from strsim.files.tables.cells import DAY_MILLISECONDS, EXCEL_DIGITS, Kind

BUILT_IN = "built-in "  # and a number. Excel shows these by the reader's locale, so they have no fixed pattern
EPOCH = datetime(1899, 12, 30)
DAYS_BEFORE_1904, DAYS_BEFORE_10000 = 1462, 2_958_466
FALSE_LEAP_DAY = 60  # Excel counts a 29 February 1900, so the days before it are one off
_BUILT_IN_KINDS = {
    **dict.fromkeys((14, 15, 16, 17, *range(27, 32), 34, 35, 36, *range(50, 59)), Kind.DATE),
    **dict.fromkeys((18, 19, 20, 21, 32, 33, 45, 47), Kind.TIME),
    22: Kind.DATETIME,
    46: Kind.DURATION,
}
_TOKEN = re.compile(r'"[^"]*"?|\[[^\]]*\]?|[\\_*]?.', re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<>": operator.ne, "<": operator.lt, ">": operator.gt}


class Cell(NamedTuple):
    text: str | None
    kind: int
    number: float | None = None
    format: str | None = None


def number_cell(number: float, pattern: str | None, from_1904: bool = False) -> Cell:
    """
    >>> [number_cell(*cell).text for cell in [(1.5, "[h]:mm"), (501, "00000;@"), (45352, "d mmm"), (0.15, "0%")]]
    ['36:00:00', '00501', '2024-03-01', '0.15']
    """
    if not math.isfinite(number):
        return Cell(str(number), Kind.TEXT, None, pattern)
    kind = kind_of(pattern)
    if kind == Kind.NUMBER and pattern and (padded := _padded(number, pattern)):
        return Cell(padded, Kind.PADDED, number, pattern)
    if kind == Kind.DURATION or (kind == Kind.TIME and number < 0):
        return Cell(_clock(number), Kind.DURATION, number, pattern)
    if kind == Kind.NUMBER or not 0 <= number < DAYS_BEFORE_10000 - DAYS_BEFORE_1904 * from_1904 - 1e-8:
        return Cell(typed_number(number), Kind.NUMBER, number, pattern)
    if number < 1 and (kind == Kind.TIME or not from_1904):
        return Cell(_clock(number), Kind.TIME, number, pattern)
    number += DAYS_BEFORE_1904 * from_1904
    days, rest = divmod(round(number * DAY_MILLISECONDS), DAY_MILLISECONDS)
    day = (EPOCH + timedelta(days + (days < FALSE_LEAP_DAY))).date()
    text = f"{day} {_clock(rest / DAY_MILLISECONDS)}" if rest else str(day)
    return Cell(text, Kind.DATE if kind == Kind.DATE and not rest else Kind.DATETIME, number, pattern)


def typed_number(number: float) -> str:
    """To the digits that Excel shows.

    >>> [typed_number(number) for number in (1.2e-10, 0.1 + 0.2, 1.234567890123456e19, 0.00001, 3.0)]
    ['1.2e-10', '0.3', '12345678901234560000', '0.00001', '3']
    """
    if 10.0**EXCEL_DIGITS <= abs(number) < 1e21:
        return f"{Decimal(repr(number)):.0f}"
    plain = f"{number:.9f}".rstrip("0").rstrip(".")
    return plain if float(plain) == number and abs(number) < 1e21 else f"{number:.{EXCEL_DIGITS}g}"


def _clock(days: float) -> str:
    seconds, milliseconds = divmod(round(abs(days) * DAY_MILLISECONDS), 1000)
    fraction = f".{milliseconds:03}" if milliseconds else ""
    return f"{'-' * (days < 0)}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}"


@lru_cache(maxsize=1024)
def _sections(pattern: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(pattern):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


@lru_cache(maxsize=1024)
def kind_of(pattern: str | None) -> Kind:
    if pattern is None:
        return Kind.NUMBER
    if pattern.startswith(BUILT_IN):
        return _BUILT_IN_KINDS.get(int(pattern.removeprefix(BUILT_IN)), Kind.NUMBER)
    tokens = [token.lower() for token in _sections(pattern)[0]]
    if any(re.fullmatch(r"\[(h+|m+|s+)\]", token) for token in tokens):
        return Kind.DURATION
    has_day, has_time = bool({"d", "y"} & {*tokens}), bool({"h", "s"} & {*tokens})
    if has_time:
        return Kind.DATETIME if has_day else Kind.TIME
    return Kind.DATE if has_day or "m" in tokens else Kind.NUMBER


def _section_for(number: float, pattern: str) -> list[str]:
    """For a number that is not negative."""
    sections = _sections(pattern)
    for section in sections:
        condition = next(filter(None, map(_CONDITION.fullmatch, section)), None)
        if condition is None and section is sections[0]:
            return sections[2] if number == 0 and len(sections) > 2 else section
        if condition is None or _COMPARISONS.get(condition[1], operator.eq)(number, float(condition[2])):
            return section
    return []


def _padded(number: float, pattern: str) -> str | None:
    """A whole number under a format of zeros and fixed text, such as a postcode's."""
    if "00" not in pattern or number < 0 or number % 1:
        return None
    tokens = [token for token in _section_for(number, pattern) if token[0] not in "[_*"]
    if tokens.count("0") < 2 or not all(token[0] in '0"\\- ()+' for token in tokens):
        return None
    digits = f"{number:.0f}".zfill(tokens.count("0"))
    first = len(digits) - tokens.count("0") + 1  # the first zero takes any extra digits
    pieces = iter([digits[:first], *digits[first:]])
    return "".join(next(pieces) if token == "0" else token.strip('"').removeprefix("\\") for token in tokens)
