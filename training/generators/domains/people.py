"""People, with households, twins and namesakes."""

from training.generators import edits
from training.generators.contacts import HOME, Contacts
from training.generators.extras import CODES
from training.generators.recipes import Recipe, columns, optional
from training.generators.words import nicknames, words

_DETAILS = "born:date address town:word region:category postcode phone email id_number:code sex:category job:text"
_JUNIOR = {"Sr.": "Jr.", "Sr": "Jr", "Senior": "Junior", "II": "III"}
ALIKE = [
    pair.split(":")
    for pair in "Daniel:Daniela Robert:Roberta Mario:Maria Julian:Julia Eric:Erica Carl:Carla "
    "Andre:Andrea Louis:Louise "
    "Denis:Denise Martin:Martina Victor:Victoria Simon:Simone Alexander:Alexandra Francesco:Francesca Oliver:Olivia "
    "Patrick:Patricia Antonio:Antonia Christian:Christina Juan:Juana Gabriel:Gabriela Justin:Justine".split()
]


def _layout(draws):
    name = draws.one("name:person|name:person|given surname:word|given surname:word|given middle:given surname:word")
    form = draws.choices(("names", "census", "register", "mailing", "full"), (15, 9, 8, 10, 58))[0]
    if form == "names":
        return form, columns("name:person" if draws.chance(0.8) else name)
    if form == "census":
        return form, columns("given surname:word initial:fixed number:fixed street:word")
    if form == "register":
        return form, columns(f"{name} born:date")
    if form == "mailing":
        return form, columns(f"{name} {draws.one('address|address|full_address:address|email|phone')}")
    chosen = columns(name) | columns(draws.one("born:date|address|email|phone")) | optional(draws, _DETAILS, 1)
    if draws.chance(0.12):
        chosen |= columns("name:person given surname:word")
    return form, chosen | (columns("birth_year:fixed") if draws.chance(0.1) else {})


