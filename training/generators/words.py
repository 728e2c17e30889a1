"""Cached word lists, each in an order that is the same in every process."""

import importlib
import random
import unicodedata
from functools import cache
from pathlib import Path

NICKNAMES = Path(__file__).parents[2] / "strsim/text/tables/nicknames.txt"
UNSPACED = ("zh_CN", "ja_JP", "ko_KR", "th_TH")
_LOCALES = {
    "en_US": 38, "en_GB": 14, "en_IN": 3, "de_DE": 6, "fr_FR": 5, "es_ES": 4, "it_IT": 3, "pt_BR": 3, "nl_NL": 3,
    "pl_PL": 2, "sv_SE": 2, "tr_TR": 1, "cs_CZ": 1, "ru_RU": 3, "el_GR": 1.5, "zh_CN": 4, "ja_JP": 3, "ko_KR": 1.5,
    "th_TH": 1.5, "ar_AA": 1.5,
}  # fmt: skip
_SOURCES = {
    "male": ("person", "first_names_male"),
    "female": ("person", "first_names_female"),
    "surname": ("person", "last_names"),
    "job": ("job", "jobs"),
    "colour": ("color", "all_colors"),
    "country": ("address", "countries"),
    "word": ("lorem", "word_list"),
    "town": ("address", "cities city_names towns amphoes localities"),
    "region": ("address", "states counties provinces prefectures regions"),
}
_ONSETS = "b b br c ch cl d d dr f g gr h j k l l m m n p pr r r s s sh st t t tr v w z".split()
_VOWELS = "a a a e e e i i o o u ai ea ou".split()
_CODAS = ["", "", "", "", "", "n", "r", "l", "s", "m", "nd", "rt", "ll"]
_TOWN_ENDS = "ton ville field ford bury wood port dale ham burg mouth ley".split()


def draw_locale(draws):
    return draws.choices(list(_LOCALES), list(_LOCALES.values()))[0]


def is_latin(locale):
    return locale not in (*UNSPACED, "ru_RU", "el_GR", "ar_AA")


def unaccented(text):
    if text.isascii():
        return text
    kept = (c for c in unicodedata.normalize("NFD", text) if not "\u0300" <= c <= "\u036f")
    return unicodedata.normalize("NFC", "".join(kept))


def invented(draws, syllables=None):
    """A pronounceable word."""
    pick = draws.pick
    parts = [pick(_ONSETS) + pick(_VOWELS) for _ in range(syllables or draws.between(2, 3))]
    if draws.chance(0.4):
        parts[0] += pick(_CODAS)
    return ("".join(parts) + pick(_CODAS)).capitalize()


def _provided(provider, locale, attributes):
    try:
        found = vars(importlib.import_module(f"faker.providers.{provider}{locale and '.'}{locale}").Provider)
    except ModuleNotFoundError:
        return []
    lists = (found.get(name) for name in attributes.split())
    return [v for values in lists if isinstance(values, list | tuple | dict) for v in values if isinstance(v, str)]


@cache
def words(kind, locale="en_US"):
    """Faker's list of this kind, or a stand-in where the locale has none. No two differ only in form."""
    provider, attributes = _SOURCES[kind]
    values = _provided(provider, locale, attributes)
    if len(values) < 20:
        if kind == "town":
            ends = _TOWN_ENDS if is_latin(locale) else [""]
            values = [name + ends[i % len(ends)] for i, name in enumerate(words("surname", locale))]
        elif kind == "region":
            values = words("town", locale)[:30]
        elif kind == "word" and not is_latin(locale):
            values = words("male", locale) + words("town", locale)
        else:
            values = _provided(provider, "en_US", attributes) or _provided(provider, "", attributes)
    distinct = {}
    for value in sorted(values):
        plain = "".join(c if c.isalnum() else " " for c in unaccented(value).casefold())
        distinct.setdefault("".join(sorted(plain.split())), value.strip())
    values = [value for value in distinct.values() if len(value) > (2 if is_latin(locale) else 0)]
    random.Random(0).shuffle(values)
    return values


@cache
def nouns(locale="en_US"):
    """Words long enough to carry meaning, capitalised."""
    values = words("word", locale)
    if locale.startswith("en"):
        parts = importlib.import_module("faker.providers.lorem.en_US").Provider.parts_of_speech
        values = sorted({*values, *parts["noun"], *parts["adjective"]})
        random.Random(0).shuffle(values)
    return list(dict.fromkeys(v.capitalize() for v in values if len(v) > (1 if locale in UNSPACED else 3)))


@cache
def world_cities():
    return [place[2] for place in importlib.import_module("faker.providers.geo").Provider.land_coords]


@cache
def character_names():
    return [name.capitalize() for point in range(0x21, 0x2C00) if (name := unicodedata.name(chr(point), ""))]


@cache
def nicknames():
    """For each given name, the other forms of it."""
    forms = {}
    for line in NICKNAMES.read_text(encoding="utf-8").splitlines():
        full, *short = line.split(", ")
        if short and full.isalpha() and full != "mrs":
            forms.setdefault(full, []).extend(short)
    return forms


def proper_name(draws, locale):
    """The distinctive part of the name of a firm, a brand or a place."""
    if locale in UNSPACED:
        return draws.pick(nouns(locale)) + draws.pick(nouns(locale) if draws.chance(0.6) else words("surname", locale))
    form = draws.random()
    if form < 0.3 and is_latin(locale):
        return invented(draws)
    if form < 0.55:
        return draws.zipf(words("surname", locale))
    if form < 0.7:
        return draws.pick(nouns(locale)) + draws.pick(nouns(locale)).lower()
    return f"{draws.zipf(words('town' if form < 0.82 else 'surname', locale))} {draws.pick(nouns(locale))}"


def phrase(draws, locale, low, high):
    """Running text with common and rare words."""
    common, rare = words("word", locale), is_latin(locale)
    links = "of the and for in with on a".split() if locale.startswith("en") else common[:8]
    parts = []
    for position in range(draws.between(low, high)):
        form = draws.random()
        if position and form < 0.25:
            parts.append(draws.pick(links))
        parts.append(invented(draws).lower() if rare and form > 0.9 else draws.zipf(common))
    return ("" if locale in UNSPACED and locale != "ko_KR" else " ").join(parts).capitalize()
