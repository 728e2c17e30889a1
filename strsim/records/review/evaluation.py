"""Scores a result against the truth."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from strsim.errors import InputError
from strsim.matcher.decide.clustering import components
from strsim.matcher.prepare.keys import distinct_keys, joined
from strsim.records.inputs.columns import added_column
from strsim.records.inputs.row_ids import restored, row_ids
from strsim.records.inputs.tables import as_text_column, is_comparable, named_columns, table_or_file
from strsim.text.column_names import find_column, folded
from strsim.wording import counted

COLUMNS_SHOWN = 4


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` returns: the figures, and the pairs that are wrong."""

    metrics: dict[str, float]
    errors: pl.DataFrame  # worst first
    notes: list[str]


def evaluate(result: Any, truth: Any, *, id: str = "id") -> Evaluation:
    """Pairwise precision, recall and F1 of what `dedupe` or `join` wrote. Both may be files or tables.

    >>> found = {"id": [*"abcd"], "cluster_id": [1, 1, 1, 2]}
    >>> evaluate(found, {"id": [*"abcd"], "entity": [*"xxyy"]}).metrics["f1"]
    0.4
    """
    table, truth = table_or_file(getattr(result, "table", result)), table_or_file(truth)
    id = find_column(id, table.columns)
    last = {
        name: place
        for place, column in enumerate(table.columns)
        for name in ("cluster_id", "match_status")
        if column.startswith(name)
    }
    if not last:
        raise InputError("the result has neither cluster_id nor match_status; give the output of dedupe or join")
    return (_of_clusters if max(last, key=last.__getitem__) == "cluster_id" else _of_matches)(table, truth, id)


def _rates(correct: float, found: float, true: float) -> dict[str, float]:
    """Precision is 1 if nothing was found, and recall is 1 if there was nothing to find."""
    return {
        "precision": correct / found if found else 1.0,
        "recall": correct / true if true else 1.0,
        "f1": 2 * correct / (found + true) if found + true else 1.0,
        "true_pairs": true,
        "found_pairs": found,
        "false_pairs": found - correct,
        "missed_pairs": true - correct,
    }


def _scores(table: pl.DataFrame) -> pl.Series:
    if "score" not in table.columns:
        return pl.Series([None] * table.height, dtype=pl.Float64)
    return table.get_column(added_column(table, "score", "the result")).cast(pl.Float64, strict=False)


def _shown(table: pl.DataFrame, id: str, first_added: str) -> pl.Series:
    own = table[:, : table.columns.index(added_column(table, first_added, "the result"))]
    columns = [
        column.cast(pl.String).replace("", None) for column in own if column.name != id and is_comparable(column)
    ]
    return joined(columns[:COLUMNS_SHOWN] or [pl.Series([None] * table.height, dtype=pl.String)], " | ")


def _entities(truth: pl.DataFrame, ids: pl.Series, id: str) -> pl.Series:
    """Each row's entity, or null. A truth of pairs leaves every other row on its own."""
    names = set(map(folded, truth.columns))
    if "entity" not in names and "left_id" in names:
        ends = (restored(column, ids).alias("") for column in named_columns(truth, "true pairs", "left_id", "right_id"))
        keys = distinct_keys(pl.concat([ids.alias(""), *ends]))
        left, right = keys.of_row[len(ids) :].reshape(2, -1)
        return pl.Series(components(left, right, len(keys))[keys.of_row[: len(ids)]])
    named, entities = named_columns(truth, "truth", folded(id) if folded(id) in names else "id", "entity")
    known = pl.DataFrame({"id": restored(named, ids), "entity": entities.str.strip_chars().replace("", None)}).unique()
    for name in known["id"].filter(known["id"].is_duplicated()).head(1):
        raise InputError(f'the truth gives "{name}" two entities')
    return ids.to_frame("id").join(known, "id", "left", maintain_order="left")["entity"]


