"""Fits the weights that `join` ships with. With --check, measures instead: each set by a fit that never saw it."""

import json
from collections import Counter
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize

from benchmarks import labelled, workload
from strsim.arrays import distinct
from strsim.matcher import linking, ranker
from strsim.matcher.clues import CONFLICT, COSINE, LIKENESS, clues
from strsim.matcher.edges import best_of_each
from strsim.matcher.prepare.fields import Cleaning
from strsim.matcher.prepare.records import keyed, prepare_sides, with_weights

SHARES_REMOVED = (0, 0.5, 0.85)
MOST_QUERIES = 1200
SAMPLED_PAIRS = 1500
HIDDEN, DECAY, PAIR_DECAY = 8, 3e-4, 5e-4
CREDIT = "Fitted by training/join.py on the labelled sets credited in docs/accuracy.md."


@dataclass
class Task:
    """One lookup, reduced to its candidates' clues and labels."""

    name: str
    removed: float
    left: np.ndarray
    right: np.ndarray
    clues: np.ndarray
    labels: np.ndarray
    own_rows: np.ndarray
    own_clues: np.ndarray
    targets: int
    true_pairs: int

    @property
    def family(self):
        return self.name.split("-")[0]


def lookups(data: Path):
    """The link sets, then the dedupe sets and invented tables with one row of each entity as the table to look in."""
    for folder in sorted((data / "link").iterdir()):
        yield folder.name, *labelled.link_set(folder)
    tables = {folder.name: labelled.dedupe_set(folder) for folder in sorted((data / "dedupe").iterdir())}
    for kind in ("names", "people"):
        entities, rows = zip(*workload.make_rows(kind, 4000, seed=7), strict=True)
        tables[f"invented-{kind}"] = pl.DataFrame(rows), list(entities)
    for name, (records, entities) in tables.items():
        table = records.with_columns(id=pl.int_range(pl.len()).cast(pl.String), entity=pl.Series(entities))
        table = table.filter(pl.col("entity").rank("dense") <= 2500)
        first = table["entity"].is_first_distinct()
        listed, asked = table.filter(first), table.filter(~first).head(MOST_QUERIES)
        truth = set(asked.join(listed, on="entity").select("id", "id_right").rows())
        yield name, asked.drop("entity"), listed.drop("entity"), truth


def task(name, removed, asked, listed, truth):
    listed, truth = labelled.without_partners(listed, truth, removed)
    sides = [side.drop("id").get_columns() for side in (asked, listed)]
    fields, forms = prepare_sides(sides, Cleaning())
    queries, records = (keyed(side, fields, Cleaning(), forms) for side in sides)
    targets = linking.AutoTargets(with_weights(records), queries)
    targets.learn_penalties(queries)
    near, _ = targets.nearest(queries, targets.asked)
    own = targets.own_nearest(distinct(near.right))
    key_of = [
        dict(zip(side["id"], part.of_row.tolist(), strict=True)) for side, part in ((asked, queries), (listed, records))
    ]
    true = {(key_of[0][a], key_of[1][b]) for a, b in truth}
    labels = np.array([pair in true for pair in zip(near.left.tolist(), near.right.tolist(), strict=True)])
    found = clues(targets.fields, targets.asked, targets.vectors, near.left, near.right)
    own_clues = clues(targets.fields, targets.vectors, targets.vectors, own.left, own.right)
    return Task(name, removed, near.left, near.right, found, labels, own.left, own_clues, len(records), len(true))


def fit(inputs, labels, weights, hidden=HIDDEN, decay=DECAY):
    width, weights = inputs.shape[1], weights / weights.sum()
    cuts = np.cumsum([width, width * hidden, hidden, hidden])
    middle = weights @ inputs
    inputs = inputs - middle

    def unpacked(flat):
        linear, inner, inner_bias, outer, bias = np.split(flat, cuts)
        return ranker.Network(linear, inner.reshape(width, hidden), inner_bias, outer, bias)

    def loss(flat):
        net = unpacked(flat)
        active = np.tanh(inputs @ net.inner + net.inner_bias)
        odds = inputs @ net.linear + active @ net.outer + net.bias
        error = (ranker.logistic(odds) - labels) * weights
        back = np.outer(error, net.outer) * (1 - active**2)
        slope = np.concatenate([error @ inputs, (inputs.T @ back).ravel(), back.sum(0), error @ active, [error.sum()]])
        penalty = decay * flat * np.r_[np.full(width, 0.2), np.ones(len(flat) - width - 1), 0]
        return weights @ (np.logaddexp(0, odds) - labels * odds) + penalty @ flat / 2, slope + penalty

    start = np.random.default_rng(0).normal(0, 0.3, cuts[-1] + 1)
    net = unpacked(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x)
    return net._replace(inner_bias=net.inner_bias - middle @ net.inner, bias=net.bias - middle @ net.linear)


