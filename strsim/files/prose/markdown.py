"""The prose of Markdown."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from strsim.files.prose.html import CODE_TAGS, show_html
from strsim.files.prose.masking import BREAK, Mask

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["text_join", "entity"])
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\r?\n[\s\S]*?\n(?:\1|\.\.\.)[ \t]*(?=[\r\n]|\Z)")
# Extensions that CommonMark takes for prose: formulas, templates' code, and the imports of MDX.
_EXTENSIONS = re.compile(
    r"\$\$[\s\S]*?\$\$|\$[^\s$][^$\n]*(?<!\s)\$|\{%-? *highlight[\s\S]*?endhighlight *-?%\}|\{\{[\s\S]*?\}\}"
    r"|\{%[\s\S]*?%\}|^(?:import .* from .*|export (?:const|default) .*)$|\]\[[^\]\n]*\]|\[\^[^\]\n]*\]",
    re.MULTILINE,
)
_TARGET = re.compile(r"""[*_~`\s]*\](?:\((?:"[^"]*"|[^()"]|\([^()]*\))*\)|\[[^\]]*\])?""")


def show_markdown(mask: Mask) -> None:
    source = _FRONT_MATTER.sub(lambda matter: re.sub(r"[^\r\n]", "", matter[0]), mask.source)
    start = stop = 0
    is_heading = False
    for token in _PARSER.parse(source):
        if token.map and (token.type in ("inline", "html_block", "tr_open")):
            start, stop = (mask.line_starts[min(line, len(mask.line_starts) - 1)] for line in token.map)
            mask.at = max(mask.at, start)
        is_heading = token.type == "heading_open" or (is_heading and token.type == "inline")
        if token.type == "html_block":
            show_html(mask, start, stop)
        elif token.type == "inline":
            mask.headings += [(start, stop)] * is_heading
            if mask.source.startswith(("*", " "), start):  # a list's item does not run on from the one before
                mask.put(start, BREAK)
            _show_inline(mask, token.children or [], stop)
            if is_heading and mask.source[stop : stop + 1].islower():
                mask.put(stop - 1, BREAK)
    for found in _EXTENSIONS.finditer(mask.source):
        if "`" not in found[0]:
            mask.join(found.start() + found[0].startswith("]"), found.end())


def _show_inline(mask: Mask, tokens: list[Token], limit: int) -> None:
    in_code = 0
    for token in tokens:
        if (
            token.type == "html_inline"
            and (tag := re.match(r"<(/?)(\w+)", token.content))
            and tag[2].lower() in CODE_TAGS
        ):
            in_code = max(in_code + (-1 if tag[1] else 1), 0)
        if token.type == "image":
            _show_inline(mask, token.children or [], limit)
        elif token.type == "html_inline":
            mask.at = max(
                mask.source.find(">", max(mask.source.find(token.content.split()[-1], mask.at, limit), mask.at), limit),
                mask.at,
            )
        else:
            mask.follow(token.content, limit, token.type == "text" and not in_code)
        if token.type in ("link_close", "image") and (target := _TARGET.match(mask.source, mask.at, limit)):
            mask.at = target.end()
