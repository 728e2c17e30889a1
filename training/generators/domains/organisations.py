"""Firms, merged directories of sites, and institutions typed as free text."""

from training.generators import edits
from training.generators.contacts import Contacts, slug
from training.generators.recipes import Recipe, columns, optional
from training.generators.words import draw_locale, is_latin, nouns, proper_name, words

TRADES = (
    "Construction|Consulting|Foods|Engineering|Insurance|Properties|Holdings|Pharmacy|Medical Center|Auto Repair|Grill|"
    "Electric|Plumbing|Manufacturing|Technologies|Systems|Services|Associates|Brothers|International|Partners|Cafe|Bank|"
    "Freight|Media Group|Printing|Roofing|Hotel|Academy|Realty|Energy|Supply Company|"
    "Asset Management|Child Care Center|"
    "Travel|Veterinary Hospital|Law Office|Hardware|Financial Services|Trading|and Sons|Community Church|Restaurant"
).split("|")
_LOCAL_TRADES = {
    "zh": "科技 贸易 实业 餐饮管理 建筑工程 信息技术 物流 电子".split(),
    "ja": "商事 工業 電機 建設 食品 製作所 不動産".split(),
}
_LEGAL = {
    "en": "{} Inc|{}, Inc.|{} LLC|{} Ltd|{} Limited|{} Corporation|{} Co.|{} PLC",
    "de": "{} GmbH|{} AG|{} KG",
    "fr": "{} SARL|{} SA",
    "es": "{} SL|{} SA",
    "it": "{} SpA|{} Srl",
    "nl": "{} BV",
    "sv": "{} AB",
    "pt": "{} Ltda",
    "ru": "ООО {}",
    "zh": "{}有限公司|{}股份有限公司",
    "ja": "株式会社{}|{}株式会社",
    "ko": "주식회사 {}",
    "th": "บริษัท {} จำกัด",
}
_SERIES = [
    *([f"{word} {n}" for n in "I II III IV V VI".split()] for word in ("Fund", "Partners", "Phase", "Trust")),
    *([f"{word}{n}" for n in range(1, 25)] for word in ("Unit ", "No. ", "#", "Local ", "")),
    *([f"{word} {n}" for n in "ABCD"] for word in ("Class", "Series", "Block")),
    ["East", "West", "North", "South"],
    ["Europe", "Asia", "Americas", "Africa"],
]
_LOCAL_SERIES = [[f"第{n}分店" for n in "一二三四五"], ["北店", "南店", "西店"], [f"{n}号店" for n in range(1, 9)]]
_FIELDS = (
    "Computer Science|Physics|Chemistry|Electrical Engineering|Mathematics|Biology|Medicine|Economics|Psychology|"
    "Information Systems|Mechanical Engineering|Statistics|Public Health|Earth Sciences|Law|Education"
).split("|")
_INSTITUTIONS = (
    "University of {}|University of {}|{} University|{} State University|{} Institute of Technology|{} College|"
    "{} Research Center|{} National Laboratory|Technical University of {}|{} General Hospital|{} Labs|{} Corporation|"
    "Universität {}|Université de {}|Universidad de {}"
)


