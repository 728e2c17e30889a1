"""The plan in a few plain lines."""

import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from strsim.matcher.prepare.fields import Field
from strsim.records.inputs.plan import EVENTS, Plan
from strsim.records.inputs.tables import as_text_column
from strsim.records.plan.headers import meanings_of, words_of
from strsim.runtime.arrays import Bools
from strsim.text.kinds import places
from strsim.wording import counted, listed, quoted

MOST_LISTED, MOST_ROWS_LISTED = 40, 5
PARTIES = "donor supplier vendor customer client payee merchant member patient employee student guest buyer".split()


def rows_line(plan: Plan) -> list[str]:
    if plan.rows_are == EVENTS:
        rule = f", with the same {listed(plan.must_agree)}" if plan.must_agree else ""
        return [f"each row is an event in a log, so a duplicate is one event entered twice{rule}"]
    is_plain = len(plan.compared) == 1 and not plan.left_out
    return [f"each row is a thing in a list, named by {listed(plan.names)}"] if plan.names and not is_plain else []


def compared_line(fields: Sequence[Field]) -> str:
    """With the kind of each column that is not compared as plain words."""
    return "compared " + ", ".join(quoted(field.name) + f" as {_kind(field)}" * has_kind(field) for field in fields)


def _kind(field: Field) -> str:
    return field.subkind.name if field.subkind.name in places.SUBKINDS else field.kind


def has_kind(field: Field) -> bool:
    return _kind(field) not in ("name", "text", "code", field.name.casefold())


def left_out_lines(left_out: Mapping[str, str], where: str = "") -> list[str]:
    by_reason = defaultdict(list)
    for name, reason in left_out.items():
        by_reason[reason].append(name)
    return [f"left out {listed(names, MOST_LISTED)}{where}: {why}" for why, names in by_reason.items()]


def blank_rows_line(is_blank: Bools, outcome: str) -> list[str]:
    if not len(rows := np.flatnonzero(is_blank) + 1):
        return []
    numbers = ", ".join(map(str, rows[:MOST_ROWS_LISTED])) + ", ..." * (len(rows) > MOST_ROWS_LISTED)
    return [
        f"{counted(len(rows), 'row')} had nothing to compare, and {outcome}: {'row' + 's' * (len(rows) > 1)} {numbers}"
    ]


def recurring_line(table: pl.DataFrame, party: Sequence[str]) -> list[str]:
    """For a log: how many parties recur, and the option that groups them."""
    cells = {str(at): as_text_column(table.get_column(name), True).str.to_lowercase() for at, name in enumerate(party)}
    filled = pl.DataFrame(cells).filter(pl.any_horizontal(pl.all() != "")) if party else pl.DataFrame()
    if not filled.height or not (count := int((filled.group_by(filled.columns).len()["len"] > 1).sum())):
        return []
    noun = next((word for name in table.columns for word in words_of(name) if word in PARTIES), "name")
    noun = next((word for word in words_of(party[0]) if word in PARTIES), noun if len(party) > 1 else "name")
    option = " ".join(f"-c {shlex.quote(name)}" for name in party) if "," in "".join(party) else None
    option = option or f"-c {shlex.quote(','.join(party))}"
    if noun == "name" and len(party) == 1 and "name" not in meanings_of(party[0]):
        one, several = f"value of {quoted(party[0])}", f"values of {quoted(party[0])}"
    else:
        one, several = noun, f"{noun}s"
    return [f"{counted(count, f'{one} recurs', f'{several} recur')}; {option} groups them"]
