"""The page on a table, offline and live, in real browsers."""

import random
import re
from pathlib import Path

import polars as pl
import pytest

import strsim
from strsim.reports import table_report
from tests.support import FIXTURES, groups, invented_people

pytestmark = pytest.mark.xdist_group("browser")
NAMES = "name\nOak Farm\nOak Farms\nOak Farmz\nElm Mill\nElm Mall\nSøren Müller\n"
RATIO = ("-m", "ratio", "-t", "0.88")
JOIN = FIXTURES / "invoices.csv", FIXTURES / "suppliers.csv"


@pytest.fixture(params=["offline", "live"])
def address(request, cli, serve):
    """The address of either form of the page."""

    def address(*arguments):
        if request.param == "live":
            return serve(*arguments, "--decisions", "decisions.csv")
        assert cli("join" if arguments[:2] == JOIN else "dedupe", *arguments, "--report", "r.html").code == 0
        return "r.html"

    return address


def settled(page):
    page.locator("body:not([aria-busy=true])").wait_for()
    return page


def press(page, label):
    page.get_by_label(label, exact=True).first.click()
    settled(page)


def open_section(page, name):
    page.click(f"#show-{name}")
    return settled(page)


def search(page, words):
    page.fill("#search", words)
    return settled(page).inner_text("#status")


def decisions_of(page):
    """The live page has saved them already."""
    if page.is_visible("#download"):
        page.evaluate(
            "URL.createObjectURL = (file) => (window.saved = file, ''); HTMLAnchorElement.prototype.click = () => {}"
        )
        page.click("#download")
        Path("decisions.csv").write_text(page.evaluate("saved.text()"), encoding="utf-8")
    return "--decisions", "decisions.csv"


def clusters(cli, *options):
    return groups(row["cluster_id"] for row in cli("dedupe", "t.csv", *RATIO, *options).rows)


def test_marking_and_running_again(address, cli, save, show):
    page = open_section(show(address(save("t.csv", NAMES), *RATIO)), "taken")
    assert page.locator(".group mark").all_inner_texts() == ["s", "z"]
    press(page, "Eject: row 3")
    open_section(page, "misses").keyboard.press("j")
    page.keyboard.press("y")
    assert clusters(cli, *decisions_of(settled(page))) == [[0, 1], [3, 4]]
    assert page.inner_text("#show-marks") == "Marks (3)"


