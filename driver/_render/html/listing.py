"""Cuts the source into lines, and marks in them the names of values and operations."""

import re
from collections import defaultdict
from collections.abc import Iterator

from eggcrate._render.html.parts import Part, Parts
from eggcrate._render.text import printable
from eggcrate.frontend.ir.core import Operation, Program
from eggcrate.frontend.parser.lexer import BARE_NAME, COMMENT, STRING, SUFFIX_NAME

# A constant can fill megabytes.
_LONGEST_TEXT = 400
_VALUE = re.compile(rf"{STRING}|{COMMENT}|(%{SUFFIX_NAME}(?:#[0-9]+)?)")
_OPERATION = re.compile(f"{STRING}|{BARE_NAME}")

# Text, or a name and the number of its part.
Piece = str | tuple[str, int]


def listing(program: Program, parts: Parts) -> list[list[Piece]]:
    source = program.source
    marks = defaultdict(list)
    for start, end, part in (*_operation_names(program), *_value_names(program)):
        line, column = source.place(start)
        marks[line].append((column - 1, column - 1 + end - start, parts.number(part)))
    last = source.place(len(source.text) - 1)[0]
    return [list(_pieces(source.line(n), sorted(marks[n]))) for n in range(1, last + 1)]


def _pieces(line: str, marks: list[tuple[int, int, int]]) -> Iterator[Piece]:
    done = 0
    for start, end, number in marks:
        if start >= done:
            yield from (_shortened(line[done:start]), (printable(line[start:end]), number))
            done = end
    yield _shortened(line[done:])


def _shortened(text: str) -> str:
    if len(text) > _LONGEST_TEXT:
        half = _LONGEST_TEXT // 2
        text = f"{text[:half]}… {len(text) - 2 * half:,} characters …{text[-half:]}"
    return printable(text)


def _operation_names(program: Program) -> Iterator[tuple[int, int, Part]]:
    for operation in program.operations:
        is_written = operation.block and operation.form != "implicit"
        if is_written and (name := _OPERATION.match(program.source.text, operation.name_start)):
            yield *name.span(), operation


def _value_names(program: Program) -> Iterator[tuple[int, int, Part]]:
    """The IR has the places of definitions. A use is an operand of the innermost operation."""
    defined = {value.offset: value for value in reversed(program.values) if value.name}
    written = (op for op in program.operations if op.block and op.form != "implicit")
    waiting = sorted(written, key=lambda operation: -operation.start)
    around: list[tuple[Operation, dict[str, Part]]] = []
    for match in _VALUE.finditer(program.source.text):
        name, start = match[1], match.start()
        while waiting and waiting[-1].start <= start:
            operation = waiting.pop()
            around.append((operation, {value.name: value for value in operation.operands}))
        while around and around[-1][0].end <= start:
            around.pop()
        if name and around:
            operands = around[-1][1]
            found = defined.get(start) or operands.get(name) or operands.get(f"{name}#0")
            if found := found or operands.get(name.removesuffix("#0")):
                yield start, match.end(), found
