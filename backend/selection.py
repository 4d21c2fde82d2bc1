"""Finds the parts of a program, and the rows about them, by the names that a user types."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from eggcrate.backend.engine.language.symbols import Table
from eggcrate.backend.engine.runtime.decoding import Term
from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.ir.core import Block, Operation, Program, Region, Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.ir.names import Names
from eggcrate.frontend.parser.attributes import parse_attribute

Cell = str | int | float | bool
_PLACE = re.compile(r":\d+:\d+$")


def position(cell: Any) -> Any:
    """Return what sorts cells, or rows, in the order of the source."""
    if isinstance(cell, Value):
        return cell.offset, cell.id
    if isinstance(cell, Term):
        return cell.constructor, position(cell.arguments)
    if isinstance(cell, Operation | Region | Block):
        return cell.id
    if isinstance(cell, tuple):
        return [position(each) for each in cell]
    return cell.text if isinstance(cell, Type) else cell


def offset_of(part: Value | Operation | Region | Block) -> int:
    if isinstance(part, Region):
        return part.blocks[0].offset if part.blocks else part.owner.start
    return part.start if isinstance(part, Operation) else part.offset


class Selection:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._names = Names(program)

    def named(self, cell: Any) -> Cell:
        if isinstance(cell, Value | Operation | Region | Block):
            return self._names.of(cell)
        if isinstance(cell, Term):
            words = (cell.constructor, *(str(self.named(each)) for each in cell.arguments))
            return f"({' '.join(words)})" if cell.constructor else "..."
        if isinstance(cell, Type):
            return cell.text
        return cell if isinstance(cell, Cell) else "()"

    def _spellings(self, part: Value | Operation) -> Iterator[str]:
        """A name may leave out its symbols, and may have a line, or a line and a column."""
        line, column = self._program.source.place(offset_of(part))
        whole = _PLACE.sub("", self._names.of(part))
        for stem in {whole, whole.rpartition("::")[2], whole.rpartition("/")[2]}:
            yield from (stem, f"{stem}:{line}", f"{stem}:{line}:{column}")

    @cached_property
    def _by_spelling(self) -> dict[str, list[Value | Operation]]:
        found = defaultdict(list)
        parts: list[Value | Operation] = [*self._program.values, *self._program.operations]
        for part in parts:
            for spelling in self._spellings(part):
                found[spelling].append(part)
        return found

    def parts(self, word: str) -> Sequence[Value | Operation]:
        return self._by_spelling.get(word, ())

    def known_names(self, like: str) -> Iterator[str]:
        """Yield the names from which to suggest one for a misspelt name."""
        values = (value for value in self._program.values if value.name)
        return (self._names.of(value) if like[:1] == "@" else value.name for value in values)

    def fits(self, table: Table, row: Sequence[Any], words: Sequence[str]) -> bool:
        """Tell whether a row begins with the words. `_` fits all; an operation fits its line."""
        return all(map(self._fits, table.columns, row, words))

    def _fits(self, column: str, cell: Any, word: str) -> bool:
        if word == "_":
            return True
        if isinstance(cell, Operation) and word.isdecimal():
            return str(self._program.source.place(cell.start)[0]) == word
        if isinstance(cell, Value | Operation):
            return word in self._spellings(cell)
        if column == "space":
            with suppress(ReadError):
                word = parse_attribute(word).as_space
        spelled = str(self.named(cell))
        return word in (spelled, f'"{spelled}"') or (
            isinstance(cell, bool) and word == spelled.lower()
        )
