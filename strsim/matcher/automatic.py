"""Comparing the rows of one table with nothing to go on but the table."""

from copy import copy
from dataclasses import replace

import numpy as np
import polars as pl

from strsim.arrays import Bools, Floats, Groups, Ints, distinct, evenly, pair_codes, slices, split_codes
from strsim.clusters import run_shared
from strsim.core.criterion import Criterion
from strsim.index.strings import StringIndex
from strsim.matcher import calibration
from strsim.matcher.block.neighbours import PAIRS_IN_ALL, Effort, NeighbourIndex
from strsim.matcher.block.vectors import Vectors, spread_for
from strsim.matcher.decide.clustering import link
from strsim.matcher.edges import Edges
from strsim.matcher.likeness import Agreement, agreement, reasons
from strsim.matcher.model import Model
from strsim.matcher.prepare.encoding import Frequencies, encode
from strsim.matcher.prepare.records import Records, mean_information
from strsim.parallel import run_chunks
from strsim.wording import counted

MOST_NEIGHBOURS = 40
CELLS_PER_CHUNK = 60_000
SAMPLE_PAIRS = 40_000
WORTH_SCORING = 0.3  # a cosine; below it, candidates are scored only while there are few
LOWEST_HEIGHT = 0.15
NEAR_MISS = 0.02  # a chance
SHORT_RECORD = 60  # characters; so few words that typos can spoil them all, so spelling is searched too
COMPLETION_ROUNDS = 3
MOST_PAIRS_BETWEEN_CLUSTERS = 250_000


