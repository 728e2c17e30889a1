"""Which markup a file has, and its prose."""

import re
from importlib import import_module

from strsim.errors import InputError, check_choice
from strsim.files.prose.masking import JOINED, Mask, Prose

MARKUPS = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".rst", ".rest"), "rst"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".tex", ".ltx"), "latex"),
}
_ADDRESSES = r"\b(?:[a-z]{2,8}://|www\.)[!-~]*|&#?\w+;"
# Plain text often borrows these from Markdown.
_BORROWED = r"^(```|~~~)[\s\S]*?(?:^\1|\Z)|`[^`\n]+`|</?[a-zA-Z][^<>\n]*>|(?<=\])\([^()\s]*\)"


def prose_of(text: str, markup: str | None) -> Prose:
    found, hidden = Prose(text, []), f"{_BORROWED}|{_ADDRESSES}"
    if markup is not None:
        check_choice("markup", markup, dict.fromkeys(MARKUPS.values()))
        mask = Mask(text)
        try:
            getattr(import_module(f"strsim.files.prose.{markup}"), f"show_{markup}")(mask)
        except RecursionError:
            raise InputError("its markup is nested too deeply") from None
        found, hidden = mask.prose(), _ADDRESSES
    return found._replace(text=re.sub(hidden, lambda part: JOINED * len(part[0]), found.text, flags=re.MULTILINE))
