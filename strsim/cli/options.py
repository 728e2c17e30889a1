"""Options that mean the same thing in every command."""

import dataclasses
import os
import sys
from collections.abc import Callable
from functools import reduce, wraps
from typing import Any, TypeAlias

import click

Command: TypeAlias = Callable[..., Any]
Decorator: TypeAlias = Callable[[Command], Command]

PATH = click.Path(readable=False)  # only so that shells complete it; the readers have the better messages


def stacked(*options: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def bundled(name: str, kind: Any, *options: Decorator) -> Decorator:
    """Hand a command several options as one dataclass."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathering(**given: Any) -> Any:
            fields = {field.name: given.pop(field.name) for field in dataclasses.fields(kind) if field.name in given}
            return command(**given, **{name: kind(**fields)})

        return stacked(*options)(gathering)

    return decorate


def comma_list(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str] | None:
    return [word for value in values for word in value.split(",")] if values else None


def _limit_libraries(_: click.Context, __: click.Parameter, workers: int | None) -> int | None:
    """Polars and the matrix library have threads of their own, and read these as they load."""
    if workers is not None and workers > 0 and "numpy" not in sys.modules:
        os.environ.update(dict.fromkeys(("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"), str(workers)))
    return workers


def _connect(context: click.Context, _: click.Parameter, address: str | None) -> Any:
    from strsim.runtime.dask import connected

    return context.with_resource(connected(None if context.resilient_parsing else address))


columns_option = click.option(
    "-c", "--columns", multiple=True, metavar="A,B", help="Columns to compare, by name or number."
)
column_options = stacked(
    columns_option,
    click.option("--exclude", multiple=True, metavar="A,B", help="Columns not to compare."),
    click.option("--id", metavar="COLUMN", help="The column that names rows. It is never compared."),
)
kind_option = click.option(
    "--as", "as_", type=click.Choice(["text", "words", "sets", "vectors", "molecules"]), help="What the values are."
)
measure_options = stacked(
    kind_option,
    click.option("--ngram", type=int, default=2, show_default=True, metavar="N", help="Characters in a gram."),
    click.option("--weights", metavar="I,D,S", help="Costs for weighted-levenshtein.  [default: 1,1,2]"),
    click.option("--p", type=float, default=2, metavar="P", help="The power for minkowski, or inf.  [default: 2]"),
    click.option("--center", type=float, metavar="N", help="What adjusted-cosine subtracts.  [default: the mean]"),
)
scheduler_option = click.option(
    "--scheduler", "executor", callback=_connect, metavar="ADDRESS", help="Run on the Dask cluster at this address."
)
report_option = click.option("--report", type=PATH, metavar="FILE", help="Write an HTML report that works offline.")
workers_option = click.option(
    "-j", "--workers", type=int, callback=_limit_libraries, metavar="N", help="Threads to use.  [default: every core]"
)


def normalize_option(default: str) -> Decorator:
    return click.option(
        "--normalize",
        type=click.Choice(["none", "standard"]),
        default=default,
        show_default=True,
        help="Ignore case, accents, spacing and punctuation when comparing.",
    )


auto_options = stacked(
    click.option("--strict", is_flag=True, help="Lean towards fewer, surer matches."),
    click.option("--loose", is_flag=True, help="Lean towards missing fewer."),
    click.option(
        "--synonyms", type=PATH, metavar="FILE", help="A table of words that mean the same, with the columns from,to."
    ),
    click.option("--ignore-words", multiple=True, callback=comma_list, metavar="A,B", help="Words that mean nothing."),
    click.option("--exact", multiple=True, metavar="A,B", help="Columns that must agree, unless blank."),
    click.option("--same", multiple=True, metavar="A,B", help="Columns in which an equal value is a match."),
    click.option(
        "--within", multiple=True, metavar="COLUMN=3d", help="How close dates or numbers must be: 3d, 1 or 2%."
    ),
    click.option("--ignore-pattern", multiple=True, metavar="REGEX", help="Text that means nothing, such as '\\d+$'."),
    click.option("--kind", multiple=True, metavar="COLUMN=KIND", help="Such as person, address, phone, date or code."),
)


def match_options(measure: str, normalize: str) -> Decorator:
    return stacked(
        click.option("-m", "--measure", default=measure, show_default=True, metavar="NAME", help="How to compare."),
        click.option("-t", "--threshold", type=float, metavar="0..1", help="The least score that is a match."),
        click.option("--max-distance", type=float, metavar="N", help="The greatest distance that is a match."),
        measure_options,
        normalize_option(normalize),
        click.option("--missing", multiple=True, callback=comma_list, metavar="A,B", help="Values that mean nothing."),
        workers_option,
    )


dedupe_options = stacked(
    click.option(
        "--keep", default="all", show_default=True, metavar="ROWS", help="all, canonical, duplicates or merged."
    ),
    click.option(
        "--prefer",
        default="commonest",
        show_default=True,
        metavar="ROW",
        help="The row that survives: commonest, first, last, longest, complete, max:COLUMN or min:COLUMN.",
    ),
    click.option("--mapping", type=PATH, metavar="FILE", help="A table of value,canonical_value to apply."),
    click.option("--save-mapping", type=PATH, metavar="FILE", help="For one column: save each value and its spelling."),
)
join_options = stacked(
    click.option("--left-on", multiple=True, metavar="A,B", help="Columns of LEFT to compare."),
    click.option("--right-on", multiple=True, metavar="A,B", help="The columns of RIGHT that they meet."),
    click.option("--how", default="left", show_default=True, metavar="ROWS", help="left, inner, anti or full."),
    click.option("--one-to-one", is_flag=True, help="Use each row of RIGHT at most once."),
)
