"""The debug locations of operations: what their trailing `loc(...)` says."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from eggcrate.frontend.ir.core import Chunk, Operation, Program
from eggcrate.frontend.parser.attributes import string_contents
from eggcrate.frontend.parser.lexer import COMMENT, GAP, STRING, SUFFIX_NAME, Cursor, is_string

_LONGEST_TEXT = 1000
_LARGEST_NUMBER = 2**32 - 1
_OPENING = re.compile(rf"{STRING}|{COMMENT}|(?<![\w$.#%@])(loc){GAP}\(")
_ALIAS = re.compile(rf"{STRING}|#{SUFFIX_NAME}")


class _Location(NamedTuple):
    # Without the `loc(...)` around it.
    text: str
    # The file, line and column that it names first.
    place: tuple[str, int, int] | None


def location_rows(program: Program) -> Iterator[tuple[int, str, int, int]]:
    """A range counts as its start, and a missing column as 0."""
    return ((op.id, *found.place) for op, found in _locations(program) if found.place)


def location_text_rows(program: Program) -> Iterator[tuple[int, str]]:
    return ((op.id, f"loc({found.text})") for op, found in _locations(program))


def _locations(program: Program) -> Iterator[tuple[Operation, _Location]]:
    for chunk in program.chunks:
        # Only an operation can use an alias before its definition, so one pass resolves them all.
        aliases: dict[str, _Location] = {}
        for name, attribute in chunk.parser.attribute_aliases.items():
            if attribute.text.startswith("loc"):
                aliases[name] = _resolved(attribute.text, aliases)
        for operation in chunk.operations:
            if text := _trailing_location(chunk, operation):
                yield operation, _resolved(text, aliases)


def _trailing_location(chunk: Chunk, operation: Operation) -> str | None:
    text, end = chunk.parser.text, operation.end
    if not text.endswith(")", 0, end):
        return None
    openings = (region.opening for region in operation.regions if region.opening is not None)
    start = max((chunk.parser.brace_ends[each] for each in openings), default=operation.name_start)
    while match := _OPENING.search(text, start, end):
        start = match.end()
        if match[1]:
            cursor = Cursor(text, match.start(), end)
            cursor.skip_location()
            if (start := cursor.previous_end) == end:
                return text[match.start() : end]
    return None


def _resolved(location: str, aliases: Mapping[str, _Location]) -> _Location:
    inner = location[location.index("(") + 1 : -1].strip()
    text = _ALIAS.sub(lambda m: aliases[m[0]].text if m[0] in aliases else m[0], inner)
    text = text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "..."
    return _Location(text, _first_place(Cursor(inner), aliases))


def _first_place(cursor: Cursor, aliases: Mapping[str, _Location]) -> tuple[str, int, int] | None:
    while token := cursor.advance():
        if token in aliases and aliases[token].place:
            return aliases[token].place
        if token == "fused" and cursor.token == "<":  # Its metadata is no location.
            while cursor.token and not (cursor.advance() == ">" and cursor.token == "["):
                pass
        elif is_string(token) and (line := _number(cursor)) is not None:
            return string_contents(token), line, _number(cursor) or 0
    return None


def _number(cursor: Cursor) -> int | None:
    if cursor.accept(":") and re.fullmatch("[0-9]{1,10}", cursor.token):
        return min(cursor.integer(), _LARGEST_NUMBER)
    return None
