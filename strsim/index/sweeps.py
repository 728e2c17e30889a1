"""The sweep route, for low thresholds, where signatures let too many pairs through to verify one at a time.

The longest common subsequence bounds every edit distance, and for short strings 32 of them cost little more than one.
"""

from functools import partial
from itertools import pairwise

import numpy as np

from strsim.core.definition import Edits
from strsim.index import _scan_kernels as kernels
from strsim.index.search import Found, Job, Postings, Search, Tier, joined, runs
from strsim.runtime.arrays import slices
from strsim.runtime.simd import BLOCK, aligned_zeros

LONGEST_TARGET, LARGEST_ALPHABET = 64, 256
QUERIES_PER_JOB = 8192


def applies(search: Search, tier: Tier) -> bool:
    is_short = bool(search.targets.lengths[tier.targets.stop - 1] <= LONGEST_TARGET)
    return (
        is_short and search.targets.alphabet <= LARGEST_ALPHABET and search.allowance.edits is not Edits.UNSHARED_GRAMS
    )


def jobs(search: Search, tier: Tier, everything: Postings, pairs_per_job: float) -> list[Job]:
    edges = (runs(search.queries.lengths[tier.queries])[1] + tier.queries.start).tolist()
    found: list[Job] = []
    for first, last in pairwise(edges):
        for part in slices(last - first, -(-(last - first) // -(-(last - first) // QUERIES_PER_JOB))):
            queries = range(first + part.start, first + part.stop)
            start, stop = int(search.starts[queries[0]]), int(search.stops[queries[-1]])
            step = int(pairs_per_job / len(queries)) + 16 * BLOCK
            found += [
                partial(_sweep, search, everything, queries, at, min(at + step, stop))
                for at in range(start, stop, step)
            ]
    return found


def _sweep(search: Search, everything: Postings, queries: range, start: int, stop: int) -> Found:
    ours, theirs = search.queries, search.targets
    allowed = search.allowance.between(int(ours.lengths[queries[0]]), np.arange(LONGEST_TARGET + 1))
    places = aligned_zeros((theirs.alphabet, BLOCK), np.uint32 if theirs.lengths[stop - 1] <= 32 else np.uint64)
    kept, out = np.empty(len(queries) + 1, np.int32), np.empty((3, 2 * BLOCK * len(queries)), np.int32)
    asking = ours.symbols, ours.offsets, search.query_signatures, queries.start, queries.stop
    rule = ours is theirs, allowed, search.allowance.symbols_per_edit
    parts = []
    while start < stop:
        start, count = kernels.sweep(
            asking, (theirs.symbols, theirs.offsets, everything.blocks, start, stop), *rule, places, kept, out
        )
        parts.append(search.verified(out[:, :count]))
    return joined(parts)
