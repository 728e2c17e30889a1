import os
from pathlib import Path

import pytest

import strsim
from tests.postgres import PASSWORD

pytestmark = pytest.mark.xdist_group("databases")

FARMS = "create table suppliers (name text); insert into suppliers values ('Oak Farm'), ('OAK FARMS'), ('Elm Mill');"


@pytest.mark.parametrize("as_parameter", [False, True])
def test_the_password_is_in_no_output(as_parameter, postgres, cli):
    postgres.run(FARMS)
    address = postgres.address
    address = address.replace(f":{PASSWORD}", "") + f"?password={PASSWORD}" if as_parameter else address
    outputs = ("--report", "r.html", "--save-model", "m.json", "--review", "r.csv")
    runs = [
        cli("dedupe", address, address, *outputs),
        cli("dedupe", address, "-o", address, "--output-table", "clean"),
        cli("dedupe", address, "--table", "absent"),
        cli("dedupe", address.replace("shop", "absent")),
        cli("dedupe", address.replace(PASSWORD, f"{PASSWORD}wrong")),
        cli("dedupe", address + ("&" if as_parameter else "?") + "nonsense"),
        cli("dedupe", address.replace("postgresql", "mysql")),
        cli("join", "a.csv", "b.csv", address),
    ]
    assert [run.code != 0 for run in runs] == [False] * 2 + [True] * 6
    assert "password authentication failed" in runs[4].err
    shown = [*(run.out + run.err for run in runs), *(Path(name).read_text() for name in os.listdir())]
    assert [text for text in shown if PASSWORD in text] == []
    with pytest.raises(strsim.InputError) as raised:
        strsim.read_table(address.replace("shop", "absent"))
    assert PASSWORD not in str(raised.value)


def test_a_password_may_hold_any_sign_or_come_from_the_environment(postgres, monkeypatch, save):
    postgres.run(f"""{FARMS} create user "bo@b" password 'p@ss/w?rd#1:&'; grant select on suppliers to "bo@b";""")
    assert strsim.read_table(postgres.address.replace(f"ann:{PASSWORD}", "bo@b:p@ss/w?rd#1:&")).height == 3
    bare = postgres.address.replace(f":{PASSWORD}", "").replace("postgresql", "postgresql+psycopg")
    os.chmod(save("pgpass", f"127.0.0.1:{postgres.port}:*:ann:{PASSWORD}\n"), 0o600)
    for variable, value in {"PGPASSWORD": PASSWORD, "PGPASSFILE": "pgpass"}.items():
        with monkeypatch.context() as patch:
            patch.setenv(variable, value)
            assert strsim.read_table(bare).height == 3


def test_a_function_in_a_query_cannot_write(postgres):
    postgres.run(f"{FARMS} create function tidy() returns text as 'delete from suppliers returning name' language sql")
    with pytest.raises(strsim.InputError, match="read-only"):
        strsim.read_table(postgres.address, query="select tidy()")
    assert len(postgres.rows("select * from suppliers")) == 3


def test_an_error_in_the_middle_of_a_result_is_not_a_short_table(postgres):
    with pytest.raises(strsim.InputError, match="division by zero"):
        strsim.read_table(postgres.address, query="select 1 / (n - 90000) from generate_series(1, 100000) n")


def test_schemas_domains_and_enums(postgres, cli):
    postgres.run(
        """create schema sales; create type size as enum ('S', 'L'); create domain code as varchar(5) not null;
        create table sales.shirts (name text, size size, code code);
        insert into sales.shirts values ('Oak', 'L', '007')"""
    )
    job = ("dedupe", postgres.address, "--table", "sales.shirts", "-c", "name", "-m", "ratio", "-o", postgres.address)
    assert cli(*job, "--output-table", "sales.clean").code == cli(*job, "--output-table", "public.clean").code == 0
    assert postgres.types("sales.clean")[:3] == ["name|text", "size|size", "code|character varying(5)"]
    assert "already" in cli(*job, "--output-table", "public.clean").refusal
    assert "63 bytes" in cli(*job, "--output-table", "x" * 64).refusal
    elsewhere = postgres.address.rpartition("/")[0] + "/postgres"
    assert cli(*job[:-1], elsewhere, "--output-table", "shirts").code == 0
    assert strsim.read_table(elsewhere, table="public.shirts")["size"].to_list() == ["L"]
