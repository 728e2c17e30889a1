"""The candidate pairs within one table."""

from typing import NamedTuple

import numpy as np

from strsim.matcher.block import neighbours
from strsim.matcher.block.neighbours import Effort, NeighbourIndex
from strsim.matcher.block.typos import has_other_scripts, romanisations_between, sound_index, typo_index, typos_within
from strsim.matcher.block.vectors import Vectors, scratch_size
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.encoding import Frequencies, encode
from strsim.runtime.arrays import Ints, pair_codes, run_starts, split_codes

MOST_NEIGHBOURS = 12  # enough to connect a large cluster, since its members need not all be paired
LEAST_COSINE_SCORED = 0.3  # applies only when there are more candidates than the budget allows


class Candidates(NamedTuple):
    vectors: Vectors
    near: Edges  # each pair once, the earlier record on the left, in order, with its cosine
    nearest: Edges  # from each record to its nearest neighbour
    effort: Effort
    capped: int  # records with only very common words


def block(records: Records, workers: int | None, effort: Effort | None = None) -> Candidates:
    encoded = encode(records.texts, records.cells, workers)
    frequencies = Frequencies([encoded])
    weights = np.array([field.weight for field in records.fields])
    vectors = Vectors(frequencies.weigh(encoded, workers), weights, scratch_size(encoded), workers)
    effort, rows = effort or Effort.for_queries(len(records), MOST_NEIGHBOURS, len(weights)), np.arange(len(records))
    index = NeighbourIndex(vectors, frequencies, effort.postings, workers, within=True)
    near, capped = index.nearest(vectors, rows, rows, effort, workers)
    del index, frequencies
    nearest = near.where(run_starts(near.left))
    if len(near.scores) > (budget := max(neighbours.PAIRS_IN_ALL, 1)):
        near = near.at_least(min(LEAST_COSINE_SCORED, float(np.partition(near.scores, -budget)[-budget])))
    typos = typos_within(typo_index(vectors))
    if has_other_scripts(vectors):
        typos = np.append(typos, unordered(*split_codes(romanisations_between(vectors, sound_index(vectors)))))
    codes = np.append(unordered(near.left, near.right), typos)
    cosines = np.append(near.scores, vectors.cosines(vectors, *split_codes(typos)))
    order = np.argsort(codes, kind="stable")
    once = order[run_starts(codes[order])]
    return Candidates(vectors, Edges(*split_codes(codes[once]), cosines[once]), nearest, effort, capped)


def unordered(left: Ints, right: Ints) -> Ints:
    return pair_codes(np.minimum(left, right), np.maximum(left, right))
