"""PAN's passage-level score (Potthast, Stein, Barron-Cedeno and Rosso, COLING 2010).

A passage is (suspect, source, suspect start, suspect end, source start, source end).
"""

import math
from collections import defaultdict
from statistics import fmean


def _coverage(passages, others):
    """For each passage: the share of its characters that overlapping others cover, and how many those are."""
    by_pair = defaultdict(list)
    for other in others:
        by_pair[other[:2]].append(other)
    for own in passages:
        sides = [(at, set(range(own[at], own[at + 1]))) for at in (2, 4)]
        hits = [o for o in by_pair[own[:2]] if all(max(o[at], own[at]) < min(o[at + 1], own[at + 1]) for at in (2, 4))]
        missed = sum(len(places.difference(*(range(hit[at], hit[at + 1]) for hit in hits))) for at, places in sides)
        yield 1 - missed / sum(len(places) for _, places in sides), len(hits)


def plagdet(truth, found):
    cases = list(_coverage(truth, found))
    recall, precision = fmean(share for share, _ in cases), fmean(share for share, _ in _coverage(found, truth))
    granularity = fmean(hits for _, hits in cases if hits)
    return 2 * precision * recall / (precision + recall) / math.log2(1 + granularity)
