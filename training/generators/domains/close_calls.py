"""Small tables that are full of close calls, which the other domains give too seldom for the fit to learn them."""

from functools import cache

import numpy as np
import polars as pl

from strsim.matcher.prepare._token_kernels import KNOWN_WORD
from strsim.matcher.prepare.encoding import encode
from training.generators import edits
from training.generators.contacts import Contacts, addressed
from training.generators.domains.organisations import TRADES
from training.generators.domains.people import ALIKE
from training.generators.recipes import Recipe, columns, optional
from training.generators.words import nicknames, nouns, proper_name, words


def close_calls(draws, rows):
    shares = {_households: 19, _contacts: 31, _phrases: 14, _short_names: 12, _offices: 17, _families: 7}
    make = draws.choices(list(shares), list(shares.values()))[0]
    return _crowded(draws, make(draws, rows))


def _families(draws, rows):
    """People at one address whose given names are as near as a typo, each with an email of their own."""
    contacts, share = Contacts(draws, 500, draws.one("en_US|en_GB")), draws.pick((0.3, 0.8))
    shown = columns("name:person address email") | optional(draws, "postcode town:word phone phone")

    def named(person, given):
        email = draws.pick((f"{given.lower()}@{person['host']}", contacts.email(given, person["surname"])))
        return person | {"given": given, "name": f"{given} {person['surname']}", "email": email}

    def new():
        home = contacts.home() | {"surname": contacts.surname(), "host": draws.zipf(contacts.hosts)}
        return named(home, draws.pick(ALIKE)[0] if draws.chance(share) else _given(draws, contacts))

    def sibling(person):
        return named(person, _other_given(draws, contacts, person["given"]))

    return Recipe(shown, new, sibling, essential=("name", "address"), missing=draws.pick((0, 0.1)))


def _crowded(draws, recipe):
    recipe.sibling_rate, recipe.duplicates = draws.uniform(0.25, 0.6), draws.pick((0, 0.15, 0.25, 0.35, 0.45))
    recipe.level, recipe.law = "light", draws.one("pairs|geometric")
    return recipe


def _other_given(draws, contacts, given):
    if alike := [b for a, b in ALIKE if a == given]:
        return alike[0]
    for _ in range(20):
        other = contacts.given(draws.one("male|female"))
        if other[:2] != given[:2] and other.lower() not in nicknames().get(given.lower(), ()):
            break
    return other


def _given(draws, contacts):
    is_alike = contacts.locale.startswith("en") and draws.chance(0.25)
    return draws.pick(ALIKE)[0] if is_alike else contacts.given(draws.one("male|female"))


def _households(draws, rows):
    contacts = Contacts(draws, rows)
    shown = columns(draws.one("given surname:word|given surname:word|name:person")) | columns("born:date")
    shown |= optional(draws, "address address postcode town:word phone account:code", 1)
    swapped = draws.pick((0, 0, 0.4))

    def named(person, given):
        parts = (given, person["surname"]) if contacts.gap else (person["surname"], given)
        return person | {"given": given, "name": contacts.gap.join(parts), "account": draws.digits(8)}

    def new():
        home = contacts.home() | {"surname": contacts.surname(), "born": draws.date(1940, 2020)}
        return named(home, _given(draws, contacts))

    def sibling(person):
        born = person["born"] if draws.chance(0.6) else draws.date(1940, 2020)
        return named(person | {"born": born}, _other_given(draws, contacts, person["given"]))

    def rewrite(person):
        if draws.chance(swapped):
            return person | {"given": person["surname"], "surname": person["given"]}
        return person | {"given": edits.typo(draws, person["given"])} if draws.chance(0.4) else person

    return Recipe(shown, new, sibling, rewrite, tuple(shown), missing=0)


def _contacts(draws, rows):
    """People and firms from several countries, in one column."""
    locales = ["en_US", *draws.sample(("en_US", "en_GB", "zh_CN", "zh_CN", "ja_JP", "de_DE", "es_ES"), 2)]
    sources = [Contacts(draws, 500, locale) for locale in locales]
    shown = columns("name:firm address") | optional(draws, "postcode postcode town:word town:word phone email")
    firms, reachable = draws.uniform(0.2, 0.8), draws.uniform(0.3, 1)

    def written(entry):
        contacts, first, last = entry["source"], entry["first"], entry["last"]
        parts = (first, last) if contacts.gap else (last, first)
        parts = (entry["place"], *parts) if entry["is_firm"] and not contacts.gap else parts
        email = f"{first}@{entry['host']}".lower().replace(" ", "") if entry["host"] and first.isascii() else ""
        return entry | {"name": contacts.gap.join(parts) + entry["generation"], "email": email}

    def housed(contacts):
        home, is_reachable = contacts.home(), draws.chance(reachable)
        host = f"{draws.pick(nouns())}.com" if is_reachable and draws.chance(0.8) else ""
        return home | {"phone": home["phone"] * is_reachable, "host": host}

    def first_of(contacts, is_firm):
        return proper_name(draws, contacts.locale) if is_firm else _given(draws, contacts)

    def new():
        contacts, is_firm = draws.pick(sources), draws.chance(firms)
        trades = TRADES if contacts.gap else nouns(contacts.locale)
        names = {"first": first_of(contacts, is_firm), "last": draws.pick(trades) if is_firm else contacts.surname()}
        is_elder = contacts.locale == "en_US" and not is_firm and draws.chance(0.2)
        home = housed(contacts) | {"generation": draws.one(" Sr.| Sr| II") * is_elder}
        return written(home | names | {"source": contacts, "is_firm": is_firm, "place": home["town"][:2]})

    def sibling(entry):
        contacts, kind = entry["source"], draws.random()
        other = first_of(contacts, True) if entry["is_firm"] else _other_given(draws, contacts, entry["first"])
        if not contacts.gap and len(entry["first"]) > 1 and draws.chance(0.6):
            other = entry["first"][:-1] + other[-1]
        if entry["generation"]:  # a son, who lives with his father
            return written(entry | {"generation": " III" if entry["generation"] == " II" else " Jr.", "host": ""})
        if kind < 0.3:  # another tenant of the building
            tenant = new() | {key: entry[key] for key in ("address", "postcode", "town")}
            return tenant | ({"phone": entry["phone"]} if draws.chance(0.3) else {})
        if kind < 0.55:
            return written(entry | {"first": other})
        return written(entry | housed(contacts) | ({"first": other} if kind < 0.85 else {}))

    return Recipe(shown, new, sibling, essential=("name", "address"), missing=draws.pick((0, 0.1)))


