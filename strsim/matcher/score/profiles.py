"""Statistics of each column, such as how varied it is. The first network reads them beside a pair's features."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.fields import SAMPLE_CELLS
from strsim.matcher.prepare.id_columns import density
from strsim.matcher.score.evidence import FeatureExtractor, Queries
from strsim.runtime.arrays import Floats, Ints, Structs, even_sample
from strsim.text.kinds import KINDS

SAMPLE_CELL_PAIRS = 40_000
LARGEST_FITTED = 50_000  # records; a larger table is judged as one of this size, since the fit saw none larger
LEVEL_EDGES = (0.35, 0.7, 0.999)  # similarity, cut into different, partly alike, near and equal
LEVELS = len(LEVEL_EDGES) + 2  # and one for a blank


class Profile(NamedTuple):
    traits: Floats  # [field, trait]
    shares: Floats  # each field's share of the information in a typical record


def size_trait(records: int) -> float:
    return math.log(min(max(records, 1), LARGEST_FITTED), LARGEST_FITTED)


def levels_of(similarity: Floats, both_filled: Floats) -> Ints:
    levels = sum((similarity >= edge).view(np.uint8) for edge in LEVEL_EDGES)
    return np.where(both_filled > 0, levels, LEVELS - 1).astype(np.uint8)


def profile(
    records: Records, extractor: FeatureExtractor, left: Ints, right: Ints, queries: Queries | None = None
) -> Profile:
    """`left` and `right` pair records, or a join's queries, with their nearest neighbours."""
    count, width = records.cells.shape
    sample = extractor.side.cells[even_sample(0, count, 10 * SAMPLE_CELLS)]
    filled = np.maximum((records.cells >= 0).sum(axis=0), 1)
    information = np.append(extractor.side.values.information, 0)[sample].sum(axis=0) / np.maximum(
        (sample >= 0).sum(axis=0), 1
    )
    weights = np.array([field.weight for field in records.fields])
    told = weights * information + 1e-6
    chosen = even_sample(0, len(left), SAMPLE_CELL_PAIRS // width)
    variety = np.array([len(texts) for texts in records.texts])
    is_unique = (variety == filled) & (records.rows.max(initial=1) == 1)
    traits: Sequence[Floats | float] = [
        *(np.array([field.kind == kind for field in records.fields]) for kind in KINDS),
        filled / max(count, 1),
        variety / filled,
        np.log1p(variety) / np.log1p(filled),
        is_unique,
        np.array([density(texts) if alone else 0 for texts, alone in zip(records.texts, is_unique, strict=True)]),
        information * extractor.side.rarity_scales,
        weights * count / filled,
        told / told.sum(),
        told / told.max(),
        *_when_others_agree(extractor.evidence(left[chosen], right[chosen], queries).features, told),
        *_without_each(records.cells),
        width == 1,
        np.log(min(width, 16)) / 3,
        size_trait(count),
        1 - count / max(records.rows.sum(), 1),
    ]
    return Profile(
        np.column_stack(np.broadcast_arrays(*traits)).astype(np.float32), (told / told.sum()).astype(np.float32)
    )


def _without_each(cells: Ints) -> list[Floats]:
    """With each field left out in turn: the share of records that equal another, and the size of those groups.

    Small groups suggest that the field is a row id. Large ones suggest a serial number of otherwise equal items.
    """
    mixers = np.asarray(np.random.default_rng(0).integers(1 << 62, size=cells.shape[1])) | 1
    whole, every = np.einsum("rf,f->r", cells, mixers, dtype=np.int64), len(cells) // LARGEST_FITTED + 1
    equalled, crowds = np.zeros((2, cells.shape[1]))
    for field in range(cells.shape[1] if cells.shape[1] > 1 else 0):
        rest = whole - cells[:, field] * mixers[field]
        sizes = np.unique_counts(rest[(rest >> 40) % every == 0]).counts  # a sample that keeps equals together
        equalled[field] = sizes[sizes > 1].sum() / (sizes.sum() + 1)
        crowds[field] = (sizes * np.log(sizes.clip(max=50))).sum() / (sizes[sizes > 1].sum() + 1) / 2
    return [np.sqrt(equalled), crowds]


def _when_others_agree(features: Structs, told: Floats) -> list[Floats]:
    """For each field: how often the other fields of two neighbours agree, and how this one then compares.

    If it usually agrees too, the table has duplicates. If not, it is a row id, or it tells similar things apart.
    """
    similarity, compared = features["similarity"], features["both_filled"] * told
    agreed = (compared * similarity).sum(axis=1, keepdims=True) - compared * similarity
    others = np.maximum(compared.sum(axis=1, keepdims=True) - compared, (told.sum() - told) / 2)
    counted = np.clip(5 * agreed / (others + 1e-6) - 3.5, 0, 1) * features["both_filled"]
    levels, total = levels_of(similarity, features["both_filled"]), counted.sum(axis=0)
    return [
        np.sqrt(total / max(len(features), 1)),
        *((counted * (levels == level)).sum(axis=0) / (total + 2) for level in range(LEVELS - 1)),
        (similarity == 1).sum(axis=0) / (features["both_filled"].sum(axis=0) + 2),
    ]
