"""Tolerances such as 3d, 0.5 or 2%, and the interval that each gives a date or a number."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from strsim.errors import InputError, OptionError
from strsim.runtime.arrays import Floats
from strsim.text.dates import as_dates, in_days
from strsim.text.details import detailed_form
from strsim.text.kinds import as_numbers
from strsim.text.normalizing import is_missing, normalize
from strsim.wording import quoted

DAYS_IN = {"w": 7, "d": 1, "h": 1 / 24, "min": 1 / 1440, "s": 1 / 86_400}
SLACK = 1e-12  # in floats, 1.1 - 0.1 is more than 1


class Tolerance(NamedTuple):
    text: str
    amount: float
    unit: str  # empty, %, or one of DAYS_IN

    @classmethod
    def parse(cls, text: str) -> "Tolerance":
        found = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?(%|w|d|h|min|s|)", text)
        if not found or (found[2] == "%" and float(found[1]) >= 100):
            raise OptionError(
                f"{quoted(text)} is no tolerance; give a number, a share under 100% such as 2%, or a time such as 3d "
                "(in w, d, h, min or s)"
            )
        return cls(text, float(found[1]), found[2])

    def bounds(self, column: pl.Series, placeholders: tuple[str, ...] | None) -> Floats:
        """[row, 2]: intervals that overlap just when two values are within the tolerance."""
        values = self._values(column.set(is_missing(column, placeholders), None))
        if self.unit == "%":  # of the larger value
            ends = np.sort(np.column_stack([values, values * (1 - self.amount / 100)]), axis=1)
        else:
            ends = np.column_stack([values, values + self.amount * DAYS_IN.get(self.unit, 1)])
        ends[:, 1] += SLACK * np.abs(ends[:, 1])
        return np.where(np.isnan(ends), [-np.inf, np.inf], ends)

    def _values(self, cells: pl.Series) -> Floats:
        is_time = self.unit in DAYS_IN
        if is_time:
            keys = normalize(cells)
            values = in_days(detailed_form(cells, keys, as_dates(keys), "date"))
        else:
            values = as_numbers(cells.str.replace(r"^\s*\((.*)\)\s*$", "-${1}")).to_numpy()
        for row in np.flatnonzero(~np.isfinite(values) & cells.is_not_null().to_numpy())[:1].tolist():
            fix = "for numbers, give no unit" if is_time else "for dates, give a unit, as in 3d"
            raise InputError(
                f"row {row + 1} of {quoted(cells.name)} is {quoted(cells[row])}, which is no "
                f"{'date' if is_time else 'number'}; correct it, or name it with --missing; {fix}"
            )
        return values
