"""Names in other scripts, and the ways in which one name is written: romanised, or with a place or a legal form."""

import importlib
import re
import unicodedata
from functools import cache

from strsim.text.lexicon import lines_of
from training.generators.contacts import Contacts
from training.generators.domains.near_names import among_others, neighbours
from training.generators.recipes import Recipe, columns, optional
from training.generators.words import draw_locale, nouns, proper_name, words


def _scheme(text):
    return dict(pair.split(":") for pair in text.split())


# How each scheme departs from the usual spellings.
_CYRILLIC = (
    "",
    "й:i ю:iu я:ia ий:ii ый:yi ия:iia ъ:ie ї:i є:ie",  # passports
    "ий:y ый:y ия:ia кс:x ё:yo ь:",  # the English press
    "ж:ž й:j х:h ц:c ч:č ш:š щ:šč ю:ju я:ja ий:ij ый:yj ия:ija ь:' ї:ji є:je",  # scholarly
    "в:w ж:sch з:s й:j х:ch ц:z ч:tsch ш:sch щ:schtsch ю:ju я:ja ий:i ый:y ия:ija ё:jo",  # German
    "ж:j й:i у:ou ч:tch ш:ch щ:chtch ю:iou я:ia ий:i ия:ia кс:x",  # French
    "г:h и:y й:i ю:iu я:ia ий:yi ї:i є:ie",  # Ukrainian
    "х:h щ:sch й:j ий:iy ь:' ц:c",  # as people type
)
_GREEK = (
    "",
    "χ:h υ:i γι:y ευ:ef αυ:af ξ:ks",
    "φ:ph η:e ευ:eu αυ:au κ:c β:b",
    "μπ:b ντ:d γκ:g αι:e ει:i οι:i γι:yi",
)
_LOCALES = {"ru_RU": _CYRILLIC, "uk_UA": _CYRILLIC, "bg_BG": _CYRILLIC, "el_GR": _GREEK}
_HANGUL = ("", "ᄀ:k ᅥ:u ᅧ:yu ᅮ:oo", "ᅥ:u ᅧ:you ᅴ:ee")
_KOREAN_FAMILIES = {"김": "Kim", "이": "Lee", "박": "Park", "최": "Choi", "오": "Oh", "윤": "Yoon", "임": "Lim"}
_LEGAL_FORMS = {
    "de_DE": "GmbH|Gesellschaft mit beschränkter Haftung|G.m.b.H.;AG|Aktiengesellschaft;GmbH & Co. KG|GmbH & Co KG",
    "fr_FR": "SARL|S.A.R.L.|Société à responsabilité limitée;SA|Société Anonyme;SAS|S.A.S.|et Cie SAS",
    "es_ES": "S.L.|SL|Sociedad Limitada|S. L.|Soc. Ltda.;S.A.|Sociedad Anónima|Sdad. Anónima;S.L.L.|SLL",
    "it_IT": "S.r.l.|Società a responsabilità limitata|SRL;S.p.A.|Società per Azioni;Soc. Coop.|Società Cooperativa",
    "nl_NL": "B.V.|BV|Besloten Vennootschap;N.V.|Naamloze Vennootschap",
    "pt_BR": "Ltda.|Limitada|Ltda ME;S/A|S.A.|Sociedade Anônima",
    "pl_PL": "Sp. z o.o.|Spółka z ograniczoną odpowiedzialnością;S.A.|Spółka Akcyjna;s.c.|Spółka Cywilna",
    "sv_SE": "AB|Aktiebolag|AB (publ);HB|Handelsbolag",
    "ru_RU": "ООО|Общество с ограниченной ответственностью;АО|Акционерное общество",
    "ko_KR": "(주)|주식회사|㈜",
    "ja_JP": "株式会社|(株)|㈱;有限会社|(有)",
}


