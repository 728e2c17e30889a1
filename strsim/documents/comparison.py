"""`strsim.compare_documents`."""

from strsim.documents.collection import Collection, Texts, named
from strsim.documents.common_text import common_text
from strsim.documents.exclusions import excluded_words
from strsim.documents.result import DocumentResult, document_result
from strsim.documents.shared_text import Scope, shared_passages
from strsim.documents.words import WORD_WIDTH, tokenize
from strsim.errors import OptionError

FEWEST_WORDS = 5  # a seed is about this long, so no shorter passage can be found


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
    collection, shortest = Collection.of(texts, against, anonymize), min_words * WORD_WIDTH
    words, removed = tokenize(collection.texts), None
    templates = list(named([template] if isinstance(template, str) else template or ()).values())
    if templates or ignore_quotes or ignore_references:
        removed = excluded_words(words, collection.texts, templates, ignore_quotes, ignore_references)
    kept = words.without(removed)
    common = common_text(kept, shortest)
    shared = shared_passages(kept, common, Scope(collection.first_source, only_against, shortest, workers))
    return document_result(collection, words, removed, shared, common, min_share, shortest)