def keyed_people(draws, rows):
    """A register that was typed from forms: a slip or a gap may fall in any cell, and the other cells overrule it."""
    shown = columns(draws.one("name:person|given surname:word|given surname:word")) | columns("born:date address")
    recipe = people(draws, rows, ("full", shown | optional(draws, "town:word postcode phone email id_number:code", 2)))
    recipe.keyed, gaps = draws.uniform(0.1, 0.35), draws.uniform(0.02, 0.12)

    def rewrite(person):
        return person | dict.fromkeys(draws.some(recipe.columns, gaps)[: len(recipe.columns) // 2], "")

    recipe.rewrite, recipe.level, recipe.missing = rewrite, "cosmetic", draws.pick((0, 0, 0.05))
    recipe.sibling_rate, recipe.duplicates = draws.pick((0, 0, 0.02, 0.1, 0.3)), draws.spread(0.03, 0.5)
    return recipe


def people(draws, rows, layout=None):
    form, shown = layout or _layout(draws)
    contacts = Contacts(draws, rows)
    middles = draws.pick((0.3, 0.9) if "middle" in shown or form == "census" else (0, 0, 0.2, 0.8))
    id_pattern, inverted = draws.pick(CODES), draws.chance(0.1)
    anchors = [c for c in ("email", "born", "id_number") if c in shown]
    moves = draws.pick((0, 0.05, 0.2, 0.4)) if anchors and form != "register" else 0
    marries = draws.pick((0, 0, 0.05)) if anchors and len(shown) > 4 else 0
    fathers = 0.15 if rows < 15 else draws.pick((0, 0.01, 0.05))
    alike_names = 0.3 if rows < 15 else draws.pick((0, 0.1, 0.25)) * min(1, 200 / rows)
    sexes = draws.pick((("M", "F"), ("male", "female"), ("m", "f")))

    def written(p):
        if not contacts.gap:
            name = p["surname"] + p["given"]
        elif inverted:
            name = f"{p['surname']}, {p['given']} {p['middle']}".strip()
        else:
            name = " ".join(filter(None, (p["given"], p["middle"], p["surname"])))
        p["name"] = f"{name} {p['suffix']}".strip(", ")
        p["initial"], p["birth_year"] = p["middle"][:1], p["born"][:4]
        p["full_address"] = f"{p['address']}, {p['town']} {p['postcode']}"
        return p

    def person(home, surname, given=None, female=None):
        female = draws.chance(0.5) if female is None else female
        sex = "female" if female else "male"
        given = given or contacts.given(sex)
        return home | {
            "given": given,
            "middle": contacts.given(sex) if contacts.gap and draws.chance(middles) else "",
            "surname": surname,
            "suffix": "",
            "sex": sexes[female],
            "born": draws.date(1935, 2015),
            "email": contacts.email(given, surname) if "email" in shown else "",
            "id_number": draws.code(id_pattern) if "id_number" in shown else "",
            "job": draws.zipf(words("job", contacts.locale)) if "job" in shown else "",
        }

    def new():
        home, surname = contacts.home(), contacts.surname()
        if contacts.locale.startswith("en") and draws.chance(alike_names):
            return written(person(home, surname, draws.pick(ALIKE)[0], False))
        if "given" not in shown and contacts.locale.startswith("en") and draws.chance(fathers):
            return written(person(home, surname, female=False) | {"suffix": draws.pick(list(_JUNIOR))})
        return written(person(home, surname))

    def sibling(p):
        kind, home = draws.random(), {key: p[key] for key in HOME}
        if kind < 0.14 and form not in ("names", "census"):  # a namesake
            return written(person(contacts.home(), p["surname"], p["given"], p["sex"] == sexes[1]))
        kind = 1 if any(p["given"] == a for a, _ in ALIKE) else kind
        if p["suffix"] in _JUNIOR:
            son = person(home, p["surname"], p["given"], False)
            return written(son | {"middle": p["middle"], "suffix": _JUNIOR[p["suffix"]]})
        if kind < 0.25 and list(shown) == ["name"]:
            if draws.chance(0.3):
                return written(p | {"given": "", "middle": "", "suffix": ""})
            return written(person(home, contacts.surname(), p["given"]))
        if kind < 0.3 and form != "census":  # a lodger
            return written(person(home, contacts.surname()))
        alike = [b for a, b in ALIKE if a == p["given"]]
        other = person(home, p["surname"], alike[0], True) if alike else person(home, p["surname"])
        a, b = p["given"].lower(), other["given"].lower()
        same = a == b or a in nicknames().get(b, ()) or b in nicknames().get(a, ())
        if same or (not alike and contacts.gap and a[:3] == b[:3]):
            return new()
        if draws.chance(0.15):  # twins
            other["born"] = p["born"]
        if draws.chance(0.3):
            other["phone"] = p["phone"][:3] + draws.digits(7)
        if draws.chance(0.1):
            other["email"] = p["email"]
        elif alike and a in p["email"]:
            other["email"] = p["email"].replace(a, b)
        return written(other)

    def rewrite(p):
        if draws.chance(moves):
            return written(p | contacts.home() | ({"phone": p["phone"]} if draws.chance(0.3) else {}))
        if p["sex"] == sexes[1] and draws.chance(marries):
            return written(p | {"surname": draws.pick(("", p["surname"] + "-")) + contacts.surname()})
        if len(shown) > 4 and draws.chance(moves / 2):
            return p | draws.pick(({"phone": draws.digits(10)}, {"email": contacts.email(p["given"], p["surname"])}))
        if form == "census":
            return p | {key: edits.typo(draws, p[key]) for key in ("given", "surname") if draws.chance(0.45)}
        return p

    essential = ("name", "given", "surname", *[c for c in shown if c in ("born", "address", "email", "phone")][:1])
    recipe = Recipe(shown, new, sibling, rewrite, essential)
    if form == "census":
        recipe.sibling_rate, recipe.missing, recipe.law = draws.uniform(0.55, 0.8), 0.02, "pairs"
    return recipe
