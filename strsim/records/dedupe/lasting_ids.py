"""Cluster ids that last from one run to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from strsim.errors import InputError
from strsim.files.tables.reader import SOURCE_COLUMN
from strsim.matcher.decide.assignment import assign
from strsim.records.inputs.columns import added_column
from strsim.records.inputs.row_ids import content_ids, restored, row_ids
from strsim.records.inputs.tables import as_text_column
from strsim.runtime.arrays import Ints
from strsim.text.column_names import folded
from strsim.wording import counted, quoted

MOST_CHANGES_NAMED = 5


@dataclass(frozen=True)
class Lineage:
    ids: Ints  # for each cluster
    changes: pl.DataFrame  # change (merged or split), previous_id, cluster_id
    kept: int

    @property
    def notes(self) -> list[str]:
        notes = [f"{counted(self.kept, 'cluster')} kept an earlier id, and {len(self.ids) - self.kept:,} got a new one"]
        for change, wording in (("merged", "{} into {}"), ("split", "{1} from {0}")):
            found = self.changes.filter(change=change).drop("change")
            named = ", ".join(wording.format(*row) for row in found.head(MOST_CHANGES_NAMED).rows())
            more = f" and {found.height - MOST_CHANGES_NAMED:,} more" * (found.height > MOST_CHANGES_NAMED)
            notes += [f"{change}: {named}{more}"] * (found.height > 0)
        return notes


def lasting_ids(
    earlier: pl.DataFrame, table: pl.DataFrame, cluster_of_row: Ints, id: str | None, compared: Sequence[str]
) -> Lineage:
    """Each earlier id goes to the cluster that has most of its rows."""
    typed = as_text_column(earlier.get_column(added_column(earlier, "cluster_id", "the earlier output")))
    old_ids = typed.str.strip_chars().cast(pl.Int64, strict=False)
    for row in (old_ids.is_null() | (old_ids.abs() > 2**62)).arg_true().head(1):
        raise InputError(
            f"row {row + 1} of the earlier output has the cluster id {quoted(typed[row] or '')}, not a number"
        )
    links = _same_rows(earlier, old_ids, table, cluster_of_row, id, compared)
    overlaps = links.group_by("old", "cluster").agg(pl.len(), pl.col("name").min()).sort("old", "name", "cluster")
    old, cluster = overlaps["old"].to_numpy(), overlaps["cluster"].to_numpy()
    ranks = np.unique(old, return_inverse=True)[1]
    chosen = assign(ranks, cluster, overlaps["len"].to_numpy() + 0.1 / (1 + np.arange(len(old))) ** 0.1)

    ids = np.full(int(cluster_of_row.max(initial=-1)) + 1, -1)
    is_new = np.ones(len(ids), np.bool_)
    ids[cluster[chosen]], is_new[cluster[chosen]] = old[chosen], False
    ids[is_new] = int(old_ids.to_numpy().max(initial=0)) + 1 + np.arange(is_new.sum())
    moved = old != ids[cluster]
    change = np.where(np.isin(old, old[chosen]), "split", "merged")
    changes = pl.DataFrame({"change": change, "previous_id": old, "cluster_id": ids[cluster]}).filter(moved)
    return Lineage(ids, changes, len(chosen))


def _same_rows(
    earlier: pl.DataFrame,
    old_ids: pl.Series,
    table: pl.DataFrame,
    cluster_of_row: Ints,
    id: str | None,
    compared: Sequence[str],
) -> pl.DataFrame:
    """Rows are recognised by their id; or else by all their cells, and failing that by the compared ones."""
    spelled = {folded(name): name for name in earlier.columns}
    shared = [name for name in table.columns if folded(name) in spelled and name != SOURCE_COLUMN]
    if not shared:
        raise InputError("the earlier output has none of this table's columns")
    if id in shared:
        now = row_ids(table, id)
        namings = [(restored(as_text_column(earlier.get_column(spelled[folded(str(id))])), now), now)]
    else:
        namings = [
            (
                content_ids((earlier.get_column(spelled[folded(name)]) for name in names), earlier.height),
                content_ids(map(table.get_column, names), table.height),
            )
            for names in (shared, [name for name in compared if name in shared] or shared)
        ]
    links = pl.DataFrame(schema={"name": pl.String, "old": pl.Int64, "cluster": pl.Int64})
    # Identical rows can be in different clusters, as blank rows are. They are paired in order.
    turn = pl.int_range(pl.len()).over("name").alias("turn")
    for before, now in namings:
        ours = pl.DataFrame({"name": now, "cluster": cluster_of_row.astype(np.int64)})
        theirs = pl.DataFrame({"name": before, "old": old_ids})
        ours, theirs = (
            ours.join(links, "cluster", "anti", maintain_order="left"),
            theirs.join(links, "old", "anti", maintain_order="left"),
        )
        links = pl.concat(
            [links, theirs.with_columns(turn).join(ours.with_columns(turn), ["name", "turn"]).drop("turn")]
        )
    return links
