"""Long and hurried use of the live page, in real browsers. What is saved must equal what was pressed."""

import random
from pathlib import Path

import pytest

import strsim
from tests.reports.pages import open_section, press, search, settled

pytestmark = pytest.mark.xdist_group("browser")
COMMAND = ("t.csv", "--id", "id", "-m", "ratio", "-t", "0.9", "--decisions", "d.csv")
# Notes each key with the pair that the screen showed, before the page hears of it.
WITNESS = """() => {
  window.pressed = [];
  const shown = () => [...document.querySelectorAll("#question .cell")].map((cell) => cell.textContent).sort();
  addEventListener("keydown", (event) => pressed.push([event.key, shown()]), true);
}"""

UNTIL_READY = """async () => {
  const isReady = () => coming.cards.length >= 45 && performance.now() > arrivedAt + GLANCE_MILLISECONDS;
  for (let tries = 0; !isReady(); tries++) {
    if (tries > 2000) throw new Error("no more questions came");
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
}"""
# Playwright's own keys are too slow to be hurried.
HURRY = """(keys) =>
  keys.forEach((key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })))"""


@pytest.fixture
def firms(save):
    def firms(count, ending="s"):
        """Each firm twice, the second time with an ending. A row's id is its name."""
        rng = random.Random(count)
        names = ["".join(rng.choices("abcdefghijklmnopqrtuvwxyz", k=12)) for _ in range(count)]
        save("t.csv", "id,name\n" + "".join(f"{name},{name}\n{name}{ending},{name}{ending}\n" for name in names))
        return names

    return firms


def saved():
    lines = strsim.read_table("d.csv").rows() if Path("d.csv").exists() else []
    return sorted((sorted(line[:2]), line[2]) for line in lines)


def on_screen(page):
    return sorted(page.locator("#question .cell").all_text_contents())


def ready(page):
    page.locator("#question .group").wait_for()
    return page


def test_a_thousand_hurried_answers_with_a_reload_and_a_restart(firms, serve, show):
    firms(1200)
    page, rng, answers = show(serve(*COMMAND)), random.Random(0), []

    def hurry(bursts):
        ready(page).evaluate(WITNESS)
        for _ in range(bursts):
            page.evaluate(UNTIL_READY)
            page.evaluate(HURRY, rng.choices("yn", k=36))
            page.keyboard.type(rng.choice(["uuy", "su", "n"]))
        for key, pair in page.evaluate("pressed"):
            if key == "u":
                answers.pop()
            elif key != "s":
                answers.append((pair, {"y": "yes", "n": "no"}[key]))

    hurry(10)
    page.reload()
    hurry(10)
    serve.stop()
    page.goto(serve(*COMMAND))
    hurry(10)
    assert settled(page).inner_text("#refusal") == ""
    assert len(answers) > 1000
    assert saved() == sorted(answers)
    assert page.inner_text("#show-marks") == f"Marks ({len(answers):,})"
    assert "the row with the id" not in open_section(page, "marks").inner_text("#groups")
    assert "undefined" not in page.text_content("main")


def test_an_answer_given_after_the_server_stopped_is_saved_when_it_starts_again(firms, serve, show):
    firms(5)
    page = settled(show(serve(*COMMAND)))
    first = on_screen(page)
    page.evaluate("() => void (ask = () => new Promise(() => {}))")  # so that the page has not yet noticed
    serve.stop()
    page.keyboard.press("n")
    page.goto(serve(*COMMAND))
    settled(page)
    assert saved() == [(first, "no")]

    second = on_screen(page)
    serve.stop()
    page.get_by_text("no longer running").wait_for()
    page.keyboard.press("y")
    assert (on_screen(page), page.inner_text("#refusal").startswith("Not saved")) == (second, True)


def test_double_clicks_held_keys_and_quick_undos(firms, serve, show):
    firms(8)
    page, seen = ready(show(serve(*COMMAND))), []
    for button in ("#yes", "#no", "#no"):
        page.wait_for_timeout(450)
        seen.append(on_screen(page))
        page.dblclick(button)
    seen.append(on_screen(page))
    for _ in range(3):
        page.keyboard.down("y")
    page.keyboard.up("y")
    shown = on_screen(page)
    assert on_screen(settled(page)) == shown  # learning has left it there
    assert saved() == sorted(zip(seen, ["yes", "no", "no", "yes"], strict=True))

    page.dblclick("#undo")
    assert on_screen(settled(page)) == seen[2]
    assert saved() == sorted(zip(seen, ["yes", "no"], strict=False))
    page.keyboard.press("y")
    assert on_screen(page) == seen[3]


