"""Takes the last traces of queues out of the text: their type, and their place among operands."""

import re
from collections.abc import Iterator

from eggcrate.frontend.formats.operation_state import Anchors, Dictionary
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation, Program
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES, read_generic, segment_sizes
from eggcrate.frontend.parser.lexer import COMMENT, STRING
from eggcrate.frontend.source import Source, Splice

QUEUE_FIELD = "queue"
_QUEUE_TYPE = re.compile(rf"{STRING}|{COMMENT}|(!gpu\.queue(?![\w$.])|!gpu<queue>)")
_SEPARATOR = re.compile(r"\s*,\s*")


def with_numbers_for_queues(source: Source) -> Source:
    """The type may stand anywhere: in an alias, in another type, or in unknown syntax."""
    found = _QUEUE_TYPE.finditer(source.text)
    return source.spliced([(*each.span(), "i32") for each in found if each[1]])


def counts_a_queue(operation: Operation) -> bool:
    format = operation.format
    fields = format.by_kind["operands"] if format else ()
    is_stated = operation.form == "generic" and segment_sizes(operation.attributes) is not None
    return is_stated and bool(fields) and fields[-1].name == QUEUE_FIELD


def with_upstream_segments(program: Program) -> Source:
    operations = filter(counts_a_queue, program.operations)
    return program.source.spliced([s for each in operations for s in _segments(program, each)])


def _segments(program: Program, operation: Operation) -> Iterator[Splice]:
    """Upstream counts operands only where more than one field can vary."""
    assert operation.format
    parser, anchors = program.parser_at(operation), Anchors()
    parser.advance()
    read_generic(parser, operation.format, anchors)
    fields, sizes = operation.format.by_kind["operands"][:-1], operation.operand_sizes[:-1]
    for dictionary in anchors.dictionaries:
        for name in dictionary.entries.keys() & SEGMENT_ATTRIBUTES:
            start, end = dictionary.entries[name]
            if sum(not field.is_single for field in fields) < 2:
                yield *_entry_with_separator(parser.text, dictionary, start, end), ""
            elif segment_sizes(operation.attributes) != list(sizes):
                yield start, end, f"{name} = {literals.integers(sizes, literals.I32).text}"


def _entry_with_separator(text: str, holder: Dictionary, start: int, end: int) -> tuple[int, int]:
    """An operation without properties may not even have an empty dictionary of them."""
    if following := _SEPARATOR.match(text, end):
        return start, following.end()
    if earlier := [last for _, last in holder.entries.values() if last < start]:
        return max(earlier), end
    start, end = holder.start, holder.end
    if text[start - 1] == "<" and text[end] == ">":
        start, end = start - 1, end + 1
    return start - (text[start - 1] == " "), end
