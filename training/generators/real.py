"""Labelled tables from real lists of distinct things."""

import re

import polars as pl

from training.generators.assembly import Assembly, draw_duplicates
from training.generators.recipes import Recipe


def _kind(values):
    """The kind of damage that suits a column."""
    filled = [value for value in values if value]
    sample = filled[:: len(filled) // 200 + 1]
    if all(re.fullmatch(r"-?\d{1,3}\.\d{3,}", value) for value in sample):
        return "measure" if all(re.fullmatch(r"-?\d+(\.\d+)?", value) for value in filled) else "fixed"
    text = "".join(sample)
    if not any(c.isalpha() for c in text):
        return "fixed"
    if sum(c.isdigit() for c in text) > 0.3 * len(text) or (text.isupper() and len(text) < 5 * len(sample)):
        return "serial"
    return "category" if len(set(filled)) < len(filled) / 20 else "text"


def copy_reference(draws, reference, name, family):
    reference = reference.select(pl.all().cast(pl.String).fill_null(""))
    values = reference.to_dict(as_series=False)
    assembly = Assembly(draws, Recipe({column: _kind(cells) for column, cells in values.items()}, new=dict))
    for thing in reference.iter_rows(named=True):
        assembly.add_original(thing)
    # The most varied column identifies a row, so a copy keeps it legible.
    variety = [len(set(cells)) for cells in values.values()]
    assembly.telling = [(variety.index(max(variety)),)] * len(assembly.things)
    count = len(assembly.things)
    share = min(draw_duplicates(draws, count) or draws.spread(0.02, 0.5), 0.7)
    assembly.add_copies(max(round(count * share / (1 - share)), 1))
    return assembly.table(name, family)
