"""Each document's shared words, counted once, and each credited to one other document."""

from typing import NamedTuple

import numpy as np
import polars as pl

from strsim.documents._edge_kernels import credit
from strsim.documents.boxes import PAIR
from strsim.documents.passages import PASSAGE, SIDE
from strsim.documents.shared_text import SharedText
from strsim.documents.words import Words
from strsim.runtime.arrays import Bools, Floats, Ints, offsets_of, pair_codes, run_starts, split_codes

MAIN_SOURCES = 3
NOBODY = -1
STRAY = 40  # a width


class Credits(NamedTuple):
    other: Ints  # for each word, the document that it is credited to
    shared: Floats  # [side, pair]: the width that matches
    is_explained: Bools  # for each pair: two classmates who have little in common beyond what the sources have


def _merged(starts: Ints, stops: Ints, labels: Ints) -> tuple[Ints, Ints, Ints]:
    """The same words, with each label's pieces cut so that none overlap."""
    order = np.argsort(pair_codes(labels, starts))
    starts, stops, labels = starts[order], stops[order], labels[order]
    reached = split_codes(np.maximum.accumulate(pair_codes(labels, stops)))[1]
    starts = np.where(run_starts(labels), starts, np.maximum(starts, np.roll(reached, 1)))
    return starts, np.maximum(starts, stops), labels


def credits_of(words: Words, shared: SharedText, first_source: int, shortest: int) -> Credits:
    """Sources come before classmates, and among each the one that shares most."""
    (left, right, (boxes, _, pieces)), count = shared, len(shared.left)
    starts, stops, labels = _merged(
        pieces[:, 0], pieces[:, 1], boxes[pieces[:, PASSAGE], PAIR] + count * pieces[:, SIDE]
    )

    def widths(places: Ints) -> Floats:
        return np.bincount(labels, places[stops] - places[starts], 2 * count).astype(np.float64)

    whole, others = widths(words.places), np.append(right, left).astype(np.int32)
    ranks = np.argsort(np.lexsort((others, -whole, others < first_source)))
    order, credited = np.argsort(ranks[labels], kind="stable"), np.full(len(words.starts), NOBODY, np.int32)
    credit(starts[order], stops[order], others[labels[order]], credited)
    # A few stray words that only one more document has would name it for nothing.
    is_credited = np.flatnonzero(credited != NOBODY)
    owners = np.searchsorted(words.edges, is_credited, "right")
    _, pairs = np.unique(pair_codes(owners, credited[is_credited]), return_inverse=True)
    added = np.bincount(pairs, words.widths[is_credited])[pairs]
    in_all = np.bincount(owners, words.widths[is_credited])[owners]
    credited[is_credited[(added < min(shortest / 2, STRAY)) & (2 * added < in_all)]] = NOBODY
    unsourced = widths(offsets_of(words.widths * (credited < first_source))).reshape(2, -1).min(axis=0)
    is_explained = (right < first_source) & (unsourced < np.minimum(shortest, whole.reshape(2, -1).min(axis=0)) / 2)
    return Credits(credited, whole.reshape(2, -1), is_explained)


def credited_shares(words: Words, credited: Ints, first_source: int) -> pl.DataFrame:
    """`document`, `other` and `share`: by document, sources first, and then the largest first."""
    sizes, totals = np.diff(words.edges), np.diff(words.places[words.edges])
    table = pl.DataFrame(
        {"document": np.repeat(np.arange(len(sizes)), sizes), "other": credited, "width": words.widths}
    )
    table = table.filter(pl.col("other") != NOBODY, pl.col("document") < first_source)
    table = table.group_by("document", "other").agg(pl.col("width").cast(pl.Int64).sum())
    table = table.with_columns(share=table["width"] / totals[table["document"]])
    return table.sort("document", pl.col("other") < first_source, -pl.col("share"), "other").drop("width")


def totals_table(shares: pl.DataFrame, labels: pl.Series, word_counts: Ints) -> pl.DataFrame:
    """A row for each document that is no source, by its position, with the greatest share first."""
    share, is_source = pl.col("share"), pl.col("other") >= len(word_counts)
    said = pl.format("{} ({}%)", "label", (100 * share).round().cast(pl.Int64))
    found = (
        shares.with_columns(label=labels.cast(pl.String).gather(shares["other"]))
        .group_by("document", maintain_order=True)
        .agg(
            share.sum(),
            source_share=share.filter(is_source).sum(),
            classmate_share=share.filter(~is_source).sum(),
            main_sources=said.filter((share >= 0.005) | (share == share.max())).head(MAIN_SOURCES).str.join("; "),
        )
    )
    every = pl.DataFrame({"document": np.arange(len(word_counts)), "words": word_counts}).join(
        found, "document", "left"
    )
    every = every.with_columns(pl.col("share", "source_share", "classmate_share").fill_null(0).round(4))
    return every.sort(-share, "document").select(*found.columns, "words")
