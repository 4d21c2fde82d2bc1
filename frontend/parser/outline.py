"""Finds where operations, blocks and regions begin and end, and checks that brackets balance.

With the outline, an operation can be read without reading its regions, so nesting needs no
recursion, and an operation in unknown syntax still has an end.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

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
    (?: [^\r\n(){{}}\[\]"/<]++ | \({_FLAT}\) | {NUMBERS} | <
      | \[{_FLAT}(?:"\w*+"{_FLAT}|(?!))*+\]
      | [\r\n]\s*+(?!{_START}) | {STRING} | {COMMENT} | / | (?!)
    )*+
    (?: \s++(?P<START>)
      | (?P<LBRACE>\{{) | (?P<RBRACE>\}}) | (?P<LPAR>\() | (?P<RPAR>\))
      | (?P<LSQB>\[) | (?P<RSQB>\]) | (?P<QUOTE>") | \Z
    )""",
    re.VERBOSE,
)
_OPENERS = ("LBRACE", "LPAR", "LSQB")
_CLOSERS = {"RBRACE": "{", "RPAR": "(", "RSQB": "["}


@dataclass
class Outline:
    # Offsets of the lines that start an operation, an alias or a block.
    starts: set[int] = field(default_factory=set)
    # For each `{`, the offset after its `}`.
    brace_ends: dict[int, int] = field(default_factory=dict)


def outline(text: str, start: int, end: int) -> Outline:
    found = Outline()
    unclosed: list[int] = []
    for match in _COARSE.finditer(text, start, end):
        kind = match.lastgroup
        if kind == "START":
            # A line inside brackets continues its operation, however it starts.
            if not unclosed or text[unclosed[-1]] == "{":
                found.starts.add(match.end())
        elif kind in _OPENERS:
            if len(unclosed) == DEEPEST_BRACKETS:
                message = f"regions and brackets are nested more than {DEEPEST_BRACKETS:,} deep"
                raise ReadError(match.end() - 1, message)
            unclosed.append(match.end() - 1)
        elif kind in _CLOSERS:
            if not unclosed or text[unclosed[-1]] != _CLOSERS[kind]:
                closer = match.end() - 1
                _check_brackets(text, unclosed)
                raise ReadError(closer, f"this '{text[closer]}' closes nothing")
            opening = unclosed.pop()
            if kind == "RBRACE":
                found.brace_ends[opening] = match.end()
        elif kind == "QUOTE":
            raise ReadError(match.end() - 1, "this string is never closed")
    if unclosed:
        _check_brackets(text, unclosed)
        last, note = start + len(text[start:end].rstrip()), (unclosed[-1], "to close this")
        raise ReadError(last, "expected '}', found the end of the input", note)
    return found


def _check_brackets(text: str, unclosed: list[int]) -> None:
    if unclosed and text[unclosed[-1]] != "{":
        raise ReadError(unclosed[-1], f"this '{text[unclosed[-1]]}' is never closed")


class Level(NamedTuple):
    """What stands in a stretch of text, but for what is nested in it."""

    end: int
    # Offsets of the lines that start an operation, an alias or a block.
    starts: list[int]
    # The offsets of each outermost `{` and of its `}`.
    braces: list[tuple[int, int]]


def level_within(text: str, start: int, end: int) -> Level:
    """This takes the brackets to be balanced."""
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
