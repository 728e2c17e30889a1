"""What `compare_documents` returns, and how its tables and summary are put together."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from strsim.documents import exclusions
from strsim.documents.boxes import LEFT, PAIR, RIGHT, covered
from strsim.documents.collection import Collection
from strsim.documents.common_text import CommonText, common_table
from strsim.documents.passages import KINDS, PASSAGE, SIDE, Passages
from strsim.documents.ranges import character_ranges, split_at_gaps
from strsim.documents.shared_text import SharedText
from strsim.documents.similarity import jaccard_and_cosine
from strsim.documents.words import Words, disguises
from strsim.runtime.arrays import Bools, Ints
from strsim.wording import counted, listed, quoted

MOST_COMMON_SAID = 3


@dataclass(frozen=True)
class DocumentResult:
    """`table` has a row for each pair that shares text, most alike first, and `passages` says where."""

    table: pl.DataFrame
    passages: pl.DataFrame
    summary: str
    notes: list[str]
    warnings: list[str]
    aliases: dict[str, str]  # under `anonymize`, what each name became
    common: pl.DataFrame  # the texts that many documents have: `documents`, `words`, `source` and `text`
    _collection: Collection = field(repr=False)
    _pairs: pl.DataFrame = field(repr=False)  # the table's documents by position
    _left_out: dict[int, Ints] = field(repr=False)


def document_result(
    collection: Collection,
    whole: Words,
    removed: Bools | None,
    shared: SharedText,
    common: CommonText,
    min_share: float,
    shortest: int,
) -> DocumentResult:
    """`removed` marks the words of `whole` that were left out, if any were to be."""
    notes = [] if removed is None else [f"left out {counted(int(removed.sum()), 'word')} of {len(removed):,}"]
    removed = np.zeros(len(whole.starts), np.bool_) if removed is None else removed
    words, (left, right, found) = whole.without(removed), shared
    totals = np.diff(words.places[words.edges])
    pieces = (found.pieces[found.pieces[:, SIDE] == side] for side in (0, 1))
    added = (covered(words.places, own, found.boxes[own[:, PASSAGE], PAIR], 0, len(left)) for own in pieces)
    shares = [np.minimum(own / totals[side], 1).round(4) for own, side in zip(added, (left, right), strict=True)]
    most = np.maximum(*shares)
    order = np.lexsort((-np.minimum(*shares), -most))
    order = order[((most >= min_share) & (np.bincount(found.boxes[:, PAIR], minlength=len(left)) > 0))[order]]
    passages = _passage_table(words, collection.texts, found, order, np.roll(removed, 1)[~removed])

    left, right, names = left[order], right[order], pl.Series(collection.names, strict=False)
    jaccard, cosine = jaccard_and_cosine(words, left, right)
    pair_names = pl.DataFrame({"left": names.gather(left), "right": names.gather(right)})
    figures = {"left_share": shares[0][order], "right_share": shares[1][order]}
    figures |= {"passages": np.bincount(passages["pair"], minlength=len(left))}
    table = pair_names.hstack(pl.DataFrame(figures | {"jaccard": jaccard.round(4), "cosine": cosine.round(4)}))
    count, first_source = len(collection.texts), collection.first_source
    sources = f" and {counted(count - first_source, 'source')}" if collection.wants_sources else ""
    crowd = common_table(common, words, collection.texts, first_source)
    crowd = crowd.with_columns(source=names.gather(crowd["source"]))
    return DocumentResult(
        table,
        pair_names[passages["pair"]].hstack(passages.drop("pair")),
        f"{counted(table.height, 'pair')} with shared text, among {counted(first_source, 'document')}{sources}",
        [*collection.notes, *notes, *_common_notes(crowd), *_too_short(collection, totals < shortest)],
        [*collection.warnings, *_disguised(collection)],
        collection.aliases,
        crowd,
        collection,
        pl.DataFrame({"left": left, "right": right}),
        {document: _ranges_of(whole, document, removed) for document in range(count if removed.any() else 0)},
    )


def _passage_table(words: Words, texts: list[str], found: Passages, order: Ints, follows_gap: Bools) -> pl.DataFrame:
    boxes, source = split_at_gaps(found.boxes, follows_gap)
    ends = (*character_ranges(words, texts, boxes, LEFT), *character_ranges(words, texts, boxes, RIGHT))
    table = pl.DataFrame(
        dict(zip(("left_start", "left_end", "right_start", "right_end"), ends, strict=True))
    ).with_columns(kind=pl.Series(KINDS).gather(found.kinds[source]), found=boxes[:, PAIR].astype(np.int64))
    ranks = pl.DataFrame({"found": order}).with_row_index("pair")
    return table.join(ranks, on="found").drop("found").sort("pair", "left_start", "right_start", "left_end")


def _ranges_of(words: Words, document: int, marks: Bools) -> Ints:
    own = words.span(document)
    starts, stops = exclusions.stretches(marks[own])
    return np.column_stack([words.starts[own][starts], words.ends[own][stops - 1]])


def _common_notes(crowd: pl.DataFrame) -> list[str]:
    said = [
        f"{count:,} documents share {counted(words, 'word')}, {quoted(' '.join(text.split()))}"
        + ("" if source is None else f", as in {source}")
        for count, words, source, text in crowd.head(MOST_COMMON_SAID).rows()
    ]
    offer = "if that text was given to everyone, --save-template FILE writes it, to check and then give as --template"
    return said + [offer] * crowd["source"].has_nulls()


def _too_short(collection: Collection, marks: Bools) -> list[str]:
    names = [str(collection.names[document]) for document in np.flatnonzero(marks)]
    return [f"too short to hold a passage: {listed(names, 5)}; --min-words lowers the bar"] if names else []


def _disguised(collection: Collection) -> list[str]:
    said = []
    for name, text in zip(collection.names[: collection.first_source], collection.texts, strict=False):
        letters, invisible = disguises(text)
        found = [f"{counted(letters, 'look-alike letter')} from other scripts"] * bool(letters)
        found += [counted(invisible, "invisible character")] * bool(invisible)
        said += [f"{name}: has {' and '.join(found)}"] * bool(found)
    return said
