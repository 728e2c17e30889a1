"""Groups of like cases, such as the pairs that differ only by "inc", which a person can answer at once."""

from functools import cached_property

import numpy as np
import polars as pl

from strsim.matcher.block.candidates import unordered
from strsim.matcher.decide.clustering import components
from strsim.records.review.inspection import Inspection, Side, listed_pairs
from strsim.text.normalizing import normalize

LEAST_PAIRS = 3
MOST_WORDS = 2  # that either side has and the other lacks
MOST_COLUMNS = 2  # that differ, in a group that is named by its columns alone
_MODULUS = 2**50  # so that sums of hashes fit in 64 bits


def _keys(side: Side) -> pl.DataFrame:
    return pl.DataFrame({str(place): normalize(cells.fill_null("")) for place, cells in enumerate(side.cells)})


def _hashed(column: pl.Expr, word: pl.Expr) -> pl.Expr:
    return (pl.concat_str(column, word, separator=" ").hash() % _MODULUS).cast(pl.Int64)


class Patterns:
    """What is read from the cells is kept, since answers do not change it."""

    def __init__(self, found: Inspection) -> None:
        self._names, self._is_join = [cells.name for cells in found.sides[0].cells], found.job == "join"
        self._sides = found.sides

    @cached_property
    def _left(self) -> pl.DataFrame:
        return _keys(self._sides[0])

    @cached_property
    def _right(self) -> pl.DataFrame:
        return _keys(self._sides[1]) if self._is_join else self._left

    def pairs(self, found: Inspection) -> pl.DataFrame:
        """The open pairs, as `listed_pairs` with a `label` for each group. Those that hide most errors come first."""
        asked = self._labelled(found.questions)
        pairs = asked.select(found.questions.columns).drop("rows")
        if not self._is_join:
            pairs = pl.concat([pairs, self._unasked(asked, found)], how="diagonal_relaxed")
        pairs = pairs.filter(pl.len().over("label") >= LEAST_PAIRS)
        worth = pl.col("error").sum().over("label"), pl.len().over("label")
        pairs = pairs.sort(*worth, "label", "score", "left", "right", descending=True, nulls_last=True)
        return pairs.with_columns(group=pl.col("label").rle_id())

    def _labelled(self, questions: pl.DataFrame) -> pl.DataFrame:
        ours, theirs = self._left[questions["left"]], self._right[questions["right"]]
        cells = pl.concat(
            pl.DataFrame({"a": ours[key], "b": theirs[key]})
            .with_row_index("pair")
            .with_columns(column=pl.lit(key), name=pl.lit(f"“{name}”"))
            for key, name in zip(ours.columns, self._names, strict=True)
        ).filter(pl.col("a") != pl.col("b"))
        differing = cells.group_by("pair").agg(pl.first("a", "b", "column"), "name")
        a, b, columns = pl.col("a"), pl.col("b"), pl.col("name").list.len()
        only = [
            own.str.extract_all(r"\S+").list.set_difference(other.str.extract_all(r"\S+")).list.sort()
            for own, other in ((a, b), (b, a))
        ]
        more, fewer = pl.col("more"), pl.col("fewer")
        is_turned = only[0].list.join(" ") < only[1].list.join(" ")
        differing = differing.with_columns(
            more=pl.when(is_turned).then(only[1]).otherwise(only[0]),
            fewer=pl.when(is_turned).then(only[0]).otherwise(only[1]),
        )

        how = (
            pl.when(columns > 1)
            .then(None)
            .when((a == "") | (b == ""))
            .then(pl.lit("a blank"))
            .when(a.str.replace_all(" ", "") == b.str.replace_all(" ", ""))
            .then(pl.lit("spaces"))
            .when(more.list.len() == 0)
            .then(pl.lit("the order of words"))
            .when(pl.max_horizontal(more.list.len(), fewer.list.len()) > MOST_WORDS)
            .then(None)
            .when(fewer.list.len() == 0)
            .then(pl.format("“{}”", more.list.join(" ")))
            .otherwise(pl.format("“{}” for “{}”", more.list.join(" "), fewer.list.join(" ")))
        )
        where = "in " + pl.col("name").list.join(" and ")
        label = "by " + how
        if len(self._names) > 1:
            differing = differing.with_columns(label=label + " " + where)
            is_common = pl.col("label").is_not_null() & (pl.len().over("label") >= LEAST_PAIRS)
            how = pl.when(is_common).then(how)
            label = (
                pl.when(is_common).then("label").when(columns <= min(MOST_COLUMNS, len(self._names) - 1)).then(where)
            )
        differing = differing.select("pair", "column", more, fewer, kind=label, by_words=how.str.starts_with("“"))
        asked = questions.with_row_index("pair").join(differing, "pair", "left", maintain_order="left")
        kind = pl.when(pl.col("column").is_null()).then(pl.lit("in case, accents or punctuation")).otherwise("kind")
        return asked.with_columns(label="Differ only " + kind).drop_nulls("label")

    @cached_property
    def _records(self) -> tuple[np.ndarray, pl.DataFrame]:
        """For each row, the first with the same words; and each word of those rows, with their hashes' `total`."""
        rows = self._left.with_row_index("row").with_columns(pl.col("row").cast(pl.Int64))
        first = rows.select(pl.col("row").first().over(self._left.columns)).to_series()
        words = (
            rows.filter(pl.col("row") == first)
            .unpivot(index="row", variable_name="column")
            .with_columns(pl.col("value").str.extract_all(r"\S+").list.unique())
            .filter(pl.col("value").list.len() > 0)
            .explode("value")
            .select("row", word=_hashed(pl.col("column"), pl.col("value")))
        )
        return first.to_numpy(), words.with_columns(total=pl.col("word").sum().over("row"))

    def _unasked(self, asked: pl.DataFrame, found: Inspection) -> pl.DataFrame:
        """The other pairs that differ by the same words, whatever their score, unless answers have settled them."""
        first, words = self._records
        kinds = asked.filter("by_words").unique("label").select("label", "column", "more", "fewer")
        word = _hashed(pl.col("column"), pl.col("value"))
        swaps = pl.concat(
            kinds.filter(pl.col(name).list.len() > 0)
            .select("label", "column", value=name)
            .explode("value")
            .select("label", word=word, change=sign * word)
            for name, sign in (("more", -1), ("fewer", 1))
        )
        swaps = swaps.group_by("label").agg(pl.first("word"), pl.sum("change"))
        pairs = (
            words.join(swaps, "word")
            .select("label", left="row", total=pl.col("total") + pl.col("change"))
            .join(words.select("total", right="row").unique(), "total")
        )
        left, right = pairs["left"].to_numpy(), pairs["right"].to_numpy()
        ours, theirs, is_same = found.decisions.applied
        chain = components(first[ours[is_same]], first[theirs[is_same]], len(first))[first]
        ends = (np.append(own, asked[name]) for own, name in ((ours, "left"), (theirs, "right")))
        is_open = ~np.isin(unordered(chain[left], chain[right]), unordered(*(chain[rows] for rows in ends)))
        is_merged = found.outcomes[left] == found.outcomes[right]
        listed = listed_pairs(left, left, right, np.zeros(len(left)), is_merged, label=pairs["label"])
        return listed.with_columns(score=None).filter(is_open & (chain[left] != chain[right]))
