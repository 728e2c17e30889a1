"""The search of `neighbours.py` within a table whose vectors are on a cluster. Its index is made there too."""

from functools import partial

import numpy as np

from strsim.matcher.block import neighbours
from strsim.matcher.block.neighbours import STAGE, Effort, Lists
from strsim.matcher.block.spread import Shard, SpreadVectors
from strsim.matcher.block.vectors import Side
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.encoding import Frequencies
from strsim.runtime.arrays import Floats, Ints


class SpreadIndex:
    def __init__(self, vectors: SpreadVectors, longest: int) -> None:
        self._vectors, keep = vectors, vectors.cluster.keep
        self._sides = [keep(partial(_listed, longest), shard, vectors.counts) for shard in vectors.shards]
        self._lists = keep(partial(_lists, vectors.inverse_norms), *self._sides)

    def nearest_within(self, rows: Ints, effort: Effort, workers: int | None) -> tuple[Edges, int]:
        tasks, rows = [], rows.astype(np.int32)
        for part, side in zip(self._vectors.parts, self._sides, strict=True):
            own = rows[slice(*np.searchsorted(rows, [part.start, part.stop]))]
            tasks.append((partial(_shortlists, own, part.start, effort), side, self._lists))
        found, capped = zip(*self._vectors.cluster.run(tasks, STAGE, ahead=len(tasks)), strict=True)
        cosines_of = partial(self._vectors.cosines_within, workers=workers)
        return neighbours.closest(rows, np.concatenate(found), cosines_of, effort), sum(capped)


def _listed(longest: int, shard: Shard, frequencies: Frequencies) -> tuple[Side, int]:
    counts = frequencies.term_counts
    return neighbours.listed_side(shard.vectors, counts, longest, within=True), len(counts)


def _lists(inverse_norms: Floats, *listed: tuple[Side, int]) -> Lists:
    return *neighbours.posting_lists([side for side, _ in listed], listed[0][1], 1), inverse_norms


def _shortlists(rows: Ints, first: int, effort: Effort, listed: tuple[Side, int], lists: Lists) -> tuple[Ints, int]:
    return neighbours.shortlists(listed[0], rows - first, rows, effort, True, lists)
