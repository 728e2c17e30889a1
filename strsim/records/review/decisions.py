"""People's answers on pairs of rows, which overrule every score."""

import os
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from strsim.errors import InputError
from strsim.records.inputs.row_ids import as_typed, restored
from strsim.records.inputs.tables import named_columns, table_or_file
from strsim.runtime.arrays import Ints
from strsim.text.column_names import folded
from strsim.wording import counted, quoted

COLUMNS = ("left_id", "right_id", "decision")
YES = "yes y true t 1 same match duplicate dup ja j oui si sí sim 是 はい ✓ ✔".split()
NO = "no,n,false,f,0,different,diff,distinct,no match,not a match,nein,non,não,nee,否,いいえ,✗,✘".split(",")
UNDECIDED = ["", "?", "-", "unsure", "not sure", "maybe", "skip"]
SPELLING = "spelling"  # an optional column. On a line whose two ids are equal, it respells that row's cluster


def _no_answers() -> pl.DataFrame:
    return pl.DataFrame(schema={"left_id": pl.String, "right_id": pl.String, "same": pl.Boolean})


@dataclass(frozen=True)
class Decisions:
    answers: pl.DataFrame = field(default_factory=_no_answers)  # left_id, right_id, same
    rows: Ints = field(default_factory=lambda: np.zeros((2, 0), np.int64))  # [2, answer], or -1 for an unknown id
    spellings: dict[str, str] = field(default_factory=dict)  # by id, oldest first

    @property
    def applied(self) -> tuple[Ints, Ints, np.ndarray]:
        here = (self.rows >= 0).all(axis=0)
        return self.rows[0, here], self.rows[1, here], self.answers["same"].to_numpy()[here]

    @property
    def notes(self) -> list[str]:
        used = len(self.applied[0])
        gone = f"; {self.answers.height - used:,} more name rows that are gone" * (used < self.answers.height)
        return [f"applied {counted(used, 'decision')}{gone}"] * (self.answers.height > 0)

    @property
    def warnings(self) -> list[str]:
        lost = self.answers.height > 0 and not len(self.applied[0])
        return ["no decision names two rows of this input; give the same --id as when they were made"] * lost


def read_decisions(sources: Any, left_ids: pl.Series, right_ids: pl.Series) -> Decisions:
    """From a file, a table, rows of three values, or several files."""
    if sources is None:
        return Decisions()
    if isinstance(sources, list | tuple) and sources and isinstance(sources[0], list | tuple):
        sources = {name: [str(row[place]) for row in sources] for place, name in enumerate(COLUMNS)}
    is_several = isinstance(sources, list | tuple) and all(isinstance(one, str | os.PathLike) for one in sources)
    tables = [table_or_file(source, COLUMNS) for source in (sources if is_several else [sources])]
    answers = pl.concat([_no_answers(), *map(_answers, tables)])
    answers = answers.with_columns(
        left_id=restored(answers["left_id"], left_ids), right_id=restored(answers["right_id"], right_ids)
    ).unique(maintain_order=True)
    rows = first_rows(answers["left_id"], left_ids), first_rows(answers["right_id"], right_ids)
    spellings = {name: spelling for table in tables for name, spelling in _spellings(table, left_ids)}
    return Decisions(answers, np.stack(rows), spellings)


def _spellings(table: pl.DataFrame, ids: pl.Series) -> list[tuple[str, str]]:
    if SPELLING not in map(folded, table.columns):
        return []
    left, right, typed = named_columns(table, "decisions", *COLUMNS[:2], SPELLING)
    found = pl.DataFrame({"id": restored(left, ids), "spelling": as_typed(typed)})
    return found.filter(left == right, pl.col("spelling") != "").rows()


def _answers(source: Any) -> pl.DataFrame:
    left, right, typed = (column.fill_null("") for column in named_columns(source, "decisions", *COLUMNS))
    words = typed.str.to_lowercase().str.strip_chars(" \t\u00a0.!'")
    for row in (~words.is_in([*YES, *NO, *UNDECIDED])).arg_true().head(1):
        raise InputError(
            f"row {row + 1} of the decisions says {quoted(typed[row])}; write yes or no, or leave it empty"
        )
    return pl.DataFrame({"left_id": left, "right_id": right, "same": words.is_in(YES)}).filter(~words.is_in(UNDECIDED))


def first_rows(named: pl.Series, ids: pl.Series) -> Ints:
    rows = (ids.is_first_distinct() & ids.is_in(named.implode())).arg_true()
    return named.replace_strict(ids.gather(rows), rows, default=-1, return_dtype=pl.Int64).cast(pl.Int64).to_numpy()
