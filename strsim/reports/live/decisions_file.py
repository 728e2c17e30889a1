"""The decisions file of a live review. Lines and columns that a person added to it are kept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import polars as pl

from strsim.files.sources import PathLike
from strsim.records.inputs.row_ids import restored, spreadsheet_safe, text_safe
from strsim.records.inputs.tables import write_table
from strsim.records.review.decisions import COLUMNS, SPELLING
from strsim.records.review.inspection import Inspection
from strsim.reports.review_file import earlier_review
from strsim.text.column_names import folded


class Change(NamedTuple):
    left_id: str
    right_id: str
    column: str  # "decision", or SPELLING
    text: str  # empty to take it back


@dataclass(frozen=True)
class DecisionsFile:
    path: PathLike
    table: pl.DataFrame
    separator: str = ","

    @classmethod
    def read(cls, path: PathLike) -> "DecisionsFile":
        if (loaded := earlier_review(path)) is None:
            return cls(path, pl.DataFrame(schema=dict.fromkeys(COLUMNS, pl.String)))
        table = loaded.table.cast(pl.String).rename(lambda name: SPELLING if folded(name) == SPELLING else name)
        return cls(path, table.fill_null(""), loaded.dialect.separator)

    def changed(self, changes: Sequence[Change], found: Inspection) -> "DecisionsFile":
        table = self.table
        for left_id, right_id, column, text in changes:
            table = table if column in table.columns else table.with_columns(pl.lit("").alias(column))
            left, right = (
                spreadsheet_safe(restored(table[name], side.ids))
                for name, side in zip(COLUMNS, found.sides, strict=False)
            )
            is_it = (left == left_id) & (right == right_id)
            is_it |= (left == right_id) & (right == left_id) & (found.job == "dedupe")
            # The line moves to the end, since the latest spelling of a cluster is the one that holds.
            line = table.filter(is_it) if is_it.any() else pl.DataFrame({"left_id": [left_id], "right_id": [right_id]})
            line = line.with_columns(pl.lit(text_safe(pl.Series([text]))[0]).alias(column))
            table = pl.concat([table.filter(~is_it), line], how="diagonal").fill_null("")
        return replace(self, table=table.filter(pl.any_horizontal(pl.exclude(COLUMNS[:2]) != "")))

    def save(self) -> None:
        write_table(self.table, self.path, separator=self.separator, bom=True, escape_formulas=True)
