"""Blocking by nearest neighbours: an inverted index finds the records that share a record's rarest terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from strsim.matcher.block import _vector_kernels as kernels
from strsim.matcher.block.vectors import ROWS_PER_CHUNK, Side, Vectors, zeros
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.encoding import Frequencies
from strsim.runtime.arrays import Bools, Floats, Ints, offsets_of, slices
from strsim.runtime.dask import cluster_for
from strsim.runtime.spilling import release_pages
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


Lists = tuple[Ints, Ints, Floats]  # where each term's list starts, the records in the lists, and their inverse norms


class NeighbourIndex:
    def __init__(
        self, targets: Vectors, frequencies: Frequencies, longest: int, workers: int | None, *, within: bool = False
    ) -> None:
        """`within`: only the targets themselves will be looked up."""
        side = listed_side(targets, frequencies.term_counts, longest, within=within)
        self.targets, self._own_side = targets, side if within else None
        self.edges, self.rows = posting_lists([side], len(frequencies.term_counts), workers)

    def nearest_within(self, rows: Ints, effort: Effort, workers: int | None) -> tuple[Edges, int]:
        return self.nearest(self.targets, rows, rows, effort, workers)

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
        cluster, is_within = cluster_for(STAGE), queries is self.targets
        per_chunk = (POSTINGS_PER_TASK if cluster else POSTINGS_PER_CHUNK) // effort.postings + 1
        parts, lists = slices(len(rows), per_chunk) or [slice(0)], (self.edges, self.rows, self.targets.inverse_norms)
        rows, places = rows.astype(np.int32), places.astype(np.int32)

        def task(part: slice) -> Callable[..., tuple[Ints, int]]:
            own = np.arange(len(rows[part]), dtype=np.int32)
            return partial(shortlists, queries.only(rows[part])[0].side, own, places[part], effort, is_within)

        def ranked(part: slice) -> tuple[Edges, int]:
            job = self._own_side or queries.side, rows[part], places[part], effort, is_within, lists
            found, capped = made.pop(part.start) if cluster else shortlists(*job)
            if alive is not None:
                found[~alive[found]] = -1
            return closest(rows[part], found, partial(queries.cosines, self.targets), effort), capped

        sent = zip(parts, cluster.run_each(task, parts, STAGE, lists), strict=True) if cluster else ()
        made = {part.start: (found.copy(), capped) for part, (found, capped) in sent}
        edges, capped = zip(*run_chunks(ranked, parts, workers, STAGE), strict=True)
        return Edges.joined(edges), sum(capped)


def listed_side(vectors: Vectors, counts: Ints, longest: int, *, within: bool) -> Side:
    """The records with only those terms that get a posting list."""
    values = vectors.values
    offsets, listed = np.zeros_like(values.term_offsets), np.empty(len(values.terms) + 1, np.uint32)
    kernels.keep_listed(values.terms, values.term_offsets, counts, (int(within), longest), offsets[1:], listed)
    return vectors.cells, listed[: offsets[-1] + 1], offsets, vectors.side[3]


def posting_lists(sides: Sequence[Side], slots: int, workers: int | None) -> tuple[Ints, Ints]:
    """The records of the sides are numbered in turn."""
    firsts = offsets_of(np.array([len(side[0]) for side in sides]))
    chunks = [(at, part) for at, side in enumerate(sides) for part in slices(len(side[0]), ROWS_PER_CHUNK)]

    def codes(chunk: tuple[int, slice]) -> Ints:
        at, part = chunk
        if at and not part.start:
            release_pages()
        found = kernels.postings(*sides[at][:3], np.arange(part.start, part.stop), slots)
        return found + firsts[at] if at else found

    edges = np.zeros(slots + 2, np.uint32)
    for part in run_chunks(codes, chunks, workers):
        kernels.post(part, edges[2:], np.zeros(0, np.int32))
    np.cumsum(edges, out=edges)
    rows = np.empty(edges[-1] + 1, np.int32)
    for part in run_chunks(codes, chunks, workers):
        kernels.post(part, edges[1:-1], rows)
    return edges[:-1], rows


def shortlists(side: Side, asked: Ints, places: Ints, effort: Effort, within: bool, lists: Lists) -> tuple[Ints, int]:
    """[query, rank]: the targets that share most weight with each, padded with -1. Also counts the capped queries."""
    is_least = effort.postings == FEWEST_POSTINGS
    found = np.empty((len(asked), effort.neighbours + 1 if is_least else SHORTLIST * effort.neighbours), np.int32)
    size = 1 << min(16 * effort.postings, len(lists[2])).bit_length()
    met = zeros("owners", size).view(np.uint32), zeros("totals", size)
    settings = effort.postings, max(effort.postings // 40, 4), int(within), int(is_least)
    return found, kernels.neighbours(side, asked, places, *lists, settings, *met, found)


def closest(asked: Ints, found: Ints, cosines_of: Callable[[Ints, Ints], Floats], effort: Effort) -> Edges:
    """The best of each shortlist by exact cosine, best first."""
    cosines, is_found = np.full(found.shape, -1, np.float32), found >= 0
    cosines[is_found] = cosines_of(asked[is_found.nonzero()[0]], found[is_found])
    order = (-cosines).argsort(axis=1, kind="stable")[:, : effort.neighbours]
    query, place = is_found[np.arange(len(found))[:, None], order].nonzero()
    rank = order[query, place]
    return Edges(asked[query], found[query, rank], cosines[query, rank])
