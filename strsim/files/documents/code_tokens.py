"""Source code as tokens, without its comments, layout, imports and own names."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePath
from typing import Any, NamedTuple

from pygments.token import Comment, Keyword, Name, Number, String

# Pygments knows these too, but they hold prose or data. The short ones are also used for other things.
_NOT_CODE = frozenset(
    ".txt .text .md .markdown .rst .rest .tex .htm .html .xhtml .mht .mhtml .xml .json .csv .log "
    ".docx .odt .pdf .org .bib .wiki .man "
    ".1 .2 .3 .4 .5 .6 .7 .8 .9 .a .b .e .g .i .j .n .p .t .u .x .in .def .inf .kid .ms .no .st".split()
)
_SKIPPED = frozenset("{ } ; public private protected static final const var let".split())
_NUMBER_TYPES = frozenset("int long short byte unsigned float double".split())
_IMPORT = re.compile(
    r"^[ \t]*(?:import|package|using(?! *\()|#[ \t]*include|from[ \t]+\S+[ \t]+import)\b.*", re.MULTILINE
)
_SELF = ("self", "this", "cls")
NAME, TEXT, NUMBER = "<name>", "<text>", "<number>"


class Token(NamedTuple):
    start: int
    end: int
    shape: str  # what is compared
    spelling: str


def is_code(name: object) -> bool:
    return _lexer(PurePath(str(name)).suffix) is not None


@cache
def _lexer(suffix: str) -> Any:
    suffix = {".ipynb": ".py", ".r": ".R"}.get(suffix.lower(), suffix.lower())
    if not suffix or suffix in _NOT_CODE:
        return None
    from pygments.lexers import find_lexer_class_for_filename  # it takes 0.2 s to load

    found: Any = find_lexer_class_for_filename(f"a{suffix}")
    if suffix == ".m":  # in a class, far likelier than Objective-C
        from pygments.lexers.matlab import MatlabLexer

        found = MatlabLexer
    return found and found()


def tokenize(text: str, name: object) -> list[Token]:
    plain = _IMPORT.sub(lambda line: " " * len(line[0]), re.sub(r"\r(?!\n)", "\n", text).replace("\r", " "))
    found = list(_raw_tokens(plain, _lexer(PurePath(str(name)).suffix)))
    spellings = ["", "", *(token.spelling for token in found), ""]
    # A name is the author's own unless it only ever follows a dot, as the names in a library do.
    own = {
        token.spelling
        for token, owner, before, after in zip(found, spellings, spellings[1:], spellings[3:], strict=False)
        if token.shape == NAME and (before not in (".", "->", "::") or owner in _SELF or after == "=")
    }
    named = (
        token._replace(shape=token.spelling) if token.shape == NAME and token.spelling not in own else token
        for token in found
    )
    return [token for token in named if token.shape not in _SKIPPED]


def _raw_tokens(text: str, lexer: Any) -> Iterator[Token]:
    quoted: Token | None = None
    for start, kind, value in lexer.get_tokens_unprocessed(f"{text}\n"):
        if kind in String and kind not in String.Doc:  # which comes in pieces
            first = quoted.start if quoted else start
            quoted = Token(first, start + len(value), TEXT, "")
            continue
        if quoted:
            yield quoted._replace(spelling=text[quoted.start : quoted.end].strip("'\""))
            quoted = None
        if kind in String or (kind in Comment and kind not in Comment.Preproc):
            continue
        for part in re.finditer(r"\S+" if kind in Number else r"\w+|->|::|\S", value):
            yield Token(start + part.start(), start + part.end(), _shape(kind, part[0]), part[0])


def _shape(kind: Any, word: str) -> str:
    if kind in Number:
        return NUMBER
    if kind in Keyword:
        return "int" if word in _NUMBER_TYPES else word.lower()
    is_word = word[0].isalpha() or word[0] == "_"
    return NAME if is_word and (kind in Name or word.lower() not in ("and", "or", "not", "in", "is")) else word