def organisations(draws, rows):
    contacts = Contacts(draws, rows)
    locale, gap = contacts.locale, contacts.gap
    form = draws.choices(("names", "records", "directory"), (38, 47, 15))[0]
    details = "contact:person town:word region:category postcode phone email site trade:category"
    shown = columns("name:firm")
    if form == "records":
        shown |= columns(draws.one("address|address|address|phone|town:word")) | optional(draws, details + " tax:code")
    elif form == "directory":
        shown |= columns("address phone postcode") | optional(draws, details + " fax:phone places:fixed", 4)
    trades = TRADES if locale.startswith("en") else _LOCAL_TRADES.get(locale[:2], nouns(locale)[:40])
    if draws.chance(0.25):
        trades = draws.sample(trades, 4)
    legal, formal = _LEGAL.get(locale[:2], "{}").split("|"), draws.pick((0, 0.3, 0.6, 0.95))
    series = _LOCAL_SERIES if locale[:2] in ("zh", "ja") else _SERIES if is_latin(locale) else [_SERIES[8]]
    marked = 0.35 if rows < 15 else draws.pick((0, 0.05, 0.3))
    renamed = draws.uniform(0.2, 0.6) if form == "directory" else 0

    def written(firm):
        firm["name"] = firm["legal"].format(gap.join(filter(None, (firm["core"], firm["line"], firm["mark"]))))
        return firm

    def new():
        core, trade = proper_name(draws, locale), draws.zipf(trades)
        if gap and draws.chance(0.15):
            core = f"{contacts.surname()} {draws.one('&|&|and') if locale.startswith('en') else '&'} {core}"
        elif draws.chance(0.2 if gap else 0.5):
            core = draws.zipf(contacts.towns)[0] + gap + core
        host, home = slug(draws, core) + draws.one(".com|.com|.org|.net"), contacts.home()
        marks = draws.pick(series) if draws.chance(marked) else [""]
        firm = {
            "core": core,
            "trade": trade,
            "line": trade if draws.chance(0.85 if rows >= 15 else 0.65) else "",
            "marks": marks,
            "mark": draws.pick(marks),
            "legal": draws.pick(legal) if draws.chance(formal) else "{}",
            "contact": contacts.full_name() if "contact" in shown else "",
            "email": f"{draws.one('info|office|sales|accounts')}@{host}",
            "site": "www." + host,
            "tax": f"{draws.digits(2)}-{draws.digits(7)}",
            "fax": home["phone"][:-2] + draws.digits(2),
            "places": str(draws.between(5, 200)),
        }
        return written(home | firm)

    def sibling(firm):
        kind, other = draws.random(), new()
        if firm["mark"]:
            return written(firm | {"mark": draws.pick(firm["marks"]), "tax": other["tax"]})
        if form == "names" and kind < 0.4:  # a place or a founder, and something named after it
            if firm["line"]:
                return written(firm | {"line": "", "legal": "{}"})
            return written(firm | {"line": gap.join((draws.pick(("", *nouns(locale)[:3])), other["trade"])).strip()})
        if kind < 0.3 and "address" in shown:  # a branch
            return other | {key: firm[key] for key in ("name", "core", "line", "mark", "legal", "site", "trade")}
        if kind < 0.55 and form == "records":  # another firm in the same office
            return firm | {k: other[k] for k in ("name", "core", "line", "mark", "legal", "site", "email", "tax")}
        if kind < 0.55 and form == "directory":  # a neighbour
            return other | {key: firm[key] for key in ("town", "region", "postcode")}
        if kind < 0.8:
            return written(other | {key: firm[key] for key in ("line", "trade", "legal")})
        longer = gap.join((draws.pick(nouns(locale)), other["trade"]))
        return written(other | {"core": firm["core"], "line": longer if not firm["line"] else other["trade"]})

    def rewrite(firm):
        if draws.chance(renamed):
            core, extra = firm["core"] + gap + firm["mark"], draws.pick(nouns(locale))
            names = (core, f"{firm['name']} - {firm['street']}", f"{proper_name(draws, locale)} / {core}")
            return firm | {"name": draws.pick((*names, f"{core.strip()}{gap}{extra}{gap}{draws.pick(trades)}"))}
        if "contact" in shown and len(shown) > 3 and draws.chance(0.1):
            return firm | {"contact": contacts.full_name()}
        return firm

    recipe = Recipe(shown, new, sibling, rewrite, tuple(shown)[:2])
    if form == "directory":
        recipe.missing = draws.uniform(0.25, 0.5)
    return recipe


def institutions(draws, rows):
    if rows < 15:  # so few rows cannot show that added words are mere detail
        return organisations(draws, rows)
    contacts = Contacts(draws, rows, draws.one("en_US|en_US|en_GB|de_DE|it_IT|nl_NL"))
    countries = draws.sample(words("country"), draws.between(1, 12))
    detail = {part: draws.uniform(0.05, 0.65) for part in ("unit", "town", "region", "postcode", "country")}
    acronyms = draws.pick((0, 0.05, 0.15))

    def written(body):
        core = body["core"]
        if draws.chance(acronyms) and (short := edits.acronym(draws, core)) != core:
            core = draws.pick((short, f"{core} ({short})"))
        parts = [core, *(body[p] for p in ("town", "region", "postcode", "country") if draws.chance(detail[p]))]
        if draws.chance(detail["unit"]):
            unit = draws.one("Department of {}|Dept. of {}|School of {}|{} Department").format(
                draws.zipf(body["units"])
            )
            parts.insert(draws.pick((0, 0, 1)), unit)
        return body | {"affiliation": draws.one(", |, |, | ").join(parts)}

    def founded(home):
        locale = draw_locale(draws)
        name = home["town"] if draws.chance(0.3) else proper_name(draws, locale if is_latin(locale) else "en_US")
        core = draws.one(_INSTITUTIONS).format(name)
        if core in taken:
            return founded(contacts.home() | {"country": home["country"]})
        taken.add(core)
        return written(home | {"core": core, "units": draws.sample(_FIELDS, 3)})

    def new():
        return founded(contacts.home() | {"country": draws.zipf(countries)})

    taken = set()
    duplicates = draws.uniform(0.5, 0.88) if draws.chance(0.7) else None
    return Recipe({"affiliation": "title"}, new, founded, written, duplicates=duplicates, law="heavy")
