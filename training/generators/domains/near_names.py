"""Different things whose names differ by one real word: a name, a street, a version or a quantity."""

from collections import Counter
from dataclasses import replace
from functools import cache

import jellyfish
import numpy as np
import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from strsim.text.normalizing import normalize
from training.generators import edits
from training.generators.recipes import Recipe, columns
from training.generators.words import draw_locale, invented, nouns, phrase, proper_name, words, world_cities

_NAME_LOCALES = "en_US|en_US|en_GB|de_DE|de_DE|fr_FR|es_ES|it_IT|nl_NL|pt_BR|ru_RU|el_GR|ar_AA|ar_AA|ar_AA|fa_IR|tr_TR"
_STREETS = {  # for each sort of street, the ways to write it
    "de_DE": "{s}straße {n}|{s}str. {n}|{s} Straße {n}|{s}strasse {n};{s}weg {n}|{s}-Weg {n};{s}platz {n}|{s}pl. {n}",
    "nl_NL": "{s}straat {n}|{s}str. {n};{s}laan {n}|{s}ln {n}",
    "sv_SE": "{s}gatan {n}|{s}g. {n};{s}vägen {n}|{s}v. {n}",
    "fr_FR": "{n} rue {s}|{n}, r. {s};{n} avenue {s}|{n} av. {s};{n} boulevard {s}|{n} bd {s}",
    "es_ES": "Calle {s} {n}|C/ {s}, {n}|C. {s} nº {n};Avenida {s} {n}|Avda. {s}, {n};Plaza {s} {n}|Pl. {s} {n}",
    "it_IT": "Via {s} {n}|V. {s}, {n};Piazza {s} {n}|P.za {s} {n};Corso {s} {n}|C.so {s} {n}",
    "ru_RU": "улица {s}, {n}|ул. {s}, д. {n}|{s} ул., {n};проспект {s}, {n}|пр-т {s} {n}",
    "en_GB": "{n} {s} Street|{n} {s} St;{n} {s} Road|{n} {s} Rd;{n} {s} Avenue|{n} {s} Ave",
}
_VERSIONS = "Acoustic|Live|Remix|Instrumental|Demo|Unplugged|Karaoke|Reprise|Extended Mix|Live at {}|{} Remix|En Vivo"
_UNITS = (  # the sizes that are sold, and how a size is written in each unit
    ((50, 100, 200, 250, 330, 500, 750, 1000, 1500, 2000, 5000, 10000), {"ml": 1, "cl": 10, "L": 1000, "litre": 1000}),
    ((25, 50, 100, 125, 250, 400, 500, 1000, 2500, 5000, 25000), {"g": 1, "gr": 1, "kg": 1000, "KG": 1000}),
    ((50, 100, 120, 300, 500, 1000, 1200, 1500, 2000, 10000), {"mm": 1, "cm": 10, "m": 1000}),
    ((4, 8, 12, 16, 24, 32, 48, 80), {"oz": 1, "lb": 16}),
    ((64, 128, 256, 500, 1000, 2000, 4000), {"GB": 1, "TB": 1000}),
)


def _is_respelling(a, b):
    """Meier and Meyer may well be one person. Mario and Maria are not."""
    if not a.isascii():
        return a.replace(" ", "") == b.replace(" ", "")
    return jellyfish.metaphone(a) == jellyfish.metaphone(b) and {a[-1], b[-1]} != {"a", "o"}


@cache
def neighbours(kind, locale):
    """For each name or word, the others that are as near to it as a typo would be."""
    if kind == "names":
        found = sorted({name for sort in ("male", "female", "surname") for name in words(sort, locale)})[:4000]
    else:
        from wordfreq import top_n_list

        common = top_n_list(locale[:2], 20_000, "small")[500:]
        found = sorted(word.capitalize() for word in common if word.isalpha() and 4 < len(word) < 10)
        found = [word for word in found if ord(word[0]) % 3 == 1][:3000]
    keys, near = normalize(pl.Series(found)).to_list(), {}
    distances = process.cdist(keys, keys, scorer=OSA.distance, score_cutoff=2, dtype=np.uint8)
    for i, j in np.argwhere((distances > 0) & (distances <= 2)).tolist():
        a, b = keys[i], keys[j]
        is_inflected = kind == "words" and a[: min(len(a), len(b)) - 2] == b[: min(len(a), len(b)) - 2]
        is_close = distances[i, j] == 1 or min(len(a), len(b)) > 5
        if is_close and not is_inflected and not _is_respelling(a, b):
            near.setdefault(found[i], []).append(found[j])
    return near


