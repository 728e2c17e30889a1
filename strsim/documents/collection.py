"""The documents of one comparison, with their names and what there is to say about them."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from pathlib import PurePath
from typing import Any, TypeAlias

import numpy as np

from strsim.documents import anonymizing
from strsim.documents.names import Work
from strsim.errors import InputError
from strsim.files.documents.code_tokens import is_code
from strsim.files.documents.collecting import Documents, check_collection_length
from strsim.files.documents.layout import Layout
from strsim.files.documents.students import owners_of, students_of
from strsim.runtime.arrays import Ints
from strsim.wording import counted, listed

BETWEEN_FILES = "\n\n"


@dataclass(frozen=True)
class Document:
    name: Any
    text: str
    is_code: bool
    files: Sequence[tuple[int, str]]  # where each of its files starts, and that file's name
    student: str | None = None
    quotations: Sequence[tuple[int, int]] = ()
    notes: Sequence[int] = ()
    pages: Sequence[tuple[int, int | None]] = ()  # where each starts, and its number. None is a file without pages


class Rows(list[Document]):
    """Of a table. Two may have one name, and a name says nothing of a file or a student."""


Texts: TypeAlias = Mapping[str, str] | Iterable[str] | Rows


@dataclass(frozen=True)
class Collection:
    """Sources come last, from `first_source` on."""

    documents: list[Document]
    first_source: int
    notes: list[str]
    warnings: list[str]
    aliases: dict[Any, str]
    wants_sources: bool
    masked: Callable[[str], str]  # a text as it may be shown
    authors: Ints  # one number for the documents of one student
    remarks: list[tuple[int, str]]  # the warnings that are about one of the documents
    from_folders: list[int]  # the submissions of several files that only a folder tied together
    left_out_as: str = ""

    @cached_property
    def names(self) -> list[Any]:
        return [document.name for document in self.documents]

    @cached_property
    def texts(self) -> list[str]:
        return [document.text for document in self.documents]

    @classmethod
    def of(cls, texts: Texts, against: Texts | None, anonymize: bool, by_student: bool, as_prose: bool) -> "Collection":
        files, sources = documents_of(texts, as_prose), documents_of(() if against is None else against, as_prose)
        check_collection_length(sum(len(document.text) for document in files + sources))
        students = {} if isinstance(texts, Rows) else students_of(str(file.name) for file in files)
        owners = owners_of([str(file.name) for file in files]) if by_student and files else {}
        own = (
            _by_student(files, owners)
            if by_student
            else [replace(file, student=students.get(file.name)) for file in files]
        )
        if len(own + sources) < 2 or not own:
            raise InputError(f"there is nothing to compare: only {counted(len(own + sources), 'document')} to read")
        first_of: dict[str, int] = {}
        authors = [first_of.setdefault(one.student, at) if one.student else at for at, one in enumerate(own + sources)]
        alias_of: dict[Any, str] = {}
        sides = []
        for side, noun in ((sources, "Source"), (own, "Document")):
            found = anonymizing.aliases({document.name: document.text for document in side}, noun) if anonymize else {}
            alias_of |= found
            sides.append([replace(one, name=found[one.name], student=None) for one in side] if anonymize else side)
        read = [side for side in (texts, against) if isinstance(side, Documents)]
        unread = [name for side in read for name in side.skipped]
        alias_of |= {name: f"Unread file {number}" for number, name in enumerate(unread if anonymize else (), 1)}
        warnings = [
            f"{alias_of.get(owners.get(name, name), 'a file') if anonymize else name}: {said}"
            for side in read
            for name, said in [
                *((name, f"not compared: {why}") for name, why in side.skipped.items()),
                *side.remarks.items(),
            ]
        ]
        hidden = [name for side in read for name in side.hidden]
        named_hidden = "" if anonymize else f": {listed(hidden, 5)}"
        notes = [f"passed over {counted(len(hidden), 'hidden or system file')}{named_hidden}"] if hidden else []
        if against is not None and not sources:
            warnings.append("there is no source to read, so the documents were compared only with each other")
        masked = _masker(files + sources, unread) if anonymize else str
        place_of = {one.name: place for place, one in enumerate(own)}
        remarked = texts.remarks.items() if isinstance(texts, Documents) else ()
        remarks = [(place_of[key], said) for name, said in remarked if (key := owners.get(name, name)) in place_of]
        named = {*students.values(), *(f"{student} (code)" for student in students.values())}
        folders = [place for place, one in enumerate(own) if len(one.files) > 1 and one.name not in named]
        documents, wants_sources = sides[1] + sides[0], against is not None
        return cls(
            documents, len(own), notes, warnings, alias_of, wants_sources, masked, np.array(authors), remarks, folders
        )


def _masker(files: list[Document], unread: list[str]) -> Callable[[str], str]:
    named = [(str(file.name), file.text, file.is_code) for file in files] + [(name, "", False) for name in unread]
    students = students_of(name for name, _, _ in named)
    return anonymizing.Masker([Work(*own, students.get(own[0])) for own in named])


def documents_of(texts: Texts, as_prose: bool) -> list[Document]:
    """Texts in a list are named by position, from 0."""
    if isinstance(texts, Rows):
        return texts
    if isinstance(texts, str | bytes | os.PathLike) or not isinstance(texts, Iterable):
        raise InputError("expected a list of texts, or a mapping of names to texts; read_documents takes paths")
    layouts, documents = texts.layouts if isinstance(texts, Documents) else {}, []
    for name, text in texts.items() if isinstance(texts, Mapping) else enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"document {name} is {type(text).__name__}, not text; read_documents takes paths")
        quotations, notes, starts = layouts.get(name, Layout())  # type: ignore[arg-type]
        pages = [(start, number) for number, start in enumerate(starts, 1)]
        documents.append(
            Document(name, text, not as_prose and is_code(name), [(0, str(name))], None, quotations, notes, pages)
        )
    return documents


def _by_student(files: list[Document], owners: Mapping[str, str]) -> list[Document]:
    """A student with both prose and code has one document of each."""
    groups: dict[tuple[str, bool], list[Document]] = {}
    for file in files:
        groups.setdefault((owners[str(file.name)], file.is_code), []).append(file)
    return [
        _joined(owner + " (code)" * (code and (owner, False) in groups), own) for (owner, code), own in groups.items()
    ]


def _joined(name: str, files: list[Document]) -> Document:
    starts = [0, *accumulate(len(file.text + BETWEEN_FILES) for file in files)]
    placed = list(zip(starts, files, strict=False))
    has_pages = any(file.pages for file in files)
    return Document(
        name,
        BETWEEN_FILES.join(file.text for file in files),
        files[0].is_code,
        [(start, PurePath(str(file.name)).name) for start, file in placed],
        None,
        [(start + first, start + last) for start, file in placed for first, last in file.quotations],
        [start + at for start, file in placed for at in file.notes],
        [(start + at, number) for start, file in placed if has_pages for at, number in file.pages or [(0, None)]],
    )
