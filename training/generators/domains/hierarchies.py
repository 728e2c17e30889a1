"""Lists in which no column identifies a row: a product in each of its variants, and an owner's branches."""

from training.generators.domains.organisations import TRADES
from training.generators.recipes import Recipe
from training.generators.words import UNSPACED, draw_locale, invented, nouns, proper_name, words

_COLOURS = "Black White Silver Red Blue Green Grey Gold Pink Purple Brown Yellow Orange".split()
_UNITS = "{} GB|{} MB|{}GB|{} ml|{} mg|{} kg|{} W|{} cm|{} L|{} V|{}mm|{} pack|{} hp|{}"
_EDITIONS = ["", "", "", " Pro", " Plus", " Mini", " Lite", " Max", " Sport", " Classic", " XL", " II"]
_PARTS = {
    "ja": ("駅前", "中央", "東", "西", "南", "北", "本町", "東口", "西口"),
    "zh": ("东", "西", "南", "北", "中心", "新区", "车站"),
    "ko": ("역", "중앙", "남", "북"),
}
_LATIN_PARTS = " North| South| East| West| Station| Central| Airport| Park| Mall| Market| Harbour| 2".split("|")


def hierarchies(draws, rows):
    recipe = (_variants if draws.chance(0.6) else _branches)(draws, rows)
    recipe.duplicates = 0 if draws.chance(0.55) else draws.spread(0.01, 0.3)
    recipe.level, recipe.missing = draws.one("cosmetic|light"), draws.pick((0, 0, 0.03))
    return recipe


def _axis(draws):
    """The values that one way of varying takes."""
    form = draws.one("amount|amount|amount|colour|shade|size|year|flavour")
    if form == "amount":
        unit, steps = draws.one(_UNITS), draws.pick(([2**n for n in range(10)], range(1, 13), range(50, 900, 50)))
        return [unit.format(step) for step in sorted(draws.sample(steps, draws.between(3, 9)))]
    if form == "shade":
        return [*_COLOURS, *(f"{draws.pick(nouns())} {draws.pick(_COLOURS)}" for _ in range(draws.between(5, 300)))]
    if form == "year":
        return [str(year) for year in range(draws.between(1990, 2018), 2025)]
    return {"colour": _COLOURS, "size": "XS S M L XL XXL".split()}.get(form) or draws.sample(words("colour"), 12)


def _variants(draws, rows):
    axes = {f"axis {number}": _axis(draws) for number in range(draws.pick((1, 2, 2, 3, 3, 4)))}
    makers = [invented(draws, 2) for _ in range(draws.between(2, 30))]
    lines = {maker: [draws.pick((invented(draws, 2), *nouns()[:2], "")) for _ in range(3)] for maker in makers}
    pattern, has_maker = draws.one("?##|?#|#|##|###|?##?|||"), draws.chance(0.7)
    shown = {"maker": "category"} if has_maker else {}

    def new():
        maker = draws.zipf(makers)
        model = f"{draws.pick(lines[maker])} {draws.code(pattern) or invented(draws)}{draws.pick(_EDITIONS)}".strip()
        chosen = {name: draws.zipf(values) for name, values in axes.items()}
        return chosen | {"maker": maker, "model": model if has_maker else f"{maker} {model}"}

    def sibling(item):
        if draws.chance(0.1):
            return item | {"model": item["model"] + draws.pick(_EDITIONS[3:])}
        return item | {name: draws.zipf(axes[name]) for name in [draws.pick(list(axes)), *draws.some(axes, 0.3)]}

    shown |= {"model": "phrase"} | dict.fromkeys(axes, "fixed")
    return Recipe(shown, new, sibling, None, ("model",), draws.uniform(0.3, 0.85))


def _branches(draws, rows):
    locale = draws.one("ja_JP|zh_CN") if draws.chance(0.3) else draw_locale(draws)
    gap, parts = " " * (locale not in UNSPACED), _PARTS.get(locale[:2], _LATIN_PARTS)
    made = (proper_name(draws, locale) if gap else draws.pick(words("surname", locale)) for _ in range(rows))
    towns = list(dict.fromkeys([*words("town", locale)[: rows // 2 + 3], *made]))[: rows + 3]
    sorts = draws.sample(TRADES if locale.startswith("en") else nouns(locale), 4)
    homes = draws.choices(towns, k=int(rows / draws.spread(3, 40)) + 2)
    owners = [gap.join([home, *draws.some(sorts, 0.25)]) for home in [*homes, *homes[: len(homes) // 3]]]
    sounds, has_reading = {}, draws.chance(0.5)

    def written(owner, town, part):
        """The reading is the branch's name in other letters."""
        reading = "".join(sounds.setdefault(word, invented(draws, 2).lower()) for word in (town, part) if word)
        return {"owner": owner, "town": town, "branch": town + part, "reading": reading}

    def new():
        return written(draws.zipf(owners), draws.zipf(towns), draws.pick(parts) * draws.chance(0.2))

    def sibling(branch):
        if draws.chance(0.5):
            return written(branch["owner"], branch["town"], draws.pick(parts))
        alike = [owner for owner in owners if owner[:2] == branch["owner"][:2]]
        return branch | {"owner": draws.pick(alike if draws.chance(0.5) else owners)}

    shown = {"owner": "phrase", "branch": "word"} | ({"reading": "literal"} if has_reading else {})
    return Recipe(shown, new, sibling, None, tuple(shown), draws.pick((0.1, 0.3, 0.5)))
