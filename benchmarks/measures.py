"""Cosine pairs beside scikit-learn, and DNA reads beside RapidFuzz."""

import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.pairs import race_rapidfuzz
from benchmarks.timing import STRSIM, process, report_race

ROWS, LENGTH, BASES = 100_000, 384, 150
SCIKIT_LEARN = """
import sys, numpy as np
from sklearn.neighbors import NearestNeighbors
vectors = np.load(sys.argv[1])
found = NearestNeighbors(metric="cosine", algorithm="brute", n_jobs=-1).fit(vectors).radius_neighbors(radius=0.1)[1]
print(sum(map(len, found)) // 2, file=open(sys.argv[2], "w"))
"""


def race_vectors(folder):
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((ROWS, LENGTH), np.float32)
    vectors[: ROWS // 10] = vectors[-ROWS // 10 :] + 0.2 * vectors[: ROWS // 10]
    np.save(source := folder / "vectors.npy", vectors)
    ours = process(*STRSIM, "pairs", source, "-m", "cosine", "-t", "0.9", "-o", folder / "pairs.csv")
    theirs = process(sys.executable, "-c", SCIKIT_LEARN, source, folder / "count")
    same = int((folder / "count").read_text()) == (folder / "pairs.csv").read_bytes().count(b"\n") - 1
    report_race("vectors, cosine 0.9, scikit-learn", ours.seconds, theirs.seconds, same)
    print(f"    peak memory {ours.gigabytes:.2f} GB, peer {theirs.gigabytes:.2f} GB")


def reads():
    """From one genome, so that many overlap; a third are copies with up to five errors."""
    rng = random.Random(0)
    genome = "".join(rng.choices("ACGT", k=1_000_000))
    made = [genome[start : start + BASES] for start in rng.choices(range(len(genome) - BASES), k=ROWS * 2 // 3)]
    for read in rng.choices(made, k=ROWS - len(made)):
        for at in rng.choices(range(BASES - 5), k=rng.randint(1, 5)):
            read = read[:at] + rng.choice(["", *"ACGT"]) + read[at + rng.randrange(2) :]
        made.append(read)
    rng.shuffle(made)
    return made


if __name__ == "__main__":
    race = race_rapidfuzz(reads(), Levenshtein.distance, 5, measure="levenshtein", max_distance=5)
    report_race("DNA reads, Levenshtein 5, RapidFuzz", *race)
    with tempfile.TemporaryDirectory() as scratch:
        race_vectors(Path(scratch))
