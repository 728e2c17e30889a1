"""Finds the students' names: the words of the paths, without those that are the subject of the texts."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise, permutations
from typing import NamedTuple

from strsim.text.lexicon import words_of

_UNSPACED = "\u0e00-\u0eff\u2e80-\ud7ff\U00020000-\U0003ffff"  # and Korean, which joins endings to a name
WORD = re.compile(rf"(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])+|\d{{5,}}")
UNSPACED_RUN = re.compile(rf"(?:(?=\w)[{_UNSPACED}]|[\u0e31-\u0e4e])+")
WITHIN_NAME = re.compile(r"[ \u00a0]?[,.'’_-]?[ \u00a0]?")
_LABELLED = re.compile(r"(?im)^\W{0,8}(?:(?:full |student )?name|author|student)\W{0,2}:(.{3,40})$|@author (.{3,40})$")
_INTRODUCED = re.compile(r"(?i)(?:^\W*(?:\w+ )?by|name is|name:|author:?|thanks(?: to)?,?|regards,?) $")
_ADDRESS = re.compile(r"\S{0,40}@")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th"})
_SPELLED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_NOBODY = frozenset(
    "essay essays paper report assignment homework final draft copy main test solution submission submissions file "
    "assignsubmission late onlinetext text the and of on in for to my new old txt docx pdf odt html zip class year "
    "last period week lab project source sources src java com org util version part".split()
)
# Names that are everyday words too. In lower case and on their own, they are taken for the word.
EVERYDAY = frozenset("an can may will do so he long young white black brown green mark rose hope page la de".split())
FEWEST_IN_SENTENCE, FEWEST_USES = 6, 3
SHORTEST_INSIDE = 5  # letters. A shorter name is inside many words by chance


class Work(NamedTuple):
    path: str
    text: str
    is_code: bool
    student: str | None  # if the download says


class Names(NamedTuple):
    sure: set[str]  # hidden wherever they stand
    capitalised: set[str]  # ordinary words in lower case
    unspaced: set[str]


@lru_cache(1 << 16)
def key_of(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", word.casefold()) if c.isalnum()).translate(_LETTERS)


def humps(word: str) -> list[str]:
    """
    >>> humps("McDonald"), humps("JSmithLab")
    (['Mc', 'Donald'], ['J', 'Smith', 'Lab'])
    """
    cuts = [
        at
        for at in range(1, len(word))
        if word[at].isupper() and (not word[at - 1].isupper() or word[at + 1 : at + 2].islower())
    ]
    return [word[start:stop] for start, stop in pairwise([0, *cuts, len(word)])]


def _keys(text: str) -> list[str]:
    """Each word or part of one, also as it is typed without accents."""
    parts = [part for word in WORD.findall(unicodedata.normalize("NFC", text)) for part in humps(word)]
    keys = (key_of(form) for part in parts for form in (part, part.lower().translate(_SPELLED)))
    return [key for key in dict.fromkeys(keys) if len(key) > 1]


class _Uses:
    """How one text uses its words."""

    def __init__(self, work: Work) -> None:
        self.lower: Counter[str] = Counter()  # in sentences, as are those in `upper`
        self.upper: Counter[str] = Counter()
        self.pairs: set[tuple[str, str]] = set()  # neighbours that could be one name
        self.others: set[str] = set()
        for line in work.text.splitlines():
            found = list(WORD.finditer(line))
            is_sentence = len(found) >= FEWEST_IN_SENTENCE and not work.is_code
            for word, after in zip(found, [*found[1:], None], strict=False):
                key, is_lower = key_of(word[0]), word[0].islower()
                if is_lower and is_sentence and not _is_named(line, word):
                    self.lower[key] += 1
                    continue
                self.upper[key] += is_sentence and not is_lower
                self.others.update(map(key_of, [word[0], *humps(word[0])]))
                is_alike = after and after[0].islower() == is_lower
                if after and is_alike and WITHIN_NAME.fullmatch(line, word.end(), after.start()):
                    self.pairs.add((key, key_of(after[0])))


def _is_named(line: str, word: re.Match[str]) -> bool:
    before = line[max(word.start() - 20, 0) : word.start()]
    return bool(("@" in line and _ADDRESS.match(line, word.end())) or _INTRODUCED.search(before))


def names_in(works: Sequence[Work]) -> Names:
    """When in doubt, a word is a name."""
    uses, given = [_Uses(work) for work in works], set(words_of("given_names", "nicknames"))
    lower, pairs = Counter[str](), set(chain.from_iterable(own.pairs for own in uses))
    for own in uses:
        lower.update(own.lower)
    in_paths = [[key for key in _keys(re.sub(r"\.\w{1,5}$", "", work.path)) if key not in _NOBODY] for work in works]
    topics = _topics(works, uses, in_paths, lower)
    labels = (said for work in works for line in _LABELLED.findall(work.text) for said in line)
    stated = [*filter(None, (work.student for work in works)), *filter(_could_be_name, labels)]
    names = {key for student in stated for key in _keys(student)}
    names |= {key for keys in in_paths for key in keys if key not in topics or (key in given and key not in lower)}
    # An ordinary word is a name too where a text has it beside the rest of the name.
    beside = {pair for keys in in_paths for pair in pairwise(keys)}
    beside = {pair for pair in beside if (pair in pairs or pair[::-1] in pairs) and not pair[0].isdigit()}
    names |= {key for pair in beside if not (names.isdisjoint(pair) and given.isdisjoint(pair)) for key in pair}

    people = [*map(_keys, stated), *([key for key in keys if key in names] for keys in in_paths)]
    joined = {a + b for keys in people for pair in pairwise(keys) for a, b in permutations(pair)}
    joined |= {a[0] + b for keys in people for pair in pairwise(keys) for a, b in permutations(pair) if len(b) > 2}
    typed = {key_of(word) for work in works for word in WORD.findall(work.path) if word.islower() or len(word) > 9}
    names |= _parts(names & typed, pairs, {key for own in uses for key in own.others}, lower) | (joined - lower.keys())
    users = Counter(key for own in uses for key in own.lower)
    ordinary = {key for key in names if key in EVERYDAY or key in _NOBODY or users[key] >= FEWEST_USES}
    return Names(names - ordinary, ordinary, {*_unspaced_names(works, stated)})


def _could_be_name(said: str) -> bool:
    return 0 < len(said.split()) <= 4 and not re.search(r"[(=;{\"]", said)


def _topics(works: Sequence[Work], uses: list[_Uses], in_paths: list[list[str]], lower: Counter[str]) -> set[str]:
    """People seldom write their own name in sentences, and a file name that several programmers use is the task's."""
    topics, folders, users = set(), defaultdict(set), defaultdict(set)
    for work, own, keys in zip(works, uses, in_paths, strict=True):
        topics |= {key for key in keys if lower[key] > 1 or own.lower[key] + own.upper[key] >= FEWEST_USES}
        folder, name = os.path.split(work.path)
        for key in {*_keys(name)} - {*_keys(work.student or folder)} if work.is_code else ():
            folders[key].add(work.student or folder)
    programs = [(work, own, keys) for work, own, keys in zip(works, uses, in_paths, strict=True) if work.is_code]
    for work, own, keys in programs:
        for key in (own.others & folders.keys()).difference(keys):
            users[key].add(work.student or os.path.dirname(work.path))
    # The folders may be tasks and the files students, unless other files use the word or every file has it.
    in_all = set.intersection(*(own.others for _, own, _ in programs)) if programs else set()
    named = [key for key, own in folders.items() if _have_several_owners(own)]
    return topics | {key for key in named if key in in_all or _have_several_owners(users[key])}