def _of_clusters(table: pl.DataFrame, truth: pl.DataFrame, id: str) -> Evaluation:
    ids, clusters = (
        row_ids(table, id),
        as_text_column(table.get_column(added_column(table, "cluster_id", "the result"))),
    )
    columns = {"id": ids, "cluster": clusters, "entity": _entities(truth, ids, id), "score": _scores(table)}
    rows = pl.DataFrame(columns | {"value": _shown(table, id, "cluster_id")}).drop_nulls("entity")
    if not rows.height:
        raise InputError("the truth names none of the result's rows; check --id")
    both, found, true = (
        rows.select(pl.len().over(*keys)).to_series().to_numpy().astype(np.int64)
        for keys in (("cluster", "entity"), ("cluster",), ("entity",))
    )
    metrics = _rates(*(int((sizes - 1).sum()) // 2 for sizes in (both, found, true)))
    precision, recall = float((both / found).mean()), float((both / true).mean())
    metrics |= {"bcubed_precision": precision, "bcubed_recall": recall, "bcubed_f1": 2 / (1 / precision + 1 / recall)}

    parts = rows.with_columns(size=both).unique(["cluster", "entity"], keep="first", maintain_order=True)
    errors = pl.concat([_strays(parts, "cluster", "false merge"), _strays(parts, "entity", "miss")])
    notes = [f"left out {counted(table.height - rows.height, 'row')} with no truth"] * (rows.height < table.height)
    if "entity" in map(folded, truth.columns) and truth.height > rows.height:
        notes.append(f"the result lacks {counted(truth.height - rows.height, 'row')} of the truth")
    return Evaluation(
        metrics, errors.sort("pairs", "score", descending=True, nulls_last=True, maintain_order=True), notes
    )


def _strays(parts: pl.DataFrame, whole: str, error: str) -> pl.DataFrame:
    """The errors of a cluster or an entity: a line for each smaller part, paired with a row of the largest part."""
    parts = parts.sort("size", descending=True, maintain_order=True)
    return parts.select(
        error=pl.lit(error),
        left_id=pl.col("id").first().over(whole),
        right_id="id",
        pairs=pl.col("size") * (pl.col("size").cum_sum().over(whole) - pl.col("size")),
        score=pl.col("score") if whole == "cluster" else pl.lit(None, pl.Float64),
        left_value=pl.col("value").first().over(whole),
        right_value="value",
    ).filter(pl.col("pairs") > 0)


def _of_matches(table: pl.DataFrame, truth: pl.DataFrame, id: str) -> Evaluation:
    if f"{id}_right" not in table.columns:
        raise InputError(f'the result has no column "{id}_right"; both joined tables need the id column')
    left, right = (
        as_text_column(table.get_column(name)).str.strip_chars().fill_null("") for name in (id, f"{id}_right")
    )
    status = table.get_column(added_column(table, "match_status", "the result"))
    rows = pl.DataFrame(
        {"left_id": left, "right_id": right, "score": _scores(table), "left_value": _shown(table, id, f"{id}_right")}
    )
    found = rows.filter(status.is_in(["matched", "ambiguous"])).unique(["left_id", "right_id"], maintain_order=True)
    a, b = named_columns(truth, "true pairs", "left_id", "right_id")
    true = pl.DataFrame({"left_id": restored(a, left.unique()), "right_id": restored(b, right.unique())})
    true = true.filter(pl.col("right_id") != "").unique(maintain_order=True)
    if true.height and not true["left_id"].is_in(left.implode()).any():
        raise InputError("the truth names none of the result's left rows; check --id")
    keys = ["left_id", "right_id"]
    wrong = found.join(true, keys, "anti").sort("score", "left_id", descending=[True, False])
    values = rows.select("left_id", "left_value").unique("left_id")
    missed = true.join(found, keys, "anti", maintain_order="left").join(
        values, "left_id", "left", maintain_order="left"
    )
    parts = (
        part.select(pl.lit(error).alias("error"), pl.all())
        for error, part in (("false match", wrong), ("miss", missed))
    )
    return Evaluation(
        _rates(found.height - wrong.height, found.height, true.height), pl.concat(parts, how="diagonal"), []
    )