class AutoComparer:
    """Chooses a model unless it is given one. Its closeness is likeness, and its score is the chance of a match."""

    scores_all_it_needs = True

    def __init__(self, records: Records, model: Model | None = None, workers: int | None = None) -> None:
        self.key_of_row, self._workers = records.of_row, workers
        self.warnings: list[str] = []
        self._weights = np.bincount(records.of_row[records.of_row >= 0])
        self._codes: Ints = np.zeros(0, np.int64)
        self._likeness: Floats = np.zeros(0, np.float32)
        self._completed_to = np.inf
        candidates = self._candidates(records)
        self.model = model or self._fields_model(records, candidates)
        self._add(candidates)
        if model is None:
            self.model = replace(self.model, cut=self._chosen_cut())
            self._complete()
            self.model = replace(self.model, cut=self._chosen_cut())

    @property
    def cut(self) -> float:
        return self.cut_at(self.threshold)

    @property
    def threshold(self) -> float:
        return self.model.threshold

    def cut_at(self, threshold: float) -> float:
        return calibration.likeness_at(threshold, self.model.cut)

    def as_score(self, closeness: Floats) -> Floats:
        return calibration.chance(closeness, self.model.cut)

    def widened(self) -> "AutoComparer":
        wider = copy(self)
        wider.model, wider.warnings = replace(self.model, threshold=min(self.threshold, NEAR_MISS)), []
        wider._completed_to = -1.0  # near misses are only shown, so the pairs already scored will do
        return wider

    def learn_from(self, left_rows: Ints, right_rows: Ints, is_match: Bools) -> None:
        left, right = self.key_of_row[left_rows], self.key_of_row[right_rows]
        telling = (left >= 0) & (right >= 0) & (left != right)
        chances = self.score(left[telling], right[telling])
        self.model = replace(
            self.model, threshold=calibration.informed_threshold(self.threshold, chances, is_match[telling])
        )

    def block(self) -> Edges:
        self._complete()
        return self._edges()

    def closeness(self, left: Ints, right: Ints) -> Floats:
        codes = _unordered(left, right)
        places = np.searchsorted(self._codes, codes)
        known = places < len(self._codes)
        known[known] = self._codes[places[known]] == codes[known]
        likeness = np.empty(len(codes))
        likeness[known], likeness[~known] = self._likeness[places[known]], self._scored(codes[~known], 1)
        return np.where(left == right, 1.0, likeness)

    def score(self, left: Ints, right: Ints) -> Floats:
        return self.as_score(self.closeness(left, right))

    def reasons(self, left: Ints, right: Ints) -> pl.Series:
        def explain(part: slice) -> pl.Series:
            return reasons(self.model.fields, self.agreement(left[part], right[part]))

        return pl.concat(run_chunks(explain, self._chunks(len(left)), self._workers, "Explaining"))

    def agreement(self, left: Ints, right: Ints) -> Agreement:
        ends = np.minimum(left, right), np.maximum(left, right)
        return agreement(self.model.fields, self.model.containment, self._vectors, self._vectors, *ends)

    def _candidates(self, records: Records) -> Ints:
        encoded = encode(records.texts, records.cells, self._workers)
        frequencies = Frequencies([encoded])
        weights = np.array([field.weight for field in records.fields])
        self._vectors = Vectors(frequencies.weigh(encoded, self._workers), weights, spread_for(encoded), self._workers)
        effort, rows = Effort.for_queries(len(records), MOST_NEIGHBOURS), np.arange(len(records))
        index = NeighbourIndex(self._vectors, frequencies, effort.postings, self._workers, within=True)
        near, capped = index.nearest(self._vectors, rows, rows, effort, self._workers)
        del index, frequencies
        if capped:
            self.warnings.append(
                f"{counted(capped, 'row has', 'rows have')} only very common words, so their blocks were capped: "
                "each met only its neighbours in sorted order"
            )
        if len(near.scores) > PAIRS_IN_ALL:
            near = near.at_least(min(WORTH_SCORING, float(np.partition(near.scores, -PAIRS_IN_ALL)[-PAIRS_IN_ALL])))
        return distinct(np.append(_unordered(near.left, near.right), self._spelled_alike(records, effort)))

    def _spelled_alike(self, records: Records, effort: Effort) -> Ints:
        """In a large table every gram is common, so the exact index finds the typos."""
        lengths = np.append(np.diff(self._vectors.values.offsets), 0)[records.cells].sum(axis=1)
        if effort.neighbours == MOST_NEIGHBOURS or lengths.mean() > SHORT_RECORD or len(records.fields) > 3:
            return np.zeros(0, np.int64)
        criterion = Criterion.parse("ratio", 0.88 if len(records) < 300_000 else 0.92)
        index = StringIndex(records.joined, criterion, self._workers)
        if index.expected_pairs() > 10 * len(records):
            self.warnings.append("so many values are spelled alike that each was compared only with its nearest")
            return np.zeros(0, np.int64)
        near = index.near()
        return _unordered(near.left, near.right)

    def _fields_model(self, records: Records, candidates: Ints) -> Model:
        information = mean_information(self._vectors.cells, self._vectors.values.information)
        fields = calibration.with_penalties(records.fields, information)
        containment = calibration.containment_for(len(records))
        if len(fields) > 1:
            sample = split_codes(candidates[evenly(0, len(candidates), SAMPLE_PAIRS)])
            found = agreement(fields, containment, self._vectors, self._vectors, *sample)
            fields = calibration.with_penalties(fields, information, found)
        return Model(tuple(fields), containment, cut=0.5)

    def _chosen_cut(self) -> float:
        tree = link(self._edges().at_least(LOWEST_HEIGHT), self._weights, LOWEST_HEIGHT)
        return calibration.choose_cut(tree.heights, self.model.fields)

    def _complete(self) -> None:
        """Score every pair inside a cluster or between linked clusters, so that large clusters do not split."""
        if self.cut >= self._completed_to:
            return
        self._completed_to = self.cut
        for _ in range(COMPLETION_ROUNDS):
            edges = self._edges()
            labels = link(edges.at_least(LOWEST_HEIGHT), self._weights, self.cut).labels()
            codes, skipped = _pairs_across(Groups(labels), _promising(edges, labels, self.cut))
            codes = codes[self._codes.take(np.searchsorted(self._codes, codes), mode="clip") != codes]
            self._add(codes)
            if len(codes) <= len(self._codes) // 100 or skipped:
                break
        if skipped and not any("split" in warning for warning in self.warnings):
            self.warnings.append("some clusters were too large to compare in full, so they may be split")

    def _edges(self) -> Edges:
        return Edges(*split_codes(self._codes), self._likeness)

    def _add(self, codes: Ints) -> None:
        places = np.searchsorted(self._codes, codes)
        self._likeness = np.insert(self._likeness, places, self._scored(codes, self._workers, "Scoring pairs"))
        self._codes = np.insert(self._codes, places, codes)

    def _scored(self, codes: Ints, workers: int | None, stage: str = "") -> Floats:
        chunks = [codes[part] for part in self._chunks(len(codes))]
        scored = run_shared(_likeness, (self.model, self._vectors), chunks, workers, stage)
        return np.concatenate(list(scored), dtype=np.float32)

    def _chunks(self, pairs: int) -> list[slice]:
        return slices(pairs, CELLS_PER_CHUNK // len(self.model.fields)) or [slice(0)]


def _likeness(job: tuple[Model, Vectors], codes: Ints) -> Floats:
    model, vectors = job
    return agreement(model.fields, model.containment, vectors, vectors, *split_codes(codes)).likeness


def _unordered(left: Ints, right: Ints) -> Ints:
    return pair_codes(np.minimum(left, right), np.maximum(left, right))


def _promising(edges: Edges, labels: Ints, cut: float) -> Ints:
    """The pairs of clusters whose known pairs, which are their best, are enough and reach the cut on average."""
    sizes = np.bincount(labels)
    edges = edges.where(np.flatnonzero(sizes[labels[edges.left]] * sizes[labels[edges.right]] > 1))
    linked, which, known = np.unique(
        _unordered(labels[edges.left], labels[edges.right]), return_inverse=True, return_counts=True
    )
    first, second = split_codes(linked)
    reaching = (np.bincount(which, edges.scores) >= cut * known) & (known**2 * 9 >= sizes[first] * sizes[second])
    return linked[reaching | (first == second)]


def _pairs_across(groups: Groups, linked: Ints) -> tuple[Ints, bool]:
    """The pairs of members of each linked pair of groups, smallest first within a budget; and whether any were left."""
    first, second = split_codes(linked)
    costs = groups.sizes[first] * groups.sizes[second]
    order = np.argsort(costs, kind="stable")
    affordable = np.cumsum(costs[order]) <= max(5 * PAIRS_IN_ALL, 8 * len(groups.members))
    kept = order[affordable & (costs[order] <= MOST_PAIRS_BETWEEN_CLUSTERS)]
    left, right, _ = groups.pairs_across(first[kept], groups, second[kept])
    return distinct(_unordered(left, right)[left != right]), len(kept) < len(order)
