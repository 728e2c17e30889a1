"""The view of a join that a person checks."""

import numpy as np
import polars as pl

from strsim.matcher.between.automatic import AutoFinder
from strsim.matcher.between.choosing import DECIDED, Matches
from strsim.records.inputs.values import shown
from strsim.records.join.matching import PairedTables
from strsim.records.join.output import reasons_for
from strsim.records.review import inspection
from strsim.records.review.decisions import Decisions
from strsim.records.review.inspection import LEAST_SCORE_SHOWN, Inspection, Side
from strsim.runtime.arrays import Ints


def inspect_join(
    paired: PairedTables,
    matches: Matches,
    totals: dict[str, int],
    notes: list[str],
    decisions: Decisions,
) -> Inspection:
    (targets, hits, pairs, choice), finder = matches, matches.targets.finder
    sides = Side(paired.ids[0], list(map(shown, paired.asked))), Side(paired.ids[1], targets.columns)
    scores = np.append(pairs.scores, np.nan)

    def explained(rows: Ints, at: Ints) -> pl.DataFrame:
        found = pairs.hits[at]
        shares = inspection.shares_of(
            hits.shares(found[found != DECIDED]) if hits.shares else None, int((found != DECIDED).sum())
        )
        places = pl.Series(np.cumsum(found != DECIDED) - 1).set(pl.Series(found == DECIDED), None)
        columns = {"group": rows, "left": rows, "right": pairs.right[at].astype(np.int64), "score": scores[at]}
        return pl.DataFrame(columns | {"reason": reasons_for(pairs, hits, at), "shares": shares.gather(places)})

    matched = np.flatnonzero(choice.best >= 0)
    rows = matched[np.lexsort((scores[choice.best[matched]], ~choice.tied[matched]))][: inspection.MOST_GROUPS]
    at = np.column_stack([choice.best[rows], choice.runner_up[rows]]).ravel()
    chosen = np.tile([True, False], len(rows))
    listed = chosen | (scores[at] >= LEAST_SCORE_SHOWN)
    labels = pl.Series(["Matched", "Ambiguous"]).gather(choice.tied[rows].repeat(2)[listed].astype(np.int32))
    taken = explained(rows.repeat(2)[listed], at[listed]).with_columns(label=labels, size=0, chosen=chosen[listed])

    missed = np.flatnonzero((choice.best < 0) & (scores[choice.runner_up] >= LEAST_SCORE_SHOWN))
    missed = missed[np.argsort(-scores[choice.runner_up[missed]], kind="stable")][: inspection.MOST_MISSES]
    best = scores[np.where(choice.best >= 0, choice.best, choice.runner_up)]
    threshold = finder.cutoff if finder.perfect else None
    alternatives = [
        (f"{level:g}", int((best >= level - 1e-9).sum())) if level != threshold else ("", len(matched))
        for level in inspection.other_levels(threshold, isinstance(finder, AutoFinder))
    ]
    found = taken, len(matched), explained(missed, choice.runner_up[missed])
    return Inspection(
        "join", totals, notes, sides, *found, threshold, best[~np.isnan(best)], alternatives, decisions.answers
    )
