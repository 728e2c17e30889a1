"""`dedupe` and `join` from files to a folder on a cluster. Workers read and write; this process holds no cell."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from strsim.cli import console
from strsim.cli.writing import Writing
from strsim.errors import InputError
from strsim.files.addresses import engine_of
from strsim.files.tables.folders import MOST_ROWS_IN_FILE, Draft, cut, is_folder, replacing_folder, write_part
from strsim.files.tables.loaded import Loaded, ReadOptions
from strsim.files.tables.stored_files import StoredFiles
from strsim.records.inputs.parts import NeedsWholeTable, Part, PartsResult
from strsim.runtime.arrays import slices
from strsim.runtime.coordinator import coordinated
from strsim.runtime.dask import Cluster, running_on
from strsim.wording import counted

READ_BY_JOB = ("synonyms", "mapping", "decisions", "model", "previous")  # the options that name a file to read


class Jobs(NamedTuple):
    """Two ways from the tables and the options to a result. In the first, the first table is a stored one."""

    in_parts: Callable[[Sequence[Loaded], dict[str, Any], Cluster], PartsResult]
    whole: Callable[[Sequence[Loaded], dict[str, Any]], Any]


@dataclass(frozen=True)
class Source:
    """The files of one table."""

    names: Sequence[str]  # as they were typed
    options: ReadOptions


class _Outcome(NamedTuple):
    rows: int
    notes_on_reading: list[str]
    notes: list[str]
    warnings: list[str]


def suits_workers(
    files: Sequence[str], options: Mapping[str, Any], writing: Writing, other_outputs: Mapping[str, object]
) -> bool:
    """Whether a folder is to be written on a cluster, and nothing needs the table here. Warns if something does."""
    if options["executor"] is None or not is_folder(writing.output or ""):
        return False
    paths = [*files, *(path for name in READ_BY_JOB for path in _paths(options.get(name)))]
    causes = [f"--{name.replace('_', '-')}" for name, path in other_outputs.items() if path]
    causes += ["a database" if engine_of(path) else "a pipe" for path in paths if engine_of(path) or _is_pipe(path)]
    if causes:
        console.warn(f"because of {causes[0]}, this machine reads and writes the table, and the workers only search it")
    return not causes


def _paths(value: str | Iterable[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())


def _is_pipe(path: str) -> bool:
    """Or anything else that only this process can read."""
    is_special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    return path == "-" or is_special or path.startswith(("/dev/stdin", "/dev/fd/", "/proc/self/"))


def run_on_workers(jobs: Jobs, sources: Sequence[Source], options: Mapping[str, Any], output: str) -> None:
    sent, here = {**options, "executor": None}, os.getcwd()
    for name in READ_BY_JOB:
        if paths := [os.path.join(here, path) for path in _paths(options.get(name))]:
            sent[name] = paths[0] if isinstance(options[name], str) else paths
    with replacing_folder(output) as draft:
        outcome = coordinated(options["executor"], partial(_run, jobs, sources, here, sent, draft), draft.scratch)
    console.say(*outcome.notes_on_reading, f"wrote {counted(outcome.rows, 'row')} to {output}")
    console.tell(outcome.notes, outcome.warnings)


def _run(
    jobs: Jobs, sources: Sequence[Source], here: str, options: dict[str, Any], draft: Draft, client: Any
) -> _Outcome:
    """On the coordinator. `here` is the folder in which the command was typed."""
    with running_on(client) as cluster:
        assert cluster
        first, *others = (StoredFiles.read(cluster, source.names, here, source.options) for source in sources)
        tables, warnings = [first.outline, *(own.gathered() for own in others)], []
        try:
            if (in_parts := first.in_parts()) is None:
                raise NeedsWholeTable("the files' columns or their types")
            if not in_parts.typed.height:
                raise NeedsWholeTable
            result = jobs.in_parts([in_parts, *tables[1:]], options, cluster)
        except NeedsWholeTable as cause:
            result, warnings = None, [f"because of {cause}, one worker held the whole table"] * bool(str(cause))
        if result is None:
            whole = jobs.whole([first.gathered(), *tables[1:]], {**options, "executor": client})
            parts = [Part(own.height, own.clone) for own in cut(whole.table, first.outline.dialect.source_column)]
            result = PartsResult(parts, [*whole.notes, whole.summary], whole.warnings)
        _write_parts(cluster, result.parts, draft)
    return _Outcome(
        sum(part.rows for part in result.parts),
        [note for table in tables for note in table.notes],
        result.notes,
        [*(warning for table in tables for warning in table.warnings), *result.warnings, *warnings],
    )


def _write_parts(cluster: Cluster, parts: Sequence[Part], draft: Draft) -> None:
    parts = [part for part in parts if part.rows] or parts[:1]
    *firsts, count = accumulate((max(len(slices(part.rows, MOST_ROWS_IN_FILE)), 1) for part in parts), initial=0)
    writes = [(partial(_write, draft, first, count, part),) for first, part in zip(firsts, parts, strict=True)]
    list(cluster.run(writes, "Writing"))


def _write(draft: Draft, first: int, count: int, part: Part) -> None:
    try:
        for number, rows in enumerate(cut(part.made(), None), first):
            write_part(draft, number, count, rows)
    except OSError as error:
        raise InputError(f"a worker cannot write the output: {error.strerror or error}") from None
