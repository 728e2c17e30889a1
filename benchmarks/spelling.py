"""`suggest` beside aspell and symspellpy: queries a second on one core, with five suggestions each.

Loading is left out for all three. aspell uses its own English dictionary, and the other two words-en.txt.
"""

import random
import subprocess
import tempfile
from pathlib import Path

from symspellpy import SymSpell, Verbosity

import strsim
from benchmarks.labelled import data_parser, spelling_sets
from benchmarks.timing import STRSIM, fastest, process


def aspell(queries):
    lines = "".join(f"^{query}\n" for query in queries)
    subprocess.run(["aspell", "-a", "-l", "en"], input=lines, capture_output=True, text=True, check=True)


def race(data):
    path = data / "spelling" / "words-en.txt"
    queries = [typed for code, pairs in spelling_sets(data)[0].values() if code == "en" for typed in pairs["typed"]]
    words, symspell = strsim.WordList.read(path, workers=1), SymSpell()
    symspell.load_dictionary(path, 0, 1)
    jobs = {
        "strsim": lambda: words.suggest_many(queries),
        "strsim, one query a call": lambda: [words.suggest(query) for query in queries],
        "aspell": lambda: aspell(queries),
        "symspellpy": lambda: [symspell.lookup(query, Verbosity.ALL, 2)[:5] for query in queries],
    }
    rates = {
        name: len(queries) / (fastest(job)[0] - (fastest(lambda: aspell([]))[0] if name == "aspell" else 0))
        for name, job in jobs.items()
    }
    for name, rate in rates.items():
        print(f"{name:26} {rate:8,.0f} a second  strsim is {rates['strsim'] / rate:4.1f}x")
    print("one query from the shell  ", process(*STRSIM, "suggest", "-w", path, "recieve", runs=5))


def loading():
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        for count in (250_000, 500_000, 1_000_000):
            words = ("".join(rng.choices("etaoinshrdlcumwfgypb", k=rng.randint(5, 14))) for _ in range(count))
            (path := Path(scratch, "words.txt")).write_text(
                "".join(f"{word} {rng.randint(1, 999)}\n" for word in words)
            )
            print(f"{count:9,} entries         ", process(*STRSIM, "suggest", "-w", path, "recieve", runs=2))


if __name__ == "__main__":
    race(data_parser(__doc__).parse_args().data)
    loading()
