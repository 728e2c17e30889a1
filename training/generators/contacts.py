"""Names, addresses and phone numbers in one table's language."""

import re

from training.generators.words import UNSPACED, draw_locale, invented, is_latin, nouns, unaccented, words

_STREETS = {
    "en": "{n} {s} Street|{n} {s} Street|{n} {s} Road|{n} {s} Avenue|{n} {s} Lane|{n} {s} Drive|{n} {s} Court|"
    "{n} {s} Place|{n} North {s} Street|{n} West {s} Avenue|{n} {s} Boulevard|{n} {s} Rd|{n} {s} St",
    "de": "{s}straße {n}|{s}weg {n}|{s} Straße {n}|{s}platz {n}",
    "fr": "{n} rue {s}|{n} avenue {s}|{n} boulevard {s}",
    "es": "Calle {s} {n}|Avenida {s}, {n}",
    "pt": "Rua {s}, {n}|Avenida {s}, {n}",
    "it": "Via {s} {n}|Piazza {s} {n}",
    "nl": "{s}straat {n}|{s}laan {n}",
    "ru": "улица {s}, {n}|проспект {s}, {n}",
    "zh": "{s}路{n}号|{s}街{n}号",
    "ja": "{s}町{n}番地|{s}通{n}番",
    "ko": "{s}로 {n}",
    "th": "{n} ถนน{s}",
}
_FLATS = {"en": " Apt {}|, Flat {}| Unit {}| Suite {}| Apartment {}", "zh": "{}室", "ja": "{}号室", "ru": ", кв. {}"}
HOME = ("address", "number", "street", "flat", "flat_form", "street_form", "town", "region", "postcode", "phone")


def slug(draws, text):
    return re.sub("[^a-z0-9]", "", unaccented(text).lower()) or invented(draws).lower()


class Contacts:
    def __init__(self, draws, rows, locale=None):
        self.draws = draws
        self.locale = locale = locale or draw_locale(draws)
        self.gap = "" if locale in UNSPACED and locale != "th_TH" else " "
        self.rare = draws.pick((0.05, 0.2, 0.5)) if rows < 3000 else draws.pick((0.3, 0.6))
        self.street_forms = _STREETS.get(locale[:2], "{s} {n}").split("|")
        self.flat_forms = _FLATS.get(locale[:2], "/{}").split("|")
        self.flats = draws.pick((0, 0.1, 0.4))
        self.highest = draws.pick((60, 300, 9999))
        self.streets = words("surname", locale) + nouns(locale)
        if draws.chance(0.3):
            self.streets = draws.choices(self.streets, k=rows // 15 + 3)
        self.zip_end = draws.one("#|##|##|# #??")
        regions = words("region", locale)[: draws.pick((1, 6, 50))]
        self.towns = [
            (
                draws.pick(words("town", locale)),
                draws.pick(regions),
                draws.code(zip_start),
                str(draws.between(201, 989)),
            )
            for zip_start in ["??" if "?" in self.zip_end else "###"] * int(draws.spread(1, min(rows, 1500) + 5))
        ]
        self.hosts = ["gmail.com", "yahoo.com", "hotmail.com", *(f"{invented(draws).lower()}.com" for _ in range(4))]
        self.last_phone = draws.between(2 * 10**9, 9 * 10**9)
        self.phone_step = int(draws.spread(1, 3000)) * draws.chance(0.25)

    def phone(self, area):
        """An office issues its numbers in a row, so those of strangers are a slip apart."""
        if not self.phone_step:
            return area + self.draws.digits(10 - len(area))
        self.last_phone += self.draws.between(1, self.phone_step)
        return str(self.last_phone)

    def given(self, sex):
        draws, names = self.draws, words(sex, self.locale)
        if not self.gap and draws.chance(0.7):
            return draws.pick(names)[0] + draws.pick(names)[-1]
        return draws.zipf(names)

    def surname(self):
        draws, names = self.draws, words("surname", self.locale)
        if self.gap and draws.chance(self.rare):
            if is_latin(self.locale) and draws.chance(0.4):
                return invented(draws)
            return draws.pick(names)[:4].strip() + draws.pick(names)[-4:].lower()
        return draws.zipf(names)

    def full_name(self):
        given, surname = self.given(self.draws.pick(("male", "female"))), self.surname()
        return f"{given} {surname}" if self.gap else surname + given

    def email(self, given, surname):
        draws = self.draws
        a, b = slug(draws, given), slug(draws, surname)
        local = draws.pick((f"{a}.{b}", a[0] + b, a + b + draws.digits(2), f"{b}_{a}", a + draws.digits(3)))
        return f"{local}@{draws.zipf(self.hosts)}"

    def home(self):
        draws = self.draws
        town, region, zip_start, area = draws.zipf(self.towns)
        home = {
            "number": str(int(draws.spread(1, self.highest) + draws.between(0, 20))),
            "street": draws.zipf(self.streets),
            "street_form": draws.pick(self.street_forms),
            "flat": str(draws.between(1, 30)) if draws.chance(self.flats) else "",
            "flat_form": draws.pick(self.flat_forms),
            "town": town,
            "region": region,
            "postcode": zip_start + draws.code(self.zip_end),
            "phone": self.phone(area),
        }
        return addressed(home)


def addressed(home):
    """The thing with its address line written from its parts."""
    line = home["street_form"].format(n=home["number"], s=home["street"])
    return home | {"address": line + (home["flat_form"].format(home["flat"]) if home["flat"] else "")}
