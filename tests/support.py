"""Helpers that several test files share."""

import re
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


def invented_people(rng, count, copies):
    """Records of `count` people, then `copies` damaged copies; and each row's person."""

    def word():
        return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(rng.randint(3, 4)))

    towns = [word() for _ in range(25)]
    people = [
        {
            "name": f"{word()} {word()}",
            "street": f"{rng.randint(1, 300)} {word()} road",
            "town": rng.choice(towns),
            "born": f"{rng.randint(1940, 2000)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
        }
        for _ in range(count)
    ]
    owners = [*range(count), *rng.choices(range(count), k=copies)]
    for owner in owners[count:]:
        damaged = rng.choice(list(people[0]))
        people.append(people[owner] | {damaged: rng.choice(["", mistyped(people[owner][damaged], rng, 1)])})
    return people, owners


def prose(rng, words, letters="abcdefghijklmnopqrstuvwxyz"):
    """Sentences of invented words, which no other text shares."""
    made = ["".join(rng.choices(letters, k=rng.randint(2, 9))) + rng.choice(["."] + [""] * 11) for _ in range(words)]
    return " ".join(made).rstrip(".") + "."


def examples(page):
    """The language and the code of each block that is meant to be run."""
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


PROGRAM = """
def tally(lines, width):
    counts, longest = {}, ""
    for line in lines:
        for word in line.lower().split():
            counts[word] = counts.get(word, 0) + 1
            longest = max(longest, word, key=len)
    return sorted(counts.items())[:width], longest


def spread(values):
    mean = sum(values) / len(values)
    while values and values[-1] > 3 * mean:
        values.pop()
    return (sum((value - mean) ** 2 for value in values) / len(values)) ** 0.5
"""


def renamed(program):
    """With other names, a comment, another indent, and the functions in another order."""
    for number, name in enumerate("tally lines width counts longest line word spread values mean value".split()):
        program = re.sub(rf"\b{name}\b", f"v{number}", program)
    return "\n\n\n# all my own work\n".join(program.replace("    ", "\t").split("\n\n\n")[::-1])
