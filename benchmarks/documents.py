"""`docs` on all of pan13-train beside copydetect, and on growing amounts of unrelated text.

copydetect is timed on a sample, from which its fingerprinting is scaled by documents and its comparing by pairs.
Its filter for source code is off, because on prose it leaves nothing to compare.
The unrelated text is drawn from the corpus's pairs of neighbouring words, so it has common phrases but no copies.
"""

import random
import tempfile
from collections import defaultdict
from itertools import chain, pairwise
from pathlib import Path

from copydetect import CodeFingerprint, CopyDetector

from benchmarks.labelled import data_parser
from benchmarks.timing import STRSIM, fastest, process

SAMPLE, WORDS_EACH = 100, 1200


def copydetect_seconds(suspects, sources):
    rng = random.Random(0)
    samples = [rng.sample(paths, SAMPLE) for paths in (suspects, sources)]

    def run(suspects, sources):
        detector = CopyDetector(silent=True, disable_filtering=True)
        for paths, side in ((suspects, "test"), (sources, "ref")):
            for path in paths:
                detector.add_file(str(path), side)
        detector.run()

    whole, _ = fastest(lambda: run(*samples))
    reading, _ = fastest(lambda: [CodeFingerprint(str(path), 25, 1, filter=False) for path in chain(*samples)])
    by_documents, by_pairs = (len(suspects) + len(sources)) / (2 * SAMPLE), len(suspects) * len(sources) / SAMPLE**2
    return reading * by_documents + (whole - reading) * by_pairs


def write_unrelated(paths, count, folder):
    rng, following = random.Random(0), defaultdict(list)
    words = [word for path in paths for word in path.read_text(encoding="utf-8").split()]
    for word, after in pairwise([*words, words[0]]):
        following[word].append(after)
    for number in range(count):
        text = [rng.choice(words)]
        while len(text) < WORDS_EACH:  # a jump now and then, since a rare word has only one successor
            text.append(rng.choice(following[text[-1]] if rng.random() < 0.7 else words))
        Path(folder, f"{number}.txt").write_text(" ".join(text), encoding="utf-8")


def main():
    folder = data_parser(__doc__).parse_args().data / "documents" / "pan13-train"
    suspects, sources = (sorted((folder / side).iterdir()) for side in ("suspects", "sources"))
    ours = process(*STRSIM, "docs", folder / "suspects", "--against", folder / "sources", runs=3)
    theirs = copydetect_seconds(suspects, sources)
    print(f"pan13-train            {ours}  copydetect {theirs:.0f} s  {theirs / ours.seconds:.0f}x")
    for count in (1000, 10_000):
        with tempfile.TemporaryDirectory() as scratch:
            write_unrelated(suspects + sources, count, scratch)
            print(f"{count:6,} unrelated texts", process(*STRSIM, "docs", scratch, runs=2))
    for count in (200, 2000):
        with tempfile.TemporaryDirectory() as scratch:
            write_unrelated(suspects + sources, count, scratch)
            paragraph = " ".join(sources[0].read_text(encoding="utf-8").split()[:100])
            for path in Path(scratch).iterdir():
                path.write_text(f"{paragraph}\n{path.read_text(encoding='utf-8')}", encoding="utf-8")
            print(f"{count:6,} texts with one paragraph in common", process(*STRSIM, "docs", scratch))


if __name__ == "__main__":
    main()
