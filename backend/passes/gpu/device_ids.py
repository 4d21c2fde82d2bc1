"""Writes the code that gives a device's number."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from eggcrate.backend.facts import Term
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.rewriter import Builder, Name, Rewriter

_CELL = "memref<i32>"
_NUMBERED = re.compile(r"gpu:(-?[0-9]+)", re.ASCII)
_I32 = range(-(2**31), 2**31)


def own_number(description: str) -> int | None:
    found = _NUMBERED.fullmatch(description)
    return int(found[1]) if found and len(found[1]) < 12 and int(found[1]) in _I32 else None


def _outermost(operation: Operation) -> Operation:
    """Return what holds the operation, directly inside the nearest table of symbols."""
    while operation.parent and operation.parent.parent:
        if has_trait(operation.parent, "symbol-table"):
            break
        operation = operation.parent
    return operation


class DeviceIds:
    """Upstream cannot be asked for the current device, so one that varies is kept in a global."""

    def __init__(self, rewriter: Rewriter, numbers: Mapping[str, int]) -> None:
        self._rewriter, self._numbers = rewriter, numbers
        # The queues that are read as numbers.
        self.queues: set[Value] = set()
        # The parameters whose device callers must leave, and its name in the callee.
        self.parameters: dict[Value, Name] = {}
        # The operations at which a global is read or written.
        self.cell_users: set[Operation] = set()
        # For each table of symbols, the global of each parameter, and of the default device.
        self._cells: defaultdict[Operation | None, dict[Value | None, str]] = defaultdict(dict)

    def read(self, origin: Term, code: Builder, at: Operation) -> Name:
        if (number := self.fixed_number(origin)) is not None:
            return code.value("device", "i32", f"arith.constant {number} : i32")
        if origin.constructor == "queue-id":
            self.queues.add(origin.arguments[0])
            return self._rewriter.name(origin.arguments[0])
        if origin.constructor == "caller-id":
            return self._from_caller(origin.arguments[0])
        return self._load(None, code, at)

    def fixed_number(self, origin: Term) -> int | None:
        if origin.constructor != "constant-id":
            return None
        (description,) = origin.arguments
        return self._numbers.get(description, own_number(description) or 0)

    def leave(self, key: Value | None, number: Name, code: Builder, at: Operation) -> None:
        code.emit(f"memref.store {number}, {self._cell(key, code, at)}[] : {_CELL}")

    def keep_default(self, settings: Iterable[tuple[Operation, Value]]) -> None:
        """Have the program's own changes of the default device recorded, where it is read."""
        for operation, number in settings:
            if None in self._cells[_outermost(operation).parent]:
                code = Builder(self._rewriter, self._rewriter.after(operation))
                self.leave(None, self._rewriter.name(number), code, operation)

    def _from_caller(self, parameter: Value) -> Name:
        """It is read on entry, before a further call can overwrite it."""
        if parameter not in self.parameters:
            assert parameter.block
            first = parameter.block.operations[0]
            code = Builder(self._rewriter, [])
            self.parameters[parameter] = self._load(parameter, code, first)
            self._rewriter.before(first)[:0] = code.nodes
        return self.parameters[parameter]

    def _load(self, key: Value | None, code: Builder, at: Operation) -> Name:
        return code.value("device", "i32", f"memref.load {self._cell(key, code, at)}[] : {_CELL}")

    def _cell(self, key: Value | None, code: Builder, at: Operation) -> Name:
        table = _outermost(at).parent
        assert table
        self.cell_users.add(at)
        cells = self._cells[table]
        if key not in cells:
            taken = {*cells.values(), *(each.symbol for each in table.children())}
            stem = "argument_device" if key else "default_device"
            cells[key] = next(name for name in _spellings(stem) if name not in taken)
            text = f'memref.global "private" @{cells[key]} : {_CELL} = dense<0>'
            first = next(iter(self._rewriter.body(table.regions[0].blocks[0])))
            Builder(self._rewriter, first.before).emit(text)
        return code.value("cell", _CELL, f"memref.get_global @{cells[key]} : {_CELL}")


def _spellings(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem}_{number}" for number in count())
