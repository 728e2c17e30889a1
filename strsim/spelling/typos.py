"""The chance that an unknown word is a mistyping of its first suggestion, and not a right word that the list lacks.

`python -m training.typos` fits the weights.
"""

import re
from collections.abc import Mapping, Set
from functools import cache
from importlib.resources import files

import numpy as np
import polars as pl

from strsim.runtime.arrays import Floats
from strsim.spelling import _rank_kernels as kernels
from strsim.spelling import usage
from strsim.spelling.answers import query_keys
from strsim.spelling.costs import fitted_costs
from strsim.spelling.dictionaries import Dictionary
from strsim.spelling.letters import spell

SHORTEST_PART, COMMON_PART = 3, 3.5  # letters, and uses on the Zipf scale
_ENDING = re.compile(r"(e?s|e?d|e?rs?|ors?|ly|e|e?n|ing|ness|ity|able|ful|less|ish|ism|ist|i[sz]e[ds]?|al|y|est|e?th)$")
_PREFIX = re.compile(r"(un|re|de|non|pre|sub|mis|dis|over|anti|multi|inter|co|in|a|be)")
# The ways in which British and American spelling differ, made the same.
_REGIONAL = ((r"our", "or"), (r"([iy])s(?=[eai])", r"\1z"), (r"([tb])re", r"\1er"), (r"ae|oe", "e"), (r"ence", "ense"))


def features(words: pl.DataFrame, dictionary: Dictionary, used: Set[str]) -> pl.DataFrame:
    """`words` has each `word` with its first `suggestion`, `distance` and `score`. `used` is the text's words."""
    typed, meant = (words[name].str.to_lowercase().to_list() for name in ("word", "suggestion"))
    language = dictionary.language or ("en" if dictionary.vocabulary.is_english else None)
    own, other = usage.zipf(typed, language), usage.zipf([text.split()[-1] for text in meant], language)
    score, length = words["score"].clip(0.01, 0.999).to_numpy(), words["word"].str.len_chars().to_numpy()
    pairs = list(zip(typed, meant, strict=True))
    by_letter, by_sound = _costs(typed, meant, dictionary.vocabulary.is_english)
    return pl.DataFrame(
        {
            "letter_cost": by_letter,
            "sound_cost": by_sound,
            "same_consonants": [_skeleton(a) == _skeleton(b) for a, b in pairs],
            "score": np.log(score / (1 - score)),
            "second_edit": words["distance"].to_numpy() > 1,
            "length": np.log(length),
            "is_short": length < 6,
            "is_seen": own > usage.UNSEEN,
            "use": own,
            "use_of_suggestion": other,
            "nearly_as_used": np.maximum(own - other + 2, 0),
            # A long word has few neighbours, so one that is seen, but far less than its suggestion, is a usual mistake.
            "is_usual_mistake": (length > 5)
            & (own > usage.UNSEEN)
            & (other - own > 1.3)
            & (words["distance"] == 1).to_numpy(),
            "suggestion_in_text": [text in used for text in meant],
            "is_capitalised": [word[0].isupper() for word in words["word"]],
            "suggestion_is_name": words["suggestion"].str.contains(r"^\p{Lu}")
            & ~words["word"].str.contains(r"^\p{Lu}"),
            "same_start": [a[0] == b[0] for a, b in pairs],
            "same_end": [a[-1] == b[-1] for a, b in pairs],
            "is_beginning": [b.startswith(a) for a, b in pairs],
            "same_letters": [sorted(a) == sorted(b) for a, b in pairs],
            "doubling": [_undoubled(a) == _undoubled(b) for a, b in pairs],
            "is_shorter": [len(a) < len(b) for a, b in pairs],
            "is_longer": [len(a) > len(b) for a, b in pairs],
            "is_derived": _is_derived(typed, dictionary),
            "is_compound": _is_compound(typed, dictionary, language),
        }
    ).cast(pl.Float64)


def _costs(typed: list[str], meant: list[str], is_english: bool) -> Floats:
    """How unlikely a mistake each is, by letter and by sound, whatever the other words that it might be."""
    costs, pairs = fitted_costs(is_english), np.zeros((len(typed), 1, 3), np.int32)
    pairs[:, 0, 0] = np.arange(len(typed))
    sides = spell(query_keys(typed)), spell(query_keys(meant))
    found = kernels.features(*sides, np.zeros(len(typed), np.float32), pairs, costs.singles, costs.doubles)
    return np.minimum(found[:, 0, :2].T, 20)


def _skeleton(word: str) -> str:
    return _undoubled(re.sub("[aeiouy]", "", word))


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)


def _is_derived(words: list[str], dictionary: Dictionary) -> list[bool]:
    def stems(word: str) -> list[str]:
        ending, prefix = _ENDING.search(word), _PREFIX.match(word)
        found = [word[: ending.start()], word[: ending.start()] + "e"] if ending else []
        return [stem for stem in found + ([word[prefix.end() :]] if prefix else []) if len(stem) > SHORTEST_PART]

    every = sorted({stem for word in words for stem in stems(word)})
    known = {stem for stem, has in zip(every, dictionary.knows(every), strict=True) if has}
    return [not known.isdisjoint(stems(word)) for word in words]


def _is_compound(words: list[str], dictionary: Dictionary, language: str | None) -> list[bool]:
    def cuts(word: str) -> list[tuple[str, str]]:
        return [(word[:at], word[at:]) for at in range(SHORTEST_PART, min(len(word) - SHORTEST_PART + 1, 30))]

    every = sorted({part for word in words for cut in cuts(word) for part in cut})
    is_listed = dictionary.vocabulary.has(every) & ((usage.zipf(every, language) >= COMMON_PART) | (language is None))
    known = {part for part, has in zip(every, is_listed, strict=True) if has}
    return [any(map(known.issuperset, cuts(word))) for word in words]


def may_be_right(word: str, suggestion: str) -> bool:
    """Whether the change is of a kind that is never made unasked, however likely."""
    typed, meant = word.lower(), suggestion.lower()
    regional = [typed, meant]
    for pattern, plain in _REGIONAL:
        regional = [re.sub(rf"(?<=\w\w){pattern}", plain, text) for text in regional]
    return (
        len(typed) < 3
        or " " in meant
        or typed in (meant, meant.replace("-", ""))
        or regional[0] == regional[1]
        or bool(typed.startswith(meant) and _ENDING.fullmatch(typed[len(meant) :]) and typed[len(meant)] != meant[-1])
        or (meant.isascii() and not typed.isascii())  # a loan word
    )


@cache
def fitted() -> dict[str, Floats]:
    with files("strsim.spelling").joinpath("typos.npz").open("rb") as file, np.load(file) as stored:
        return dict(stored)


def chances(found: pl.DataFrame, weights: Mapping[str, Floats]) -> Floats:
    """From a network with one hidden layer."""
    inputs = (found.to_numpy() - weights["means"]) / weights["scales"]
    odds = np.tanh(inputs @ weights["hidden"] + weights["biases"]) @ weights["output"] + inputs @ weights["linear"]
    return 1 / (1 + np.exp(-odds - weights["bias"]))
