"""The candidate pairs within one table."""

from typing import NamedTuple

import numpy as np

from strsim.matcher.block import neighbours
from strsim.matcher.block.equal_cells import equal_in_two_columns
from strsim.matcher.block.neighbours import Effort, NeighbourIndex
from strsim.matcher.block.spread import SpreadVectors
from strsim.matcher.block.spread_index import SpreadIndex
from strsim.matcher.block.typos import has_other_scripts, romanisations_between, sound_index, typo_index, typos_within
from strsim.matcher.block.vectors import Vectors, scratch_size
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.encoding import Frequencies, encode
from strsim.runtime.arrays import Ints, even_sample, pair_codes, run_starts, split_codes
from strsim.runtime.dask import current_cluster
from strsim.runtime.spilling import spilled

MOST_NEIGHBOURS = 12  # enough to connect a large cluster, since its members need not all be paired
LEAST_COSINE_SCORED = 0.3  # applies only when there are more candidates than the budget allows
PLAINLY_DIFFERENT = 0.2  # a huge table never scores a pair with a lower cosine
LEAST_COSINE_OF_EQUAL = 0.4  # two cells may be equal together, as a surname and its email are
# A record that is this near to one that it equals in two columns is not searched for, unless it is in the sample.
SETTLING_COSINE, SAMPLE_RECORDS = 0.6, 10_000


class Candidates(NamedTuple):
    vectors: Vectors
    near: Edges  # each pair once, the earlier record on the left, in order, with its cosine
    nearest: Edges  # from each sampled record to its nearest neighbour
    effort: Effort
    capped: int  # records with only very common words


def block(records: Records, workers: int | None, effort: Effort | None = None) -> Candidates:
    effort = effort or Effort.for_queries(len(records), MOST_NEIGHBOURS, len(records.fields))
    (vectors, index), rows = _indexed(records, effort.postings, workers), np.arange(len(records))
    is_huge = len(records) * MOST_NEIGHBOURS > neighbours.PAIRS_IN_ALL
    equal = _with_cosines(vectors, equal_in_two_columns(vectors, workers) if is_huge else rows[:0], workers)
    equal = equal.at_least(LEAST_COSINE_OF_EQUAL)
    is_sampled = np.zeros(len(rows), np.bool_)
    is_sampled[even_sample(0, len(rows), SAMPLE_RECORDS if len(equal.left) else len(rows))] = True
    is_settled = np.zeros_like(is_sampled)
    is_settled[np.append(*equal.at_least(SETTLING_COSINE)[:2])] = True
    rows = rows[is_sampled | ~is_settled]
    is_last_resort = len(equal.left) > 0 and effort.postings == neighbours.FEWEST_POSTINGS
    near, capped = index.nearest_within(rows, Effort(effort.postings, 1) if is_last_resort else effort, workers)
    del index
    nearest = near.where(run_starts(near.left) & is_sampled[near.left])
    near = near.at_least(PLAINLY_DIFFERENT) if is_huge else near
    if len(near.scores) > (budget := max(neighbours.PAIRS_IN_ALL - 2 * len(equal.left), 1)):
        near = near.at_least(min(LEAST_COSINE_SCORED, float(np.partition(near.scores, -budget)[-budget])))
    typos = typos_within(typo_index(vectors))
    if has_other_scripts(vectors):
        typos = np.append(typos, unordered(*split_codes(romanisations_between(vectors, sound_index(vectors)))))
    left, right, cosines = Edges.joined([near, equal, _with_cosines(vectors, typos, workers)])
    order = np.argsort(codes := unordered(left, right), kind="stable")
    once = order[run_starts(codes[order])]
    return Candidates(vectors, spilled(Edges(*split_codes(codes[once]), cosines[once])), nearest, effort, capped)


def _indexed(records: Records, longest: int, workers: int | None) -> tuple[Vectors, NeighbourIndex | SpreadIndex]:
    if (cluster := current_cluster.get()) and len(records):
        return (spread := SpreadVectors(records, cluster)), SpreadIndex(spread, longest)
    encoded = encode(records.texts, records.cells, workers)
    frequencies = Frequencies([encoded])
    vectors = Vectors(frequencies.weigh(encoded, workers), records.weights, scratch_size(encoded), workers)
    return vectors, NeighbourIndex(vectors, frequencies, longest, workers, within=True)


def _with_cosines(vectors: Vectors, codes: Ints, workers: int | None) -> Edges:
    left, right = split_codes(codes)
    return Edges(left, right, vectors.cosines_within(left, right, workers))


def unordered(left: Ints, right: Ints) -> Ints:
    return pair_codes(np.minimum(left, right), np.maximum(left, right))
