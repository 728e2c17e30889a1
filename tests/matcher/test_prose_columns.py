"""Which columns of short texts are compared as documents."""

import random

import polars as pl
import pytest

from strsim import dedupe
from strsim.matcher.within.corpus import holds_documents
from tests.support import prose

SHAPES = {
    "news": (lambda rng: prose(rng, 30), True),
    "posts": (lambda rng: prose(rng, 22).replace(".", "") + " #today", True),
    "titles": (lambda rng: prose(rng, 12), False),
    "phrases": (lambda rng: prose(rng, 30).replace(".", ""), False),
    "products": (lambda rng: prose(rng, 30).title(), False),
    "specifications": (lambda rng: " ".join(f"{prose(rng, 4)} {rng.randrange(99)}mm" for _ in range(6)), False),
    "affiliations": (lambda rng: ", ".join(prose(rng, 3)[:-1] for _ in range(8)) + ".", False),
    "one template": (lambda rng: f"{prose(random.Random(0), 25)} {prose(rng, 3)}", False),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_only_free_prose_is(shape):
    (write, expected), rng = SHAPES[shape], random.Random(1)
    assert holds_documents(pl.Series([write(rng) for _ in range(50)])) == expected


def test_items_on_one_story_stay_apart_and_a_repost_does_not():
    rng = random.Random(2)
    leads = [prose(rng, 15) for _ in range(20)]
    items = [f"{lead} {prose(rng, 20)}" for lead in leads for _ in range(2)]
    sizes = dedupe([*items, f"RT @desk: {items[0]}"]).table["cluster_size"]
    assert sizes.to_list() == [2] + [1] * 39 + [2]
