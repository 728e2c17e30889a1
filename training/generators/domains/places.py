"""Gazetteers, street addresses and administrative hierarchies."""

from training.generators.contacts import Contacts, addressed
from training.generators.recipes import Recipe, columns, optional
from training.generators.words import invented, is_latin, nouns, proper_name, words

_SIDES = ("East ", "West ", "North ", "South ", "Upper ", "Lower ", "New ", "Little ")
_UNITS = {"zh_CN": ("市", "区", "街道", "东西南北"), "ja_JP": ("市", "区", "町", "東西南北")}


def places(draws, rows):
    return draws.choices((_gazetteer, _streets, _hierarchy), (42, 33, 25))[0](draws, rows)


def _gazetteer(draws, rows):
    contacts = Contacts(draws, 2)
    locale, located = contacts.locale, draws.chance(0.65)
    shown = columns("name:word latitude:coordinate longitude:coordinate" if located else "name:word region:category")
    shown |= optional(draws, "code:serial region:category country:category zone:category population:price")
    countries = draws.sample(words("country", locale), draws.pick((1, 3, 20)))
    regions = [
        (name, draws.pick(countries), draws.uniform(-50, 65), draws.uniform(-170, 170), draws.digits(2))
        for name in words("region", locale)[: draws.between(3, 50)]
    ]
    ends = draws.one("||| County| Airport| Station| Park") if is_latin(locale) else ""
    places, qualified = draws.between(3, 6), draws.pick((0, 0.15, 0.5))
    moved, pattern, taken = draws.pick((0, 0.3, 1)), draws.one("{}###|???|??-{}#|{}-####"), set()

    def at(place, latitude, longitude):
        return place | {"latitude": f"{latitude:.{places}f}", "longitude": f"{longitude:.{places}f}"}

    def new(name=None, near=None):
        region, country, latitude, longitude, prefix = home = near["home"] if near else draws.zipf(regions)
        if not name:
            name = (draws.pick(words("town", locale)) if draws.chance(0.4) else proper_name(draws, locale)) + ends
        if (name, region) in taken:
            return new(near=near)
        taken.add((name, region))
        place = {"name": name, "home": home, "region": region, "country": country, "zone": f"UTC{longitude / 15:+.0f}"}
        place |= {"code": draws.code(pattern.format(prefix)), "population": str(int(draws.spread(200, 900000)))}
        if near:
            latitude, longitude = float(near["latitude"]), float(near["longitude"])
        reach = draws.spread(0.01, 0.3) if near else 2
        return at(place, draws.gauss(latitude, reach), draws.gauss(longitude, reach))

    def sibling(place):
        kind = draws.random()
        if kind < 0.3:
            return new(place["name"])
        if kind < 0.55 and is_latin(locale):
            bare = place["name"].split(" ", 1)[1] if place["name"].startswith(_SIDES) else place["name"]
            return new(draws.pick(_SIDES) + bare, place)
        return new(near=place)

    def rewrite(place):
        if draws.chance(moved):
            reach = draws.spread(0.0001, 0.02)
            place = at(
                place, draws.gauss(float(place["latitude"]), reach), draws.gauss(float(place["longitude"]), reach)
            )
        if located and draws.chance(moved / 15):
            place = place | {"latitude": "", "longitude": ""}
        if draws.chance(qualified):
            return place | {
                "name": draws.one("{name}, {region}|{name} ({country})|{name}, {country}").format_map(place)
            }
        return place

    return Recipe(shown, new, sibling, rewrite, ("name", "latitude", "longitude", "region"))


def _streets(draws, rows):
    contacts = Contacts(draws, rows)
    contacts.flats = draws.pick((0.1, 0.5, 0.9))
    shown = columns(draws.one("address|address|address|line:address|address town:word postcode"))

    def written(home):
        home = addressed(home)
        return home | {"line": f"{home['address']}, {home['town']}, {home['region']} {home['postcode']}"}

    def sibling(home):
        kind = draws.random()
        if home["flat"] and kind < 0.25:
            return written(home | {"flat": home["number"], "number": home["flat"]})
        if home["flat"] and kind < 0.7:
            return written(home | {"flat": str(int(home["flat"]) + draws.pick((1, 1, 2, 10)))})
        if kind > 0.88:
            return written(home | {"street": draws.pick(contacts.streets)})
        return written(home | {"number": str(int(home["number"]) + draws.pick((1, 2, 2, 4, 10, 100)))})

    return Recipe(shown, lambda: written(contacts.home()), sibling, essential=("address",))


def _hierarchy(draws, rows):
    locale = draws.one("zh_CN|zh_CN|ja_JP|ja_JP|en_US|en_IN|es_ES|ru_RU")
    city_end, ward_end, area_end, sides = _UNITS.get(locale, ("", " District", "", _SIDES[:4]))
    gap = "" if locale in _UNITS else draws.one(", | > | / ")
    glyphs = [c for word in words("surname", locale) + nouns(locale) for c in word if c > "\u4e00"] if not gap else []
    spec = "path:text|path:text|region:category rest:text|region:category city:word ward:word area:word"
    shown = columns(draws.one(spec))
    if len(shown) > 1 and draws.chance(0.4):
        shown |= columns("code:serial")

    def name():
        if glyphs:
            return "".join(draws.choices(glyphs, k=draws.pick((2, 2, 3))))
        return invented(draws) if is_latin(locale) else proper_name(draws, locale)

    cities = [(draws.zipf(words("region", locale)), name() + city_end) for _ in range(min(rows // 60 + 2, 300))]
    wards = [(*draws.pick(cities), name() + ward_end, draws.digits(4)) for _ in range(min(rows // 10 + 2, 2000))]

    def written(place):
        side, stem = place["side"], place["stem"]
        place["area"] = (side + stem if gap or place["before"] else stem + side) + area_end + place["block"]
        place["rest"] = gap.join((place["city"], place["ward"], place["area"]))
        place["path"] = place["region"] + gap + place["rest"]
        place["code"] = place["prefix"] + draws.digits(3)
        return place

    def block():
        return (" {}" if gap else "{}丁目" if locale == "ja_JP" else "{}号").format(draws.between(1, 9))

    def new():
        place = dict(zip(("region", "city", "ward", "prefix"), draws.zipf(wards), strict=True))
        place |= {"stem": name(), "side": draws.pick(sides) if draws.chance(0.3) else "", "before": draws.chance(0.5)}
        return written(place | {"block": block() if draws.chance(0.2) else ""})

    def sibling(place):
        if place["block"]:
            other = written(place | {"block": block()})
        else:
            other = written(place | ({"side": draws.pick(sides)} if place["side"] else {"stem": name()}))
        return new() if other["path"] == place["path"] else other

    def rewrite(place):
        if gap or not draws.chance(0.3):
            return place
        city = place["city"][:-1]  # the suffix for "city" is left off
        rest = city + place["ward"] + place["area"]
        return place | {"city": city, "rest": rest, "path": place["region"] + rest}

    return Recipe(shown, new, sibling, rewrite, tuple(shown))
