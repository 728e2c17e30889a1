"""Reads a folder of labelled data, laid out as docs/accuracy.md describes."""

import argparse
import random
from pathlib import Path

import polars as pl

import strsim
from strsim.files.word_lists import read_word_list


def data_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of labelled data")
    return parser


def dedupe_set(folder: Path) -> tuple[pl.DataFrame, list[str]]:
    """The records, and each one's entity."""
    records, entities = strsim.read_table(folder / "records.csv"), dict(strsim.read_table(folder / "truth.csv").rows())
    return records.drop("id"), [entities[name] for name in records["id"]]


def link_set(folder: Path) -> tuple[pl.DataFrame, pl.DataFrame, set[tuple[str, str]]]:
    """The rows to look up, the table to look in, and the true pairs of their ids."""
    left, right, truth = (strsim.read_table(folder / f"{name}.csv") for name in ("left", "right", "truth"))
    if right.height <= left.height or folder.name.startswith("autofj-"):
        return right, left, {(b, a) for a, b in truth.rows()}
    return left, right, set(truth.rows())


def without_partners(listed: pl.DataFrame, truth: set, share: float, seed: int = 0) -> tuple[pl.DataFrame, set]:
    partners = sorted({partner for _, partner in truth})
    gone = set(random.Random(seed).sample(partners, int(len(partners) * share)))
    return listed.filter(~listed["id"].is_in(sorted(gone))), {pair for pair in truth if pair[1] not in gone}


def spelling_sets(data: Path) -> tuple[dict[str, tuple[str, pl.DataFrame]], dict[str, tuple[pl.Series, pl.Series]]]:
    """Each set's language and its (typed, meant) pairs; and each language's words and counts."""
    lists = {path.stem[-2:]: read_word_list(path) for path in data.glob("spelling/words-*.txt")}
    sets = {
        path.stem: (path.stem[-2:] if path.stem[-2:] in lists else "en", strsim.read_table(path))
        for path in sorted(data.glob("spelling/*.tsv"))
    }
    return sets, {code: (found.words, found.counts) for code, found in lists.items()}