def _have_several_owners(folders: Iterable[str]) -> bool:
    """Whether several of them part from the others at the first level where they differ."""
    levels = zip(*(re.split(r"[/\\]", folder) for folder in folders), strict=False)
    return next((len({*level}) for level in levels if len({*level}) > 1), 1) >= FEWEST_USES


def _parts(names: set[str], pairs: set[tuple[str, str]], written: set[str], lower: Counter[str]) -> set[str]:
    """Canvas and many people run a name together, as "okaforchidi". These are its parts that a text has."""
    long = [name for name in names if len(name) >= 4 and not name.isdigit()]
    ends = {end for name in long for cut in range(1, len(name) - 1) for end in (name[: cut + 1], name[cut:])}
    inside = {name[a:b] for name in long for a in range(len(name)) for b in range(a + SHORTEST_INSIDE, len(name))}
    whole = {
        key
        for a, b in pairs
        if a + b in names or b + a in names or (a + b in ends and len(a + b) > 5)
        for key in (a, b)
    }
    pieces = {key for key in (ends | inside) & written if len(key) > 2 and lower[key] < 2 and key not in _NOBODY}
    whole |= {key for pair in pairs if ends.issuperset(pair) and pieces.intersection(pair) for key in pair}
    return {key for key in whole | pieces if len(key) > 1}


def _unspaced_names(works: Sequence[Work], stated: list[str]) -> Iterator[str]:
    """A name there has no edges, so it may be any start or end of a run in the path."""
    for run in UNSPACED_RUN.findall(" ".join(stated)):
        yield from (run, run[1:]) if len(run) > 2 else (run,) * (len(run) > 1)
    for work in works:
        for run in UNSPACED_RUN.findall(work.path):
            ends = [end for size in range(2, len(run) + 1) for end in (run[:size], run[-size:])] + [run[1:3]]
            yield from (end for end in ends if len(end) > 1 and work.text.count(end) < FEWEST_USES)