def test_a_key_never_answers_a_row_that_is_off_the_screen(firms, serve, show):
    firms(20)
    page = ready(show(serve(*COMMAND), viewport={"width": 1200, "height": 400}))
    for keys in ("", "3"):
        page.keyboard.type(keys)
        settled(page).keyboard.type("jj" * len(keys))
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        page.keyboard.press("n")
        assert settled(page).inner_text("#show-marks") == "Marks (0)"
    page.keyboard.press("n")  # the first press brought the row back
    assert settled(page).inner_text("#show-marks") == "Marks (1)"


def test_an_eject_is_one_line_and_one_undo_even_after_a_restart(serve, save, show):
    save("t.csv", "id,name\n" + "".join(f"{letter},Oak Farm Dairy {letter}\n" for letter in "abcd"))
    press(open_section(show(serve(*COMMAND)), "taken"), "Eject", "Oak Farm Dairy c")
    assert len(saved()) == 3
    serve.stop()
    page = open_section(show(serve(*COMMAND)), "marks")
    assert page.locator(".mark span").all_inner_texts() == ["“Oak Farm Dairy c” is ejected from its cluster"]
    page.locator(".mark button").dblclick()
    assert (settled(page).inner_text("#show-marks"), saved()) == ("Marks (0)", [])


def test_a_group_of_like_cases_is_answered_at_once_but_for_its_exceptions(firms, serve, show):
    names = firms(30, " Inc")
    page = open_section(show(serve(*COMMAND)), "patterns")
    assert (page.inner_text(".pattern h3"), page.locator(".pattern tbody").count()) == ("Differ only by “inc”", 8)
    exception = sorted(page.locator(".pattern tbody").first.locator(".cell").all_text_contents())
    page.keyboard.type("jjnky")
    assert settled(page).inner_text("#show-marks") == "Marks (2)"
    pairs = sorted([name, f"{name} Inc"] for name in names)
    assert saved() == [(pair, "no" if pair == exception else "yes") for pair in pairs]
    page.keyboard.press("u")
    settled(page)
    assert saved() == [(exception, "no")]


def test_every_value_is_reached_by_scrolling_and_by_search(firms, serve, save, show):
    names = firms(30, " and partners")
    large = [f"The Very Long Name of a Large Cluster {number}" for number in range(40)]
    save("t.csv", Path("t.csv").read_text() + "".join(f"{name},{name}\n" for name in large))
    page = open_section(show(serve(*COMMAND)), "values")
    page.click(".lines")
    while settled(page).is_visible("#more"):
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        page.wait_for_timeout(50)
    shown = set(page.locator("#groups :is(h3, .cell)").all_text_contents())
    assert shown == {*names, *(f"{name} and partners" for name in names), *large}
    assert search(page, "cluster 39").startswith("1 row found")
    assert large[39] in page.inner_text("#groups")


def test_it_says_when_to_stop_and_offers_the_files(serve, save, show):
    save("t.csv", "name\nOak Farm Dairy\nOak Farm Diary\nElm Mill\nElm Mall\nAsh Yard\n")
    page = ready(show(serve("t.csv")))
    assert "error" in page.inner_text("#remaining")
    unnamed = "all => all.filter((one) => !(one.ariaLabel || one.textContent).trim()).length"
    assert page.locator("button:not([hidden]), input").evaluate_all(unnamed) == 0
    while settled(page).locator("#question .group").count():
        page.wait_for_timeout(300)  # a question that has only just come takes no answer
        page.keyboard.press("y" if len({text[:3] for text in on_screen(page)}) == 1 else "n")
    assert page.inner_text("#advice") == "No question is left. Export the result."
    page.press("#export", "Enter")
    assert [Path(path).name for path in settled(page).locator("#message b").all_inner_texts()] == [
        f"t-{name}.csv" for name in ("reviewed", "mapping", "decisions")
    ]
    assert strsim.read_table("t-mapping.csv")["canonical_value"].n_unique() == 3

    def advice(likeliest, recent):
        given = {"counts": {"questions": 500}, "errors": {"likeliest": likeliest, "next": 1, "nextRows": 9}}
        return page.evaluate("([given, recent]) => (Object.assign(data, given), advice(recent)[0])", [given, recent])

    assert advice(1, []) == "stop"
    assert advice(1, ["correct"] * 3) == advice(8, []) == advice(8, ["confirm"] * 40) == ""
