"""Finds the candidate pairs of documents, and aligns each pair."""

from typing import NamedTuple

import numpy as np

from strsim import limits
from strsim.documents._seed_kernels import FULL_GROUP
from strsim.documents.boxes import LEFT, PAIR, RIGHT, widths
from strsim.documents.common_text import CommonText, with_variants_apart
from strsim.documents.passages import PASSAGE, SIDE, SUMMARY, VERBATIM, Class, Passages, find_passages
from strsim.documents.seeds import SeedIndex
from strsim.documents.words import Words
from strsim.runtime.arrays import Bools, Groups, Ints, batches, pair_codes, split_codes
from strsim.runtime.threads import run_chunks

WORDS_PER_CHUNK = 400_000
ADVICE = "name the text that they all share with --template"


class SharedText(NamedTuple):
    left: Ints  # the two documents of each candidate pair
    right: Ints
    passages: Passages

    @classmethod
    def joined(cls, first: "SharedText", second: "SharedText") -> "SharedText":
        passages = Passages.joined([first.passages, second.passages])
        passages.boxes[len(first.passages.boxes) :, PAIR] += len(first.left)
        return cls(np.append(first.left, second.left), np.append(first.right, second.right), passages)


class Scope(NamedTuple):
    first_source: int
    only_against: bool
    shortest: int  # a width
    workers: int | None
    authors: Ints
    candidates: tuple[Ints, Ints] | None = None  # the pairs to align, if they are known already

    def allows(self, left: Ints, right: Ints) -> Bools:
        is_wanted = (left < right) & (left < self.first_source) & (right >= self.first_source * self.only_against)
        return is_wanted & (self.authors[left] != self.authors[right])


def shared_passages(words: Words, common: CommonText, scope: Scope) -> SharedText:
    """Text that very many documents have is aligned once, and its passages are then copied to each pair."""
    if scope.candidates is not None:
        return _aligned(words, common.stock, SeedIndex(words), *scope.candidates, scope)
    if common.largest_group <= FULL_GROUP:
        index = SeedIndex(words)
        left, right = index.likely_pairs(scope.first_source, scope.first_source * scope.only_against, scope.shortest)
        allowed = scope.allows(left, right)
        return _aligned(words, common.stock, index, left[allowed], right[allowed], scope)
    apart, variants = with_variants_apart(words, common), len(common.examples)
    index, wider = SeedIndex(apart), scope._replace(first_source=variants + scope.first_source)
    left, right = index.likely_pairs(wider.first_source, 0, scope.shortest)
    has_variant = left < variants
    through = _aligned(
        apart, np.full(len(apart.starts), 2, np.int8), index, left[has_variant], right[has_variant], wider
    )
    del index
    # A pair that shares other text too is aligned whole, so that its passages are not cut where common text starts.
    left, right = left[~has_variant] - variants, right[~has_variant] - variants
    allowed = scope.allows(left, right)
    direct = _aligned(words, common.stock, SeedIndex(words), left[allowed], right[allowed], scope)
    copied = _copied(words, apart, common, through, scope)
    is_left_over = ~np.isin(pair_codes(copied.left, copied.right), pair_codes(direct.left, direct.right))
    extra = copied.passages.where(np.flatnonzero(is_left_over[copied.passages.boxes[:, PAIR]]))
    return SharedText.joined(direct, copied._replace(passages=extra))


def _aligned(words: Words, stock: Ints, index: SeedIndex, left: Ints, right: Ints, scope: Scope) -> SharedText:
    limits.check_pair_count(len(left) * 4, ADVICE)
    usual = Class.of(words, stock)

    def align(part: slice) -> Passages:
        matches = index.matches(left[part], right[part])
        found = find_passages(words, usual, matches, (left[part], right[part]), scope.shortest, scope.first_source)
        found.boxes[:, PAIR] += part.start
        return found

    sizes = np.diff(words.edges)
    parts = list(batches(sizes[left] + sizes[right], WORDS_PER_CHUNK))
    return SharedText(left, right, Passages.joined(list(run_chunks(align, parts, scope.workers, "Aligning"))))


def _copied(words: Words, apart: Words, common: CommonText, through: SharedText, scope: Scope) -> SharedText:
    """From passages of the variants to passages of each document that has them."""
    count, variants = len(words.edges) - 1, np.arange(len(common.examples))
    whole = np.column_stack([*[apart.edges[variants], apart.edges[variants + 1]] * 2, variants]).astype(np.int32)
    found = Passages.joined([through.passages, Passages.whole(whole, np.full(len(whole), VERBATIM))])
    pairs = through.passages.boxes[:, PAIR]
    ends = np.append(through.left[pairs], variants), np.append(through.right[pairs], variants)

    # A place is a stretch, or a whole document. `shifts` leads from the words of `apart` to those of `words`.
    labels = np.append(common.variants, len(variants) + np.arange(count))
    documents = np.append(common.documents, np.arange(count))
    shifts = np.append(common.starts, words.edges[:-1]) - apart.edges[labels]
    places = Groups(labels)
    limits.check_pair_count(2 * float(places.sizes[ends[0]] @ places.sizes[ends[1]]), ADVICE)
    a, b, source = places.pairs_across(ends[0], places, ends[1])
    is_turned = documents[a] > documents[b]
    left, right = np.minimum(documents[a], documents[b]), np.maximum(documents[a], documents[b])
    is_summarised = widths(apart.places, found.boxes, LEFT) < widths(apart.places, found.boxes, RIGHT)
    by_source = (found.kinds[source] == SUMMARY) & (
        documents[np.where(is_summarised[source], a, b)] >= scope.first_source
    )
    kept = scope.allows(left, right) & ~(is_turned & (labels[a] == labels[b])) & ~by_source
    boxes, kinds, pieces = found.where(source[kept])
    moves, is_turned = np.column_stack([shifts[a[kept]], shifts[b[kept]]]).astype(np.int32), is_turned[kept]
    boxes[:, :PAIR] += moves.repeat(2, axis=1)
    pieces[:, :2] += moves[pieces[:, PASSAGE], pieces[:, SIDE], None]
    boxes[is_turned, :PAIR] = boxes[is_turned][:, [2, 3, 0, 1]]
    pieces[:, SIDE] ^= is_turned[pieces[:, PASSAGE]]
    codes, boxes[:, PAIR] = np.unique(pair_codes(left[kept], right[kept]), return_inverse=True)
    return SharedText(*split_codes(codes), Passages(boxes, kinds, pieces))
