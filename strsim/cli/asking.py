"""`--interactive`: asks what to do with each unknown word."""

import json
import sys

import polars as pl

from strsim.cli import console
from strsim.files.prose.text_files import TextFile

AROUND = 50  # characters shown on each side of a word
HELP = (
    "a number, or =TEXT to replace; a to accept the word always; i to ignore it in this run; Enter to skip; q to stop"
)


def ask(found: pl.DataFrame, files: list[TextFile]) -> tuple[pl.DataFrame, list[str]]:
    """The words with each `fix` as answered, and those to accept. Nothing is changed without an answer."""
    fixes: list[str | None] = [None] * found.height
    settled: dict[str, str] = {}
    for row, use in enumerate(found.iter_rows(named=True)):
        file, word = files[use["text"]], use["word"]
        if use["entry"] in settled or file.original is None:
            continue
        choices = {str(number): meant for number, meant in enumerate(use["suggestions"], 1)}
        before = file.text[max(use["start"] - min(AROUND, use["column"] - 1), 0) : use["start"]]
        after = "".join(file.text[use["stop"] : use["stop"] + AROUND].splitlines()[:1])
        console.insist(f"{file.path}:{use['line']}:{use['column']}: {before.lstrip()}[{word}]{after}")
        console.insist("  " + "  ".join(f"{number} {meant}" for number, meant in choices.items()))
        answer = _answer(choices)
        if answer == "q":
            break
        if answer in ("a", "i"):
            settled[use["entry"]] = answer
        if answer == "1" and " " in word:  # a doubled word, whose line break stays
            fixes[row] = use["first"]
        elif new := choices.get(answer) or answer[1:]:
            fixes[row] = json.dumps(new, ensure_ascii=False)[1:-1] if file.markup == "notebook" else new
    found = found.with_columns(fix=pl.Series(fixes, dtype=pl.String))
    accepted = [word for word, answer in settled.items() if answer == "a"]
    return found.filter(~pl.col("entry").is_in(accepted) | pl.col("fix").is_not_null()), accepted


def _answer(choices: dict[str, str]) -> str:
    while True:
        print("[number, =TEXT, a, i, Enter, q, ?] ", end="", file=sys.stderr, flush=True)
        answer = (sys.stdin.readline() or "q").strip()
        if answer in (*choices, "a", "i", "q", "") or (answer.startswith("=") and answer[1:]):
            return answer
        console.insist(HELP)
