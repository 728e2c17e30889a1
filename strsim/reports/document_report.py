"""The data behind the report on documents."""

from typing import Any

import numpy as np

from strsim.documents.result import DocumentResult
from strsim.matcher.decide.clustering import components
from strsim.runtime.arrays import distinct, offsets_of

MOST_PAIRS, MOST_CHARACTERS, MOST_PASSAGES = 2000, 20_000_000, 500
MOST_COMMON = 20


def document_report(result: DocumentResult) -> dict[str, Any]:
    collection, table = result._collection, result.table.head(MOST_PAIRS)
    left, right = (column.to_numpy() for column in result._pairs)
    groups = components(left, right, len(collection.texts))
    starts = offsets_of(table["passages"].to_numpy())
    ranges = result.passages.drop("left", "right")
    documents: dict[int, dict[str, Any]] = {}
    pairs, room = [], MOST_CHARACTERS
    for row, pair in enumerate(table.iter_rows(named=True)):
        for document in {int(left[row]), int(right[row])} - documents.keys():
            text = collection.texts[document]
            fits = len(text) <= room
            room -= len(text) * fits
            documents[document] = {
                "name": str(collection.names[document]),
                "isSource": document >= collection.first_source,
                "group": int(groups[document]),
                "text": text if fits else None,
                "leftOut": result._left_out.get(document, np.empty(0)).tolist(),
            }
        shown = ranges.slice(starts[row], min(pair["passages"], MOST_PASSAGES)).rows()
        pairs.append(pair | {"left": int(left[row]), "right": int(right[row]), "ranges": shown})
    totals = {"documents": collection.first_source, "sources": len(collection.texts) - collection.first_source}
    totals |= {"pairs that share text": result.table.height, "groups": len(distinct(groups[left]))}
    return {
        "totals": {name: count for name, count in totals.items() if count or name != "sources"},
        "notes": result.notes,
        "warnings": result.warnings,
        "common": result.common.head(MOST_COMMON).rows(named=True),
        "pairsInAll": result.table.height,
        "documents": documents,
        "pairs": pairs,
    }
