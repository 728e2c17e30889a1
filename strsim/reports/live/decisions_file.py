"""The decisions file of a live review. Lines and columns that a person added to it are kept."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import polars as pl
from filelock import FileLock

from strsim.errors import InputError, OptionError
from strsim.records.inputs.row_ids import spreadsheet_safe, text_safe
from strsim.records.inputs.tables import write_table
from strsim.records.review.decisions import ACTION, COLUMNS, SPELLING, Decisions, located, rows_named
from strsim.records.review.fingerprints import FINGERPRINT, Subject, parts_of
from strsim.reports.live.file_names import digest, numbered
from strsim.reports.review_file import earlier_review
from strsim.text.column_names import folded

OWN_COLUMNS = (*COLUMNS, SPELLING, ACTION, FINGERPRINT)
LOCK_SECONDS = 30
_LEFT, _RIGHT = pl.col("left"), pl.col("right")


class Change(NamedTuple):
    left_id: str
    right_id: str
    column: str  # "decision", or SPELLING
    text: str  # empty to take it back
    action: str


@dataclass(frozen=True)
class DecisionsFile:
    path: str
    subject: Subject
    table: pl.DataFrame  # as it is written
    lines: pl.DataFrame  # the same lines, `located`
    separator: str
    digest: bytes | None

    @classmethod
    def read(cls, path: str, subject: Subject) -> "DecisionsFile":
        seen, loaded = digest(path), earlier_review(path)
        table = loaded.table.cast(pl.String) if loaded else pl.DataFrame(schema=dict.fromkeys(COLUMNS, pl.String))
        table = table.rename(lambda name: folded(name) if folded(name) in OWN_COLUMNS else name).fill_null("")
        table = table.with_columns(pl.lit("").alias(name) for name in OWN_COLUMNS if name not in table.columns)
        return cls(path, subject, table, located(table, subject), loaded.dialect.separator if loaded else ",", seen)

    def latest(self) -> "DecisionsFile":
        """With any changes that a person or another review has made."""
        return self if digest(self.path) == self.digest else self.read(self.path, self.subject)

    @contextmanager
    def locked(self) -> Iterator["DecisionsFile"]:
        """The latest file, which no other review saves meanwhile."""
        target = Path(self.path).resolve()
        try:
            held = FileLock(target.with_name(f".{target.name}.lock")).acquire(LOCK_SECONDS, poll_interval=0.005)
        except OSError as error:
            raise InputError(f"cannot write {self.path}: {error.strerror or 'another review holds it'}") from None
        with held:
            yield self.latest()

    def rows_of(self, changes: Sequence[Change]) -> pl.DataFrame:
        """The changes, with their rows as `left` and `right`."""
        asked = pl.DataFrame(changes, dict.fromkeys(Change._fields, pl.String), orient="row")
        left, right = (
            rows_named(asked[name], side.ids) for name, side in zip(COLUMNS, self.subject.sides, strict=False)
        )
        if (left < 0).any() or (right < 0).any():
            raise InputError("the page names a row that is not in this table; reload it")
        return asked.with_columns(left=left, right=right)

    def changed(self, changes: Sequence[Change]) -> "DecisionsFile":
        """A changed line moves to the end, since the latest spelling of a cluster is the one that holds."""
        ends = [_LEFT, _RIGHT]
        if self.subject.command == "dedupe":
            ends = [pl.min_horizontal(ends), pl.max_horizontal(ends)]
        pair = pl.when(_LEFT >= 0, _RIGHT >= 0).then(ends[0] * 2**32 + ends[1]).alias("pair")
        new = self.rows_of(changes).with_columns(pair).unique("pair", keep="last", maintain_order=True)
        old = self.lines.select(pair, "left", "right").with_row_index("line")
        is_kept = ~old["pair"].is_in(new["pair"].implode()).fill_null(False)
        # An earlier line on the same pair keeps its notes, and the order of its ids.
        new = new.join(old, "pair", "left", suffix="_before", maintain_order="left_right")
        new = new.with_columns(pl.coalesce(f"{name}_before", name).alias(name) for name in ("left", "right"))
        lines = self.table.select(pl.all().gather(new["line"])).fill_null("")
        lines = lines.with_columns(
            *(
                spreadsheet_safe(side.ids.gather(new[name])).alias(f"{name}_id")
                for name, side in zip(("left", "right"), self.subject.sides, strict=True)
            ),
            *(
                text_safe(new["text"]).zip_with(new["column"] == name, lines[name]).alias(name)
                for name in ("decision", SPELLING)
            ),
            new["action"].alias(ACTION),
            pl.lit("").alias(FINGERPRINT),
        )
        table = pl.concat([self.table.filter(is_kept), lines])
        rows = pl.concat([part.select("left", "right") for part in (old.filter(is_kept), new)])
        # Lines that a person or an earlier release wrote get a fingerprint too.
        bare = ((table[FINGERPRINT] == "") & (rows.min_horizontal() >= 0)).arg_true()
        prints = self.subject.fingerprints(*(rows[name].gather(bare).to_numpy() for name in ("left", "right")))
        table = table.with_columns(table[FINGERPRINT].scatter(bare, prints))
        is_used = table.select(pl.any_horizontal(pl.exclude(*COLUMNS[:2], ACTION, FINGERPRINT) != "")).to_series()
        # Only the new lines are located, or each answer would hash the rows of all the earlier ones.
        lines = pl.concat([self.lines.filter(is_kept), located(lines, self.subject)])
        return replace(self, table=table.filter(is_used), lines=lines.filter(is_used))

    @property
    def decisions(self) -> Decisions:
        return Decisions(self.lines)

    def save(self) -> "DecisionsFile":
        write_table(self.table, self.path, separator=self.separator, bom=True, escape_formulas=True)
        return replace(self, digest=digest(self.path))


def default_file(first_choice: str, subject: Subject) -> DecisionsFile:
    """The first of `first_choice` and its numbered names that is new, or holds answers from this job."""
    for path in numbered(first_choice):
        file = DecisionsFile.read(path, subject)
        likeness = subject.likeness(parts_of(file.lines[FINGERPRINT]))
        is_given = (pl.col("decision") != "") | (pl.col(SPELLING) != "")
        if file.lines.filter(likeness.is_null(), is_given, (_LEFT >= 0) | (_RIGHT >= 0)).height:
            raise OptionError(
                f"{path} has answers that do not say which table and job they were about; if it was this one, give "
                f"--decisions {path}, and otherwise name a new file with --decisions"
            )
        if not file.lines.height or (likeness > 0.5).any():
            break
    return file
