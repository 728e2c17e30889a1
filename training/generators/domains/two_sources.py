"""Two clean lists pasted into one. The second has a style of its own, such as the same short form for each word."""

import re

from training.generators.recipes import Recipe
from training.generators.words import invented, nouns, phrase, proper_name, words

_SEQUELS = ("II III IV V".split(), "2 3 4 5".split())


def two_sources(draws, rows):
    new, sibling, full, styled = draws.choices((_bodies, _catalogue, _titles), (40, 35, 25))[0](draws, rows)
    seen, only_styled = set(), draws.pick((0, 0.15, 0.4))

    def fresh(make):
        for _ in range(30):
            if (key := frozenset(parts := make())) not in seen:
                seen.add(key)
                own, other = (styled, full) if draws.chance(only_styled) else (full, styled)
                return {"parts": parts, "name": own(parts), "other": other(parts)}
        return {"parts": parts, "name": "", "other": ""}

    recipe = Recipe(
        {"name": "phrase"},
        lambda: fresh(new),
        lambda thing: fresh(lambda: sibling(thing["parts"])),
        lambda thing: thing | {"name": thing["other"]},
        sibling_rate=draws.pick((0.3, 0.6, 0.8)),
        duplicates=draws.pick((0.5, 0.5, 0.45, 0.35, 0.2, 0.06)),
    )
    recipe.law, recipe.level, recipe.takes_more_columns = "pairs", "cosmetic", False
    return recipe


def _shortener(draws):
    """Gives a word the same short form each time, and no two words the same."""
    forms, dot = {}, draws.one(".|.|")
    contracted, taken = draws.pick((0.1, 0.4, 0.8)), set()

    def short(word, share):
        if word not in forms:
            form, skeleton = word[: draws.pick((1, 2, 3, 3, 3, 4, 4, 5))], word[0] + re.sub("[aeiou]", "", word[1:])
            if draws.chance(contracted):
                form = draws.pick((skeleton, skeleton, skeleton[:2] + word[-1], word[0] + word[-1], skeleton[:4]))
            form = draws.letters(2) if draws.chance(0.03) else form
            is_cut = word.isalpha() and len(form) + 1 < len(word) and form.lower() not in taken and draws.chance(share)
            forms[word] = form + dot if is_cut else word
            taken.add(form.lower())
        return forms[word]

    return lambda text, share: " ".join(short(word, share) for word in text.split())


def _vocabulary(draws, size):
    return [word.title() for word in draws.sample([word for word in nouns() if len(word) > 3], size)]


def _bodies(draws, rows):
    """Each place has several bodies, and each sort of body is in many places."""
    short, share = _shortener(draws), draws.uniform(0.5, 1)
    terms, head = _vocabulary(draws, draws.between(8, 30)), _vocabulary(draws, 2)
    areas = [draws.pick((invented(draws), *draws.sample(words("region"), 2))) for _ in range(draws.between(2, 20))]
    places = [proper_name(draws, "en_US") for _ in range(rows // draws.pick((2, 4, 8)) + 3)]
    forms = "{p} {h} {t} {g}|{p} {t} {g}|{p} {h} {g} of {t}|{t} {g} of {p}, {a}|{a} {t} {g} {n}|{t} {g}, {n} {h} of {a}"
    sorts = []
    for _ in range(draws.between(3, 30)):
        form, term = draws.one(forms), " ".join(draws.sample(terms, draws.pick((1, 1, 2))))
        sorts.append((form, term, draws.chance(0.2), draws.chance(0.4)))

    def named(sort, place):
        form, area, number = sort[0], draws.zipf(areas), str(draws.between(1, 60))
        return sort, place * ("{p}" in form), area * ("{a}" in form), number * ("{n}" in form)

    def sibling(parts):
        place = parts[1] or draws.pick(places)
        return named(draws.zipf(sorts), place) if draws.chance(0.6) else named(parts[0], draws.pick(places))

    def full(parts):
        (form, term, *_), place, area, number = parts
        return form.format(p=place, h=head[0], g=head[1], t=term, a=area, n=number)

    def styled(parts):
        (form, term, area_first, drops_of), place, area, number = parts
        form = "{a} " + re.sub(r"(,| of)? ?\{a\}", "", form) if area_first and area else form
        shorter = {"h": short(head[0], 1), "g": short(head[1], 1), "t": short(term, share), "a": short(area, share)}
        return (form.replace(" of ", " ") if drops_of else form).format(p=place, n=number, **shorter)

    return lambda: named(draws.zipf(sorts), draws.pick(places)), sibling, full, styled


def _catalogue(draws, rows):
    """A head and a row of attributes. One attribute more, or another, is another item."""
    short, share = _shortener(draws), draws.uniform(0.2, 0.8)
    heads, terms = _vocabulary(draws, min(rows // 10 + 2, 300)), _vocabulary(draws, min(rows // 4 + 12, 400))
    attributes = [f"{term} {draws.zipf(terms)}" if draws.chance(0.3) else term for term in terms]
    attributes += [f"{sign} {term}" for term in terms[:4] for sign in ("with", "without")]
    draws.shuffle(attributes)
    gap, cased, width = draws.one(",|, | "), draws.pick((str.upper, str.upper, str)), draws.pick((0, 0, 25, 40))

    def new():
        return tuple(dict.fromkeys([draws.zipf(heads), *(draws.zipf(attributes) for _ in range(draws.between(1, 5)))]))

    def sibling(parts):
        at, form = draws.between(1, len(parts)), draws.random()
        changed = (draws.zipf(attributes),) * (form < 0.85 or len(parts) < 3)
        return tuple(dict.fromkeys((*parts[:at], *changed, *parts[at + (form > 0.35) :])))[:8]

    def styled(parts):
        is_long = len(gap.join(parts)) > width
        return cased(gap.join([parts[0], *(short(part, share) if is_long else part for part in parts[1:])]))

    return new, sibling, lambda parts: ", ".join(parts).capitalize(), styled


def _titles(draws, _):
    """Works and their sequels. One list may add a subtitle, or a tag that says only which copy it has."""
    tags = [f"{term} {draws.one('||1|2|A')}".strip() for term in _vocabulary(draws, draws.between(1, 4))]
    tagged, subtitled, form = draws.pick((0, 0.2, 0.6)), draws.pick((0.2, 0.5)), draws.one(" ({})| [{}]| {}")
    dash = draws.one(" - |: ")

    def subtitle():
        return phrase(draws, "en_US", 1, 4).title()

    def new():
        title = phrase(draws, "en_US", 1, 3).title()
        return f"{invented(draws)} {title}" if draws.chance(0.4) else title, -1, subtitle() * draws.chance(0.15)

    def sibling(parts):
        if draws.chance(0.4):
            return new()
        return parts[0], min(parts[1] + 1, 3), subtitle() * draws.chance(0.3) * (parts[1] < 3)

    def written(parts, numerals, keeps_subtitle):
        title, number, own = parts
        return title + f" {numerals[number]}" * (number >= 0) + (dash + own) * bool(own and keeps_subtitle)

    def full(parts):
        return written(parts, _SEQUELS[len(parts[0]) % 2], True)

    def styled(parts):
        numerals = _SEQUELS[(len(parts[0]) + draws.chance(0.15)) % 2]
        tag = form.format(draws.zipf(tags)) * draws.chance(tagged)
        return written(parts, numerals, draws.chance(1 - subtitled)) + tag

    return new, sibling, full, styled
