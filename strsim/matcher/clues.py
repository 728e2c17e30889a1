"""What the join's ranker is told of a pair. No clue depends on a column's name or on the number of columns."""

from collections.abc import Sequence

import numpy as np

from strsim.arrays import Floats, Ints
from strsim.matcher import _trace_kernels as kernels
from strsim.matcher.agreement import views
from strsim.matcher.block.vectors import Vectors
from strsim.matcher.likeness import agreement_from
from strsim.matcher.prepare.fields import Field

CONTAINMENT = 0.3
LIKENESS, CONFLICT, COSINE = 0, 1, 2  # columns that are also read outside the ranker
SHORT_FORM = 0.85  # the likeness of 北大 to 北京大学


def leading_field(fields: Sequence[Field]) -> int:
    ranks = [(field.identifies, field.kind in ("name", "person"), field.penalty) for field in fields]
    return ranks.index(max(ranks))


def clues(fields: Sequence[Field], a: Vectors, b: Vectors, left: Ints, right: Ints) -> Floats:
    """[pair, clue], each from 0 to 1."""
    left, right = (np.require(rows, np.int32, ["C", "W"]) for rows in (left, right))
    seen, cosines, lead = views(fields, a, b, left, right), a.cosines(b, left, right), leading_field(fields)
    found = agreement_from(seen, cosines, fields, CONTAINMENT)
    traces = np.zeros((kernels.OUTPUTS, len(left)), np.float32)
    kernels.trace(a.values, a.cells, b.values, b.cells, lead, left, right, traces)
    shares = found.weights / np.maximum(found.weights.sum(axis=1, keepdims=True), 1e-9)
    is_code = np.array([field.kind in ("code", "date", "phone") for field in fields])

    is_short_form = (traces[kernels.SUBSEQUENCE] * traces[kernels.SAME_START] * traces[kernels.IDEOGRAPHIC] == 1) & (
        ~found.conflicts[:, lead] & (len(fields) == 1)
    )
    averaged = (seen.own_share, seen.other_share, seen.overlap, seen.spelling, seen.cosine)
    columns = [
        np.maximum(found.likeness, SHORT_FORM * is_short_form),
        found.conflicts[:, lead] * seen.spelling[:, lead] ** 2,
        cosines,
        *((view * shares).sum(axis=1) for view in averaged),
        np.maximum(seen.own_share, seen.other_share)[:, lead],
        seen.cosine[:, lead],
        seen.overlap[:, lead] > 0.999,
        ((1 - found.by_field) * (shares > 0) * is_code).max(axis=1),
        traces[kernels.SUBSEQUENCE] == 1,
        is_short_form,
        *traces,
    ]
    return np.column_stack(columns).astype(np.float32)
