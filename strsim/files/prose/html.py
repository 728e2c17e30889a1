"""The prose of HTML."""

import re
from html.parser import HTMLParser

from strsim.errors import InputError
from strsim.files.prose.masking import Mask

CODE_TAGS = frozenset("code kbd math pre samp script style svg template textarea tt var".split())


class _Parser(HTMLParser):
    def __init__(self, mask: Mask, start: int, stop: int) -> None:
        super().__init__(convert_charrefs=False)
        self._mask, self._open, self._is_heading = mask, list[str](), False
        self._lines = [start, *(start + end.end() for end in re.finditer("\n", mask.source[start:stop]))]

    def _place(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def handle_starttag(self, tag: str, _: object) -> None:
        self._open += [tag] * (tag in CODE_TAGS)
        self._is_heading |= bool(re.fullmatch(r"h\d|title|th", tag))

    def handle_endtag(self, tag: str) -> None:
        if tag in self._open:
            self._open.remove(tag)
        self._is_heading &= not re.fullmatch(r"h\d|title|th", tag)

    def handle_data(self, data: str) -> None:
        span = self._place(), self._place() + len(data)
        (self._mask.join if self._open else self._mask.show)(*span)
        self._mask.headings += [span] * self._is_heading

    def handle_entityref(self, name: str) -> None:
        """One that stands for a letter makes its word uncheckable."""
        if name not in ("nbsp", "mdash", "ndash", "quot", "ldquo", "rdquo", "hellip"):
            self._mask.join(self._place(), self._place() + len(name) + 2)

    def handle_charref(self, name: str) -> None:
        self._mask.join(self._place(), self._place() + len(name) + 3)


def show_html(mask: Mask, start: int = 0, stop: int | None = None) -> None:
    stop = len(mask.source) if stop is None else stop
    parser = _Parser(mask, start, stop)
    try:
        parser.feed(mask.source[start:stop])
        parser.close()
    except AssertionError:  # how the parser refuses a malformed declaration
        raise InputError("its HTML is damaged") from None
