"""A table's vectors, cut into shards that are made on a cluster's workers and stay there.

The process that runs the job adds up the shards' word counts, and after that sends and gets only record numbers and
scores. Every number is the same as on one machine.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from strsim.matcher.block.text_vectors import TextVectors
from strsim.matcher.block.vectors import Vectors, longest_values, scratch_for, scratch_size
from strsim.matcher.prepare.dealing import Hand, dealt
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.encoding import Encoded, Frequencies, Tally, Values, encode
from strsim.runtime.arrays import Floats, Groups, Ints, Structs, distinct, slices
from strsim.runtime.dask import Cluster
from strsim.runtime.spilling import shared_folder, spilled

Result = TypeVar("Result")

RECORDS_PER_SHARD, MOST_SHARDS = 500_000, 64  # the tasks grow with the square of the shards
MOSTLY_NEEDED = 0.25  # a task that needs this share of another shard's records takes it whole
STAGE = "Encoding records"


class Shard(NamedTuple):
    vectors: Vectors
    facts: Structs
    numbers: Ints  # of its values in the whole table

    def only(self, rows: Ints) -> "Shard":
        vectors, kept = self.vectors.only(rows)
        return Shard(vectors, self.facts[kept], self.numbers[kept])


class SpreadVectors(TextVectors):
    """Also holds each value's weight, and the length of each record."""

    def __init__(self, records: Records, cluster: Cluster, beside: Sequence[Encoded] = ()) -> None:
        """The words of a table that is `beside` this one are counted too."""
        count = min(max(cluster.threads, -(-len(records) // RECORDS_PER_SHARD)), MOST_SHARDS)
        self.cluster, self.parts = cluster, slices(len(records), -(-len(records) // count))
        self.hands = hands = dealt(records, self.parts, STAGE)
        encoded = [cluster.keep(partial(_encoded, hand)) for hand in hands]
        fields = np.repeat(np.arange(len(records.texts), dtype=np.int8), list(map(len, records.texts)))
        super().__init__(records, *self._counted(encoded, len(fields), beside))
        self.counts = cluster.ship(self.frequencies)
        self.shards = [
            cluster.keep(partial(_weighed, hand, records.weights, self.scratch), own, self.counts)
            for own, hand in zip(encoded, hands, strict=True)
        ]
        information, self.inverse_norms = np.empty(len(fields), np.float32), np.empty(len(records), np.float32)
        for part, hand, sizes in zip(self.parts, hands, self._of_each(_sizes), strict=True):
            information[hand.numbers], self.inverse_norms[part] = sizes
        self.values = Values.of_information(spilled(information))
        self.encoded = Encoded(self.cells, self.values, spilled(fields))
        self.weights = spilled((information * records.weights[fields]).astype(np.float32))

    def _counted(self, encoded: list[Any], values: int, beside: Sequence[Encoded]) -> tuple[Frequencies, int]:
        """The counts of the whole table's words, and the size of its scratch table."""
        outlines = list(self.cluster.run([(_outline, own) for own in encoded], STAGE))
        token_counts, longest, highest = zip(*outlines, strict=True)
        tokens, self._highest = np.zeros(values, np.int32), max(highest)
        for hand, counts in zip(self.hands, token_counts, strict=True):
            tokens[hand.numbers] = counts
        total = int(tokens.sum(dtype=np.int64)) + sum(len(side.values.tokens) for side in beside)
        frequencies = Frequencies(beside, total)
        for tally in self.cluster.run([(partial(_tallied, total), own) for own in encoded], STAGE):
            frequencies.add(tally)
        return spilled(frequencies), max([scratch_for(np.max(longest, axis=0)), *map(scratch_size, beside)])

    def _of_each(self, work: Callable[[Shard], Result]) -> Iterator[Result]:
        return self.cluster.run([(work, shard) for shard in self.shards], STAGE)

    @property
    def highest_character(self) -> int:
        return self._highest

    def record_codes(self, codes_of: Callable[[Vectors], Ints]) -> Ints:
        found = self._of_each(partial(_of_vectors, codes_of))
        return np.concatenate([codes + part.start for part, codes in zip(self.parts, found, strict=True)])

    def cosines_within(self, left: Ints, right: Ints, workers: int | None) -> Floats:
        found = np.empty(len(left), np.float32)
        for pairs, cosines in self.between(_cosines, left, right, "Finding candidates"):
            found[pairs] = cosines
        return found

    def between(
        self, work: Callable[[Ints, Ints, Shard, Shard], Result], left: Ints, right: Ints, stage: str
    ) -> Iterator[tuple[Ints, Result]]:
        """Yields the places of some of the pairs, and what `work` made of their rows and their two shards.

        This is a shuffle: each shard cuts out the records that each other one needs, and that one then takes all its
        pieces in one task. With more tasks for a shard, Dask would copy it to idle workers, or spill it between them.
        In a shared folder nothing is cut out, since a task reads only what it needs of a shard's file.
        """
        size, count = self.parts[0].stop, len(self.parts)
        tiles, of_task = Groups(left // size * count + right // size), defaultdict(list)
        for tile in np.flatnonzero(tiles.sizes):
            pairs, (first, second) = tiles.members[tiles.offsets[tile] : tiles.offsets[tile + 1]], divmod(tile, count)
            ours, rows = self.shards[first], left[pairs] % size
            if first != second and not shared_folder.get() and len(needed := distinct(rows)) < MOSTLY_NEEDED * size:
                ours, rows = self.cluster.keep(partial(Shard.only, rows=needed), ours), np.searchsorted(needed, rows)
                first = second
            of_task[second, first].append((pairs, (rows.astype(np.int32), right[pairs] % size), ours))
        places, tasks = list[Ints](), []
        for second, first in sorted(of_task):
            pairs_of_tiles, ends, pieces = zip(*of_task[second, first], strict=True)
            places += pairs_of_tiles
            tasks.append((partial(_with_each, work, ends), self.shards[second], *pieces))
        return zip(places, chain.from_iterable(self.cluster.run(tasks, stage, ahead=len(tasks))), strict=True)

    def release(self) -> None:
        del self.shards, self.hands, self.counts, self.cluster


def _encoded(hand: Hand) -> Encoded:
    records = hand.records()
    return encode(records.texts, records.cells, 1)


def _outline(encoded: Encoded) -> tuple[Ints, Ints, int]:
    values = encoded.values
    return np.diff(values.token_offsets).astype(np.int32), longest_values(encoded), int(values.chars.max(initial=0))


def _tallied(tokens: int, encoded: Encoded) -> Tally:
    return Frequencies([encoded], tokens).tally()


def _weighed(hand: Hand, weights: Floats, scratch: int, encoded: Encoded, frequencies: Frequencies) -> Shard:
    # Weighing writes into these, and Dask may run a task twice.
    copies = {name: getattr(encoded.values, name).copy() for name in ("tokens", "terms", "information")}
    own = Encoded(encoded.cells, encoded.values._replace(**copies), encoded.field_of_value)
    return Shard(Vectors(frequencies.weigh(own, 1), weights, scratch, 1), hand.facts, hand.numbers)


def _sizes(shard: Shard) -> tuple[Floats, Floats]:
    return shard.vectors.values.information, shard.vectors.inverse_norms


def _of_vectors(work: Callable[[Vectors], Result], shard: Shard) -> Result:
    return work(shard.vectors)


def _with_each(
    work: Callable[[Ints, Ints, Shard, Shard], Result], ends: Sequence[tuple[Ints, Ints]], theirs: Shard, *pieces: Shard
) -> list[Result]:
    return [work(left, right, ours, theirs) for (left, right), ours in zip(ends, pieces, strict=True)]


def _cosines(left: Ints, right: Ints, ours: Shard, theirs: Shard) -> Floats:
    return ours.vectors.cosines(theirs.vectors, left, right)
