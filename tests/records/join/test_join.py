import random
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import strsim
from strsim.matcher.decide.assignment import assign
from strsim.records.join import lookup
from tests.support import invented_people, mistyped

WORDS = st.lists(st.text("abc", max_size=6), max_size=12)
PEOPLE = invented_people(random.Random(5), 400, 200)


def column(name, *arguments, **options):
    return strsim.join(*arguments, **options).table[name].to_list()


@given(WORDS, WORDS, st.sampled_from([0.05, 0.5, 0.75, 0.8, 1]))
def test_a_measure_gives_the_best_and_the_next_that_a_full_scan_gives(left, right, threshold):
    table = strsim.join(left, right, measure="ratio", threshold=threshold).table
    assert table["value"].cast(pl.String).to_list() == left
    for value, score, following in table.select("value", "score", "runner_up_score").rows():
        scores = sorted((strsim.ratio(value, other) for other in right if value and other), reverse=True)
        shown = [round(found, 6) for found in scores if found >= threshold - 0.1 - 1e-9] + [None, None]
        assert [score, following] == (shown[:2] if scores and scores[0] >= threshold else [None, shown[0]])


@pytest.mark.parametrize(
    ("value", "choices", "match"),
    [
        ("IBM", ["Ironbridge Mills", "International Business Machines Corp"], 1),
        ("Intl Bus Machines", ["International Bakery Mixers", "International Business Machines"], 1),
        ("北大", ["清华大学", "北京大学"], 1),
        ("Oak Farm Inc", ["Oak Farm LLC", "OAK FARM INC.", "Oak Farm Inc"], 2),
        ("oak farm inc", ["Oak Farm LLC"] * 40 + ["Oak Farm, Inc."], 40),
        ("Kestrel Logistics", ["Pelican Logistics"], None),
        ("Redfern Fund IV", ["Redfern Fund II", "Oak Farm"], None),
        ("Oak Farm", [], None),
    ],
)
def test_the_best_match_with_no_options(value, choices, match):
    (row,) = strsim.join([value], {"value": choices, "n": range(len(choices))}, "value").table.rows(named=True)
    assert (row["n"], row["match_status"]) == (match, "unmatched" if match is None else "matched")


def test_a_large_table_finds_acronyms_and_refuses_siblings():
    names = [person["name"] for person in PEOPLE[0][:400]] + ["Quillon Yarn Works", "Greystone Storage Unit 4"]
    assert column("value_right", ["QYW", "Greystone Storage Unit 5"], names) == ["Quillon Yarn Works", None]


def test_rows_with_no_partner_stay_unmatched_and_many_may_share_one():
    people, owners = PEOPLE
    listed = pl.DataFrame(people[:200]).with_row_index("id")
    result = strsim.join(people[400:], listed, id="id")
    is_wrong = result.table["id"].ne_missing(pl.Series([owner if owner < 200 else None for owner in owners[400:]]))
    assert is_wrong.sum() <= 1
    assert (result.table.filter(is_wrong)["score"] < 0.6).all()  # a wrong match must at least not be a confident one
    assert result.matched + result.unmatched == 200


def test_repeated_right_rows_are_a_tie():
    assert column("match_status", ["Oak Farm", "Elm Mills"], ["Oak Farm", "Elm Mill"] * 2) == ["ambiguous"] * 2


@pytest.mark.parametrize(
    ("how", "rows"),
    [
        ("left", [("Oak Farm", "oak farm"), ("Zzyx", None)]),
        ("inner", [("Oak Farm", "oak farm")]),
        ("anti", [("Zzyx", None)]),
        ("full", [("Oak Farm", "oak farm"), ("Zzyx", None), (None, "Elm Mill")]),
    ],
)
def test_how(how, rows):
    assert strsim.join(["Oak Farm", "Zzyx"], ["Elm Mill", "oak farm"], how=how).table[:, :2].rows() == rows


def test_top_lists_further_candidates():
    table = strsim.join(["cart", "zz"], ["carts", "card", "cars", "lamp"], top=2, measure="ratio", threshold=0.7).table
    expected = [("carts", "matched", 1), ("card", "candidate", 2), (None, "unmatched", None)]
    assert table.select("value_right", "match_status", "rank").rows() == expected


@pytest.mark.parametrize(
    "options", [{"measure": "ratio", "threshold": 0.8}, {"measure": "levenshtein", "max_distance": 2}]
)
def test_one_to_one_is_best_overall_not_greedy(options):
    left, right = ["abcdefghij", "abcdefghijkl"], ["abcdefghijk", "abcdefgh"]
    assert column("value_right", left, right, **options) == [right[0]] * 2
    assert column("value_right", left, right, one_to_one=True, **options) == right[::-1]


def test_one_to_one_pairs_off_long_runs_of_equal_rows():
    taken = column("n", ["Oak Farm"] * 60, {"value": ["Oak Farm"] * 50, "n": range(50)}, "value", one_to_one=True)
    assert sorted(n for n in taken if n is not None) == list(range(50))


@pytest.mark.parametrize("seed", range(15))
def test_the_assignment_equals_the_best_of_all_orders(seed):
    rng = np.random.default_rng(seed)
    table = rng.random((5, 5)) * (rng.random((5, 5)) < 0.4)
    left, right = np.nonzero(table)
    chosen = assign(left, right, table[left, right])
    assert len(set(left[chosen])) == len(set(right[chosen])) == len(chosen)
    best = max(table[range(5), order].sum() for order in permutations(range(5)))
    assert table[left, right][chosen].sum() == pytest.approx(best, abs=1e-4)


