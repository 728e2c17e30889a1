"""People who are entered again years later, when some of their details have changed."""

from itertools import count

from training.generators import edits
from training.generators.contacts import Contacts, slug
from training.generators.domains.near_names import neighbours
from training.generators.domains.people import ALIKE
from training.generators.recipes import Recipe, columns, optional
from training.generators.words import invented, nicknames, nouns, proper_name, words

_WESTERN = "en_US|en_US|en_US|en_GB|en_IN|de_DE|es_ES|fr_FR|pt_BR|it_IT|nl_NL|pl_PL"
_TITLES = "Mr|Mr.|Mrs.|Ms|Dr.|Dr|Hon.|Rev.|PhD|MD|Esq"
_PLACE = ("address", "town", "region", "postcode")


def changing_people(draws, rows):
    contacts = Contacts(draws, rows, draws.one(_WESTERN))
    recipe = draws.choices((_customers, _accounts, _roll), (42, 20, 38 if rows > 30 else 8))[0](draws, contacts, rows)
    recipe.level, recipe.law = draws.one("cosmetic|cosmetic|light"), draws.one("pairs|pairs|geometric")
    recipe.duplicates = 0 if draws.chance(0.12) else max(draws.spread(0.01, 0.6), 1 / rows)
    recipe.missing = draws.pick((0, 0, 0.1))
    return recipe


def namesakes(draws, rows):
    """Customers of whom many share a name. Only a way to reach them tells a namesake from someone who moved."""
    contacts = Contacts(draws, rows, draws.one(_WESTERN))
    contacts.hosts = draws.sample(contacts.hosts, draws.pick((1, 2, 7)))
    recipe = _customers(draws, contacts, rows, draws.one("email phone|email phone|phone born:date|email born:date"))
    recipe.level, recipe.law, recipe.missing = draws.one("cosmetic|cosmetic|light"), "pairs", 0
    recipe.duplicates = 0 if draws.chance(0.15) else max(draws.spread(0.005, 0.45), 1 / rows)
    recipe.sibling_rate = draws.pick((0.03, 0.1, 0.2, 0.35))
    return recipe


