"""Blocking by nearest neighbours: an inverted index finds the records that share a record's rarest terms."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from strsim.matcher.block import _vector_kernels as kernels
from strsim.matcher.block.vectors import ROWS_PER_CHUNK, Vectors, zeros
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.encoding import Frequencies
from strsim.runtime.arrays import Bools, Floats, Ints, slices
from strsim.runtime.dask import cluster_for
from strsim.runtime.threads import run_chunks

# Budgets for the whole table. Each record gets an equal share, between the fewest and the most.
POSTINGS_IN_ALL, FEWEST_POSTINGS, MOST_POSTINGS = 100_000_000, 120, 20_000
PAIRS_IN_ALL, FEWEST_NEIGHBOURS = 800_000, 3
POSTINGS_PER_CHUNK, POSTINGS_PER_TASK = 1_000_000, 4_000_000
USUAL_FIELDS = 10  # a wider table gets fewer pairs, since each costs more
STAGE = "Finding candidates"
SHORTLIST = 2  # times the neighbours wanted, before exact cosines settle the order


@dataclass(frozen=True)
class Effort:
    postings: int
    neighbours: int

    @classmethod
    def for_queries(cls, count: int, most_neighbours: int, fields: int = 1) -> "Effort":
        pairs = PAIRS_IN_ALL * USUAL_FIELDS // max(fields, USUAL_FIELDS)
        postings = np.clip(POSTINGS_IN_ALL // max(count, 1), FEWEST_POSTINGS, MOST_POSTINGS)
        return cls(int(postings), int(np.clip(pairs // max(count, 1), FEWEST_NEIGHBOURS, most_neighbours)))


class NeighbourIndex:
    def __init__(
        self, targets: Vectors, frequencies: Frequencies, longest: int, workers: int | None, *, within: bool = False
    ) -> None:
        """`within`: only the targets themselves will be looked up."""
        self.targets, counts, values = targets, frequencies.term_counts, targets.values
        offsets, listed = np.zeros_like(values.term_offsets), np.empty(len(values.terms) + 1, np.uint32)
        kernels.keep_listed(values.terms, values.term_offsets, counts, (int(within), longest), offsets[1:], listed)

        def codes(part: slice) -> Ints:
            return kernels.postings(targets.cells, listed, offsets, np.arange(part.start, part.stop), len(counts))

        edges, parts = np.zeros(len(counts) + 2, np.uint32), slices(len(targets), ROWS_PER_CHUNK)
        for part in run_chunks(codes, parts, workers):
            kernels.post(part, edges[2:], np.zeros(0, np.int32))
        np.cumsum(edges, out=edges)
        self.rows = np.empty(edges[-1] + 1, np.int32)
        for part in run_chunks(codes, parts, workers):
            kernels.post(part, edges[1:-1], self.rows)
        self.edges = edges[:-1]
        self._own_side = (targets.cells, listed, offsets, targets.side[3]) if within else None

    def nearest(
        self,
        queries: Vectors,
        rows: Ints,
        places: Ints,
        effort: Effort,
        workers: int | None = None,
        alive: Bools | None = None,
    ) -> tuple[Edges, int]:
        """Edges from each of the rows, nearest first, and the number of rows whose every block had to be capped.

        `places` gives the position that each row would have among the sorted targets. Only the
        targets that are `alive` are offered.
        """
        cluster, is_least = cluster_for(STAGE), effort.postings == FEWEST_POSTINGS
        per_chunk = (POSTINGS_PER_TASK if cluster else POSTINGS_PER_CHUNK) // effort.postings + 1
        parts, lists = slices(len(rows), per_chunk) or [slice(0)], (self.edges, self.rows, self.targets.inverse_norms)
        rows, places = rows.astype(np.int32), places.astype(np.int32)
        settings = effort.postings, max(effort.postings // 40, 4), int(queries is self.targets), int(is_least)
        width = effort.neighbours + 1 if is_least else SHORTLIST * effort.neighbours

        def task(part: slice) -> Callable[..., tuple[Ints, int]]:
            own = np.arange(part.stop - part.start if len(rows) else 0, dtype=np.int32)
            return partial(_shortlists, queries.only(rows[part])[0].side, own, places[part], settings, width)

        def ranked(part: slice) -> tuple[Ints, Ints, Floats, int]:
            asked = rows[part]
            job = self._own_side or queries.side, asked, places[part], settings, width, lists
            found, capped = made.pop(part.start) if cluster else _shortlists(*job)
            if alive is not None:
                found[~alive[found]] = -1
            cosines = np.full(found.shape, -1, np.float32)
            query, rank = np.nonzero(found >= 0)
            cosines[query, rank] = queries.cosines(self.targets, asked[query], found[query, rank])
            order = np.argsort(-cosines, axis=1, kind="stable")[:, : effort.neighbours]
            query, place = np.nonzero(found[np.arange(len(found))[:, None], order] >= 0)
            rank = order[query, place]
            return asked[query], found[query, rank], cosines[query, rank], capped

        sent = zip(parts, cluster.run_each(task, parts, STAGE, lists), strict=True) if cluster else ()
        made = {part.start: (found.copy(), capped) for part, (found, capped) in sent}
        *columns, capped = zip(*run_chunks(ranked, parts, workers, STAGE), strict=True)
        return Edges(*map(np.concatenate, columns)), sum(capped)


def _shortlists(
    side: tuple[Ints, Ints, Ints, Floats],
    asked: Ints,
    places: Ints,
    settings: tuple[int, int, int, int],
    width: int,
    lists: tuple[Ints, Ints, Floats],
) -> tuple[Ints, int]:
    found = np.empty((len(asked), width), np.int32)
    size = 1 << min(16 * settings[0], len(lists[2])).bit_length()
    met = zeros("owners", size).view(np.uint32), zeros("totals", size)
    return found, kernels.neighbours(side, asked, places, *lists, settings, *met, found)
