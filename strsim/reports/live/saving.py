"""Applies what the page asks for to the decisions, as far as it makes no contradiction."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from strsim.errors import StrsimError
from strsim.records.inputs.row_ids import spreadsheet_safe
from strsim.records.review.decisions import ACTION, SPELLING, Decisions, rows_named
from strsim.records.review.inspection import Inspection
from strsim.reports.cards import marks_of
from strsim.reports.live.decisions_file import Change, DecisionsFile
from strsim.runtime.arrays import Ints

MOST_TRIALS = 100  # in looking for the pairs of a group that a rule forbids


class Request(NamedTuple):
    id: str  # a page may send a request twice, since a reload loses the reply
    kind: str  # "spell" and "undo" can bring more changes, and only a "group" can be saved in part
    changes: list[Change]


class Saving:
    """`file` grows with each request. `found` is the latest result, which can be some answers behind."""

    def __init__(self, file: DecisionsFile, found: Inspection, check: Callable[[Decisions], Any]) -> None:
        self.file, self._found, self._check = file, found, check

    def apply(self, requests: Sequence[Request]) -> list[dict[str, Any]]:
        """For each request, the `changes` that were made, and the `fault` that stopped any others."""
        replies: list[dict[str, Any]] = []
        # A trial of many changes costs no more than that of one, so answers that have queued up are tried together.
        for is_plain, group in groupby(requests, lambda request: request.kind not in ("spell", "undo")):
            run = list(group)
            if is_plain and len(run) > 1 and not self._try([change for request in run for change in request.changes]):
                replies += [{"changes": request.changes, "fault": ""} for request in run]
            else:
                replies += map(self._one, run)
        return replies

    def _one(self, request: Request) -> dict[str, Any]:
        changes = request.changes
        if request.kind == "spell":
            changes = changes + self._merging(changes[-1])
        elif request.kind == "undo" and changes[0].action:  # the page may not have heard of all its lines yet
            own = Decisions(self.file.lines.filter(pl.col(ACTION) == changes[0].action))
            changes = [Change(a, b, column, "", action) for a, b, column, _, action in marks_of(own)] + changes
        parts, fault = [changes], ""
        made: list[Change] = []
        for _ in range(MOST_TRIALS):
            if not parts:
                break
            if not (refusal := self._try(part := parts.pop())):
                made += part
            elif request.kind == "group" and len(part) > 1:
                parts += [part[len(part) // 2 :], part[: len(part) // 2]]
            fault = refusal or fault
        return {"changes": made, "fault": fault}

    def _try(self, changes: Sequence[Change]) -> str:
        try:
            file = self.file.changed(changes)
            self._check(file.decisions)
        except StrsimError as error:
            return str(error)
        self.file = file
        return ""

    def _merging(self, change: Change) -> list[Change]:
        """If another cluster has this spelling: a yes between the respelled row and each value of both."""
        found, ids = self._found, self._found.sides[0].ids
        (own,) = rows_named(pl.Series([change.left_id]), ids)
        others = self._spelled(change.text) if change.text and own >= 0 else np.zeros(0, np.int64)
        if not len(others := others[found.outcomes[others] != found.outcomes[own]]):
            return []
        # Tying one row of each would not do, since the scores could then leave the rest behind.
        clusters = found.outcomes[np.append(others, own)]
        taken = found.taken.filter(pl.col("group").is_in(clusters.tolist()))
        members = np.append(taken["left"], taken["right"])
        left, right, is_same = self.file.decisions.applied
        is_split = ~is_same & (found.outcomes[left] == found.outcomes[right])
        members = np.setdiff1d(members, np.append(left[is_split], right[is_split]))
        named = spreadsheet_safe(ids.gather(np.append(others, members))).unique(maintain_order=True)
        return [
            Change(change.left_id, other, "decision", "yes", change.action)
            for other in named
            if other != change.left_id
        ]

    def _spelled(self, text: str) -> Ints:
        """A row of each cluster that has this spelling, or holds this value and has not been respelled."""
        found, cluster_of = self._found, self._found.outcomes
        if found.spellings is None:
            return np.zeros(0, np.int64)
        typed = self.file.lines.filter(pl.col(SPELLING) != "", pl.col("left") >= 0)
        typed = typed.with_columns(cluster=cluster_of[typed["left"]]).unique(
            "cluster", keep="last", maintain_order=True
        )
        # The result's spelling of a cluster is out of date if a typed one has been added or taken back since.
        was_typed = found.decisions.lines.filter(pl.col(SPELLING) != "", pl.col("left") >= 0)["left"]
        is_mapped = (found.spellings == text).fill_null(False).to_numpy()
        is_mapped = is_mapped & ~np.isin(cluster_of, cluster_of[was_typed])
        has_value = (found.sides[0].cells[0] == text).fill_null(False).to_numpy()
        rows = np.append(np.flatnonzero(has_value), np.flatnonzero(is_mapped))
        rows = np.append(
            typed.filter(pl.col(SPELLING) == text)["left"], rows[~np.isin(cluster_of[rows], typed["cluster"])]
        )
        return rows[np.unique(cluster_of[rows], return_index=True)[1]]
