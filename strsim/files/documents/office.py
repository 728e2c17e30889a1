"""The text of a docx or odt file, straight from its XML, which has the tables, text boxes and notes too."""

import io
import posixpath
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from strsim import limits
from strsim.errors import InputError, LimitError
from strsim.files.documents.layout import NOTES_START, quoted_block, without_signs
from strsim.wording import counted

ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError, RuntimeError)
_TEXT_PARTS = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml|content\.xml")
_LEFT_OUT = {"Fallback", "moveFrom", "tracked-changes", "annotation", "note-citation", "rt", "ruby-text"}
_ENDINGS = {"p": "\n\n", "h": "\n\n", "noBreakHyphen": "-"}
_ENDINGS |= dict.fromkeys(("br", "cr", "line-break"), "\n") | dict.fromkeys(("tab", "ptab", "s"), " ")
_QUOTE_STYLE = re.compile(r"(?i)quot|block ?text")
LEAST_INDENT = 360  # twentieths of a point

Embedded = Callable[[bytes, str], str]


def office_text(data: bytes, read_embedded: Embedded) -> tuple[str, list[str]]:
    """The text, with the notes at its end, and remarks. `read_embedded` reads a file that is stored inside."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            reader = _Reader(package, read_embedded)
            return reader.text(), reader.remarks()
    except InputError:
        raise
    except (*ZIP_FAULTS, ParseError, KeyError):
        raise InputError("it is damaged or cut short; save a new copy") from None


def _attribute(element: Element | None, name: str) -> str | None:
    """Whatever its namespace, which differs between versions of the formats."""
    found = () if element is None else element.items()
    return next((value for key, value in found if key.rpartition("}")[2] == name), None)


def _style_of(paragraph: Element) -> str | None:
    return _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val") or _attribute(paragraph, "style-name")


def _vanishes(properties: Element | None) -> bool | None:
    """None if Word's run properties do not say."""
    setting = None if properties is None else properties.find("{*}vanish")
    return None if setting is None else _attribute(setting, "val") not in ("0", "false", "off")


def _twips(length: str | None) -> float:
    match = re.fullmatch(r"(-?\d*\.?\d+)(in|cm|mm|pt|)", length or "")
    return float(match[1]) * {"": 1, "pt": 20, "mm": 56.7, "cm": 567, "in": 1440}[match[2]] if match else 0


