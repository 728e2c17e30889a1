"""How alike two whole documents are, by their runs of three words."""

import numpy as np

from strsim.documents._word_kernels import shared_grams
from strsim.documents.words import Words
from strsim.runtime.arrays import Floats, Ints, distinct, offsets_of, slices
from strsim.runtime.threads import run_chunks

PAIRS_PER_CHUNK = 20_000
MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)  # one for each word


def jaccard_and_cosine(words: Words, left: Ints, right: Ints, workers: int | None = None) -> tuple[Floats, Floats]:
    """Jaccard counts each distinct run once, and cosine as often as it occurs."""
    if not len(left):
        return np.empty(0), np.empty(0)
    used = distinct(np.concatenate([left, right]))
    grams, counts = zip(*(_grams(words.hashes[words.span(document)]) for document in used), strict=True)
    sizes, norms = np.array([len(own) for own in grams]), np.sqrt([own @ own for own in counts])
    a, b = np.searchsorted(used, left), np.searchsorted(used, right)
    every = np.concatenate(grams), np.concatenate(counts), offsets_of(sizes)
    parts = run_chunks(lambda part: shared_grams(*every, a[part], b[part]), slices(len(a), PAIRS_PER_CHUNK), workers)
    shared, products = np.concatenate(list(parts), axis=1)
    return shared / (sizes[a] + sizes[b] - shared), products / (norms[a] * norms[b])


def _grams(hashes: Ints) -> tuple[Ints, Ints]:
    size = min(len(MIXERS), len(hashes))
    return np.unique(np.lib.stride_tricks.sliding_window_view(hashes, size) @ MIXERS[:size], return_counts=True)
