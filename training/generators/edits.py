"""Ways to write one value differently. Each takes the draws and a value, and may return the value unchanged."""

import re

from training.generators.words import nicknames, unaccented

_WORD = re.compile(r"[^\W\d_]{4,}")
_NUMERAL = re.compile(r"[IVXivx]+")
_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "йцукенгшщзх", "фывапролджэ", "ячсмитьбю")
_NEIGHBOURS = {c: row[max(i - 1, 0) : i] + row[i + 1 : i + 2] for row in _KEYS for i, c in enumerate(row)}


def _pairs(text):
    return [tuple(pair.split(":")) for pair in text.split()]


_SOUNDS = _pairs(
    "ph:f f:ph ck:k c:k k:c y:i i:y ie:ei ei:ie ee:ea ea:ee ou:u s:z z:s sen:son son:sen er:ar or:er th:t v:w w:v "
    "ks:x x:ks sh:sch ch:tch kh:h ai:ay oo:u u:ou an:en en:an dt:t ll:l tt:t nn:n ss:s mm:m a:e e:a o:a j:y "
    "о:а е:и ё:е й:и ω:ο η:ι ة:ه ي:ى ณ:น ศ:ส"
)
_SCANS = _pairs("m:rn rn:m l:1 l:i i:l o:0 e:c c:e h:b d:cl u:v n:ri s:5 g:q t:f")
_USUAL = _pairs(
    "street:St road:Rd avenue:Ave lane:Ln drive:Dr court:Ct place:Pl boulevard:Blvd square:Sq terrace:Ter north:N "
    "south:S east:E west:W apartment:Apt suite:Ste saint:St mount:Mt fort:Ft international:Intl national:Natl "
    "company:Co corporation:Corp incorporated:Inc limited:Ltd brothers:Bros associates:Assoc services:Svcs "
    "manufacturing:Mfg management:Mgmt department:Dept university:Univ institute:Inst center:Ctr centre:Ctr "
    "laboratory:Lab technology:Tech engineering:Eng journal:J proceedings:Proc conference:Conf volume:Vol part:Pt "
    "and:& und:& junior:Jr senior:Sr manager:Mgr assistant:Asst group:Grp hospital:Hosp straße:Str avenida:Av "
    "calle:C/ rue:R. улица:ул. first:1st second:2nd third:3rd"
)
_SHORTER = dict(_USUAL)
_LONGER = {short.lower().strip("."): full.title() for full, short in reversed(_USUAL) if len(short) > 1} | {"&": "and"}
_SPELLED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "å": "aa", "ø": "oe", "ł": "l", "ı": "i"})
_LEGAL = re.compile(
    r",? (Inc|Incorporated|LLC|Ltd|Limited|Corp|Corporation|Co|Company|PLC|LP|GmbH|AG|KG|SA|SARL|SL|SpA|Srl|BV|AB|Ltda)"
    r"\.?$|(股份)?有限公司$|株式会社|^ООО |^주식회사 |^บริษัท | จำกัด$"
)


def _in_word(draws, value, change):
    """Change one word of four or more letters. Numbers, numerals and single letters are left alone."""
    found = [m for m in _WORD.finditer(value) if m[0][0] < "\u2e80" and not _NUMERAL.fullmatch(m[0])]
    if not found:
        return value
    match = draws.pick(found)
    word = change(match[0])
    return value[: match.start()] + (word.upper() if match[0].isupper() else word) + value[match.end() :]


