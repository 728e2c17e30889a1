"""Groups the rows of a table that describe the same thing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from strsim.arrays import Ints
from strsim.errors import check_choice
from strsim.matcher.automatic import AutoComparer
from strsim.matcher.clustering import LARGEST_GROUP, likeness
from strsim.matcher.comparers import Comparer, MeasureComparer
from strsim.matcher.constraints import Constraints, Nodes
from strsim.matcher.records import prepare
from strsim.records.explaining import describe_fields, describe_threshold
from strsim.records.selection import compared_columns, exact_labels, with_added
from strsim.records.settings import Settings
from strsim.records.survivors import commonest_rows
from strsim.records.tables import as_table, as_text_column
from strsim.text.names import Names, as_list, find_columns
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
    measure: str = "auto",
    threshold: float | None = None,
    max_distance: float | None = None,
    ngram: int = 2,
    normalize: str = "standard",
    missing: Iterable[str] | None = None,
    strict: bool = False,
    loose: bool = False,
    synonyms: Any = None,
    ignore_words: Iterable[str] | None = None,
    exact: Names = None,
    keep: str = "all",
    workers: int | None = None,
) -> DedupeResult:
    """Every row and column as it came in, then each row's cluster.

    >>> dedupe(["Oak Farm", "Elm Mill", "OAK FARMS"]).table["cluster_id"].to_list()
    [1, 2, 1]
    """
    check_choice("keep", keep, KEEP)
    settings = Settings.parse(
        measure, threshold, max_distance, ngram, normalize, missing, strict, loose, synonyms, ignore_words
    )
    table = as_table(table)
    names = compared_columns(table, columns, exclude, id)
    must_agree = [
        exact_labels(table.get_column(name), settings.cleaning) for name in find_columns(exact, table.columns)
    ]
    comparer, names, notes = _comparer(table, names, settings, bool(as_list(columns)), workers)

    nodes = Nodes(comparer, Constraints(must_agree))
    tree = nodes.cluster(comparer.block(), workers)
    labels = tree.labels()
    scores = np.append(likeness(labels, nodes.weights, nodes.score, workers), np.nan)[nodes.of_row]
    cluster_of_row = _numbered(np.append(labels, -1)[nodes.of_row])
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
    kept = result if keep == "all" else result.filter(is_canonical if keep == "canonical" else sizes > 1)
    warnings = list(comparer.warnings)
    if tree.cut_edges:
        warnings.append(f"more than {LARGEST_GROUP:,} values chain together, so the weakest links were cut first")
    return DedupeResult(kept, table.height, int(is_canonical.sum()), notes, warnings)


def _comparer(
    table: pl.DataFrame, names: list[str], settings: Settings, named: bool, workers: int | None
) -> tuple[Comparer, list[str], list[str]]:
    """Also the columns that it uses, and what a summary should say of it."""
    values = [as_text_column(table.get_column(name)) for name in names]
    if settings.criterion:
        comparer = MeasureComparer(settings.cleaning.joined_keys(values), settings.criterion, workers)
        return comparer, names, [f"compared {listed(names)} by {settings.criterion}"]
    records = prepare(values, settings.cleaning, None, named, workers)
    auto = AutoComparer(records, None, workers)
    if settings.threshold is not None:
        auto.model = replace(auto.model, threshold=settings.threshold)
    notes = [*describe_fields(auto.model.fields, records.ignored), describe_threshold(auto.model)]
    return auto, [field.name for field in auto.model.fields], notes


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
