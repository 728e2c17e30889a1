"""The lists of the live page under one result, a page at a time."""

from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from strsim.records.inputs.row_ids import spreadsheet_safe
from strsim.records.review.inspection import Inspection, listed_pairs
from strsim.records.review.patterns import Patterns
from strsim.reports.cards import ALONE, both_sides, cards_of, numbered_lines, rows_of, some_lines
from strsim.reports.live.searching import Searchable

NAMES = ("questions", "taken", "misses", "values", "search")
SAMPLE = 8  # pairs of a group of like cases


class Lists:
    def __init__(self, found: Inspection, texts: list[Searchable], patterns: Patterns) -> None:
        self.found, self._texts, self._patterns = found, texts, patterns

    def page(self, name: str, query: str, start: int, count: int) -> dict[str, Any]:
        pairs, more = self._pairs(name, query)
        place = pairs["group"].rle_id()
        shown = some_lines(numbered_lines(self.found, pairs.filter(place.is_between(start, start + count, "left"))))
        return self._drawn(shown) | more | {"inAll": place.n_unique()}

    def lines(self, name: str, query: str, group: int, start: int, count: int) -> dict[str, Any]:
        """More of one card."""
        pairs = numbered_lines(self.found, self._pairs(name, query)[0].filter(group=group))
        return self._drawn(some_lines(pairs, start, count))

    def _drawn(self, pairs: pl.DataFrame) -> dict[str, Any]:
        others = pairs.filter(~pl.col("is_copy"))["right"]
        return {"cards": cards_of(self.found, pairs), "rows": both_sides(self.found, pairs["left"], others)}

    def _pairs(self, name: str, query: str) -> tuple[pl.DataFrame, dict[str, int]]:
        if name == "values":
            return self._values, {}
        if name != "search":
            return getattr(self.found, name), {}
        rows, misses = self._texts[0].holding(query), self.found.misses
        rank = np.full(len(self._texts[0].texts), np.inf)
        rank[rows] = np.arange(len(rows))
        pairs = pl.concat([self._everything, misses.with_columns(group=-1 - pl.col("group"))], how="vertical_relaxed")
        others = rank[pairs["right"]] if self.found.job == "dedupe" else np.full(pairs.height, np.inf)
        pairs = pairs.with_columns(other=others, best=np.minimum(rank[pairs["left"]], others))
        pairs = pairs.with_columns(pl.col("best").min().over("group")).filter(pl.col("best").is_finite())
        return pairs.sort(pl.col("group") < 0, "best", "group", "other", maintain_order=True), {"found": len(rows)}

    @cached_property
    def _everything(self) -> pl.DataFrame:
        """The clusters or matches, and a card of its own for each row that is on no other."""
        found, rows = self.found, np.arange(len(self.found.sides[0].ids))
        if found.job == "join":
            is_listed = np.isin(rows, np.append(found.taken["left"], found.misses["left"]))
        else:
            is_listed = np.isin(found.outcomes, found.taken["group"])
        alone = rows[~is_listed]
        more = {"label": found.describe(alone), "count": pl.lit(0), "size": (alone < found.totals["rows"]) * 1}
        singles = listed_pairs(len(rows) + alone, alone, alone, np.zeros(len(alone)), alone < 0, **more)
        return pl.concat([found.taken, singles.with_columns(source=ALONE)], how="vertical_relaxed")

    @cached_property
    def _values(self) -> pl.DataFrame:
        """Every cluster of one column, with most rows first."""
        assert self.found.spellings is not None
        spelling = self.found.spellings.gather(self._everything["left"]).fill_null("")
        pairs = self._everything.with_columns(key=spelling.str.strip_chars().str.to_lowercase())
        pairs = pairs.filter(pl.col("key") != "", pl.col("size") > 0)
        return pairs.sort(-pl.col("size"), "key", "group", -pl.col("count"), maintain_order=True)

    @cached_property
    def _like_cases(self) -> pl.DataFrame:
        return self._patterns.pairs(self.found)

    def like_cases(self, start: int, count: int) -> dict[str, Any]:
        """Each group has the ids of all its pairs, and the rows of a sample from its best score to its worst."""
        pairs, (ours, theirs) = self._like_cases, self.found.sides
        cards, sampled = [], [pairs.clear()]
        for group in pairs.filter(pl.col("group").is_between(start, start + count, "left")).partition_by("group"):
            ids = spreadsheet_safe(ours.ids.gather(group["left"])), spreadsheet_safe(theirs.ids.gather(group["right"]))
            listed = group.select(ids[0].alias("a"), ids[1].alias("b"), "chosen", pl.col("score").round(4))
            sample = np.unique(np.linspace(0, group.height - 1, SAMPLE).round().astype(np.int64))
            cards.append({"label": group["label"][0], "pairs": listed.rows(), "sample": sample.tolist()})
            sampled.append(group[sample])
        shown = pl.concat(sampled)
        rows = both_sides(self.found, shown["left"], shown["right"])
        return {"cards": cards, "rows": rows, "inAll": pairs["group"].n_unique()}

    def partners(self, row: int, query: str, count: int) -> dict[str, Any]:
        """The rows that one row could be matched to, most alike first."""
        found, texts = self.found, self._texts[-1]
        rows = texts.holding(query)
        is_close = not len(rows)
        rows = np.sort(texts.resembling(query) if is_close else rows)
        if found.job == "dedupe":
            rows = rows[found.outcomes[rows] != found.outcomes[row]]
            rows = rows[texts.texts.gather(rows).is_first_distinct().to_numpy()]
        best = texts.most_like(self._texts[0].texts[row], rows)[:count]
        rows_shown = rows_of(found, len(self._texts) - 1, best)
        shown = [{}, rows_shown] if found.job == "join" else [rows_shown]
        return {"best": best.tolist(), "rows": shown, "inAll": len(rows), "isClose": is_close}
