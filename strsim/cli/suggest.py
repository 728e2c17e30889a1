"""`strsim suggest`."""

import os
import stat
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from strsim.cli import console
from strsim.cli.options import PATH, workers_option
from strsim.cli.reading import Reading, read_plain_text, reading_options
from strsim.cli.writing import Writing, standard_output, writing_options
from strsim.errors import OptionError
from strsim.wording import counted

if TYPE_CHECKING:
    from strsim.spelling.word_list import WordList

FOUND_UNKNOWN = 1


@click.command("suggest")
@click.argument("queries", nargs=-1, metavar="[WORD]...")
@click.option(
    "-w", "--words", "lists", multiple=True, type=PATH, metavar="FILE", help="A word list.  [default: the system's]"
)
@click.option("-c", "--columns", "column", metavar="COLUMN", help="The column of a table that holds the words.")
@click.option("--no-counts", is_flag=True, help="A number that ends a line is part of the entry.")
@click.option("--top", type=int, default=5, show_default=True, metavar="N", help="Suggestions to list for each word.")
@click.option("-m", "--measure", metavar="NAME", help="Rank by this measure alone.")
@click.option("--max-distance", type=float, metavar="N", help="The greatest distance that is a match.")
@click.option("--text", type=PATH, metavar="FILE", help="List the unknown words of running text.")
@click.option("--check", is_flag=True, help="Exit with 1 if any word is unknown.")
@click.option("--fix", is_flag=True, help="Print the text with the confident corrections made.")
@workers_option
@reading_options
@writing_options
def suggest_command(
    queries: tuple[str, ...],
    lists: tuple[str, ...],
    column: str | None,
    no_counts: bool,
    top: int,
    text: str | None,
    check: bool,
    fix: bool,
    reading: Reading,
    writing: Writing,
    **options: Any,
) -> int:
    """Suggest what each WORD was meant to be, from a word list.

    With no WORD, reads one a line from stdin, and answers each line as it comes.

    \b
    Example:
      strsim suggest -w words.txt recieve
      strsim suggest -w words.txt --text letter.txt --fix
    """
    from strsim.files.word_lists import read_word_list, system_word_list
    from strsim.spelling.word_list import WordList

    if (fix and not text) or (text and queries):
        raise OptionError("give words or --text FILE, not both" if text else "--fix needs --text FILE")
    if writing.in_place and not fix:
        raise OptionError("--in-place writes corrections over the text, so it needs --fix")
    if not lists:
        lists = (system_word_list(),)
        console.say(f"using the word list {lists[0]}")
    writing.check([text or (None if queries else "-"), *lists], is_table=not fix)
    loaded = [read_word_list(path, column, counts=not no_counts, options=reading.options()) for path in lists]
    console.say(*(note for listed in loaded for note in listed.notes))
    words = WordList(loaded.pop(0), **options)
    while loaded:
        words.add(loaded.pop(0))
    if text:
        unknown = _fix(words, text, reading, writing) if fix else _list_unknown(words, text, top, reading, writing)
    else:
        unknown = _answer(words, iter([list(queries)]) if queries else _batches(reading.encoding), top, writing)
    return FOUND_UNKNOWN if check and unknown else 0


def _batches(encoding: str | None) -> Iterator[list[str]]:
    from strsim.files.sources import STDIN, arriving_text

    is_file = sys.stdin is sys.__stdin__ and stat.S_ISREG(os.fstat(0).st_mode)
    for text in [read_plain_text(STDIN, encoding)] if is_file else arriving_text(encoding):
        yield [query for line in text.splitlines() if (query := line.strip())]


def _answer(words: "WordList", batches: Iterator[list[str]], top: int, writing: Writing) -> int:
    unknown = 0

    def answered(queries: list[str]) -> Any:
        nonlocal unknown
        table = words.suggest_many(queries, top)
        unknown += len(queries) - int((table["status"] == "known").sum())
        return table

    empty = answered([])  # builds the index before the first line arrives
    writing.write_parts(map(answered, batches), empty)
    return unknown


def _list_unknown(words: "WordList", path: str, top: int, reading: Reading, writing: Writing) -> int:
    found = words.check(read_plain_text(path, reading.encoding), top)
    writing.write(found.with_columns(found["suggestions"].list.join("; ")))
    console.say(counted(found.height, "unknown word"))
    return found.height


def _fix(words: "WordList", path: str, reading: Reading, writing: Writing) -> int:
    from strsim.files.atomic import replacing
    from strsim.files.sources import decode, encoded_like, naming, read_bytes

    with naming(path):
        data = read_bytes(path)
        decoded = decode(data, reading.encoding)
        if decoded.doubt:
            console.warn(f"{path}: {decoded.doubt}")
        text, fixed, left = words._fixed(decoded.text)
        data = encoded_like(text, data, decoded.encoding)
    if sys.stdout.isatty() and not writing.to_file:
        data = "".join(console.printable(line.expandtabs()) + "\n" for line in text.splitlines()).encode()
    with replacing(str(writing.output)) if writing.to_file else standard_output() as out:
        out.write(data)
    if writing.to_file:
        console.say(f"wrote the text to {writing.output}")
    console.say(f"corrected {counted(fixed, 'word')}, and left {counted(left, 'unknown word')} in doubt")
    return fixed + left
