"""A few long names, each mistyped in hundreds or thousands of ways."""

from training.generators import edits
from training.generators.domains.organisations import TRADES
from training.generators.recipes import Recipe
from training.generators.words import nouns, proper_name


def many_spellings(draws, rows):
    things, slips = int(draws.spread(1, min(rows / 30, 25) + 1)), draws.pick(((1, 1, 2), (1, 2, 2), (2,), (2, 3)))
    slip = draws.pick((edits.keystroke, edits.keystroke, edits.typo))

    def new():
        parts = [proper_name(draws, "en_US"), *draws.sample(nouns(), draws.between(1, 3)), draws.pick(TRADES)]
        return {"name": " ".join(parts) + draws.one("|||| Company| Limited| Corporation| Incorporated")}

    def sibling(thing):
        return {"name": " ".join([proper_name(draws, "en_US"), *thing["name"].split()[-2:]])}

    def rewrite(thing):
        name = thing["name"]
        for _ in range(draws.pick(slips)):
            name = slip(draws, name)
        return {"name": name}

    return Recipe(
        {"name": "literal"}, new, sibling, rewrite, (), 0.3, 1 - things / rows, "geometric", takes_more_columns=False
    )
