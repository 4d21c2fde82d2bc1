"""The debug locations of operations: what their trailing `loc(...)` says."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from eggcrate.frontend.diagnostics import Location
from eggcrate.frontend.ir.core import Chunk, Operation, Program
from eggcrate.frontend.parser.attributes import string_contents
from eggcrate.frontend.parser.lexer import COMMENT, GAP, STRING, SUFFIX_NAME, Cursor, is_string

_LONGEST_TEXT = 1000
_LARGEST_NUMBER = 2**32 - 1
_OPENING = re.compile(rf"{STRING}|{COMMENT}|(?<![\w$.#%@])(loc){GAP}\(")
_ALIAS = re.compile(rf"{STRING}|#{SUFFIX_NAME}")


class Locations:
    def __init__(self, program: Program) -> None:
        self._chunks = {chunk.operations[0]: chunk for chunk in program.chunks}
        self._aliases = cache(_aliases)

    def of(self, operation: Operation) -> Location | None:
        """A range counts as its start, and a missing column as 0."""
        chunk = self._chunks[[operation, *operation.ancestors()][-1]]
        text = _trailing_location(chunk, operation)
        return _resolved(text, self._aliases(chunk)) if text else None


def location_rows(program: Program) -> Iterator[tuple[int, str, int, int]]:
    placed = ((op, at) for op, at in _locations(program) if at.file is not None)
    return ((op.id, str(at.file), at.line, at.column) for op, at in placed)


def location_text_rows(program: Program) -> Iterator[tuple[int, str]]:
    return ((op.id, found.text) for op, found in _locations(program))


def _locations(program: Program) -> Iterator[tuple[Operation, Location]]:
    locations = Locations(program)
    return ((op, found) for op in program.operations if (found := locations.of(op)))


def _aliases(chunk: Chunk) -> dict[str, Location]:
    """Only an operation can use an alias before its definition, so one pass resolves them all."""
    aliases: dict[str, Location] = {}
    for name, attribute in chunk.parser.attribute_aliases.items():
        if attribute.text.startswith("loc"):
            aliases[name] = _resolved(attribute.text, aliases)
    return aliases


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


def _resolved(location: str, aliases: Mapping[str, Location]) -> Location:
    inner = location[location.index("(") + 1 : -1].strip()
    text = _ALIAS.sub(lambda m: aliases[m[0]].text[4:-1] if m[0] in aliases else m[0], inner)
    text = text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "..."
    return Location(f"loc({text})", *_first_place(Cursor(inner), aliases) or ())


def _first_place(cursor: Cursor, aliases: Mapping[str, Location]) -> tuple[str, int, int] | None:
    while token := cursor.advance():
        if (alias := aliases.get(token)) and alias.file is not None:
            return alias.file, alias.line, alias.column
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