def strangers(draws, rows):
    """A list in which a few names recur, however rare, with every other detail different. A copy keeps its details."""
    contacts = Contacts(draws, rows, draws.one(_WESTERN))
    details = draws.choices(
        ("town", "email", "phone", "email phone town", "email phone", "born town"), (3, 6, 1, 2, 1, 1)
    )[0]
    kinds = {"town": draws.one("word|category"), "born": "date"}
    shown = columns("name:person") | {name: kinds.get(name, name) for name in details.split()}
    towns, hosts = draws.sample(words("town", contacts.locale), 12)[: draws.between(4, 12)], contacts.hosts
    if draws.chance(0.3):
        towns = [town for town, *_ in contacts.towns] + towns
    stem, host = draws.one("|user|c|member|mail"), draws.pick(hosts) * draws.chance(0.6)
    area, made_up = draws.digits(3) * draws.chance(0.6), draws.pick((0, 0, 0.3, 1))
    chosen, made = draws.pick((1, 2, 3 + rows // 20)) * (details == "email"), count()
    changes = draws.pick((0, 0.7, 1)) * ("phone" in shown and len(shown) > 2)

    def detailed(name):
        local = f"{stem}{draws.digits(3)}.{draws.digits(4)}" if stem else f"{draws.getrandbits(28):x}"
        phone = contacts.phone(area)
        own = {"email": f"{local}@{host or draws.zipf(hosts)}", "phone": phone, "born": draws.date(1940, 2005)}
        return own | {"name": name, "town": draws.pick(towns)}

    def with_own_address(person):
        """An address that someone chose may be left for another. One that an office issued is not."""
        given, surname, *_ = (slug(draws, part) for part in person["name"].replace("-", " ").split())
        initials, number = given[0] + surname[0], draws.digits(2)
        local = draws.pick((f"{given[: draws.pick((4, 20))]}.{surname}", initials + number, given[0] + surname))
        return person | {"email": f"{local}@{draws.pick(hosts)}", "is_own": True}

    def new():
        person = _person(draws, contacts)
        given, surname = (invented(draws) if draws.chance(made_up) else person[part] for part in ("given", "surname"))
        second = draws.one(" |-") + contacts.surname()
        person = detailed(f"{given} {surname}{second * draws.chance(0.3)}")
        return with_own_address(person) if next(made) < chosen else person

    def sibling(person):
        name, form = person["name"], draws.random()
        if "is_own" in person:
            return new()
        if form < 0.4:
            parts = name.replace("-", " ").split()
            name = " ".join(draws.pick((parts[:2], parts[::2]))) if len(parts) == 3 else f"{name} {contacts.surname()}"
        elif form < 0.5:
            name = edits.typo(draws, name)
        other = detailed(name)
        return other if other["town"] != person["town"] else new()

    def rewrite(person):
        if "is_own" in person:
            return with_own_address(person)
        return person | detailed(person["name"]) | {"phone": person["phone"]} if draws.chance(changes) else person

    recipe = Recipe(shown, new, sibling, rewrite, tuple(shown), draws.pick((0.005, 0.015, 0.03, 0.08)), missing=0)
    recipe.level, recipe.law, recipe.takes_more_columns = draws.one("cosmetic|light"), "pairs", False
    recipe.duplicates = 0 if draws.chance(0.4) else max(draws.spread(0.003, 0.15), 1 / rows)
    if chosen:  # those people come first, and this law copies them most
        recipe.law, recipe.duplicates = "ranked", draws.between(2, 2 * chosen + 3) / rows
    return recipe


def movers(draws, rows):
    """People who keep their name and phone, while all the rest may change. A household shares a phone too."""
    contacts = Contacts(draws, rows, draws.one(_WESTERN))
    shown = columns(draws.one("name:person|name:person|name:person|given surname:word")) | columns("phone")
    shown |= columns(draws.one("town:word|town:word|town:word email|town:word email|email|address town:word"))
    towns = words("town", contacts.locale)
    towns = draws.sample(towns, min(draws.pick((6, 15, 60, 5000)), len(towns)))
    borrowed, moves = draws.pick((0, 0.3, 1)), draws.pick((0.5, 1, 1))

    def settled(person):
        owner = _person(draws, contacts) if draws.chance(borrowed) else person  # an email need not show its user's name
        own = {"email": contacts.email(owner["given"], owner["surname"]), "town": draws.pick(towns)}
        return person | contacts.home() | own | {"name": f"{person['given']} {person['surname']}"}

    def sibling(person):
        if draws.chance(0.4):
            return settled(person)
        other = settled(_relative(draws, contacts, person) if draws.chance(0.7) else _person(draws, contacts))
        return other | {key: person[key] for key in (*_PLACE, "phone")}

    def rewrite(person):
        return settled(person) | {"phone": person["phone"]} if draws.chance(moves) else person

    siblings = draws.pick((0, 0, 0.02, 0.1))
    recipe = Recipe(
        shown, lambda: settled(_person(draws, contacts)), sibling, rewrite, tuple(shown), siblings, missing=0
    )
    recipe.level, recipe.law = draws.one("cosmetic|cosmetic|light"), "pairs"
    recipe.duplicates = max(draws.spread(0.004, 0.45), 1 / rows)
    return recipe


def _person(draws, contacts, surname=None):
    sex = draws.one("male|female")
    given = contacts.given(sex) if draws.chance(0.7) else draws.pick(words(sex, contacts.locale))
    if not surname and contacts.locale.startswith("en") and draws.chance(0.08):  # a relative's name may be very like it
        given, surname = draws.pick(((draws.pick(ALIKE)[0], None), (given, f"{contacts.surname()} Sr.")))
    return {"given": given, "middle": contacts.given(sex), "surname": surname or contacts.surname()}


def _relative(draws, contacts, person):
    """Another member of the family, whose given name is no form of this one's."""
    if alike := [b for a, b in ALIKE if a == person["given"]]:
        return person | {"given": alike[0]}
    if person["surname"].endswith(" Sr."):
        return person | {"surname": person["surname"].replace(" Sr.", " Jr.")}
    while True:
        other = _person(draws, contacts, person["surname"])
        a, b = person["given"].lower(), other["given"].lower()
        if a[:2] != b[:2] and a not in nicknames().get(b, ()) and b not in nicknames().get(a, ()):
            return other


def _customers(draws, contacts, rows, identifiers=""):
    """One way to reach the person stays, and any of the others may change. With `identifiers`, namesakes abound."""
    lasting = draws.pick(identifiers.split() or "phone phone email email born:date address".split())
    shown = columns(draws.one("name:person|name:person|given surname:word")) | columns(f"{lasting} {identifiers}")
    more = optional(draws, "email phone town:word address postcode region:category employer:firm", 1)
    shown |= columns(draws.one("|town:word|town:word")) if identifiers and draws.chance(0.6) else more
    rates = {part: draws.pick((0.1, 0.4, 0.8, 1, 1)) for part in ("email", "phone", "address", "employer")}
    rates[lasting.partition(":")[0]] = 0
    namesakes = 0.85 if identifiers else draws.pick((0.1, 0.3, 0.6)) * (len(shown) > 2 or lasting != "email")
    opaque, stem = draws.pick((0, 0, 0.3, 1)), draws.one("user|c|member|contact")

    def email(person):
        if draws.chance(opaque):
            return f"{draws.pick((stem, invented(draws).lower()))}{draws.digits(4)}@{draws.zipf(contacts.hosts)}"
        return contacts.email(person["given"], person["surname"])

    def details(person):
        own = {"email": email(person), "born": draws.date(1940, 2005), "employer": proper_name(draws, contacts.locale)}
        return person | contacts.home() | own | {"name": f"{person['given']} {person['surname']}"}

    def sibling(person):
        form = draws.random()
        if form < namesakes:  # nothing but the name agrees, and perhaps not all of that
            surname = person["surname"] + draws.one(f"|| {contacts.surname()}|-{contacts.surname()}")
            given = person["given"] + draws.one(f"||| {person['middle']}")
            surname = edits.typo(draws, surname) if draws.chance(0.2) else surname
            return details({"given": given, "middle": person["middle"], "surname": surname})
        other = details(_relative(draws, contacts, person) if draws.chance(0.6) else _person(draws, contacts))
        return other | {key: person[key] for key in (*_PLACE, *draws.some(("phone", "employer"), 0.7))}

    def rewrite(person):
        later, changed = details(person), [part for part, rate in rates.items() if draws.chance(rate)]
        return person | {key: later[key] for part in changed for key in (_PLACE if part == "address" else [part])}

    siblings = draws.pick((0.02, 0.08, 0.3, 0.5))
    return Recipe(shown, lambda: details(_person(draws, contacts)), sibling, rewrite, tuple(shown)[:3], siblings)


def _accounts(draws, contacts, rows):
    """A name and an email, as a mailing list or a project's history has them. Either may change."""
    hosts = [*contacts.hosts[:3] * (rows // 6 + 1), *(f"{invented(draws).lower()}.org" for _ in range(rows // 3 + 2))]
    handles, moves, opaque = draws.pick((0.05, 0.2, 0.4)), draws.uniform(0.4, 0.9), draws.pick((0.1, 0.3, 0.8))

    def handle(person):
        a, b = slug(draws, person["given"]), slug(draws, person["surname"])
        if draws.chance(opaque):
            return draws.pick((a[0] + b[0], invented(draws), draws.pick(nouns()))).lower() + draws.digits(3)
        return draws.pick((a + b, f"{a}.{b}", a[0] + b, a + b[0], b + a[0], f"{a[:4]}.{b}", b + draws.digits(2)))

    def signed(person):
        name = f"{person['given']} {person['surname']}"
        return person | {"name": name, "email": f"{handle(person)}@{draws.pick(hosts)}"}

    def rewrite(person):
        if draws.chance(handles):
            full = f"{person['given']} {person['middle']} {person['surname']}"
            return person | {"name": draws.pick((handle(person), handle(person), person["given"], full))}
        return signed(person) if draws.chance(moves) else person

    def sibling(person):
        return signed(_relative(draws, contacts, person))

    shown = columns("name:person email:literal")
    return Recipe(shown, lambda: signed(_person(draws, contacts)), sibling, rewrite, tuple(shown), 0.05)


def _roll(draws, contacts, rows):
    """A name beside a few categories. Middle names and titles come and go, and a category may be given anew."""
    shown = columns("name:person") | optional(
        draws, "town:category region:category ward:category group:category", draws.pick((1, 2, 3))
    )
    groups, wards = draws.sample(nouns(), draws.between(2, 8)), draws.pick((5, 12, 50))
    rates = {"ward": draws.pick((0, 0.3, 0.6, 0.9)), "group": draws.pick((0, 0.05, 0.3)), "town": draws.pick((0, 0.05))}
    retyped = draws.pick((0.1, 0.3, 0.6, 1))
    form = draws.one("{last}, {first} {title}|{last}, {first} {title}|{title} {first} {last}|{last} {first} {title}")
    middles, titles, cased = draws.pick((0.1, 0.4, 0.7)), draws.pick((0, 0.1, 0.3)), draws.pick((str, str.upper))

    def listed(person, middles=middles):
        middle = draws.pick((person["middle"], person["middle"][0], person["middle"][0] + ".")) * draws.chance(middles)
        first, title = f"{person['given']} {middle}", draws.one(_TITLES) * draws.chance(titles)
        return person | {"name": cased(" ".join(form.format(last=person["surname"], first=first, title=title).split()))}

    def placed(person):
        own = {"ward": str(int(draws.spread(1, wards + 1))), "group": draws.zipf(groups)}
        return listed(person | contacts.home() | own)

    def rewrite(person):
        later = placed(person)
        person = person | {key: later[key] for key, rate in rates.items() if draws.chance(rate)}
        if not draws.chance(retyped):
            return person
        return listed(person | {"given": edits.nickname(draws, person["given"])} if draws.chance(0.1) else person, 0.6)

    def sibling(person):
        if draws.chance(0.15) and "town" in shown and (namesake := placed(person))["town"] != person["town"]:
            return listed(namesake | {"middle": contacts.given("male")})
        if draws.chance(0.4):
            return listed(person | _relative(draws, contacts, person))
        near = neighbours("names", contacts.locale).get(person["surname"])
        return listed(person | {"surname": draws.pick(near) if near else contacts.surname()})

    return Recipe(
        shown, lambda: placed(_person(draws, contacts)), sibling, rewrite, ("name",), draws.pick((0, 0.1, 0.3))
    )
