"""The table that a join writes."""

import numpy as np
import polars as pl

from strsim.arrays import Ints, ranks_within
from strsim.matcher.finders import Hits
from strsim.records.choosing import DECIDED, Choice, Offers, Targets
from strsim.records.selection import with_added
from strsim.text.names import free_name

HOW = ("left", "inner", "anti", "full")
STATUSES = ("unmatched", "matched", "ambiguous", "candidate")


def reasons_for(offers: Offers, hits: Hits, at: Ints) -> pl.Series:
    found = np.append(offers.hits, DECIDED)[at]
    reasons = pl.Series([None, "decided"], dtype=pl.String).gather((at >= 0).astype(np.int32))
    return reasons.scatter(np.flatnonzero(found != DECIDED), hits.explain(found[found != DECIDED]))


def _or_null(positions: Ints) -> pl.Series:
    return pl.Series(positions, dtype=pl.Int64).replace(-1, None)


def join_table(
    tables: tuple[pl.DataFrame, pl.DataFrame],
    targets: Targets,
    hits: Hits,
    offers: Offers,
    choice: Choice,
    how: str = "left",
    top: int = 1,
) -> tuple[pl.DataFrame, Ints, Ints]:
    """Also the left and the right row behind each of its rows, or -1."""
    left, right = tables
    status = (choice.best >= 0) * (1 + choice.tied)
    wanted = {"inner": status > 0, "anti": status == 0}.get(how, status >= 0)
    rows = np.flatnonzero(wanted)
    at, runner_up, status = choice.best[rows], choice.runner_up[rows], status[rows]
    if top > 1 and how != "anti":
        more = _further(offers, hits, targets, choice, wanted, top)
        order = np.argsort(rows := np.append(rows, offers.left[more]), kind="stable")
        rows, at = rows[order], np.append(at, more)[order]
        runner_up, status = (
            np.append(runner_up, np.full(len(more), -1))[order],
            np.append(status, np.full(len(more), 3))[order],
        )
    partners = np.append(offers.right, -1)
    right_rows = partners[at]
    if how == "full":
        spare = np.setdiff1d(np.arange(right.height), partners[choice.best])
        rows, at, runner_up = (np.append(column, np.full(len(spare), -1)) for column in (rows, at, runner_up))
        right_rows, status = np.append(right_rows, spare), np.append(status, np.zeros(len(spare), np.int64))

    scores = np.append(offers.scores, np.nan)  # -1 picks the last
    added = {
        "match_status": pl.Series(STATUSES).gather(status),
        "score": pl.Series(scores[at], nan_to_null=True),
        "reason": reasons_for(offers, hits, at),
        "runner_up": targets.text.gather(_or_null(partners[runner_up])),
        "runner_up_score": pl.Series(scores[runner_up], nan_to_null=True),
    }
    if top > 1:
        ranks = np.full(len(at), -1)
        ranks[at >= 0] = ranks_within(rows[at >= 0]) + 1
        added["rank"] = _or_null(ranks)
    own, theirs = _or_null(rows), _or_null(right_rows)
    columns = [column.gather(own) for column in left]
    for column in right:
        taken = [*(other.name for other in columns), *right.columns]
        name = free_name(f"{column.name}_right", taken) if column.name in left.columns else column.name
        columns.append(column.gather(theirs).alias(name))
    return with_added(pl.DataFrame(columns), added), rows, right_rows


def _further(offers: Offers, hits: Hits, targets: Targets, choice: Choice, wanted: np.ndarray, top: int) -> Ints:
    """The offers to list after each row's own line."""
    listed = (
        targets.finder.is_worth_listing(offers.closeness, np.append(hits.alone, 1)[offers.hits]) & wanted[offers.left]
    )
    listed[choice.best[choice.best >= 0]] = False
    at = np.flatnonzero(listed)
    return at[ranks_within(offers.left[at]) + (choice.best[offers.left[at]] >= 0) < top]
