"""Registers in which only a serial code tells most rows apart, and titles with sequels."""

from training.generators.recipes import Recipe, columns
from training.generators.words import draw_locale, invented, nouns, phrase, proper_name

_SERIALS = "?###??|?#####|??-####|??## ???|###-???|#?#?#?#|???#######|??-??-##|########|#####|?##?####|####-??"
_SEQUELS = (
    "{} 2|{} II|{} 3|{} III|{} Part 2|{}: The {noun}|{} 2: {noun}|Return of {}|Son of {}|{} Returns|{} {year}|{} Jr."
)


def registers(draws, rows):
    return (_assets if draws.chance(0.65) else _titles)(draws, rows)


def _assets(draws, rows):
    locale = draw_locale(draws)
    patterns = [p for p in _SERIALS.split("|") if 10 ** p.count("#") * 26 ** p.count("?") > 20 * rows]
    pattern, makers = draws.pick(patterns), [proper_name(draws, locale) for _ in range(draws.between(2, 30))]
    kinds, sites = draws.sample(nouns(locale), 5), [invented(draws) for _ in range(draws.between(2, 40))]
    models = [
        {
            "maker": draws.zipf(makers),
            "model": draws.code(draws.one("?###|###-#?#|??-###-#?##|?###-###")),
            "kind": draws.zipf(kinds),
            "capacity": str(int(draws.spread(1, 500))),
            "price": f"{draws.spread(20, 9000):.2f}",
        }
        for _ in range(int(draws.spread(2, rows / 4 + 3)))
    ]
    details = (
        "maker:category model:fixed kind:category capacity:fixed price:amount year:fixed site:category bought:fixed"
    )
    shown = columns("serial") | columns(draws.sample(details.split(), draws.between(2, 7)))
    in_sequence = draws.pick((0, 0.5, 1))

    def new():
        day = draws.date(2005, 2024)
        return draws.zipf(models) | {
            "serial": draws.code(pattern),
            "year": day[:4],
            "bought": day,
            "site": draws.zipf(sites),
        }

    def sibling(asset):
        serial, fresh = asset["serial"], draws.code(pattern)
        if draws.chance(in_sequence):
            last = max(at for at, mark in enumerate(pattern) if mark == "#")
            first = last - draws.between(0, 1)
            fresh = serial[:first] + fresh[first : last + 1] + serial[last + 1 :]
        return asset | {"serial": fresh}

    recipe = Recipe(shown, new, sibling, essential=("serial",), level=draws.one("cosmetic|light"))
    recipe.sibling_rate, recipe.duplicates = draws.uniform(0.3, 0.95), draws.pick((0, 0, 0.01, 0.1))
    return recipe


def _titles(draws, rows):
    def new():
        stem = phrase(draws, "en_US", 1, 3).title() if draws.chance(0.6) else proper_name(draws, "en_US")
        return {"title": stem, "stem": stem}

    def sibling(work):
        marks = {"noun": draws.pick(nouns()).title(), "year": draws.between(1980, 2025)}
        return work | {"title": draws.one(_SEQUELS).format(work["stem"], **marks)}

    recipe = Recipe({"title": "text"}, new, sibling, level=draws.one("cosmetic|light"))
    recipe.sibling_rate = draws.pick((0.02, 0.1, 0.3) if rows >= 15 else (0.3, 0.6))
    return recipe
