"""Exact pairs beside RapidFuzz, symscan and a SciPy sparse product, in one process, on all cores.

Times run from a list of strings to the finished pairs, with kernels already compiled. RapidFuzz scores every pair,
so it is timed on 20,000 rows and scaled by the square, and checked on a sample of rows.
"""

import argparse
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import symscan
from rapidfuzz.distance import Indel
from rapidfuzz.process import Matcher
from scipy import sparse

import strsim
from benchmarks import workload
from benchmarks.timing import WORKERS, fastest, report_race

PEER_ROWS = 20_000
CHECKED_ROWS = 500
SPARSE_CHUNK = 500


def race_rapidfuzz(values, scorer, cutoff, **options):
    def within(choices, *queries, **extra):
        return Matcher(choices, scorer).within(*queries, score_cutoff=cutoff, workers=WORKERS, **extra)

    strsim.pairs(values[:5000], **options)
    ours, found = fastest(lambda: strsim.pairs(values, **options))
    sample = values[:PEER_ROWS]
    theirs, _ = fastest(lambda: within(sample, exclude_self=True))

    checked = random.Random(0).sample(range(len(values)), CHECKED_ROWS)
    near = within(values, [values[row] for row in checked])
    hits = [(checked[query], int(other)) for query, other in zip(near.query_indices, near.indices, strict=True)]
    expected = sorted({(min(hit), max(hit)) for hit in hits if hit[0] != hit[1]})
    touching = found.filter(found["left"].is_in(checked) | found["right"].is_in(checked))
    return ours, theirs * (len(values) / len(sample)) ** 2, expected == touching.select("left", "right").rows()


def race_symscan(values):
    ours, found = fastest(lambda: strsim.pairs(values, measure="levenshtein", max_distance=2))
    theirs, (left, right, _) = fastest(lambda: symscan.get_neighbors_within(values, max_distance=2))
    return ours, theirs, sorted(zip(left.tolist(), right.tolist(), strict=True)) == found.select("left", "right").rows()


def sparse_jaccard(values, threshold):
    numbers = {}
    grams = [{numbers.setdefault(v[at : at + 2], len(numbers)) for at in range(max(len(v) - 1, 1))} for v in values]
    sizes = np.array([len(own) for own in grams], np.int32)
    columns = np.fromiter((gram for own in grams for gram in own), np.int32)
    matrix = sparse.csr_array((np.ones(len(columns), np.int32), columns, np.append(0, sizes.cumsum())))

    def chunk(start):
        shared = (matrix[start:] @ matrix[start : start + SPARSE_CHUNK].T).tocoo()
        left, right = shared.col + start, shared.row + start
        kept = (shared.data / (sizes[left] + sizes[right] - shared.data) >= threshold) & (left < right)
        return list(zip(left[kept].tolist(), right[kept].tolist(), strict=True))

    with ThreadPoolExecutor(WORKERS) as pool:
        return sorted(pair for part in pool.map(chunk, range(0, len(values), SPARSE_CHUNK)) for pair in part)


def race_scipy(values):
    ours, found = fastest(lambda: strsim.pairs(values, measure="jaccard", threshold=0.7))
    theirs, expected = fastest(lambda: sparse_jaccard(values, 0.7))
    return ours, theirs, expected == found.select("left", "right").rows()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000, help="from a million, only ratio 0.9 is run")
    parser.add_argument("--ratio-only", action="store_true")
    options = parser.parse_args()
    rows = options.rows
    for kind in ("names", "addresses"):
        values = workload.column(kind, rows)
        for threshold in (0.9, 0.85, 0.8) if rows < 1_000_000 else (0.9,):
            race = race_rapidfuzz(values, Indel.normalized_similarity, threshold - 1e-6, threshold=threshold)
            report_race(f"{kind}, ratio {threshold:.2f}, RapidFuzz", *race)
        if kind == "names" and rows < 1_000_000 and not options.ratio_only:
            report_race("names, Levenshtein 2, symscan", *race_symscan(values))
            report_race("names, Jaccard 0.7, SciPy", *race_scipy(values))


if __name__ == "__main__":
    main()
