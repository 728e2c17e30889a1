"""The prose of reStructuredText."""

import re
import textwrap

from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Parser
from docutils.utils import new_document

from strsim.files.prose.masking import Mask

# Sphinx's directives whose content is prose. Any other that docutils does not know may hold code.
_PROSE_DIRECTIVE = re.compile(
    r"\.\. (?:\w+:)?(?:\w*(?:function|method|class)|attribute|data|exception|decorator|module|member|type|macro|var|"
    r"describe|object|(?:cmd)?option|envvar|seealso|version\w+|deprecated|todo|glossary|only|impl-detail)::"
)
# A role holds prose if it gives a link its own title, or if it names a term or a label on the screen.
_ROLE = re.compile(
    r":(?:[\w+-]+:)*(?:ref|doc|term|numref|download|any|pep|rfc):`([^`<]+?)\s*<[^`]*>`"
    r"|:(?:term|dfn|abbr|guilabel|menuselection):`([^`<&]+)`"
)
_SHOWN = (nodes.emphasis, nodes.strong, nodes.Text)


def show_rst(mask: Mask) -> None:
    _show(mask, _parsed(mask.source))


def _parsed(text: str) -> nodes.document:
    settings = get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.syntax_highlight, settings.line_length_limit = "none", len(text) + 1
    document = new_document("", settings)
    # Sphinx takes "class" for a description of a class, and docutils for a style.
    Parser().parse(text.replace(".. class::", ".. py:class::"), document)
    return document


def _show(mask: Mask, node: nodes.Element) -> None:
    if isinstance(node, nodes.system_message):
        for block in node.findall(nodes.literal_block):
            opening, _, content = block.astext().partition("\n\n")
            if _PROSE_DIRECTIVE.match(opening):
                _show(mask, _parsed(textwrap.dedent(content)))
            else:
                _pass(mask, block.astext())
    elif isinstance(node, nodes.paragraph | nodes.title | nodes.term | nodes.line | nodes.caption):
        _show_inline(mask, node)
    elif isinstance(node, nodes.TextElement):
        _pass(mask, node.astext())
    else:
        start = mask.at
        for child in node.children:
            mask.at = start if isinstance(node, nodes.row) else mask.at  # the cells of a row share its lines
            if isinstance(child, nodes.Element):
                _show(mask, child)


def _pass(mask: Mask, text: str) -> None:
    for line in filter(None, map(str.strip, text.splitlines())):
        if (start := mask.source.find(line, mask.at, mask.at + len(text) + 2000)) >= 0:
            mask.at = start + len(line)


def _show_inline(mask: Mask, node: nodes.Element) -> None:
    opening = node.rawsource.strip().partition("\n")[0]
    if not opening or (start := mask.source.find(opening, mask.at)) < 0:
        return
    mask.at = start
    limit = start + len(node.rawsource) + 200 * node.rawsource.count("\n")
    for child in node.children:
        if isinstance(child, _SHOWN) or (
            isinstance(child, nodes.reference) and child.get("refuri") and child.get("name")
        ):
            mask.follow(child.astext(), limit, is_prose=True)
        elif role := _ROLE.fullmatch(getattr(child, "rawsource", "")):
            mask.at = max(mask.source.find("`", mask.at, limit), mask.at)
            mask.follow(role[1] or role[2], limit, is_prose=True)
            mask.at = max(mask.source.find("`", mask.at, limit), mask.at)
            mask.at += 1
        elif not isinstance(child, nodes.target):
            mask.follow(getattr(child, "rawsource", ""), limit, is_prose=False)
    mask.headings += [(start, mask.at)] * isinstance(node, nodes.title)
