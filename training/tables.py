"""A table whose duplicates are known, and smaller tables cut from it."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl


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
