"""Helpers that several test files share."""

import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
STRSIM = (sys.executable, "-m", "strsim")


def groups(labels):
    """The clusters of two or more, as sorted lists of positions."""
    members = defaultdict(list)
    for position, label in enumerate(labels):
        members[label].append(position)
    return sorted(group for group in members.values() if len(group) > 1)


def mistyped(text, rng, edits, alphabet="abcdefghijklmnopqrstuvwxyz"):
    for _ in range(edits):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(["", rng.choice(alphabet)]) + text[at + rng.randrange(2) :] or alphabet[0]
    return text


def near_copies(rng, count, length, edits, alphabet="abcdefghijklmnopqrstuvwxyz"):
    """Random strings, each followed by damaged copies of itself."""
    originals = ["".join(rng.choices(alphabet, k=rng.randint(*length))) for _ in range(count)]
    return [mistyped(text, rng, rng.randint(0, edits), alphabet) for text in originals for _ in range(3)]
