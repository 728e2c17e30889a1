"""Values made of ordinary words, in which one more word makes another thing: job titles, and works in a series."""

import zlib

from training.generators.contacts import Contacts
from training.generators.recipes import Recipe, columns, optional
from training.generators.words import nouns, phrase, proper_name, words

_RANKS = "senior junior assistant associate lead chief deputy head principal acting regional general trainee executive"
_QUALITIES = "large small frozen organic spare used rear front outdoor portable double heavy electric annual internal"
_GRADES = "I II III IV 1 2 3 assistant manager supervisor trainee aide kit cover"
_MATERIALS = (
    "Oil paint|Ink|Graphite|Etching|Lithograph|Screenprint|Photograph, gelatin silver print|Watercolour|Acrylic"
)
_IN_SERIES = "{s} {n}|{s} ({w})|{s}: {w} {v}|{w} {v}|{w} {v}|{s}, {w}|{w} {s}|{s} No. {n}|{n}. {w}|{s} with {w}|{s} {r}"


def descriptions(draws, rows):
    return (_typed_phrases if draws.chance(0.7) else _series)(draws, rows)


def _typed_phrases(draws, rows):
    are_jobs = draws.chance(0.6)
    jobs = [job.lower().split() for job in words("job") if job.replace(" ", "").isalpha()]
    common = [noun.lower() for noun in nouns()]
    heads = sorted({job[-1] for job in jobs}) if are_jobs else common
    fields = sorted({word for job in jobs for word in job[:-1]} - {"and", "of"}) + common[:300]
    modifiers = (_RANKS if are_jobs else _QUALITIES).split()
    draws.shuffle(heads := list(heads))
    draws.shuffle(fields)
    fields = [" ".join(draws.sample(fields, 2)) if draws.chance(0.15) else field for field in fields]
    cased = draws.pick((str.lower, str.lower, str.title, str.capitalize))

    def written(parts):
        *before, head = shown = list(dict.fromkeys(parts))
        if are_jobs and before and before[-1] in fields and zlib.crc32(f"{head}{before[-1]}".encode()) % 4 == 0:
            ranks = [word for word in before if word in modifiers]  # as in "deputy director of finance"
            shown = [*ranks, head, "of", *(word for word in before if word not in ranks)]
        return {"value": cased(" ".join(shown)), "parts": parts}

    def new():
        before = (
            [draws.zipf(modifiers)] * draws.chance(0.2),
            [draws.zipf(fields) for _ in range(draws.pick((0, 1, 1, 2)))],
        )
        return written([*before[0], *before[1], draws.zipf(heads)])

    def sibling(thing):
        parts, form = thing["parts"][-3:], draws.random()
        if form < 0.3:
            return written([draws.zipf(modifiers), *parts])
        if form < 0.45:
            return written([*parts, draws.pick(_GRADES.split())])
        if form < 0.6:
            return written([draws.zipf(fields), *parts])
        return written([*parts[:-1], draws.zipf(heads)] if form < 0.8 else parts[1:] or [draws.zipf(fields), *parts])

    repeated = draws.pick((0, 0.2, 0.4, 0.55, 0.7, 0.85))
    return Recipe(
        {"value": "phrase"},
        new,
        sibling,
        sibling_rate=draws.pick((0.2, 0.5)),
        duplicates=repeated,
        law="ranked",
        level="light",
    )


def _series(draws, rows):
    contacts = Contacts(draws, 2)
    locale = contacts.locale
    shown = columns("title:phrase maker:text") | optional(draws, "medium:category year:fixed collection:category", 1)
    makers = [contacts.full_name() for _ in range(max(int(rows / draws.spread(3, 30)), 2))]
    collections = [proper_name(draws, locale) for _ in range(6)]
    common = nouns(locale)

    def titled(work):
        marks = {"s": work["series"], "n": draws.between(1, 40), "r": draws.one("I|II|III|IV|V|VI|VII|IX")}
        form = work["form"] if draws.chance(0.8) else draws.one(_IN_SERIES)
        return work | {"title": form.format(w=draws.zipf(common), v=draws.zipf(common), **marks)}

    def new():
        work = {
            "series": "Untitled" if draws.chance(0.15) else phrase(draws, locale, 1, 5).title(),
            "form": draws.one(_IN_SERIES),
            "maker": draws.zipf(makers),
            "medium": f"{draws.one(_MATERIALS)} on {draws.one('paper|paper|canvas|board')}",
            "year": str(draws.between(1985, 2020)),
            "collection": draws.zipf(collections),
        }
        return work | {"title": work["series"]} if draws.chance(0.4) else titled(work)

    duplicates = 0 if draws.chance(0.5) else draws.spread(0.01, 0.4)
    return Recipe(shown, new, titled, None, ("title", "maker"), draws.pick((0.4, 0.6, 0.85)), duplicates)
