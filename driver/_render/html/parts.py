"""Numbers the values and operations that the page refers to."""

from collections.abc import Iterator

from eggcrate.backend.selection import offset_of
from eggcrate.frontend.ir.core import Operation, Program, Value
from eggcrate.frontend.ir.names import Names, short_name

Part = Value | Operation


class Parts:
    def __init__(self, program: Program) -> None:
        self._program = program

    def number(self, part: Part) -> int:
        return part.id + len(self._program.values) * isinstance(part, Operation)

    def line(self, part: Part) -> int:
        return self._program.source.place(offset_of(part))[0]

    def last_line(self, operation: Operation) -> int:
        return self._program.source.place(max(operation.start, operation.end - 1))[0]

    def described(self) -> Iterator[tuple[str, str, int, str | None, int | None]]:
        """Yield for each its label, its full name, its line, and a value's type and operation."""
        names = Names(self._program)
        for value in self._program.values:
            kind, owner = value.type.text if value.type else None, self.number(value.owner)
            yield short_name(value), names.of(value), self.line(value), kind, owner
        for operation in self._program.operations:
            yield operation.name, names.of(operation), self.line(operation), None, None
