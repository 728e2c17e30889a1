"""The comments and docstrings of source code."""

import re

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String, is_token_subtype

from strsim.files.prose.masking import BREAK, Mask

_NOT_PROSE: tuple[object, ...] = (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang)
_MARKS = re.compile(
    r"""\A[rRuU]?(?:"{3}|'{3})|(?:"{3}|'{3}|\*+/)\Z|^[ \t]*(?:#+[:']?|/[/*]+!?|\*+|--+|;+|%+)""", re.MULTILINE
)
# Examples with their output, the names in a list of parameters, and notes to tools.
_CODE = re.compile(
    r">>> .*(?:\n.*\w.*)*|:\w+(?: [\w.* ]+)?:|[@\\](?:t?param|arg|throws)\S* +(?:\{.*?\} +)?\S+|\\\w+"
    r"|\b(?:noqa|type: ignore|pragma:|pylint:|eslint-|nolint).*"
)


def show_comments(mask: Mask, language: str) -> None:
    end = 0
    # Some lexers take only LF for the end of a line.
    source = mask.source.replace("\r\n", " \n").replace("\r", "\n") + "\n"
    for start, kind, text in get_lexer_by_name(language).get_tokens_unprocessed(source):
        is_prose = (is_token_subtype(kind, Comment) and kind not in _NOT_PROSE) or is_token_subtype(kind, String.Doc)
        if is_prose and source.startswith(text, start):
            if source[end:start].strip():
                mask.put(end, BREAK)
            prose = _CODE.sub(lambda code: BREAK * len(code[0]), _MARKS.sub(lambda mark: " " * len(mark[0]), text))
            mask.put(start, prose[: len(mask.source) - start])
            end = start + len(text)
