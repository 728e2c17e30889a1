"""Which rows of a training set hold a test item: `docs --only-against` beside a plain set of 13-word runs.

Words follow Zipf's law. One row in 200 holds an item, with none, a twentieth, a tenth or a fifth of its words changed.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.timing import STRSIM, process

RUN, ROW_WORDS, ITEM_WORDS, EVERY = 13, 300, (25, 70), 200
CHANGED = (0, 0.05, 0.1, 0.2)
ROWS_AT_ONCE = 10_000


def write(rows, items, train, test):
    """Returns the rows that hold an item, with the share of its words that were changed."""
    rng, letters = np.random.default_rng(1), np.array(list("etaoinshrdlcumwfgypb"))
    lexicon = pl.Series("".join(rng.choice(letters, int(2 + np.log(rank + 1) * 0.6))) for rank in range(50_000))
    urn = np.repeat(np.arange(len(lexicon), dtype=np.uint32), 300_000 // np.arange(3, len(lexicon) + 3))

    def words(*shape):
        return urn[rng.integers(len(urn), size=shape)]

    held = [words(rng.integers(*ITEM_WORDS)) for _ in range(items)]
    pl.DataFrame({"id": range(items), "text": [" ".join(lexicon[own]) for own in held]}).write_ndjson(test)
    with open(train, "wb") as file:
        for first in range(0, rows, ROWS_AT_ONCE):
            block = words(min(ROWS_AT_ONCE, rows - first), ROW_WORDS)
            for row in range(0, len(block), EVERY):
                item, start = held[rng.integers(items)].copy(), rng.integers(ROW_WORDS - ITEM_WORDS[1])
                share = CHANGED[(first + row) // EVERY % len(CHANGED)]
                changed = rng.choice(len(item), round(share * len(item)), replace=False)
                item[changed] = words(len(changed))
                block[row, start : start + len(item)] = item
            texts = lexicon.gather(block.ravel()).reshape(block.shape).arr.join(" ")
            pl.DataFrame({"id": range(first, first + len(block)), "text": texts}).write_ndjson(file)
    return {row: CHANGED[row // EVERY % len(CHANGED)] for row in range(0, rows, EVERY)}


def runs(text):
    words = text.lower().split()
    return zip(*(words[start:] for start in range(RUN)), strict=False)


def run_peer(train, test, out):
    with open(test) as file:
        known = {run for line in file for run in runs(json.loads(line)["text"])}
    with open(train) as file:
        found = [row["id"] for row in map(json.loads, file) if not known.isdisjoint(runs(row["text"]))]
    Path(out).write_text("\n".join(map(str, ["left", *found])))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--items", type=int, default=10_000)
    parser.add_argument("--alone", action="store_true", help="leave the peer out")
    parser.add_argument("--peer", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.peer:
        return run_peer(*options.peer)
    with tempfile.TemporaryDirectory() as scratch:
        train, test, out = (Path(scratch, name) for name in ("train.jsonl", "test.jsonl", "out.csv"))
        planted = write(options.rows, options.items, train, test)
        jobs = {
            "strsim": (
                *STRSIM,
                "docs",
                train,
                "--against",
                test,
                "--only-against",
                "-c",
                "text",
                "--id",
                "id",
                "-o",
                out,
            )
        }
        if not options.alone:
            jobs["a set of runs"] = (sys.executable, "-m", "benchmarks.contamination", "--peer", train, test, out)
        for name, job in jobs.items():
            usage, found = process(*job), set(pl.read_csv(out)["left"])
            shares = [np.mean([row in found for row in planted if planted[row] == share]) for share in CHANGED]
            said = "  ".join(
                f"{changed:.0%} changed: {share:.1%}" for changed, share in zip(CHANGED, shares, strict=True)
            )
            print(f"{name:14} {usage}  {said}  other rows: {len(found - planted.keys()):,}", flush=True)
    return None


if __name__ == "__main__":
    main()
