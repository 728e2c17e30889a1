"""Fits the chance that an unknown word is a typo, on right prose in which real misspellings are planted."""

import random
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit

import strsim
from benchmarks.labelled import data_parser
from benchmarks.writing import misspellings, planted
from strsim.files.hunspell import installed
from strsim.files.prose.markups import prose_of
from strsim.files.prose.projects import prose_files
from strsim.files.prose.text_files import TextFile
from strsim.spelling import proofreading, typos

SETS = ("wikipedia", "codespell-a", "norvig")
PIECE = 60_000  # characters that are checked together, as a chapter would be
RIGHT_WORD_WEIGHT, SHRINKAGE = 4.0, 4.0
WORDS_PER_TYPO, UNITS, NETWORKS = 120, 8, 4


def examples(words, pieces, data):
    rng, supply = random.Random(0), misspellings(data, SETS, held_out=False)
    for piece in pieces:
        if piece.strip():
            # Long words are misspelt more often.
            text, meant = planted(
                piece,
                None,
                {word: [*own] for word, own in supply.items() if rng.random() < len(word) ** 2 / 80},
                rng,
                WORDS_PER_TYPO,
            )
            unknown = words._unknown([(text, prose_of(text, None))], 1)
            # Only words that no rule protects are learnt from.
            exposed = (
                proofreading.judged(unknown, "en", np.ones(unknown.features.height)).drop_nulls("fix")["word"].implode()
            )
            rows = unknown.words.head(unknown.features.height)
            labels = pl.Series(
                [meant.get(word) == own for word, own in rows.select("word", "suggestion").rows()], dtype=pl.Boolean
            )
            yield unknown.features.with_columns(label=labels).filter(rows["word"].is_in(exposed))


def fit(table):
    """Several networks from different starts, averaged into one."""
    raw, labels = table.drop("label").to_numpy(), table["label"].to_numpy()
    means, scales, width = raw.mean(axis=0), raw.std(axis=0) + 1e-6, raw.shape[1]
    # The sets list each misspelling once, though the ones that wordfreq has seen are made far more often.
    inputs, counts = (raw - means) / scales, np.where(labels, 0.6 + table["use"].to_numpy() ** 3 / 3, RIGHT_WORD_WEIGHT)

    def unpacked(flat):
        hidden, *rest = np.split(flat, np.cumsum([width * UNITS, UNITS, UNITS, width]))
        return hidden.reshape(width, UNITS), *rest

    def loss(flat):
        hidden, biases, output, linear, bias = unpacked(flat)
        units = np.tanh(inputs @ hidden + biases)
        odds = units @ output + inputs @ linear + bias
        errors = counts * (expit(odds) - labels)
        inner = errors[:, None] * output * (1 - units**2)
        slopes = (inputs.T @ inner).ravel(), inner.sum(axis=0), errors @ units, errors @ inputs, [errors.sum()]
        total = counts @ (np.logaddexp(0, odds) - labels * odds) + SHRINKAGE * flat @ flat
        return total, np.concatenate(slopes) + 2 * SHRINKAGE * flat

    starts = np.random.default_rng(0).normal(0, 0.2, (NETWORKS, (width + 2) * UNITS + width + 1))
    fits = (
        unpacked(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 400}).x) for start in starts
    )
    hidden, biases, output, linear, bias = zip(*fits, strict=True)
    print(f"{labels.sum():,} typos and {(~labels).sum():,} other words")
    weights = {"means": means, "scales": scales, "hidden": np.hstack(hidden), "biases": np.hstack(biases)}
    return weights | {"output": np.hstack(output) / NETWORKS, "linear": np.mean(linear, axis=0), "bias": np.mean(bias)}


def main():
    parser = data_parser(__doc__)
    parser.add_argument("prose", nargs="+", help="files and folders of well-edited English")
    options = parser.parse_args()
    files = [TextFile.read(path, None) for path in prose_files(options.prose)]
    texts = [prose_of(file.text, file.markup).text for file in files]
    pieces = [text[start : start + PIECE] for text in texts for start in range(0, len(text), PIECE)]
    lists = installed("en_US"), options.data / "spelling" / "words-en.txt"
    table = pl.concat(part for path in lists for part in examples(strsim.WordList.read(path), pieces, options.data))
    np.savez_compressed(Path(typos.__file__).with_name("typos.npz"), **fit(table))


if __name__ == "__main__":
    main()
