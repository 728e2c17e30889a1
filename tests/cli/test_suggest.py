import subprocess
from pathlib import Path

import pytest

from tests.support import FIXTURES, STRSIM

WORDS = ("suggest", "-w", FIXTURES / "words.txt")


def test_each_status_and_several_lists(cli, save):
    done = cli(*WORDS, "-w", save("own.txt", "strsim\n"), "--top", "1", stdin="Order\n\nstrsin\r\nzzqx")
    assert [list(row.values())[:5] for row in done.rows] == [
        ["Order", "known", "order", "1", "0"],
        ["strsin", "suggested", "strsim", "1", "1"],
        ["zzqx", "none", "", "", ""],
    ]
    assert "--no-counts" in done.err


def test_no_queries_give_a_header(cli):
    assert cli(*WORDS, stdin="").out == "query,status,suggestion,rank,distance,score\n"


def test_check_sets_the_exit_code(cli, save):
    done = cli(*WORDS, "--text", FIXTURES / "letter.txt", "--check", "--top", "1")
    assert (done.code, done.out.splitlines()[:2]) == (1, ["line,column,word,suggestions", "1,48,recieve,receive"])
    assert cli(*WORDS, "--text", save("fine.txt", "Thank you."), "--check").code == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be"])
def test_fixing_in_place_keeps_the_encoding(cli, save, encoding):
    source = save("note.md", "\ufeffTeh order 5€\r\n".encode(encoding))
    assert "--in-place" in cli(*WORDS, "--text", source, "--fix", "-o", source).refusal
    assert cli(*WORDS, "--text", source, "--fix", "--in-place").code == 0
    assert Path(source).read_bytes() == "\ufeffThe order 5€\r\n".encode(encoding)


def test_the_system_list(cli, save, monkeypatch):
    monkeypatch.setattr("strsim.files.word_lists.SYSTEM_LISTS", ["words"])
    assert "wamerican" in cli("suggest", "teh").refusal
    save("words", "the\n")
    assert cli("suggest", "teh").rows[0]["suggestion"] == "the"


def test_a_live_pipe_is_answered_line_by_line():
    with subprocess.Popen(
        [*STRSIM, *WORDS, "--top", "1", "-q"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        for query, lines in ((b"recieve", 2), (b"adress", 1)):
            process.stdin.write(query + b"\n")
            process.stdin.flush()
            assert [process.stdout.readline() for _ in range(lines)][-1].startswith(query + b",suggested")
