"""From a finder's hits, which are between keys, to each left row's match and runner-up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from strsim import limits
from strsim.arrays import Bools, Floats, Groups, Ints, pair_codes, ranks_within, spread
from strsim.matcher.decide.assignment import assign
from strsim.matcher.decide.constraints import Constraints
from strsim.matcher.finders import AutoFinder, Finder, Hits
from strsim.matcher.prepare.keys import joined
from strsim.text.normalizing import normalize

ROWS_PER_KEY = 12  # of the right rows that share a key, this many are told apart by their spelling
DECIDED = -1  # in place of a hit


class Offers(NamedTuple):
    """Pairs of rows, by left row and then best first."""

    left: Ints
    right: Ints
    hits: Ints
    scores: Floats
    closeness: Floats
    spelling: Floats  # parts right rows that are equally close

    def where(self, kept: Bools | Ints) -> "Offers":
        return Offers._make(column[kept] for column in self)

    def ordered(self) -> "Offers":
        return self.where(np.lexsort((self.right, -self.spelling, -self.closeness, self.left)))


class Choice(NamedTuple):
    """For each left row. The first two are positions among the offers, or -1."""

    best: Ints
    runner_up: Ints
    tied: Bools


@dataclass(frozen=True)
class Targets:
    """The right table's rows, by key."""

    finder: Finder
    columns: Sequence[pl.Series] = field(repr=False)

    @cached_property
    def text(self) -> pl.Series:
        return joined(self.columns, ", ")

    @cached_property
    def rows(self) -> Groups:
        """Within a key, one row of each spelling comes before any repeat."""
        groups = Groups(self.finder.key_of_row)
        if (groups.sizes > ROWS_PER_KEY).any():
            repeats = ~self.text.is_first_distinct().to_numpy()[groups.members]
            groups.members = groups.members[np.lexsort((repeats, self.finder.key_of_row[groups.members]))]
        return groups


def offers_from(
    hits: Hits, asked: Sequence[pl.Series], targets: Targets, top: int, rules: Constraints, rotate: bool
) -> Offers:
    """With `rotate`, left rows that share a key are offered different stretches of a long run of right rows."""
    asking, rows = Groups(hits.key_of_query), targets.rows
    at = np.repeat(np.arange(len(hits.left)), asking.sizes[hits.left])
    left, keys = asking.members_of(hits.left), hits.right[at]
    counts = rows.sizes[keys] if rules.exact else np.minimum(rows.sizes[keys], max(ROWS_PER_KEY, top + 1))
    limits.check_pair_count(float(counts.sum()))
    places = spread(ranks_within(at) if rotate else np.zeros_like(at), counts) % np.repeat(rows.sizes[keys], counts)
    at, left = np.repeat(at, counts), np.repeat(left, counts)
    right = rows.members[rows.offsets[hits.right[at]] + places]
    offers = _under_rules(
        Offers(left, right, at, hits.scores[at].round(6), hits.closeness[at], np.zeros(len(at))),
        hits,
        rules,
        len(asked[0]),
    ).ordered()

    # Only rows that tie for first place need their spelling compared.
    firsts = np.arange(len(offers.left)) - ranks_within(offers.left)
    level = offers.closeness == offers.closeness[firsts]
    level &= np.bincount(firsts[level], minlength=len(level))[firsts] > 1
    if not (level := level & (offers.closeness == targets.finder.perfect)).any():
        return offers
    typed = joined(asked, ", ").gather(offers.left[level]), targets.text.gather(offers.right[level])
    own, theirs = (normalize(side).to_list() for side in typed)
    alike = cpdist(own, theirs, scorer=Indel.normalized_similarity, dtype=np.float64)
    offers.spelling[level] = alike + (typed[0] == typed[1]).to_numpy()
    return offers.ordered()


def _under_rules(offers: Offers, hits: Hits, rules: Constraints, left_rows: int) -> Offers:
    """Exact labels run over the left rows and then the right ones. A decided match outranks every other."""
    for labels in rules.exact:
        own, theirs = labels[offers.left], labels[offers.right + left_rows]
        offers = offers.where((own == theirs) | (own < 0) | (theirs < 0))
    if not (decided := np.hstack([rules.together, rules.apart])).size:
        return offers
    offers = offers.where(~np.isin(pair_codes(offers.left, offers.right), pair_codes(decided[0], decided[1])))
    # A rejected rival no longer counts against the row's other candidates.
    freed = np.isin(offers.left, rules.apart[0]) & (hits.alone[offers.hits] > offers.closeness)
    offers.scores[freed] = offers.closeness[freed] = hits.alone[offers.hits[freed]].round(4)
    count = rules.together.shape[1]
    added = *rules.together, np.full(count, DECIDED), np.ones(count), np.full(count, 1e6), np.zeros(count)
    return Offers._make(map(np.append, offers, added))


def choose(offers: Offers, finder: Finder, rows: int) -> Choice:
    ranks = ranks_within(offers.left)
    first, second = np.full(rows, -1), np.full(rows, -1)
    first[offers.left[ranks == 0]], second[offers.left[ranks == 1]] = (
        np.flatnonzero(ranks == 0),
        np.flatnonzero(ranks == 1),
    )
    closeness, spelling = np.append(offers.closeness, -np.inf), np.append(offers.spelling, 0)
    hits = np.append(offers.hits, DECIDED)
    taken, tied = finder.verdicts(closeness[first], closeness[second], hits[first] != hits[second])
    # A cell that is the query as typed settles a tie that only the automatic mode's own cleaning made.
    tied &= taken & ~((spelling[first] > spelling[second]) & (spelling[first] >= 1) & isinstance(finder, AutoFinder))
    return Choice(np.where(taken, first, -1), np.where(taken, second, first), tied)


def choose_one_to_one(offers: Offers, hits: Hits, finder: Finder, rows: int) -> Choice:
    """A row whose first choice is better used elsewhere takes another, if that would be a match on its own."""
    free = choose(offers, finder, rows)
    worth = np.where(offers.hits == DECIDED, offers.closeness, np.append(hits.alone, 0)[offers.hits])
    eligible = (worth >= finder.cut) & (offers.closeness >= finder.cut / 10 if finder.cut > 0 else True)
    eligible[free.best[free.best >= 0]] = True
    at = np.flatnonzero(eligible)
    gains = worth[at] + (offers.closeness[at] + offers.spelling[at]) / 100 + (1 - finder.cut if finder.cut <= 0 else 0)
    at = at[assign(offers.left[at], offers.right[at], gains)]
    best = np.full(rows, -1)
    best[offers.left[at]] = at
    first = np.where(free.best >= 0, free.best, free.runner_up)
    runner_up = np.where(best == first, free.runner_up, first)
    runner_up[runner_up == best] = -1
    spoken_for = np.isin(np.append(offers.right, -1)[runner_up], offers.right[at])
    return Choice(best, runner_up, free.tied & (best >= 0) & ~spoken_for)
