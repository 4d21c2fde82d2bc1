"""amdgpu's raw buffer operations. With `boundsCheck`, an access beyond the end does nothing."""

from math import prod
from operator import mul
from typing import Any

from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.oracle.interpreter.control import decided
from eggcrate.oracle.interpreter.elementwise import element
from eggcrate.oracle.interpreter.vector import combiner
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import convert
from eggcrate.oracle.values import Array, Buffer, Fault, unsupported

_KINDS = {"fadd": "add", "fmax": "maxnum", "smax": "maxsi", "umin": "minui"}


def _cells(m: Machine, op: Operation, moved: Value) -> tuple[Buffer, list[int]]:
    """Return the buffer, and those of the cells that lie inside. They come first."""
    (buffer,) = m.field(op, "memref")
    memref = next(each for each in op.operands if each.type and each.type.kind == "memref")
    if element(moved) != element(memref):
        raise unsupported(f"{op.name} of another type than the buffer's")
    first = sum(map(mul, map(decided, m.field(op, "indices")), buffer.strides))
    first += op.attributes["indexOffset"].integer if "indexOffset" in op.attributes else 0
    first += sum(map(decided, m.field(op, "offset")))
    count, end = prod(m.shape(moved.type)), max(map(mul, buffer.shape, buffer.strides), default=1)
    inside = range(first, min(first + count, end)) if first >= 0 else range(0)
    is_checked = "boundsCheck" not in op.attributes or op.attributes["boundsCheck"].integer
    if len(inside) < count and not is_checked:
        message = f"element {first + len(inside)} is outside the shape {list(buffer.shape)}"
        raise Fault("out-of-bounds", message)
    return buffer, [buffer.offset + each for each in inside]


def _elements(value: Any) -> list[Any]:
    return value.elements if isinstance(value, Array) else [value]


@runs("amdgpu", "raw_buffer_load")
def _load(m: Machine, op: Operation, *operands: Any) -> Any:
    (result,), zero = op.results, convert(0, element(op.results[0]))
    shape, found = m.shape(result.type), m.memory.read(*_cells(m, op, result))
    found += [zero] * (prod(shape) - len(found))
    return Array(found, shape) if result.type and result.type.kind == "vector" else found[0]


@runs("amdgpu", "raw_buffer_store")
def _store(m: Machine, op: Operation, value: Any, *rest: Any) -> None:
    buffer, cells = _cells(m, op, op.operands[0])
    m.memory.write(buffer, cells, _elements(value)[: len(cells)])


@runs("amdgpu", " ".join(f"raw_buffer_atomic_{name}" for name in _KINDS))
def _update(m: Machine, op: Operation, value: Any, *rest: Any) -> None:
    buffer, cells = _cells(m, op, op.operands[0])
    combine = combiner(_KINDS[op.name.rpartition("_")[2]], element(op.operands[0]))
    with m.memory.atomically():
        old = m.memory.read(buffer, cells)
        m.memory.write(buffer, cells, list(map(combine, old, _elements(value))))


@runs("amdgpu", "raw_buffer_atomic_cmpswap")
def _exchange(m: Machine, op: Operation, value: Any, expected: Any, *rest: Any) -> Any:
    if isinstance(value, Array):
        raise unsupported(f"{op.name} on vectors")
    buffer, cells = _cells(m, op, op.operands[0])
    with m.memory.atomically():
        old = m.memory.read(buffer, cells)
        m.memory.write(
            buffer, cells, [value if decided(each) == expected else each for each in old]
        )
    return old[0] if old else convert(0, element(op.results[0]))


@runs("amdgpu", "sched_barrier")
def _hint(m: Machine, op: Operation) -> None:
    """It binds only the compiler's scheduler."""
