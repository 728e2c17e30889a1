"""The table that a join writes."""

from collections.abc import Callable

import numpy as np
import polars as pl

from strsim.matcher.between.choosing import DECIDED, DECIDED_CLOSENESS, Matches
from strsim.records.inputs.columns import with_added
from strsim.records.inputs.rules import with_tolerances
from strsim.records.inputs.spec import MatchSpec
from strsim.records.join.constraining import JoinRules
from strsim.runtime.arrays import Bools, Ints, ranks_within
from strsim.text.column_names import free_name

STATUSES = ("unmatched", "matched", "ambiguous", "candidate")


def reasons_for(matches: Matches, rules: JoinRules, spec: MatchSpec, at: Ints) -> pl.Series:
    """For the pairs at these positions, and null for -1."""
    here = np.flatnonzero(at >= 0)
    pairs = matches.pairs.where(at[here])
    is_scored = pairs.hits != DECIDED
    scored = matches.hits.explain(pairs.hits[is_scored])
    if rules.mapped:
        are_equal = pairs.closeness[is_scored] == matches.targets.finder.perfect
        scored = rules.mapped.reasons(pairs.left[is_scored], scored, are_equal)
    said = pl.repeat("decided", len(here), eager=True).scatter(np.flatnonzero(is_scored), scored)
    if len(same := np.flatnonzero(~is_scored & (pairs.closeness < DECIDED_CLOSENESS))):
        said = said.scatter(same, rules.same_reasons(pairs.left[same], pairs.right[same]))
    said = with_tolerances(said, spec, rules.left.bounds[pairs.left], rules.right.bounds[pairs.right])
    return pl.repeat(None, len(at), dtype=pl.String, eager=True).scatter(here, said)


def _or_null(positions: Ints) -> pl.Series:
    return pl.Series(positions, dtype=pl.Int64).replace(-1, None)


def join_table(
    tables: tuple[pl.DataFrame, pl.DataFrame],
    matches: Matches,
    reasons: Callable[[Ints], pl.Series],
    how: str = "left",
    top: int = 1,
) -> tuple[pl.DataFrame, Ints, Ints]:
    """Returns the table, and for each of its rows the left and the right row that it shows, or -1."""
    (left, right), (_, _, pairs, choice) = tables, matches
    status = (choice.best >= 0) * (1 + choice.tied)
    wanted = {"inner": status > 0, "anti": status == 0}.get(how, status >= 0)
    rows = np.flatnonzero(wanted)
    at, runner_up, status = choice.best[rows], choice.runner_up[rows], status[rows]
    if top > 1 and how != "anti":
        more = _further(matches, wanted, top)
        order = np.argsort(rows := np.append(rows, pairs.left[more]), kind="stable")
        rows, at = rows[order], np.append(at, more)[order]
        runner_up, status = (
            np.append(runner_up, np.full(len(more), -1))[order],
            np.append(status, np.full(len(more), 3))[order],
        )
    partners = np.append(pairs.right, -1)
    right_rows = partners[at]
    if how == "full":
        spare = np.setdiff1d(np.arange(right.height), partners[choice.best])
        rows, at, runner_up = (np.append(column, np.full(len(spare), -1)) for column in (rows, at, runner_up))
        right_rows, status = np.append(right_rows, spare), np.append(status, np.zeros(len(spare), np.int64))

    scores = np.append(pairs.scores, np.nan)  # -1 picks the last
    added = {
        "match_status": pl.Series(STATUSES).gather(status),
        "score": pl.Series(scores[at], nan_to_null=True),
        "reason": reasons(at),
        "runner_up": matches.targets.text.gather(_or_null(partners[runner_up])),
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


def _further(matches: Matches, wanted: Bools, top: int) -> Ints:
    """The positions of the further candidates that `top` lists under each row."""
    targets, hits, pairs, choice = matches
    listed = targets.finder.is_worth_listing(pairs.closeness, np.append(hits.alone, 1)[pairs.hits]) & wanted[pairs.left]
    listed[choice.best[choice.best >= 0]] = False
    at = np.flatnonzero(listed)
    return at[ranks_within(pairs.left[at]) + (choice.best[pairs.left[at]] >= 0) < top]
