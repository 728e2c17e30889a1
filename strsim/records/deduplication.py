"""Groups the rows of a table that describe the same thing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from strsim.arrays import Ints
from strsim.core.criterion import Criterion
from strsim.errors import check_choice
from strsim.matcher.clustering import LARGEST_GROUP, cluster, likeness
from strsim.matcher.comparers import Comparer, MeasureComparer
from strsim.records.selection import compared_columns, joined_keys, with_added
from strsim.records.survivors import commonest_rows
from strsim.records.tables import as_table, as_text_column
from strsim.text.names import Names
from strsim.wording import counted, listed

KEEP = ("all", "canonical", "duplicates")


@dataclass(frozen=True)
class DedupeResult:
    table: pl.DataFrame
    rows: int
    clusters: int  # a row that is alone counts as one
    notes: list[str]  # what was compared, and how
    warnings: list[str]  # what was given up

    @property
    def duplicates(self) -> int:
        """The rows that would go if each cluster kept one."""
        return self.rows - self.clusters

    @property
    def summary(self) -> str:
        counts = (counted(self.rows, "row"), counted(self.clusters, "cluster"), counted(self.duplicates, "duplicate"))
        return ", ".join(counts)


def dedupe(
    table: Any,
    columns: Names = None,
    *,
    exclude: Names = None,
    id: str | None = None,
    measure: str = "ratio",
    threshold: float | None = None,
    max_distance: float | None = None,
    ngram: int = 2,
    normalize: str = "standard",
    missing: Iterable[str] | None = None,
    keep: str = "all",
    workers: int | None = None,
) -> DedupeResult:
    """Every row and column as it came in, then each row's cluster.

    >>> dedupe(["Oak Farm", "Elm Mill", "OAK FARMS"]).table["cluster_id"].to_list()
    [1, 2, 1]
    """
    check_choice("keep", keep, KEEP)
    criterion = Criterion.parse(measure, threshold, max_distance, ngram)
    table = as_table(table)
    names = compared_columns(table, columns, exclude, id)
    missing = None if missing is None else tuple(missing)
    comparer = MeasureComparer(joined_keys(table, names, normalize, missing), criterion, workers)

    key_of_row = comparer.key_of_row
    weights = np.bincount(key_of_row[key_of_row >= 0])
    tree = cluster(comparer.block(), comparer.closeness, weights, comparer.cut, workers=workers)
    labels = tree.labels(comparer.cut)
    scores = np.append(likeness(labels, weights, comparer.score, workers), np.nan)[key_of_row]
    cluster_of_row = _numbered(np.append(labels, -1)[key_of_row])
    canonical = commonest_rows(cluster_of_row, [as_text_column(table.get_column(name)) for name in names], scores)

    sizes = np.bincount(cluster_of_row)[cluster_of_row]
    is_canonical = canonical == np.arange(table.height)
    added = {
        "cluster_id": pl.Series(cluster_of_row + 1),
        "cluster_size": pl.Series(sizes),
        "is_canonical": pl.Series(is_canonical),
        "score": pl.Series(scores.round(4), nan_to_null=True),
        "reason": _reasons(comparer, canonical, sizes),
    }
    if len(names) == 1:
        added["canonical_value"] = table.get_column(names[0]).gather(canonical)
    result = with_added(table, added)[0]
    kept = {"all": result, "canonical": result.filter(is_canonical), "duplicates": result.filter(sizes > 1)}[keep]
    warnings = []
    if tree.cut_edges:
        warnings.append(f"more than {LARGEST_GROUP:,} values chain together, so the weakest links were cut first")
    return DedupeResult(
        kept, table.height, int(is_canonical.sum()), [f"compared {listed(names)} by {criterion}"], warnings
    )


def _numbered(labels: Ints) -> Ints:
    """Clusters numbered from 0 as they first appear. A negative label is a row on its own."""
    rows = np.arange(len(labels))
    first = np.empty(len(labels) + 1, np.int64)
    first[labels[::-1]] = rows[::-1]
    first_row = np.where(labels < 0, rows, first[labels])
    return np.cumsum(first_row == rows).take(first_row) - 1


def _reasons(comparer: Comparer, canonical: Ints, sizes: Ints) -> pl.Series:
    own, theirs = comparer.key_of_row, comparer.key_of_row[canonical]
    reasons = pl.Series([None, "same as the canonical row", "canonical row"], dtype=pl.String)
    reasons = reasons.gather((sizes > 1) * (1 + (canonical == np.arange(len(own)))))
    differing = np.flatnonzero(own != theirs)
    return reasons.scatter(differing, comparer.reasons(own[differing], theirs[differing]))
