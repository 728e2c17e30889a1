"""What is certain about a pair whatever the networks say, such as that a refund is not its charge.

Each check looks at one field of the pairs whose cells there are filled and differ. `text/kinds` compares the values.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.fields import Field
from strsim.matcher.score import features as f
from strsim.matcher.score._difference_kernels import NEAR, NOT_COMPARED, UNLIKE
from strsim.matcher.score.context import HOPELESS
from strsim.matcher.score.evidence import Evidence
from strsim.matcher.score.reasons import blames
from strsim.runtime.arrays import Bools, Floats, Ints, slices
from strsim.text.dates import in_days
from strsim.text.kinds import amounts, identifiers, measures, places, products, works

RULED_OUT = -12.0  # the log odds of a pair with a conflict
FAR = 25_000.0  # metres
USUAL_GAPS, FEWEST_GAPS = 10, 10
SHORTEST_MONTH = 28  # days
PAIRS_PER_CHUNK = 5000
NAMES = ("person", "name", "text")


@dataclass(frozen=True)
class Pairs:
    """Pairs of records. In a join, the first table has the queries."""

    tables: tuple[Records, Records]
    left: Ints
    right: Ints
    evidence: Callable[[Ints, Ints], Evidence]
    is_join: bool = False  # then all the queries are known, unlike in a `Lookup`

    def __len__(self) -> int:
        return len(self.left)

    @property
    def fields(self) -> list[Field]:
        return self.tables[1].fields

    @property
    def are_within(self) -> bool:
        return self.tables[0] is self.tables[1]

    def where(self, kept: Ints | Bools) -> "Pairs":
        return replace(self, left=self.left[kept], right=self.right[kept])

    def places_of(self, *names: str) -> list[int]:
        """Of the fields of these kinds or subkinds."""
        return [at for at, field in enumerate(self.fields) if field.kind in names or field.subkind.name in names]

    def texts(self, place: int) -> tuple[pl.Series, pl.Series]:
        """Null for a blank."""
        left, right = (
            table.texts[place].gather(pl.Series(table.cells[rows, place]).replace(-1, None))
            for table, rows in zip(self.tables, (self.left, self.right), strict=True)
        )
        return left, right

    def are_equal(self, place: int) -> Bools:
        left, right = self.texts(place)
        return _marks(left == right)

    def differing(self, place: int) -> Ints:
        ours, theirs = self.tables[0].cells[self.left, place], self.tables[1].cells[self.right, place]
        differ = ours != theirs if self.are_within else ~self.are_equal(place)
        return np.flatnonzero(differ & (ours >= 0) & (theirs >= 0))

    def judged(self, judge: Callable[[Evidence], Bools]) -> Bools:
        parts = slices(len(self), PAIRS_PER_CHUNK)
        return np.concatenate(
            [np.zeros(0, bool), *(judge(self.evidence(self.left[at], self.right[at])) for at in parts)]
        )

    def share_a_model(self) -> Bools:
        """Marks the pairs of product titles that name one model."""
        found = np.zeros(len(self), bool)
        for place in self.places_of("product")[:1]:
            at = self.differing(place)
            found[at] = _marks(products.compare_models(*self.where(at).texts(place))[0])
        return found

    @cached_property
    def distances(self) -> Floats | None:
        """In metres, if the tables have coordinates. NaN where either record lacks them."""
        axes = self.places_of("point")[:1] or self.places_of("latitude")[:1] + self.places_of("longitude")[:1]
        if len(axes) < (1 if self.places_of("point") else 2):
            return None
        ours, theirs = (places.positions(*side) for side in zip(*map(self.texts, axes), strict=True))
        return np.linalg.norm(ours - theirs, axis=1)


def _marks(found: pl.Series | Bools) -> Bools:
    return found.fill_null(False).to_numpy() if isinstance(found, pl.Series) else found


Check = Callable[[Pairs, int], pl.Series | Bools]


def _of_values(differ: Callable[[pl.Series, pl.Series], pl.Series]) -> Check:
    return lambda pairs, place: differ(*pairs.texts(place))


def _checks(pairs: Pairs, place: int) -> Iterator[tuple[str, Check]]:
    """The checks that apply to a field, each with what a reason says of it."""
    field = pairs.fields[place]
    kind, subkind = field.kind, field.subkind.name
    if scheme := identifiers.SCHEMES.get(subkind):
        yield f"the {scheme.label} differ", _of_values(lambda left, right: identifiers.differ(left, right, subkind))
    elif kind in ("number", "code") and subkind in ("", "money"):
        yield "the amounts differ in sign", _differ_in_sign
    if field.subkind.currency:
        yield "the currencies differ", _of_values(amounts.differ_in_currency)
    if subkind == "size":
        yield "the sizes differ", _of_values(lambda left, right: amounts.as_numbers(left) != amounts.as_numbers(right))
    is_title = place in pairs.places_of("product")[:1]
    if subkind == "measure":
        yield "the sizes differ", _of_values(measures.differ)
    if subkind == "garment size":
        yield "the sizes differ", _of_values(lambda a, b: products.garment_sizes(a) != products.garment_sizes(b))
    if subkind == "colour":
        yield "the colours differ", _of_values(products.differ_in_colour)
    if is_title:
        yield "the sizes differ", _of_values(titles_differ_in_size)
        yield "the colours differ", _of_values(products.differ_only_in_colour)
        yield "one is a kit, and the other its main item alone", _of_values(products.are_kit_and_item)
        yield "the model numbers differ", _of_values(lambda left, right: products.compare_models(left, right)[1])
    if subkind == "link" and len(pairs.fields) == 1:
        yield "the links differ", _of_values(pl.Series.ne)
    if kind in NAMES and subkind in ("", "organisation") and _names_the_thing(pairs, place):
        yield "one is a reply to the other, or a correction of it", _of_values(works.is_about_the_other)
        yield "they are different parts of a series", _of_values(works.are_other_parts)
    if kind in NAMES and len(pairs.fields) > 2:
        yield "one is a person, and the other is their organisation", _person_and_organisation
    if kind == "phone" and pairs.are_within:
        yield "both the names and the phone numbers differ", _other_name_and_phone
    if kind == "date" and pairs.are_within and pairs.places_of("money"):
        yield "the same amount is paid in another month", _paid_again


def conflicts(pairs: Pairs) -> pl.Series:
    """For each pair, a sentence on why it is two things, or null."""
    found = pl.repeat(None, len(pairs), dtype=pl.String, eager=True)
    for place in range(len(pairs.fields)):
        if (checks := list(_checks(pairs, place))) and len(at := pairs.differing(place)):
            for sentence, check in checks:
                found.scatter(at[_marks(check(pairs.where(at), place))], sentence)
    if (distances := pairs.distances) is not None:
        found.scatter(np.flatnonzero(distances > _too_far(pairs, distances)), "the places are far apart")
    return found


def objections(pairs: Pairs, phrases: Ints, may_conflict: Bools) -> pl.Series:
    """Each pair's conflict, or else its distance if a coordinate speaks most against it. Null for the other pairs."""
    found = pl.repeat(None, len(pairs), dtype=pl.String, eager=True)
    at = np.flatnonzero(blames(phrases, pairs.places_of(*places.SUBKINDS)))
    if len(at) and (distances := pairs.where(at).distances) is not None:
        found.scatter(at, places.gaps_in_words(distances))
    return conflicts(pairs).set(pl.Series(~may_conflict), None).fill_null(found) if may_conflict.any() else found