def typo(draws, value):
    def change(word):
        i = 0 if draws.chance(0.03) else draws.between(1, len(word) - 1)
        head, letter, tail = word[:i], word[i], word[i + 1 :]
        form = draws.random()
        if form < 0.28:
            return head + tail
        if form < 0.4:
            return head + letter + letter.lower() + tail
        if form < 0.6 and tail and i:
            return head + tail[0] + letter + tail[1:]
        if form < 0.7 and (single := re.sub(r"(.)\1", r"\1", word, count=1)) != word:
            return single
        alphabet = "abcdefghiklmnoprstuvwy" if letter.isascii() else word.lower()
        other = draws.pick(_NEIGHBOURS.get(letter, alphabet) if draws.chance(0.6) else alphabet)
        return head + (letter if form > 0.9 else "") + other + tail

    if value[-1] >= "\u2e80" and len(value) >= 8:
        i = draws.between(4, len(value) - 1)
        if "\u4e00" <= value[i] <= "\u9fa0" and value[i] not in "一二三四五六七八九十东東西南北":
            return value[:i] + draws.pick(("", chr(ord(value[i]) + 1))) + value[i + 1 :]
    return _in_word(draws, value, change)


def plural(draws, value):
    return _in_word(draws, value, lambda word: word[:-1] if word[-1] in "sS" else word + "s" * word.isascii())


def _substitution(pairs):
    def edit(draws, value):
        def change(word):
            fitting = [pair for pair in pairs if pair[0] in word[1:]]
            return word[0] + word[1:].replace(*draws.pick(fitting), 1) if fitting else word

        return _in_word(draws, value, change)

    return edit


sound = _substitution(_SOUNDS)
scan = _substitution(_SCANS)


def case(draws, value):
    return draws.pick((str.upper, str.lower, str.lower, str.title))(value)


def accents(draws, value):
    return unaccented(value.translate(_SPELLED) if draws.chance(0.4) else value)


def punctuation(draws, value):
    form = draws.random()
    if form < 0.55 and (bare := re.sub(r"[,'()]|\.(?!\d)", "", value).replace("-", " ")) != value:
        return bare
    if form < 0.75:
        return value.replace(" ", draws.one("-|, |  "), 1)
    return value + draws.one(".|,| ")


