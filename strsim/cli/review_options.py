"""The options with which `dedupe` and `join` are checked, overruled and repeated."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from strsim.cli import console
from strsim.cli.options import PATH, bundled, report_option
from strsim.cli.writing import Writing
from strsim.errors import OptionError
from strsim.files import guard
from strsim.wording import counted

if TYPE_CHECKING:
    from strsim.records.dedupe.result import DedupeResult
    from strsim.records.join.result import JoinResult


@dataclass(frozen=True)
class ReviewOptions:
    report: str | None = None
    review: str | None = None
    save_model: str | None = None

    def check(
        self,
        writing: Writing,
        files: Sequence[str],
        options: dict[str, Any],
        tables: Sequence[str | None] = (),
        save_mapping: str | None = None,
    ) -> None:
        """Fail now if an output cannot be written. A review file, model or mapping may replace its earlier self."""
        from strsim.reports.review_file import earlier_review

        options["decisions"] = options["decisions"] or None
        kept = [path for path in options["decisions"] or () if not _is(path, self.review)]
        model = None if _is(options["model"], self.save_model) else options["model"]
        previous = (
            None if _is(options.get("previous"), writing.output) and writing.in_place else options.get("previous")
        )
        mapping = None if _is(options.get("mapping"), save_mapping) else options.get("mapping")
        inputs = [*files, *kept, options["synonyms"], model, previous, mapping]
        writing.check(inputs, [self.review, *tables, save_mapping], [self.report, self.save_model], keeps_input=True)
        guard.will_update(self.review, self.save_model, save_mapping, None if previous else options.get("previous"))
        if self.review:
            earlier_review(self.review)
        if self.save_model and options["measure"].lower() != "auto":
            raise OptionError("only the automatic mode has a model to save; leave out -m")

    def write(self, result: "DedupeResult[Any] | JoinResult[Any]", files: Sequence[str]) -> None:
        import strsim

        if self.report:
            strsim.write_report(result, self.report, title=", ".join(map(os.path.basename, files)))
            console.say(f"wrote the report to {self.report}")
        if self.review:
            console.say(f"wrote {counted(strsim.write_review(result, self.review), 'pair')} to decide to {self.review}")
        if self.save_model:
            strsim.save_model(result.model, self.save_model)
            console.say(f"wrote the model to {self.save_model}")


def write_mapping(result: "DedupeResult[Any] | JoinResult[Any]", path: str | None) -> None:
    import strsim

    if path:
        strsim.save_mapping(result.mapping, path, applied=result._applied)
        console.say(f"wrote the mapping to {path}")


def _is(path: str | None, other: str | None) -> bool:
    return path is not None and other is not None and os.path.realpath(path) == os.path.realpath(other)


review_options = bundled(
    "reviewing",
    ReviewOptions,
    report_option,
    click.option(
        "--review", type=PATH, metavar="FILE", help="Write the best questions to a .csv or .xlsx file, to answer."
    ),
    click.option("--save-model", type=PATH, metavar="FILE", help="Save what the automatic mode chose, as JSON."),
)
