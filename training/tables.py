"""A table whose duplicates are known, a lookup whose answers are known, and smaller ones cut from them."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from strsim.matcher.decide.clustering import components


@dataclass(frozen=True)
class Task:
    name: str
    family: str | None
    asked: pl.DataFrame
    listed: pl.DataFrame
    truth: np.ndarray  # a row of (asked row, listed row) for each true pair

    def where(self, asked=None, listed=None):
        sides = [
            np.ones(side.height, bool) if kept is None else kept
            for side, kept in ((self.asked, asked), (self.listed, listed))
        ]
        truth = self.truth[sides[0][self.truth[:, 0]] & sides[1][self.truth[:, 1]]]
        truth = np.column_stack([(np.cumsum(kept) - 1)[rows] for kept, rows in zip(sides, truth.T, strict=True)])
        return replace(self, asked=self.asked.filter(sides[0]), listed=self.listed.filter(sides[1]), truth=truth)

    def without_partners(self, share, rng):
        partners = np.unique(self.truth[:, 1])
        return self.where(listed=~np.isin(np.arange(self.listed.height), partners[rng.random(len(partners)) < share]))

    def through(self, change):
        """After a change to the table that both sides make together."""
        rows = self.asked.height
        entities = components(self.truth[:, 0], self.truth[:, 1] + rows, rows + self.listed.height)
        records = change(Table(self.name, self.family, pl.concat([self.asked, self.listed]), entities)).records
        return replace(self, asked=records[:rows], listed=records[rows:])

    def asking(self, rows, rng):
        return self.where(asked=rng.permutation(self.asked.height) < rows)

    def listing(self, rows, rng):
        """The partners, and about that many other rows."""
        return self.where(
            listed=(rng.permutation(self.listed.height) < rows)
            | np.isin(np.arange(self.listed.height), self.truth[:, 1])
        )


@dataclass(frozen=True)
class Table:
    name: str
    family: str | None  # None for a generated table
    records: pl.DataFrame  # String columns, blanks as ""
    entities: np.ndarray  # an int per row: equal means the same thing, -1 unknown
    originals: np.ndarray | None = None  # a bool per row: the one undamaged row of its entity
    judged: np.ndarray | None = None  # if only some pairs have a label: a row of (row, row, 1 or 0) for each

    def where(self, kept):
        judged = self.judged
        if judged is not None:
            judged = judged[kept[judged[:, 0]] & kept[judged[:, 1]]]
            judged = np.column_stack([(np.cumsum(kept) - 1)[judged[:, :2]], judged[:, 2]])
        return replace(
            self, records=self.records.filter(kept), entities=self.entities[kept], originals=None, judged=judged
        )

    def as_task(self, rng):
        """One row of each entity is listed, its original if it has one, and the others are looked up."""
        order = (
            rng.permutation(len(self.entities))
            if self.originals is None
            else np.argsort(~self.originals, kind="stable")
        )
        entities, first = np.unique(self.entities[order], return_index=True)
        listed, asked = order[first], np.delete(order, first)
        truth = np.column_stack([np.arange(len(asked)), np.searchsorted(entities, self.entities[asked])])
        # Some things are asked for in their listed form, but left off the list.
        moved = np.setdiff1d(np.flatnonzero(rng.random(len(listed)) < rng.choice([0, 0.1, 0.4])), truth[:, 1])
        task = Task(self.name, self.family, self.records[np.append(asked, listed[moved])], self.records[listed], truth)
        return task.where(listed=~np.isin(np.arange(len(listed)), moved))

    def thinned(self, share, rng):
        """That share of the entities keep two rows, and the rest one."""
        order = rng.permutation(len(self.entities))
        earlier = pl.DataFrame({"entity": self.entities[order]}).select(pl.int_range(pl.len()).over("entity"))
        kept = np.empty(len(order), bool)
        allowed = 1 + (rng.random(self.entities.max() + 2) < share)
        kept[order] = earlier.to_series().to_numpy() < allowed[self.entities[order]]
        return self.where(kept)

    def sampled(self, rows, rng):
        """About that many rows: all those of some entities."""
        draws = rng.random(self.entities.max() + 2)[self.entities]
        draws = np.where(self.entities < 0, rng.random(len(draws)), draws)
        return self.where(draws <= np.sort(draws)[min(rows, len(draws)) - 1])

    def stretch(self, rows, rng):
        """That many rows that follow each other in sorted order, and so look alike."""
        order = self.records.select(pl.arg_sort_by(self.records.columns)).to_series().to_numpy()
        start, kept = rng.integers(max(len(order) - rows, 1)), np.zeros(len(order), bool)
        kept[order[start : start + rows]] = True
        return self.where(kept)
