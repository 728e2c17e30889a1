"""Chooses a signature width, and for each tier the cheapest route, by counting on a sample.

Every choice finds the same pairs. Costs are rough nanoseconds, and only their ratios matter.
"""

from functools import partial
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from strsim.core.definition import Edits
from strsim.index import sweeps
from strsim.index.allowance import Allowance
from strsim.index.packing import Packed
from strsim.index.planes import Planes
from strsim.index.projections import Projections
from strsim.index.search import Found, Job, Postings, Search, Tier, joined, length_windows
from strsim.index.segments import Segments, lookups_per_query
from strsim.index.signatures import SymbolStatistics, sign
from strsim.runtime.arrays import Ints, batches, even_sample
from strsim.runtime.simd import BLOCK, counts_bits

Route: TypeAlias = Literal["scan", "sweep", "planes", "projections", "segments"]

WIDTHS = (2, 3, 4, 6, 8)  # in 32-bit words
WIDTH_SAMPLE = 700
SAMPLE_QUERIES, SAMPLE_TARGETS = 128, 1024
SAMPLE_LOOKUPS, SAMPLE_ROOM = 50_000, 32
COLD_SCAN = 0.15  # more for each posting of a segment, which comes from memory and not from the cache
POSTING_COST = 45  # to hash, sort and gather one target into one list
LOOKUP_COST, LAY_OUT_COST = 60, 7
NOT_WORTH_PLANNING = 2e6
JOB_COST = 1e7
SCAN_PREFERENCE = 0.9  # its jobs are even in size, so it wins a near tie


class _Machine(NamedTuple):
    word: float  # to compare one word of one pair in a scan
    swept_word: float  # the same in a sweep
    lane_step: float  # one symbol of a sweep's subsequence check
    plane_step: float  # for one pair in the plane route, and for each edit allowed


def _machine() -> _Machine:
    return _Machine(0.017, 0.0105, 0.012, 0.002) if counts_bits() else _Machine(0.13, 0.11, 0.018, 0.0062)


def _verify_cost(edits: Edits, length: float) -> float:
    words = 1 if edits in (Edits.SUBSTITUTIONS, Edits.UNSHARED_GRAMS) else 1 + length // 64
    return 15 + length * words * (3 if edits is Edits.LEVENSHTEIN else 1)


def choose_width(targets: Packed, statistics: SymbolStatistics, allowance: Allowance) -> int:
    """A wider signature is slower to scan, but lets fewer pairs through to verification."""
    if len(targets) <= WIDTH_SAMPLE:
        return WIDTHS[2]
    sample = targets.take(even_sample(0, len(targets), WIDTH_SAMPLE))
    rows = np.arange(len(sample), dtype=np.int32)
    starts, stops, _ = length_windows(sample.lengths, sample.lengths, allowance, within=True)
    verify = _verify_cost(allowance.edits, float(sample.lengths.mean()))

    def cost(words: int) -> float:
        signatures = sign(sample, statistics, words)
        search = Search(sample, sample, allowance, starts, stops, signatures, signatures)
        passed = sum(batch.shape[1] for batch in search.candidates(search.windows(rows), search.postings(rows)))
        return float((stops - starts).sum()) * words * _machine().word + passed * verify

    return min(WIDTHS, key=cost)


def plan(
    search: Search,
    tiers: list[Tier],
    statistics: SymbolStatistics,
    everything: Postings,
    route: Route | None,
    workers: int | None = 1,
) -> list[Job]:
    """The jobs that between them find each pair once. `route` overrules the choice."""
    planes = Planes(search, statistics, workers)
    # The largest tier decides whether planes are worth laying out.
    tiers = sorted(tiers, key=lambda tier: -int((search.stops[tier.queries] - search.starts[tier.queries]).sum()))
    return [job for tier in tiers for job in _jobs(search, tier, statistics, everything, planes, route, workers)]


def _jobs(
    search: Search,
    tier: Tier,
    statistics: SymbolStatistics,
    everything: Postings,
    planes: Planes,
    route: Route | None,
    workers: int | None,
) -> list[Job]:
    estimate = _Estimate(search, tier)
    if route is None:
        route = estimate.cheapest(statistics, planes)
    if route == "planes" and planes.applies(tier):
        return planes.jobs(tier, JOB_COST * estimate.pairs / estimate.costs.get(route, estimate.pairs / 20 + 1))
    if route == "projections":
        projections = Projections(search, tier, statistics.deviation)
        job_cost = max(JOB_COST, POSTING_COST * (tier.targets.stop - tier.targets.start))
        return projections.jobs(int(estimate.costs.get(route, 0) / projections.groups / job_cost) + 1, workers)
    if route == "sweep" and sweeps.applies(search, tier):
        return sweeps.jobs(
            search, tier, everything, JOB_COST * estimate.pairs / estimate.costs.get(route, estimate.pairs / 5 + 1)
        )
    if route == "segments" and search.allowance.edits is not Edits.OTHER:
        return Segments(search, tier, np.arange(tier.targets.start, tier.targets.stop)).jobs()
    queries = np.arange(tier.queries.start, tier.queries.stop)
    parts = batches(estimate.window_sizes, JOB_COST / estimate.cost_per_pair)
    return [partial(scan_job, search, everything, queries[part]) for part in parts]


