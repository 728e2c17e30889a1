"""The tables and lookups that the weights are fitted on, and how much each counts."""

import zlib
from dataclasses import replace

import numpy as np

from strsim.runtime.arrays import slices
from training import manifest, statistics
from training.batches import GENERATED, GENERATED_LOOKUPS, SHORT_JOINS
from training.cases import case_of, join_case_of
from training.generators import generate, with_copies
from training.generators.extras import with_more_columns
from training.generators.queries import generate_task

MOST_IN_A_SHORT_JOIN = 12
SET_WEIGHTS = {"dedupe": 1.2, "link": 0.8, "distinct": 0.7}
LOOKUP_WEIGHTS = {"link": 0.9, "dedupe": 0.3, "distinct": 0.1}
MOST_ROWS = {"dedupe": 6000, "link": 3500, "distinct": 4000}
MOST_QUERIES = {"link": 700, "dedupe": 400, "distinct": 300}
# Each real set is looked up several times: the share of partners removed, the weight, and whether as a `join`.
LOOKUP_VARIANTS = ((0, 0.35, True), (0.5, 0.25, True), (0.85, 0.05, True), (0.25, 0.35, False))
# A `Lookup` cannot see which words recur among its queries, so it needs a stronger prior that extra words are noise.
STATEMENTS_IN_A_LOOKUP = 3
STATISTICS_WEIGHT = 6.0
ROWS_PER_JOB, MOST_PER_JOB = 8000, 150


def jobs(folder):
    """Each job is a function that yields cases, then its arguments."""
    found = [(real_tables, folder, *entry) for entry in manifest.SETS]
    found += [(real_lookups, folder, *entry) for entry in (*manifest.SETS, *manifest.JOINS_ONLY)]
    names = statistics.names()
    found += [(statistics_tables, names[part], len(names)) for part in slices(len(names), 25)]
    for function, batches in (
        (generated_tables, GENERATED),
        (generated_lookups, GENERATED_LOOKUPS),
        (short_joins, SHORT_JOINS),
    ):
        for batch in batches:
            step = min(int(ROWS_PER_JOB / np.sqrt(batch[0] * batch[1])) + 1, MOST_PER_JOB)
            found += [(function, batch, range(batch[2])[part]) for part in slices(batch[2], step)]
    return found


def _seeds_and_rows(batch, numbers):
    fewest, most, _, _, *domain = batch
    for number in numbers:
        seed = 1_000_000 * (zlib.crc32(f"{fewest} {most} {domain}".encode()) % 10_000 + 1) + number  # tests use less
        yield seed, round(fewest * (most / fewest) ** np.random.default_rng(seed).random())


def generated_tables(batch, numbers):
    *_, count, weight, domain = batch
    for seed, rows in _seeds_and_rows(batch, numbers):
        yield case_of(generate(seed, rows, domain, may_widen=True), weight / count)


def generated_lookups(batch, numbers):
    *_, count, weight = batch
    for seed, rows in _seeds_and_rows(batch, numbers):
        task, is_together = generate_task(seed, rows), seed % 2 == 0
        is_stressed = task.name.startswith("statement") and not is_together
        yield join_case_of(task, weight / count * (STATEMENTS_IN_A_LOOKUP if is_stressed else 1), is_together)


def short_joins(batch, numbers):
    *_, count, weight, kind = batch
    for seed, rows in _seeds_and_rows(batch, numbers):
        rng = np.random.default_rng(seed)
        task = generate_task(seed, rows, kind).asking(round(MOST_IN_A_SHORT_JOIN ** rng.random()), rng)
        yield join_case_of(task, weight / count, True)


def statistics_tables(names, count):
    for name in names:
        rng, weight = np.random.default_rng(zlib.crc32(name.encode())), STATISTICS_WEIGHT / count
        whole = statistics.load(name, int(rng.choice([100, 300, 800])))
        yield case_of(whole, 0.6 * weight)
        # Without these, the fit would learn that such a table never has duplicates.
        copied = with_copies(whole.records.head(int(rng.choice([8, 30, 120]))), 0, name, whole.family)
        yield case_of(copied, 0.4 * weight)


