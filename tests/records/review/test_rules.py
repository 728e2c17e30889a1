"""`same`, `within`, `ignore_pattern` and `kind`, in every job."""

import json
import pickle
import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import strsim
from tests.support import groups

MEASURES = pytest.mark.parametrize("measure", ["auto", "ratio"])
PAYMENTS = {
    "date": ["2025-01-03", "5 Jan 2025", "2025-02-03", "2025-01-04", "n/a"],
    "payee": ["Arden Lettings", "ARDEN LETTINGS", "Arden Lettings", "Arden Lettings", "Salter Motors"],
    "amount": ["£850.00", "850.40", "850.00", "85.00", "12"],
}
TOLERANCES = {"date": "3d", "amount": 1}
PEOPLE = {
    "name": ["Lena Ortiz", "L. Marsh", "Omar Haddad", "Peter Novak", "Ida Voss", "Tom Reed"],
    "email": ["lo@example.org", " LO@example.org", "", "", "noemail@example.org", "noemail@example.org"],
}


def clusters(table, **options):
    return groups(strsim.dedupe(table, **options).table["cluster_id"])


@MEASURES
def test_an_equal_value_is_a_match_unless_it_is_blank_or_a_stand_in(measure):
    table = strsim.dedupe(PEOPLE, "name", same="Email", measure=measure).table
    assert groups(table["cluster_id"]) == [[0, 1]]
    assert "same email" in table["reason"]


def test_a_tied_row_brings_its_whole_cluster():
    table = {
        "name": ["Lena Ortiz"] * 2 + ["Lena Ortizz", "Helen Marsh", "Helen Marshh"],
        "tax": [1, None, None, 1, None],
    }
    assert clusters(table, columns="name", same="tax") == [[0, 1, 2, 3, 4]]


@MEASURES
def test_tolerances(measure):
    table = strsim.dedupe(PAYMENTS, within=TOLERANCES, measure=measure).table
    assert groups(table["cluster_id"]) == [[0, 1]]
    assert any("date within 3d" in (reason or "") for reason in table["reason"])


@pytest.mark.parametrize(
    ("values", "tolerance", "expected"),
    [
        (["0.1", "1.1", "2.2"], "1", [[0, 1]]),
        (["100", "98", "-100", "(99)", "50"], "2%", [[0, 1], [2, 3]]),
        (["2025-01-03 10:00", "3 Jan 2025 10:20 am", "2025-01-03 22:20"], "30min", [[0, 1]]),
    ],
)
def test_a_tolerance_is_inclusive_and_can_be_the_only_column(values, tolerance, expected):
    assert clusters({"x": values}, within=f"x={tolerance}") == expected


@MEASURES
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Oak Farm", "Elm Mill"]), st.none() | st.integers(0, 9), st.none() | st.integers(0, 1)
        ),
        min_size=1,
    )
)
def test_clusters_keep_the_rules_and_no_two_could_merge(measure, rows):
    def fit(members):
        return all(
            a[0] == b[0]
            and all(None in (x, y) or abs(x - y) <= most for x, y, most in zip(a[1:], b[1:], (2, 0), strict=True))
            for a, b in combinations(members, 2)
        )

    table = dict(zip(("name", "day", "zip"), zip(*rows, strict=True), strict=True))
    ids = strsim.dedupe(table, "name", within="day=2", exact="zip", measure=measure).table["cluster_id"]
    found = [[row for row, own in zip(rows, ids, strict=True) if own == cluster] for cluster in set(ids)]
    assert all(map(fit, found))
    assert not any(fit(a + b) for a, b in combinations(found, 2))