@cache
def _romaniser(scheme):
    spellings = {line[0]: line[1].strip("-") for line in lines_of("latin_spellings")} | _scheme(scheme)
    pattern = re.compile("|".join(sorted(spellings, key=len, reverse=True)))
    return lambda text: pattern.sub(lambda found: spellings[found[0]], text).title()


def _plain_greek(text):
    return text.lower().translate(str.maketrans("άέήίόύώϊϋΐς", "αεηιουωιυισ"))


def _hindi(word):
    word = re.sub("([क-ह])(?=[क-हं])", r"\1अ", word)
    return _romaniser("")(re.sub("(?<=..)अ(?=[क-ह][ा-ौ])", "", word))


def _jamo(syllables):
    return unicodedata.normalize("NFD", syllables)


@cache
def _japanese(kind):
    provider = importlib.import_module("faker.providers.person.ja_JP").Provider
    return {kana: latin for _, kana, latin in getattr(provider, f"{kind}_name_pairs")}


def _name_lists(locale):
    if locale == "ja_JP":
        return list(_japanese("first")), list(_japanese("last"))
    return words("male", locale) + words("female", locale), words("surname", locale)


def _romanised_people(draws):
    locale = draws.one("ru_RU|ru_RU|ru_RU|uk_UA|bg_BG|el_GR|el_GR|hi_IN|ko_KR|ja_JP")
    (givens, surnames), latin_share = _name_lists(locale), draws.pick((0.1, 0.3, 0.5, 0.7))
    schemes = draws.choices(_LOCALES.get(locale, _HANGUL), k=draws.pick((1, 1, 3)))
    turned, is_firm = draws.pick((0, 0, 0.5)), locale in ("ru_RU", "uk_UA", "el_GR") and draws.chance(0.3)
    if is_firm:
        givens = nouns(locale)

    def latin(given, surname):
        spell = _romaniser(draws.pick(schemes))
        if locale == "ja_JP":
            return _japanese("first")[given], _japanese("last")[surname]
        if locale == "ko_KR":
            given = draws.one("|-| ").join(spell(_jamo(syllable)) for syllable in given).capitalize()
            return given, _KOREAN_FAMILIES.get(surname) or spell(_jamo(surname))
        return [_hindi(word) if locale == "hi_IN" else spell(_plain_greek(word)) for word in (given, surname)]

    def written(thing):
        parts, gap = (thing["first"], thing["last"]), " "
        if draws.chance(latin_share):
            parts = latin(*parts)
        elif locale in ("ko_KR", "ja_JP"):
            parts, gap = parts[::-1], draws.one("|| ")
        return thing | {"name": gap.join(parts[::-1] if gap and draws.chance(turned) else parts)}

    def new():
        return written({"first": draws.zipf(givens), "last": draws.pick(surnames)})

    def sibling(thing):
        part, names = draws.pick((("first", givens), ("last", surnames)))
        near = [name for name in neighbours("names", locale).get(thing[part], ()) if name in names]
        return written(thing | {part: draws.pick(near if near and draws.chance(0.6) else names)})

    return _once_each(new, sibling, written)


def _once_each(new, sibling, written, parts=("first", "last")):
    """One thing has several forms, so the assembler cannot see that it is drawn twice."""
    seen = set()

    def fresh(make):
        def made(*like):
            for _ in range(30):
                thing = make(*like)
                if (key := tuple(thing[part] for part in parts)) not in seen:
                    seen.add(key)
                    return thing
            return thing | {"name": ""}

        return made

    return fresh(new), fresh(sibling), written


