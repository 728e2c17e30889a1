"""People's answers on pairs of rows, which overrule every score."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from strsim.errors import InputError
from strsim.matcher.decide.clustering import components
from strsim.matcher.decide.constraints import Constraints
from strsim.matcher.prepare.keys import distinct_keys
from strsim.records.inputs.columns import exact_labels
from strsim.records.inputs.row_ids import restored, row_ids
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.tables import named_columns
from strsim.runtime.arrays import Groups, Ints, pair_codes
from strsim.wording import counted, quoted

COLUMNS = ("left_id", "right_id", "decision")
YES = "yes y true t 1 same match duplicate dup ja j oui si sí sim 是 はい ✓ ✔".split()
NO = "no,n,false,f,0,different,diff,distinct,no match,not a match,nein,non,não,nee,否,いいえ,✗,✘".split(",")
UNDECIDED = ["", "?", "-", "unsure", "not sure", "maybe", "skip"]
MOST_ROWS_NAMED = 8


def _no_answers() -> pl.DataFrame:
    return pl.DataFrame(schema={"left_id": pl.String, "right_id": pl.String, "same": pl.Boolean})


@dataclass(frozen=True)
class Decisions:
    answers: pl.DataFrame = field(default_factory=_no_answers)  # left_id, right_id, same
    rows: Ints = field(default_factory=lambda: np.zeros((2, 0), np.int64))  # [2, answer], or -1 for an unknown id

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
    if isinstance(sources, list | tuple) and sources and isinstance(sources[0], list | tuple):
        sources = {name: [str(row[place]) for row in sources] for place, name in enumerate(COLUMNS)}
    is_several = isinstance(sources, list | tuple) and all(isinstance(one, str | os.PathLike) for one in sources)
    answers = pl.concat([_no_answers(), *map(_answers, sources if is_several else [sources])])
    answers = answers.with_columns(
        left_id=restored(answers["left_id"], left_ids), right_id=restored(answers["right_id"], right_ids)
    ).unique(maintain_order=True)
    rows = _first_rows(answers["left_id"], left_ids), _first_rows(answers["right_id"], right_ids)
    return Decisions(answers, np.stack(rows))


def _answers(source: Any) -> pl.DataFrame:
    left, right, typed = (column.fill_null("") for column in named_columns(source, "decisions", *COLUMNS))
    words = typed.str.to_lowercase().str.strip_chars(" \t\u00a0.!'")
    for row in (~words.is_in([*YES, *NO, *UNDECIDED])).arg_true().head(1):
        raise InputError(
            f"row {row + 1} of the decisions says {quoted(typed[row])}; write yes or no, or leave it empty"
        )
    return pl.DataFrame({"left_id": left, "right_id": right, "same": words.is_in(YES)}).filter(~words.is_in(UNDECIDED))


def _first_rows(named: pl.Series, ids: pl.Series) -> Ints:
    rows = (ids.is_first_distinct() & ids.is_in(named.implode())).arg_true()
    return named.replace_strict(ids.gather(rows), rows, default=-1, return_dtype=pl.Int64).cast(pl.Int64).to_numpy()


def within_one_table(table: pl.DataFrame, spec: MatchSpec) -> tuple[Decisions, Constraints]:
    """The decisions of a `dedupe`, and the constraints that they and the `exact` columns make."""
    exact = [exact_labels(table.get_column(name), spec.cleaning) for name in spec.exact]
    if spec.decisions is None:
        return Decisions(), Constraints(exact)
    ids = row_ids(table, spec.id)
    decisions = read_decisions(spec.decisions, ids, ids)
    return decisions, _chained(decisions, ids, exact)


def _chained(decisions: Decisions, ids: pl.Series, exact: Sequence[Ints]) -> Constraints:
    """If a = b and b = c, then a = c, even when row b is no longer in the table."""
    answers = decisions.answers
    names = distinct_keys(pl.concat([answers["left_id"].alias(""), answers["right_id"].alias("")]))
    ends, same = names.of_row.reshape(2, -1), answers["same"].to_numpy()
    chain_of = components(ends[0, same], ends[1, same], len(names))
    for broken in np.flatnonzero(~same & (chain_of[ends[0]] == chain_of[ends[1]]))[:1]:
        chain = [
            quoted(names.values[int(node)])
            for node in _path(ends[:, same], ends[0, broken], ends[1, broken], len(names))
        ]
        steps = " = ".join(chain if len(chain) <= MOST_ROWS_NAMED else [*chain[:4], "...", *chain[-3:]])
        raise InputError(f"the decisions contradict each other: {steps}, but {chain[0]} and {chain[-1]} are different")

    row_of = _first_rows(names.values, ids)
    here = np.flatnonzero(row_of >= 0)
    standing_for = np.full(len(names), -1)
    standing_for[chain_of[here]] = row_of[here]
    apart = standing_for[chain_of[ends[:, ~same]]]
    for labels in exact:
        _check_exact(names.values.gather(here), chain_of[here], labels[row_of[here]])
    together = np.stack([standing_for[chain_of[here]], row_of[here]])
    return Constraints(list(exact), together, apart[:, (apart >= 0).all(axis=0)], _first_rows(ids, ids))


def _path(edges: Ints, start: int, end: int, size: int) -> list[int]:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order

    graph = csr_array((np.ones(edges.shape[1]), (edges[0], edges[1])), shape=(size, size))
    towards_end, path = breadth_first_order(graph, end, directed=False)[1], [start]
    while path[-1] != end:
        path.append(int(towards_end[path[-1]]))
    return path


def _check_exact(names: pl.Series, chains: Ints, labels: Ints) -> None:
    rows = pl.DataFrame({"name": names, "chain": chains, "label": labels}).filter(pl.col("label") >= 0)
    clashing = rows.unique(["chain", "label"], maintain_order=True).filter(pl.len().over("chain") > 1)
    if clashing.height:
        a, b = clashing.sort("chain", maintain_order=True)["name"][:2]
        raise InputError(f"the decisions join {quoted(a)} and {quoted(b)}, which differ in a column that must agree")


def between_tables(
    decisions: Decisions, left_ids: pl.Series, right_ids: pl.Series, exact: Sequence[Ints], one_to_one: bool
) -> Constraints:
    answers = decisions.answers
    for a, b, _ in answers.filter(answers.drop("same").is_duplicated()).head(1).rows():
        raise InputError(f"the decisions contradict each other: {quoted(a)} and {quoted(b)} have both a yes and a no")
    matches = answers.filter("same", decisions.rows.min(axis=0) >= 0)
    for side in COLUMNS[:2] if one_to_one else ():
        for name in matches[side].filter(matches[side].is_duplicated()).head(1):
            raise InputError(f"the decisions give {quoted(name)} two matches, which one-to-one forbids")
    left, right, same = decisions.applied
    copies = (Groups(_first_rows(ids, ids), len(ids)) for ids in (left_ids, right_ids))
    left, right, source = next(copies).pairs_across(left, next(copies), right)
    pairs = np.stack([left, right])[:, (order := np.argsort(pair_codes(left, right)))]
    return Constraints(list(exact), pairs[:, same[source[order]]], pairs[:, ~same[source[order]]])
