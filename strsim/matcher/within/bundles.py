"""A table's scored pairs, cut into bundles of connected groups. No cluster reaches from one bundle into another."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

import numpy as np

from strsim.matcher.block.text_vectors import TextVectors
from strsim.matcher.decide import crowds
from strsim.matcher.decide.cluster_chances import LEAST_CHANCE_CONSIDERED
from strsim.matcher.decide.clustering import components
from strsim.matcher.prepare.dealing import Hand, dealt
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.encoding import Frequencies
from strsim.matcher.score.scoring import ScoredPairs, settled, weighed
from strsim.matcher.score.spread_pairs import with_records, without_records
from strsim.matcher.within.automatic import AutoComparer
from strsim.runtime.arrays import Groups, Ints, pair_codes, split_codes

STAGE = "Grouping rows"


class Bundle(NamedTuple):
    comparer: AutoComparer  # with this bundle's rows and pairs, but no records yet
    hand: Hand
    frequencies: Frequencies
    scratch: int

    def opened(self) -> AutoComparer:
        comparer, records = copy(self.comparer), self.hand.records(self.comparer.key_of_row)
        scorer = with_records(
            comparer.pairs.scorer, TextVectors(records, self.frequencies, self.scratch), records.facts
        )
        comparer.pairs = settled(comparer.pairs._replace(scorer=scorer, records=records), 1)
        return comparer


class BundledComparer(AutoComparer):
    """For a job on a cluster. Only its bundles can be clustered."""

    _score = staticmethod(weighed)

    def bundle_of_row(self, rows_in_each: int) -> Ints:
        """From 0, with no gaps. A group is never cut, so its bundle may be larger."""
        group_of, keys = _groups(self.pairs, self.threshold), self.key_of_row
        rows = np.bincount(group_of, self.pairs.records.rows)
        places = np.append(np.cumsum(rows)[group_of] - 1, 0)[keys]
        places[keys < 0] = rows.sum() + np.arange(np.count_nonzero(keys < 0))
        found = (places // rows_in_each).astype(np.int32)
        return (np.cumsum(np.bincount(found) > 0, dtype=np.int32) - 1)[found]

    def bundles(self, rows: Groups) -> Iterator[Bundle]:
        """`rows` are those of each bundle."""
        pairs, vectors = self.pairs, self.pairs.scorer.extractor.vectors
        assert isinstance(vectors, TextVectors)
        bundle_of, place = np.full((2, len(pairs.records) + 1), -1, np.int32)
        for bundle, own in enumerate(rows.each()):
            bundle_of[self.key_of_row[own]] = bundle
        members = Groups(bundle_of[:-1], len(rows.sizes)).each()
        ours, theirs = (bundle_of[ends] for ends in split_codes(pairs.codes))
        inner = Groups(np.where(ours == theirs, ours, -1), len(rows.sizes)).each()
        del ours, theirs, bundle_of
        for own, keys, at, hand in zip(rows.each(), members, inner, dealt(pairs.records, members, STAGE), strict=True):
            place[keys], part = np.arange(len(keys)), copy(self)
            codes = pair_codes(*(place[ends] for ends in split_codes(pairs.codes[at])))
            found = codes, pairs.alone[at], pairs.in_context[at], pairs.phrases[at], pairs.copy_chances
            part.pairs = ScoredPairs(
                *found, without_records(pairs.scorer), Records([], [], codes[:0], codes[:0]), pairs.trusts_models
            )
            part.key_of_row, part._workers = place[self.key_of_row[own]], 1
            yield Bundle(part, hand, vectors.frequencies, vectors.scratch)


def _groups(pairs: ScoredPairs, threshold: float) -> Ints:
    """Each record's group. One that may hold a crowd also takes its records' hopeless pairs, as a crowd can."""
    edges, size = pairs.edges(), len(pairs.records)
    is_link = edges.scores >= min(threshold, LEAST_CHANCE_CONSIDERED)
    sure = components(*edges.at_least(crowds.SURE)[:2], size)
    is_crowded = (np.bincount(sure) >= crowds.SMALLEST)[sure]
    return components(*edges.where(is_link | is_crowded[edges.left] | is_crowded[edges.right])[:2], size)
