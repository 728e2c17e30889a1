"""The public labelled sets, by family. `docs/accuracy.md` credits their makers.

A data folder holds `dedupe/NAME/{records,truth}.csv`, `link/NAME/{left,right,truth}.csv` and `distinct/NAME.csv`.
Sets in one family are alike or share a source, so a fair figure leaves the whole family out of the fit.
"""

import numpy as np
import polars as pl

from strsim.matcher.decide.clustering import components
from training.tables import Table

_TITLES = "amphibian case drug footballmatch hospital motorsportseason noble rugbyleague song tennistournament".split()
FAMILIES = {
    "people": {"dedupe": "census-households febrl3 historical-50k residents"},
    "works": {"dedupe": "cds references-haematology references-stroke", "link": "dblp-acm games"},
    "products": {
        "dedupe": "offers-cameras offers-shoes",
        "link": "abt-buy walmart-amazon",
        "distinct": "clothing payments",
    },
    "organisations": {
        "dedupe": "affiliations chicago-childcare virginia-colleges",
        "link": "company-names",
        "distinct": "universities",
    },
    "places": {
        "dedupe": "settlements survey-cities",
        "link": "birds lookup-cities zh-abbreviations",
        "distinct": "airports counties countries languages zh-townships",
    },
    "titles": {
        "link": " ".join(f"autofj-{name}" for name in _TITLES),
        "distinct": " ".join(f"titles-{name}" for name in _TITLES),
    },
}
SETS = [
    (family, sort, name)
    for family, sorts in FAMILIES.items()
    for sort, names in sorts.items()
    for name in names.split()
]


def read(path):
    return pl.read_csv(path, infer_schema=False).fill_null("")


def load(folder, family, sort, name):
    """One set as a table to deduplicate. A link set's two files are stacked."""
    if sort == "distinct":
        records = read(folder / sort / f"{name}.csv").drop("id")
        return Table(name, family, records, np.arange(records.height))
    return (_stacked if sort == "link" else _labelled)(folder / sort / name, name, family)


def _labelled(path, name, family):
    records = read(path / "records.csv")
    entities = records["id"].replace_strict(*read(path / "truth.csv").select("id", "entity")).replace("", None)
    judged = None
    if (path / "judged.csv").exists():
        pairs, rows = read(path / "judged.csv"), range(records.height)
        ends = (pairs[side].replace_strict(records["id"], rows).cast(pl.Int64) for side in ("left_id", "right_id"))
        judged = np.column_stack([*ends, pairs["is_match"].cast(pl.Int64)])
    numbers = entities.rank("dense").cast(pl.Int64).fill_null(-1).to_numpy()
    return Table(name, family, records.drop("id"), numbers, judged=judged)


def _stacked(path, name, family):
    left, right, truth = (read(path / f"{part}.csv") for part in ("left", "right", "truth"))
    ours = truth["left_id"].replace_strict(left["id"], range(left.height)).cast(pl.Int64).to_numpy()
    theirs = truth["right_id"].replace_strict(right["id"], range(right.height)).cast(pl.Int64).to_numpy() + left.height
    entities = components(ours, theirs, left.height + right.height).astype(np.int64)
    return Table(name, family, pl.concat([left, right.select(left.columns)]).drop("id"), entities)
