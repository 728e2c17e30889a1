"""The files of a project or a manuscript, and the words that it accepts."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from strsim.errors import InputError
from strsim.files.atomic import replacing
from strsim.files.documents.formats import OFFICE_SUFFIXES, UNREAD_SUFFIXES, extract_text
from strsim.files.guard import will_update
from strsim.files.prose.markups import MARKUPS
from strsim.files.sources import decode, encoded_like, expanded, naming, read_bytes, read_text, suffix_of

ACCEPTED = ".strsim-words.txt"
DOCUMENT_SUFFIXES = (*OFFICE_SUFFIXES, ".pdf")
PROSE_SUFFIXES = (".txt", ".text", *MARKUPS, *DOCUMENT_SUFFIXES)
PROSE_NAMES = ("README", "CHANGELOG", "CHANGES", "NEWS", "CONTRIBUTING")


class TextFile(NamedTuple):
    path: str
    text: str
    markup: str | None
    remark: str | None
    original: bytes | None  # None for a document, which cannot be written back
    encoding: str | None

    @classmethod
    def read(cls, path: str, encoding: str | None) -> "TextFile":
        with naming(path):
            data, suffix = read_bytes(path), suffix_of(path)
            if suffix in (*DOCUMENT_SUFFIXES, *UNREAD_SUFFIXES, ".doc"):
                text, remark, _ = extract_text(data, path, encoding)
                return cls(path, text, None, remark, None, None)
            text, encoding, _, doubt = decode(data, encoding)
            return cls(path, text, MARKUPS.get(suffix), doubt, data, encoding)

    def encoded(self, text: str) -> bytes:
        with naming(self.path):
            return encoded_like(text, self.original or b"", self.encoding)


def prose_files(paths: Iterable[str]) -> list[str]:
    """A file that is named is always taken. A folder gives its prose, except what is hidden or what git ignores."""
    found: dict[str, str] = {}
    for path in expanded(paths):
        own = list(_walk(Path(path), _rules_above(Path(path).resolve()))) if os.path.isdir(path) else [path]
        if not own:
            raise InputError(f"{path}: it holds no text, Markdown, reStructuredText, HTML, LaTeX, Word or PDF file")
        for file in own:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


Rules = list[tuple[Path, GitIgnoreSpec]]  # the outermost first


def _rules_in(folder: Path) -> Rules:
    file = folder / ".gitignore"
    return (
        [(folder, GitIgnoreSpec.from_lines(file.read_text("utf-8-sig", "replace").splitlines()))]
        if file.is_file()
        else []
    )


def _rules_above(folder: Path) -> Rules:
    root = next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)
    return [rule for parent in reversed(folder.parents) if parent.is_relative_to(root) for rule in _rules_in(parent)]


def _walk(folder: Path, rules: Rules) -> Iterator[str]:
    real = folder.resolve()
    rules = rules + _rules_in(real)
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder}: it cannot be read ({error.strerror})") from None
    for entry in entries:
        names = (
            (spec, (real / entry.name).relative_to(base).as_posix() + "/" * entry.is_dir()) for base, spec in rules
        )
        verdicts = [found for spec, name in names if (found := spec.check_file(name).include) is not None]
        if entry.name.startswith((".", "~$")) or entry.is_symlink() or verdicts[-1:] == [True]:
            continue
        if entry.is_dir():
            yield from _walk(entry, rules)
        elif entry.is_file() and (entry.suffix.lower() in PROSE_SUFFIXES or entry.name in PROSE_NAMES):
            yield str(entry)


def accepted_file() -> str:
    """The nearest in this folder or above it. If there is none, where a new one goes."""
    here = Path.cwd()
    return next(
        (os.path.relpath(own / ACCEPTED) for own in (here, *here.parents) if (own / ACCEPTED).is_file()), ACCEPTED
    )


def accepted_words(path: str) -> list[str]:
    lines = read_text(path).text.splitlines() if os.path.exists(path) else []
    return [word for line in lines if (word := line.strip()) and not word.startswith("#")]


def accept(words: Iterable[str], path: str) -> int:
    """Add the words that the file lacks to its end, and count them."""
    new = sorted(set(words) - set(accepted_words(path)), key=str.casefold)
    if new:
        will_update(path)
        old = read_text(path).text.splitlines() if os.path.exists(path) else []
        with replacing(path) as file:
            file.write("".join(f"{line}\n" for line in old + new).encode())
    return len(new)
