"""What programs may rely on. Each promise in promises.json must still hold, and nothing public may lack one."""

import dataclasses
import inspect
import json
import shlex
from pathlib import Path

import pytest

import strsim
from strsim.cli.main import strsim as group
from strsim.core.registry import ALL_MEASURES
from strsim.polars import StrsimNamespace
from tests.support import FIXTURES

PROMISES = json.loads(Path(__file__).with_name("promises.json").read_text())


def arguments(function):
    """A positional argument is pinned to its place."""
    for place, argument in enumerate(inspect.signature(function).parameters.values()):
        default = "" if argument.default is argument.empty else f"={argument.default!r}".replace(" ", "")
        if argument.name != "self":
            yield f"{'' if argument.kind is argument.KEYWORD_ONLY else f'{place}:'}{argument.name}{default}"


def python_interface():
    found = {}
    for name, value in {name: getattr(strsim, name) for name in strsim.__all__}.items() | {("polars", StrsimNamespace)}:
        if not inspect.isclass(value):
            found[name] = [*arguments(value)]
            continue
        fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        found[name] = [member for member in dict.fromkeys([*fields, *vars(value)]) if not member.startswith("_")]
        for member in found[name] + ["__init__"] * (name in ("Lookup", "WordList")):
            if inspect.isroutine(method := getattr(value, member, None)) and hasattr(method, "__code__"):
                found[f"{name}.{member}"] = [*arguments(method)]
    return found


def interface():
    flags = {
        f"strsim {name}": [
            flag for option in command.params for flag in option.opts + option.secondary_opts if flag[0] == "-"
        ]
        for name, command in group.commands.items()
    }
    return python_interface() | flags | {"measures": [f"{measure.kind}:{measure.name}" for measure in ALL_MEASURES]}


def test_names_arguments_and_flags():
    promised = {name: set(parts.split()) for name, parts in PROMISES["interface"].items()}
    assert {name: set(parts) for name, parts in interface().items()} == promised


@pytest.mark.parametrize(("command", "columns"), PROMISES["columns"].items())
def test_output_columns(cli, command, columns):
    for line in command.split("&&"):
        done = cli(*(part.replace("fixtures", str(FIXTURES)) for part in shlex.split(line)))
    header = Path("side.csv").read_text(encoding="utf-8-sig") if "side.csv" in command else done.out
    assert header.splitlines()[0] == columns
