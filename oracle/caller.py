"""Makes the values that a function is called with."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import Any

from eggcrate.frontend.ir.core import Chunk, Operation
from eggcrate.frontend.ir.layouts import buffer_type
from eggcrate.frontend.ir.literals import Type
from eggcrate.oracle.arguments import Shaped
from eggcrate.oracle.machine import Machine
from eggcrate.oracle.numbers import convert, element_of, width_of
from eggcrate.oracle.values import (
    POISON,
    Array,
    Buffer,
    Queue,
    Storage,
    Tensor,
    Token,
    row_major,
    size_of,
    unsupported,
)

SHAPED = ("tensor", "memref", "vector")


def globals_of(chunk: Chunk) -> dict[str, Operation]:
    """Return those that the caller can set: all but the constants that have a value."""
    return {
        op.symbol: op
        for op in chunk.operations
        if op.name == "memref.global"
        and op.symbol
        and not {"constant", "initial_value"} <= op.attributes.keys()
    }


def type_of_global(declaration: Operation) -> Type | None:
    return declaration.attributes["type"].type


def make_value(m: Machine, of: Type | None, given: Any, earlier: Sequence[Any] = ()) -> Any:
    """Return the value of a type that an argument stands for."""
    if of is None:
        raise unsupported("a value of an unknown type")
    if not isinstance(given, Shaped):
        numbers = given if isinstance(given, list) else [given]
        is_shaped = of.kind in SHAPED
        given = Shaped(numbers, m.shape(of, [len(numbers)] * of.shape.count("?")) * is_shaped)
    if of.kind not in SHAPED:
        return _element(m, of, next(iter(given.elements), 0))
    shape = given.shape
    dynamic = [size for size, stated in zip(shape, of.shape, strict=False) if stated == "?"]
    if of.shape != ("*",) and (len(shape) != len(of.shape) or m.shape(of, dynamic) != shape):
        raise unsupported(f"a {of.text} of the shape {list(shape)}")
    count = size_of(shape)
    m.spend(count // 16)
    some = [_element(m, element_of(of), each) for each in given.elements[:count] or [0]]
    elements = (some * (count // len(some) + 1))[:count]
    if of.kind == "memref":
        return _buffer(m, of, replace(given, elements=elements), earlier)
    return (Tensor if of.kind == "tensor" else Array)(elements, shape)


def _element(m: Machine, of: Type, number: Any) -> Any:
    if number is None or number is POISON:
        return POISON
    if of.kind == "complex" and of.element:
        return complex(*(convert(part, of.element.text) for part in (number.real, number.imag)))
    if width_of(of.text):
        try:
            return convert(number, of.text)
        except (TypeError, ValueError, OverflowError):
            raise unsupported(f"{number} as a value of the type {of.text}") from None
    if of.text in ("!gpu.async.token", "!async.token"):
        return Token(0)
    if of.text == "!gpu.queue":
        return Queue(m.default_device, None)
    raise unsupported(f"a function with a parameter of the type {of.text}")


def _buffer(m: Machine, of: Type, given: Shaped, earlier: Sequence[Any]) -> Buffer:
    shape, stated = given.shape, buffer_type(of)
    strides, offset = row_major(shape), given.offset
    if stated.layout and (layout := stated.strides):
        strides = _strides(shape, layout.steps, given.strides)
        offset = offset if layout.offset is None else layout.offset
    elif given.within is None:
        offset = 0
    if given.within is None and not offset and strides == row_major(shape):
        return m.allocate(of, shape, Storage(list(given.elements), "given", None))
    if given.within is None:
        storage = Storage([], "given", None)
    elif given.within < len(earlier) and isinstance(earlier[given.within], Buffer):
        storage = earlier[given.within].storage
    else:
        raise unsupported(f"a memref in argument {given.within}, which is no earlier memref")
    if min(offset, *strides, 0) < 0:
        raise unsupported("an argument with a negative stride")
    last = offset + sum((size - 1) * step for size, step in zip(shape, strides, strict=True))
    storage.cells = [*storage.cells, *m.filled([max(0, last + 1 - len(storage.cells))])]
    buffer = Buffer(storage, offset, shape, tuple(strides), of.memref_space)
    for cell, element in zip(buffer.cells(), given.elements, strict=True):
        if storage.cells[cell] is POISON:
            storage.cells[cell] = element
    return buffer


def _strides(
    shape: Sequence[int], stated: Sequence[int | None], given: Sequence[int] | None
) -> list[int]:
    """A stride that nothing states is the least at which no two elements share a cell."""
    if given and len(given) != len(shape):
        raise unsupported(f"the strides {list(given)} for the shape {list(shape)}")
    strides = [given[n] if given and step is None else step for n, step in enumerate(stated)]
    for axis in reversed(range(len(shape))):
        if strides[axis] is None:
            spans = (step * size for step, size in zip(strides, shape, strict=True) if step)
            strides[axis] = max([prod(shape[axis + 1 :]), *spans])
    return [step or 0 for step in strides]
