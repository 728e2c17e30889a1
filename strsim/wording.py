"""Small pieces of the messages that people read."""

from collections.abc import Iterable

LONGEST_QUOTE = 60


def counted(count: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "row"), counted(1200, "row"), counted(2, "match", "matches")
    ('1 row', '1,200 rows', '2 matches')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= LONGEST_QUOTE else f'"{text[:LONGEST_QUOTE]}..."'


def listed(names: Iterable[str], most: int = 12) -> str:
    """
    >>> listed("abc", most=2)
    '"a", "b" and 1 more'
    """
    names = list(names)
    return ", ".join(map(quoted, names[:most])) + (f" and {len(names) - most:,} more" if len(names) > most else "")
