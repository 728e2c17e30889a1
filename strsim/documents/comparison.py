"""`strsim.compare_documents`."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from strsim import limits
from strsim.arrays import Bools, Ints, batches
from strsim.documents import leaving_out
from strsim.documents.collection import Collection, Texts, named
from strsim.documents.grouping import LEFT, PAIR, RIGHT
from strsim.documents.likeness import jaccard_and_cosine
from strsim.documents.passages import KINDS, Passages, find_passages
from strsim.documents.ranges import character_ranges, split_at_gaps
from strsim.documents.seeds import SeedIndex
from strsim.documents.words import WORD_WIDTH, Words, cut, disguises
from strsim.errors import InputError, OptionError
from strsim.parallel import run_chunks
from strsim.wording import counted, listed

WORDS_PER_CHUNK = 400_000
FEWEST_WORDS = 5


@dataclass(frozen=True)
class DocumentResult:
    """`table` has a row for each pair that shares text, most alike first, and `passages` says where."""

    table: pl.DataFrame
    passages: pl.DataFrame
    summary: str
    notes: list[str]
    warnings: list[str]
    aliases: dict[str, str]  # under `anonymize`, what each name became
    _collection: Collection = field(repr=False)
    _pairs: pl.DataFrame = field(repr=False)  # the table's documents by position
    _left_out: dict[int, Ints] = field(repr=False)


def compare_documents(
    texts: Texts,
    *,
    against: Texts | None = None,
    only_against: bool = False,
    template: Texts | str | None = None,
    ignore_quotes: bool = False,
    ignore_references: bool = False,
    min_words: int = 20,
    min_share: float = 0,
    anonymize: bool = False,
    workers: int | None = None,
) -> DocumentResult:
    """Find the passages that texts share with each other and with those in `against`."""
    if min_words < FEWEST_WORDS:
        raise OptionError(f"a passage needs at least {FEWEST_WORDS} words, not {min_words}")
    if not 0 <= min_share <= 1:
        raise OptionError(f"the least share runs from 0 to 1, not {min_share:g}; for a tenth, give 0.1")
    if only_against and against is None:
        raise OptionError("there is nothing to compare against; name the sources with --against")
    collection = Collection.of(texts, against, anonymize)
    count, first_source = len(collection.texts), collection.first_source
    if count < 2 or not first_source:
        raise InputError(f"there is nothing to compare: only {counted(count, 'document')} to read")

    if against is not None and count == first_source:
        collection.warnings.append("there is no source to read, so the documents were compared only with each other")

    whole = cut(collection.texts)
    templates = list(named([template] if isinstance(template, str) else template or ()).values())
    removed = _removed(whole, collection.texts, templates, ignore_quotes, ignore_references)
    words = whole.only(~removed) if removed.any() else whole
    left, right, found = _shared(words, first_source, only_against, min_words * WORD_WIDTH, workers)

    totals = np.diff(words.places[words.edges])
    added = (np.bincount(found.boxes[:, PAIR], side, len(left)) for side in found.added.T)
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
    sources = f" and {counted(count - first_source, 'source')}" if against is not None else ""
    notes = (
        [f"left out {counted(int(removed.sum()), 'word')} of {len(removed):,}"]
        if templates or ignore_quotes or ignore_references
        else []
    )
    return DocumentResult(
        table,
        pair_names[passages["pair"]].hstack(passages.drop("pair")),
        f"{counted(table.height, 'pair')} with shared text, among {counted(first_source, 'document')}{sources}",
        [*collection.notes, *notes, *_too_short(collection, totals < min_words * WORD_WIDTH)],
        [*collection.warnings, *_disguised(collection)],
        collection.aliases,
        collection,
        pl.DataFrame({"left": left, "right": right}),
        {document: _ranges_of(whole, document, removed) for document in range(count if removed.any() else 0)},
    )


def _removed(words: Words, texts: list[str], templates: list[str], quotes: bool, references: bool) -> Bools:
    removed = np.zeros(len(words.starts), np.bool_)
    template = leaving_out.Template(templates) if templates else None
    for document, text in enumerate(texts):
        if ranges := (leaving_out.quotations(text) if quotes else []) + (
            leaving_out.references(text) if references else []
        ):
            removed[words.span(document)] = leaving_out.in_ranges(words, document, ranges)
        if template:
            removed[words.span(document)] |= template.found_in(words, document)
    return removed


def _shared(
    words: Words, first_source: int, only_against: bool, shortest: int, workers: int | None
) -> tuple[Ints, Ints, Passages]:
    index = SeedIndex(words)
    left, right = index.likely_pairs(first_source, first_source if only_against else 0, shortest)
    limits.check_pair_count(len(left) * 4, "name the text that they all share with --template")

    def align(part: slice) -> Passages:
        found = find_passages(
            words, index.matches(left[part], right[part]), left[part], right[part], shortest, first_source
        )
        found.boxes[:, PAIR] += part.start
        return found

    sizes = np.diff(words.edges)
    parts = list(run_chunks(align, list(batches(sizes[left] + sizes[right], WORDS_PER_CHUNK)), workers, "Aligning"))
    nothing = Passages(np.empty((0, 5), np.int32), np.empty(0, np.int64), np.empty((0, 2), np.int64))
    return left, right, Passages(*map(np.concatenate, zip(nothing, *parts, strict=True)))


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
    starts, stops = leaving_out.stretches(marks[own])
    return np.column_stack([words.starts[own][starts], words.ends[own][stops - 1]])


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