def test_the_download_is_a_file(cli, save, show, browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright sees downloads only in its own build of Firefox")
    save("t.csv", NAMES)
    clusters(cli, "--report", "r.html")
    press(page := show("r.html"), "Different: row 3")
    with page.expect_download() as download:
        page.click("#download")
    assert clusters(cli, "--decisions", download.value.path()) == [[0, 1]]


def test_same_after_eject_leaves_no_hidden_mark(cli, save, show):
    save("t.csv", NAMES)
    clusters(cli, "--report", "r.html")
    press(page := show("r.html"), "Eject: row 3")
    assert page.locator(".marked").all_inner_texts() == ["not row 3", "not row 2"]
    press(page, "Same: row 3")
    assert (page.inner_text("#show-marks"), page.locator(".marked").count()) == ("Marks (1)", 0)
    assert clusters(cli, *decisions_of(page)) == [[0, 1, 2]]


def test_a_contradiction_is_refused_and_its_rows_named(address, save, show):
    page = open_section(show(address(save("t.csv", NAMES), *RATIO)), "taken")
    press(page, "Same: row 2")
    press(page, "Different: row 3")
    search(page, "farmz")
    card = page.locator(".group", has_text="Oak Farm").first
    if "No duplicate" in card.inner_text():
        card.get_by_text("Find another duplicate").click()
        card.get_by_role("searchbox").fill("farms")
        press(settled(page), "Same: row 2")
    else:
        page.evaluate("decide([[rowAt(0, 1).id, rowAt(0, 2).id, 'decision', 'yes']])")
    assert re.search("Not saved.*“Oak Farm” .* = “Oak Farms” .* = “Oak Farmz”", settled(page).inner_text("#message"))
    assert page.inner_text("#show-marks") == "Marks (2)"


def test_two_tabs_keep_both_marks_and_an_undone_one_stays_undone(address, cli, save, show):
    first = open_section(show(where := address(save("t.csv", NAMES), *RATIO)), "taken")
    second = open_section(show(where, beside=first), "misses")
    first.bring_to_front()
    press(first, "Different: row 3")
    second.bring_to_front()
    press(second, "Same: row 5")
    first.bring_to_front()
    first.get_by_text("Marks (2)").click()
    assert clusters(cli, *decisions_of(first)) == [[0, 1], [3, 4]]
    if where == "r.html":  # now the marks come with the report
        clusters(cli, "--decisions", "decisions.csv", "--report", "r.html")
        first.reload()
    open_section(first, "marks").locator(".mark", has_text="Elm").get_by_text("Undo").click()
    settled(first).reload()
    assert first.inner_text("#show-marks") == "Marks (1)"


def test_j_goes_on_past_the_first_cards(address, save, show):
    strsim.write_table(pl.DataFrame(invented_people(random.Random(0), 30, 0)[0] * 2).with_row_index("id"), "t.csv")
    page = open_section(show(address("t.csv", "--id", "id")), "taken")
    for _ in range(28):
        page.keyboard.press("j")
    assert page.locator(".group").nth(27).locator(":focus").count() == 1


def test_a_column_that_differs_comes_first(address, save, show):
    row = {f"c{place}": f"word{letter * 4}" for place, letter in enumerate("abcdefgh")}
    strsim.write_table([row | {"last": "kiln", "k": "1"}, row | {"last": "barn", "k": "1"}], "t.csv")
    page = open_section(show(address("t.csv", "--same", "k", "-c", ",".join([*row, "last"]))), "taken")
    assert page.locator(".group th").all_text_contents()[1] == "last"
    assert page.is_visible("text=4 more columns")


def test_a_wrong_match_is_replaced_through_a_search(address, cli, show):
    page = open_section(show(address(*JOIN)), "taken")
    card = page.locator(".group", has_text="Tidewater").first
    row = int(re.search(r"\d+", card.locator(".anchor .where").inner_text())[0]) - 1
    card.get_by_text("Same").first.click()
    settled(page)
    card.get_by_text("Search the right table").click()
    card.get_by_role("searchbox").fill(strsim.read_table(JOIN[1])["supplier"][-1].upper())
    settled(page)
    card.locator(".partners").get_by_text("Same").first.click()
    rows = cli("join", *JOIN, *decisions_of(settled(page))).rows
    assert (rows[row]["code"], rows[row]["match_status"]) == (strsim.read_table(JOIN[1])["code"][-1], "matched")


def test_the_totals_the_histogram_and_the_summary_agree(address, cli, show):
    page = show(address(FIXTURES / "customers.csv", "--id", "id", "--strict"))
    totals = {
        name: int(count)
        for count, name in (text.split("\n") for text in page.locator("#totals .card").all_inner_texts())
    }
    summary = cli("dedupe", FIXTURES / "customers.csv", "--id", "id", "--strict").err
    assert "{rows} rows, {clusters} clusters, {duplicates} duplicates".format_map(totals) in summary
    for style, name in (("taken", "duplicates"), ("left", "near misses")):
        counts = page.locator(f"#histogram .{style}").evaluate_all("bars => bars.map((bar) => +bar.dataset.count)")
        assert sum(counts) == totals[name]
    assert page.inner_text("#show-misses") == f"Near misses ({totals['near misses']})"


def test_search_finds_a_row_with_no_duplicate_in_any_spelling(address, save, show):
    page = show(address(save("t.csv", NAMES), *RATIO))
    assert search(page, "MULLER, soren").startswith("1 row found")
    assert page.inner_text(".group h3") == "No duplicate"


def test_the_cap_on_rows_is_applied_and_said(address, save, show, monkeypatch):
    for name in ("MOST_ROWS", "MOST_LIVE_ROWS"):
        monkeypatch.setattr(table_report, name, 20)
    people = invented_people(random.Random(0), 50, 0)[0]
    strsim.write_table(people * 2, "t.csv")
    page = open_section(show(address("t.csv")), "taken")
    assert page.evaluate("Object.keys(data.rows[0]).length") == 20
    assert "The last 40 are" in page.inner_text("#status")
    said = search(page, people[-1]["name"])
    assert said.startswith("2 rows found") if page.is_visible("#export") else "80 rows are not in this page" in said


@pytest.mark.parametrize("width", [360, 700, 880, 1120])
def test_nothing_overflows(width, save, show):
    strsim.write_report(strsim.dedupe(strsim.read_table(FIXTURES / "customers.csv"), id="id"), "r.html")
    page = show("r.html", viewport={"width": width, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator(".group .scroll").evaluate_all("all => all.every((one) => one.scrollWidth <= one.clientWidth)")


def test_markup_in_a_cell_or_a_header_does_nothing(address, save, show):
    value = "</script><img src=x onerror=alert(1)><!-- $data Oak Farm"
    page = open_section(show(address(save("t.csv", f"x<b>name</b>\n{value}\n{value}s\n"))), "taken")
    assert page.inner_text(".anchor .cell bdi") in (value, value + "s")
    assert page.locator("img, main th b, main li b").count() == 0


def test_values_are_counted_and_respelled(address, cli, save, show):
    page = open_section(show(address(save("t.csv", NAMES + "Oak Farm\n" * 2), *RATIO)), "taken")
    assert [text.split("\n")[0].split("canon")[0] for text in page.locator(".where").all_inner_texts()] == [
        "3 rows",
        "1 row",
        "1 row",
    ]
    page.fill(".spelling", "=Oak Farm Ltd")
    page.keyboard.press("Enter")
    rows = cli("dedupe", "t.csv", *RATIO, *decisions_of(settled(page))).rows
    assert [row["canonical_value"] for row in rows[:4]] == ["=Oak Farm Ltd"] * 3 + ["Elm Mill"]


def test_the_live_page_shows_what_moved_undoes_and_exports(serve, save, show):
    table = "id,name\n1,Elm Mill\n2,Elm Mall\n3,Elm Mall\n4,Elm Mill\n5,Elm Mill\n"
    page = show(serve(save("t.csv", table), "--id", "id", *RATIO, "--save-mapping", "map.csv"))
    press(page, "Same: row 2")
    page.get_by_text("1 other row moved").click()
    assert "“Elm Mall” (row 3): was cluster 2, now cluster 1" in page.inner_text("#message")
    page.click("#export")
    settled(page)
    assert strsim.read_table("t-reviewed.csv")["cluster_size"].to_list() == ["5"] * 5
    assert strsim.read_table("map.csv").rows() == [("Elm Mill", "Elm Mill", "3"), ("Elm Mall", "Elm Mill", "2")]
    page.keyboard.press("u")
    assert settled(page).inner_text("#show-questions") == "Questions (1)"
    assert strsim.read_table("t-decisions.csv").height == 0
