"""Columns and values that real files carry beside the facts."""

import zlib
from dataclasses import replace

import polars as pl

from training.generators.draws import Draws
from training.generators.words import invented, nouns, phrase, words

CODES = ("######", "########", "??-#####", "?#######", "###-##-####", "??##??##", "C-######")


def entity_columns(draws):
    """Extra columns that belong to the thing: their kinds, and a function that adds their values to a thing."""
    kinds = {}
    if draws.chance(0.1):
        kinds["reference"] = "code"
    if draws.chance(0.12):
        kinds |= dict.fromkeys(("segment", "segment_code", "division")[: draws.between(2, 3)], "category")
    pattern = draws.pick(CODES)
    divisions = [invented(draws) for _ in range(3)]
    segments = [(invented(draws), draws.letters(3), draws.pick(divisions)) for _ in range(draws.between(2, 12))]

    def add(thing):
        if "reference" in kinds:
            thing["reference"] = draws.code(pattern)
        if "segment" in kinds and "segment" not in thing:
            thing["segment"], thing["segment_code"], thing["division"] = draws.zipf(segments)

    return kinds, add


def stand_ins(draws, kinds, essential):
    """Values that many different things share: (column position, value, share of things)."""
    if len(kinds) < 3 or not draws.chance(0.18):
        return []
    values = {
        "phone": draws.pick((draws.digits(1) * 10, "1234567890", draws.digits(3) + "0000000")),
        "email": draws.one("none|noemail|unknown|test|info") + f"@{invented(draws).lower()}.com",
        "date": draws.one("1900-01-01|1970-01-01|2000-01-01"),
        "code": draws.one("000000|999999999|TBD|PENDING"),
        "address": draws.one("No fixed address|Unknown|General Delivery|Not provided"),
        "person": draws.one("Anonymous|Unknown|Walk-in Customer|Name Withheld|Guest User"),
    }
    return [
        (i, values[kind], draws.spread(0.03, 0.35))
        for i, (name, kind) in enumerate(kinds.items())
        if kind in values and (name not in essential or (kind == "person" and len(kinds) > 3)) and draws.chance(0.6)
    ]


def row_columns(draws, count):
    """Extra columns that belong to the row, so that copies differ in them."""
    extras = {}
    if draws.chance(0.14):
        form = draws.random()
        if form < 0.3:
            width = draws.pick((8, 12, 32))
            extras["record"] = [f"{draws.getrandbits(4 * width):0{width}x}" for _ in range(count)]
        else:
            prefix, start = draws.one("||R|ID-|rec_"), int(draws.spread(1, 1e7))
            numbers = draws.sample(range(start, start + count * draws.pick((2, 10, 1000))), count)
            extras["record"] = [f"{prefix}{number}" for number in numbers]
    if draws.chance(0.1):
        year, timed = draws.between(2005, 2024), draws.chance(0.6)
        extras["created"] = [draws.date(year, year + 2) + (f" {draws.time()}" if timed else "") for _ in range(count)]
    if draws.chance(0.1):
        sources = draws.sample("web crm import store phone legacy partner app".split(), draws.between(2, 5))
        extras["source"] = draws.choices(sources, k=count)
    if draws.chance(0.05):
        filled = draws.uniform(0.1, 0.8)
        extras["notes"] = [phrase(draws, "en_US", 2, 6) if draws.chance(filled) else "" for _ in range(count)]
    return extras


def _category_values(draws, count, changes):
    """A thing seldom changes its town. Its name in another town is more often another thing."""
    form = draws.one("words|words|words|numbers|letters|names" + "|towns|towns" * (changes <= 0.1))
    if form == "numbers":
        return [f"{number:0{draws.offset % 2 + 1}}" for number in range(1, count + 1)]
    if form == "letters":
        return [draws.letters(2 + draws.offset % 2) for _ in range(count)]
    if form == "names":
        return [f"{draws.pick(words('female'))} {draws.pick(words('surname'))}" for _ in range(count)]
    return draws.choices(words("town") if form == "towns" else nouns(), k=count)


def with_more_columns(table, seed):
    """Adds categories that are drawn for each row, as a status is, or for each thing, as a region is.

    A thing's own may still change between its rows, and things that look alike often share it.
    """
    draws, rows = Draws(f"{seed} {table.name} columns"), table.records.height
    count, of_rows = draws.pick((1, 1, 2, 3, 4, 4, 6)), draws.pick((0, 0.3, 1, 1))
    shared = _category_values(draws, draws.between(3, 8), 1) if draws.chance(0.15) else None
    longest = max(table.records, key=lambda column: column.n_unique())
    # Only to make the rows of one thing agree.
    entities = [entity if entity >= 0 else -1 - row for row, entity in enumerate(table.entities.tolist())]
    added = {}
    for number in range(count):
        changes = 1 if draws.chance(of_rows) else draws.pick((0, 0.02, 0.1, 0.3, 0.6))
        values = shared or _category_values(draws, int(draws.spread(2, 10 if changes == 1 else 70)), changes)
        pick, end = draws.pick((draws.pick, draws.zipf)), draws.pick((0, -1))
        follows_name, blanks, own = draws.pick((0, 0.3, 0.8)), draws.pick((0, 0, 0, 0.1, 0.5)), {}
        for entity, text in zip(entities, longest, strict=True):
            word = (text.lower().split() or [""])[end]
            own.setdefault(
                entity, values[zlib.crc32(word.encode()) % len(values)] if draws.chance(follows_name) else pick(values)
            )
        cells = (pick(values) if draws.chance(changes) else own[entity] for entity in entities)
        added[f"more {number}"] = ["" if draws.chance(blanks) else cell for cell in cells]
    if draws.chance(0.12):
        year = draws.between(2005, 2024)
        added["entered"] = [draws.date(year, year + 2) for _ in range(rows)]
    return replace(table, records=table.records.hstack(pl.DataFrame(added, dict.fromkeys(added, pl.String))))
