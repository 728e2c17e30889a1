"""One table's mix of damage, and the copies that it makes."""

from itertools import accumulate

from training.generators import edits as e

_FORM = {e.case: 3, e.punctuation: 1.5, e.accents: 2}
_TYPOS = {e.typo: 6, e.sound: 2, e.scan: 0.6, e.spacing: 1}
_COSMETIC = (*_FORM, e.separators, e.site, e.zeros)

# For each kind: the edits that leave a value recognisable alone, and those that need another column beside it.
KINDS = {
    "text": (_FORM | _TYPOS | {e.usual: 2}, {e.truncate: 1, e.drop_word: 1.5, e.abbreviate: 1, e.reorder: 0.5}),
    "word": (_FORM | _TYPOS, {}),
    "phrase": (_FORM | _TYPOS | {e.usual: 2, e.plural: 1, e.abbreviate: 1}, {}),
    "given": (_FORM | _TYPOS, {e.nickname: 4, e.initial: 1.5}),
    "person": (
        _FORM | _TYPOS | {e.nickname: 4, e.reorder: 2, e.middle_name: 3, e.full_initial: 0.7, e.honorific: 0.3},
        {e.full_initial: 1},
    ),
    "firm": (
        _FORM | _TYPOS | {e.legal_form: 6, e.plural: 1.5, e.usual: 4, e.abbreviate: 1, e.acronym: 0.5, e.qualify: 0.2},
        {e.truncate: 1, e.drop_word: 2, e.reorder: 0.5, e.qualify: 0.5},
    ),
    "address": (
        _FORM | _TYPOS | {e.usual: 10, e.flat: 4},
        {e.drop_word: 1, e.truncate: 0.5, e.digit: 0.5, e.house_number: 5},
    ),
    "title": (
        _FORM | _TYPOS | {e.usual: 1, e.spacing: 2, e.plural: 0.5},
        {e.truncate: 1, e.drop_word: 2, e.qualify: 0.3},
    ),
    "category": ({e.case: 1}, {e.typo: 0.2}),
    "code": ({e.case: 1, e.separators: 2}, {e.digit: 2}),
    "postcode": ({e.separators: 1, e.zeros: 1}, {e.digit: 2}),
    "serial": ({e.case: 1, e.separators: 1}, {}),
    "literal": ({e.case: 1}, {}),
    "email": ({e.case: 2}, {e.typo: 2, e.mailbox: 1}),
    "site": ({e.site: 3, e.case: 1}, {}),
    "phone": ({}, {e.digit: 1}),
    "date": ({}, {e.digit: 3, e.day_and_month: 1}),
    "price": ({}, {e.jitter: 3, e.rounding: 1}),
    "measure": ({}, {e.rounding: 1}),
    "coordinate": ({}, {e.drift: 2, e.rounding: 1}),
    "amount": ({}, {}),
    "fixed": ({}, {}),
}
_TEXTUAL = ("text", "word", "phrase", "given", "person", "firm", "address", "title")
# For each level: its share of tables, the share of copies that are edited, the chance of an edit in each
# further column, and the chance of a second edit in a cell.
LEVELS = {
    "cosmetic": (12, 0.55, 0.2, 0.0),
    "light": (48, 0.85, 0.05, 0.04),
    "medium": (27, 0.93, 0.22, 0.15),
    "heavy": (13, 1.0, 0.45, 0.3),
}


class Damage:
    def __init__(self, draws, columns, level=None):
        self.draws = draws
        self.kinds = list(columns.values())
        self.alone = len(columns) == 1
        self.level = level or draws.choices(list(LEVELS), [entry[0] for entry in LEVELS.values()])[0]
        _, self.edited, self.further, self.again = LEVELS[self.level]
        self.taste = {}
        self.blanks = 0 if self.alone else draws.pick((0, 0, 0.05, 0.15, 0.35))
        self.menus = [self._menu(KINDS[kind][0], {} if self.alone else KINDS[kind][1]) for kind in self.kinds]
        self.gentle = [self._menu(KINDS[kind][0], {}) for kind in self.kinds]
        self.rates = [draws.pick((0, 0.4, 1, 1, 1, 2)) * (1 if kind in _TEXTUAL else 0.5) for kind in self.kinds]
        self.textual = [i for i, kind in enumerate(self.kinds) if kind in _TEXTUAL]
        if not any(self.rates[i] for i in self.textual):
            self.rates[draws.pick(self.textual or [0])] = 1
        self.cumulative = list(accumulate(self.rates))
        self.swaps = draws.pick((0, 0, 0, 0.03, 0.15)) if len(self.textual) > 1 and self.level != "cosmetic" else 0

        is_rich = len(self.textual) > 1 and len(self.kinds) > 3 and self.level != "cosmetic"
        self.keyed = draws.pick((0, 0.05, 0.12, 0.3)) if is_rich else 0

    def mistyped(self, row, telling):
        """In a file that was keyed in, a typo may fall in a date or a code as well as in a word."""
        chance, typo = self.draws.chance, e.keystroke
        return [
            typo(self.draws, cell) if i not in telling and chance(self.keyed) else cell for i, cell in enumerate(row)
        ]

    def _menu(self, safe, risky):
        if len(self.kinds) < 4:  # a wrong house number needs several other columns to overrule it
            risky = {edit: weight for edit, weight in risky.items() if edit is not e.house_number}
        weights = safe | risky
        for edit in weights:
            if edit not in self.taste:
                rare = 0.02 if self.level == "cosmetic" and edit not in _COSMETIC else 1
                self.taste[edit] = rare * self.draws.pick((0.02, 0.3, 1, 1, 3))
        return list(weights), list(accumulate(weight * self.taste[edit] for edit, weight in weights.items()))

    def _edit(self, value, menu):
        edits, weights = menu
        for _ in range(4 if edits and value.strip() else 0):
            edit = self.draws.choices(edits, cum_weights=weights)[0]
            if self.alone and len(value) < 6 and edit not in _COSMETIC and self.draws.chance(0.93):
                continue
            if (changed := edit(self.draws, value)) != value and changed.strip():
                return changed
        return value

    def copy(self, cells, telling=(), insist=False):
        """A damaged copy. The `telling` columns set the thing apart from a sibling, so they stay legible."""
        draws, cells = self.draws, list(cells)
        if not insist and not draws.chance(self.edited):
            return cells
        chosen = {draws.choices(range(len(cells)), cum_weights=self.cumulative)[0]}
        chosen.update(i for i, rate in enumerate(self.rates) if draws.random() < rate * self.further)
        spare = sum(map(bool, cells)) // 3  # how many cells may go blank
        if len(facts := [i for i, kind in enumerate(self.kinds) if kind != "category"]) == 1:
            telling = (*telling, *facts)
        for i in sorted(chosen):
            if spare and i not in telling and draws.chance(self.blanks):
                cells[i] = ""
                spare -= 1
                continue
            menu = self.gentle[i] if i in telling else self.menus[i]
            cells[i] = self._edit(cells[i], menu)
            if len(cells[i]) > (11 if self.alone else 5) and draws.chance(self.again):
                cells[i] = self._edit(cells[i], menu)
        if draws.chance(self.swaps):
            k = draws.between(0, len(self.textual) - 2)
            i, j = self.textual[k : k + 2]
            moved = (f"{cells[i]} {cells[j]}".strip(), "")
            cells[i], cells[j] = moved if draws.chance(0.3) else (cells[j], cells[i])
        return cells
