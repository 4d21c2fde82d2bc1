"""Finds where operations, blocks and regions begin and end, with lark's LALR parser.

With the outline, an operation can be read without reading its regions, so nesting needs no
recursion, and an operation in unknown syntax still has an end.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedToken
from lark.lexer import Lexer

from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.limits import DEEPEST_BRACKETS
from eggcrate.frontend.parser.lexer import (
    COMMENT,
    GAP,
    NUMBERS,
    RESULTS,
    STRING,
    SUFFIX_NAME,
    Cursor,
)

_START = rf"""
    {RESULTS} | [^\W\d][\w$]*+\.[\w$.]++(?![ \t]*[=,]) | {STRING}\s*\(
  | (?:return|call|call_indirect)\b(?![ \t]*[=,]) | module\b(?![ \t]*[=,(])
  | [\#!]{SUFFIX_NAME}\s*= | \{{-\# | \^{SUFFIX_NAME}{GAP}[:(]
"""
_FLAT = r"""[^(){}\[\]"/]*+"""
_COARSE = re.compile(
    rf"""
    (?: [^\r\n(){{}}\[\]"/<]++ | \({_FLAT}\) | \[{_FLAT}\] | {NUMBERS} | <
      | [\r\n]\s*+(?!{_START}) | {STRING} | {COMMENT} | / | (?!)
    )*+
    (?: \s++(?P<START>)
      | (?P<LBRACE>\{{) | (?P<RBRACE>\}}) | (?P<LPAR>\() | (?P<RPAR>\))
      | (?P<LSQB>\[) | (?P<RSQB>\]) | (?P<QUOTE>") | \Z
    )""",
    re.VERBOSE,
)
_OPENERS, _CLOSERS = ("LBRACE", "LPAR", "LSQB"), ("RBRACE", "RPAR", "RSQB")


@dataclass
class Outline:
    # Offsets of the lines that start an operation, an alias or a block.
    starts: set[int] = field(default_factory=set)
    # For each `{`, the offset after its `}`.
    brace_ends: dict[int, int] = field(default_factory=dict)


class _Span(NamedTuple):
    text: str
    start: int
    end: int
    outline: Outline


class _CoarseLexer(Lexer):
    """A token's value holds the outline that it belongs to, so one parser serves every thread."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, span: _Span) -> Iterator[Token]:  # type: ignore[override]
        starts: list[int] = []
        depth = 0
        for match in _COARSE.finditer(span.text, span.start, span.end):
            kind = match.lastgroup
            if kind == "START":
                starts.append(match.end())
                continue
            if starts:
                yield _token("STARTS", span.outline, starts)
                starts = []
            if kind == "QUOTE":
                raise ReadError(match.start(kind), "this string is never closed")
            if kind in _OPENERS and depth == DEEPEST_BRACKETS:
                message = f"regions and brackets are nested more than {DEEPEST_BRACKETS:,} deep"
                raise ReadError(match.start(kind), message)
            if kind:
                depth += 1 if kind in _OPENERS else -1
                yield _token(kind, span.outline, [match.start(kind)])


def _token(kind: str, found: Outline, offsets: list[int]) -> Token:
    token = Token(kind, "", offsets[0])
    token.value = found, offsets
    return token


class _Recorder(Transformer[Token, None]):
    def start(self, children: list[Any]) -> None:
        for child in children:
            if child is not None and child.type == "STARTS":
                found, offsets = child.value
                found.starts.update(offsets)

    def braces(self, children: list[Any]) -> None:
        self.start(children)
        found, (opening,) = children[0].value
        found.brace_ends[opening] = children[-1].start_pos + 1

    def brackets(self, children: list[Any]) -> None:
        """Only their balance matters."""


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("outline.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer=_CoarseLexer, transformer=_Recorder())


def outline(text: str, start: int, end: int) -> Outline:
    found = Outline()
    try:
        _parser().parse(_Span(text, start, end, found))
    except UnexpectedToken as error:
        raise _unbalanced(text, start, end, error) from None
    return found


class Level(NamedTuple):
    """What stands in a stretch of text, but for what is nested in it."""

    end: int
    # Offsets of the lines that start an operation, an alias or a block.
    starts: list[int]
    # The offsets of each outermost `{` and of its `}`.
    braces: list[tuple[int, int]]


def level_within(text: str, start: int, end: int) -> Level:
    """This is quicker than an outline, and takes the brackets to be balanced."""
    level = Level(end, [], [])
    start = Cursor(text, start, end).start
    level.starts.extend([start] * (start < end))
    depth = braces = opening = 0
    for match in _COARSE.finditer(text, start, end):
        kind = match.lastgroup
        if kind == "START":
            if not depth:
                level.starts.append(match.end())
        elif kind in _OPENERS:
            depth += 1
            if kind == "LBRACE":
                opening = opening if braces else match.start(kind)
                braces += 1
        elif kind in _CLOSERS:
            depth -= 1
            braces -= kind == "RBRACE"
            if kind == "RBRACE" and not braces:
                level.braces.append((opening, match.start(kind)))
    return level


def _unbalanced(text: str, start: int, end: int, error: UnexpectedToken) -> ReadError:
    stack = error.state.value_stack
    openers = [t.start_pos for t in stack if isinstance(t, Token) and t.type in _OPENERS]
    opener = openers[-1] if openers else None
    if opener is not None and text[opener] != "{":
        return ReadError(opener, f"this '{text[opener]}' is never closed")
    if opener is not None and error.token.type == "$END":
        last = start + len(text[start:end].rstrip())
        return ReadError(
            last, "expected '}', found the end of the input", (opener, "to close this")
        )
    closer = error.token.start_pos
    return ReadError(closer, f"this '{text[closer]}' closes nothing")
