"""The data behind the report on a `dedupe` or a `join`."""

from typing import Any

import numpy as np
import polars as pl

from strsim.records.inputs.row_ids import spreadsheet_safe
from strsim.records.review.inspection import Inspection, Side

LONGEST_CELL, MOST_COLUMNS, BINS = 300, 40, 40


def table_report(found: Inspection) -> dict[str, Any]:
    names = [[column.name for column in side.cells[:MOST_COLUMNS]] for side in found.sides]
    low = min(np.floor(float(found.scores.min(initial=1)) * 10) / 10, (found.threshold or 1) - 0.1, 0.9)
    low = round(max(low, 0), 2)
    decided = found.decided
    return {
        "job": found.job,
        "totals": found.totals,
        "notes": found.notes,
        "columns": [a if a == b else f"{a} / {b}" for a, b in zip(*names, strict=True)],
        "threshold": found.threshold,
        "low": low,
        "histogram": np.histogram(found.scores, BINS, (low, 1))[0].tolist(),
        "alternatives": found.alternatives,
        "groupsInAll": found.groups,
        "taken": _groups(found.taken, found.sides),
        "misses": _groups(found.misses.with_columns(label=pl.lit("Near miss"), size=0, chosen=False), found.sides),
        "decided": list(
            zip(
                spreadsheet_safe(decided["left_id"]),
                spreadsheet_safe(decided["right_id"]),
                decided["same"],
                strict=True,
            )
        ),
    }


def _rows(side: Side, rows: pl.Series) -> pl.DataFrame:
    cells = [
        column.gather(rows).fill_null("").alias(str(place)) for place, column in enumerate(side.cells[:MOST_COLUMNS])
    ]
    cut = (
        pl.when(pl.all().str.len_chars() > LONGEST_CELL).then(pl.all().str.head(LONGEST_CELL) + "…").otherwise(pl.all())
    )
    shown = pl.DataFrame(cells).select(cut).select(pl.concat_list(pl.all())).to_series()
    return pl.DataFrame({"id": spreadsheet_safe(side.ids.gather(rows)), "row": rows + 1, "cells": shown})


def _groups(pairs: pl.DataFrame, sides: tuple[Side, Side]) -> list[dict[str, Any]]:
    others = _rows(sides[1], pairs["right"]).hstack(
        pairs.select(pl.col("score").round(4), "reason", "shares", "chosen")
    )
    return (
        pairs.select(
            "group", "label", "size", anchor=_rows(sides[0], pairs["left"]).to_struct(), others=others.to_struct()
        )
        .group_by("group", maintain_order=True)
        .agg(pl.col("label", "size", "anchor").first(), "others")
        .drop("group")
        .to_dicts()
    )
