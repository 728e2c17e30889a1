"""Telling a column that only numbers the rows from one that identifies the things in them."""

import re

import numpy as np
import polars as pl

from strsim.matcher.prepare.keys import Keys

FEWEST_COUNTED = 5  # fewer numbers in a row may be chance, unless they start at 0 or 1
MOST_BLANK = 0.001  # a long counter passes numbers such as 999999, which are read as stand-ins
MOST_GAPS = 0.4  # the share of a counter's numbers that may have gone with deleted rows


def density(values: pl.Series) -> float:
    """For distinct values that are one prefix and a number: the share of the numbers in their range that occur."""
    first = re.fullmatch(r"(\D*)\d+", values[0] if len(values) else "")
    if not first or not values.str.contains(rf"^{pl.escape_regex(first[1])}\d{{1,17}}$").all():
        return 0.0
    numbers = values.str.strip_prefix(first[1]).cast(pl.Int64, strict=False).fill_null(0).to_numpy()
    return min(len(numbers) / float(np.ptp(numbers) + 1), 1.0)


def is_row_id(keys: Keys, kind: str) -> bool:
    """Every row has its own value, and the values are a counter or random hexadecimal digits."""
    filled = int((keys.of_row >= 0).sum())
    if len(keys) < filled or filled < (1 - MOST_BLANK) * len(keys.of_row):
        return False
    if keys.values.str.contains(r"^[0-9a-f ]{24,}$").all():
        return True
    starts_low = keys.values.str.contains(r"^\D*0*[01]$").any()
    is_counted = kind in ("code", "name", "phone") and (len(keys) >= FEWEST_COUNTED or starts_low)
    return is_counted and density(keys.values) >= 1 - MOST_GAPS
