"""The files of a project or a manuscript, and the words that it accepts."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from strsim.errors import InputError
from strsim.files.atomic import replacing
from strsim.files.guard import will_update
from strsim.files.prose.ignoring import Rule, is_ignored, rules_in
from strsim.files.prose.markups import MARKUPS
from strsim.files.prose.text_files import DOCUMENT_SUFFIXES, Edit, TextFile
from strsim.files.sources import expanded, read_text

ACCEPTED = ".strsim-words.txt"
PROSE_SUFFIXES = (".txt", ".text", *MARKUPS, *DOCUMENT_SUFFIXES)
PROSE_NAMES = ("README", "CHANGELOG", "CHANGES", "NEWS", "CONTRIBUTING")


def prose_files(paths: Iterable[str]) -> list[str]:
    """A file that is named is always taken. A folder gives its prose, except what is hidden or what git ignores."""
    found: dict[str, str] = {}
    for path in expanded(paths):
        own = [str(file) for file in files_in(Path(path)) if is_prose(file)] if os.path.isdir(path) else [path]
        if not own:
            raise InputError(f"{path}: it holds no text, Markdown, reStructuredText, HTML, LaTeX, Word or PDF file")
        for file in own:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def is_prose(file: Path) -> bool:
    return file.suffix.lower() in PROSE_SUFFIXES or file.name in PROSE_NAMES


def repository_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if os.path.exists(folder / ".git")), None)


def files_in(folder: Path) -> Iterator[Path]:
    real, rules = folder.resolve(), list[Rule]()
    for parent in reversed(real.parents) if (root := repository_of(real)) else ():
        rules = rules_in(parent, rules) if root and parent.is_relative_to(root) else rules
    return _walk(folder, rules)


def _walk(folder: Path, rules: list[Rule]) -> Iterator[Path]:
    real = folder.resolve()
    try:
        entries, rules = sorted(folder.iterdir()), rules_in(real, rules)
    except OSError as error:
        raise InputError(f"{folder}: it cannot be read ({error.strerror})") from None
    for entry in entries:
        if (
            entry.name.startswith((".", "~$"))
            or entry.is_symlink()
            or is_ignored(real / entry.name, entry.is_dir(), rules)
        ):
            continue
        if entry.is_dir():
            yield from _walk(entry, rules)
        elif entry.is_file():
            yield entry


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
        old = TextFile.read(path, None) if os.path.exists(path) else TextFile(path, "", None, None, b"", None)
        newline = "\r\n" if "\r\n" in old.text else "\n"
        added = newline * (old.text[-1:] not in "\r\n") + "".join(word + newline for word in new)
        data = old.encoded([Edit(len(old.text), len(old.text), added)])
        with replacing(path) as file:
            file.write(data)
    return len(new)
