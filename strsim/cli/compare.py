"""`strsim compare`."""

from typing import Any

import click

from strsim.cli import console
from strsim.cli.options import flags_named
from strsim.cli.reading import encoding_option, read_plain_text
from strsim.cli.terminal import drawn_edits
from strsim.cli.writing import Writing, standard_output, writing_options
from strsim.errors import InputError, LimitError, OptionError
from strsim.wording import counted


class _Compare(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A vector such as -1,2 is no option. It is hidden behind a NUL, which no real argument can hold."""
        return super().parse_args(ctx, [_hidden(arg, before) for before, arg in zip(["", *args], args, strict=False)])


def _hidden(argument: str, before: str) -> str:
    is_number = argument[:1] == "-" and (argument[1:2].isdigit() or argument[1:2] == ".")
    return "\0" + argument if is_number and before not in ("--center", "--p", "--ngram", "--weights") else argument


@click.command("compare", cls=_Compare)
@click.argument("a")
@click.argument("b")
@click.option("-m", "--measure", metavar="NAME", help="Only this measure.  [default: all]")
@flags_named("as_", "ngram", "weights", "p", "center", "normalize", normalize="none")
@click.option("--files", is_flag=True, help="A and B are files that hold the values.")
@encoding_option
@click.option("--align", is_flag=True, help="Draw the edits that turn A into B.")
@writing_options
def compare_command(
    a: str,
    b: str,
    measure: str | None,
    as_: str | None,
    normalize: str,
    files: bool,
    encoding: str | None,
    align: bool,
    writing: Writing,
    **settings: Any,
) -> None:
    """Show how alike two values are, by each measure.

    Vectors and sets are typed as 1,2,3, and molecules as SMILES.

    \b
    Example:
      strsim compare kitten sitting
      strsim compare --files said.txt heard.txt --as words -m error-rate
    """
    import polars as pl

    from strsim.core import edit
    from strsim.core.definition import Options
    from strsim.core.registry import MEASURES, find_measure, parsed

    typed = [value.removeprefix("\0") for value in (a, b)]
    writing.check(typed if files else [])
    chosen = [find_measure(measure, as_)] if measure else list(MEASURES[as_ or "text"].values())
    if measure and measure.strip().lower() == "ratio" and chosen[0].name != "ratio":
        raise OptionError(f"ratio is a measure on text or words, not on {as_}")
    if (
        as_ is None
        and chosen[0].kind == "text"
        and chosen[0].name in MEASURES["vectors"]
        and all("," in v for v in typed)
    ):
        console.say("compared as text; for lists of numbers give --as vectors")
    kind, options = chosen[0].kind, Options.parse(**settings)
    first, second = (parsed(value, kind) for value in _values(typed, files, encoding, normalize, kind))
    if align and (kind not in ("text", "words") or writing.to_file):
        raise OptionError("--align draws text or words, on stdout")
    if align or (measure and chosen[0].name == "error-rate"):
        steps = edit.align(first, second)
        sizes = [
            sum(max(len(s.old), len(s.new)) for s in steps if s.edit == tag) for tag in ("replace", "insert", "delete")
        ]
        counts = ", ".join(map(counted, sizes, ("substitution", "insertion", "deletion")))
        console.say(f"{counts}, against {counted(len(first), 'word' if kind == 'words' else 'character')}")
    if align:
        with standard_output() as out:
            out.write(drawn_edits(steps, " " if kind == "words" else "").encode())
        return
    rows, errors = [], []
    for entry in chosen:
        try:
            figures = entry.compare(first, second, options)
            rows.append((entry.name, *(None if figure is None else f"{figure + 0:.10g}" for figure in figures)))
        except InputError as error:
            errors.append(error)
            rows.append((entry.name, None, None))
    if len(errors) == len(chosen):
        raise errors[0]
    console.say(*dict.fromkeys(map(str, errors)))
    writing.write(pl.DataFrame(rows, dict.fromkeys(["measure", "distance", "similarity"], pl.String), orient="row"))


def _values(typed: list[str], files: bool, encoding: str | None, normalize: str, kind: str) -> list[str]:
    from strsim import limits
    from strsim.records.inputs.tables import as_column
    from strsim.text import normalizing

    if files:  # how lines end, and whether the last one does, is no part of the value
        typed = ["\n".join(read_plain_text(path, encoding).splitlines()).rstrip("\n") for path in typed]
    longest = max(len(value.split()) if kind == "words" else len(value) for value in typed)
    if kind in ("text", "words") and longest > limits.LONGEST_COMPARED_VALUE:
        raise LimitError(f"a value is over {limits.LONGEST_COMPARED_VALUE:,} long, the limit; try strsim docs")
    if kind == "sets":
        return [",".join(normalizing.normalize(as_column(value.split(",")), normalize)) for value in typed]
    return normalizing.normalize(as_column(typed), normalize if kind in ("text", "words") else "none").to_list()
