import random
from pathlib import Path

import pytest

from tests.support import prose


@pytest.fixture
def essays(save):
    rng = random.Random(0)
    first, second = prose(rng, 60), prose(rng, 60)
    save("in/ann <img src=x>.txt", f"😀 </script><b>bold</b> {first} {prose(rng, 900)} {second}")
    save("in/bo.txt", f"{second} {prose(rng, 2000)} z\u200bz {first}")
    save("in/cy.pdf", "broken")
    return first, second


def test_a_pair_opens_side_by_side_and_a_click_finds_the_partner(cli, essays, show):
    assert "cy.pdf" in cli("docs", "in", "--report", "in/r.html").err
    assert "r.html:" not in cli("docs", "in", "--report", "in/r.html").err
    page = show("in/r.html")
    assert "cy.pdf: not compared" in page.inner_text("#warnings")
    assert "invisible" in page.inner_text("#warnings")
    assert page.locator("#groups circle").count() == 2
    assert "plagiar" not in page.content().lower()
    page.click(".pair button")
    left, right = (page.locator(".text").nth(side) for side in (0, 1))
    assert left.locator("mark").all_inner_texts() == list(essays)
    assert right.locator("mark").all_inner_texts() == list(essays[::-1])
    assert "</script><b>bold</b>" in left.inner_text()
    colours = page.eval_on_selector_all(".text mark", "marks => marks.map(m => getComputedStyle(m).backgroundColor)")
    assert colours[0] == colours[3] != colours[1] == colours[2]
    assert right.evaluate("pane => pane.scrollTop") > 500
    left.locator("mark").nth(1).click()
    assert right.evaluate("pane => pane.scrollTop") == 0
    page.keyboard.press("Escape")
    page.fill("#search", "nobody")
    assert page.locator(".pair").count() == 0


def test_a_narrow_screen(cli, essays, show):
    cli("docs", "in", "--report", "r.html")
    page = show("r.html", viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_anonymize_hides_every_name(cli, essays):
    done = cli("docs", "in", "--report", "r.html", "--passages", "p.csv", "--anonymize")
    written = done.out + Path("r.html").read_text(encoding="utf-8") + Path("p.csv").read_text()
    assert not any(name in written for name in ("ann <", "ann \\u003c", "bo.txt", "cy.pdf"))
    assert f"{done.rows[0]['right']} is in/bo.txt" in done.err
