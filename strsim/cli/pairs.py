"""`strsim pairs`."""

from typing import TYPE_CHECKING, Any

import click

from strsim.cli import console
from strsim.cli.options import PATH, Sectioned, flags, flags_named, in_section
from strsim.cli.reading import Reading, reading_options, right_options
from strsim.cli.writing import Writing, writing_options
from strsim.errors import OptionError
from strsim.records.inputs.options import OUTPUT, PAIRS_DEFAULTS, PairsOptions
from strsim.wording import counted, listed

if TYPE_CHECKING:
    import polars as pl

    from strsim.core.criterion import Criterion
    from strsim.files.tables.loaded import Loaded


@click.command("pairs", cls=Sectioned, first=["output", "columns", "measure", "threshold", "max_distance"])
@click.argument("file", type=PATH)
@click.argument("other", type=PATH, required=False)
@flags_named("columns", "exclude", "id")
@flags(PairsOptions, **PAIRS_DEFAULTS)
@in_section(OUTPUT, click.option("--stream", is_flag=True, help="Write pairs unsorted, as found, to save memory."))
@right_options
@reading_options
@writing_options
def pairs_command(
    file: str,
    other: str | None,
    columns: tuple[str, ...],
    exclude: tuple[str, ...],
    id: str | None,
    stream: bool,
    reading: Reading,
    writing: Writing,
    **options: Any,
) -> None:
    """List every pair of values within a threshold.

    Looks within FILE, or between FILE and OTHER. No pair is missed. Rows count from 1.

    \b
    Example:
      strsim pairs customers.csv -c name -m ratio -t 0.9
    """
    import polars as pl

    from strsim.files.sources import naming
    from strsim.files.tables.writer import STREAMED, format_of
    from strsim.matcher.prepare.keys import joined
    from strsim.records.inputs.spec import criterion_of
    from strsim.records.inputs.values import implied_kind, shown
    from strsim.records.pairs.job import Pairing
    from strsim.runtime.dask import running_on
    from strsim.text.column_names import find_column

    writing.check([file, other])
    if stream and writing.to_file and (writing.output_table or format_of(str(writing.output)) not in STREAMED):
        raise OptionError("--stream writes .csv, .tsv or .jsonl; the other formats hold all their rows in memory")
    paths = [file] if other is None else [file, other]
    loaded = [own.load([path], columns) for path, own in zip(paths, (reading, reading.right), strict=False)]
    with naming(file):
        kind = implied_kind(options["as_"], options["measure"], loaded[0].table, columns)
    criterion = criterion_of(options, kind)
    sides, ids = [], []
    for path, source in zip(paths, loaded, strict=True):
        with naming(path):
            sides.append(_compared(source, columns, exclude, id, criterion))
            if name := id or ("id" if source.sequences else None):
                ids.append(source.table.get_column(find_column(name, source.table.columns)))
    values = [joined([shown(column).replace("", None) for column in side]) for side in sides]

    def as_rows(found: pl.DataFrame) -> pl.DataFrame:
        left, right = found["left"], found["right"]
        added = {"left_row": left + 1, "right_row": right + 1}
        added |= {"left_value": values[0].gather(left), "right_value": values[-1].gather(right)}
        names = {"left_id": ids[0].gather(left), "right_id": ids[-1].gather(right)} if len(ids) == len(sides) else {}
        return pl.DataFrame(added).hstack(found.drop("left", "right")).with_columns(**names)

    with running_on(options["executor"]):
        pairing = Pairing(sides, criterion, options)
        if stream:
            count = writing.write_parts(map(as_rows, pairing.stream()), as_rows(pairing.nothing()), loaded[0].dialect)
        else:
            writing.write(found := as_rows(pairing.table()), loaded[0].dialect)
            count = found.height
    console.say(f"{counted(count, 'pair')} among {' and '.join(counted(len(side), 'row') for side in values)}")


def _compared(
    source: "Loaded", columns: tuple[str, ...], exclude: tuple[str, ...], id: str | None, criterion: "Criterion"
) -> "list[pl.Series]":
    from strsim.records.inputs.columns import compared_columns
    from strsim.records.inputs.values import measured_columns

    kind, table = criterion.measure.kind, source.table
    names = compared_columns(table, columns or ("sequence",) * source.sequences, exclude, id, kind)
    if len(names) > 1 and not (columns or exclude) and kind != "vectors":
        raise OptionError(f"say which column to compare with -c; choose from {listed(names)}")
    return measured_columns([table.get_column(name) for name in names], criterion)
