"""Spells the type of each tensor's buffer, with the layout from rules/transforms/bufferize/."""

from collections.abc import Hashable

from eggcrate.backend.passes.bufferize.decisions import CannotBufferize, Decisions, Operand
from eggcrate.backend.passes.bufferize.views import without_strides
from eggcrate.backend.passes.memory_spaces.placement import is_tensor
from eggcrate.frontend.facts.tensors import tied_types
from eggcrate.frontend.ir.affine import Strides
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import UNRANKED, BufferType, buffer_type, space_text, with_layout
from eggcrate.frontend.rewriter import type_of


class BufferTypes:
    def __init__(self, decisions: Decisions) -> None:
        rows = decisions.facts.rows
        self._decisions = decisions
        self._plain: dict[Hashable, BufferType] = {}
        self._types: dict[Value, BufferType] = {}
        self.updates = decisions.updates()
        # For each operand that is handed on, one of the values that get it.
        self.targets: dict[Operand, Value] = dict(reversed(decisions.joins()))
        self._layouts: dict[Value, str] = dict(rows("buffer-layout"))
        self._strides = {(value, axis): n for value, axis, n in rows("buffer-stride")}
        self._memrefs: dict[Value, Value] = dict(rows("lies-in-memref"))
        self._in_place = {operation for (operation,) in rows("already-in-place")}
        self._check()

    def _check(self) -> None:
        rows = self._decisions.facts.rows
        for parameter, layout in rows("asks-for-layout"):
            if is_tensor(parameter) and not layout.startswith(("affine_map<", "strided<")):
                raise CannotBufferize(parameter.offset, f"{layout} is no layout of a memref")
        for operation in self._decisions.users_operations:
            if any(self.plain(a).space != self.plain(b).space for a, b in tied_types(operation)):
                message = f"the format of {operation.name} cannot state two memory spaces"
                raise CannotBufferize(operation.start, message)
        for view, source in sorted(rows("view-needs-strides"), key=lambda row: row[0].id):
            raise without_strides(view.owner, self.of(source))

    def of(self, value: Value) -> BufferType:
        """The value may be a memref already."""
        if value not in self._types:
            self._types[value] = self._spelled(value)
        return self._types[value]

    def _spelled(self, value: Value) -> BufferType:
        if not is_tensor(value):
            return buffer_type(type_of(value))
        plain, layout = self.plain(value), self._layouts.get(value)
        if memref := self._memrefs.get(value):  # It may spell the space in its own way.
            plain = plain._replace(space=space_text(type_of(memref).placement))
        if layout is None or plain.shape == UNRANKED:
            return plain
        if layout != "strided":
            return with_layout(plain, layout)
        offset, *steps = (self._strides.get((value, axis)) for axis in range(-1, len(plain.shape)))
        return plain._replace(layout=Strides(offset, tuple(steps)))

    def of_operand(self, operand: Operand) -> BufferType:
        value = operand[0].operands[operand[1]]
        return self.plain(value) if operand in self._decisions.copies else self.of(value)

    def lies_in_place(self, operation: Operation) -> bool:
        """Tell whether the first operand is the very memory of the second, or of its window."""
        return operation in self._in_place

    def plain(self, value: Value) -> BufferType:
        """Return the type of a new buffer for the value."""
        key = of, space = type_of(value), self._decisions.space(value)
        if key not in self._plain:
            assert of.element
            self._plain[key] = BufferType(of.shape, of.element.text, None, space_text(space))
        return self._plain[key]
