"""Source code as tokens, without its comments, layout, imports and own names."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from pygments.token import Comment, Keyword, Name, Number, String

# Pygments knows hundreds more, but many of those hold prose or data, or have an ending that other files have too.
_LANGUAGES = {
    **{"python": "py pyw pyi pyx ipynb", "java": "java pde", "c": "c h", "cpp": "cc cpp cxx c++ hh hpp hxx ino"},
    **{"csharp": "cs", "javascript": "js mjs cjs", "jsx": "jsx", "typescript": "ts tsx", "matlab": "m", "splus": "r"},
    **{"perl": "pl pm", "ruby": "rb", "rust": "rs", "kotlin": "kt kts", "haskell": "hs", "ocaml": "ml mli"},
    **{"fsharp": "fs fsx", "julia": "jl", "bash": "sh bash zsh", "powershell": "ps1", "vb.net": "vb bas"},
    **{"fortran": "f90 f95 f03", "fortranfixed": "f", "delphi": "pas", "ada": "adb ads", "nasm": "asm", "gas": "s"},
    **{"scheme": "scm", "racket": "rkt", "common-lisp": "lisp", "clojure": "clj", "erlang": "erl", "elixir": "ex exs"},
    **{"systemverilog": "v sv", "vhdl": "vhd vhdl", "cuda": "cu", "solidity": "sol", "cobol": "cob cbl"},
    **{"objective-c++": "mm", "gdscript": "gd", "prolog": "prolog"},
    **{own: own for own in "go swift scala php lua dart sql css scss groovy elm nim zig sml sas tcl awk glsl".split()},
}
_LANGUAGE_OF = {f".{ending}": language for language, endings in _LANGUAGES.items() for ending in endings.split()}
_SKIPPED = frozenset("{ } ; public private protected static final const var let".split())
_NUMBER_TYPE = "<type>"
_NUMBER_TYPES = frozenset("int long short byte unsigned float double".split())
LEFT_OUT_WORDS = _SKIPPED | _NUMBER_TYPES | {"std", "java", "util"}
_PACKAGE = re.compile(r"\bjavax?\.(?:[a-z]+\.)+(?=[A-Z])|\bstd::")  # an import says the same
_IMPORT = re.compile(
    r"^[ \t]*(?:import|package|using(?! *\()|#[ \t]*include|from[ \t]+\S+[ \t]+import)\b.*", re.MULTILINE
)
FEWEST_TOKENS = 25  # shorter programs are alike by chance
_SELF = ("self", "this", "cls")
NAME, TEXT, NUMBER = "<name>", "<text>", "<number>"


class Token(NamedTuple):
    start: int
    end: int
    shape: str  # what is compared
    spelling: str


def is_code(name: object) -> bool:
    return os.path.splitext(str(name))[1].lower() in _LANGUAGE_OF


@cache
def _lexer(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name  # it takes 0.2 s to load

    return get_lexer_by_name(language)


def _language(text: str, name: object) -> str:
    language = _LANGUAGE_OF[os.path.splitext(str(name))[1].lower()]
    return "prolog" if language == "perl" and ":-" in text and "$" not in text else language  # both end in .pl


def tokenize(text: str, name: object) -> list[Token]:
    plain = re.sub(r"\r(?!\n)", "\n", text).replace("\r", " ")
    for pattern in (_IMPORT, _PACKAGE):
        plain = pattern.sub(lambda match: " " * len(match[0]), plain)
    found = list(_raw_tokens(plain, _lexer(_language(text, name))))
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
    return [token for token in _without_declarations(list(named)) if token.shape not in _SKIPPED]


def _without_declarations(tokens: list[Token]) -> list[Token]:
    """Leaves out `int a, b;` and the `int` of `int a = 1`, which are the easiest things to change."""
    letters = "".join({_NUMBER_TYPE: "t", NAME: "n", ",": ",", ";": ";"}.get(token.shape, "x") for token in tokens)
    left_out = {at for match in re.finditer(r"t+(?:n(?:,n)*;)?", letters) for at in range(*match.span())}
    return [token for at, token in enumerate(tokens) if at not in left_out]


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
        return _NUMBER_TYPE if word in _NUMBER_TYPES else word.lower()
    is_word = word[0].isalpha() or word[0] == "_"
    return NAME if is_word and (kind in Name or word.lower() not in ("and", "or", "not", "in", "is")) else word
