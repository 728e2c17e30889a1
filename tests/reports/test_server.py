"""The live review's server, without a browser."""

import json
import subprocess
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import strsim
from tests.support import STRSIM

TABLE = "id,name,tax\na,Oak Farm,1\nb,Oak Farms,2\nc,Elm Mill,\n007,Elm Mall,\n"
COMMAND = ("t.csv", "--id", "id", "-c", "name", "-m", "ratio", "--decisions", "d.csv")


def request(address, path, body=None, token=None, **headers):
    parts = urlsplit(address)
    own = {"Content-Type": "application/json", "Origin": f"http://{parts.netloc}"} if body is not None else {}
    connection = HTTPConnection(parts.netloc, timeout=60)
    headers = {name: value for name, value in (own | headers).items() if value}
    query = parts.query if token is None else f"token={token}"
    connection.request("GET" if body is None else "POST", f"{path}?{query}", body and json.dumps(body), headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def test_only_its_own_page_is_answered(serve, save):
    save("t.csv", TABLE)
    address, change = serve(*COMMAND), [["a", "b", "decision", "no"]]
    assert urlsplit(address).hostname == "127.0.0.1"
    assert request(address, "/")[0] == 200
    refused = [
        request(address, "/", token=""),
        request(address, "/state", token="guess%C3%A9"),
        request(address, "/", Host="rebound.example"),
        request(address, "/state", Origin="http://other.example"),
        request(address, "/decide", change, Origin="http://other.example"),
        request(address, "/decide", change, Origin=None),
    ]
    assert {status for status, _ in refused} == {403}
    assert {request(address, path)[0] for path in ("/t.csv", "/../t.csv", "/decide")} == {404}
    assert request(address, "/decide", [["a", "b", "note", "x"]])[0] == 400
    assert not Path("d.csv").exists()


def test_an_answer_that_a_rule_forbids_is_refused_and_not_saved(serve, save):
    save("t.csv", TABLE)
    status, text = request(serve(*COMMAND, "--exact", "tax"), "/decide", [["a", "b", "decision", "yes"]])
    assert (status, "Oak Farms" in text, Path("d.csv").exists()) == (409, True, False)


def test_notes_and_later_edits_in_the_file_are_kept(serve, save):
    save("t.csv", TABLE)
    save("d.csv", "left_id;right_id;Decision;note\nb;a;no;ask Lena\n")
    address = serve(*COMMAND)
    Path("d.csv").write_text(Path("d.csv").read_text() + "c;7;yes;\n")
    status, text = request(address, "/decide", [["a", "b", "decision", ""]])
    assert (status, json.loads(text)["state"]["totals"]["duplicates"]) == (200, 2)
    assert strsim.read_table("d.csv").rows() == [("c", "7", "yes", ""), ("b", "a", "", "ask Lena")]


def test_killing_the_server_loses_no_answer(save, cli):
    save("t.csv", TABLE)
    with subprocess.Popen([*STRSIM, "review", *COMMAND, "--no-browser"], stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            for change in (["a", "b", "decision", "no"], ["c", "007", "decision", "yes"]):
                assert request(address, "/decide", [change])[0] == 200
        finally:
            process.kill()
    assert [row["cluster_id"] for row in cli("dedupe", *COMMAND).rows] == ["1", "2", "3", "3"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--one-to-one"], "for a review of two tables"),
        (["-o", "t.csv"], "also an input"),
        (["--decisions", "t.csv"], "also an input"),
        (["--save-mapping", "m.csv", "-c", "name,tax"], "for one column"),
    ],
)
def test_faults_show_before_the_page_opens(options, message, cli, save):
    assert message in cli("review", save("t.csv", TABLE), "--no-browser", *options).refusal


def test_a_port_that_is_taken(serve, cli, save):
    save("t.csv", TABLE)
    port = urlsplit(serve(*COMMAND)).port
    assert "cannot listen on port" in cli("review", *COMMAND, "--port", port).refusal
