"""The figures of a fit, through `strsim.dedupe` itself."""

from functools import partial

import numpy as np
import polars as pl
from scipy.stats import mannwhitneyu

import strsim
from strsim.matcher.score import networks
from strsim.runtime.arrays import pair_codes
from training import manifest

THINNED_SHARE = 0.2
FEW_ROWS = 200


def _pairs(frame, *columns):
    sizes = frame.group_by(columns).len()["len"].cast(pl.Int64)
    return int((sizes * (sizes - 1) // 2).sum())


def clustered(table):
    """Each row's entity, cluster, score, and the share of the others in its cluster that are its entity."""
    return _rows(table, strsim.dedupe(table.records, workers=1))


def _rows(table, result):
    found = result.table[:, table.records.width :]
    frame = pl.DataFrame({"entity": table.entities, "cluster": found[:, 0], "size": found[:, 1], "score": found[:, 3]})
    return frame.with_columns(right=(pl.len().over("entity", "cluster") - 1) / (pl.col("size") - 1))


def figures(table):
    frame = _rows(table, result := strsim.dedupe(table.records, workers=1))
    if table.judged is not None:
        left, right, same = table.judged.T
        merged = frame["cluster"].to_numpy()[left] == frame["cluster"].to_numpy()[right]
        return _f1(same[merged].sum(), merged.sum(), same.sum())
    if (table.entities < 0).any():  # a free-typed column, in which identical rows agree for free
        frame = frame.filter(table.records.to_series().is_first_distinct() & (frame["entity"] >= 0))
        return _f1(_pairs(frame, "entity", "cluster"), _pairs(frame, "cluster"), _pairs(frame, "entity"))
    found = _f1(_pairs(frame, "entity", "cluster"), _pairs(frame, "cluster"), _pairs(frame, "entity"))
    parts = frame.n_unique(["entity", "cluster"])
    errors = parts - result.clusters, parts - frame["entity"].n_unique()
    return found | calibration(frame) | _estimates(result, *errors)


def _estimates(result, wrong, missed):
    return {
        "wrong": wrong,
        "said_wrong": result.probably_wrong,
        "missed": missed,
        "said_missed": result.probably_missed,
    }


def _f1(correct, found, true):
    return {
        "f1": 2 * correct / max(found + true, 1),
        "precision": correct / max(found, 1),
        "recall": correct / max(true, 1),
    }


def calibration(frame):
    """One less the mean gap between score and truth over ten bins; and how often a right row outscores a wrong."""
    merged = frame.filter(pl.col("size") > 1)
    if merged.is_empty():
        return {}
    bins = merged.group_by((pl.col("score") * 10).floor().clip(0, 9)).agg(gap=(pl.col("score") - pl.col("right")).sum())
    found = {"calibrated": 1 - bins["gap"].abs().sum() / merged.height}
    good, bad = (merged.filter((pl.col("right") > 0.5) == kind)["score"] for kind in (True, False))
    if min(len(good), len(bad)) >= 10:
        found["sorted"] = mannwhitneyu(good, bad).statistic / len(good) / len(bad)
    return found


def judge_set(folder, family, sort, name):
    table = manifest.load(folder, family, sort, name)
    if sort == "distinct":
        first = table.where(np.arange(table.records.height) < FEW_ROWS)
        return {key: (clustered(part)["size"] == 1).mean() for key, part in (("apart", table), ("apart_200", first))}
    found = figures(table)
    if sort == "link":
        return {"stacked": found["f1"]}
    if table.judged is None and (table.entities >= 0).all():
        found["thinned"] = figures(table.thinned(THINNED_SHARE, np.random.default_rng(1)))["f1"]
    return found


def join_figures(task, as_lookup=False):
    """An ambiguous row counts as half an answer, right or wrong."""
    listed = task.listed.with_row_index("listed row")
    if as_lookup:
        found = strsim.Lookup(listed, task.listed.columns, workers=1).match_many(task.asked)
    else:
        found = (result := strsim.join(task.asked, listed, task.listed.columns, workers=1)).table
    found = found.with_row_index("asked row").drop_nulls("listed row")
    right = np.isin(
        pair_codes(found["asked row"].to_numpy(), found["listed row"].to_numpy()), pair_codes(*task.truth.T)
    )
    counted = np.where(found["match_status"] == "ambiguous", 0.5, 1)
    scores = pl.DataFrame({"score": found["score"], "right": right * 1.0, "size": np.full(len(right), 2)})
    missed = len(np.setdiff1d(task.truth[:, 0], found["asked row"]))
    estimates = {} if as_lookup else _estimates(result, int((~right).sum()), missed)
    return _f1(counted @ right, counted.sum(), len(task.truth)) | calibration(scores) | estimates


def judge_join(folder, family, name):
    task = manifest.load_task(folder, family, name)
    halved = join_figures(task.without_partners(0.5, np.random.default_rng(1)))["f1"]
    return join_figures(task) | {"halved": halved, "lookup": join_figures(task, as_lookup=True)["f1"]}


def _judged(folder, weights, entry):
    networks.trial_weights.set(weights)
    family, sort, name = entry
    found = judge_join(folder, family, name) if sort == "link" else {}
    return found if name.startswith("lookup-") else found | judge_set(folder, *entry)


def judge(folder, weights, without, pool):
    """Prints the figures of the sets that no fit uses, and of the families that this fit left out."""
    unseen = [(None, path.parent.name, path.stem) for path in sorted(folder.glob("unseen/*/*"))]
    left_out = [entry for entry in manifest.SETS if entry[0] in without]
    for title, own, entries in (("unseen", folder / "unseen", unseen), ("left out", folder, left_out)):
        found = dict(zip(entries, pool.map(partial(_judged, own, weights), entries), strict=True))
        for sort in sorted({sort for _, sort, _ in entries}):
            report(f"{title}: {sort}", {entry[2]: figures for entry, figures in found.items() if entry[1] == sort})


def report(title, sets):
    print(title)
    mean = pl.DataFrame(list(sets.values()), infer_schema_length=None).mean().row(0, named=True)
    for name, figures in (sets | {"mean": mean}).items():
        print(f"  {name:24}", *(f"{key} {round(value, 3):g}" for key, value in figures.items()), flush=True)
