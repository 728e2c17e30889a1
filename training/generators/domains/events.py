"""Payments, logs, tables of categories and rows of numbers."""

from training.generators.extras import CODES
from training.generators.formats import FORMATS, printed
from training.generators.recipes import Recipe, columns, optional
from training.generators.words import draw_locale, invented, nouns, phrase, proper_name, words


def transactions(draws, rows):
    return draws.choices((_payments, _categories, _readings, _log), (45, 27, 16, 12))[0](draws, rows)


def _payments(draws, rows):
    locale, year = draw_locale(draws), draws.between(2010, 2025)
    shown = columns("when:fixed merchant:firm amount")
    shown |= optional(draws, "card:fixed category currency:category town:word status:category invoice:serial")
    kinds = draws.sample(nouns(locale), 8)
    shops = [
        (
            proper_name(draws, locale) + draws.pick(("", "", " Market", " Online", f" {draws.digits(4)}")),
            draws.pick(kinds),
            draws.zipf(words("town", locale)),
        )
        for _ in range(int(draws.spread(2, min(rows, 3000) + 3)))
    ]
    cards = [draws.digits(4) for _ in range(int(draws.spread(1, rows // 10 + 3)))]
    timed, pattern, prefix = draws.chance(0.3), draws.pick(FORMATS["date"]), draws.one("INV-|T|")

    def dated(payment, day):
        when = printed("date", pattern, day) + (f" {draws.time()}" if timed else "")
        return payment | {"day": day, "when": when, "invoice": prefix + draws.digits(6)}

    def new():
        payment = dict(zip(("merchant", "category", "town"), draws.zipf(shops), strict=True))
        payment["amount"] = f"{draws.spread(2, 900):.2f}" if draws.chance(0.8) else f"{5 * draws.between(1, 40)}.00"
        payment["card"] = draws.zipf(cards)
        payment["currency"] = "EUR" if draws.chance(0.1) else "USD"
        payment["status"] = "pending" if draws.chance(0.1) else "posted"
        return dated(payment, draws.date(year, year + rows // 20000))

    def sibling(payment):
        day = payment["day"]
        if draws.chance(0.5):
            return dated(payment | {"amount": f"{draws.spread(2, 900):.2f}"}, day)
        month = int(day[5:7])
        return dated(payment, f"{int(day[:4]) + month // 12}-{month % 12 + 1:02}{day[7:]}")

    return Recipe(
        shown, new, sibling, essential=("when", "merchant", "amount"), level=draws.one("cosmetic|light|light")
    )


def _categories(draws, rows):
    """Many columns of few values, and one that identifies."""
    locale, pattern = draw_locale(draws), draws.pick(CODES)
    levels = {f"attribute_{i}": draws.sample(nouns(locale), draws.between(2, 9)) for i in range(draws.between(3, 12))}
    for name in draws.some(levels, 0.3):
        levels[name] = draws.pick((["yes", "no"], ["0", "1"], list("12345"), ["2019", "2020", "2021"]))
    profiles = [{k: draws.zipf(v) for k, v in levels.items()} for _ in range(int(draws.spread(2, 40)))]
    # A bare code would be a mere row id, so the identifying column always holds a name.
    coded, stray = draws.chance(0.35), draws.pick((0, 0.3, 0.8))
    shown = columns("name:text") | dict.fromkeys(levels, "category") | (columns("code:serial") if coded else {})

    def sibling(thing):
        name = proper_name(draws, locale) + (f" {invented(draws)}" if rows > 1000 else "")
        while name in taken:
            name += f" {draws.pick(nouns(locale))}"
        taken.add(name)
        return thing | {"name": name, "code": draws.code(pattern)}

    def new():
        changed = {k: draws.pick(v) for k, v in levels.items() if draws.chance(stray)}
        return sibling(draws.zipf(profiles) | changed)

    taken = set()
    return Recipe(shown, new, sibling, essential=("name",), level=draws.one("cosmetic|light|light"))


def _readings(draws, rows):
    scales = {f"value_{i}": (draws.spread(1, 2000), draws.between(0, 4)) for i in range(draws.between(3, 9))}
    stations = [draws.code("??-##") for _ in range(draws.between(1, 12))]
    shown = dict.fromkeys(scales, "measure") | optional(draws, "station:serial time:fixed")
    year = draws.between(2000, 2025)

    def new():
        values = {name: f"{draws.gauss(mean, mean / 3 + 3):.{places}f}" for name, (mean, places) in scales.items()}
        return values | {"station": draws.pick(stations), "time": f"{draws.date(year, year)} {draws.time()}"}

    def sibling(reading):
        near = {k: f"{float(reading[k]) * draws.gauss(1, 0.08):.{places}f}" for k, (_, places) in scales.items()}
        return reading | near | {"time": f"{reading['time'][:10]} {draws.time()}"}

    return Recipe(shown, new, sibling, essential=tuple(shown), level=draws.one("cosmetic|light"))


def _log(draws, rows):
    shown = columns("time:fixed message:literal user:literal") | optional(draws, "level:category host:serial ms:fixed")
    messages = [phrase(draws, "en_US", 2, 7) + draws.one("| {}| (code {})") for _ in range(draws.between(2, 25))]
    users = [invented(draws).lower() for _ in range(min(rows // 8 + 2, 500))]
    day = draws.date(2015, 2025)

    def new():
        return {
            "time": f"{day[:8]}{draws.between(1, 28):02}T{draws.time()}Z",
            "message": draws.zipf(messages).format(draws.digits(3)),
            "user": draws.zipf(users),
            "level": draws.one("INFO|INFO|INFO|WARN|ERROR"),
            "host": f"web-{draws.between(1, 6):02}",
            "ms": str(int(draws.spread(2, 5000))),
        }

    def sibling(entry):
        other = new()
        return entry | {"time": entry["time"][:11] + other["time"][11:], "ms": other["ms"]}

    return Recipe(shown, new, sibling, essential=("time", "message", "user"), level="cosmetic")
