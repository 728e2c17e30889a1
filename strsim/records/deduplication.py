"""Groups the rows of a table that describe the same thing."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from strsim.arrays import Bools, Ints
from strsim.clusters import running_on
from strsim.errors import OptionError, check_choice
from strsim.matcher.automatic import AutoComparer
from strsim.matcher.comparers import Comparer, MeasureComparer
from strsim.matcher.decide.clustering import LARGEST_GROUP
from strsim.matcher.decide.constraints import Constraints, Nodes
from strsim.matcher.model import Model
from strsim.matcher.prepare.measured import measured_values, settled
from strsim.matcher.prepare.records import prepare
from strsim.records import survivors
from strsim.records.column_pairs import ColumnPair
from strsim.records.decisions import Decisions, read_decisions, within_one_table
from strsim.records.explaining import describe_fields, describe_threshold
from strsim.records.frames import like_input
from strsim.records.grouping import Grouping
from strsim.records.identities import row_ids
from strsim.records.inspection import Inspection, Side
from strsim.records.lasting import lasting_ids
from strsim.records.models import Rules, load_rules
from strsim.records.outlook import outlook
from strsim.records.selection import compared_columns, exact_labels, with_added
from strsim.records.settings import Settings
from strsim.records.tables import as_table, table_or_file
from strsim.records.values import implied_kind, measured_columns, shown
from strsim.text.names import Names, as_list, find_column, find_columns
from strsim.wording import counted, listed

KEEP = ("all", "canonical", "duplicates", "merged")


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


def dedupe(
    table: Any,
    columns: Names = None,
    *,
    exclude: Names = None,
    id: str | None = None,
    measure: str = "auto",
    threshold: float | None = None,
    max_distance: float | None = None,
    as_: str | None = None,
    ngram: int = 2,
    weights: Sequence[int] | None = None,
    p: float = 2,
    center: float | None = None,
    normalize: str = "standard",
    missing: Iterable[str] | None = None,
    strict: bool = False,
    loose: bool = False,
    synonyms: Any = None,
    ignore_words: Iterable[str] | None = None,
    exact: Names = None,
    keep: str = "all",
    prefer: str = "commonest",
    decisions: Any = None,
    previous: Any = None,
    model: Any = None,
    workers: int | None = None,
    executor: Any = None,
) -> DedupeResult:
    """Every row and column as it came in, then each row's cluster.

    `synonyms`, `decisions` and `previous` are files or tables, and `model` is a file or a result's `model`.

    >>> dedupe(["Oak Farm", "Elm Mill", "OAK FARMS"]).table["cluster_id"].to_list()
    [1, 2, 1]
    """
    check_choice("keep", keep, KEEP)
    given, table = table, as_table(table)
    settings = Settings.parse(
        *(measure, threshold, max_distance, ngram, normalize, missing, strict, loose, synonyms, ignore_words),
        kind=implied_kind(as_, measure, table, columns),
        weights=weights,
        p=p,
        center=center,
    )
    if settings.criterion and not settings.criterion.symmetric:
        raise OptionError(
            f"{settings.criterion.measure.name} is one-sided, so it cannot form clusters; use pairs or join"
        )
    id = None if id is None else find_column(id, table.columns)
    rules = None if model is None else load_rules(model, "dedupe", settings, bool(as_list(columns)))
    if rules:
        settings, exact = replace(settings, cleaning=rules.cleaning), [*rules.exact, *as_list(exact)]
        names = [find_column(field.name, table.columns) for field in rules.model.fields]
    else:
        names = compared_columns(table, columns, exclude, id, settings.kind)
    exact = find_columns(exact, table.columns)
    preferred = survivors.preference(table, names, prefer, settings.cleaning.missing)
    previous = None if previous is None else table_or_file(getattr(previous, "table", previous))
    constraints = Constraints([exact_labels(table.get_column(name), settings.cleaning) for name in exact])
    decided = Decisions()
    if decisions is not None:
        ids = row_ids(table, id)
        decided = read_decisions(decisions, ids, ids)
        constraints = within_one_table(decided, ids, constraints.exact)

    values = measured_columns([table.get_column(name) for name in names], settings.criterion)
    with running_on(executor):
        comparer, values, notes = _comparer(values, settings, rules, bool(as_list(columns)), decided, workers)
        nodes = Nodes(comparer, constraints)
        grouping = Grouping(nodes, nodes.cluster(comparer.block(), workers), workers)
    canonical = survivors.canonical_rows(grouping.cluster_of_row, values, grouping.scores, preferred)
    names = names if settings.criterion else [column.name for column in values]
    lineage = None if previous is None else lasting_ids(previous, table, grouping.cluster_of_row, id, names)
    cluster_ids = lineage.ids[grouping.cluster_of_row] if lineage else grouping.cluster_of_row + 1

    is_canonical = canonical == np.arange(table.height)
    added = _added_columns(
        grouping,
        cluster_ids,
        canonical,
        table.get_column(names[0]) if len(names) == 1 and settings.kind != "vectors" else None,
    )
    whole = kept = with_added(table, added)
    if keep == "merged":
        filled = survivors.with_gaps_filled(table, grouping.cluster_of_row, preferred, settings.cleaning.missing)
        kept = with_added(filled, added)
    wanted = {"all": grouping.sizes > 0, "duplicates": grouping.sizes > 1}.get(keep, is_canonical)

    def as_given(rows: pl.DataFrame, marks: Bools) -> Any:
        changed = rows is not whole
        return like_input(
            rows if marks.all() else rows.filter(marks), [(given, table.width, np.flatnonzero(marks))], changed
        )

    warnings = [*comparer.warnings, *decided.warnings]
    if isinstance(comparer, AutoComparer) and table.height > 1:
        ahead = outlook(comparer, grouping.cluster_of_row, canonical, grouping.scores)
        notes, warnings = notes + ahead.notes, warnings + ahead.warnings
    notes += [*decided.notes, *(lineage.notes if lineage else ())]
    if grouping.tree.cut_edges:
        warnings.append(f"more than {LARGEST_GROUP:,} values chain together, so the weakest links were cut first")
    clusters = int(is_canonical.sum())
    totals = {"rows": table.height, "clusters": clusters, "duplicates": table.height - clusters}
    return DedupeResult(
        as_given(kept, wanted),
        table.height,
        clusters,
        notes,
        warnings,
        _saved_form(comparer, settings, exact),
        lineage.changes if lineage else None,
        lambda: as_given(whole, ~is_canonical),
        cache(
            lambda: grouping.inspect(
                canonical, cluster_ids, Side(row_ids(table, id), values), totals, notes + warnings, decided
            )
        ),
    )


def _comparer(
    values: list[pl.Series],
    settings: Settings,
    rules: Rules | None,
    named: bool,
    decided: Decisions,
    workers: int | None,
) -> tuple[Comparer, list[pl.Series], list[str]]:
    """Also the columns that it uses, and what a summary should say of it."""
    if settings.criterion:
        criterion, (keys,) = settled(
            settings.criterion, [measured_values(values, settings.criterion, settings.cleaning)]
        )
        said = f"compared {listed(column.name for column in values)} by {criterion}"
        return MeasureComparer(keys, criterion, workers), list(map(shown, values)), [said]
    records = prepare(values, settings.cleaning, rules.model.fields if rules else None, named, workers)
    used = [column for column in values if column.name not in records.ignored]
    threshold = rules.model.threshold if rules else settings.threshold
    auto = AutoComparer(records, [column.name for column in used], threshold, workers)
    if threshold is None:
        auto.learn_from(*decided.applied)
    notes = [*describe_fields(auto.fields, auto.field_shares, records.ignored), describe_threshold(auto.threshold)]
    return auto, used, notes


def _added_columns(
    grouping: Grouping, ids: Ints, canonical: Ints, only_column: pl.Series | None
) -> dict[str, pl.Series]:
    is_canonical = canonical == np.arange(len(canonical))
    members = np.flatnonzero(~is_canonical)
    reasons = pl.Series([None, "canonical row"], dtype=pl.String).gather((grouping.sizes > 1).astype(np.int32))
    added = {
        "cluster_id": pl.Series(ids),
        "cluster_size": pl.Series(grouping.sizes),
        "is_canonical": pl.Series(is_canonical),
        "score": pl.Series(grouping.scores.round(4), nan_to_null=True),
        "reason": reasons.scatter(members, grouping.reasons(members, canonical[members])),
    }
    return added if only_column is None else added | {"canonical_value": only_column.gather(canonical)}


def _saved_form(comparer: Comparer, settings: Settings, exact: list[str]) -> dict[str, Any] | None:
    if not isinstance(comparer, AutoComparer):
        return None
    columns = tuple(ColumnPair((field.name,), (field.name,)) for field in comparer.fields)
    model = Model(tuple(comparer.fields), comparer.threshold)
    return Rules("dedupe", model, columns, settings.cleaning, tuple(exact)).as_json()