def scan_job(search: Search, everything: Postings, queries: Ints) -> Found:
    """The plain route: each query against every target of a length in reach."""
    return joined(map(search.verified, search.candidates(search.windows(queries), everything)))


class _Estimate:
    def __init__(self, search: Search, tier: Tier) -> None:
        self.search, self.tier = search, tier
        self.window_sizes = search.stops[tier.queries] - search.starts[tier.queries]
        self.pairs = float(self.window_sizes.sum())
        self.scan = search.target_signatures.shape[1] * _machine().word
        self.verify = _verify_cost(search.allowance.edits, search.queries.lengths[tier.queries.stop - 1])
        self.cost_per_pair = self.scan + self.verify
        self.costs: dict[Route, float] = {}
        if self.pairs * self.cost_per_pair > NOT_WORTH_PLANNING:
            self._sample()

    def _sample(self) -> None:
        search, tier = self.search, self.tier
        self.queries = even_sample(tier.queries.start, tier.queries.stop, SAMPLE_QUERIES)
        self.targets = even_sample(tier.targets.start, tier.targets.stop, SAMPLE_TARGETS).astype(np.int32)
        probes, postings = search.sampled(self.queries, self.targets)
        self.passed = joined(batch.copy() for batch in search.candidates(probes, postings))
        self.scale = self.pairs / max(int((probes.stops - probes.starts).sum()), 1)
        self.cost_per_pair = self.scan + self.verify * self.passed.shape[1] * self.scale / self.pairs

    def cheapest(self, statistics: SymbolStatistics, planes: Planes) -> Route:
        costs = self.costs
        costs["scan"] = self.pairs * self.cost_per_pair * SCAN_PREFERENCE
        if costs["scan"] > NOT_WORTH_PLANNING:
            costs["sweep"] = self._sweep()
            costs["projections"] = self._projections(statistics, min(costs.values()))
            costs["segments"] = self._segments(min(costs.values()))
            costs["planes"] = self._planes(planes, min(costs.values()))
        return min(costs, key=costs.__getitem__)

    def _sweep(self) -> float:
        search, tier = self.search, self.tier
        if not sweeps.applies(search, tier):
            return np.inf
        lengths = search.queries.lengths[tier.queries]
        passing = 1 - (1 - min(self.passed.shape[1] * self.scale / self.pairs, 1)) ** BLOCK
        step = _machine().lane_step * (2 if search.targets.lengths[tier.targets.stop - 1] > 32 else 1)
        together = min(len(lengths) / (lengths[-1] - lengths[0] + 1), sweeps.QUERIES_PER_JOB)
        laying_out = (lengths[-1] + search.targets.alphabet / 20) / together / 2
        return self.pairs * (
            search.target_signatures.shape[1] * _machine().swept_word + passing * lengths[-1] * step + laying_out
        )

    def _planes(self, planes: Planes, to_beat: float) -> float:
        cost = self.pairs * _machine().plane_step * (self.tier.edits + 5)
        if cost + LAY_OUT_COST * planes.symbols_to_lay_out >= to_beat or not planes.applies(self.tier):
            return np.inf
        return cost + self.pairs * planes.passing_share(self.tier) * self.verify

    def _projections(self, statistics: SymbolStatistics, to_beat: float) -> float:
        search, tier = self.search, self.tier
        rows = sum(part.stop - part.start for part in (tier.queries, tier.targets))
        cost = rows * (tier.edits * search.allowance.symbols_per_edit + 1) * POSTING_COST / 2
        if cost >= to_beat:
            return cost
        route = Projections(search, tier, statistics.deviation)
        ours, theirs = route.keys(search.queries, self.queries).T, route.keys(search.targets, self.targets).T
        columns = zip(ours.T, np.sort(theirs.T), strict=True)
        shared = sum(int((keys.searchsorted(own, "right") - keys.searchsorted(own)).sum()) for own, keys in columns)
        met = ours[self.queries.searchsorted(self.passed[0])] == theirs[self.targets.searchsorted(self.passed[1])]
        scanning = self.pairs * shared / (len(ours) * len(theirs)) * self.scan
        return cost + scanning + self.scale * (int(met.any(axis=1).sum()) * self.verify + int(met.sum()) * 10)

    def _segments(self, to_beat: float) -> float:
        search, tier = self.search, self.tier
        cost = (tier.targets.stop - tier.targets.start) * (tier.edits + 1) * POSTING_COST
        lookups = lookups_per_query(search, tier)
        cost += (tier.queries.stop - tier.queries.start) * lookups * LOOKUP_COST
        if cost >= to_beat or search.allowance.edits is Edits.OTHER:  # a swap can touch two segments
            return np.inf
        route = Segments(search, tier, self.targets, SAMPLE_ROOM)
        queries = self.queries[:: int(len(self.queries) * lookups / SAMPLE_LOOKUPS) + 1]
        scale = self.scale * len(self.queries) / len(queries)
        probes = route.probes(queries)
        # Hash collisions do not grow with the input, so they are not scaled up.
        scanned = scale * max(int((probes.stops - probes.starts).sum()) - len(queries) * lookups / SAMPLE_ROOM, 0)
        if scanned > self.pairs:
            return np.inf  # segments so short that they are everywhere
        passed = sum(batch.shape[1] for batch in search.candidates(probes, route.postings))
        return cost + scanned * (self.scan + COLD_SCAN) + scale * passed * (self.verify + LOOKUP_COST)
