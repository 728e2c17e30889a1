"""Mistakes that the neighbouring words show, and the choice between corrections."""

from importlib.resources import files

import numpy as np
import pytest

from strsim import WordList
from strsim.spelling.english import english, key_of
from strsim.spelling.usage import common_words


@pytest.fixture(scope="module")
def words():
    """Common English, without the misspellings that are common too."""
    model = english()
    counted = set(model.words.filter(model.sources > 5))
    return WordList([word for word in common_words("en")[:12_000] if word in counted or word in ("he", "she", "hour")])


def likely(words, text, **options):
    found = words.check(text, strict=False, **options)
    return [(word, meant[0]) for word, meant in found.select("word", "suggestions").rows()]


@pytest.mark.parametrize(
    ("text", "typed", "meant"),
    [
        ("The new parser is much faster then the old one.", "then", "than"),
        ("Each thread has it's own copy of the data.", "it's", "its"),
        ("The value can by changed at any time.", "by", "be"),
        ("It raises a error if the file is missing.", "a", "an"),
        ("Wait for a hour and try again.", "a", "an"),
        ("Give it an unique name.", "an", "a"),
        ("Open the the file.", "the the", "the"),
    ],
)
def test_a_right_word_in_the_wrong_place(words, text, typed, meant):
    assert likely(words, text) == [(typed, meant)]
    assert likely(words, text.replace(f" {typed} ", f" {meant} ")) == []


@pytest.mark.parametrize(
    "text",
    [
        "If a is less than b, swap a and b.",
        "He said that that was all he had had.",
        "Plan A ends here, with a user and an hour.",
        "Use a long long value.",
        "Read the\n\nthe end",
        "| in | in |\n| --- | --- |\n| the | the |",
        "- log in\n- in time",
        "* log in\n* in time",
        "# Log in\nin time",
        "Move it to `a` to see the $x$ the same way.",
    ],
)
def test_what_only_looks_like_a_mistake(words, text):
    assert likely(words, text, markup="markdown") == []


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("The the file is in in use.", "The file is in use."),
        ("> Open the\r\n> the file.", "> Open the\r\n> file."),
        ("Open the\nthe\nfile.", "Open the\nfile."),
        ("Open *the* the file.", "Open *the* the file."),
        ("It raises a error.", "It raises an error."),
    ],
)
def test_a_correction_keeps_lines_and_markup(words, text, fixed):
    assert likely(words, text, markup="markdown")
    assert words.fix(text, markup="markdown") == fixed


def test_the_neighbours_choose_between_corrections(words):
    assert likely(words, "The list is longer thn the limit.") == [("thn", "than")]
    assert likely(words, "Open it, and thn close it.") == [("thn", "then")]


def test_jargon_is_unknown_but_no_mistake(words):
    text = "The util module has a hashable wrapper for each mutex."
    assert "util" in words.check(text)["word"]
    assert (likely(words, text), words.fix(text)) == ([], text)


def test_another_language_is_not_judged_as_english():
    german = WordList("die der und nicht auch werden Leute kommen an Bahnhof vielleicht".split())
    text = "Die Leute, die die an an der Bahnhof kommen, werden vieleicht kommen."
    assert likely(german, text) == [("vieleicht", "vielleicht")]
    assert german.fix(text) == text.replace("vieleicht", "vielleicht")


def test_counts_are_those_of_a_plain_look_up():
    model, rng = english(), np.random.default_rng(0)
    first, second, third = rng.integers(0, 30, (3, 300))
    keys = key_of(first, second, third)
    is_asked = np.isin(model._keys, keys)
    plain = dict(zip(model._keys[is_asked].tolist(), model._counts[is_asked].tolist(), strict=True))
    assert 20 < len(plain) < 280
    assert (8 * model.count(first, second, third)).tolist() == [plain.get(key, 0) for key in keys.tolist()]


def test_the_models_are_small():
    assert (
        sum(len(file.read_bytes()) for file in files("strsim.spelling").iterdir() if file.name.endswith(".npz")) < 15e6
    )
