"""Finds the comments of MLIR text, in which tests and switches are written."""

import re
from collections.abc import Iterator

from eggcrate.frontend.parser.lexer import COMMENT, STRING
from eggcrate.frontend.source import Source

_COMMENT = re.compile(f"{STRING}|({COMMENT})")


def comments(source: Source) -> Iterator[re.Match[str]]:
    return (match for match in _COMMENT.finditer(source.text) if match[1])


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda match: "" if match[1] else match[0], text)
