"""Short prose: posts and news items. Items on one story or from one template differ, and reposts are the same."""

from training.generators.contacts import Contacts
from training.generators.recipes import Recipe, columns, optional
from training.generators.words import UNSPACED, invented, is_latin, proper_name, words

_LINKS = (
    "the the the the to to a a of of in in and and for on that is with at as it by has from was after said will its "
    "be are have an but not this over more they new up who than"
).split()
_PERSONAL = "I I my you just so we me is the the to a and it this that for in of on not was but have all your".split()
_ENDINGS = ("", "", "", "", "s", "s", "ed", "ing")
_FOOTERS = ("Read more at {}", "via {}", "Full story: {}", "- {}", "| {}", "Follow {} for more", "(Source: {})")


class _Writer:
    """The vocabulary and habits of one feed."""

    def __init__(self, draws, rows, is_social):
        self.draws, self.contacts = draws, Contacts(draws, 2)
        locale = self.locale = self.contacts.locale
        self.space = "" if locale in UNSPACED and locale != "ko_KR" else " "
        self.common = words("word", locale)
        is_english = locale.startswith("en")
        self.links = (_PERSONAL if is_social else _LINKS) if is_english else self.common[:30]
        self.endings = _ENDINGS if is_english else ("",)
        self.topics = [self._topic() for _ in range(max(round(rows / draws.spread(8, 400)), 1))]
        self.outlets = [proper_name(draws, locale) for _ in range(draws.between(1, 8))]
        self.users = [self.handle() for _ in range(max(round(rows / draws.spread(1.5, 60)), 2))]

    def _topic(self):
        draws = self.draws
        rare = [invented(draws).lower() for _ in range(6 * is_latin(self.locale))]
        return [*rare, *draws.choices(self.common, k=10), self.name(), self.name()]

    def name(self):
        return self.contacts.full_name() if self.draws.chance(0.4) else proper_name(self.draws, self.locale)

    def handle(self):
        return invented(self.draws).lower() + self.draws.digits(2) * self.draws.chance(0.4)

    def link(self):
        return f"https://{self.draws.one('t.example|s.example')}/{self.draws.code('?#??#?#?').swapcase()}"

    def fact(self, kind):
        draws = self.draws
        if kind == "name":
            return self.name()
        if kind == "town":
            return draws.zipf(words("town", self.locale))
        return f"{draws.uniform(0.1, 20):.1f}%" if kind == "share" else str(int(draws.spread(2, 5000)))

    def wording(self, count, topic, facts=()):
        """Words with the mix of running text: two in five are function words."""
        draws, written = self.draws, []
        for _ in range(count):
            form = draws.random()
            if form < 0.4:
                written.append(draws.pick(self.links))
            elif form < 0.58:
                written.append(draws.pick(topic))
            else:
                written.append(draws.zipf(self.common) + draws.pick(self.endings))
        for fact in facts:
            written.insert(draws.between(0, len(written)), fact)
        return written

    def sentences(self, written):
        draws, parts, start = self.draws, [], 0
        while start < len(written):
            end = start + draws.between(7, 24)
            sentence = self.space.join(written[start : end if end + 3 < len(written) else None])
            parts.append(sentence[:1].upper() + sentence[1:] + ".")
            start = end if end + 3 < len(written) else len(written)
        return " ".join(parts)


