"""Finds the text that many documents have, such as the question that they all answer."""

from typing import NamedTuple

import numpy as np
import polars as pl

from strsim.documents.seeds import RUN_WIDTH
from strsim.documents.words import Words
from strsim.runtime.arrays import Ints, distinct, joined_ranges, offsets_of, pair_codes, run_starts

MANY = 8  # documents
LEAST_SUPPORT = 0.7  # under this, a group has only a phrase in common
EDIT = 60  # the widest gap within one stretch
MIXER = np.uint64(0x9E3779B97F4A7C15)


class CommonText(NamedTuple):
    """A row for each stretch of a document, in order. Stretches with the same words are one variant."""

    documents: Ints
    starts: Ints  # in words
    stops: Ints
    variants: Ints
    groups: Ints  # variants of one text
    support: Ints  # how many documents have a typical run of its words

    @property
    def examples(self) -> Ints:
        """A stretch of each variant."""
        return np.unique(self.variants, return_index=True)[1]

    @property
    def largest_group(self) -> int:
        return int(np.bincount(distinct(pair_codes(self.groups, self.documents)) >> 32).max(initial=0))


def common_text(words: Words, shortest: int) -> CommonText:
    """`shortest` is a width."""
    count, nothing = len(words.edges) - 1, np.zeros(0, np.int64)
    if count < MANY:
        return CommonText(*[nothing] * 6)
    runs = [words.runs(document, RUN_WIDTH) for document in range(count)]
    sizes = np.array([len(hashes) for hashes, _ in runs])
    hashes = np.concatenate([own for own, _ in runs])
    once = np.sort(np.concatenate([distinct(own) for own, _ in runs]))
    popular = distinct(once[MANY - 1 :][once[MANY - 1 :] == once[: max(len(once) - MANY + 1, 0)]])
    at = np.flatnonzero(pl.Series(hashes).is_in(pl.Series(popular).implode()))
    owners = np.searchsorted(offsets_of(sizes), at, "right") - 1
    firsts = at - offsets_of(sizes)[owners] + words.edges[owners]
    lasts = np.concatenate([own for _, own in runs])[at] + words.edges[owners]

    is_new = run_starts(owners) | (words.places[firsts] - words.places[np.roll(lasts, 1)] > EDIT)
    opening = np.flatnonzero(is_new)
    if not len(opening):
        return CommonText(*[nothing] * 6)
    starts, stops = firsts[opening], np.maximum.reduceat(lasts, opening)
    # A stretch's group is named by its commonest run.
    uses = once.searchsorted(hashes[at], "right") - once.searchsorted(hashes[at])
    groups = np.maximum.reduceat(pair_codes(uses, popular.searchsorted(hashes[at])), opening)
    support = np.add.reduceat(uses, opening) // (np.maximum.reduceat(firsts, opening) - starts + 1)
    kept = words.places[stops] - words.places[starts] >= shortest
    starts, stops, groups = starts[kept], stops[kept], np.unique(groups[kept], return_inverse=True)[1]
    variants = np.unique(_digests(words, starts, stops), return_inverse=True)[1]
    return CommonText(owners[opening][kept], starts, stops, variants, groups, support[kept])


def _digests(words: Words, starts: Ints, stops: Ints) -> Ints:
    at = joined_ranges(starts, stops - starts)
    mixed = pair_codes(at - np.repeat(starts, stops - starts), words.hashes[at]).view(np.uint64) * MIXER
    return np.add.reduceat((mixed ^ mixed >> np.uint64(29)) * MIXER, offsets_of(stops - starts)[:-1])


def with_variants_apart(words: Words, common: CommonText) -> Words:
    """Each variant as a document of its own, then the documents with their common text made to match nothing."""
    starts, stops = common.starts[common.examples], common.stops[common.examples]
    taken = joined_ranges(starts, stops - starts)
    columns = [np.append(column[taken], column) for column in words[:7]]
    hidden = len(taken) + joined_ranges(common.starts, common.stops - common.starts)
    return Words.of(columns, np.append(offsets_of(stops - starts)[:-1], words.edges + len(taken))).hiding(hidden)


def common_table(common: CommonText, words: Words, texts: list[str], first_source: int) -> pl.DataFrame:
    """For each text that many documents have: how many, its commonest wording, and a source that has it, if any."""
    document, is_source = pl.col("document"), pl.col("document") >= first_source
    rows = pl.DataFrame(common._asdict()).rename({"documents": "document"})
    groups = (
        rows.sort(-pl.len().over("variants").cast(pl.Int64), "starts")
        .group_by("groups", maintain_order=True)
        .agg(
            pl.col("document", "starts", "stops", "support").first(),
            count=document.filter(~is_source).n_unique(),
            source=document.filter(is_source).first(),
        )
        .filter(pl.col("count") >= MANY, pl.col("support") >= LEAST_SUPPORT * pl.col("count"))
        .sort("count", descending=True, maintain_order=True)
    )
    ends = groups["document"], words.starts[groups["starts"]], words.ends[groups["stops"].to_numpy() - 1]
    wordings = pl.Series([texts[own][start:end] for own, start, end in zip(*ends, strict=True)], dtype=pl.String)
    return groups.select(documents="count", words=pl.col("stops") - pl.col("starts"), source="source", text=wordings)
