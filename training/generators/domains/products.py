"""Catalogues, product names and shop offers. Variants of one product are different things."""

from training.generators.recipes import Recipe, columns, optional
from training.generators.words import draw_locale, invented, nouns, phrase, words

_COLOURS = "Black|White|Silver|Red|Blue|Green|Grey|Navy|Pink|Gold|Brown|Light Blue|Dark Grey|Orange".split("|")
_SIZES = [
    "XS S M L XL XXL".split(),
    "Small Medium Large".split(),
    [f"{2**n} GB" for n in range(3, 10)],
    [f"{n}ml" for n in (100, 250, 330, 500, 750)],
    [str(n) for n in range(28, 46, 2)],
    [f"{n} inch" for n in (13, 15, 24, 27, 32, 55)],
    [f"{n} Pack" for n in (2, 4, 6, 12, 24)],
    [f"{n} mg" for n in (2.5, 5, 10, 20, 25, 50)],
]
_GOODS = (
    "Jacket|Hoodie|Laptop|Monitor|Camera|Headphones|Kettle|Backpack|Router|Printer|Shampoo|Drill|Lamp|Speaker|Tablet|"
    "Running Shoes|Coffee Maker|Memory Card|Office Chair|Phone Case|Hard Drive|Water Bottle|Microwave Oven|Tee"
).split("|")
_EDITIONS = ["", "", "", " Mini", " Pro", " Max", " Plus", " Lite", " Ultra", "+", "+", " II", " XL"]
_PITCH = "New|Free Shipping|Genuine|Sale|Best Price|In Stock|with Warranty|Retail Box|OEM|Original|Fast Delivery"


def _changed_model(draws, model):
    places = [i for i, c in enumerate(model) if c.isdigit()]
    i = draws.pick(places)
    return model[:i] + draws.digits(1) + model[i + 1 :] if draws.chance(0.8) else model + draws.letters(1)


def products(draws, rows, form=None):
    form = form or draws.choices(("catalogue", "names", "offers"), (40, 28, 32))[0]
    locale = draw_locale(draws) if draws.chance(0.4) else "en_US"
    goods = _GOODS if locale.startswith("en") else nouns(locale)[:30]
    goods = draws.sample(goods, draws.pick((1, 4, 20)))
    colours = _COLOURS if locale.startswith("en") else words("colour", locale)[:14]
    brands = [invented(draws, 2) for _ in range(int(draws.spread(1, min(rows, 300) + 2)))]
    traits = {
        good: (draws.pick(_SIZES), draws.pick(nouns(locale)[:5]), draws.choices(nouns(locale), k=40)) for good in goods
    }
    patterns = ("??-####", "???###?", "??##-###??", "?####") if form == "offers" else ("?##", "?#", "###", "??-###")
    named_models = form != "offers" and draws.chance(0.4)
    parts = ["brand", "model", *draws.some(("good", "colour", "size"), 0.7)]
    built_sku, joint = draws.chance(0.6), draws.one(" | | - |, ")
    shown = columns("name:title")
    if form == "catalogue":
        shown |= optional(
            draws, "sku:serial price size:fixed colour:category brand:word good:category group:category", 2
        )
        shown |= optional(draws, "barcode:code description:text weight:measure") if draws.chance(0.4) else {}
        if draws.chance(0.4):
            parts = [part for part in parts if part not in shown or part in ("brand", "good")]
    elif form == "offers" and draws.chance(0.65):
        shown |= optional(draws, "price brand:word description:text model:serial", 1)
    axes = ["model", "edition", *[axis for axis in ("colour", "size") if axis in parts or axis in shown] * 3]
    wordy, unnumbered, taken = draws.between(2, 10), draws.pick((0, 0.05, 0.15)), set()

    def written(item):
        values = [item[part] + (item["edition"] if part == "model" else "") for part in parts]
        if form == "offers":
            item["name"] = " ".join([*values[:2], item["pitch"], *values[2:]])
        else:
            item["name"] = joint.join([" ".join(values[:3]), *values[3:]])
        return item

    def coded(item):
        if built_sku:
            model = item["model"][:6].upper() + item["edition"].strip()[:2].upper().replace("+", "P")
            item["sku"] = f"{item['brand'][:3]}-{model}-{item['size'].split()[0]}-{item['colour'][:3]}".upper()
        else:
            item["sku"] = draws.digits(7)
        item["barcode"] = item["barcode"][:8] + draws.digits(5)
        identity = tuple(item[key] for key in ("brand", *axes))
        if identity in taken:
            return new()
        taken.add(identity)
        return written(item)

    def new():
        good = draws.zipf(goods)
        sizes, group, features = traits[good]
        own = draws.sample(features, wordy + 2)
        model = draws.code(draws.pick(patterns))
        item = {
            "brand": draws.zipf(brands),
            "model": invented(draws) if named_models else model,
            "edition": "",
            "good": good,
            "group": group,
            "colour": draws.zipf(colours),
            "size": draws.pick(sizes),
            "price": f"{int(draws.spread(3, 1500))}.{draws.one('99|00|95|50')}",
            "weight": f"{draws.spread(0.1, 30):.2f}",
            "barcode": draws.digits(13),
            "features": own,
            "pitch": " ".join(own[:wordy]),
            "description": f"{good} {' '.join(own)}. {phrase(draws, locale, 3, 14)}" if "description" in shown else "",
        }
        return coded(item)

    def sibling(item):
        axis = draws.pick(axes + ["model"] * (4 if form == "offers" else 0))
        if axis == "model":
            value = invented(draws) if named_models else _changed_model(draws, item["model"])
        else:
            value = draws.pick({"edition": _EDITIONS, "colour": colours, "size": traits[item["good"]][0]}[axis])
        other = item | {axis: value}
        if axis != "colour" and draws.chance(0.5):
            other["price"] = f"{int(float(item['price']) * draws.uniform(0.7, 1.5))}.99"
        return coded(other)

    def offered(item):
        model = draws.pick((item["model"], item["model"].replace("-", ""), item["model"].replace("-", " ")))
        model = "" if draws.chance(unnumbered) else model + item["edition"]
        rest = draws.some(item["features"], 0.45 if model else 0.9) + [item[part] for part in parts[2:]]
        rest += [draws.one(_PITCH), *draws.sample(traits[item["good"]][2], 2)][: draws.between(0, 3)]
        draws.shuffle(rest)
        rest.insert(draws.pick((0, 0, len(rest))), model)
        return item | {
            "name": " ".join(filter(None, [item["brand"], *rest])),
            "price": f"{float(item['price']) * draws.uniform(0.8, 1.2):.2f}",
            "description": " ".join([*draws.some(item["features"], 0.5), phrase(draws, locale, 1, 8)]),
        }

    def reworded(item):
        if len(parts) < 3 or not draws.chance(0.2):
            return item
        rest = [item[part] for part in draws.sample(parts[2:], len(parts) - 2)]
        rest[-1] = draws.one("({})|- {}|{}").format(rest[-1])
        return item | {"name": " ".join([item["brand"], item["model"] + item["edition"], *rest])}

    recipe = Recipe(shown, new, sibling, offered if form == "offers" else reworded, ("name", "size", "colour"))
    if form == "offers":
        recipe.level = draws.one("cosmetic|light")
    elif draws.chance(0.6):
        recipe.sibling_rate = draws.uniform(0.5, 0.92)
    return recipe
