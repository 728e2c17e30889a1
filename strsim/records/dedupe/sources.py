"""A table whose rows come from several sources: which to trust, which have no duplicates, and what they share."""

import os
from dataclasses import replace

import numpy as np
import polars as pl

from strsim.errors import OptionError, likely_fix
from strsim.files.tables.reader import SOURCE_COLUMN
from strsim.records.dedupe.constraining import RuledRows
from strsim.records.inputs.rules import points
from strsim.records.plan.lining_up import numbered_sources, source_column
from strsim.runtime.arrays import Floats, Ints, distinct, pair_codes, split_codes
from strsim.text.column_names import Names, as_list
from strsim.wording import counted, quoted

MOST_SOURCES_LISTED = 8


def sources_of(table: pl.DataFrame, option: str) -> pl.Series:
    if (name := source_column(table)) is None:
        raise OptionError(f"{option} is for several files, or a table whose last column is {SOURCE_COLUMN}")
    return table[name].cast(pl.String)


def trusting(table: pl.DataFrame, trust: Names, preferred: Floats) -> Floats:
    """`preferred`, with the rows of the trusted sources before all others."""
    if not (typed := as_list(trust)):
        return preferred
    sources = sources_of(table, "--trust")
    known = sources.drop_nulls().unique(maintain_order=True).to_list()
    order = list(dict.fromkeys(_source_named(name, known) for name in typed))
    ranks = sources.replace_strict(order, range(len(order)), default=len(order)).to_numpy().astype(np.float64)
    return ranks * table.height + np.unique(preferred, return_inverse=True)[1]


def _source_named(typed: str, known: list[str]) -> str:
    """By its path, or by its file's name if only one has it."""
    for form in (str, os.path.abspath, os.path.basename):
        if len(found := [name for name in known if form(name) == form(typed)]) == 1:
            return found[0]
    raise OptionError(f"no source {quoted(typed)} to trust; {likely_fix(typed, known)}")


def one_per_source(rows: RuledRows, sources: pl.Series) -> RuledRows:
    """Adds a rule for each source, under which no two of its rows agree. A row with no source is free."""
    names = sources.drop_nulls().unique(maintain_order=True)
    sources, numbers = sources.extend_constant(None, len(rows) - len(sources)), np.arange(len(rows))
    rules = [points(np.where(sources.eq_missing(name).to_numpy(), numbers, -1))[:, None] for name in names]
    demands = [f"{quoted(name)} has no duplicates of its own" for name in names]
    return replace(rows, bounds=np.concatenate([rows.bounds, *rules], axis=1), demands=[*rows.demands, *demands])


def overlap_notes(table: pl.DataFrame, cluster_of_row: Ints) -> list[str]:
    """How many things each source has alone, and how many it shares."""
    if (name := source_column(table)) is None:
        return []
    names, numbers = numbered_sources(table[name])
    is_named = np.array([source is not None for source in names], bool)
    if (count := int(is_named.sum())) < 2:
        return []
    clusters, sources = split_codes(distinct(pair_codes(cluster_of_row, numbers)[is_named[numbers]]))
    holders = np.bincount(clusters)
    things, alone = (np.bincount(own, minlength=len(names)) for own in (sources, sources[holders[clusters] == 1]))
    notes = [
        f"{source} has {counted(held, 'thing')}: {own:,} alone, and {held - own:,} shared"
        for source, held, own in zip(names, things.tolist(), alone.tolist(), strict=True)
        if source is not None
    ]
    shared, everywhere = int((holders > 1).sum()), int((holders == count).sum())
    where = "both sources" if count == 2 else f"several sources, and {everywhere:,} in all {count:,}"
    return notes * (count <= MOST_SOURCES_LISTED) + [f"{counted(shared, 'thing is', 'things are')} in {where}"]