def posts(draws, rows):
    is_social = draws.chance(0.5)
    writer = _Writer(draws, rows, is_social)
    usual = draws.spread(10, 32) if is_social else draws.spread(14, 52)
    kinds = ("name", "name", "town", "number", "share")
    templated = draws.pick((0, 0.03, 0.15, 0.5, 0.9))
    dated, signed, linked = (draws.pick((0, 0, 0.3, 0.9)) for _ in range(3))
    footer = draws.pick(_FOOTERS)
    has_title = not is_social and draws.chance(0.35)
    shown = columns("text:phrase") | columns(["title:phrase"] * has_title)
    if draws.chance(0.35):
        shown |= optional(draws, "author:literal posted:date section:category", 1)

    def length():
        return max(round(usual * draws.uniform(0.55, 1.4)), 6)

    def template():
        """Fixed words, among which a tuple is a slot for a fact."""
        slots = [("name",), *((draws.pick(kinds),) for _ in range(draws.between(1, 3)))]
        return writer.wording(length() - len(slots), draws.pick(writer.topics), slots)

    templates = [template() for _ in range(draws.between(1, 12))]

    def published(item):
        """The item with what its outlet or its poster puts around it."""
        text, outlet = writer.sentences(item["words"]) if "body" not in item else item["body"], item["outlet"]
        item = item | {"body": text}
        if is_social:
            text = f"@{draws.zipf(writer.users)} " * draws.chance(dated / 3) + text
            text += f" #{item['topic'][0].replace(' ', '')}" * draws.chance(signed)
        else:
            text = f"{item['town'].upper()} ({outlet}) - " * draws.chance(dated) + text
            text += f" {footer.format(outlet)}" * draws.chance(signed)
        return item | {"text": text + f" {writer.link()}" * draws.chance(linked if is_social else linked / 4)}

    def item_of(topic, facts, written, form=None):
        title = writer.space.join(writer.wording(draws.between(3, 7), topic, facts[:1]))
        item = {
            "topic": topic,
            "facts": facts,
            "form": form,
            "words": written,
            "title": title[:1].upper() + title[1:],
            "town": writer.fact("town"),
            "outlet": draws.zipf(writer.outlets),
            "author": draws.zipf(writer.users),
            "posted": draws.date(2021, 2021),
            "section": topic[-1],
        }
        if form:  # a program writes the same sentences each time
            item["body"] = writer.space.join(written) + "."
        return published(item)

    def filled(form, topic, known=()):
        """The template with facts in its slots. Some of the `known` facts stay, but never all."""
        slots = [word[0] for word in form if isinstance(word, tuple)]
        changed = draws.between(0, len(slots) - 1)
        facts = [
            known[n] if known and n != changed and draws.chance(0.4) else writer.fact(kind)
            for n, kind in enumerate(slots)
        ]
        remaining = iter(facts)
        return item_of(topic, facts, [next(remaining) if isinstance(word, tuple) else word for word in form], form)

    def new():
        topic = draws.zipf(writer.topics)
        if draws.chance(templated):
            return filled(draws.zipf(templates), topic)
        facts = [writer.fact(draws.pick(kinds)) for _ in range(draws.between(0, 3))]
        return item_of(topic, facts, writer.wording(length() - len(facts), topic, facts))

    def sibling(item):
        """The next item from the template, or another on the story, with its facts and a phrase or two."""
        if item["form"]:
            return filled(item["form"], item["topic"], item["facts"])
        old = item["words"]
        written = writer.wording(length(), item["topic"] + draws.choices(old, k=12), item["facts"])
        for _ in range(draws.between(0, 2)):
            size = draws.between(2, max(len(old) // 4, 2))
            start, place = draws.pick((0, draws.between(0, len(old) - size))), draws.between(0, len(written) - 1)
            place *= start > 0
            written[place : place + size] = old[start : start + size]
        kept = {key: item[key] for key in ("posted", "author") if draws.chance(0.5)}
        return item_of(item["topic"], item["facts"], written) | kept

    reframed, cut, touched = (draws.pick((0, 0.15, 0.5, 0.9)) for _ in range(3))

    def repost(item):
        body, copy = item["body"], dict(item)
        if draws.chance(touched / 2) and writer.space:  # an editor adds or drops a function word
            written = body.split(" ")
            place = draws.between(1, len(written) - 1)
            written[place : place + (written[place] in writer.links)] = [draws.pick(writer.links)] * draws.chance(0.6)
            copy["text"] = item["text"].replace(body, body := " ".join(written))
        if draws.chance(reframed):
            copy = published(copy | {"body": body, "outlet": draws.zipf(writer.outlets)})
            if is_social and draws.chance(0.5):
                copy["text"] = f"RT @{item['author']}: {copy['text']}"
            copy["author"] = draws.zipf(writer.users)
        if not item["form"] and len(body) > 90 and draws.chance(cut / 2):  # a template's facts may be at its end
            copy["text"] = copy["text"][: int(len(copy["text"]) * draws.uniform(0.72, 0.95))] + draws.one("…|...")
        return copy

    duplicates = 0 if draws.chance(0.3) else draws.spread(0.005, 0.5)
    siblings = draws.pick((0.05, 0.2, 0.5, 0.7))
    return Recipe(shown, new, sibling, repost, ("text",), siblings, duplicates, level=draws.one("cosmetic|light"))
