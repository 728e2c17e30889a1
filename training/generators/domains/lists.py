"""One-column lists: typed answers with many repeats, and reference lists with few."""

import re
from functools import cache
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import OSA

from training.generators import edits
from training.generators.assembly import draw_duplicates
from training.generators.recipes import Recipe
from training.generators.words import (
    character_names,
    draw_locale,
    invented,
    nouns,
    proper_name,
    words,
    world_cities,
)

_PREFIXES = "North|South|East|West|New|Upper|Lower|Old|Central|Northern|Southern|Middle"
_ENDINGS = (
    "azole|mycin|cillin|olol|pril|sartan|statin|oxetine|azepam|tidine|isone|amine|afil",
    "ensis|oides|ata|alis|ifolia|iflora|ella|icus|aria|osa",
    "ese|ian|ish|ic|i|an|land|stan|via",
)
_TEMPLATES = (
    "{year} {a} {b} Championship|{ordinal} {a} Regiment|{a} {b} {year}|List of {a} {b} in {year}|{a} Season {n}|"
    "{a} {b} Act {year}|{a} District {n}|{a} {roman}|Annual Report {year} Q{q} {a}|{a} {b}, Grade {letter}|{a} {n}"
)
_CODES = (
    "??-20##-######|?######|####-####|INV#######|???-###|978-#-###-#####-#|10.##.##.###|#.##.#|v#.#.##|##########|"
    "Order ######|Room ?###|?##.#|??## #??"
)


@cache
def _real(kind, locale, backwards):
    """A real list in which neighbours share a start, or an end."""
    if kind == "character":
        values = character_names()
    else:
        values = world_cities() if kind == "city" else nouns(locale) if kind == "noun" else words(kind, locale)
    return sorted(set(values), key=lambda value: value[::-1] if backwards else value)


def _real_source(draws, count, kinds):
    """Makers of a value and of a look-alike from a real list, or None when it is too short."""
    locale = draw_locale(draws)
    values = _real(draws.one(kinds), locale, draws.chance(0.5))
    if len(values) < count:
        return None
    unused, last = dict.fromkeys(draws.sample(range(len(values)), min(len(values), 3 * count + 20))), [0]
    order, offered, by_spelling = list(unused), set(), count < 3000 and draws.chance(0.6)

    def new():
        while order and order[-1] not in unused:
            order.pop()
        last[0] = order.pop() if order else draws.between(0, len(values) - 1)
        offered.add(last[0])
        return values[last[0]]

    def alike(_):
        if by_spelling:
            near = [at for _, _, at in process.extract(values[last[0]], values, scorer=OSA.distance, limit=4)]
            last[0] = next((at for at in near if at not in offered and at != last[0]), (last[0] + 1) % len(values))
            offered.add(last[0])
        else:
            last[0] = (last[0] + 1) % len(values)
        unused.pop(last[0], None)
        return values[last[0]]

    return new, alike


@cache
def _near_words():
    """Real words and names, each with those that one typo would turn it into."""
    found = {word.title() for kind in ("country", "surname") for word in words(kind)} | set(map(str.title, nouns()))
    found |= {word.title() for kind in ("job", "colour") for phrase in words(kind) for word in phrase.split()}
    found = sorted(word for word in found | set(world_cities()) if word.isalpha() and len(word) > 4)
    near = process.cdist(found, found, scorer=OSA.distance, score_cutoff=1, dtype="int8") == 1
    others = {word: [found[at] for at in row.nonzero()[0]] for word, row in zip(found, near, strict=True)}
    # Plurals and spellings of one surname may well be one thing, so the words must differ early or in a consonant.
    apart = {a: [b for b in bs if _skeleton(a) != _skeleton(b)] for a, bs in others.items()}
    return found, {word: theirs for word, theirs in apart.items() if theirs}


def _skeleton(word):
    return [letter for letter, _ in groupby(word[0] + re.sub("[aeiouy]|s$", "", word[1:]))]


def _near_word_source(draws, frames="{}|{}|{}|{} {noun}|{noun} {}"):
    every, near = _near_words()
    crowded = [word for word in near for _ in range(len(word) - 4)]
    frame = draws.one(frames)
    latest = {}

    def new():
        latest.update(word=draws.pick(crowded if draws.chance(0.6) else every), noun=draws.pick(nouns()).title())
        return frame.format(latest["word"], noun=latest["noun"])

    def alike(_):
        if latest["word"] not in near:
            return new()
        latest["word"] = draws.pick(near[latest["word"]])
        return frame.format(latest["word"], noun=latest["noun"])

    return new, alike


def _one_letter_off(draws, value):
    i = 0 if draws.chance(0.5) else draws.between(0, len(value) - 1)
    letter = draws.pick("aeiou" if value[i] in "aeiou" else "bcdfghklmnprstvw")
    return (value[:i] + letter + value[i + 1 :]).title() if value.isascii() else value


def _invented_source(draws, count):
    form = draws.one("dense|stems|species|compass|names")
    endings = draws.pick(_ENDINGS).split("|")
    locale = draw_locale(draws)
    if form == "names":
        return lambda: proper_name(draws, locale), lambda value: f"{draws.pick(nouns(locale))} {value.split()[-1]}"
    if form == "dense":
        short = 2 if count < 30000 else None
        return lambda: invented(draws, short), lambda value: invented(draws, 1) + value[-3:].lower()
    if form == "compass":
        return lambda: invented(draws), lambda value: f"{draws.one(_PREFIXES)} {value.split()[-1]}"
    if form == "species":

        def member(value):
            return f"{value.split()[0]} {invented(draws, draws.between(1, 2)).lower()}{draws.pick(endings)}"

        return lambda: member(invented(draws)), member

    def same_stem(value):
        syllable, form = invented(draws, 1).lower(), draws.random()
        if form < 0.3:
            return value[:-3] + syllable[:2] + value[-3:]
        return value[:5] + draws.pick(endings) if form < 0.65 else (syllable + value[-6:]).capitalize()

    return lambda: invented(draws, 2) + draws.pick(endings), same_stem