def without_conflicts(pairs: Pairs, logits: Floats) -> Floats:
    """The pairs' log odds, with `RULED_OUT` for those that have a conflict."""
    logits = logits.copy()
    if len(at := np.flatnonzero(logits > HOPELESS)):
        logits[at[conflicts(pairs.where(at)).is_not_null().to_numpy()]] = RULED_OUT
    return logits


def _names_the_thing(pairs: Pairs, place: int) -> bool:
    """Whether it is a title. Beside a way to reach someone, a number after a name only marks a second entry."""
    return not pairs.places_of("email", "phone") and pairs.fields[place].kind != "person"


def titles_differ_in_size(left: pl.Series, right: pl.Series) -> pl.Series:
    """For one model, a shop may give the width where another gives the height."""
    found = measures.differ(left, right)
    if len(at := found.arg_true()):
        ours, theirs = left.gather(at), right.gather(at)
        found.scatter(at, ~products.compare_models(ours, theirs)[0] | measures.differ(ours, theirs, but="length"))
    return found


def _differ_in_sign(pairs: Pairs, place: int) -> Bools:
    """Two tables may sign their amounts in opposite ways, as a bank and a ledger do."""
    if pairs.is_join:
        asked, listed = (table.texts[place][:] for table in pairs.tables)
        negated = ("-" + asked).str.strip_prefix("--")
        if negated.is_in(listed.implode()).sum() > max(asked.is_in(listed.implode()).sum(), 1):
            return np.zeros(len(pairs), bool)
    return _marks(amounts.differ_in_sign(*pairs.texts(place)))