@cache
def _real_word_typos():
    """For long words, the other words that they become when an inner letter is dropped."""
    found = sorted({word for phrase in (*words("job"), *nouns()) for word in phrase.lower().split() if word.isalpha()})
    typos = [(word, word[:at] + word[at + 1 :]) for word in found if len(word) > 5 for at in range(2, len(word) - 1)]
    tokens = encode([pl.Series([typo for _, typo in typos])], np.zeros((0, 1), np.int32), 1).values.tokens
    return [pair for pair, marks in zip(typos, tokens["marks"], strict=True) if marks & KNOWN_WORD]


def _phrases(draws, rows):
    """Beside a word that is the same, a dropped letter is a typo even if it leaves a real word."""

    def new():
        word, typo = draws.pick(_real_word_typos())
        other, form = draws.pick(nouns()), draws.one("{} {}|{} {}|{1} {0}")
        if draws.chance(0.3):
            return {"value": (job := draws.pick(words("job"))), "mistyped": job, "form": form, "word": word}
        return {
            "value": form.format(other, word).title(),
            "mistyped": form.format(other, typo),
            "form": form,
            "word": word,
        }

    def sibling(thing):
        value = thing["form"].format(draws.pick(nouns()), thing["word"]).title()
        return thing | {"value": value, "mistyped": value}

    def rewrite(thing):
        return thing | {"value": thing["mistyped"]} if draws.chance(0.6) else thing

    return Recipe({"value": "text"}, new, sibling, rewrite)


def _short_names(draws, rows):
    """Firms named in two or three plain words, which people write with and without a last s."""

    def new():
        first = draws.pick((draws.pick(nouns()), draws.pick(words("surname")), proper_name(draws, "en_US")))
        last = draws.pick((draws.pick(nouns()), draws.pick(TRADES)))
        return {"first": first, "name": f"{first} {last}".title() if draws.chance(0.85) else first}

    def sibling(firm):
        other = new()
        if draws.chance(0.25):  # a bare name, or a firm that is named after one
            longer = " ".join([firm["first"], *draws.sample(nouns(), draws.between(1, 2)), draws.pick(TRADES)])
            return firm | {"name": longer.title() if firm["name"] == firm["first"] else firm["first"]}
        if draws.chance(0.25) and firm["name"].count(" ") == 1:  # a firm that is named after the place where it is
            return firm | {"name": f"{firm['name']} {draws.pick(nouns())} {draws.pick(TRADES)}".title()}
        return draws.pick(
            (other | {"name": other["name"].replace(other["first"].title(), firm["first"].title(), 1)}, other)
        )

    def rewrite(firm):
        name = firm["name"]
        return firm | {"name": name[:-1] if name.endswith("s") else name + "s"} if draws.chance(0.5) else firm

    return Recipe({"name": "firm"}, new, sibling, rewrite)


def _offices(draws, rows):
    """Firms that share an agent, and so everything but the name; or flats in one building."""
    contacts = Contacts(draws, 500, draws.one("en_US|en_GB"))
    contacts.flats = 1 if (are_flats := draws.chance(0.35)) else contacts.flats
    shown = columns("address" if are_flats else "name:firm contact:person address")
    shown |= {} if are_flats else optional(draws, "phone phone town:word email")

    def named(office):
        return office | {"name": f"{proper_name(draws, 'en_US')} {draws.pick(TRADES)}"}

    def new():
        agent = contacts.full_name()
        return named(contacts.home() | {"contact": agent, "email": contacts.email(*agent.split(maxsplit=1))})

    def sibling(office):
        if not are_flats:
            return named(office)
        turned = {"number": office["flat"], "flat": office["number"]}
        return addressed(office | (turned if draws.chance(0.3) else {"flat": str(draws.between(1, 30))}))

    def rewrite(office):
        return office | {"address": edits.flat(draws, office["address"])} if are_flats else office

    return Recipe(shown, new, sibling, rewrite, tuple(shown), missing=0)
