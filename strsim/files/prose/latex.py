"""The prose of LaTeX."""

import re
from typing import Any

from pylatexenc import latexwalker as walker

from strsim.files.prose.masking import Mask

_HEADING = re.compile(r"part|chapter|(sub)*(section|paragraph)|(frame|sub)?title")
# The arguments of any other command may be labels, paths or settings.
_HOLDS_PROSE = re.compile(
    r"emph|text(bf|it|sl|sc|sf|rm|up|normal)?|underline|footnote(text)?|caption|item|enquote|mbox|thanks|marginpar|"
    r"noindent|par|\\"
)
_NOT_PROSE = re.compile(
    r"(equation|align(at)?|gather|multline|eqnarray|(display)?math|tikzpicture|picture|thebibliography|algorithm\w*)\*?"
)
# Code need not be valid LaTeX, so it is taken out before parsing.
_CODE = re.compile(
    r"\\begin\{(\w*(?:[vV]erbatim|listing|minted|code|comment)\w*\*?|alltt|filecontents\*?)\}[\s\S]*?\\end\{\1\}"
    r"|\\(?:lstinline|mintinline\{\w+\})([^\w\s{\[]).*?\2|\A[\s\S]*?(?=\\title|\\begin\{document\})(?=[\s\S]*\\begin\{document\})"
)


def show_latex(mask: Mask) -> None:
    source = _CODE.sub(lambda code: " " * len(code[0]), mask.source)
    _show(mask, walker.LatexWalker(source, tolerant_parsing=True).get_latex_nodes()[0], source)


def _show(mask: Mask, nodes: list[Any], source: str, in_arguments: bool = False) -> None:
    for node in filter(None, nodes):
        start, stop = node.pos, node.pos + node.len
        if isinstance(node, walker.LatexCharsNode):
            options = re.match(r"\*?(\[[^\]]*\])*" if in_arguments else "", node.chars)
            skipped = len(options[0]) if options else 0
            for word in re.finditer(r"\S+", source[start + skipped : stop]):
                mask.show(start + skipped + word.start(), start + skipped + word.end())
            in_arguments &= skipped == len(node.chars)
        elif isinstance(node, walker.LatexGroupNode):
            if not in_arguments:
                _show(mask, node.nodelist, source)
        elif isinstance(node, walker.LatexEnvironmentNode):
            if not _NOT_PROSE.fullmatch(node.environmentname):
                _show(mask, node.nodelist, source, in_arguments=True)
        elif isinstance(node, walker.LatexMacroNode):
            is_heading = bool(_HEADING.fullmatch(node.macroname))
            in_arguments = not (is_heading or _HOLDS_PROSE.fullmatch(node.macroname))
            mask.headings += [(start, stop)] * is_heading
            if not in_arguments:
                arguments = filter(None, node.nodeargd.argnlist if node.nodeargd else ())
                _show(mask, [own for own in arguments if source[own.pos] == "{"], source)
            elif re.fullmatch(r"[\"'`^~=.\-]|[cvuHkrloO]|ss|ae|oe|aa", node.macroname):  # an accent, or a letter
                mask.join(start, stop)
        else:
            in_arguments = False
