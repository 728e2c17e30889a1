"""Importing this module adds `.strsim` to Polars expressions.

>>> pl.DataFrame({"a": ["kitten", None], "b": ["sitting", "x"]}).select(pl.col("a").strsim.levenshtein("b")).rows()
[(3,), (None,)]
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from strsim.core.criterion import Criterion
from strsim.core.definition import Options
from strsim.core.registry import MEASURES, find_measure
from strsim.records.dedupe.job import dedupe
from strsim.records.inputs.tables import as_text_column
from strsim.records.pairs.scores import Scores
from strsim.text.normalizing import normalize

__all__ = ["StrsimNamespace"]


@pl.api.register_expr_namespace("strsim")
class StrsimNamespace:
    """Each text measure is a method, and gives what the function of its name gives. A `str` names a column."""

    def __init__(self, expr: pl.Expr) -> None:
        self._expr = expr

    def __getattr__(self, name: str) -> Callable[..., pl.Expr]:
        if (measure := MEASURES["text"].get(name.replace("_", "-"))) is None:
            raise AttributeError(f"there is no text measure {name!r}; `strsim measures` lists them")
        if measure.key and not measure.counter:
            return lambda other=None: self._mapped(measure.key) if other is None else self.similarity(other, name)
        if name == "lcs":
            return self._lcs
        return partial(self.distance if measure.shows_distance and name != "ratio" else self.similarity, measure=name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(name.replace("-", "_") for name in MEASURES["text"])]

    def similarity(self, other: str | pl.Expr, measure: str = "ratio", **options: Any) -> pl.Expr:
        """Null where either value is, or where the measure is not defined. `as_` reaches the other kinds of value."""
        return self._compared(other, measure, False, **options)

    def distance(self, other: str | pl.Expr, measure: str = "levenshtein", **options: Any) -> pl.Expr:
        return self._compared(other, measure, True, **options)

    def normalize(self) -> pl.Expr:
        """The key that `--normalize standard` compares."""
        return self._mapped(normalize)

    def cluster_id(self, **options: Any) -> pl.Expr:
        """Each row's cluster, from 1. A null has none. The options are those of `strsim.dedupe`."""

        def cluster(values: pl.Series) -> pl.Series:
            table = values.struct.unnest() if values.dtype == pl.Struct else values.to_frame("value")
            return dedupe(table, **options).table.to_series(table.width).cast(pl.Int64).set(values.is_null(), None)

        return self._expr.map_batches(cluster, return_dtype=pl.Int64)

    def _lcs(self, other: str | pl.Expr) -> pl.Expr:
        lengths = (side.cast(pl.String).str.len_chars().cast(pl.Int64) for side in (self._expr, _as_expr(other)))
        return (-self.distance(other, "ratio") + sum(lengths)) // 2

    def _mapped(self, key: Any) -> pl.Expr:
        return self._expr.map_batches(lambda values: key(as_text_column(values)), pl.String, is_elementwise=True)

    def _compared(
        self, other: str | pl.Expr, name: str, distance: bool, as_: str | None = None, **options: Any
    ) -> pl.Expr:
        if "n" in options:
            options["ngram"] = options.pop("n")
        criterion = Criterion(find_measure(name, as_), options=Options.parse(**options))
        kind = pl.Int64 if distance and criterion.measure.counts_edits else pl.Float64

        def compare(sides: Any) -> pl.Series:
            rows = np.broadcast_arrays(*(np.arange(len(side)) for side in sides))  # a literal is one row
            return pl.Series(
                Scores(sides[0], sides[1], criterion).of(rows[0], rows[1], distance), nan_to_null=True
            ).cast(kind)

        row_by_row = criterion.measure.name != "adjusted-cosine"  # whose center is the mean of the whole column
        return pl.map_batches([self._expr, _as_expr(other)], compare, kind, is_elementwise=row_by_row)


def _as_expr(other: str | pl.Expr) -> pl.Expr:
    return pl.col(other) if isinstance(other, str) else other
