"""Citations, and albums, films and books."""

from training.generators import edits
from training.generators.contacts import Contacts
from training.generators.recipes import Recipe, columns, optional
from training.generators.words import nouns, phrase, proper_name

_VENUES = (
    "Journal of {} {}|International Journal of {} and {}|Proceedings of the Conference on {} {}|{} {} Letters|"
    "Transactions on {} {}|Annual Review of {} {}"
)
_AUTHORS = ("{g} {s}", "{g:.1}. {s}", "{s}, {g:.1}.", "{s} {g:.1}", "{s}, {g}")
_GENRES = "Rock Pop Jazz Classical Folk Drama Comedy Blues Electronic Misc Country Thriller".split()


def works(draws, rows):
    return (_citations if draws.chance(0.6) else _releases)(draws, rows)


def _citations(draws, rows):
    contacts = Contacts(draws, 2, draws.one("en_US|en_US|en_US|en_GB|de_DE|fr_FR|es_ES|ru_RU"))
    locale = contacts.locale
    shown = columns("title authors:text") | optional(
        draws, "year:fixed venue:text volume:fixed pages:fixed doi:literal", 1
    )
    shown |= columns("year:fixed") if draws.chance(0.8) else {}
    if draws.chance(0.2):
        shown = columns(draws.one("citation:title|citation:title|title"))
    venues = [draws.one(_VENUES).format(*draws.sample(nouns(), 2)) for _ in range(int(draws.spread(2, 80)))]
    house = (draws.pick(_AUTHORS), draws.one(", |; | and "))
    restyled, last_year = draws.pick((0.2, 0.6, 0.9)), draws.between(1995, 2025)
    span = draws.pick((3, 10, 30))

    def written(paper, style):
        paper["authors"] = style[1].join(style[0].format(g=g, s=s) for g, s in paper["team"])
        return paper

    def cited(paper):
        form = draws.one("{authors} ({year}). {title}. {venue}, {volume}, {pages}|{authors}. {title}. {venue}, {year}")
        paper["citation"] = form.format_map(paper)
        return paper

    def team():
        return [(contacts.given(draws.one("male|female")), contacts.surname()) for _ in range(draws.between(1, 4))]

    def new(**kept):
        page = draws.between(1, 1500)
        paper = {
            "title": phrase(draws, locale, 4, 9),
            "team": team(),
            "year": str(last_year - draws.between(0, span)),
            "venue": draws.zipf(venues),
            "volume": str(draws.between(1, 90)),
            "pages": f"{page}-{page + draws.between(2, 25)}",
            "doi": f"10.{draws.digits(4)}/{draws.digits(7)}",
        }
        if not kept and draws.chance(0.04):
            paper["title"] += ": Part 1"
        return cited(written(paper | kept, house))

    def sibling(paper):
        kind, title, authors = draws.random(), paper["title"], paper["team"]
        if title[-1].isdigit():
            return new(
                title=title[:-1] + str(int(title[-1]) + 1), team=authors, venue=paper["venue"], year=paper["year"]
            )
        if kind < 0.1:
            return new(title=draws.one("Erratum: |Correction to: |Comment on ") + title, team=authors)
        if kind < 0.25 and "year" in shown and "venue" in shown:
            return new(title=title, team=authors, year=str(int(paper["year"]) + draws.between(1, 3)))
        if kind < 0.6:
            start = " ".join(title.split()[: draws.between(2, 4)])
            return new(title=f"{start} {phrase(draws, locale, 2, 5).lower()}", team=authors)
        return new(team=authors[:2] + team()[:1], venue=paper["venue"])

    def rewrite(paper):
        if not draws.chance(restyled):
            return paper
        copy = written(dict(paper), (draws.pick(_AUTHORS), draws.one(", |; | and ")))
        if len(paper["team"]) > 2 and draws.chance(0.15):
            copy["authors"] = paper["team"][0][1] + " et al."
        form, venue = draws.random(), paper["venue"]
        if form < 0.4:
            copy["venue"] = " ".join(word[:4] + draws.one("|.") for word in venue.split() if word[0].isupper())
        elif form < 0.6:
            copy["venue"] = edits.acronym(draws, venue)
        first, last = paper["pages"].split("-")
        copy["pages"] = draws.pick((paper["pages"], f"pp. {first}--{last}", f"{first}-{last[-2:]}", first))
        return cited(copy)

    return Recipe(shown, new, sibling, rewrite, ("title", "authors"))


def _releases(draws, rows):
    contacts = Contacts(draws, 2)
    locale = contacts.locale
    shown = columns("title artist:text") | optional(
        draws, "contents:text genre:category year:fixed length:price label:firm"
    )
    labels = [proper_name(draws, locale) for _ in range(12)]
    listed, tagged = draws.chance(0.6), draws.pick((0, 0.1, 0.3))

    def contents():
        if "contents" not in shown:
            return []
        return [phrase(draws, locale, 1, 3) for _ in range(draws.between(4, 10))]

    def new(**kept):
        parts = contents()
        title = phrase(draws, locale, 1, 4).title()
        if draws.chance(0.05):
            title = draws.one("Greatest Hits|Live|Collected Works|The Best Of")
        release = {
            "title": title + (draws.one(" Vol. 1| 2| (Disc 1)|, Book 1| Part 1") if draws.chance(0.12) else ""),
            "artist": contacts.full_name() if draws.chance(0.6) else proper_name(draws, locale),
            "parts": parts,
            "contents": (" | " if listed else " ").join(parts),
            "genre": draws.zipf(_GENRES),
            "year": str(draws.between(1960, 2025)),
            "length": str(draws.between(30, 400)),
            "label": draws.zipf(labels),
        }
        return release | kept

    def sibling(release):
        kept = {key: release[key] for key in ("artist", "genre", "label")}
        title = release["title"]
        if digits := [c for c in title if c in "12345678"]:
            return new(title=title.replace(digits[0], str(int(digits[0]) + 1)), year=release["year"], **kept)
        return new(title=title) if draws.chance(0.15) else new(**kept)

    def rewrite(release):
        copy = dict(release)
        if draws.chance(tagged):
            copy["title"] += draws.pick((f" ({release['year']})", " [Import]", " (Unabridged)", " - " + copy["artist"]))
        if draws.chance(tagged):
            copy["genre"] = draws.pick(_GENRES)
        if draws.chance(2 * tagged):
            parts = [edits.typo(draws, p) if draws.chance(0.2) else p for p in draws.some(release["parts"], 0.9)]
            copy["contents"] = " ".join(f"{i}. {p}" if listed else p for i, p in enumerate(parts, 1))
        return copy

    return Recipe(shown, new, sibling, rewrite, ("title", "artist"))