def test_one_payee_with_many_dates_makes_few_pairs(monkeypatch):
    monkeypatch.setattr("strsim.limits.pairs_fit", lambda count: count < 100_000)
    days = [10 * (row // 2) + row % 2 for row in range(5000)]
    assert strsim.dedupe({"payee": ["Arden"] * 5000, "day": days}, "payee", within="day=3").clusters == 2500


@MEASURES
def test_a_pattern_is_ignored_but_never_empties_a_value(measure):
    values = ["Fenwick Stores 5854", "Fenwick Stores 2933 ", "Salter Motors 12", "1234", "5678"]
    assert clusters(values, ignore_pattern=r"\d+$", measure=measure) == [[0, 1]]


def test_a_kind_overrules_the_guess():
    result = strsim.dedupe({"when": ["3 March 2020", "2020-03-03", "soon", "never", "later"]}, kind="WHEN=date")
    assert (result.model["columns"], groups(result.table["cluster_id"])) == (
        [{"name": "when", "kind": "date"}],
        [[0, 1]],
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"within": "date"}, "needs a column and a value"),
        ({"within": "date=soon"}, "no tolerance"),
        ({"within": ["date=1d", "date=2d"]}, "both 1d and 2d"),
        ({"within": "date=3"}, 'row 1 of "date" is "2025-01-03", which is no number.*as in 3d'),
        ({"within": "payee=3d"}, "which is no date"),
        ({"within": "date=3d", "exact": "date"}, "both exact and within"),
        ({"ignore_pattern": "(a"}, "not a valid regular expression: unclosed group"),
        ({"kind": "payee=persn"}, 'did you mean "person"'),
        ({"kind": "payer=name"}, 'did you mean "payee"'),
        (
            {"same": "payee", "within": "date=3d"},
            r'row 1 \("Arden.*= row 3 .*\(same payee\), but "date" must be within 3d',
        ),
    ],
)
def test_faulty_rules(options, message):
    with pytest.raises(strsim.StrsimError, match=message):
        strsim.dedupe(PAYMENTS, "payee", **options)


def test_a_rule_that_contradicts_a_decision_names_the_rows():
    table = PEOPLE | {"id": [*"abcdef"]}
    with pytest.raises(strsim.InputError, match=r'"a" \("Lena Ortiz.* = "b" \("L. Marsh.*same email.*a decision says'):
        strsim.dedupe(table, id="id", same="email", decisions=[("a", "b", "no")])
    with pytest.raises(strsim.InputError, match=r'"a" \("Lena Ortiz.* and "b" .*same email.*a decision says no'):
        strsim.join(table, table, id="id", same="email", decisions=[("a", "b", "no")])


def test_rules_are_saved_in_the_model_which_works_with_other_columns():
    first = strsim.dedupe(
        PAYMENTS | {"ref": [1, None, None, None, 1]},
        "payee",
        within="amount=1000",
        same="ref",
        ignore_pattern="x+",
        kind="payee=text",
    )
    model = json.loads(json.dumps(first.model))
    assert (model["within"], model["same"], model["ignore_patterns"]) == ({"amount": "1000"}, ["ref"], ["x+"])
    again = strsim.dedupe(first.table[:, :4], ["payee", "date"], model=model)
    assert [column["kind"] for column in again.model["columns"]] == ["text", "date"]
    assert again.table["cluster_id"][0] == again.table["cluster_id"][4]


def joins(left, right, columns, **options):
    """The right row of each left row, by `join`, by a batch and by single queries of a saved `Lookup`."""
    right = right | {"row": list(range(len(right[columns])))}
    lookup = pickle.loads(pickle.dumps(strsim.Lookup(right, columns, **options)))
    singly = [lookup.match(dict(zip(left, row, strict=True))) for row in zip(*left.values(), strict=True)]
    found = strsim.join(left, right, columns, **options).table["row"].to_list()
    assert lookup.match_many(left)["row"].to_list() == [match and match.row for match in singly] == found
    return found


@MEASURES
def test_the_rules_in_a_join_and_a_lookup(measure):
    asked = {"date": ["2025-02-01", "2025-03-01"], "payee": ["Arden Lettings"] * 2, "amount": ["850", "850"]}
    assert joins(asked, PAYMENTS, "payee", within=TOLERANCES, measure=measure) == [2, None]
    asked = {"name": ["Mrs Q", "L Marsh", "Zed"], "email": ["", "lo@EXAMPLE.org", "noemail@example.org"]}
    assert joins(asked, PEOPLE, "name", same="email", measure=measure) == [None, 1, None]
    asked, listed = {"name": ["Fenwick Stores #5854"]}, {"name": ["Fenwick Stores", "Salter #5854"]}
    assert joins(asked, listed, "name", ignore_pattern=r"#\d+", measure=measure) == [0]


def test_a_same_column_finds_a_row_that_nothing_else_resembles():
    rng = random.Random(0)
    listed = {"name": ["".join(rng.choices("abcdef", k=9)) for _ in range(50)], "tax": range(50)}
    table = strsim.join({"name": ["青禾"], "tax": ["7"]}, listed, "name", same="tax").table
    assert table.select("tax_right", "match_status", "score", "reason").row(0) == (7, "matched", 1, "same tax")
