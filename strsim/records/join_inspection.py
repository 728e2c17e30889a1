"""The view of a join that a person checks."""

import numpy as np
import polars as pl

from strsim.arrays import Ints
from strsim.matcher.finders import AutoFinder, Finder, Hits
from strsim.records import inspection
from strsim.records.choosing import DECIDED, Choice, Offers
from strsim.records.decisions import Decisions
from strsim.records.inspection import WORTH_A_LOOK, Inspection, Side
from strsim.records.join_table import reasons_for


def inspect_join(
    finder: Finder,
    hits: Hits,
    offers: Offers,
    choice: Choice,
    sides: tuple[Side, Side],
    totals: dict[str, int],
    notes: list[str],
    decisions: Decisions,
) -> Inspection:
    scores = np.append(offers.scores, np.nan)

    def explained(rows: Ints, at: Ints) -> pl.DataFrame:
        found = offers.hits[at]
        shares = inspection.shares_of(
            hits.shares(found[found != DECIDED]) if hits.shares else None, int((found != DECIDED).sum())
        )
        places = pl.Series(np.cumsum(found != DECIDED) - 1).set(pl.Series(found == DECIDED), None)
        pairs = {"group": rows, "left": rows, "right": offers.right[at].astype(np.int64), "score": scores[at]}
        return pl.DataFrame(pairs | {"reason": reasons_for(offers, hits, at), "shares": shares.gather(places)})

    matched = np.flatnonzero(choice.best >= 0)
    rows = matched[np.lexsort((scores[choice.best[matched]], ~choice.tied[matched]))][: inspection.MOST_GROUPS]
    at = np.column_stack([choice.best[rows], choice.runner_up[rows]]).ravel()
    chosen = np.tile([True, False], len(rows))
    shown = chosen | (scores[at] >= WORTH_A_LOOK)
    labels = pl.Series(["Matched", "Ambiguous"]).gather(choice.tied[rows].repeat(2)[shown].astype(np.int32))
    taken = explained(rows.repeat(2)[shown], at[shown]).with_columns(label=labels, size=0, chosen=chosen[shown])

    missed = np.flatnonzero((choice.best < 0) & (scores[choice.runner_up] >= WORTH_A_LOOK))
    missed = missed[np.argsort(-scores[choice.runner_up[missed]], kind="stable")][: inspection.MOST_MISSES]
    best = scores[np.where(choice.best >= 0, choice.best, choice.runner_up)]
    threshold = finder.cut if finder.perfect else None
    alternatives = [
        (f"{level:g}", int((best >= level - 1e-9).sum())) if level != threshold else ("", len(matched))
        for level in inspection.other_levels(threshold, isinstance(finder, AutoFinder))
    ]
    found = taken, len(matched), explained(missed, choice.runner_up[missed])
    return Inspection(
        "join", totals, notes, sides, *found, threshold, best[~np.isnan(best)], alternatives, decisions.verdicts
    )
