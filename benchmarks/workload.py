"""Write a synthetic table with known duplicates, for measuring speed and scale.

    python -m benchmarks.workload KIND ROWS FOLDER [SEED]

KIND is `names` (one column, about 20 characters), `addresses` (one column, about 45)
or `people` (seven columns). FOLDER gets records.csv (id, ...) and truth.csv (id, entity).
About a third of the rows are damaged copies of another row. The damage is simple, so
these tables say nothing about accuracy on real data.
"""

import csv
import importlib
import itertools
import random
import string
import sys
from collections.abc import Callable
from pathlib import Path

LOCALES = "en_US en_GB en_IE en_IN en_NZ de_DE de_AT fr_FR es_ES es_MX it_IT nl_NL pt_BR pl_PL sv_SE".split()
STREET_KINDS = ["street", "road", "avenue", "lane", "drive", "court", "way", "place"]
TOWN_ENDINGS = ["ton", "ville", "burg", "field", "port", "ford"]
DUPLICATE_SHARE = 1 / 3

Row = dict[str, str]


def name_sampler(attribute: str, rng: random.Random) -> Callable[[], str]:
    """Draw names with a long-tailed frequency, as in a real register."""
    names: set[str] = set()
    for locale in LOCALES:
        provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
        names.update(name.lower() for name in getattr(provider, attribute))
    ranked = sorted(name for name in names if name.isascii() and name.isalpha())
    rng.shuffle(ranked)
    weights = list(itertools.accumulate(1 / (rank + 50) for rank in range(len(ranked))))
    return lambda: rng.choices(ranked, cum_weights=weights)[0]


def row_makers(rng: random.Random) -> dict[str, Callable[[], Row]]:
    given, family = name_sampler("first_names", rng), name_sampler("last_names", rng)

    def street() -> str:
        return f"{rng.randint(1, 999)} {family()} {rng.choice(STREET_KINDS)}"

    def town() -> str:
        return family() + rng.choice(TOWN_ENDINGS)

    def postcode() -> str:
        return f"{rng.randrange(100_000):05}"

    def person() -> Row:
        first, last = given(), family()
        return {
            "first_name": first,
            "last_name": last,
            "born": f"{rng.randint(1930, 2005)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            "street": street(),
            "town": town(),
            "postcode": postcode(),
            "email": f"{first[0]}.{last}{rng.randrange(100)}@example.org",
        }

    return {
        "names": lambda: {"name": f"{given()} {given()} {family()}"},
        "addresses": lambda: {"address": f"{street()} {town()} {family()} {postcode()}"},
        "people": person,
    }


def mistype(text: str, rng: random.Random) -> str:
    """Insert, drop, replace or swap one character."""
    if len(text) < 3:
        return text
    at = rng.randrange(1, len(text) - 1)
    key = rng.choice(string.digits if text[at].isdigit() else string.ascii_lowercase)
    middle = rng.choice([key + text[at : at + 2], text[at + 1], key + text[at + 1], text[at + 1] + text[at]])
    return " ".join((text[:at] + middle + text[at + 2 :]).split())


def damage(row: Row, rng: random.Random) -> Row:
    copy = dict(row)
    for column in rng.choices(list(row), k=rng.randint(1, 2 if len(row) == 1 else 4)):
        blank = len(row) > 1 and rng.random() < 0.25
        copy[column] = "" if blank else mistype(copy[column], rng)
    return copy


def make_rows(kind: str, count: int, seed: int = 1) -> list[tuple[int, Row]]:
    """Each row with its entity."""
    rng = random.Random(seed)
    make = row_makers(rng)[kind]
    originals = [make() for _ in range(round(count * (1 - DUPLICATE_SHARE)))]
    copied = rng.choices(range(len(originals)), k=count - len(originals))
    rows = list(enumerate(originals)) + [(at, damage(originals[at], rng)) for at in copied]
    rng.shuffle(rows)
    return rows


def column(kind: str, count: int, seed: int = 1) -> list[str]:
    return [value for _, row in make_rows(kind, count, seed) for value in row.values()]


def write(kind: str, count: int, folder: Path, seed: int = 1) -> Path:
    rows = make_rows(kind, count, seed)
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "records.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", *rows[0][1]])
        writer.writerows([at, *row.values()] for at, (_, row) in enumerate(rows))
    with open(folder / "truth.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", "entity"])
        writer.writerows([at, entity] for at, (entity, _) in enumerate(rows))
    return folder / "records.csv"


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    write(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]) if sys.argv[4:] else 1)
