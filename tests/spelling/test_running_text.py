import pytest

from strsim import WordList
from tests.support import FIXTURES


@pytest.fixture(scope="module")
def words():
    return WordList.read(FIXTURES / "words.txt")


def test_unknown_words_are_located(words):
    found = words.check("Teh order\r\n  will (recieve)\rzzqx", top=1)
    assert found.rows() == [(1, 1, "Teh", ["The"]), (2, 9, "recieve", ["receive"]), (3, 1, "zzqx", [])]


@pytest.mark.parametrize(
    "kept",
    [
        *("https://a.example/teh,teh", "teh@a.example", "teh_order", "tehOrder", "teh.txt", "teh2", "--teh", "teh()"),
        *("`teh teh`", "\n```\nteh\n```\n", "<a teh>", "Teh", "TEH", "\nTeh", "York", "order's", "[the](teh)"),
    ],
)
def test_what_is_left_alone(words, kept):
    assert words.check(f"we thank {kept} for the order").is_empty()


def test_a_name_is_left_alone_at_the_start_of_a_sentence_too(words):
    assert words.fix("Parcell will order. We thank Parcell.") == "Parcell will order. We thank Parcell."


def test_only_confident_corrections_are_made(words):
    text = '"Teh  parcel"\tis **seperate**—we recieve-the orders,\r\nzzqx. \U0001f600'
    assert words.fix(text) == '"The  parcel"\tis **separate**—we receive-the orders,\r\nzzqx. \U0001f600'
    assert WordList(["bat", "bit"]).fix("bot") == "bot"


def test_words_that_a_list_may_lack_are_not_corrected():
    text = "unresistant protégé steppingstone chorionic"
    assert WordList(["resistant", "protege", "stepping", "stone", "chronic"]).fix(text) == text


def test_text_without_spaces():
    words = WordList(["我们", "计算", "编辑距离"])
    assert words.check("我们计算编辑距离。").is_empty()
    assert words.check("我们计算编缉距离。").rows() == [(1, 5, "编缉距离", ["编辑距离"])]
