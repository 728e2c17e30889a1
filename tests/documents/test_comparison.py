import random
from collections import Counter

import pytest

from strsim import InputError, OptionError, compare_documents, read_documents
from tests.support import FIXTURES, prose


@pytest.fixture
def write():
    rng = random.Random(1)
    return lambda words: prose(rng, words)


def spans(result, texts):
    return [(texts[a][i:j], texts[b][k:m]) for a, b, i, j, k, m, _ in result.passages.rows()]


@pytest.mark.parametrize("seed", range(8))
def test_a_verbatim_copy_has_exact_edges(seed):
    rng = random.Random(seed)
    copied = prose(rng, rng.randint(25, 300))
    texts = [f"😀 {prose(rng, rng.randint(1, 200))} {copied} {prose(rng, rng.randint(1, 200))}" for _ in range(2)]
    result = compare_documents([*texts, prose(rng, 300)])
    assert spans(result, texts) == [(copied, copied)]
    assert result.passages["kind"].to_list() == ["verbatim"]
    assert result.table["left_share"][0] == pytest.approx(len(copied) / len(texts[0]), abs=0.02)


def test_two_neighbouring_copies_leave_out_what_lies_between(write):
    first, second = write(40), write(40)
    texts = [f"{first} {write(20)} {second}", f"{first} {write(20)} {second}"]
    assert spans(compare_documents(texts), texts) == [(first, first), (second, second)]


@pytest.mark.parametrize(
    ("disguise", "flag"),
    [
        (lambda text: text.upper().replace(" ", "\r\n"), None),
        (lambda text: " ".join(f"{word[:2]}-\n{word[2:]}" if len(word) > 5 else word for word in text.split()), None),
        (lambda text: text.replace("fi", "ﬁ").replace("e", "e\u0301"), None),
        (lambda text: text.replace("a", "\u0430").replace("o", "\u03bf"), "look-alike"),
        (lambda text: "\u200b".join(text), "invisible"),
    ],
)
def test_disguises_hide_nothing(write, disguise, flag):
    text = write(100)
    result = compare_documents([text, disguise(text)])
    assert result.table.drop("left", "right").rows() == [(1, 1, 1, 1, 1)]
    assert [flag in warning for warning in result.warnings] == [True] * bool(flag)


def test_a_reworded_and_reordered_copy(write):
    source = write(150)
    sentences = source.split(". ")[::-1]
    copy = " ".join(write(1)[:-1] if at % 4 == 3 else word for at, word in enumerate(". ".join(sentences).split()))
    result = compare_documents([f"{write(200)} {copy} {write(200)}"], against=[source])
    assert result.passages["kind"].to_list() == ["reworded"]
    assert result.table["right_share"][0] == pytest.approx(3 / 4, abs=0.04)
    assert result.table["left_share"][0] == pytest.approx(3 / 4 * 150 / 550, abs=0.04)


def test_a_summary_counts_only_its_own_length_of_the_source(write):
    words = write(1200).split()
    summary = " ".join(" ".join(words[start : start + 10]) for start in range(0, 1200, 120))
    for texts in ([summary, " ".join(words)], [" ".join(words), summary]):
        result = compare_documents(texts)
        assert result.passages["kind"].to_list() == ["summary"]
        assert sorted(result.table.select("left_share", "right_share").row(0)) == pytest.approx([1 / 12, 1], abs=0.06)


@pytest.mark.parametrize("letters", [[chr(0x4E00 + at) for at in range(600)], [chr(0xE01 + at) for at in range(40)]])
def test_scripts_without_spaces(letters):
    rng = random.Random(0)
    text, other = ("".join(rng.choices(letters, k=600)) for _ in range(2))
    edited = "".join(text[at : at + 22] + other[at : at + 3] for at in range(0, 600, 24))
    (pair,) = compare_documents([text, edited, other]).table.rows()
    assert pair[:2] == (0, 1)
    assert 0.75 < pair[2] <= 23 / 24


def test_one_vocabulary_is_not_shared_text(write):
    rng, vocabulary = random.Random(0), write(500).split()
    assert compare_documents([" ".join(rng.choices(vocabulary, k=400)) for _ in range(12)]).table.is_empty()


@pytest.mark.parametrize("copies", [20, 120])
def test_an_essay_that_many_copied(write, copies):
    essay = write(150)
    assert compare_documents([f"{write(30)} {essay}" for _ in range(copies)]).table.height == copies * (copies - 1) // 2