def fit_tasks(tasks, examples, **options):
    """Each family counts by the root of its number of sets. Plain mismatches are sampled thinly, and weighed up."""
    rng, sizes, parts = np.random.default_rng(0), Counter(each.family for each in tasks), []
    for each, (inputs, labels, hardness) in zip(tasks, examples, strict=True):
        odds = np.where(labels, 1, hardness.clip(0.02, 1))
        odds *= min(1, SAMPLED_PAIRS / odds.sum())
        kept = rng.random(len(labels)) < odds
        rows = len(np.unique(each.left)) + 100
        parts.append((inputs[kept], labels[kept], 1 / odds[kept] / rows / sizes[each.family] ** 0.5))
    return fit(*(np.concatenate(part).astype(float) for part in zip(*parts, strict=True)), **options)


def candidates(each, pair):
    strengths = pair(each.clues)
    kept = best_of_each(each.left, each.right, strengths, linking.KEPT_CANDIDATES)
    nearest = np.full(each.targets, ranker.NO_RIVAL)
    np.maximum.at(nearest, each.own_rows, pair(each.own_clues))
    left, right, found = each.left[kept], each.right[kept], each.clues[kept]
    return linking.Candidates(
        left, right, strengths[kept], nearest[right], found[:, LIKENESS], found[:, CONFLICT], found[:, COSINE]
    ), each.labels[kept]


def fit_all(tasks):
    whole = [each for each in tasks if each.removed < 0.6]
    pair = fit_tasks(whole, [(each.clues, each.labels, 2 * each.clues[:, 2] ** 2) for each in whole], decay=PAIR_DECAY)
    found = [candidates(each, pair) for each in tasks]
    own = [ranker.own_context(c.left, c.strengths, c.neighbours, c.likeness, c.cosines) for c, _ in found]
    leading = [(inputs[:, 2] + 1.05) / 2 for inputs in own]
    row = fit_tasks(tasks, list(zip(own, (labels for _, labels in found), leading, strict=True)))
    both = [
        np.hstack([inputs, ranker.table_context(c.left, c.right, c.strengths, ranker.logistic(row(inputs)), False)])
        for inputs, (c, _) in zip(own, found, strict=True)
    ]
    table = fit_tasks(tasks, list(zip(both, (labels for _, labels in found), leading, strict=True)))
    return {"pair": pair, "row": row, "table": table}


def f1(each, networks, threshold=linking.THRESHOLD):
    ranker.network = networks.__getitem__
    found, labels = candidates(each, networks["pair"])
    chances = linking.chances(found, each.targets, together=True)
    best = best_of_each(found.left, found.right, chances, 1)
    accepted = best[chances[best] >= threshold]
    return 2 * labels[accepted].sum() / (len(accepted) + each.true_pairs)


def check(tasks):
    """AutoFJ's tasks are left out five at a time, and every other set on its own."""
    names = list(dict.fromkeys(each.name for each in tasks))
    autofj = [name for name in names if name.startswith("autofj")]
    for fold in [
        autofj[::2],
        autofj[1::2],
        *([name] for name in names if name not in autofj and "invented" not in name),
    ]:
        networks = fit_all([each for each in tasks if each.name not in fold])
        for name in fold:
            print(f"{name:28}", *(f"{f1(each, networks):.3f}" for each in tasks if each.name == name), flush=True)


def main():
    parser = labelled.data_parser(__doc__)
    parser.add_argument("--check", action="store_true", help="print F1 with none, half and 85%% of partners removed")
    arguments = parser.parse_args()
    tasks = [task(name, share, *lookup) for name, *lookup in lookups(arguments.data) for share in SHARES_REMOVED]
    if arguments.check:
        return check(tasks)
    weights = {
        name: {part: values.round(4).tolist() for part, values in net._asdict().items()}
        for name, net in fit_all(tasks).items()
    }
    path = Path(str(files("strsim.matcher")), "join_weights.json")
    path.write_text(json.dumps({"about": CREDIT, **weights}) + "\n")
    return None


if __name__ == "__main__":
    main()
