"""What the whole table says of each distinct value: how many records hold it, and where its amount ranks."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from strsim.matcher.prepare.fields import Field
from strsim.runtime.arrays import Floats, Ints, Structs, offsets_of
from strsim.text.dates import in_days
from strsim.text.kinds import places

# `rank` is the share of the column's records with a smaller amount.
FACTS = np.dtype([("amount", np.float64), ("rank", np.float32), ("records", np.uint16), ("rows", np.uint16)])
AMOUNT_KINDS = ("number", "code", "date")
MOST_COUNTED = 60_000


def facts_of(fields: Sequence[Field], columns: Sequence[pl.Series], cells: Ints, rows_of_record: Ints) -> Structs:
    starts = offsets_of(np.array([len(texts) for texts in columns]))
    facts = np.zeros(starts[-1], FACTS)
    for place, (field, texts) in enumerate(zip(fields, columns, strict=True)):
        own, values = facts[starts[place] : starts[place + 1]], cells[:, place] + 1
        uses, rows = (np.bincount(values, weights, len(texts) + 1)[1:] for weights in (None, rows_of_record))
        own["records"], own["rows"] = np.minimum(uses, MOST_COUNTED), np.minimum(rows, MOST_COUNTED)
        own["amount"] = amounts = amounts_of(texts, field)
        known = np.flatnonzero(~np.isnan(amounts))
        order = known[np.argsort(amounts[known], kind="stable")]
        own["rank"][order] = (np.cumsum(uses[order]) - uses[order] / 2) / max(uses[order].sum(), 1)
    return facts


def amounts_of(texts: pl.Series, field: Field) -> Floats:
    """Numbers as they are and dates in days, or NaN."""
    if field.kind not in AMOUNT_KINDS:
        return np.full(len(texts), np.nan)
    if field.kind == "date":
        return in_days(texts)
    if field.subkind.name == "point":
        return places.as_one_number(texts)
    return texts.cast(pl.Float64, strict=False).to_numpy()
