"""What the summary says of how many merges may be wrong, and which option would help."""

from typing import NamedTuple

import numpy as np

from strsim.matcher.within.comparer import Comparer
from strsim.records.dedupe.clusters import Clusters
from strsim.records.inputs.spec import LOOSE, STRICT
from strsim.runtime.arrays import Ints, even_sample
from strsim.wording import counted, quoted

DOUBTFUL_SHARE = 0.2  # of the merges of rows that differ, expected to be wrong
HARDLY_ANY = 0.005  # of the rows
MOST_EXAMINED = 2000  # doubtful merges that are read to find a column in which they often differ


class Remarks(NamedTuple):
    notes: list[str]
    warnings: list[str]


def confidence_remarks(clusters: Clusters) -> Remarks:
    comparer = clusters.comparer
    if not comparer.scores_are_chances or clusters.rows < 2:
        return Remarks([], [])
    canonical, scores = clusters.canonical[: clusters.rows], clusters.scores
    merged = np.flatnonzero(canonical != np.arange(len(canonical)))
    wrong, unsure = float((1 - scores[merged]).sum()), merged[scores[merged] < STRICT]
    found = Remarks([], [])
    if not len(merged):
        found.notes.append("the file seems to have no duplicates")
    elif wrong < 0.5:
        found.notes.append("probably no merge is wrong")
    else:
        estimate = counted(round(wrong), "merge")
        found.notes.append(f"about {estimate} of {len(merged):,} may be wrong; the lowest scores are the likeliest")
    # Identical rows are nearly always right, and would hide how doubtful the other merges are.
    unlike = merged[comparer.key_of_row[merged] != comparer.key_of_row[canonical[merged]]]
    if (1 - scores[unlike]).sum() >= max(DOUBTFUL_SHARE * len(unlike), 0.5):
        is_rare = len(merged) - len(unsure) <= HARDLY_ANY * len(canonical) and len(merged) < 2 * len(unsure)
        verdict = "the file seems to have few or no duplicates, and the merges are" if is_rare else "the result is"
        keys = comparer.key_of_row[unsure], comparer.key_of_row[canonical[unsure]]
        found.warnings.append(f"{verdict} doubtful; {_remedy(comparer, *keys)}")

    cluster_of_key = np.zeros(comparer.key_of_row.max(initial=-1) + 2, np.int64)
    cluster_of_key[comparer.key_of_row] = clusters.of_row
    for name, pairs in comparer.sole_differences(cluster_of_key).items():
        column = quoted(name)
        found.notes.append(
            f"{counted(pairs, 'pair of rows differs', 'pairs of rows differ')} only in {column}, and stayed apart; "
            f"if that is just a row id, give --id {column}"
        )
    if comparer.cutoff > LOOSE and (clusters.near_misses.scores >= LOOSE).sum() > len(unlike) * DOUBTFUL_SHARE:
        near = len(clusters.near_misses.scores)
        found.notes.append(
            f"{counted(near, 'near miss', 'near misses')} stayed apart; --report shows them, and --loose merges more"
        )
    return found


def _remedy(comparer: Comparer, left: Ints, right: Ints) -> str:
    chosen = even_sample(0, len(left), MOST_EXAMINED)
    kept = chosen[(np.minimum(left, right)[chosen] >= 0) & (left != right)[chosen]]
    remedies = ["check it with --report"]
    if comparer.cutoff < STRICT:
        remedies.append("keep only the surer merges with --strict")
    if name := comparer.commonest_objection(left[kept], right[kept]):
        remedies.append(f"give --exact {quoted(name)} if that column must agree")
    return ", or ".join(remedies)
