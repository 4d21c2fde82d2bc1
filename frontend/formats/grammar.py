"""Parses the small languages of formats. A parser is built when it is first needed."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from lark import Lark, Tree


@cache
def _parser(file: str, start: str) -> Lark:
    grammar = Path(__file__).with_name(file).read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=start)


@lru_cache(maxsize=1024)
def parse(text: str, start: str, file: str = "grammar.lark") -> Tree[Any]:
    """The tree is shared. Raises lark's `UnexpectedInput`."""
    return _parser(file, start).parse(text)
