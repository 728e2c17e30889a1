"""The tables that the weights are fitted on, and how much each counts."""

import zlib
from dataclasses import replace

import numpy as np

from strsim.runtime.arrays import slices
from training import manifest, statistics
from training.generators import generate, with_copies

# For each batch of generated tables: the fewest and most rows, the number of tables, their weight in all, their domain.
GENERATED = (
    (2, 14, 4500, 9.0, None),
    (15, 300, 1200, 9.0, None),
    (300, 3000, 220, 7.0, None),
    (4000, 50_000, 12, 2.0, None),
    (1500, 15_000, 24, 2.0, "people"),  # the commonest large table
    (15, 80, 400, 1.5, "people"),
    (2, 14, 1500, 6.0, "close calls"),
    (15, 90, 500, 4.5, "close calls"),
    (8, 300, 240, 1.5, "descriptions"),
    (300, 9000, 60, 3.0, "descriptions"),
)
SET_WEIGHTS = {"dedupe": 1.2, "link": 0.3, "distinct": 0.45}
MOST_ROWS = {"dedupe": 60_000, "link": 6000, "distinct": 8000}
STATISTICS_WEIGHT = 7.0
TABLES_PER_JOB = 25


def jobs(folder):
    """Each job is a function that yields (table, weight), with its arguments."""
    found = [(real_tables, (folder, *entry)) for entry in manifest.SETS]
    names = statistics.names()
    found += [(statistics_tables, (names[part], len(names))) for part in slices(len(names), TABLES_PER_JOB)]
    for batch, (_, _, count, *_) in reversed(list(enumerate(GENERATED))):
        step = TABLES_PER_JOB if count > 100 else 2
        found += [
            (generated_tables, (batch, range(start, min(start + step, count)))) for start in range(0, count, step)
        ]
    return found


def generated_tables(batch, numbers):
    fewest, most, count, weight, domain = GENERATED[batch]
    for number in numbers:
        seed = 1_000_000 * (batch + 1) + number  # the tests use smaller seeds
        rows = round(fewest * (most / fewest) ** np.random.default_rng(seed).random())
        yield generate(seed, rows, domain), weight / count


def statistics_tables(names, count):
    for name in names:
        rng, weight = np.random.default_rng(zlib.crc32(name.encode())), STATISTICS_WEIGHT / count
        whole = statistics.load(name, int(rng.choice([200, 500, 1500])))
        yield whole, 0.6 * weight
        # Without these, the fit would learn that such a table never has duplicates.
        yield with_copies(whole.records.head(int(rng.choice([8, 30, 120]))), 0, name, whole.family), 0.4 * weight


def real_tables(folder, family, sort, name):
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    whole = manifest.load(folder, family, sort, name).sampled(MOST_ROWS[sort], rng)
    parts = list((_from_list if sort == "distinct" else _from_labelled)(whole, rng))
    weight = SET_WEIGHTS[sort] * (0.5 if family == "titles" else 1)  # that family is many sets from one source
    for table, share in parts:
        if table.records.height > 1:
            yield table, weight * share / sum(share for _, share in parts)


def _from_labelled(whole, rng):
    yield whole, 8
    if whole.judged is not None or (whole.entities < 0).any():
        rows = whole.records.height
        yield from ((whole.where(rng.random(rows) < share), 1) for share in (0.05, 0.2, 0.5))
        return
    yield whole.thinned(0.2, rng), 4
    yield whole.sampled(6000, rng).thinned(0.03, rng), 1.5
    yield whole.sampled(2500, rng).thinned(0, rng), 1
    for rows in (600, 200):
        yield whole.sampled(rows, rng), 0.7
        yield whole.thinned(0.3, rng).sampled(rows, rng), 0.5
    yield from ((whole.thinned(0.5, rng).sampled(rows, rng), 0.1) for rows in (16, 30, 60))
    # People often have fewer columns than a benchmark does.
    columns = whole.records.columns
    for _ in range(2 if len(columns) > 3 else 0):
        kept = [name for place, name in enumerate(columns) if place < 2 or rng.random() < 0.5]
        yield replace(whole, records=whole.records.select(kept)).sampled(3000, rng), 0.7


def _from_list(whole, rng):
    yield whole, 6
    yield whole.sampled(200, rng), 1
    yield from ((whole.stretch(rows, rng), 0.15) for rows in (3, 5, 8, 12, 20, 40, 200))
    for rows in (2500, 600, 200, 30, 10, 6):
        part = whole.sampled(rows, rng) if rows > 100 else whole.stretch(rows, rng)
        yield with_copies(part.records, rows, whole.name, whole.family), 1 if rows > 100 else 0.15