def real_tables(folder, family, sort, name):
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    whole = manifest.load(folder, family, sort, name).sampled(MOST_ROWS[sort], rng)
    parts = list((_from_list if sort == "distinct" else _from_labelled)(whole, rng))
    weight = SET_WEIGHTS[sort] * manifest.novelty(name) / sum(share for _, share in parts)
    yield from (case_of(table, weight * share) for table, share in parts if table.records.height > 1)


def _from_labelled(whole, rng):
    yield whole, 7
    if whole.judged is not None or (whole.entities < 0).any():
        rows = whole.records.height
        yield from ((whole.where(rng.random(rows) < share), 1) for share in (0.05, 0.2, 0.5))
        return
    yield whole.thinned(0.2, rng), 4
    yield whole.sampled(2500, rng).thinned(rng.choice([0, 0.02, 0.05]), rng), 1.5
    for rows in (500, 150):
        yield whole.sampled(rows, rng), 0.6
        yield whole.thinned(0.3, rng).sampled(rows, rng), 0.5
    yield from ((whole.thinned(0.5, rng).sampled(rows, rng), 0.1) for rows in (16, 30, 60))
    # People often have fewer columns than a benchmark does, or more that say little.
    columns = whole.records.columns
    for _ in range(2 if len(columns) > 3 else 0):
        kept = [name for place, name in enumerate(columns) if place < 2 or rng.random() < 0.5]
        yield replace(whole, records=whole.records.select(kept)).sampled(1500, rng), 0.7
    for rows in (1200, 400, 100):
        part = whole if rng.random() < 0.5 else whole.thinned(rng.choice([0.05, 0.2, 0.5]), rng)
        yield with_more_columns(part.sampled(rows, rng), rows), 0.7


def _from_list(whole, rng):
    yield whole, 6
    yield whole.sampled(200, rng), 1.5
    yield from ((whole.stretch(rows, rng), 0.15) for rows in (3, 5, 8, 12, 20, 40))
    yield whole.stretch(200, rng), 0.7
    yield with_more_columns(whole.sampled(700, rng), 0), 0.5
    for rows in (1500, 500, 200, 30, 10, 6):
        part = whole.sampled(rows, rng) if rows > 100 else whole.stretch(rows, rng)
        copied = with_copies(part.records, rows, whole.name, whole.family)
        yield copied, 1 if rows > 100 else 0.15
        if rows in (1500, 200):
            yield with_more_columns(copied, rows), 0.6


def real_lookups(folder, family, sort, name):
    rng, weight = np.random.default_rng(zlib.crc32(name.encode())), LOOKUP_WEIGHTS[sort] * manifest.novelty(name)
    if sort == "link":
        whole = manifest.load_task(folder, family, name).listing(5000, rng)
    else:
        table = manifest.load(folder, family, sort, name).sampled(2000, rng)
        if table.judged is not None or (table.entities < 0).any():
            return
        whole = (with_copies(table.records, 1, name, family) if sort == "distinct" else table).as_task(rng)
    for removed, share, is_together in LOOKUP_VARIANTS:
        # How many of the listed rows are asked for is evidence, so the first variant keeps more of the queries.
        part = whole.asking(MOST_QUERIES[sort] * (1 if removed else 3), rng)
        yield join_case_of(part.without_partners(removed, rng), weight * share, is_together)
    for queries in (3, 10, 30, 100):
        part = whole.asking(queries, rng).listing(3 * queries, rng).without_partners(0.3, rng)
        yield join_case_of(part, weight * 0.03, queries != 30)
    part = whole.asking(300, rng).listing(600, rng).without_partners(rng.choice([0, 0.3]), rng)
    yield join_case_of(part.through(lambda table: with_more_columns(table, 0)), weight * 0.08, rng.random() < 0.7)
