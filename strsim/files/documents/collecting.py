"""Collects documents from files, folders and zips. A zip is read in memory, so nothing in it is ever written."""

import io
import os
import unicodedata
import zipfile
from collections.abc import Iterable
from pathlib import PurePosixPath

from strsim import limits
from strsim.errors import InputError, LimitError
from strsim.files.documents.formats import extract_text
from strsim.files.documents.layout import Layout
from strsim.files.documents.office import ZIP_FAULTS
from strsim.files.documents.students import member_names
from strsim.files.guard import will_read
from strsim.files.sources import STDIN, PathLike, name_of, naming, read_bytes, suffix_of
from strsim.text.column_names import free_name

DEEPEST_ZIP = 3


class Documents(dict[str, str]):
    """Each document's text by its name. `skipped` says why each other file was not read."""

    def __init__(self) -> None:
        self.skipped: dict[str, str] = {}
        self.remarks: dict[str, str] = {}
        self.layouts: dict[str, Layout] = {}
        self.hidden: list[str] = []  # the files that systems keep beside documents
        self.paths: set[str] = set()


def read_documents(*paths: PathLike, encoding: str | None = None, exclude: Iterable[PathLike] = ()) -> Documents:
    """Read files, folders and zips. A file that cannot be read is noted, and the rest go on."""
    collector = _Collector(encoding, {os.path.realpath(path) for path in exclude})
    for path in paths:
        if path != STDIN and not os.path.exists(path):
            with naming(path):
                read_bytes(path)  # for its message, which names the likely file
        collector.visit(os.fspath(path), is_named=True)
    return collector.found


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__")


class _Collector:
    def __init__(self, encoding: str | None, excluded: set[str]) -> None:
        self.found, self._encoding, self._excluded = Documents(), encoding, excluded
        self._length = self._room = 0

    def visit(self, path: str, is_named: bool = False) -> None:
        real = os.path.realpath(path)
        if real in self.found.paths or (real in self._excluded and not is_named):
            return
        self.found.paths.add(real)
        will_read(path)  # even if it turns out to be too large, or a zip
        name = os.fsencode(name_of(path)).decode(errors="replace")
        try:
            if os.path.isdir(path):
                for entry in sorted(os.listdir(path)):
                    (self.found.hidden.append if _is_hidden(entry) else self.visit)(os.path.join(path, entry))
            elif not (is_named or os.path.isfile(path)):
                self.found.skipped[name] = "it is a broken link, or not an ordinary file"
            elif suffix_of(path) == ".zip":
                self._room = limits.most_unpacked_bytes(os.path.getsize(path))
                self._unzip(path, name, 1)
            elif path == STDIN or self._fits(name, os.path.getsize(path)):
                self._take(name, path)
        except OSError as error:
            self.found.skipped[name] = f"it cannot be read ({error.strerror})"

    def _fits(self, name: str, size: int) -> bool:
        if size > limits.LARGEST_DOCUMENT_FILE:
            self.found.skipped[name] = (
                f"it is over {limits.LARGEST_DOCUMENT_FILE // 10**6} MB, the limit for a document"
            )
        return size <= limits.LARGEST_DOCUMENT_FILE

    def _take(self, name: str, source: str | bytes) -> None:
        try:
            text, remark, layout = extract_text(
                read_bytes(source) if isinstance(source, str) else source, name, self._encoding
            )
        except InputError as error:
            self.found.skipped[name] = str(error)
            return
        name = free_name(unicodedata.normalize("NFC", name), self.found)
        self.found[name], self.found.layouts[name] = text, layout
        if remark:
            self.found.remarks[name] = remark
        self._length += len(text)
        check_collection_length(self._length)

    def _unzip(self, source: str | io.BytesIO, name: str, depth: int) -> None:
        try:
            archive = zipfile.ZipFile(source)
        except ZIP_FAULTS:
            self.found.skipped[name] = "the zip is damaged or cut short; fetch it again"
            return
        with archive:
            members = sorted(archive.infolist(), key=lambda member: member.filename)
            for member, own in zip(members, member_names(members), strict=True):
                inner = f"{name}/{own}"
                if any(_is_hidden(part) and part != ".." for part in PurePosixPath(member.filename).parts):
                    self.found.hidden.append(inner)
                elif not member.is_dir() and self._fits(inner, member.file_size):
                    self._take_member(archive, member, inner, depth)

    def _take_member(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str, depth: int) -> None:
        is_zip = suffix_of(name) == ".zip"
        self._room -= member.file_size
        if self._room < 0 or (is_zip and depth == DEEPEST_ZIP):
            self.found.skipped[name] = "the zip unpacks past the limit for its size or depth; unpack it yourself"
            return
        try:
            data = archive.read(member)
        except ZIP_FAULTS:
            self.found.skipped[name] = (
                "it is locked with a password" if member.flag_bits & 1 else "it is damaged in the zip"
            )
            return
        if is_zip:
            self._unzip(io.BytesIO(data), name, depth + 1)
        else:
            self._take(name, data)


def check_collection_length(length: int) -> None:
    if length > limits.LONGEST_COLLECTION:
        raise LimitError(f"the documents have over {limits.LONGEST_COLLECTION:,} characters, the limit for one run")
