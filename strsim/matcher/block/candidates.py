"""The candidate pairs within one table."""

from typing import NamedTuple

import numpy as np

from strsim.arrays import Ints, pair_codes, run_starts, split_codes
from strsim.matcher.block import neighbours
from strsim.matcher.block.neighbours import Effort, NeighbourIndex
from strsim.matcher.block.slips import slip_index, slips_within
from strsim.matcher.block.vectors import Vectors, spread_for
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.encoding import Frequencies, encode
from strsim.matcher.prepare.records import Records

MOST_NEIGHBOURS = 12
WORTH_SCORING = 0.3  # a cosine; below it, candidates are scored only while there are few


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
    vectors = Vectors(frequencies.weigh(encoded, workers), weights, spread_for(encoded), workers)
    effort, rows = effort or Effort.for_queries(len(records), MOST_NEIGHBOURS), np.arange(len(records))
    index = NeighbourIndex(vectors, frequencies, effort.postings, workers, within=True)
    near, capped = index.nearest(vectors, rows, rows, effort, workers)
    del index, frequencies
    nearest = near.where(run_starts(near.left))
    if len(near.scores) > (budget := max(neighbours.PAIRS_IN_ALL, 1)):
        near = near.at_least(min(WORTH_SCORING, float(np.partition(near.scores, -budget)[-budget])))
    slips = slips_within(slip_index(vectors))
    codes = np.append(unordered(near.left, near.right), slips)
    cosines = np.append(near.scores, vectors.cosines(vectors, *split_codes(slips)))
    order = np.argsort(codes, kind="stable")
    once = order[run_starts(codes[order])]
    return Candidates(vectors, Edges(*split_codes(codes[once]), cosines[once]), nearest, effort, capped)


def unordered(left: Ints, right: Ints) -> Ints:
    return pair_codes(np.minimum(left, right), np.maximum(left, right))