def spacing(draws, value):
    """Words run together or split, also a number and its unit."""
    gaps = [m.start() for m in re.finditer(r"(?<=\w)[ -](?=[^\W\d])|(?<=[^\W\d])[ -](?=\d)", value)]
    if gaps and draws.chance(0.65):
        i = draws.pick(gaps)
        return value[:i] + value[i + 1 :]
    split = re.sub(r"(?<=\d)(?=[A-Za-z]{2})|(?<=[A-Z]{2})(?=\d)", " ", value, count=1)
    if split != value:
        return split
    if value[0] >= "\u2e80":
        i = draws.between(1, max(len(value) // 2, 1))
        return f"{value[:i]} {value[i:]}"
    return _in_word(draws, value, lambda w: f"{w[: len(w) // 2]} {w[len(w) // 2 :]}" if len(w) > 6 else w)


def usual(draws, value):
    """The usual abbreviations, applied or spelled out."""
    forms = _SHORTER if draws.chance(0.7) else _LONGER
    dot = draws.pick(("", "", "."))

    def change(match):
        form = forms.get(match[0].lower().rstrip("."))
        return match[0] if form is None else form + (dot if forms is _SHORTER and form.isalpha() else "")

    return re.sub(r"\w+\.?|&", change, value)


def abbreviate(draws, value):
    """Shorten a long word other than the first."""

    def change(word):
        if len(word) < 7:
            return word
        if draws.chance(0.75):
            return word[: draws.between(3, 5)] + draws.pick(("", "."))
        return word[0] + re.sub("[aeiou]", "", word[1:])

    first, gap, rest = value.partition(" ")
    return first + gap + _in_word(draws, rest, change)


def acronym(draws, value):
    parts = value.split()
    count = len(parts) - draws.between(0, 1)
    letters = [part[0] for part in parts[:count] if part[0].isupper()]
    if len(letters) < 3 or not all(p.isalpha() and len(p) > 1 and not _NUMERAL.fullmatch(p) for p in parts):
        return value
    return " ".join(["".join(letters), *parts[count:]])


def reorder(draws, value):
    parts = value.split()
    if len(parts) < 2 or any(c.isdigit() for c in value):
        return value
    return parts[-1] + draws.one(", | ") + " ".join(parts[:-1])


def legal_form(draws, value):
    bare = _LEGAL.sub("", value)
    if bare != value or not value.isascii():
        return bare
    return "The " + value if draws.chance(0.15) else value + draws.one(" Inc|, Inc.| Ltd| LLC| Co.| Corp| Limited")


def truncate(draws, value):
    return value[: max(int(len(value) * draws.uniform(0.6, 0.9)), 8)].rstrip()


def drop_word(draws, value):
    parts = value.split()
    if len(parts) > 2 and parts[i := draws.between(1, len(parts) - 1)].isalpha():
        del parts[i]
    return " ".join(parts)


def qualify(draws, value):
    return value + draws.one(" (old)| (duplicate)| *| - inactive| (main)| [updated]| (see notes)| - do not use")


def nickname(draws, value):
    first, gap, rest = value.partition(" ")
    forms = nicknames().get(first.lower())
    return draws.pick(forms).title() + gap + rest if forms else value


def initial(draws, value):
    first, gap, rest = value.partition(" ")
    return first[0] + draws.pick(("", ".")) + gap + rest if first.isalpha() and first[0] < "\u0600" else value


def full_initial(draws, value):
    return initial(draws, value) if " " in value else value


def middle_name(draws, value):
    parts = value.split()
    if len(parts) != 3 or len(parts[2]) < 4 or "," in value or parts[2] in ("Junior", "Senior"):
        return value
    return " ".join([parts[0], *draws.pick(([], [], [parts[1][0]])), parts[2]])


def honorific(draws, value):
    return draws.one("Dr |Dr. |Prof. ") + value if value.isascii() else value


def flat(draws, value):
    return re.sub(r"\b(Apartment|Apt\.?|Flat|Unit|Suite) ", lambda _: draws.one("#|Apt |Apt. |Unit "), value)


def digit(draws, value):
    places = [i for i, c in enumerate(value) if c.isdigit()]
    if len(places) < 4:
        return value
    i = draws.pick(places[2:])
    if i + 1 in places and draws.chance(0.4):
        return value[:i] + value[i + 1] + value[i] + value[i + 2 :]
    return value[:i] + draws.digits(1) + value[i + 1 :]


def house_number(draws, value):
    if not (number := re.search(r"\d{2,}", value)):
        return value
    i = draws.between(number.start(), number.end() - 1)
    return value[:i] + draws.pick(("", draws.digits(1), draws.digits(1), value[i] * 2)) + value[i + 1 :]


def keystroke(draws, value):
    """One typo anywhere, in digits and punctuation too."""
    if len(value) < 4 or not value.isascii():
        return value
    i, form = draws.between(0, len(value) - 2), draws.random()
    stray = draws.digits(1) if value[i].isdigit() and draws.chance(0.8) else draws.letters(1).lower()
    middle = value[i + 1] + value[i] if form < 0.25 else draws.pick(("", stray, stray + value[i])) + value[i + 1]
    return value[:i] + middle + value[i + 2 :]


def separators(draws, value):
    return re.sub(r"[-/ ]", draws.pick(("", " ", "-")), value)


def zeros(draws, value):
    return value.lstrip("0")


def day_and_month(draws, value):
    year, month, day = value.split("-")
    return f"{year}-{day}-{month}" if day <= "12" else f"{year}-{month}-01"


def mailbox(draws, value):
    return value.partition("@")[0] + "@" + draws.one("gmail.com|outlook.com|yahoo.com|mail.com")


def site(draws, value):
    return draws.one("|www.|http://|https://www.") + re.sub(r"^(https?://)?(www\.)?", "", value) + draws.one("|/")


def rounding(draws, value):
    decimals = len(value.partition(".")[2])
    return f"{float(value):.{max(decimals - draws.between(1, 2), 2 if decimals > 2 else 0)}f}"


def jitter(draws, value):
    return f"{float(value) * (1 + draws.gauss(0, draws.spread(0.005, 0.1))):.{len(value.partition('.')[2])}f}"


def drift(draws, value):
    return f"{float(value) + draws.gauss(0, draws.spread(0.0001, 0.01)):.{len(value.partition('.')[2])}f}"
