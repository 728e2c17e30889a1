"""Three typical scripts beside their ports from docs/switching.md: the time, and F1 against the labels."""

import time

import pandas as pd
from rapidfuzz import process, utils
from string_grouper import group_similar_strings

import strsim
from benchmarks.labelled import data_parser


def extract_one_loop(queries, choices):
    cleaned = [utils.default_process(choice) for choice in choices]
    found = []
    for query in queries:
        best = process.extractOne(utils.default_process(query), cleaned, score_cutoff=90)
        found.append(choices[best[2]] if best else None)
    return found


def extract_one_loop_ported(queries, choices):
    return strsim.join(queries, choices).table["value_right"].to_list()


def merge_on_names(left, right):
    names = right["name"].tolist()
    best = left["name"].map(
        lambda name: process.extractOne(name, names, processor=utils.default_process, score_cutoff=90)
    )
    left = left.assign(key=best.map(lambda found: found and found[0]))
    return left.merge(right, how="left", left_on="key", right_on="name", suffixes=("", "_right"))


def merge_on_names_ported(left, right):
    return strsim.join(left, right, on="name").table


def grouping(table):
    groups = group_similar_strings(table["name"].fillna(""), ignore_index=True)
    return table.assign(cluster_id=groups)


def grouping_ported(table):
    return strsim.dedupe(table, "name").table


def named(path):
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    return table.iloc[:, :2].set_axis(["id", "name"], axis=1)


def link_f1(pairs, folder):
    found, truth = (
        {pair for pair in pairs if isinstance(pair[1], str)},
        set(map(tuple, named(folder / "truth.csv").values)),
    )
    return 2 * len(found & truth) / (len(found) + len(truth))


def main():
    data = data_parser(__doc__).parse_args().data
    cities, companies, groups = data / "link/lookup-cities", data / "link/company-names", data / "dedupe/affiliations"
    (asked, listed), (left, right) = (
        (named(own / "left.csv"), named(own / "right.csv")) for own in (cities, companies)
    )
    ids = dict(zip(listed["name"], listed["id"], strict=True))
    jobs = [
        (
            extract_one_loop,
            extract_one_loop_ported,
            (asked["name"].tolist(), listed["name"].tolist()),
            lambda found: link_f1(zip(asked["id"], map(ids.get, found), strict=True), cities),
        ),
        (
            merge_on_names,
            merge_on_names_ported,
            (left, right),
            lambda found: link_f1(zip(found["id"], found["id_right"], strict=True), companies),
        ),
        (
            grouping,
            grouping_ported,
            (named(groups / "records.csv"),),
            lambda found: strsim.evaluate(found, groups / "truth.csv").metrics["f1"],
        ),
    ]
    for *scripts, given, judge in jobs:
        for script in scripts:
            script(*(own[:300] for own in given))  # imports and loading are left out for both
            started = time.perf_counter()
            found = script(*given)
            print(f"{script.__name__:24} {time.perf_counter() - started:7.2f} s  F1 {judge(found):.3f}", flush=True)


if __name__ == "__main__":
    main()
