"""Rows that share a name, and so could be duplicates, but stayed apart."""

from typing import NamedTuple

import numpy as np
import polars as pl

from strsim.matcher.decide.constraints import HIGH, LOW
from strsim.records.dedupe.findings import Findings
from strsim.records.inputs.plan import EVENTS
from strsim.records.plan.agreement import Agreement, agreeing_form
from strsim.records.plan.columns import cells_of
from strsim.records.plan.names import are_crowded, name_keys, rows_to_read
from strsim.runtime.arrays import Bools, Ints
from strsim.runtime.stored_columns import table_of
from strsim.wording import counted, listed

# The chance that two rows with one name are one thing, if no identifying column differs. Each that does halves it.
RARE_NAME, COMMON_NAME = 0.6, 0.1
MOST_BLAMED = 3


class KeptApart(NamedTuple):
    notes: list[str] = []  # noqa: RUF012
    missed: float = 0.0  # how many of those rows are probably duplicates


def namesakes(found: Findings) -> KeptApart:
    """In a log, rows must also share the date and the amount. Those that plainly differ are not counted."""
    spec, plan = found.rows.spec, found.rows.spec.plan
    if len(compared := [column for column in found.rows.columns if column.name not in found.comparer.ignored]) < 2:
        return KeptApart()
    table = table_of(compared)
    names, anchors = ([name for name in names if name in table.columns] for names in (plan.names, plan.anchors))
    others = [name for name in table.columns if name in plan.shapes and name not in (*names, *anchors)]
    if not others or not (names or anchors):
        return KeptApart()
    rows = rows_to_read(table, names)
    cells = cells_of(table[rows], table.columns, spec.cleaning)
    forms = {name: agreeing_form(plan.shapes[name], cells[name]) for name in anchors}
    keys = [name_keys(cells, names, spec.cleaning)] if names else []
    pairs = _split_groups([*keys, *forms.values()], found.cluster_of_row[rows])
    nodes = found.node_of_row[rows[pairs]]
    pairs = pairs[:, (nodes >= 0).all(axis=0) & ~_are_ruled_out(found, rows[pairs])]
    if not pairs.size:
        return KeptApart()
    agreements = [
        Agreement.of(plan.shapes[name], agreeing_form(plan.shapes[name], cells[name]), pairs) for name in others
    ]
    differ, agree = (
        np.array([a.filled & ~a.agree for a in agreements]),
        np.array([a.agree & (a.chance < 0.1) for a in agreements]),
    )
    identifies = np.isin(others, plan.identifying)
    # In a log any column tells events apart, though one may be bookkeeping that was not recognised.
    against = np.maximum(differ[identifies].sum(axis=0), (differ.sum(axis=0) - 1) * bool(anchors))
    is_open = differ.any(axis=0) & (against <= 1 + agree[identifies].sum(axis=0))
    scale, chance = table.height / len(rows), COMMON_NAME if not anchors and are_crowded(keys[0]) else RARE_NAME
    if not (count := round(scale * is_open.sum())):
        return KeptApart()
    blame = differ[:, is_open].sum(axis=1)
    blamed = [others[at] for at in np.argsort(-blame, kind="stable")[:MOST_BLAMED] if 2 * blame[at] >= blame.max()]
    fact = (
        f"{'about ' * (scale > 1)}{counted(count, 'row has', 'rows have')} the {listed([*names, *anchors])} of another"
    )
    advice = "give --exclude for that column" if len(blamed) == 1 else "give --exclude for those columns"
    note = f"{fact}, and stayed apart because of {listed(blamed)}; if they are duplicates, {advice}"
    return KeptApart([note], scale * chance * float((0.5 ** against[is_open]).sum()))


def _split_groups(keys: list[pl.Series], cluster_of_row: Ints) -> Ints:
    """[2, pair]: among rows with equal keys, the first row of each cluster with that of the cluster before."""
    frame = pl.DataFrame({str(place): key for place, key in enumerate(keys)})
    rows = frame.with_columns(cluster=cluster_of_row).with_row_index("row").drop_nulls()
    rows = rows.unique([*frame.columns, "cluster"], keep="first", maintain_order=True)
    pairs = rows.select(pl.col("row").shift().over(frame.columns).alias("before"), "row").drop_nulls()
    return pairs.to_numpy().T.astype(np.int64)


def _are_ruled_out(found: Findings, pairs: Ints) -> Bools:
    """By the user's rules or decisions, which leave no doubt."""
    bounds, apart = found.rows.bounds, found.cluster_of_row[found.apart]
    is_ruled = (
        (bounds[pairs[0], :, LOW] > bounds[pairs[1], :, HIGH]) | (bounds[pairs[1], :, LOW] > bounds[pairs[0], :, HIGH])
    ).any(axis=1)
    return np.logical_or(is_ruled, np.isin(found.cluster_of_row[pairs], apart).all(axis=0))


def other_reading(found: Findings) -> float:
    """In a table that may not be a log after all, the duplicates that reading it as a list would add."""
    plan = found.rows.spec.plan
    if plan.rows_are != EVENTS or not plan.names:
        return 0.0
    names = next(column for column in found.rows.columns if column.name == plan.names[0])
    return plan.doubt * max(int(found.cluster_of_row.max(initial=-1)) + 1 - names.n_unique(), 0)
