"""What `dedupe` returns, and how its table and summary are put together."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from strsim.matcher.decide.clustering import LARGEST_GROUP
from strsim.matcher.within.automatic import AutoComparer
from strsim.records.dedupe.canonical_rows import with_gaps_filled
from strsim.records.dedupe.clusters import Clusters
from strsim.records.dedupe.confidence import Remarks, confidence_remarks
from strsim.records.dedupe.inspecting import inspect_clusters
from strsim.records.dedupe.lasting_ids import Lineage
from strsim.records.inputs.columns import with_added
from strsim.records.inputs.pandas_frames import like_input
from strsim.records.review.inspection import Inspection
from strsim.runtime.arrays import Bools, Ints
from strsim.wording import counted


@dataclass(frozen=True)
class DedupeResult:
    table: Any  # a Polars frame, or a pandas one if that is what came in
    rows: int
    clusters: int  # a row that is alone counts as one
    notes: list[str]  # what was compared, and how
    warnings: list[str]  # what was given up
    model: dict[str, Any] | None  # what the automatic mode chose, as it is saved
    changes: pl.DataFrame | None  # the merges and splits since `previous`
    _dropped: Callable[[], Any] = field(repr=False)
    _inspect: Callable[[], Inspection] = field(repr=False)

    @property
    def duplicates(self) -> int:
        """The number of rows that go if each cluster keeps one."""
        return self.rows - self.clusters

    @property
    def dropped(self) -> Any:
        """Those rows."""
        return self._dropped()

    @property
    def summary(self) -> str:
        counts = (counted(self.rows, "row"), counted(self.clusters, "cluster"), counted(self.duplicates, "duplicate"))
        return ", ".join(counts)


def dedupe_result(given: Any, clusters: Clusters, lineage: Lineage | None, keep: str) -> DedupeResult:
    """`given` is the table as the caller passed it."""
    compared, table, is_canonical = clusters.compared, clusters.compared.table, clusters.is_canonical
    cluster_ids = lineage.ids[clusters.of_row] if lineage else clusters.of_row + 1
    added = _added_columns(clusters, cluster_ids)
    whole = kept = with_added(table, added)
    if keep == "merged":
        filled = with_gaps_filled(table, clusters.of_row, clusters.preferred, compared.spec.cleaning.missing)
        kept = with_added(filled, added)
    wanted = {"all": clusters.sizes > 0, "duplicates": clusters.sizes > 1}.get(keep, is_canonical)

    def as_given(rows: pl.DataFrame, marks: Bools) -> Any:
        sources = [(given, table.width, np.flatnonzero(marks))]
        return like_input(rows if marks.all() else rows.filter(marks), sources, changed=rows is not whole)

    notes, warnings = _remarks(clusters)
    notes += lineage.notes if lineage else ()
    return DedupeResult(
        as_given(kept, wanted),
        table.height,
        int(is_canonical.sum()),
        notes,
        warnings,
        compared.model,
        lineage.changes if lineage else None,
        lambda: as_given(whole, ~is_canonical),
        cache(lambda: inspect_clusters(clusters, cluster_ids, notes + warnings)),
    )


def _remarks(clusters: Clusters) -> Remarks:
    comparer, decisions = clusters.compared.comparer, clusters.decisions
    notes, warnings = clusters.compared.notes, [*comparer.warnings, *decisions.warnings]
    if isinstance(comparer, AutoComparer) and len(clusters.of_row) > 1:
        found = confidence_remarks(comparer, clusters.of_row, clusters.canonical, clusters.scores)
        notes, warnings = notes + found.notes, warnings + found.warnings
    if clusters.dendrogram.cut_edges:
        warnings.append(f"more than {LARGEST_GROUP:,} values chain together, so the weakest links were cut first")
    return Remarks(notes + decisions.notes, warnings)


def _added_columns(clusters: Clusters, cluster_ids: Ints) -> dict[str, pl.Series]:
    members, only_column = np.flatnonzero(~clusters.is_canonical), clusters.compared.only_column
    reasons = pl.Series([None, "canonical row"], dtype=pl.String).gather((clusters.sizes > 1).astype(np.int32))
    added = {
        "cluster_id": pl.Series(cluster_ids),
        "cluster_size": pl.Series(clusters.sizes),
        "is_canonical": pl.Series(clusters.is_canonical),
        "score": pl.Series(clusters.scores.round(4), nan_to_null=True),
        "reason": reasons.scatter(members, clusters.reasons(members, clusters.canonical[members])),
    }
    return added if only_column is None else added | {"canonical_value": only_column.gather(clusters.canonical)}
