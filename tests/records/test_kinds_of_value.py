"""What is certain about a kind of value holds in `dedupe`, `join`, `Lookup` and the rules, in a table of any size."""

import random

import polars as pl
import pytest
from faker import Faker
from stdnum import ean, isbn

import strsim
from strsim.matcher.score.conflicts import titles_differ_in_size
from strsim.text.kinds.products import compare_models
from tests.support import groups, mistyped

FOODS = "Tomato Soup,Peanut Butter,Green Tea,Oat Biscuits,Olive Oil,Basmati Rice".split(",")


def frame(header, rows):
    return pl.DataFrame(rows, header.split(), orient="row")


def barcode(fake):
    digits = fake.numerify("%##########")
    return digits + ean.calc_check_digit(digits)


def title(fake):
    return f"{fake.catch_phrase()} to {fake.bs()}"


def payment(fake):
    return [fake.date(), fake.company(), f"-{fake.numerify('%#.##')}"]


def grocery(fake):
    return [fake.unique.last_name(), fake.random_element(FOODS), fake.random_element(["100", "250", "400"])]


def offer(fake):
    return f"{fake.unique.last_name()} {fake.bothify('??####?').upper()} cordless drill"


def next_month(date):
    return f"{date[:5]}{int(date[5:7]) % 12 + 1:02}-{date[8:]}"


def shop(fake):
    return [f"{fake.unique.last_name()} Yard Timber", fake.unique.city(), fake.numerify("01632 96####")]


# The header, an ordinary row, and a row made from it.
TWO_THINGS = {
    "refund": ("date payee amount", payment, lambda row, _: [*row[:2], row[2][1:]]),
    "currency": (
        "payee amount",
        lambda f: [f.company(), "$" + f.numerify("%#.##")],
        lambda r, _: [r[0], f"€{r[1][1:]}"],
    ),
    "next month": (
        "date payee amount",
        lambda fake: [fake.numerify("202#-0%-1#"), *payment(fake)[1:]],
        lambda row, _: [next_month(row[0]), *row[1:]],
    ),
    "unit apart": ("brand food amount unit", lambda f: [*grocery(f), "g"], lambda r, _: [*r[:2], f"{r[2]}0", "g"]),
    "size": ("brand food size", grocery, lambda row, _: [*row[:2], f"{row[2]}0"]),
    "measure": ("a b c", lambda fake: [*grocery(fake)[:2], "400 g"], lambda row, _: [*row[:2], "30 g"]),
    "colour": ("title", lambda fake: [f"{offer(fake)} black"], lambda row, _: [row[0].replace("black", "blau")]),
    "model": ("title", lambda f: [offer(f)], lambda row, _: [row[0][:-17] + "77" + row[0][-16:]]),
    "barcode": ("name code", lambda fake: [title(fake), barcode(fake)], lambda row, fake: [row[0], barcode(fake)]),
    "doi": ("title doi", lambda f: [title(f), f.numerify("10.1000/j.######")], lambda r, _: [r[0], f"{r[1][:-1]}x"]),
    "reply": ("title year", lambda fake: [title(fake), "2019"], lambda row, _: [f"Correction to: {row[0]}", row[1]]),
    "sequel": ("title", lambda fake: [title(fake)], lambda row, _: [f"{row[0]} II"]),
    "link": ("url", lambda fake: [f"{fake.unique.url()}posts/winter-sale"], lambda row, _: [f"{row[0]}s"]),
    "shop": (
        "name town phone",
        shop,
        lambda row, _: [f"{row[1]} Timber Yard", row[1], row[2][:-3] + f"{(int(row[2][-3:]) + 555) % 1000:03}"],
    ),
    "employer": (
        "name zip employer",
        lambda fake: [fake.name(), fake.zipcode(), fake.unique.company()],
        lambda row, _: [row[2], row[1], ""],
    ),
    "place": (
        "name lat lon",
        lambda fake: [fake.unique.city(), fake.numerify("51.###"), fake.numerify("-1.###")],
        lambda row, _: [row[0], f"52{row[1][2:]}", row[2]],
    ),
}
ONE_THING = {
    "kilos": ("brand food amount unit", lambda f: [*grocery(f), "g"], lambda r, _: [*r[:2], f"0.{r[2]}", "KG"]),
    "barcode": ("code", lambda fake: [barcode(fake)], lambda row, _: [f"00{row[0][:6]} {row[0][6:]}"]),
    "isbn": ("book", lambda fake: [fake.isbn10()], lambda row, _: [f"ISBN {isbn.to_isbn13(row[0])}"]),
    "doi": ("doi", lambda f: [f.numerify("10.1000/j.######")], lambda row, _: [f"https://doi.org/{row[0].upper()}"]),
    "link": ("url", lambda fake: [f"https://{fake.unique.domain_name()}/a"], lambda row, _: [f"{row[0]}/?gclid=7#top"]),
    "email": ("email", lambda fake: [fake.unique.email()], lambda row, _: [f"Sam <{row[0].replace('@', '+x@')}>"]),
    "emails": (
        "email",
        lambda fake: ["; ".join(f"{fake.pystr()}@example.org" for _ in range(2))],
        lambda row, _: [row[0].split()[-1]],
    ),
    "phones": (
        "phone",
        lambda fake: [fake.numerify("01 %# ## ## ## / 06 %# ## ## ##")],
        lambda row, _: [f"+33 {row[0][-13:]}"],
    ),
}


