"""`strsim.dedupe`: groups the rows of a table that describe the same thing."""

from collections.abc import Iterable, Sequence
from typing import Any

from strsim.errors import check_choice
from strsim.records.dedupe.canonical_rows import preference
from strsim.records.dedupe.clusters import cluster_rows
from strsim.records.dedupe.comparing import chosen_columns, compare_rows, for_table
from strsim.records.dedupe.lasting_ids import lasting_ids
from strsim.records.dedupe.result import DedupeResult, dedupe_result
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.tables import as_table, table_or_file
from strsim.records.review.decisions import within_one_table
from strsim.records.review.saved_models import with_saved_model
from strsim.runtime.dask import running_on
from strsim.text.column_names import Names

KEEP = ("all", "canonical", "duplicates", "merged")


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
    frame = as_table(table)
    spec = for_table(with_saved_model(MatchSpec.parse(locals(), frame), model, "dedupe"), frame)
    # Whatever can be refused is read before the slow stages.
    names = chosen_columns(frame, spec)
    preferred = preference(frame, names, prefer, spec.cleaning.missing)
    earlier = None if previous is None else table_or_file(getattr(previous, "table", previous))
    decided, constraints = within_one_table(frame, spec)
    with running_on(executor):
        compared = compare_rows(frame, names, spec)
        clusters = cluster_rows(compared, decided, constraints, preferred)
    lineage = None if earlier is None else lasting_ids(earlier, frame, clusters.of_row, spec.id, compared.names)
    return dedupe_result(table, clusters, lineage, keep)
