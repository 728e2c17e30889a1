"""Columns and values that real files carry beside the facts."""

from training.generators.words import invented, phrase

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
