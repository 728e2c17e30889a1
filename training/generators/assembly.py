"""Turns a recipe into a labelled table: originals and siblings first, then their copies."""

import re
from itertools import accumulate

import numpy as np
import polars as pl

from training.generators import extras
from training.generators.damage import Damage
from training.generators.formats import FORMATS, printed
from training.tables import Table

TINY = 15
_PUNCTUATION = re.compile(r"[^\w+#\x00]|_|(?<!\w)#")


def plain(cells):
    """A row without case, spaces and punctuation. A + or a trailing # is part of a name."""
    return _PUNCTUATION.sub("", "\x00".join(cells).casefold())


def draw_duplicates(draws, rows):
    if rows < TINY:
        return 0 if draws.chance(0.45 if rows < 4 else 0.25) else draws.between(1, max(rows // 2, 1)) / max(rows, 2)
    form = draws.random()
    if form < 0.22:
        return 0
    if form < 0.4:
        return max(draws.spread(0.0003, 0.03), 1 / rows)
    return draws.spread(0.05, 0.85) if draws.chance(0.5) else draws.uniform(0.05, 0.85)


def _owners(draws, law, things, copies):
    """The entity of each copy."""
    law = law or draws.one("pairs|pairs|sources|sources|geometric|geometric|heavy")
    if law in ("pairs", "sources"):
        slots = max(1 if law == "pairs" else draws.between(1, 3), -(-copies // things))
        shared = min(things, -(-copies * draws.pick((4, 5, 8)) // (4 * slots)))
        return draws.sample(draws.sample(range(things), shared) * slots, copies)
    if law == "geometric":
        weights = [draws.expovariate(1) for _ in range(things)]
    else:
        power, head = draws.uniform(0.8, 1.3), draws.pick((1, 3, 8))
        weights = [(rank + head) ** -power for rank in range(things)]
        if law != "ranked":  # with "ranked", the first things made are the common ones
            draws.shuffle(weights)
    return draws.choices(range(things), cum_weights=list(accumulate(weights)), k=copies)


class Assembly:
    """The rows of one table so far. Two entities get plainly equal rows only if the recipe hides differences."""

    def __init__(self, draws, recipe):
        self.draws, self.recipe = draws, recipe
        self.names = list(recipe.columns)
        self.formats = [(i, k, draws.pick(FORMATS[k])) for i, k in enumerate(recipe.columns.values()) if k in FORMATS]
        self.things, self.telling, self.rows, self.entities = [], [], [], []
        self.owner = {}
        self.gaps, self.stand_ins = [], []

    def _printed(self, cells, reformat=0):
        for i, kind, pattern in self.formats:
            if cells[i]:
                chosen = self.draws.pick(FORMATS[kind]) if self.draws.chance(reformat) else pattern
                cells[i] = printed(kind, chosen, cells[i])
        return cells

    def _cells(self, thing):
        return [thing[name] for name in self.names]

    def add_original(self, thing, like=None):
        """Add a new entity, a sibling of the entity `like`, unless its row is taken."""
        cells, telling = self._cells(thing), ()
        if like is not None:
            other = self._cells(self.things[like])
            telling = tuple(i for i, cell in enumerate(cells) if cell != other[i])
            if not telling:
                return False
            telling = telling if len(telling) <= 3 else ()
        for i, rate in self.gaps:
            if (i not in telling or self.recipe.hidden) and self.draws.chance(rate):
                cells[i] = ""
        for i, value, rate in self.stand_ins:
            if i not in telling and self.draws.chance(rate):
                cells[i] = value
        key = plain(self._printed(cells))
        if (key in self.owner and not self.recipe.hidden) or not key.strip("\x00"):
            return False
        if like is not None:
            self.telling[like] += telling
        self.owner[key] = len(self.things)
        self.entities.append(len(self.things))
        self.things.append(thing)
        self.telling.append(telling)
        self.rows.append(cells)
        return True

    def add_copies(self, count):
        draws, recipe = self.draws, self.recipe
        if not count or not self.things:
            return
        damage = Damage(draws, recipe.columns, recipe.level)
        damage.keyed = recipe.keyed or damage.keyed
        reformat = draws.pick((0, 0, 0.2, 0.6))
        editable = damage.textual and recipe.law != "ranked"
        never_exact = editable and damage.level != "cosmetic" and draws.chance(0.34)
        if recipe.law == "ranked":
            damage.edited = draws.spread(0.01, 0.25)
        seen = {"\x00".join(row).casefold() for row in self.rows} if never_exact else set()
        refill = draws.pick((0, 0.3, 1))  # the chance that a copy has gaps of its own
        for entity in _owners(draws, recipe.law, len(self.things), count):
            thing, telling = self.things[entity], self.telling[entity]
            for attempt in range(6):
                cells = self._cells(recipe.rewrite(thing) if recipe.rewrite else thing)
                own = draws.chance(refill)
                for i, rate in self.gaps:
                    if (i not in telling and draws.chance(rate)) if own else not self.rows[entity][i]:
                        cells[i] = ""
                for i, value, rate in self.stand_ins:
                    if i not in telling and draws.chance(rate / 2):
                        cells[i] = value
                row = self._printed(damage.copy(cells, telling, never_exact or attempt > 0), reformat)
                row = damage.mistyped(row, telling) if damage.keyed else row
                folded = "\x00".join(row).casefold()
                if folded not in seen and any(row) and self.owner.setdefault(plain(row), entity) == entity:
                    if never_exact:
                        seen.add(folded)
                    self.rows.append(row)
                    self.entities.append(entity)
                    break

    def table(self, name, family=None, more=None):
        order = self.draws.sample(range(len(self.rows)), len(self.rows))
        data = {column: [self.rows[row][i] for row in order] for i, column in enumerate(self.names)}
        data = (more or {}) | data
        header = list(data)[-15:] if more else list(data)
        if self.draws.chance(0.6):
            self.draws.shuffle(header)
        records = pl.DataFrame({column: data[column] for column in header}, schema=dict.fromkeys(header, pl.String))
        entities = np.array(self.entities, dtype=np.int64)
        originals = np.zeros(len(entities), dtype=bool)
        originals[np.unique(entities, return_index=True)[1]] = True
        return Table(name, family, records, entities[order], originals[order])


def assemble(draws, recipe, rows, duplicates, name, may_widen):
    wide = len(recipe.columns) > 1
    kinds, add_extras = extras.entity_columns(draws) if 1 < len(recipe.columns) < 12 else ({}, None)
    recipe.columns = recipe.columns | kinds
    assembly = Assembly(draws, recipe)
    if len(recipe.columns) - len(kinds) > 2:
        missing = draws.pick((0, 0, 0.05, 0.15, 0.4)) if recipe.missing is None else recipe.missing
        rates = [0 if c in recipe.essential else missing * draws.pick((0, 0.3, 1, 1.8)) for c in recipe.columns]
        assembly.gaps = [(i, rate) for i, rate in enumerate(rates) if rate]
        assembly.stand_ins = extras.stand_ins(draws, recipe.columns, recipe.essential) if rows >= TINY else []
        recipe.hidden = rows >= 100 and missing > 0 and "given" in recipe.columns and draws.chance(0.4)
        if recipe.hidden:
            assembly.gaps.append((assembly.names.index("given"), draws.uniform(0.05, 0.3)))
    sibling_rate = recipe.sibling_rate
    if sibling_rate is None:
        sibling_rate = draws.pick((0.2, 0.5, 0.8) if rows < TINY else (0, 0.01, 0.05, 0.15, 0.3, 0.5, 0.8))
    wanted = max(rows - round(rows * duplicates), 1)
    for _ in range(20 * wanted):
        made = len(assembly.things)
        if made == wanted:
            break
        like = made - 1 if made and recipe.sibling and draws.chance(sibling_rate) else None
        thing = recipe.new() if like is None else recipe.sibling(assembly.things[like])
        if like is not None and all(thing[c] == assembly.things[like][c] for c in recipe.columns if c not in kinds):
            continue
        if kinds:
            add_extras(thing)
        assembly.add_original(thing, like)
    assembly.add_copies(rows - wanted)
    if len(assembly.rows) < 0.9 * rows and rows > wanted:
        for _ in range(10 * rows):  # fill with new things where too few copies could be made
            if len(assembly.rows) >= rows:
                break
            thing = recipe.new()
            if kinds:
                add_extras(thing)
            assembly.add_original(thing)
    table = assembly.table(name, more=extras.row_columns(draws, len(assembly.rows)) if wide else None)
    is_widened = (
        may_widen and recipe.takes_more_columns and rows >= TINY and len(recipe.columns) < 8 and draws.chance(0.15)
    )
    return extras.with_more_columns(table, rows) if is_widened else table
