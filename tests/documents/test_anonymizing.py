"""For generated classes in each naming scheme, no part of a name is in any output."""

import json
import random
import re
import unicodedata
from pathlib import Path

import pytest

from strsim import compare_documents
from strsim.reports.document_report import document_report
from tests.support import prose

GIVEN = "Chidi Ingrid Siobhán Zoë Priyanka Will Jean-Luc Oluwaseun Иван Thuy Björn Fiona".split()
FAMILY = "McDonald O'Brien Okafor Halvorsen Müller Østby García-Márquez Young Петров Nguyen D’Angelo DeSouza".split()
SCHEMES = {
    "plain": "{given} {family}.{end}",
    "reversed": "{family}, {given} - volcanoes.{end}",
    "camel": "{Given}{Family}Essay{n}.{end}",
    "joined": "{lower}{surname}.{end}",
    "initial": "{lower:.1}{surname}_{lower}.{end}",
    "folder": "{given} {family}/final/essay{n}.{end}",
    "moodle": "{given} {family}_44{id}_assignsubmission_file/Volcanoes{n}.{end}",
    "canvas": "{surname}{lower}_55{id}_9041{n}_essay.{end}",
}
ESSAY = """{given} {family}
{family} 2
{GIVEN} {FAMILY}, {lower}.{surname}@school.example
Volcanoes
Volcanoes are the subject here, since volcanoes shaped the island and volcanoes still do.
{shared}
Signed, {given}
"""
PROGRAM = """package org.{surname}.{lower:.1}{surname};
// by {given} {family}
public class {Given}{Family}Lab {{
    static final String {SURNAME}_ID = "{lower}_{surname}"; int {lower}Count = {n};
}}
"""


def plain(text):
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold().replace("ø", "o")) if c.isalpha())


def spelled(given, family):
    forms = {"given": given, "family": family, "GIVEN": given.upper(), "FAMILY": family.upper()}
    forms |= {"Given": re.sub(r"\W", "", given), "Family": re.sub(r"\W", "", family)}
    return forms | {"lower": plain(given), "surname": plain(family), "SURNAME": plain(family).upper()}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("end", ["txt", "java"])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_part_of_a_name_is_shown(scheme, end, seed):
    rng = random.Random(f"{scheme}{end}{seed}")
    people, shared = list(zip(rng.sample(GIVEN, 4), rng.sample(FAMILY, 4), strict=True)), prose(rng, 40, "xqkj")
    sides = {"class": {}, "last-year": {}}
    for number, person in enumerate(people):
        folder = "last-year" if number == 3 else "class"
        for n in range(6 if number == 0 else 1):  # one student owns most of the files
            forms = spelled(*person) | {"n": n, "id": number + 10, "end": end, "shared": shared}
            text = (ESSAY if end == "txt" else PROGRAM).format(**forms)
            sides[folder][f"{folder}/{SCHEMES[scheme].format(**forms)}"] = text
    result = compare_documents(sides["class"], against=sides["last-year"], anonymize=True, by_student=seed == 2)
    page = document_report(result)
    tables = "".join(table.write_csv() for table in (result.table, result.totals, result.passages, result.common))
    texts = [result._details.collection.masked(text) for side in sides.values() for text in side.values()]
    shown = plain(json.dumps([page, texts], ensure_ascii=False) + tables)
    parts = [plain(part) for person in people for name in person for part in re.findall(r"\w{3,}", name)]
    assert [part for part in parts if part in shown] == []
    assert end == "java" or all(text.lower().count("volcanoes") == 4 for text in texts)


def masked(texts):
    return list(map(compare_documents(texts, anonymize=True)._details.collection.masked, texts.values()))


def test_the_subject_of_one_essay_stays():
    essay = "Napoleon crossed the Alps in the spring. Few thought that Napoleon could. Yet Napoleon did, with guns."
    assert masked({"Napoleon - Ida Vik.txt": f"Ida Vik\n{essay}", "b.txt": ""})[0] == f"███ ███\n{essay}"


def test_a_class_name_that_the_task_gave_stays():
    texts = {f"{name}/BinaryTree.java": f"class BinaryTree {{}} // {name}" for name in ("Okoro", "Hagen", "Sousa")}
    assert set(masked(texts)) == {"class BinaryTree {} // █████"}


def test_names_without_spaces_and_names_that_no_path_has():
    assert masked({"张伟明的论文.txt": "作者张伟明，伟明说", "2.txt": "Name: Ida Vik\nVik 2"}) == [
        "作者███，██说",
        "Name: ███ ███\n███ 2",
    ]


def test_a_file_that_cannot_be_read_is_named_only_in_the_key(cli, save):
    for name, text in {"Ida Vik.txt": "one", "Bo Hagen.txt": "Thanks, Okoro", "Ada Okoro.pdf": "broken"}.items():
        save(f"in/{name}", text)
    done = cli("docs", "in", "--anonymize", "--key", "key.csv", "--report", "r.html")
    assert "Unread file 1: not compared" in done.err
    assert "Okoro" not in done.err + Path("r.html").read_text(encoding="utf-8")
    assert "Okoro" in Path("key.csv").read_text(encoding="utf-8")