def among_others(draws, rows, recipe):
    """Often, a recipe of one column whose things are only a few of a list of other names, in any script."""
    if rows < 4 or draws.chance(0.5):
        return recipe
    locale = "en_US" if draws.chance(0.65) else draw_locale(draws)
    sorts = draws.sample("University College Institute School Hospital Bank Hotel Museum Trust Works".split(), 3)
    sorts = sorts if locale == "en_US" else draws.sample(nouns(locale), 3)
    form = draws.one("{0} {1}|{1} of {0}|{0} {2} {1}" if locale == "en_US" else "{0} {1}|{0} {2} {1}")
    left, mixed = max(int(draws.spread(2, max(rows / 4, 4))), 2), draws.pick((0, 0, 0.1, 0.3))

    def is_planted():
        nonlocal left
        left -= 1
        return left >= 0 or draws.chance(mixed)

    def other():
        head = draws.pick(world_cities()) if locale == "en_US" and draws.chance(0.4) else proper_name(draws, locale)
        return {"name": form.format(head, draws.pick(sorts), draws.zipf(nouns(locale))), "is_other": True}

    def new():
        return recipe.new() if is_planted() else other()

    def sibling(thing):
        return new() if "is_other" in thing else recipe.sibling(thing) if is_planted() else other()

    def rewrite(thing):
        return thing if "is_other" in thing else recipe.rewrite(thing)

    few = None if mixed else draws.between(0, min(left, rows // 3)) / rows
    changes = {"duplicates": few, "law": None if mixed else "ranked", "sibling_rate": draws.uniform(0.3, 0.8)}
    return replace(recipe, new=new, sibling=sibling, rewrite=rewrite, **changes)


def _recipe(draws, new, sibling, written, mistyped=()):
    """Things are tuples of parts. A copy may have a typo in one of the `mistyped` parts."""
    seen, typos = set(), draws.pick((0.15, 0.4, 0.7))

    def fresh(make):
        for _ in range(30):
            if (parts := make()) not in seen:
                seen.add(parts)
                return {"parts": parts, "name": written(*parts)}
        return {"parts": parts, "name": ""}

    def rewrite(thing):
        parts = list(thing["parts"])
        if mistyped and draws.chance(typos):
            at = draws.pick(mistyped)
            parts[at] = edits.typo(draws, parts[at])
        return (
            thing | {"name": written(*parts)} if tuple(parts) == thing["parts"] or tuple(parts) not in seen else thing
        )

    return Recipe(
        columns("name:literal"),
        lambda: fresh(new),
        lambda thing: fresh(lambda: sibling(*thing["parts"])),
        rewrite,
        sibling_rate=draws.pick((0.05, 0.2, 0.4, 0.6)),
        level="light",
    )


def _near(draws, near, word, others):
    return draws.pick(near[word]) if word in near and draws.chance(0.8) else draws.pick(others)


def _people(draws):
    locale = draws.one(_NAME_LOCALES)
    near, surnames = neighbours("names", locale), words("surname", locale)
    givens = words("male", locale) + words("female", locale)
    middles = {"ar_AA": words("male", locale), "es_ES": surnames, "pt_BR": surnames}.get(locale)
    lists = (givens, middles, surnames) if middles and draws.chance(0.8) else (givens, surnames)
    crowded = [[name for name in names if name in near] or names for names in lists]

    def new():
        return tuple(draws.zipf(draws.pick(names)) for names in zip(lists, crowded, strict=True))

    def sibling(*parts):
        at = draws.between(0, len(parts) - 1)
        other = _near(draws, near, parts[at], lists[at]) if draws.chance(0.75) else draws.pick(lists[at])
        return (*parts[:at], other, *parts[at + 1 :])

    return _recipe(draws, new, sibling, lambda *parts: " ".join(parts), range(len(lists)))


def _streets(draws):
    locale = draws.pick((*_STREETS, "de_DE", "de_DE"))
    near, sorts = neighbours(draws.one("words|words|names"), locale), _STREETS[locale].split(";")
    names, tail = list(near), draws.one("|, {} {}|, {} {}|, {1}")
    towns = [(draws.digits(5), town) for town in draws.sample(words("town", locale), draws.pick((1, 3, 20)))]

    def new():
        return draws.pick(names), draws.pick(sorts), draws.between(1, 90), draws.zipf(towns)

    def sibling(name, sort, number, town):
        if draws.chance(0.7):
            return _near(draws, near, name, names), sort, number, town
        return (name, draws.pick(sorts), number, town) if draws.chance(0.3) else (name, sort, number + 2, town)

    def written(name, sort, number, town):
        return draws.one(sort).format(s=name, n=number) + tail.format(*town)

    return _recipe(draws, new, sibling, written, (0,))


def _firms(draws):
    locale = draws.one("en_US|en_US|de_DE|fr_FR|es_ES")
    near, trades = neighbours(draws.one("words|names|names"), locale), draws.sample(nouns(locale), 20)
    names = list(near)

    def new():
        return draws.pick(names), " ".join(draws.sample(trades, draws.between(1, 2)))

    return _recipe(draws, new, lambda name, trade: (draws.pick(near[name]), trade), "{} {}".format, (0, 1))


def _songs(draws):
    artists = [f"{proper_name(draws, 'en_US')} - " for _ in range(12)] if draws.chance(0.3) else [""]

    def version():
        return draws.one(_VERSIONS).format(invented(draws))

    def new():
        return draws.zipf(artists) + phrase(draws, "en_US", 2, 4).title(), version() * draws.chance(0.1)

    def written(title, own):
        return title + (draws.one(" ({})| ({})| - {}| [{}]| ({} Version)").format(own) if own else "")

    return _recipe(draws, new, lambda title, own: (title, "" if own else version()), written, (0,))


def _goods(draws):
    brands = [proper_name(draws, "en_US") for _ in range(draws.pick((3, 10, 60)))]

    def new():
        sort = draws.between(0, len(_UNITS) - 1)
        name = " ".join([draws.zipf(brands), *draws.sample(nouns(), draws.between(1, 3))])
        return name, sort, draws.pick(_UNITS[sort][0])

    def written(name, sort, size):
        unit, worth = draws.pick([pair for pair in _UNITS[sort][1].items() if size * 4 >= pair[1]])
        return f"{name}{draws.one(' | |, | - ')}{size / worth:g}{draws.one('| ')}{unit}"

    return _recipe(draws, new, lambda name, sort, _: (name, sort, draws.pick(_UNITS[sort][0])), written, (0,))


def near_names(draws, rows):
    make = draws.choices((_people, _streets, _firms, _songs, _goods), (36, 28, 12, 12, 12))[0]
    return among_others(draws, rows, make(draws))


@cache
def _spellings(locale):
    """For each surname, the real names that are one edit from it and sound the same."""
    known = sorted({name for own in (locale, "en_US", "es_ES", "pt_BR", "de_DE") for name in words("surname", own)})
    keys = {}
    for name in filter(str.isascii, known):
        keys.setdefault(jellyfish.metaphone(name), []).append(name)
    found = {a: [b for b in alike if _is_same_but_for_spelling(a, b)] for alike in keys.values() for a in alike}
    return {name: others for name, others in found.items() if others}


def _is_same_but_for_spelling(a, b):
    """Metaphone ignores vowels, but Miller is not Muller, and Barr is not Barry."""
    changed = set((Counter(a) - Counter(b)) + (Counter(b) - Counter(a)))
    return OSA.distance(a, b) == 1 and not (changed <= set("aeiou") or changed == {"y"})


def respellings(draws, rows):
    """People whose surname was taken down by ear, and came out as another real one, among others with near names."""
    locale = draws.one("en_US|en_US|en_GB|de_DE|es_ES|pt_BR|nl_NL")
    spellings, near, surnames = _spellings(locale), neighbours("names", locale), words("surname", locale)
    givens, heard, varied = words("male", locale) + words("female", locale), draws.pick((0.3, 0.8)), list(spellings)
    sounds = set()

    def fresh(given, surname):
        if (sound := (given, jellyfish.metaphone(surname))) in sounds:
            return {"given": given, "surname": surname, "name": ""}
        sounds.add(sound)
        return {"given": given, "surname": surname, "name": f"{given} {surname}"}

    def new():
        return fresh(draws.zipf(givens), draws.pick(varied) if draws.chance(0.7) else draws.zipf(surnames))

    def rewrite(person):
        if person["surname"] not in spellings or not draws.chance(heard):
            return person
        return person | {"name": f"{person['given']} {draws.pick(spellings[person['surname']])}"}

    def sibling(person):
        return fresh(person["given"], _near(draws, near, person["surname"], surnames))

    recipe = Recipe(columns("name:literal"), new, sibling, rewrite, (), draws.pick((0, 0.2, 0.5)), level="cosmetic")
    recipe.duplicates = draws.uniform(0.3, 0.75) if rows < 15 else None
    return recipe


def handles(draws, rows):
    """People, some of whom appear under a user name made of the starts of their names, beside an email address."""
    hosts, share = [f"{invented(draws).lower()}.{draws.one('com|org|net')}" for _ in range(8)], draws.uniform(0.1, 0.6)

    def handle(parts):
        first, *rest = (part.lower() for part in parts)
        initials = "".join(part[0] for part in rest)
        return draws.pick((first[0] + "".join(rest), first + initials, first[:3] + rest[0], first + "".join(rest)))

    def person(given, *surnames):
        parts = (given, *surnames)
        local = draws.pick((handle(parts), "".join(part[0] for part in parts).lower() + draws.digits(2)))
        name = handle(parts) if draws.chance(share / 3) else f"{given} {'-'.join(surnames)}"
        return {"parts": parts, "name": name, "email": f"{local}{draws.digits(1)}@{draws.zipf(hosts)}"}

    def given():
        return draws.zipf(words(draws.one("male|female")))

    def new():
        return person(given(), *(proper_name(draws, "en_US").split()[0] for _ in range(draws.pick((1, 1, 2)))))

    def rewrite(thing):
        return thing | {"name": handle(thing["parts"]) if draws.chance(share) else " ".join(thing["parts"])}

    return Recipe(columns("name:person email"), new, lambda thing: person(given(), *thing["parts"][1:]), rewrite)