def _templated_source(draws, count):
    templates = draws.sample(_TEMPLATES.split("|"), draws.between(1, 4))
    subject = {}

    def alike(_):
        n = draws.between(1, 40)
        ordinal = f"{n}{'th' if 10 < n < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"
        marks = {
            "year": draws.between(1985, 2025),
            "n": n,
            "ordinal": ordinal,
            "q": n % 4 + 1,
            "letter": "ABCDE"[n % 5],
        }
        return subject["form"].format(roman=draws.one("I|II|III|IV|V|VI|VII|IX"), **marks, **subject)

    def new():
        subject.update(form=draws.pick(templates), a=proper_name(draws, "en_US"), b=draws.zipf(nouns()))
        return alike("")

    return new, alike


def _coded_source(draws, count):
    form = draws.one("code|code|code|code|date|path|email|url")
    patterns = [p for p in _CODES.split("|") if 10 ** p.count("#") * 26 ** p.count("?") > 5 * count]
    pattern = draws.pick(patterns)
    if pattern.count("#") > 5 and draws.chance(0.7):  # one prefix for the whole list
        pattern = draws.code(pattern.replace("#", "*")).replace("*", "#")
    hosts = [invented(draws).lower() for _ in range(draws.between(1, 6))]

    def new():
        if form == "code":
            return draws.code(pattern)
        if form == "date":
            return draws.date(2015, 2025) + (f" {draws.time()}" if count > 1000 else "")
        host, word, number = draws.pick(hosts), draws.zipf(nouns()).lower(), draws.between(1, 999)
        if form == "email":
            person = f"{draws.zipf(words('female'))}.{draws.zipf(words('surname'))}".lower()
            return f"{person}{draws.pick(('', number))}@{host}.com"
        if form == "path":
            return f"/srv/{host}/{word}/{draws.zipf(nouns()).lower()}_{number}.{draws.one('csv|txt|jpg|py')}"
        return f"https://{host}.org/{word}/{draws.one('item|page|post')}/{number}"

    def alike(value):
        places = [i for i, c in enumerate(value) if c.isdigit()]
        if not places:
            return new()
        i = draws.pick(places[-3:] if form == "code" else places[-1:])
        return value[:i] + str(draws.between(1, 8)) + value[i + 1 :]

    return new, alike


def _recipe(kind, new, alike):
    return Recipe({"value": kind}, lambda: {"value": new()}, lambda thing: {"value": alike(thing["value"])})


def references(draws, rows):
    form, kind, source = draws.random(), "word", None
    if rows < 1000 and draws.chance(0.3):
        source = _near_word_source(draws)
    elif form < (0.42 if rows >= 15 else 0.5):
        source = _real_source(draws, rows, "country|country|job|job|colour|noun|noun|surname|character|city|town")
    elif form < 0.6:
        source = _templated_source(draws, rows)
    elif form < 0.75:
        kind, source = "literal", _coded_source(draws, rows)
    recipe = _recipe(kind, *(source or _invented_source(draws, rows)))
    if rows >= 15:
        recipe.duplicates = 0 if draws.chance(0.45) else min(draw_duplicates(draws, rows), 0.4)
    else:
        recipe.sibling_rate = draws.pick((0.5, 0.7, 0.9))
    if kind == "word" and draws.chance(0.3):  # a list that was typed in again, with slips
        recipe.rewrite = lambda thing: {"value": edits.typo(draws, thing["value"])}
        recipe.level, recipe.law, recipe.duplicates = "cosmetic", "pairs", max(draws.spread(0.02, 0.3), 1 / rows)
    return recipe


def dense_names(draws, count):
    """Distinct short names, many of which look alike."""
    source = _real_source(draws, count, "country|city|town|noun|surname|surname") if draws.chance(0.5) else None
    new, alike = source or _invented_source(draws, count)
    found = [new()]
    for _ in range(count - 1):
        found.append(alike(found[-1]) if draws.chance(0.25) else new())
    return list(dict.fromkeys(found))


def answers(draws, rows):
    distinct = max(2, min(int(rows * draws.spread(0.03, 0.45)), 20000))
    kinds = "city|city|town|job|job|country"
    source = _real_source(draws, distinct, kinds) if draws.chance(0.7) else None
    new, alike = source or _invented_source(draws, distinct)
    qualified = draws.pick((0, 0.003, 0.02))
    forms = draws.pick(("{} area|Greater {}|{} metro|{} region", "{} (mostly)|{}!|the {}|{} etc"))
    common = min((rows - distinct) // 25, 12)  # how many values are sure to be typed often
    made = [0]

    def counted():
        made[0] += 1
        return new()

    def look_alike(value):
        made[0] += 1
        return _one_letter_off(draws, value) if made[0] <= common + 1 and common and draws.chance(0.7) else alike(value)

    def rewrite(thing):
        return {"value": draws.one(forms).format(thing["value"])} if draws.chance(qualified) else thing

    recipe = _recipe("text", counted, look_alike)
    recipe.rewrite, recipe.law, recipe.level = rewrite, "ranked", "light"
    recipe.duplicates, recipe.sibling_rate = max(1 - distinct / max(rows, 1), 0), draws.pick((0.1, 0.3, 0.5))
    return recipe