class _Reader:
    def __init__(self, package: zipfile.ZipFile, read_embedded: Embedded) -> None:
        self._package, self._read_embedded, self._room = package, read_embedded, limits.LARGEST_DOCUMENT_FILE
        self._hidden_styles: set[str | None] = set()
        self._quote_styles: set[str] = set()
        self._style_indents: dict[str | None, Element] = {}
        self._usual_indent = 0.0
        self._notes: list[Element] = []
        self._unread: list[str] = []
        self._hidden_words, self._part = 0, ""

    def text(self) -> str:
        names, pieces = self._package.namelist(), list[str]()
        for name in {"word/styles.xml", "styles.xml"}.intersection(names):
            self._find_styles(fromstring(self._read(name)))
        for self._part in sorted(filter(_TEXT_PARTS.fullmatch, names)):
            self._find_styles(root := fromstring(self._read(self._part)))
            self._usual_indent = self._commonest_indent(root)
            pieces += [NOTES_START] * self._part.endswith("notes.xml")
            pieces += self._pieces(root)
        pieces += [NOTES_START] * bool(self._notes)
        for note in self._notes:
            pieces += (piece for child in note for piece in self._pieces(child))
        return "".join(pieces)

    def remarks(self) -> list[str]:
        hidden = [f"its {counted(self._hidden_words, 'word')} of hidden text are left out"] * (self._hidden_words > 0)
        return hidden + self._unread

    def _read(self, name: str) -> bytes:
        self._room -= self._package.getinfo(name).file_size
        if self._room < 0:
            raise LimitError(f"it unpacks to over {limits.LARGEST_DOCUMENT_FILE // 10**6} MB, the limit; split it")
        return self._package.read(name)

    def _find_styles(self, root: Element) -> None:
        for style in root.iterfind(".//{*}style"):
            name = _attribute(style, "styleId") or _attribute(style, "name") or ""
            parent = _attribute(style.find("{*}basedOn"), "val") or _attribute(style, "parent-style-name")
            if (
                _QUOTE_STYLE.search(f"{_attribute(style.find('{*}name'), 'val')} {parent}")
                or parent in self._quote_styles
            ):
                self._quote_styles.add(name)
            for indent in (*style.iterfind("{*}pPr/{*}ind"), *style.iterfind("{*}paragraph-properties")):
                self._style_indents[name] = indent
            hides = _vanishes(style.find("{*}rPr"))
            if display := _attribute(style.find("{*}text-properties"), "display"):
                hides = display == "none"
            if hides or (hides is None and parent and parent in self._hidden_styles):
                self._hidden_styles.add(name)

    def _is_hidden(self, element: Element, tag: str, paragraph_style: str | None) -> bool:
        if tag == "r":
            styles = {paragraph_style, _attribute(element.find("{*}rPr/{*}rStyle"), "val")}
            stated = _vanishes(element.find("{*}rPr"))
            return bool(styles & self._hidden_styles) if stated is None else stated
        return tag in ("span", "p", "h", "section") and (
            _attribute(element, "style-name") in self._hidden_styles or _attribute(element, "display") == "none"
        )

    def _is_quotation(self, paragraph: Element) -> bool:
        """By its style, or by an indent of all its lines. On one side only, that must set it apart from the rest."""
        style = _style_of(paragraph)
        if style and (style in self._quote_styles or _QUOTE_STYLE.search(style)):
            return True
        left, right = self._indents(paragraph)
        return min(left, right) >= LEAST_INDENT or (left - self._usual_indent >= LEAST_INDENT * 1.5)

    def _indents(self, paragraph: Element) -> tuple[float, float]:
        """They are 0 for an item of a list, or an entry that hangs as in a list of references."""
        style = _style_of(paragraph)
        indent = paragraph.find("{*}pPr/{*}ind")
        indent = self._style_indents.get(style) if indent is None else indent
        first = _twips(_attribute(indent, "firstLine") or _attribute(indent, "text-indent"))
        if _twips(_attribute(indent, "hanging")) or first < 0 or paragraph.find("{*}pPr/{*}numPr") is not None:
            return 0, 0
        names = ("left", "start", "margin-left"), ("right", "end", "margin-right")
        left, right = (max(_twips(_attribute(indent, name)) for name in side) for side in names)
        return left * ("list" not in (style or "").lower()), right

    def _commonest_indent(self, root: Element) -> float:
        """By paragraphs, since an essay may be mostly one long quotation. Of two as common, the smaller."""
        written = (own for own in root.iterfind(".//{*}p") if any(own.itertext()))
        counts = Counter(self._indents(own)[0] for own in written)
        return min(counts, key=lambda indent: (-counts[indent], indent), default=0)

    def _pieces(self, element: Element, paragraph_style: str | None = None, is_quoted: bool = False) -> Iterator[str]:
        space, _, tag = element.tag.rpartition("}")
        is_open_document = "opendocument:xmlns:text" in space  # where text stands between the elements too
        if tag in _LEFT_OUT:
            return
        if self._is_hidden(element, tag, paragraph_style):
            self._hidden_words += len("".join(element.itertext()).split())
        elif tag == "note":
            self._notes.append(element)
        elif tag == "altChunk":
            yield self._embedded(_attribute(element, "id"))
        elif tag == "p" and not is_quoted and self._is_quotation(element):
            yield quoted_block(without_signs("".join(self._pieces(element, None, True)))[0])
        else:
            if tag == "p":
                paragraph_style = _attribute(element.find("{*}pPr/{*}pStyle"), "val")
            if tag == "t" or is_open_document:
                yield element.text or ""
            for child in element:
                yield from self._pieces(child, paragraph_style)
                if is_open_document:
                    yield child.tail or ""
            yield _ENDINGS.get(tag, "")

    def _embedded(self, link_id: str | None) -> str:
        """Programs that make docx files can store a whole page or document for Word to convert when it opens them."""
        links = fromstring(self._read(f"word/_rels/{posixpath.basename(self._part)}.rels"))
        target = {link.get("Id"): link.get("Target", "") for link in links}[link_id]
        name = posixpath.normpath(posixpath.join("/word", target))[1:]
        try:
            return self._read_embedded(self._read(name), name) + "\n\n"
        except LimitError:
            raise
        except InputError as error:
            self._unread.append(f"its part {posixpath.basename(name)} is left out, because {error}")
            return ""
