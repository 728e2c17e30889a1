"""What can go wrong. Each message names the cause and what to try."""

from collections.abc import Collection
from difflib import get_close_matches

from strsim.wording import listed, quoted


class StrsimError(Exception):
    """The base of every error that strsim raises on purpose."""


class InputError(StrsimError, ValueError):
    """The data cannot be used as it is."""


class OptionError(StrsimError, ValueError):
    """An option is out of range, unknown, or at odds with another."""


class LimitError(InputError):
    """The job is past a stated limit."""


def likely_fix(typed: str, choices: Collection[str]) -> str:
    """The end of a message about an unknown name.

    >>> likely_fix("nmae", ["name", "town"])
    'did you mean "name"?'
    >>> likely_fix("zip", ["name", "town"])
    'choose from "name", "town"'
    """
    by_folded = {choice.casefold(): choice for choice in choices}
    if closest := get_close_matches(typed.casefold(), by_folded, n=1):
        return f"did you mean {quoted(by_folded[closest[0]])}?"
    return f"choose from {listed(choices)}"


def check_choice(option: str, typed: str, choices: Collection[str]) -> None:
    if typed not in choices:
        raise OptionError(f'unknown {option} "{typed}"; {likely_fix(str(typed), choices)}')


def missing_extra(need: str, extra: str) -> StrsimError:
    return StrsimError(f'{need}; in a clone of strsim, install it with: pip install ".[{extra}]"')