def _chinese_firms(draws):
    """The place in front may be left out or lose its 市. Another place is another firm."""
    places = [re.sub("[市省县]$", "", town) for town in words("town", "zh_CN")]
    trades = "科技 贸易 电子 机械 实业 物流 建筑工程 信息技术 食品 医药 投资 电气 化工 纺织 网络科技 文化传媒".split()
    letters, left_out = "".join(words("male", "zh_CN") + words("female", "zh_CN") + nouns("zh_CN")), draws.random() / 2
    branches = set()

    def written(firm, may_shorten=True):
        place, core = firm["place"], firm["first"] + firm["last"]
        forms = f"{place}{core}", f"{place}市{core}", f"{place}市{core}", f"{core}({place})"
        is_bare = may_shorten and core not in branches and draws.chance(left_out)
        return firm | {
            "name": (core if is_bare else draws.pick(forms)) + draws.one("有限公司|股份有限公司|有限责任公司|")
        }

    def new():
        first = "".join(draws.choices(letters, k=draws.pick((2, 2, 3))))
        return written({"place": draws.zipf(places), "first": first, "last": draws.zipf(trades)}, False)

    def sibling(firm):
        changes = {"first": firm["first"][:-1] + draws.pick(letters)}, {"last": draws.pick(trades)}
        if draws.chance(0.35):
            branches.add(firm["first"] + firm["last"])
            changes = [{"place": draws.pick(places)}]
        return written(firm | draws.pick(changes), False)

    return _once_each(new, sibling, written, ("place", "first", "last"))


def _firms(draws):
    locale = draws.pick(list(_LEGAL_FORMS))
    forms, gap = _LEGAL_FORMS[locale].split(";"), "" if locale in ("ja_JP", "ko_KR") else " "

    def written(firm):
        name = firm["first"] + (gap or draws.one("|| ")) + firm["last"]
        form = draws.one(firm["form"]) * draws.chance(0.85)
        is_before = locale == "ru_RU" or (not gap and draws.chance(0.5))
        return firm | {
            "name": (f"{form}{gap}{name}" if is_before else name + draws.pick((gap, ", ")) + form).strip(" ,")
        }

    def new():
        parts = proper_name(draws, locale), draws.zipf(nouns(locale))
        return written({"first": parts[0], "last": parts[1], "form": draws.pick(forms)})

    def sibling(firm):
        part = draws.one("first|last")
        return written(firm | {part: new()[part]})

    return _once_each(new, sibling, written)


def _block_addresses(draws):
    """Japanese addresses, which differ only in their numbers."""
    towns = [town + draws.pick(words("surname", "ja_JP")) + "町" for town in draws.sample(words("town", "ja_JP"), 8)]

    def numeral(number):
        tens, units = ("  二三四五六七八九"[number // 10], " 一二三四五六七八九"[number % 10])
        return (tens + "十" * (number > 9) + units).replace(" ", "")

    def written(place):
        numbers = map(numeral, place["last"]) if draws.chance(0.3) else place["last"]
        return place | {"name": place["first"] + draws.one("{}丁目{}番{}号|{}-{}-{}|{}丁目{}-{}").format(*numbers)}

    def new():
        return written({"first": draws.zipf(towns), "last": tuple(draws.between(1, top) for top in (7, 30, 30))})

    def sibling(place):
        kept = draws.between(1, 2)
        last = place["last"][:kept] + new()["last"][kept:]
        return written(place | {"last": draws.pick((last, last, (last[0], last[2], last[1])))})

    return _once_each(new, sibling, written)


def scripts(draws, rows):
    make = draws.choices((_romanised_people, _chinese_firms, _firms, _block_addresses), (55, 20, 18, 7))[0]
    new, sibling, written = make(draws)
    shown = columns("name:literal" if make is _block_addresses or draws.chance(0.5) else "name:text")
    if draws.chance(0.7):
        return among_others(draws, rows, Recipe(shown, new, sibling, written, level="light"))
    contacts = Contacts(draws, rows, draw_locale(draws))
    shown |= optional(draws, "postcode phone born:date town:word", 1)

    def with_details(thing):
        return thing | contacts.home() | {"born": draws.date(1940, 2005)} if thing["name"] else dict.fromkeys(shown, "")

    def relative(thing):
        other = sibling(thing)
        return other if other["name"] and draws.chance(0.3) else with_details(other)

    return Recipe(shown, lambda: with_details(new()), relative, written, ("name",), level="light")
