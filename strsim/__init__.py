"""Fuzzy string matching and deduplication. Names load on first use, so that importing costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from strsim.core.edit import hamming as hamming
    from strsim.core.edit import levenshtein as levenshtein
    from strsim.core.edit import ratio as ratio
    from strsim.core.measures import compare as compare
    from strsim.core.ngram import jaccard as jaccard
    from strsim.documents.comparison import DocumentResult as DocumentResult
    from strsim.documents.comparison import compare_documents as compare_documents
    from strsim.errors import InputError as InputError
    from strsim.errors import LimitError as LimitError
    from strsim.errors import OptionError as OptionError
    from strsim.errors import StrsimError as StrsimError
    from strsim.files.documents import read_documents as read_documents
    from strsim.files.reader import read_table as read_table
    from strsim.files.writer import write_table as write_table
    from strsim.records.deduplication import DedupeResult as DedupeResult
    from strsim.records.deduplication import dedupe as dedupe
    from strsim.records.evaluation import Evaluation as Evaluation
    from strsim.records.evaluation import evaluate as evaluate
    from strsim.records.joining import JoinResult as JoinResult
    from strsim.records.joining import join as join
    from strsim.records.lookup import Lookup as Lookup
    from strsim.records.lookup import Match as Match
    from strsim.records.models import save_model as save_model
    from strsim.records.pairing import pairs as pairs
    from strsim.reports.writing import write_report as write_report
    from strsim.reports.writing import write_review as write_review
    from strsim.spelling.answers import Suggestion as Suggestion
    from strsim.spelling.word_list import WordList as WordList

_NAMES_BY_MODULE = {
    "core.edit": ["hamming", "levenshtein", "ratio"],
    "core.measures": ["compare"],
    "core.ngram": ["jaccard"],
    "errors": ["InputError", "LimitError", "OptionError", "StrsimError"],
    "files.reader": ["read_table"],
    "files.writer": ["write_table"],
    "records.deduplication": ["DedupeResult", "dedupe"],
    "records.pairing": ["pairs"],
    "records.joining": ["JoinResult", "join"],
    "records.lookup": ["Lookup", "Match"],
    "records.evaluation": ["Evaluation", "evaluate"],
    "records.models": ["save_model"],
    "reports.writing": ["write_report", "write_review"],
    "spelling.word_list": ["WordList"],
    "spelling.answers": ["Suggestion"],
    "documents.comparison": ["compare_documents", "DocumentResult"],
    "files.documents": ["read_documents"],
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'strsim' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"strsim.{_MODULE_OF[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(_MODULE_OF)
