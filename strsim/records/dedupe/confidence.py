"""What the summary says of how far to believe the clusters, and which option would help."""

from typing import NamedTuple

import numpy as np

from strsim.matcher.within.comparer import SharedValues
from strsim.records.dedupe.findings import Chances, Findings
from strsim.records.dedupe.kept_apart import namesakes, other_reading
from strsim.records.inputs.plan import EVENTS, Plan
from strsim.records.inputs.spec import STRICT
from strsim.records.plan.roles import EMPTY, ROW_NUMBERS
from strsim.records.review.estimates import Estimates
from strsim.wording import counted, quoted

DOUBTFUL_SHARE = 0.2  # of the merges of rows that differ, expected to be wrong
HARDLY_ANY = 0.005  # of the rows
UNCLEAR = 0.15  # the chance that a row is not what it was taken to be
NOUNS = {"email": "email", "phone": "phone number", "code": "code"}


class Remarks(NamedTuple):
    notes: list[str]
    warnings: list[str]


def estimates_of(found: Findings) -> Estimates | None:
    if found.chances is None:
        return None
    own, apart = Estimates.of(found.chances.merges, found.chances.misses), namesakes(found)
    return own._replace(missed=own.missed + apart.missed + other_reading(found), doubts=apart.notes)


def confidence_remarks(found: Findings, estimates: Estimates | None) -> Remarks:
    spec, rows = found.rows.spec, found.rows.table.height
    if estimates is None or found.chances is None or rows < 2:
        return Remarks([], spec.plan.warnings)
    comparer, notes = found.comparer, estimates.notes(("merge", "merges"), ("duplicate", "duplicates"))
    if unreached := spec.plan.warnings:  # so no estimate of the misses can be made
        notes = notes[:1] * bool(estimates.made)
    elif not estimates.made and not round(estimates.missed) and not estimates.doubts:
        is_log = spec.plan.rows_are == EVENTS
        notes = ["no event seems to have been entered twice" if is_log else "the file seems to have no duplicates"]
    cluster_of_key = np.zeros(comparer.key_of_row.max(initial=-1) + 2, np.int64)
    cluster_of_key[comparer.key_of_row] = found.cluster_of_row
    notes += [_shared(own) for own in comparer.shared_values(cluster_of_key) if own.field.name not in spec.rule_columns]
    return Remarks(notes, unreached + _doubts(found.chances, rows) + _doubt_of_rows(spec.plan, estimates.made, rows))


def _shared(shared: SharedValues) -> str:
    noun, column = NOUNS[shared.field.kind], quoted(shared.field.name)
    fact = counted(shared.values, f"{noun} in {column} is", f"{noun}s in {column} are each")
    advice = f"--same {column} joins them" if shared.should_join else "the other columns speak against joining them all"
    return f"{fact} in more than one cluster; {advice}"


def _doubt_of_rows(plan: Plan, merged: int, rows: int) -> list[str]:
    if plan.rows_are == EVENTS:
        return ["it is unclear whether this is a log; if each row is a thing, give --rows things"] * (
            plan.doubt > UNCLEAR
        )
    # Most rows of a log would merge like this, once the columns that tell its events apart were left out.
    is_unclear = plan.doubt > UNCLEAR or (
        2 * merged > rows and plan.compared == plan.names and {*plan.left_out.values()} - {ROW_NUMBERS, EMPTY}
    )
    advice = f"{counted(merged, 'row was', 'rows were')} merged as things; if each row is an event, give --rows events"
    return [advice] if merged and is_unclear and plan.doubt else []


def _doubts(chances: Chances, rows: int) -> list[str]:
    scores = chances.merges
    # Identical rows are nearly always right, and would hide how doubtful the other merges are.
    unlike, unsure = scores[chances.are_unlike], scores[scores < STRICT]
    if (1 - unlike).sum() < max(DOUBTFUL_SHARE * len(unlike), 0.5):
        return []
    is_rare = len(scores) - len(unsure) <= HARDLY_ANY * rows and len(scores) < 2 * len(unsure)
    verdict = "the file seems to have few or no duplicates, and the merges are" if is_rare else "the result is"
    # Advised only where it would undo more wrong merges than right ones.
    stricter = ", or keep only the surer merges with --strict" if 2 * unsure.sum() < len(unsure) else ""
    return [f"{verdict} doubtful; check it with --report{stricter}"]
