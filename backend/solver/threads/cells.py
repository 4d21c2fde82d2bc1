"""Follows the cell that an access touches through views, to the buffer that holds it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from eggcrate.backend.solver.threads.scopes import FEW, Scope
from eggcrate.backend.solver.threads.structure import Loop
from eggcrate.backend.solver.threads.terms import (
    DATA,
    LARGE,
    PARAMETER,
    TRUE,
    UNKNOWN,
    ZERO,
    Term,
    all_of,
    less,
    nonnegative,
    quotient,
    remainder,
)
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import UNRANKED, layout_text
from eggcrate.frontend.ir.sizes import bytes_of
from eggcrate.frontend.rewriter import type_of

# Makes an index from 0 up to a count, for one axis of an access.
Lanes = Callable[[int, int], Term]

_MOST_CELLS = 8


class Cell(NamedTuple):
    scope: Scope
    buffer: Value
    # An index for each axis, a number in row-major order, or an offset in the allocation.
    form: Literal["indices", "number", "offset"]
    address: tuple[Term, ...]
    # When it is this cell, and when all indices on the way lie inside their buffers.
    condition: Term = TRUE
    inside: Term = TRUE

    @property
    def sizes(self) -> list[Term]:
        rank = len(self.buffer.type.shape) if self.buffer.type else 0
        return [self.scope.size(self.buffer, axis) for axis in range(rank)]

    def numbered(self) -> "Cell":
        if self.form != "indices":
            return self
        total = ZERO
        for index, size in zip(self.address, self.sizes, strict=True):
            total = total * size + index
        return self._replace(form="number", address=(total,))

    def indexed(self) -> "Cell":
        if self.form != "number":
            return self
        (rest,), indices = self.address, list[Term]()
        for size in reversed(self.sizes[1:]):
            indices.append(remainder(rest, size))
            rest = quotient(rest, size)
        return self._replace(form="indices", address=(rest, *reversed(indices))[: len(self.sizes)])

    @property
    def storage(self) -> tuple[object, ...]:
        """Equal for two cells just if they lie in one allocation."""
        structure, scope = self.scope.structure, self.scope
        if structure.rows("dynamic-shared-memory", self.buffer):
            return ("dynamic",)
        if symbol := structure.cell("names-global", self.buffer):
            return (symbol,)
        calls: list[object] = []
        while scope.is_inside:
            calls += [] if isinstance(scope.step, Loop) else [scope.step]
            scope = scope.outer
        return self.buffer, scope, *calls


def differences(a: Cell, b: Cell) -> list[Term] | None:
    """Return terms that are all zero if the cells are one, or None if that cannot be told."""
    if a.storage != b.storage:
        return None
    if a.form != b.form:
        a, b = a.numbered(), b.numbered()
    if len(a.address) != len(b.address) or (a.form == "offset") != (b.form == "offset"):
        return None
    return [x - y for x, y in zip(a.address, b.address, strict=True)]


def touched(scope: Scope, operation: Operation, buffer: Value, lanes: Lanes) -> Cell | None:
    """Return any one cell of those that the operation touches, as its operand has it."""
    rows, shape = scope.structure.rows, buffer.type.shape if buffer.type else UNRANKED
    if rows("pointer", buffer):
        return Cell(scope, buffer, "offset", (ZERO,))
    indices: dict[int, Term] = {}
    conditions = []

    def lane(axis: int, size: Term) -> Term:
        if size.has(UNKNOWN, DATA):
            return ZERO
        made = lanes(axis, FEW if size.has(PARAMETER) and size.high > LARGE >> 12 else size.high)
        conditions.append(less(made, size))
        return made

    if rows("takes-all-of", operation, buffer):
        indices = {n: lane(n, scope.size(buffer, n)) for n in range(len(shape))}
    for _, axis, amount in rows("touches-element", operation, buffer):
        indices[axis] = scope.amount(amount)
    for axis, *window in rows("subscript", operation, buffer):
        offset, size, stride = map(scope.amount, window)
        indices[axis] = offset + lane(axis, size) * stride
    if shape == UNRANKED or sorted(indices) != [*range(len(shape))]:
        return None
    address = tuple(indices[axis] for axis in range(len(shape)))
    return Cell(scope, buffer, "indices", address, all_of(conditions))


def resolved(cell: Cell) -> list[Cell]:
    """Return the cells of whole buffers that it may be."""
    found, pending = list[Cell](), [cell]
    for _ in range(1000):
        if not pending or len(found) == _MOST_CELLS:
            break
        cell = pending.pop()
        if (scope := cell.scope.home(cell.buffer.block)) is None:
            continue
        cell = _bounded(cell._replace(scope=scope))
        if scope.structure.rows("pointer", cell.buffer):
            pending += _before_offset(cell)
            found += [cell] * bool(scope.structure.rows("whole-buffer", cell.buffer))
            continue
        sources = scope.sources(cell.buffer)
        for condition, source_scope, source in sources:
            condition = all_of([cell.condition, condition])
            pending.append(cell._replace(scope=source_scope, buffer=source, condition=condition))
        viewed = scope.structure.cell("viewed-from", cell.buffer)
        inner = [*_in_source(cell, viewed)] if viewed else []
        pending += inner
        # Whatever is defined outside the team is one buffer for all its threads.
        is_whole = not scope.is_inside or scope.structure.rows("whole-buffer", cell.buffer)
        if is_whole and not sources and not inner:
            is_dense = cell.form == "offset" and not layout_text(type_of(cell.buffer))
            found.append(cell._replace(form="number") if is_dense else cell)
    return found


def _before_offset(cell: Cell) -> Iterator[Cell]:
    for source, _, index in cell.scope.structure.rows("pointer-offset", cell.buffer):
        yield cell._replace(buffer=source, address=(cell.address[0] + cell.scope.amount(index),))


def _bounded(cell: Cell) -> Cell:
    if cell.form != "indices":
        return cell
    conditions = [cell.inside]
    for axis, index in enumerate(cell.address):
        size = cell.scope.size(cell.buffer, axis)
        is_free = size.has(UNKNOWN, DATA) or (size.atom and size.atom.operator == PARAMETER)
        conditions += [nonnegative(index), TRUE if is_free else less(index, size)]
    return cell._replace(inside=all_of(conditions))


def _in_source(cell: Cell, source: Value) -> Iterator[Cell]:
    view, scope, rows = cell.buffer, cell.scope, cell.scope.structure.rows
    is_ranked = view.type and view.type.shape != UNRANKED
    if cell.form == "offset" and rows("slices-from", view, source):
        # Offsets count from the start of a view of bytes.
        yield from _in_bytes(cell._replace(form="number"), source)
    elif rows("same-indices", view, source) or cell.form == "offset":
        yield cell._replace(buffer=source)
    elif not is_ranked or not view.type:
        return
    elif rows("keeps-row-major-order", view):
        yield cell.numbered()._replace(buffer=source)
    elif strides := {row[0]: row[1] for row in rows("absolute-stride", view)}:
        offset = scope.amount(strides.get(-1))
        for axis, index in enumerate(cell.indexed().address):
            offset += index * scope.amount(strides.get(axis))
        yield cell._replace(buffer=source, form="offset", address=(offset,))
    elif rows("changes-axes", view):
        yield from _in_bytes(cell, source)
    elif moved := {old: axis for axis, _, old in rows("permutes-axis", view)}:
        indices = cell.indexed().address
        address = tuple(indices[moved[axis]] for axis in sorted(moved))
        yield cell._replace(buffer=source, form="indices", address=address)
    elif windows := sorted(rows("slices", view), key=lambda row: row[1]):
        kept, indices = [row[1] for row in scope.kept_windows(view)], cell.indexed().address
        if len(kept) == len(indices) and source.type and len(windows) == len(source.type.shape):
            inner = dict(zip(kept, indices, strict=True))
            address = tuple(
                scope.amount(offset) + inner.get(axis, ZERO) * scope.amount(stride)
                for _, axis, offset, _, stride in windows
            )
            yield cell._replace(buffer=source, form="indices", address=address)


def _in_bytes(cell: Cell, source: Value) -> Sequence[Cell]:
    """The element's first byte stands for it."""
    shift = cell.scope.structure.cell("slices-from", cell.buffer, source, 0)
    element = cell.buffer.type.element if cell.buffer.type else None
    if not shift or not element:
        return ()
    first = cell.scope.amount(shift) + cell.numbered().address[0] * int(bytes_of(element))
    return [cell._replace(buffer=source, form="indices", address=(first,))]