def test_columns_are_paired_by_name_then_by_content():
    people = pl.DataFrame(PEOPLE[0][:100]).with_row_index("id")
    parts = people["name"].str.split(" ")
    left = people.select("id", first=parts.list.first(), last=parts.list.last(), Street="street", total=pl.lit("9.50"))
    result = strsim.join(left, people.reverse().rename({"name": "full name"}).drop("id").with_row_index("id"))
    assert result.notes[0] == 'paired "first" + "last" with "full name"; "Street" with "street"'
    assert result.table["full name"].to_list() == people["name"].to_list()


def test_columns_that_cannot_be_paired():
    with pytest.raises(strsim.OptionError, match="--left-on"):
        strsim.join({"a": ["oak"], "b": ["elm"]}, {"c": ["ash"], "d": ["yew"]})


def test_an_exact_column_picks_among_namesakes():
    right = {"name": ["Lena Ortiz"] * 30, "land": [f"L{n}" for n in range(30)]}
    left = {"name": ["Lena Ortis", "Lena Ortiz"], "land": ["l29", "x"]}
    assert column("land_right", left, right, "name", exact="land") == ["L29", None]


def test_the_command(cli, save):
    outcome = cli(
        "join", save("a.csv", "id,name\n1,Oak Farm\n2,Zzyx\n"), save("b.csv", "name,id\nOAK FARM,007\n"), "--id", "id"
    )
    assert [row["id_right"] for row in outcome.rows] == ["007", ""]
    assert "2 rows: 1 matched, 0 ambiguous, 1 unmatched" in outcome.err


@pytest.mark.parametrize("options", [{}, {"measure": "ratio", "threshold": 0.85}])
def test_a_lookup_answers_alike_singly_in_a_batch_and_on_threads_while_rows_are_added(options, monkeypatch):
    monkeypatch.setattr(lookup, "SMALL_TABLE", 0)
    rng, names = random.Random(0), [person["name"] for person in PEOPLE[0][:400]]
    queries = [mistyped(name, rng, 1) for name in names[:30]] + ["zzyx", ""]
    index = strsim.Lookup(names, **options)
    with ThreadPoolExecutor(4) as pool:
        adding = pool.map(index.add, ["Quillon Software", ["Marigold Florists"]])
        singly = [match and match.record["value"] for match in pool.map(index.match, queries)]
        list(adding)
    assert singly == index.match_many(queries)["value_right"].to_list() == [*names[:30], None, None]
    assert index.match("Quilon Software").row >= 400
    index.add(["Elm Mill"] * 50)
    assert (len(index), index.match("elm mill").ambiguous) == (452, True)


def test_a_lookup_of_whole_records():
    index = strsim.Lookup(PEOPLE[0][:400])
    person = PEOPLE[0][7]
    assert index.match({"name": person["name"].upper(), "street": person["street"]}).row == 7
    index.add({"name": "Ines Valdoro", "town": "Harlow"})
    assert index.match({"name": "Valdoro, Ines", "town": "Harlow"}).row == 400
    with pytest.raises(strsim.InputError, match="by name"):
        index.match("Ines Valdoro")


@pytest.mark.parametrize(
    ("value", "choices", "match"),
    [
        ("SQ *QUILLON CAFE 2210 HARLOW", ["Quillon Cafe", "Marigold", "Salter Motors"], "Quillon Cafe"),
        ("N. Ossetia", ["Ossetia", "North Ossetia", "Ingushetia"], "North Ossetia"),
        ("Forty-Second Street Deli", ["42nd St Deli", "2nd St Deli", "40th St Deli"], "42nd St Deli"),
        ("Olympiad XXIII", ["Olympiad 22", "Olympiad 23"], "Olympiad 23"),
        ("Caf&eacute; Sol&#232;ne", ["Café Solène", "Cafe Selene"], "Café Solène"),
        ("KÃ¶hler Werkzeuge", ["Köhler Werkzeuge", "Kahler Werkzeuge"], "Köhler Werkzeuge"),
        ("成都", ["成都青禾食品", "杭州白鹭科技"], None),
    ],
)
def test_queries_that_people_bring(value, choices, match):
    assert strsim.join([value], choices).table.select("value", "value_right").row(0) == (value, match)
    found = strsim.Lookup(choices).match(value)
    assert (found and found.record["value"]) == match


def test_one_typo_in_a_short_value_among_thousands():
    rng = random.Random(0)
    names = sorted({"".join(rng.choice("bdklmnrst") + rng.choice("aeiou") for _ in range(3)) for _ in range(3000)})
    wanted = rng.sample(names, 100)
    swapped = [name[:2] + name[3] + name[2] + name[4:] for name in wanted]
    for found in (strsim.join(swapped, names).table, strsim.Lookup(names).match_many(swapped)):
        assert (found["value_right"] == pl.Series(wanted)).sum() >= 90


@pytest.mark.parametrize(
    ("value", "choices", "options"),
    [
        ("Oak Farm", ["Oak Farm LLC", "Oak Farm Limited"], {}),
        ("Marigold Florist", ["Marigold Florists", "Marigold Florista"], {"measure": "ratio", "threshold": 0.8}),
        ("Oak Farm", ["Oak Farm", "OAK FARM"], {"measure": "ratio", "threshold": 0.8}),
        ("Oak Farm", ["Oak Farm Shop", "The Old Oak Farm Inn"], {"measure": "token-set", "threshold": 0.9}),
    ],
)
def test_a_tie_is_always_shown(value, choices, options):
    assert column("match_status", [value], choices, **options) == ["ambiguous"]
