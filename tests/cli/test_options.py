"""One declaration gives an option's keyword, flag, help and place in a saved model."""

import re
from typing import Annotated, TypedDict, Unpack

import click
import pytest
from click.testing import CliRunner

import strsim
from strsim.cli.options import Sectioned, flags
from strsim.declaring import Option, takes
from strsim.records.review.saved_models import SAVED


class Extra(TypedDict, total=False):
    fold_digits: Annotated[bool, Option("Codes", "Read O as 0.", default=False)]
    depth: Annotated[int | None, Option("Codes", "How deep.", "N", short="-n")]
    side: Annotated[str, Option("Rules", "Which side.", default="left", choices=("left", "right"))]


@takes(Extra)
def job(**options: Unpack[Extra]):
    return options


def test_a_declared_option_is_a_keyword_and_a_flag():
    seen = []
    command = click.command("job", cls=Sectioned)(flags(Extra)(lambda **options: seen.append(job(**options))))
    for arguments in ([], ["--fold-digits", "-n", "3", "--side", "right"]):
        CliRunner().invoke(command, arguments, catch_exceptions=False)
    assert seen == [job(), {"fold_digits": True, "depth": 3, "side": "right"}]
    assert job() == {"fold_digits": False, "depth": None, "side": "left"}
    assert re.search(r"Codes:\s+--fold-digits\s+Read O as 0", CliRunner().invoke(command, ["--help"]).output)


def test_a_wrong_keyword_or_choice_is_refused():
    with pytest.raises(TypeError, match="unexpected keyword argument 'dept'"):
        job(dept=3)
    with pytest.raises(strsim.OptionError, match="right"):
        job(side="rigth")


def test_help_starts_with_five_options(cli):
    first = cli("dedupe", "--help").out.partition("Most used:\n")[2].partition("\n\n")[0]
    assert re.findall(r"^  (?:-\w, )?(--\w+)", first, re.M) == [
        "--output",
        "--columns",
        "--keep",
        "--report",
        "--strict",
    ]


def test_every_saved_option_comes_back_from_a_model():
    table = {"name": ["Oak Farm", "Elm Mill"], "town": ["a", "b"], "email": ["a@b.co", "c@d.co"], "size": ["1", "2"]}
    given = {"threshold": 0.7, "normalize": "none", "missing": ["?"], "synonyms": {"Mill": "Works"}}
    given |= {"ignore_pattern": ["x+"], "exact": ["town"], "same": ["email"], "within": {"size": "2"}}
    model = strsim.dedupe(table, **given).model
    assert {name: model[SAVED[name].saved_as] for name in given} == given
    assert strsim.dedupe(table, model=model).model == model
