"""The report, in a real browser."""

import random

import strsim
from strsim.records.review import inspection
from tests.support import FIXTURES, groups, invented_people

NAMES = "name\nOak Farm\nOak Farms\nOak Farmz\nElm Mill\nElm Mall\n"
RATIO = ("-m", "ratio", "-t", "0.88")


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as("decisions.csv")
    return "decisions.csv"


def test_marking_downloading_and_running_again(cli, save, show):
    def clusters(*options):
        return groups(
            row["cluster_id"]
            for row in cli("dedupe", save("t.csv", NAMES), *RATIO, "--report", "r.html", *options).rows
        )

    assert clusters() == [[0, 1, 2]]
    page = show("r.html")
    assert page.locator(".group mark").all_inner_texts() == ["s", "z"]
    page.get_by_label("Eject: row 3").click()
    page.click("#show-misses")
    page.keyboard.press("j")
    page.keyboard.press("y")
    assert clusters("--decisions", downloaded(page)) == [[0, 1], [3, 4]]

    page = show("r.html")
    assert page.inner_text("#download") == "Download 3 decisions"


def test_markup_in_a_cell_or_a_header_does_nothing(cli, save, show):
    value = "</script><img src=x onerror=alert(1)><!-- $data Oak Farm"
    assert cli("dedupe", save("t.csv", f"x<b>name</b>\n{value}\n{value}s\n"), "--report", "r.html").code == 0
    page = show("r.html")
    assert page.inner_text(".anchor .cell") in (value, value + "s")
    assert page.locator("img, main th b, main li b").count() == 0


def test_search_dark_mode_and_a_narrow_screen(save, show):
    strsim.write_report(strsim.dedupe(strsim.read_table(FIXTURES / "customers.csv"), id="id"), "r.html")
    page = show("r.html", viewport={"width": 360, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(19, 23, 29)"
    page.keyboard.press("/")
    page.keyboard.type("solene")
    assert page.locator(".group").count() == 1
    assert page.locator(".share").count() > 1


def test_a_large_result_says_what_it_leaves_out(save, show, monkeypatch):
    monkeypatch.setattr(inspection, "MOST_GROUPS", 30)
    people, _ = invented_people(random.Random(0), 50, 0)
    strsim.write_report(strsim.dedupe(people * 2), "r.html")
    page = show("r.html")
    assert "The 20 most certain are left out" in page.inner_text("#status")
    page.click("#more")
    assert page.locator(".group").count() == 30


def test_a_join(cli, show):
    command = "join", FIXTURES / "invoices.csv", FIXTURES / "suppliers.csv", "--report", "r.html"
    assert cli(*command).rows[3]["code"] == "0104"
    page = show("r.html")
    page.locator(".group", has_text="NWB").get_by_text("Different").click()
    assert cli(*command, "--decisions", downloaded(page)).rows[3]["code"] == ""
