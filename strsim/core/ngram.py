"""Measures on the sets of character n-grams of two strings."""

from strsim.errors import OptionError


def check_gram_size(n: int) -> None:
    if n < 1:
        raise OptionError(f"the n-gram size must be 1 or more, not {n}; 2 suits names and 3 longer text")


def ngrams(text: str, n: int) -> set[str]:
    """A string shorter than n is its own only gram."""
    check_gram_size(n)
    return {text[start : start + n] for start in range(max(len(text) - n + 1, 1))}


def jaccard(a: str, b: str, *, n: int = 2) -> float:
    """The n-grams that both strings have, as a share of those that either has.

    >>> jaccard("night", "nacht") == 1 / 7
    True
    """
    first, second = ngrams(a, n), ngrams(b, n)
    return len(first & second) / len(first | second)
