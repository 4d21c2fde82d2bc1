"""Puts constant tensors into globals. Equal ones share a global within a symbol table."""

from collections.abc import Iterator
from itertools import count

from eggcrate.backend.bufferizing.code import Code
from eggcrate.backend.bufferizing.decisions import CannotBufferize
from eggcrate.frontend.ir import Operation, Program
from eggcrate.frontend.layouts import BufferType
from eggcrate.frontend.splicer import Splicer
from eggcrate.frontend.symbols import has_trait


def outermost(operation: Operation) -> Operation | None:
    """Return the member of the nearest symbol table that is or holds the operation.

    Upstream takes an unknown operation with one region for a table in which it finds nothing.
    """
    for holder in operation.ancestors():
        if holder.block is None or has_trait(holder, "symbol-table"):
            break
        if holder.format is None and len(holder.regions) == 1:
            return None
        operation = holder
    return operation


class Constants:
    def __init__(self, program: Program, splicer: Splicer) -> None:
        self._program, self._splicer = program, splicer
        self._symbols: dict[tuple[Operation, BufferType, str], str] = {}
        self._unused: dict[Operation, Iterator[str]] = {}

    def load(self, constant: Operation, code: Code, of: BufferType) -> None:
        user = outermost(constant)
        assert user
        assert user.parent
        key = _, _, contents = user.parent, of, self._contents(constant)
        if key not in self._symbols:
            symbol = self._symbols[key] = self._fresh(user.parent)
            line = f'memref.global "private" constant @{symbol} : {of.text} = {contents}'
            self._splicer.before(user).append(line)
        text = f"memref.get_global @{self._symbols[key]} : {of.text}"
        code.value("constant", text, constant.results[0].name)

    def _fresh(self, table: Operation) -> str:
        if table not in self._unused:
            taken = {each.symbol for each in table.children()}
            names = (f"__constant_{number}" for number in count())
            self._unused[table] = (name for name in names if name not in taken)
        return next(self._unused[table])

    def _contents(self, constant: Operation) -> str:
        """Return the data as the source spells it, without its type."""
        parser = self._program.parser_at(constant)
        parser.advance()
        if constant.form == "generic":
            while parser.advance() != "value" or not parser.accept("="):
                if parser.start >= constant.end:
                    raise CannotBufferize(constant.start, "this constant has no value")
        elif parser.token == "{":
            parser.dictionary()
        start = parser.start
        parser.advance()
        end = parser.angles_end(parser.start) if parser.token == "<" else parser.previous_end
        return parser.text[start:end]
