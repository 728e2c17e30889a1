"""Which right word is typed for which other, and how often. The weights are estimates, not fitted."""

import re
from collections import defaultdict

import numpy as np

from strsim.spelling import usage

# Each group is confused by its sound or its grammar.
CONFUSED = (
    "your you're, their there they're, to too, to two, lose loose, losing loosing, below bellow, affect effect, "
    "therefore therefor, "
    "affects effects, affected effected, whose who's, were where, were we're, whether weather, which witch, "
    "principle principal, choose chose, led lead, accept except, advice advise, passed past, quite quiet, know now, "
    "of off, of have, lets let's, one's ones, can't cant, won't wont, through threw, through though thought, "
    "peek peak, piece peace, break brake, write right, whole hole, here hear, new knew, way weigh, weight wait, "
    "cite site sight, role roll, sense since, complement compliment, discrete discreet, precede proceed, "
    "preceding proceeding, ensure insure, later latter, built build, sent send, bear bare, course coarse, "
    "plain plane, forth fourth, seem seam, seems seams, allowed aloud, by buy, week weak, do due, "
    "manner manor, stationary stationery, breathe breath, desert dessert, personal personnel, from form"
)
MOST_CONFUSED = "then than, its it's"
AGREEING = (
    "that than, is are, was were, has have, does do, this these, doesn't don't, be been, that the, they the, them the"
)
CONFUSION, AGREEMENT, SWAP, LAST_LETTER, DROPPED, ADDED, CHANGED, ENDING = 25, 2, 2, 2, 1.5, 0.6, 0.3, 0.6
LEAST_USES, MOST_MEANT, SHORT_AND_COMMON = 30, 12, 5.8


def _slips_of(word):
    """Each mistyping with its weight. Where two give the same, the later stands."""
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        for letter in "abcdefghijklmnopqrstuvwxyz":
            yield head + letter + tail[1:], CHANGED * (1 if at else 0.4)
            yield head + letter + tail, LAST_LETTER if not tail and letter in "sd" else ADDED
    for at in range(len(word)):
        yield word[:at] + word[at + 1 :], LAST_LETTER if at == len(word) - 1 else DROPPED
        yield word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :], SWAP
    stem = re.sub(r"(?<=\w{3})(ing|ed|es|e|ly)$", "", word)
    yield from ((stem + ending, ENDING) for ending in ("", "e", "ed", "es", "ing") if len(stem) > 2)
    yield from ((re.sub(old, new, word), LAST_LETTER) for old, new in (("y$", "ies"), ("ies$", "y"), ("'", "")))
    yield from ((word + "s", LAST_LETTER), (word.removesuffix("s"), LAST_LETTER), (re.sub("s$", "'s", word), ADDED))


def slips(words, uses, is_listed):
    """`slip_odds` is the log of the pair's share among all wrong words."""
    common = usage.zipf(words, "en")
    shares = (uses / uses.sum() + 10 ** (common - 9)) / 2
    is_word = is_listed & (words.str.contains("^([a-z']{2,}|a)$").to_numpy())
    numbers = {words[at]: at for at in np.flatnonzero(is_word).tolist()}
    weights = {}
    for word, meant in numbers.items():
        if uses[meant] >= LEAST_USES or common[meant] > 4:
            for typo, weight in _slips_of(word):
                if typed := numbers.get(typo):
                    # The fingers go to a word that they know well, as in "if" for "is".
                    is_habit = weight == CHANGED and min(common[typed], common[meant]) > SHORT_AND_COMMON
                    weights[typed, meant] = 1 if is_habit else weight
    for groups, weight in ((AGREEING, AGREEMENT), (CONFUSED, CONFUSION), (MOST_CONFUSED, 3 * CONFUSION)):
        for group in groups.split(", "):
            own = [numbers[word] for word in group.split() if word in numbers]
            weights |= {(typed, meant): weight for typed in own for meant in own}
    by_typed = defaultdict(list)
    for (typed, meant), weight in weights.items():
        if typed != meant and {words[typed], words[meant]} != {"a", "an"}:
            by_typed[typed].append((weight * shares[meant] ** 0.7 * min(shares[typed] / 1e-4, 1) ** 0.15, typed, meant))
    rows = [row for typed in sorted(by_typed) for row in sorted(by_typed[typed], reverse=True)[:MOST_MEANT]]
    rates, typed, meant = map(np.array, zip(*rows, strict=True))
    odds = np.log(rates / rates.sum()).astype(np.float16)
    return {"typed": typed.astype(np.int32), "meant": meant.astype(np.int32), "slip_odds": odds}
