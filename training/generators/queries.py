"""Generated lookups: a list, queries, and each query's row in the list."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from training.generators import edits, generate
from training.generators.domains.lists import dense_names
from training.generators.domains.organisations import TRADES
from training.generators.domains.products import products
from training.generators.draws import Draws
from training.generators.words import draw_locale, invented, nouns, phrase, proper_name, words
from training.tables import Task

_PROCESSORS = ("SQ *", "PAYPAL *", "SumUp *", "IZ *", "POS ", "CRV*", "TST* ", "ZTL*", "WWW.", "Card purchase ", "DD ")
_PROCESSORS += ("CARD PAYMENT TO ", "DIRECT DEBIT ", "ACH DEBIT ", "SEPA LASTSCHRIFT ", "PRLV SEPA ", "POS PURCHASE ")
_TAILS = "store|stores|online|retail|ltd|uk|eu sarl|direct|express|superstore|payments|web|services|intl|shop|outlet"
_MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()
_REFERENCES = (
    *("{d}/{m}", "{m}/{d}/{short}", "{y}-{m}-{d}", "ON {d} {b}", "{d}{b}{short}", "{d}.{m}.{y} ##:##", "{b} {y}"),
    *("REF ########", "REF ??######?", "INV-#####", "{d}/{m} REF ######", "CARD #### {d}{b}", "*#??#?##?#"),
    *("PPD ID: ##########", "{y}{m}{d} ############", "ON {d} {b} {y} REF ?#####", "RG ###### VOM {d}.{m}."),
)
_QUALIFIERS = "North South East West New Upper Lower Central Western Northern Saint Port Greater Little Republic Royal"


def generate_task(seed, rows, kind=None):
    draws = Draws(f"{seed} lookup")
    shares = {_from_table: 39, _statement: 19, _typos: 9, _qualified: 8, _two_shops: 9, _retold: 14, _contracted: 5}
    drawn = draws.choices(list(shares), list(shares.values()))[0]
    return {make.__name__: make for make in shares}.get(f"_{kind}", drawn)(draws, seed, rows)


def _from_table(draws, seed, rows):
    domain = "close calls" if rows < 90 and draws.chance(0.15) else "descriptions" if draws.chance(0.08) else None
    if not domain and draws.chance(0.16):
        domain = draws.one("scripts|near names")
    table = generate(seed, rows + 1, domain, draws.uniform(0.25, 0.6), may_widen=True)
    return table.as_task(np.random.default_rng(seed)).without_partners(_removed(draws), np.random.default_rng(seed))


def _removed(draws):
    return draws.pick((0, 0, 0.2, 0.5, 0.5, 0.85))


def _task(draws, seed, listed, asked):
    """`asked` maps each query to its listed value, or to None."""
    places = {value: place for place, value in enumerate(dict.fromkeys(listed))}
    truth = [(row, places[value]) for row, value in enumerate(asked.values()) if value in places]
    frames = (pl.DataFrame({"name": list(side)}, {"name": pl.String}) for side in (asked, places))
    task = Task(f"lookup-{seed}", None, *frames, np.array(truth, np.int64).reshape(-1, 2))
    return task.without_partners(_removed(draws) * draws.pick((0.5, 1)), np.random.default_rng(seed))


def _statement(draws, seed, rows):
    """Short names inside the long, noisy lines of a card statement."""
    locale = draws.pick(("en_US", "en_GB", "en_US", "de_DE", "fr_FR"))
    towns, common = draws.sample(words("town", locale), 12), nouns()

    def vendor():
        head = draws.pick((invented(draws), invented(draws, 2), draws.pick(words("surname", locale)), draws.letters(3)))
        forms = head, head, f"{head} {draws.pick(TRADES)}", f"{draws.pick(common)} {draws.pick(common)}".title()
        return draws.pick((*forms, f"{head} {draws.pick(common).title()}", f"{draws.pick(towns)} {draws.pick(TRADES)}"))

    def reference():
        year, month, day = draws.date(2019, 2026).split("-")
        named = _MONTHS[int(month) - 1]
        return draws.code(draws.pick(references)).format(y=year, m=month, d=day, b=named, short=year[2:])

    def line(name):
        if name.endswith(tuple(TRADES)) and name.split()[0] not in towns and draws.chance(0.1):
            name = name.split()[0]
        name = name.replace(" ", "") if draws.chance(0.12) else name
        glued = draws.one(_TAILS).replace(" ", "") if draws.chance(0.08) else ".com" if draws.chance(0.08) else ""
        tails = (
            draws.one(_TAILS),
            draws.digits(draws.between(2, 6)),
            draws.zipf(towns),
            draws.code("??#?#"),
            draws.pick(common),
        )
        text = " ".join([name + glued, *draws.some(tails[:3], noise), *draws.some(tails[3:], noise / 4)])
        if draws.chance(dated):
            text += " " + reference()
        if draws.chance(prefixed):
            own = f"{draws.zipf(towns)} ", f"{draws.letters(2)} ", f"{' '.join(draws.letters(2))} ", draws.letters(3)
            text = (draws.zipf(_PROCESSORS) if draws.chance(0.6) else draws.pick(own)) + text
        return cased(text[: max(width, text.index(name) + len(name) - 2)])

    noise, prefixed, width = draws.uniform(0.3, 0.75), draws.pick((0.05, 0.15, 0.35)), draws.pick((18, 22, 25, 40, 60))
    dated, references = draws.pick((0, 0, 0.5, 0.95)), draws.sample(_REFERENCES, draws.between(1, 3))
    width = 90 if dated and draws.chance(0.8) else width
    cased = draws.pick((str.upper, str.lower))
    listed = list(dict.fromkeys(vendor() for _ in range(max(int(draws.spread(min(rows, 8) / 2, rows)), 1))))
    partnered, asked = draws.uniform(0.15, 0.8), {}
    for _ in range(rows):
        if draws.chance(partnered):
            name = draws.zipf(listed)
            asked[line(name)] = name
            continue
        other = vendor()
        if draws.chance(0.25):  # another shop, which shares a word or a start with a listed one
            near = draws.pick(listed)
            shared = near.split()[-draws.chance(0.8)] if " " in near else near[:-2] + invented(draws, 1).lower()
            other = draws.pick((f"{shared} {draws.pick(common)}", f"{draws.pick(common)} {shared}"))
        text = line(other)
        if not any(name.lower() in text.lower() for name in listed if name[:2].lower() in text.lower()):
            asked[text] = None
    return replace(_task(draws, seed, listed, asked), name=f"statement-{seed}")


def _one_typo(draws, value):
    i = draws.between(0 if draws.chance(0.15) else 1, len(value) - 1)
    letter = draws.letters(1).lower() if value.isascii() else draws.pick(value).lower()
    swapped = value[:i] + value[i + 1 : i + 2] + value[i] + value[i + 2 :]
    return draws.pick(
        (value[:i] + value[i + 1 :], value[:i] + value[i] + value[i:], value[:i] + letter + value[i + 1 :], swapped)
    )


def _typos(draws, seed, rows):
    """One typo in a short value, against many that are like it."""
    listed = [value for value in dense_names(draws, rows * draws.pick((1, 3, 10))) if len(value) > 3] or [
        invented(draws, 3)
    ]
    known, asked = set(map(str.lower, listed)), {}
    for value in draws.sample(listed, min(rows, len(listed))):
        if (typed := _one_typo(draws, value)).lower() not in known:
            asked[typed] = value
    return _task(draws, seed, listed, asked)


def _qualified(draws, seed, rows):
    """Names that differ by a first or last word, asked for with that word cut short, or by a mere part of them."""
    locale, listed, asked = draw_locale(draws), [], {}
    for _ in range(rows // 2 + 1):
        stem = invented(draws) if draws.chance(0.6) else draws.pick(words("country"))
        if draws.chance(0.3):  # a place, and a firm that is named after it
            town, is_spaced = draws.pick(words("town", locale)), locale[:2] not in ("zh", "ja", "th")
            town = re.sub("[市县区]$", "", town)
            listed.append(
                (" " if is_spaced else "").join((town, proper_name(draws, locale), draws.pick(nouns(locale))))
            )
            asked[town] = None
            continue
        listed += [stem] * draws.chance(0.7)
        for word in draws.sample([*_QUALIFIERS.split(), invented(draws, 3), invented(draws, 4)], draws.between(1, 2)):
            form = "{} {}" if draws.chance(0.8) else "{1} {0}"
            listed.append(full := form.format(word, stem))
            short = word[: draws.pick((1, 1, 2, 3, 4))] + draws.one(".|.|")
            asked[form.format(short, stem) if draws.chance(0.8) else edits.typo(draws, full)] = full
    return _task(draws, seed, listed, asked)


def _two_shops(draws, seed, rows):
    """Products that two shops describe in their own words. One may run the model number into the name."""
    recipe = products(draws, rows, "offers")
    items, siblings = [recipe.new()], draws.pick((0.1, 0.3, 0.6))
    while len(items) < rows * draws.pick((1, 1, 3)):
        items.append(recipe.sibling(items[-1]) if draws.chance(siblings) else recipe.new())
    shown = ["name", *draws.some(("description", "price", "brand", "model", "weight"), draws.pick((0, 0.4, 0.8)))]
    form, gaps = draws.one("{name}|{name}|{name} - {joined}"), draws.pick((0, 0.2, 0.5))

    def offer(item, form):
        other = recipe.rewrite(item) | {"weight": f"{draws.spread(0.1, 30):.1f}"}
        other["name"] = form.format(name=other["name"], joined=item["model"].replace("-", ""))
        other["description"] = phrase(draws, "en_US", 0, 6) if draws.chance(gaps) else other["description"]
        return {name: "" if name != "name" and draws.chance(gaps) else other[name] for name in shown}

    asked = draws.sample(range(len(items)), min(rows, len(items)))
    sides = [offer(items[row], "{name}") for row in asked], [offer(item, form) for item in items]
    task = Task(f"shops-{seed}", None, *map(pl.DataFrame, sides), np.array(list(enumerate(asked))))
    return task.without_partners(_removed(draws), np.random.default_rng(seed))


def _retold(draws, seed, rows):
    """Names whose rare part stays while the ordinary words around it change, as when a hospital is renamed."""
    locale = draw_locale(draws) if draws.chance(0.3) else "en_US"
    ordinary = draws.sample(nouns(locale), min(draws.pick((6, 15, 40, 1000)), len(nouns(locale))))
    changed, dropped, listed, asked = draws.uniform(0.3, 0.9), draws.pick((0, 0.3, 1)), [], {}

    def named(core):
        forms = ("{0} {1}", "{0} {1} {2}", "{1} {0}", "{0} ({1})", "{1} of {0}", "{0}, {2} {1}", "{0}")
        return draws.pick(forms).format(core, *(draws.pick((draws.zipf, draws.pick))(ordinary) for _ in range(2)))

    cores = (draws.pick((proper_name(draws, locale), invented(draws, 3))) for _ in range(rows * draws.pick((1, 2, 5))))
    for core in dict.fromkeys(cores):
        listed.append(name := named(core))
        if is_shared := draws.chance(0.1):
            listed.append(f"{name} {draws.zipf(ordinary)}")
        if len(asked) < rows and draws.chance(dropped):  # one word alone finds a name only if no other has it
            asked |= {draws.zipf(ordinary): None} if draws.chance(0.1) else {core: None if is_shared else name}
        elif len(asked) < rows:
            asked[named(core) if draws.chance(changed) else f"{name} ({draws.zipf(ordinary)})"] = name
    taken = set(listed)
    return _task(draws, seed, listed, {query: name for query, name in asked.items() if query not in taken})


def _contracted(draws, seed, rows):
    """Long names, asked for by the start of each word: one character in Chinese, or a few letters."""
    locale = draws.pick(("zh_CN", "zh_CN", "ja_JP", "en_US"))
    gap, listed, asked = " " * (locale == "en_US"), [], {}
    for _ in range(rows * draws.pick((1, 3))):
        parts = [draws.pick(nouns(locale)), *(draws.zipf(nouns(locale)) for _ in range(draws.between(1, 3)))]
        listed.append(name := gap.join(parts))
        kept = parts[:2] + draws.some(parts[2:], 0.7)
        if len(asked) < rows:
            asked[gap.join(part[: draws.between(3, 5) if gap else draws.pick((1, 1, 2))] for part in kept)] = name
    return _task(draws, seed, listed, asked)