def _too_far(pairs: Pairs, distances: Floats) -> float:
    """Two sources may put a country's centre hundreds of kilometres apart, so a join allows for its usual gap."""
    if not pairs.is_join:
        return FAR
    gaps = pl.DataFrame({"query": pairs.left, "gap": distances}).drop_nans().group_by("query").min()["gap"].to_numpy()
    return max(FAR, USUAL_GAPS * float(np.median(gaps))) if len(gaps) >= FEWEST_GAPS else FAR


def _paid_again(pairs: Pairs, place: int) -> Bools:
    left, right = pairs.texts(place)
    is_swapped = _marks(left.str.replace(r"^(\d{4})(\d\d)(\d\d)", "${1}${3}${2}") == right)  # the day and the month
    is_later = np.abs(in_days(left) - in_days(right)) >= SHORTEST_MONTH
    return is_later & ~is_swapped & np.any([pairs.are_equal(at) for at in pairs.places_of("money")], axis=0)


def _person_and_organisation(pairs: Pairs, place: int) -> Bools:
    """One row has, where the other has a person's name, the name of that person's organisation."""
    found, people = np.zeros(len(pairs), bool), pairs.places_of("person")
    for firm in (at for at in pairs.places_of("organisation") if at != place and people):
        (left, right), (left_firm, right_firm) = pairs.texts(place), pairs.texts(firm)
        found |= _marks((left == right_firm) & (left_firm.fill_null(left) == left))
        found |= _marks((right == left_firm) & (right_firm.fill_null(right) == right))
    names = [at for at in people if at not in pairs.places_of("organisation")]
    found[found] = pairs.where(found).judged(
        lambda evidence: ((evidence.levels[:, names] < NEAR) | (evidence.levels[:, names] == NOT_COMPARED)).all(axis=1)
    )
    return found


def _other_name_and_phone(pairs: Pairs, place: int) -> Bools:
    """Each name has a word that the other lacks, the numbers are more than a slip apart, and nothing else ties them."""
    names, ties = pairs.places_of(*NAMES)[:1], pairs.places_of("email", "phone", "address", "date", "code", "link")
    if not names:
        return np.zeros(len(pairs), bool)
    found = cpdist(*(side.to_list() for side in pairs.texts(place)), scorer=OSA.distance, score_cutoff=1) > 1
    found &= ~np.any([pairs.are_equal(at) for at in (*names, *ties)], axis=0)

    def judge(evidence: Evidence) -> Bools:
        name, levels = evidence.features[:, names[0]], evidence.levels[:, [at for at in ties if at != place]]
        lacking = (name["all_matched"] == 0).sum(axis=1) + (name["related"][:, f.MISPLACED] > 0)
        is_tied = ((levels >= NEAR) & (levels != NOT_COMPARED)).any(axis=1)
        return (lacking >= 2) & (evidence.levels[:, names[0]] > UNLIKE) & ~is_tied

    found[found] = pairs.where(found).judged(judge)
    return found