def test_text_that_many_share_is_aligned_once_with_the_same_result(write, monkeypatch):
    prompt, essay = write(60), write(80)
    texts = [f"{write(30)} {prompt} {write(30)}" for _ in range(40)] + [f"{prompt} {essay}"] * 2
    texts.append(" ".join("other" if at % 6 == 3 else word for at, word in enumerate(prompt.split())))
    result = compare_documents(texts, against=[f"{write(20)} {prompt}", essay])
    assert result.common.rows() == [(43, 60, 0, prompt[:-1])]
    monkeypatch.setattr("strsim.documents.shared_text.FULL_GROUP", 1000)
    plain = compare_documents(texts, against=[f"{write(20)} {prompt}", essay])
    assert result.table.height == plain.table.height == 43 * 42 // 2 + 43 + 2
    ours, theirs = (
        own.passages.filter(kind="verbatim").select("left", "left_start", "left_end") for own in (result, plain)
    )
    assert sorted(ours.rows()) == sorted(theirs.rows())


def test_common_text_is_offered_as_a_template(write, cli, save):
    prompt = write(40)
    for number in range(9):
        save(f"class/{number}.txt", f"{prompt} {write(50)}")
    done = cli("docs", "class", "--save-template", "prompt.txt")
    assert (len(done.rows), "9 documents share 40 words" in done.err) == (36, True)
    assert cli("docs", "class", "--template", "prompt.txt").rows == []


def test_repetitive_text(write):
    sentence = write(12) + " "
    table = compare_documents([sentence * 10_000, sentence * 7_000, "so it is " * 50_000, "so it is " * 50_000]).table
    assert table.select("left", "right", "left_share", "right_share").rows() == [(0, 1, 1, 1), (2, 3, 1, 1)]


def test_a_template_leaves_the_matches_and_the_totals(write):
    questions, answers = [write(30), write(30)], [write(40), write(40)]
    edited = questions[1].replace(questions[1].split()[9], "changed")
    texts = [f"{questions[0]} {answers[0]} {second} {answers[1]}" for second in (questions[1], edited)]
    result = compare_documents([*texts, f"{questions[0]} {write(25)} {edited}"], template=" ".join(questions))
    assert result.table.select("left", "right", "left_share", "right_share").rows() == [(0, 1, 1, 1)]
    assert spans(result, texts) == [(answer, answer) for answer in answers]


@pytest.mark.parametrize(
    ("shape", "option"),
    [
        *((shape, "ignore_quotes") for shape in ('"{}"', "“{}”", "« {} »", "„{}“", "\n> {}\n")),
        *(
            (f"\r\n{heading}\r\n{{}}", "ignore_references")
            for heading in ("References", "## Works Cited", "参考文献：")
        ),
    ],
)
def test_quotes_and_references(write, shape, option):
    shared = shape.format(write(40))
    texts = [f"{write(50)} {shared}" for _ in range(2)]
    assert compare_documents(texts).table.height == 1
    assert compare_documents(texts, **{option: True}).table.is_empty()


def test_the_least_length_and_share(write):
    shared = write(12).replace(".", "")  # not a whole sentence
    texts = [f"{write(100)} {own} {own} {own} {shared} {own} {own} {own} {write(100)}" for own in ("x", "y")]
    options = ({}, {"min_words": 8}, {"min_words": 8, "min_share": 0.2}, {"min_words": 30})
    assert [compare_documents(texts, **given).table.height for given in options] == [0, 1, 0, 0]


def test_sources_are_not_compared_with_each_other(write):
    text = write(50)
    sides = {"texts": {"a": text, "b": text}, "against": {"x": text, "y": text}}
    assert sorted(map("".join, compare_documents(**sides).table[:, :2].rows())) == ["ab", "ax", "ay", "bx", "by"]
    assert compare_documents(**sides, only_against=True).table.height == 4


def test_jaccard_and_cosine_are_those_of_word_triples(write):
    shared = write(40)
    texts = [f"{shared} {write(30)} {shared}", f"{write(70)} {shared}"]
    a, b = (Counter(zip(w, w[1:], w[2:], strict=False)) for w in (text.replace(".", "").split() for text in texts))
    norms = (sum(n * n for n in a.values()) * sum(n * n for n in b.values())) ** 0.5
    expected = len(a.keys() & b.keys()) / len(a.keys() | b.keys()), sum(a[gram] * b[gram] for gram in a) / norms
    assert compare_documents(texts).table.select("jaccard", "cosine").row(0) == pytest.approx(expected, abs=1e-4)


def test_real_sentences():
    result = compare_documents(read_documents(FIXTURES / "essays"), template=read_documents(FIXTURES / "prompt.txt"))
    found = {
        (left[-5], right[-5], kind) for left, right, kind in result.passages.select("left", "right", "kind").rows()
    }
    assert found == {("1", "2", "reworded"), ("2", "3", "verbatim")}


def test_bad_input():
    assert compare_documents(["", "..."]).table.is_empty()
    for texts in ("one text", ["only one"], ["a", None]):
        with pytest.raises(InputError):
            compare_documents(texts)
    with pytest.raises(OptionError, match="0.1"):
        compare_documents(["a", "b"], min_share=10)
