"""The state of a live review: the current result, and the file that holds its decisions."""

from collections.abc import Callable, Sequence
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np
import polars as pl

from strsim.files.sources import PathLike
from strsim.records.dedupe.result import DedupeResult
from strsim.records.inputs.row_ids import restored
from strsim.records.join.result import JoinResult
from strsim.records.review.changes import moved_rows
from strsim.records.review.decisions import first_rows
from strsim.records.review.inspection import Inspection
from strsim.reports.live.decisions_file import Change, DecisionsFile
from strsim.reports.table_report import MOST_FOUND, rows_of, search, searchable, table_report
from strsim.runtime.arrays import Ints

MOST_MOVES_LISTED = 50

Result = DedupeResult[Any] | JoinResult[Any]


class Session:
    """`export` writes a result, and returns a sentence that says where."""

    def __init__(self, result: Result, decisions: PathLike, title: str, export: Callable[[Any], str]) -> None:
        self._result, self._path, self._title, self._export = result, decisions, title, export
        self._lock, self.version = Lock(), 0

    @property
    def _found(self) -> Inspection:
        return self._result._review.inspect()

    @cached_property
    def _texts(self) -> list[pl.Series]:
        return list(map(searchable, self._found.sides))

    def state(self, query: str = "") -> dict[str, Any]:
        with self._lock:
            found, version = self._found, self.version
        rows = search(self._texts[0], query) if query.strip() else None
        data = table_report(found, live=True, wanted=None if rows is None else rows[:MOST_FOUND])
        matches = {} if rows is None else {"found": rows[:MOST_FOUND].tolist(), "foundInAll": len(rows)}
        return data | matches | {"title": self._title, "version": version, "file": str(self._path)}

    def rows(self, query: str) -> dict[str, Any]:
        """Rows that a left row could be matched to."""
        found, rows = self._found, search(self._texts[1], query)
        return {"rows": rows_of(found, int(found.job == "join"), rows[:MOST_FOUND]), "inAll": len(rows)}

    def decide(self, changes: Sequence[Change]) -> dict[str, Any]:
        """Save the changes, unless they make a contradiction. Returns the other rows that moved."""
        with self._lock:
            before = self._found
            # The file is read again each time, so that edits made to it elsewhere are kept.
            file = DecisionsFile.read(self._path).changed(changes, before)
            result = self._result._review.again(file.table)
            file.save()
            self._result, self.version = result, self.version + 1
            after = self._found
        moved = self._moved(before, after, changes)
        listed = moved[:MOST_MOVES_LISTED]
        were = dict(zip(listed.tolist(), before.describe(listed), strict=True))
        return {"inAll": len(moved), "rows": rows_of(after, 0, listed), "were": were}

    def export(self) -> str:
        with self._lock:
            return self._export(self._result)

    @staticmethod
    def _moved(before: Inspection, after: Inspection, changes: Sequence[Change]) -> Ints:
        ids, is_join = after.sides[0].ids, after.job == "join"
        typed = pl.Series([name for change in changes for name in change[: 1 if is_join else 2]], dtype=pl.String)
        named = first_rows(restored(typed, ids), ids)
        moved = (
            before.outcomes != after.outcomes
            if is_join
            else moved_rows(before.outcomes, after.outcomes, named[named >= 0])
        )
        moved[named[named >= 0]] = False
        return np.flatnonzero(moved[: after.totals["rows"]])
