"""`join` beside RapidFuzz's Matcher, and a warm `Lookup` beside its `extractOne` and `extract`."""

import random
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

import strsim
from benchmarks import workload
from benchmarks.timing import WORKERS, fastest, report_race
from strsim.index.prefixes import Tails

ROWS, LOOKUP_ROWS, QUERIES = 100_000, 1_000_000, 50
RATIO = {"measure": "ratio", "threshold": 0.85, "normalize": "none"}


def race_join():
    names = workload.column("names", 2 * ROWS)
    left, right = names[:ROWS], names[ROWS:]

    def best_scores():
        matcher = process.Matcher(right, Indel.normalized_similarity)
        indices, scores = matcher.topk(left, k=1, score_cutoff=0.85 - 1e-6, workers=WORKERS)
        return np.where(indices[:, 0] >= 0, scores[:, 0], 0)

    strsim.join(left[:5000], right[:5000], **RATIO)
    theirs, expected = fastest(best_scores)
    for runner_up, job in ((False, "best match"), (True, "best match and nearest miss")):
        ours, found = fastest(partial(strsim.join, left, right, runner_up=runner_up, **RATIO))
        report_race(f"join, {job}", ours, theirs, np.allclose(found.table["score"].fill_null(0), expected, atol=1e-5))


def race_lookup():
    names = workload.column("names", LOOKUP_ROWS + QUERIES)
    queries, names = names[:QUERIES], names[QUERIES:]
    lookup = strsim.Lookup(names, **RATIO)
    ours, found = fastest(lambda: [lookup.match(query) for query in queries])
    theirs, expected = fastest(
        lambda: [process.extractOne(q, names, scorer=fuzz.ratio, score_cutoff=85) for q in queries]
    )
    same = np.allclose(
        [match.score if match else 0 for match in found], [hit[1] / 100 if hit else 0 for hit in expected]
    )
    report_race("Lookup, ratio 0.85, one query", ours / QUERIES, theirs / QUERIES, same)


def race_automatic_lookup(rows):
    names = workload.column("names", rows + QUERIES)
    queries, names = names[:QUERIES], names[QUERIES:]
    strsim.Lookup(names[:1000]).match(queries[0])
    building, lookup = fastest(lambda: strsim.Lookup(names))
    ours, _ = fastest(lambda: [lookup.match(query) for query in queries])
    theirs, _ = fastest(lambda: [process.extractOne(query, names, scorer=fuzz.ratio) for query in queries])
    report_race(f"Lookup with no options, one query in {rows:,}", ours / QUERIES, theirs / QUERIES, same=True)
    with tempfile.TemporaryDirectory() as folder:
        lookup.save(path := Path(folder, "names.strsim"))
        opening, _ = fastest(lambda: strsim.Lookup.load(path).match(queries[0]))
        report_race(f"opening its {path.stat().st_size / 1e6:.0f} MB, against a build", opening, building, same=True)


def race_completion(rows=LOOKUP_ROWS):
    """What is typed is the first 6 to 16 characters of a row, half the time with a slip."""
    names, rng = workload.column("names", rows), random.Random(0)
    meant = [name[: rng.randint(6, 16)].strip() for name in rng.sample(names, 10 * QUERIES)]
    typed = [workload.mistype(prefix, rng) if place % 2 else prefix for place, prefix in enumerate(meant)]
    lookup = strsim.Lookup(names, **RATIO | {"normalize": "standard"})
    building, _ = fastest(lambda: Tails([pl.Series(names)], "standard"))
    ours, found = fastest(lambda: [[match.row for match in lookup.complete(text)] for text in typed])
    asked = typed[: QUERIES // 2]
    theirs, expected = fastest(
        lambda: [[hit[2] for hit in process.extract(text, names, scorer=fuzz.partial_ratio)] for text in asked]
    )
    report_race(f"completing one prefix in {rows:,}", ours / len(typed), theirs / len(asked), same=True)
    for side, lists in (("ours", found), ("peer", expected)):
        right = [any(names[row].startswith(prefix) for row in own) for prefix, own in zip(meant, lists, strict=False)]
        print(f"  {side}: a row with the prefix that was meant is among the five for {sum(right)} of {len(right)}")
    print(f"  its index takes {building:.1f} s to build")


if __name__ == "__main__":
    race_join()
    race_lookup()
    race_completion()
    for rows in (10_000, 50_000, LOOKUP_ROWS):
        race_automatic_lookup(rows)
