"""The data behind the report on documents."""

import os
from itertools import takewhile
from typing import Any

import numpy as np
import polars as pl

from strsim.documents.boxes import LEFT, PAIR, RIGHT
from strsim.documents.passages import KINDS, PASSAGE, SIDE
from strsim.documents.ranges import character_ranges
from strsim.documents.result import Details, DocumentResult
from strsim.matcher.decide.clustering import components
from strsim.runtime.arrays import Groups, Ints, pair_codes, run_starts

MOST_PAIRS, MOST_CHARACTERS, MOST_PASSAGES = 2000, 20_000_000, 500
MOST_COMMON = 20
MOST_CREDITED = 8  # for each student, the documents whose pairs are always included


def document_report(result: DocumentResult) -> dict[str, Any]:
    details = result._details
    collection, (left, right, _) = details.collection, details.findings.shared
    rows, count = _chosen_rows(details), len(collection.documents)
    chosen = details.order[rows]
    groups = components(left[details.order], right[details.order], count)
    pairs = result.table[rows].select("left_share", "right_share", "jaccard", "cosine")
    pairs = pairs.with_columns(left=left[chosen], right=right[chosen], explained=details.credits.is_explained[chosen])
    wanted = [*details.totals["document"], *np.append(right[chosen], details.shares["other"]).tolist()]
    totals = {"documents": collection.first_source, "sources": count - collection.first_source}
    totals |= {
        "pairs that share text": details.listed,
        "documents with shared text": int((details.totals["share"] > 0).sum()),
    }
    credited = details.shares.partition_by("document", as_dict=True, include_key=False)
    return {
        "totals": {name: count for name, count in totals.items() if count or name != "sources"},
        "notes": result.notes,
        "warnings": result.warnings,
        "common": result.common.head(MOST_COMMON).rows(named=True),
        "pairsInAll": result.table.height,
        "pairsHidden": details.listed - result.table.height,
        "documents": _documents(details, list(dict.fromkeys(wanted)), groups),
        "students": [
            row
            | {
                "credited": credited.get((row["document"],), pl.DataFrame()).rows(),
                "marks": _marks(details, row["document"]),
            }
            for row in details.totals.drop("main_sources").iter_rows(named=True)
        ],
        "pairs": [
            pair | own for pair, own in zip(pairs.iter_rows(named=True), _passages(details, chosen), strict=True)
        ],
    }


def _chosen_rows(details: Details) -> Ints:
    """The first rows of the table, and any other that a student's text is credited to."""
    left, right, _ = details.findings.shared
    main = details.shares.group_by("document").head(MOST_CREDITED)
    ours, theirs = main["document"].to_numpy(), main["other"].to_numpy()
    is_credited = np.isin(
        pair_codes(left, right)[details.order], pair_codes(np.minimum(ours, theirs), np.maximum(ours, theirs))
    )
    return np.flatnonzero(is_credited | (np.arange(len(is_credited)) < MOST_PAIRS))


def _documents(details: Details, wanted: list[int], groups: Ints) -> dict[int, dict[str, Any]]:
    collection, documents, room = details.collection, {}, MOST_CHARACTERS
    first, last = (
        str(name).split(os.sep)[:-1] for name in (min(collection.names, key=str), max(collection.names, key=str))
    )
    folder = "".join(
        part + os.sep for part, _ in takewhile(lambda both: both[0] == both[1], zip(first, last, strict=False))
    )
    for place in wanted:
        own = collection.documents[place]
        fits = len(own.text) <= room
        room -= len(own.text) * fits
        files = [
            (start, f"File {number}" if collection.aliases else name)
            for number, (start, name) in enumerate(own.files, 1)
        ]
        documents[place] = {
            "name": own.student or str(own.name).removeprefix(folder),
            "path": str(own.name),
            "isSource": place >= collection.first_source,
            "isCode": own.is_code,
            "group": int(groups[place]),
            "text": collection.masked(own.text) if fits else None,
            "leftOut": details.left_out.get(place, np.empty(0)).tolist(),
            "files": files if len(files) > 1 else [],
            "pages": own.pages,
        }
    return documents


def _marks(details: Details, document: int) -> list[list[int]]:
    """(start, end, the document that it is credited to) for each stretch of the student's shared words."""
    words = details.findings.words
    own = words.span(document)
    others = details.credits.other[own]
    starts = np.flatnonzero(run_starts(others))
    stops = np.append(starts[1:], len(others))[: len(starts)]
    marks = np.column_stack([words.starts[own][starts], words.ends[own][stops - 1], others[starts]])
    return marks[others[starts] >= 0].tolist()


def _passages(details: Details, chosen: Ints) -> list[dict[str, Any]]:
    """For each pair: each passage's kind and starts, and for each side the (start, end, passage) of what matches."""
    words, (left, _, found) = details.findings[:2]
    by_start = np.argsort(found.boxes[:, LEFT], kind="stable")
    of_pair = Groups(found.boxes[by_start, PAIR], len(left))
    (boxes, kinds, pieces), sizes = found.where(by_start[of_pair.members_of(chosen)]), of_pair.sizes[chosen]
    ranges = np.column_stack(character_ranges(words, details.collection.texts, pieces, LEFT))
    opening = np.column_stack([words.starts[boxes[:, LEFT]], words.starts[boxes[:, RIGHT]]]).tolist()
    out = []
    for first, size in zip((np.cumsum(sizes) - sizes).tolist(), sizes.tolist(), strict=True):
        shown = range(first, first + min(size, MOST_PASSAGES))
        own = slice(*pieces[:, PASSAGE].searchsorted([shown.start, shown.stop]))
        marks = np.column_stack([ranges[own], pieces[own, PASSAGE] - first])
        sides = [marks[pieces[own, SIDE] == side].tolist() for side in (0, 1)]
        out.append({"passages": size, "starts": [[*opening[at], KINDS[kinds[at]]] for at in shown], "marks": sides})
    return out
