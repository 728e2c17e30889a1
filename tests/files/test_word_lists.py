import pytest

from strsim import InputError, OptionError
from strsim.files.word_lists import read_word_list


@pytest.mark.parametrize(
    ("name", "content", "words", "counts"),
    [
        ("w.txt", " New York \r\n\r\nSmith, John\r", ["New York", "Smith, John"], None),
        ("w.txt", "Windows 10\nLinux\n", ["Windows 10", "Linux"], None),
        ("w.txt", "New York 5\nfee\t7\nx,1.5\n", ["New York", "fee", "x"], [5, 7, 1.5]),
        ("w.csv", 'word,count\n"a, b",5\nc,6\n', ["a, b", "c"], [5, 6]),
        ("w.csv", 'name\n"a, b"\nc\n', ["a, b", "c"], None),
        ("w.csv", "oak\nash\n", ["oak", "ash"], None),
        ("w.txt", "# trees\noak\n#1 seed\n", ["oak", "#1 seed"], None),
        ("w.txt", "café\nñu\n".encode("utf-16"), ["café", "ñu"], None),
        ("w.dic", "3\nwalk/DSG\nand\\/or\nNew York/M po:noun\n", ["walk", "and/or", "New York"], None),
        ("w.jsonl", '{"term": "oak", "freq": 3}\n', ["oak"], [3]),
    ],
)
def test_lists_as_people_have_them(save, name, content, words, counts):
    found = read_word_list(save(name, content))
    assert found.words.to_list() == words
    assert (None if found.counts is None else found.counts.to_list()) == counts


def test_counts_can_be_overruled(save):
    assert read_word_list(save("w.txt", "Windows 10\nOffice 365\n"), counts=False).words[1] == "Office 365"


def test_a_wide_table_needs_its_column_named(save):
    source = save("towns.csv", "town,county\nLeeds,Yorkshire\n")
    with pytest.raises(OptionError, match="-c"):
        read_word_list(source)
    assert read_word_list(source, "TOWN").words.to_list() == ["Leeds"]


@pytest.mark.parametrize("content", ["", "\n \n"])
def test_an_empty_list(save, content):
    with pytest.raises(InputError, match="w.txt: it holds no words"):
        read_word_list(save("w.txt", content))