def drawn(case, size):
    header, ordinary, derived = case
    (fake := Faker()).seed_instance(size)
    rows = [ordinary(fake) for _ in range(size)]
    return frame(header, rows), frame(header, [derived(row, fake) for row in rows[: size // 4]])


@pytest.mark.parametrize("size", [8, 80])
@pytest.mark.parametrize("name", TWO_THINGS)
def test_two_things_stay_apart(name, size):
    clusters = strsim.dedupe(pl.concat(drawn(TWO_THINGS[name], size))).table["cluster_id"]
    assert not (clusters[: size // 4] == clusters[size:]).any()


@pytest.mark.parametrize("size", [8, 80])
@pytest.mark.parametrize("name", ONE_THING)
def test_the_forms_of_one_value_are_one(name, size):
    listed, asked = drawn(ONE_THING[name], size)
    wanted = list(range(size // 4))
    assert groups(strsim.dedupe(pl.concat([listed, asked])).table["cluster_id"]) == [[n, size + n] for n in wanted]
    found = strsim.Lookup(listed, listed.columns).candidates(asked, top=1)
    assert [(match.row, match.score) for (match,) in found] == [(n, 1) for n in wanted]


@pytest.mark.parametrize("name", ["unit apart", "barcode", "place", "colour"])
def test_two_things_are_not_joined(name):
    listed, asked = drawn(TWO_THINGS[name], 20)
    assert set(strsim.join(asked, listed, listed.columns).table["match_status"]) == {"unmatched"}


def test_a_blank_does_not_bridge_a_conflict_and_a_decision_overrules_it():
    rows = [["Kestrel Tomato Soup", size] for size in ("30 g", "", "400 g")] + [["Orwick Green Tea", "50 g"]]
    table = frame("name size", rows).with_row_index("id")
    clusters = strsim.dedupe(table, id="id", threshold=0.05).table["cluster_id"]
    assert clusters[0] != clusters[2]
    clusters = strsim.dedupe(table, id="id", decisions=[(0, 2, "yes")]).table["cluster_id"]
    assert clusters[0] == clusters[2]


def test_a_join_allows_for_opposite_signs_throughout():
    left = frame("payee amount", [["Oak Farm", "-74.18"], ["Elm Mill", "-12.50"], ["Ash Yard", "-903.11"]])
    right = left.with_columns(pl.col("amount").str.strip_prefix("-"))
    reasons = strsim.join(left, right, left.columns, threshold=0.001).table["reason"]
    assert reasons.str.starts_with("same payee").all(ignore_nulls=False)
    assert not reasons.str.contains("sign").any()


def test_one_person_typed_thousands_of_ways_is_one_cluster_and_a_relative_is_not_in_it():
    rng, address = random.Random(1), "14 kestrel harbour road"
    rows = [[mistyped("margaret thornbury", rng, 2), mistyped(address, rng, 2), "617-555-0142"] for _ in range(1500)]
    table = frame("name address phone", [*rows, ["peter thornbury", address, "617-555-0142"]])
    assert groups(strsim.dedupe(table).table["cluster_id"]) == [list(range(1500))]


@pytest.mark.parametrize(
    ("left", "right", "is_equal"),
    [
        ("12.50", "12.5", True),
        ("1,100.00", "1100", True),
        ("(5.00)", "-5", True),
        ("12.125", "12125", False),
        ("-5.10", "5.10", False),
        ("007", "7", False),
        ("12345678901234567891", "12345678901234567892", False),
        ("3 March 2020", "2020-03-03", True),
        ("+44 20 7946 0018", "020 7946 0018", True),
    ],
)
def test_exact_compares_standard_forms(left, right, is_equal):
    tables = (frame("name value", [["Oak Farm", value]]) for value in (left, right))
    assert (strsim.join(*tables, "name", exact="value").table["match_status"][0] == "matched") == is_equal


def test_a_rule_follows_the_columns_that_the_user_paired():
    left, right = frame("payee amount", [["Oak Farm", "9.41"]]), frame("payee amount net", [["Oak Farm", "10", "9.41"]])
    found = strsim.join(left, right, left_on="payee,amount", right_on="payee,net", within="amount=0").table
    assert found["match_status"].to_list() == ["matched"]


def test_shops_may_give_other_lengths_for_one_model_but_not_another_volume():
    left, right = (
        pl.Series([f"orla ffu4dx fridge {length} mm", f"orla ffu4dx fridge {volume} l", f"orla cable {length} mm"])
        for length, volume in ((540, 200), (1800, 300))
    )
    assert titles_differ_in_size(left, right).to_list() == [False, True, True]


def test_the_spare_parts_of_one_model_stay_apart():
    rng, parts = random.Random(0), ["door seal", "drain pump", "carbon brushes", "drive belt", "soap drawer"]
    models = [f"Orla WK{rng.randrange(10_000, 99_999)}GB" for _ in range(30)]
    titles = [f"{model} washer {part}" for model in models for part in rng.sample(parts, 3)]
    assert strsim.dedupe(titles).clusters == len(titles)


@pytest.mark.parametrize("seed", range(3))
def test_a_kit_is_not_its_main_item_alone(seed):
    rng = random.Random(seed)
    models = [f"Orla CD{rng.randrange(10_000, 99_999)} cordless drill" for _ in range(30)]
    titles = [f"{model} {end}" for model in models for end in ("kit", "Kit.", "body only", "(body only)")]
    assert groups(strsim.dedupe(titles).table["cluster_id"]) == [[row, row + 1] for row in range(0, 120, 2)]


def test_a_part_number_of_digits_names_a_model_but_does_not_vouch_for_a_bundle():
    left = pl.Series(["orla runner white 537001 111", "orla webcam 960 000123", "orla runner 537001 111"])
    right = pl.Series(["537001 111 mens shoes", "orla webcam 960 000124", "orla runner 537001 111 bundle"])
    assert [marks.to_list() for marks in compare_models(left, right)] == [[True, False, False], [False, True, False]]


def test_the_nearer_date_wins():
    fees = frame("date memo", [[f"2024-03-0{day}", "Bank fee"] for day in (1, 2, 3)])
    for one_to_one in (False, True):
        found = strsim.join(fees, fees.reverse(), within="date=3d", one_to_one=one_to_one).table
        assert found["date"].equals(found["date_right"])
        assert set(found["match_status"]) == {"matched"}


def test_many_equally_good_candidates_are_ambiguous():
    left = frame("date memo", [["2024-03-01", "Bank fee"]])
    right = frame("date memo", [[f"2024-03-01T0{hour}:10:00", "Bank fee"] for hour in range(1, 6)])
    assert strsim.join(left, right, left.columns).table["match_status"].to_list() == ["ambiguous"]


NEWPORTS = frame("name lat lon", [["Newport", 51.588, -2.998], ["Newport", 51.62, -2.998], ["Elmton", 53.255, -1.248]])


def test_coordinates_choose_among_places_of_one_name():
    moved = NEWPORTS.with_columns(pl.col("lat") + 0.001, pl.col("lon") - 0.002).reverse()
    found = strsim.join(NEWPORTS, moved, NEWPORTS.columns).table
    assert set(found["match_status"]) == {"matched"}
    assert (found["lat"] - found["lat_right"]).abs().max() < 0.002


def test_near_points_in_one_cell_are_one_place():
    rng, fake, merged = random.Random(0), Faker(), []
    fake.seed_instance(0)
    for size in (1, 2, 3, 5, 8, 13):
        north, east = rng.uniform(-60, 60), rng.uniform(-170, 170)
        towns = [(fake.unique.city(), rng.gauss(north, 1), rng.gauss(east, 1)) for _ in range(size)]
        rows = [[name, f"{rng.gauss(lat, 3e-4):.5f}, {rng.gauss(lon, 3e-4):.5f}"] for name, lat, lon in towns * 2]
        ids = strsim.dedupe(frame("name place", rows)).table["cluster_id"]
        assert ids[:size].n_unique() == size
        merged.extend(ids[:size] == ids[size:])
    assert sum(merged) >= 0.9 * len(merged)


@pytest.mark.parametrize("in_one_cell", [False, True])
def test_a_reason_gives_the_distance(in_one_cell):
    here = frame("name lat lon", [["Elmton", 53.25514, -1.24807], ["Newport", 51.58842, -2.99835]])
    tables = here, here.with_columns((pl.col("lat", "lon") + 0.001).round(5))  # Elmton goes 111 m north and 67 m east
    if in_one_cell:
        tables = [table.select("name", place=pl.format("{}, {}", "lat", "lon")) for table in tables]
    names = tables[0].columns
    for result in strsim.join(*tables, names), strsim.dedupe(pl.concat(tables), names):
        assert result.table["reason"].str.ends_with("against: the places are 130 m apart").any()


@pytest.mark.parametrize(("distance", "clusters"), [("3.2km", 3), ("3600m", 2), ("2.3mi", 2)])
def test_within_takes_a_distance(distance, clusters):
    points = NEWPORTS.select("name", place=pl.format("{}, {}", "lat", "lon"))
    assert strsim.dedupe(NEWPORTS, within={"lat": distance}).clusters == clusters
    assert strsim.dedupe(points, within={"place": distance}).clusters == clusters
    found = strsim.join(NEWPORTS[0], NEWPORTS[1:], "name", within={"lat": distance}).table
    assert (found["match_status"][0] == "matched") == (clusters == 2)


def test_a_right_second_column_makes_no_match_worse():
    rng, fake = random.Random(0), Faker()
    fake.seed_instance(0)
    cities = frame("city country", [["Rome", "Italy"], *([fake.unique.city(), fake.country()] for _ in range(300))])
    asked = cities[:60].with_columns(
        city=pl.Series(["Rmoe", *(mistyped(city, rng, 1) for city in cities["city"][1:60])])
    )
    by_city, by_both = (
        [
            found[0].row if found and found[0].accepted else None
            for found in strsim.Lookup(cities, names).candidates(asked)
        ]
        for names in (["city"], ["city", "country"])
    )
    assert by_both[0] == 0
    assert all(both == row for row, (alone, both) in enumerate(zip(by_city, by_both, strict=True)) if alone == row)


@pytest.mark.parametrize(
    "cells", [["パーク２４", "パーク２５"], ["１２．５", "٣٤"], ["２０２０年３月３日 ９:３０", "2020-03-03 9:30"]]
)
def test_digits_of_any_script_are_read(cells):
    table = pl.DataFrame({"name": ["Oak Farm", "Elm Mill"], "value": cells})
    assert strsim.join(table, table, exact="value").table["score"].to_list() == [1, 1]
    assert strsim.dedupe(table).clusters == 2
