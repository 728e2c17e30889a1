"""Long descriptions built from a few choices each, so that different things share most of their words."""

from training.generators.recipes import Recipe, columns, optional
from training.generators.words import invented, nouns

_CHOICES = (
    *("with {}|without {}", "{}|{} only|{} and {}", "|{}", "|{} {}", "{}|{}|{}", "{} {}|{} {}|{} {}|{} {}"),
    *("{} to 1/2 {}|{} to 1/4 {}|{} to 3/8 {}", "|all {}|{}|{}", "left|right|unspecified", "|{}, {}|{}, {}|{}"),
    *("10% {}|20% {}|35% {}", "type A|type B|type C|other"),
)


def specifications(draws, rows):
    vocabulary = [*draws.sample(nouns(), 150), *(invented(draws) for _ in range(draws.pick((0, 30))))]
    joint = draws.one(", |, | | - | / ")

    def slot():
        choices, same = draws.pick(_CHOICES), draws.sample(vocabulary, 2)
        is_framed = not choices.startswith(("{} {}", "{}|{}|", "|"))
        return [
            choice.format(*(same if is_framed else draws.sample(vocabulary, 2))).lower()
            for choice in choices.split("|")
        ]

    slots = [slot() for _ in range(draws.between(4, 12))]
    heads = draws.sample(vocabulary, draws.between(1, 6))
    families = [
        (" ".join([draws.pick(heads), *draws.sample(vocabulary, draws.between(1, 3))]), sorted(own))
        for _ in range(rows // draws.pick((4, 10, 25)) + 2)
        for own in [draws.sample(range(len(slots)), draws.between(2, min(len(slots), 6)))]
    ]
    shown = columns("description:phrase") | (
        optional(draws, "group:category unit:category") if draws.chance(0.3) else {}
    )

    def written(item):
        return item | {"description": joint.join(filter(None, [item["head"], *item["chosen"].values()]))}

    def new():
        head, own = draws.pick(families)
        chosen = {at: draws.pick(slots[at]) for at in own}
        return written({"head": head, "chosen": chosen, "group": head.split()[0], "unit": draws.one("each|kg|box")})

    def sibling(item):
        at = draws.pick(list(item["chosen"]))
        return written(item | {"chosen": item["chosen"] | {at: draws.pick(slots[at])}})

    duplicates = 0 if draws.chance(0.5) else draws.spread(0.02, 0.4)
    return Recipe(shown, new, sibling, None, ("description",), draws.pick((0, 0.3, 0.6)), duplicates, level="light")
