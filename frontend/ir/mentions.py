"""Where the text names each operation and value: the span of the name, and what it names."""

import re
from collections.abc import Iterator

from eggcrate.frontend.ir.core import Operation, Program, Value
from eggcrate.frontend.parser.lexer import BARE_NAME, COMMENT, STRING, SUFFIX_NAME

_VALUE = re.compile(rf"{STRING}|{COMMENT}|(%{SUFFIX_NAME}(?:#[0-9]+)?)")
_OPERATION = re.compile(f"{STRING}|{BARE_NAME}")


def operation_names(program: Program) -> Iterator[tuple[int, int, Operation]]:
    for operation in program.operations:
        is_written = operation.block and operation.form != "implicit"
        if is_written and (name := _OPERATION.match(program.source.text, operation.name_start)):
            yield *name.span(), operation


def value_names(program: Program) -> Iterator[tuple[int, int, Value]]:
    """The IR has the places of definitions. A use is an operand of the innermost operation."""
    defined = {value.offset: value for value in reversed(program.values) if value.name}
    written = (op for op in program.operations if op.block and op.form != "implicit")
    waiting = sorted(written, key=lambda operation: -operation.start)
    around: list[tuple[Operation, dict[str, Value]]] = []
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
