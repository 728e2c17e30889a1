"""Fuzzy string matching and deduplication. Names load on first use, so that importing costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from strsim.core.edit import align as align
    from strsim.core.edit import damerau_levenshtein as damerau_levenshtein
    from strsim.core.edit import error_rate as error_rate
    from strsim.core.edit import hamming as hamming
    from strsim.core.edit import lcs as lcs
    from strsim.core.edit import levenshtein as levenshtein
    from strsim.core.edit import osa as osa
    from strsim.core.edit import ratio as ratio
    from strsim.core.edit import weighted_levenshtein as weighted_levenshtein
    from strsim.core.either import cosine as cosine
    from strsim.core.either import manhattan as manhattan
    from strsim.core.either import tanimoto as tanimoto
    from strsim.core.fuzzy import jaro as jaro
    from strsim.core.fuzzy import jaro_winkler as jaro_winkler
    from strsim.core.fuzzy import partial_ratio as partial_ratio
    from strsim.core.fuzzy import token_set as token_set
    from strsim.core.fuzzy import token_sort as token_sort
    from strsim.core.measures import compare as compare
    from strsim.core.molecules import substructure as substructure
    from strsim.core.molecules import superstructure as superstructure
    from strsim.core.sets import dice as dice
    from strsim.core.sets import jaccard as jaccard
    from strsim.core.sets import overlap as overlap
    from strsim.core.sets import subset as subset
    from strsim.core.sets import superset as superset
    from strsim.core.sounds import metaphone as metaphone
    from strsim.core.sounds import soundex as soundex
    from strsim.core.vectors import adjusted_cosine as adjusted_cosine
    from strsim.core.vectors import bray_curtis as bray_curtis
    from strsim.core.vectors import chebyshev as chebyshev
    from strsim.core.vectors import euclidean as euclidean
    from strsim.core.vectors import inner_product as inner_product
    from strsim.core.vectors import minkowski as minkowski
    from strsim.core.vectors import pearson as pearson
    from strsim.core.vectors import spearman as spearman
    from strsim.documents.comparison import DocumentResult as DocumentResult
    from strsim.documents.comparison import compare_documents as compare_documents
    from strsim.errors import InputError as InputError
    from strsim.errors import LimitError as LimitError
    from strsim.errors import OptionError as OptionError
    from strsim.errors import StrsimError as StrsimError
    from strsim.files.documents import read_documents as read_documents
    from strsim.files.reader import read_table as read_table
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
    from strsim.records.scores import matrix as matrix
    from strsim.records.tables import write_table as write_table
    from strsim.reports.writing import write_report as write_report
    from strsim.reports.writing import write_review as write_review
    from strsim.spelling.answers import Suggestion as Suggestion
    from strsim.spelling.word_list import WordList as WordList

_NAMES_BY_MODULE = {
    "core.edit": [
        "osa",
        "damerau_levenshtein",
        "weighted_levenshtein",
        "lcs",
        "error_rate",
        "align",
        "hamming",
        "levenshtein",
        "ratio",
    ],
    "core.measures": ["compare"],
    "errors": ["InputError", "LimitError", "OptionError", "StrsimError"],
    "files.reader": ["read_table"],
    "records.tables": ["write_table"],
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
    "core.fuzzy": ["jaro", "jaro_winkler", "token_sort", "token_set", "partial_ratio"],
    "core.sounds": ["soundex", "metaphone"],
    "core.sets": ["jaccard", "dice", "overlap", "subset", "superset"],
    "core.vectors": [
        "euclidean",
        "chebyshev",
        "minkowski",
        "bray_curtis",
        "inner_product",
        "adjusted_cosine",
        "pearson",
        "spearman",
    ],
    "core.molecules": ["substructure", "superstructure"],
    "core.either": ["cosine", "manhattan", "tanimoto"],
    "records.scores": ["matrix"],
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
