"""No command writes over a file that it read, unless it keeps what the file held and was asked to."""

import os
import sys
from pathlib import Path

import pytest

from strsim.cli.main import run, strsim
from strsim.cli.options import PATH
from strsim.errors import OptionError
from strsim.files import guard
from strsim.files.atomic import replacing
from strsim.files.sources import read_bytes

FARMS = "name\nOak Farm\nOAK FARMS\nElm Mill\n"
ESSAY = " ".join(f"bees visit flower{number} in spring" for number in range(30))
RATIO = ("-m", "ratio", "-t", "0.8")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def refused(cli):
    def refused(*arguments):
        before = contents()
        message = cli(*arguments).refusal
        assert contents() == before
        return message

    return refused


@pytest.mark.parametrize("option", ["-o", "--save-template", "--passages", "--totals", "--report", "--key"])
@pytest.mark.parametrize("folder", ["class", "sources", "prompts"])
def test_no_output_replaces_a_document_in_a_folder(option, folder, save, refused):
    for name in ("class/a.txt", "class/b.txt", "sources/a.txt"):
        save(name, ESSAY)
    save("prompts/a.txt", "Write about bees.")
    job = ("docs", "class", "--against", "sources", "--template", "prompts", "--anonymize")
    assert "also an input" in refused(*job, "--passages", "new.csv", option, f"{folder}/a.txt")


def test_earlier_outputs_in_the_folder_are_replaced_and_not_compared(save, cli):
    save("class/a.txt", ESSAY), save("class/b.txt", ESSAY)
    outputs = ("-o", "class/o.csv", "--passages", "class/p.jsonl", "--totals", "class/t.tsv", "--key", "class/k.csv")
    job = ("docs", "class", "--anonymize", *outputs, "--report", "class/r.html")
    assert cli(*job).code == 0
    first = contents()
    assert cli(*job).code == 0
    assert contents() == first


@pytest.mark.parametrize(
    "job",
    [
        ("pairs", "t.csv", "--in-place"),
        ("pairs", "t.csv", "-o", "t.csv", "--in-place"),
        ("evaluate", "t.csv", "--truth", "u.csv", "--in-place"),
        ("compare", "--files", "t.csv", "u.csv", "--in-place"),
        ("suggest", "-w", "t.csv", "--text", "u.csv", "--fix", "-o", "t.csv", "--in-place"),
        ("join", "t.csv", "u.csv", "-o", "u.csv", "--in-place"),
        ("dedupe", "t.csv", "--synonyms", "u.csv", "-o", "u.csv", "--in-place"),
    ],
    ids=" ".join,
)
def test_in_place_is_only_for_a_result_that_holds_the_input(job, save, refused):
    save("t.csv", FARMS), save("u.csv", FARMS)
    assert "would not keep" in refused(*job)


def test_files_that_no_argument_names_are_guarded(save, refused):
    save("en.dic", "1\noak\n"), save("en.aff", "SET UTF-8\n"), save(".strsim-words.txt", "elm\n"), save("t.txt", "oak")
    for target in ("en.aff", ".strsim-words.txt"):
        assert "also an input" in refused("suggest", "-w", "en.dic", "--text", "t.txt", "--fix", "-o", target)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_write_that_was_not_announced_is_guarded_under_any_name(link, save):
    link(save("t.csv", FARMS), "other.csv")
    with guard.watching():
        read_bytes("t.csv")
        with pytest.raises(OptionError, match="also an input"), replacing("other.csv"):
            pass
    assert Path("t.csv").read_text() == FARMS


def test_on_windows_only_paths_are_patterns(save, cli, monkeypatch):
    save("class/a.txt", ESSAY), save("class/b.txt", ESSAY)
    seen = []
    monkeypatch.setattr("sys.argv", ["strsim", "compare", "cla*", "?lass"])
    with monkeypatch.context() as windows:
        windows.setattr("click.core.os", type("os", (), {"name": "nt", "environ": os.environ, "path": os.path}))
        windows.setattr(strsim.commands["compare"], "parse_args", lambda _, args: seen.extend(args) or sys.exit(0))
        run()
    assert seen == ["cla*", "?lass"]
    assert len(cli("docs", "class/*.txt").rows) == 1
    monkeypatch.setattr("sys.platform", "win32")
    assert PATH.convert("~/t.csv", None, None) == os.path.expanduser("~/t.csv") != "~/t.csv"
