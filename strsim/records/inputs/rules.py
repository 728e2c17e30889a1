"""The rules `exact`, `within` and `same`, applied to the rows of one table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from strsim.matcher.decide.constraints import LOW, overlap
from strsim.matcher.prepare.fields import Cleaning, Column
from strsim.matcher.prepare.keys import joined
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.tables import as_text_column, is_comparable
from strsim.runtime.arrays import Floats, Ints
from strsim.text.column_names import find_column
from strsim.text.normalizing import is_missing
from strsim.wording import quoted

OWN_FORMS = ("email", "phone", "date", "number")  # these kinds have a standard form that tells when two are equal
COLUMNS_QUOTED = 3


@dataclass(frozen=True)
class RuleValues:
    """Values are hashed, so that two tables can be prepared apart and then compared."""

    bounds: Floats  # [row, rule, 2], for each `exact` column and then each `within`; see `constraints.py`
    demands: list[str]  # what each of those rules asks, for messages
    same: dict[str, Ints]  # for each `same` column: a hash of each row's value, or -1 if it has none
    kinds: dict[str, str]  # of those columns

    @classmethod
    def of(cls, table: pl.DataFrame, spec: MatchSpec, kinds: dict[str, str] | None = None) -> "RuleValues":
        """`kinds` are those of another table that this one will be compared with."""
        cleaning = spec.cleaning
        cells = {name: as_text_column(table.get_column(find_column(name, table.columns))) for name in spec.rule_columns}
        bounds = [points(_hashed(cleaning.exact_keys(cells[name]))) for name in spec.exact]
        bounds += [tolerance.bounds(cells[name], cleaning.missing) for name, tolerance in spec.within.items()]
        demands = [f"{quoted(name)} must agree" for name in spec.exact]
        demands += [f"{quoted(name)} must be within {tolerance.text}" for name, tolerance in spec.within.items()]
        kinds = kinds or {name: Column(cells[name], cleaning).kind() for name in spec.same}
        same = {name: _hashed(_same_keys(cells[name], kinds[name], cleaning)) for name in spec.same}
        return cls(np.stack(bounds, axis=1) if bounds else np.zeros((table.height, 0, 2)), demands, same, kinds)

    @cached_property
    def same_in_order(self) -> dict[str, tuple[Ints, Ints]]:
        """For each `same` column, its rows in order of their hashes, and those hashes."""
        orders = {name: np.argsort(hashes, kind="stable") for name, hashes in self.same.items()}
        return {name: (order, self.same[name][order]) for name, order in orders.items()}


def _hashed(keys: pl.Series) -> Ints:
    """53 bits, which a float holds exactly."""
    return np.where(keys.is_null().to_numpy(), -1, (keys.hash().to_numpy() >> np.uint64(11)).astype(np.int64))


def points(labels: Ints) -> Floats:
    """Intervals that overlap only for equal labels, or where one is -1."""
    return np.where(labels[:, None] < 0, [-np.inf, np.inf], labels[:, None])


def _same_keys(values: pl.Series, kind: str, cleaning: Cleaning) -> pl.Series:
    """Null for a stand-in such as noemail@example.org, which would otherwise join everyone who typed it."""
    forms = replace(cleaning, forms={}, patterns=()).comparable(values, kind, {})[0]
    return forms if kind in OWN_FORMS else cleaning.exact_keys(values).set(forms.is_null(), None)


def without_tolerances(names: Sequence[str], spec: MatchSpec) -> list[str]:
    """The rule alone judges a `within` column. It stays among the compared ones only if there is no other."""
    return [name for name in names if name not in spec.within] or list(names)


def agreeing(column: pl.Series, spec: MatchSpec) -> pl.Series:
    """A `within` column as the matcher should see it, with every filled cell the same."""
    if column.name not in spec.within:
        return column
    return (
        pl.Series(column.name, ["filled"])
        .new_from_index(0, len(column))
        .set(is_missing(column, spec.cleaning.missing), None)
    )


def with_tolerances(reasons: pl.Series, spec: MatchSpec, own: Floats, other: Floats) -> pl.Series:
    """Add "date within 3d" to the reasons of the pairs that meet a tolerance. `own` and `other` are their bounds."""
    for rule, (name, tolerance) in enumerate(spec.within.items(), len(spec.exact)):
        are_filled = np.isfinite(own[:, rule, LOW]) & np.isfinite(other[:, rule, LOW])
        is_met = pl.Series(are_filled & overlap(own[:, rule], other[:, rule]))
        reasons = (
            f"{name} within {tolerance.text}; " + reasons.str.replace("^same as the", "otherwise the same as the")
        ).zip_with(is_met, reasons)
    return reasons


def row_name(row: int, columns: Sequence[pl.Series], ids: pl.Series | None = None) -> str:
    """Such as `row 3 ("Oak Farm, Harlow")`, or with the user's id in place of the number."""
    cells = [column[row : row + 1].cast(pl.String).replace("", None) for column in columns if is_comparable(column)]
    content = joined(cells[:COLUMNS_QUOTED], ", ")[0] if cells else None
    return f"{f'row {row + 1}' if ids is None else quoted(ids[row])} ({quoted(content) if content else 'blank'})"
