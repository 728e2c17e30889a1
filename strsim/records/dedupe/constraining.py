"""Turns the rules, the mapping and the decisions into constraints, and refuses any contradiction among them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from strsim.errors import InputError, OptionError
from strsim.matcher.decide.clustering import components
from strsim.matcher.decide.constraints import HIGH, LOW, Constraints, no_pairs, shared_bounds
from strsim.records.inputs.mappings import AppliedMapping
from strsim.records.inputs.row_ids import row_ids
from strsim.records.inputs.rules import RuleValues, points, row_name
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.tables import is_comparable
from strsim.records.review.decisions import Decisions, first_rows, read_decisions
from strsim.records.review.fingerprints import NamedRows, Subject
from strsim.runtime.arrays import Floats, Ints, pair_codes
from strsim.runtime.stored_columns import columns_of
from strsim.wording import quoted

MOST_ROWS_NAMED = 8


class Answers(NamedTuple):
    decisions: Decisions
    constraints: Constraints


@dataclass(frozen=True)
class RuledRows:
    """A table with what its rules say of each row. Any rows that a mapping adds come after the table's own."""

    table: pl.DataFrame
    spec: MatchSpec
    columns: list[pl.Series]  # to compare
    mapping: AppliedMapping | None
    bounds: Floats
    demands: list[str]
    ties: dict[str, Ints]  # rows with one label match. The key is the reason, such as "same email"
    event_bounds: Floats | None = None  # in a log, for its dates and amounts. They give way to ties and decisions

    @classmethod
    def of(cls, table: pl.DataFrame, names: list[str], spec: MatchSpec, mapping: Any) -> "RuledRows":
        rules, columns = RuleValues.of(table, spec), columns_of(table, names)
        ties = {f"same {name}": hashes for name, hashes in rules.same.items()}
        if mapping is None:
            events = RuleValues.of(table, replace(spec, exact=spec.plan.must_agree, same=(), within={})).bounds
            return cls(table, spec, columns, None, rules.bounds, rules.demands, ties, events)
        if len(columns) > 1 or spec.kind not in ("text", "words") or not is_comparable(columns[0]):
            raise OptionError("a mapping is for one column of text; name it with -c")
        applied = AppliedMapping.of(mapping, columns[0])
        added, labels = len(applied.values) - table.height, applied.labels
        bounds = np.concatenate([rules.bounds, np.full((added, *rules.bounds.shape[1:]), [-np.inf, np.inf])])
        bounds = np.concatenate([bounds, points(labels)[:, None]], axis=1)
        ties = {reason: np.append(own, np.full(added, -1)) for reason, own in ties.items()} | {"mapping": labels}
        return cls(
            table, spec, [applied.values], applied, bounds, [*rules.demands, "the mapping keeps them apart"], ties
        )

    def __len__(self) -> int:
        return len(self.bounds)

    def rules_of(self, rows: Ints) -> "RuledRows":
        """For only these rows, with no cells yet."""
        events = None if self.event_bounds is None else self.event_bounds[rows]
        return replace(self, table=pl.DataFrame(), columns=[], bounds=self.bounds[rows], event_bounds=events)

    @cached_property
    def ids(self) -> pl.Series:
        own = row_ids(self.table, self.spec.id)
        return (
            pl.concat([own, ("mapping: " + self.columns[0][len(own) :]).str.strip_chars().alias(own.name)])
            if self.mapping
            else own
        )

    @cached_property
    def subject(self) -> Subject:
        rows = NamedRows(self.ids, self.table, [column.name for column in self.columns])
        return Subject("dedupe", (rows, rows), self.spec.plan.offered)

    def name(self, row: int) -> str:
        if row >= self.table.height:
            return f"the mapping's {quoted(self.columns[0][row])}"
        return row_name(row, self.columns, self.ids if self.spec.id else None)

    def with_decisions(self, source: Any) -> Answers:
        """If a = b and b = c, then a = c, even when row b is no longer in the table."""
        links = {reason: _links(labels) for reason, labels in self.ties.items()}
        decisions, apart, gone, first_copy = Decisions(), no_pairs(), pl.Series(dtype=pl.String), None
        if source is not None:
            decisions, first_copy = read_decisions(source, self.subject), first_rows(self.ids, self.ids)
            # Rows that are gone get numbers after the others.
            rows, (lost, gone) = decisions.rows.ravel(), decisions.gone
            ends, same = (
                np.where(rows >= 0, rows, len(self) + lost).reshape(2, -1),
                decisions.answers["same"].to_numpy(),
            )
            links["decided"], apart = ends[:, same], ends[:, ~same]
            links["identical"] = _links(np.where(np.isin(first_copy, rows), first_copy, -1))
        if not links:
            return Answers(decisions, Constraints(self._with_events(np.arange(len(self)))))
        left, right = np.hstack(list(links.values()))
        chain_of = components(left, right, len(self) + len(gone))
        self._check(chain_of, links, apart, gone)
        # A chain is numbered by its first row, so one with a number past the last row has no row here.
        chained, is_here = (
            np.flatnonzero(chain_of[: len(self)] != np.arange(len(self))),
            (chain_of[apart] < len(self)).all(axis=0),
        )
        apart = np.where(apart < len(self), apart, chain_of[apart])[:, is_here]
        together = np.stack([chain_of[chained], chained])
        if first_copy is not None:
            together, apart = first_copy[together], first_copy[apart]
        return Answers(decisions, Constraints(self._with_events(chain_of[: len(self)]), together, apart, first_copy))

    def _with_events(self, chain_of: Ints) -> Floats:
        """Rows that are tied together take the date and the amount of the first."""
        return self.bounds if self.event_bounds is None else np.hstack([self.bounds, self.event_bounds[chain_of]])

    def _check(self, chain_of: Ints, links: dict[str, Ints], apart: Ints, gone: pl.Series) -> None:
        def contradiction(first: int, last: int, demand: str) -> InputError:
            path = _path(np.hstack(list(links.values())), first, last, len(chain_of))
            names = [self.name(row) if row < len(self) else quoted(gone[row - len(self)]) for row in path]
            steps = pair_codes(np.array(path[:-1] + path[1:], np.int64), np.array(path[1:] + path[:-1], np.int64))
            causes = [reason for reason, pairs in links.items() if np.isin(pair_codes(*pairs), steps).any()]
            chain = " = ".join(names if len(names) <= MOST_ROWS_NAMED else [*names[:4], "...", *names[-3:]])
            return InputError(f"contradiction: {chain} ({', '.join(causes) or 'identical'}), but {demand}")

        for first, last in apart[:, chain_of[apart[0]] == chain_of[apart[1]]].T[:1].tolist():
            raise contradiction(first, last, "a decision says that the first and the last are different")
        shared = shared_bounds(self.bounds, chain_of[: len(self)])
        for chain, rule in np.argwhere(shared[..., LOW] > shared[..., HIGH])[:1].tolist():
            rows = np.flatnonzero(chain_of[: len(self)] == chain)
            ends = sorted([rows[self.bounds[rows, rule, HIGH].argmin()], rows[self.bounds[rows, rule, LOW].argmax()]])
            raise contradiction(int(ends[0]), int(ends[1]), self.demands[rule])


def _links(labels: Ints) -> Ints:
    """[2, pair]: each labelled row with the first row that has its label."""
    rows = pl.DataFrame({"label": labels}).with_row_index("row").filter(pl.col("label") >= 0)
    links = rows.select(first=pl.col("row").first().over("label"), row="row").filter(pl.col("first") != pl.col("row"))
    return links.to_numpy().T.astype(np.int64)


def _path(edges: Ints, start: int, end: int, size: int) -> list[int]:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order

    graph = csr_array((np.ones(edges.shape[1]), (edges[0], edges[1])), shape=(size, size))
    towards_end, path = breadth_first_order(graph, end, directed=False)[1], [start]
    while path[-1] != end:
        path.append(int(towards_end[path[-1]]))
    return path
