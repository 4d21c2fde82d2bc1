"""Puts constant tensors into globals. Equal ones share a global within a symbol table."""

from collections.abc import Iterator
from itertools import count

from eggcrate.backend.bufferizing.code import Code
from eggcrate.backend.spaces.constants import written_contents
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
        key = _, _, contents = user.parent, of, written_contents(self._program, constant)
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
