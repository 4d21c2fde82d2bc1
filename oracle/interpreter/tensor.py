"""tensor, and the operations of bufferization."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Type
from eggcrate.oracle.interpreter.elementwise import element
from eggcrate.oracle.interpreter.floats import reinterpreted
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.memory import history
from eggcrate.oracle.numbers import convert
from eggcrate.oracle.values import (
    Buffer,
    Fault,
    Storage,
    Tensor,
    indices_of,
    row_major,
    size_of,
    strided,
    undefined,
)


def slice_of(m: Machine, op: Operation) -> tuple[list[int], list[int], list[int]]:
    offsets, sizes, strides = (
        m.mixed(op, n, f"static_{n}") for n in ("offsets", "sizes", "strides")
    )
    size_of(sizes)
    return offsets, sizes, strides


def kept_axes(op: Operation, of: Type | None) -> list[int]:
    """Return the axes of a slice that its type keeps. It may drop some of size 1."""
    assert of
    kept: list[int] = []
    for axis, size in enumerate(op.attributes["static_sizes"].integers()):
        wanted = of.shape[len(kept)] if len(kept) < len(of.shape) else None
        if size != 1 or wanted == "1":
            kept.append(axis)
    return kept


def _sliced(
    whole: Tensor, offsets: Sequence[int], sizes: Sequence[int], steps: Sequence[int]
) -> list[int]:
    """Return the positions of a slice's elements. It is inside if its two corners are."""
    if 0 in sizes:
        return []
    first = whole.position(offsets)
    whole.position([at + (n - 1) * s for at, n, s in zip(offsets, sizes, steps, strict=True)])
    strides = [step * stride for step, stride in zip(steps, row_major(whole.shape), strict=True)]
    return strided(first, sizes, strides)


def placed(base: Iterable[Any], positions: Sequence[int], elements: Iterable[Any]) -> list[Any]:
    """Return a copy of the base, with the elements at the positions."""
    result = list(base)
    for position, each in zip(positions, elements, strict=True):
        result[position] = each
    return result


def groups_of(op: Operation) -> list[list[int]]:
    return [group.integers() for group in op.attributes["reassociation"].elements]


def expanded_shape(m: Machine, op: Operation, source: Sequence[int]) -> tuple[int, ...]:
    shape = m.mixed(op, "sizes", "static_output_shape")
    of = op.results[0].type
    assert of
    if not shape:  # Before LLVM 19, a dynamic size followed from the others.
        shape = [1 if size == "?" else int(size) for size in of.shape]
        for size, group in zip(source, groups_of(op), strict=False):
            for axis in (axis for axis in group if of.shape[axis] == "?"):
                shape[axis] = size // prod(shape[each] for each in group)
    if [prod(shape[axis] for axis in group) for group in groups_of(op)] != list(source):
        raise undefined(f"the shape {list(source)} does not expand to {shape}")
    size_of(shape)
    return tuple(shape)


def _blank(m: Machine, op: Operation, shape: Sequence[int]) -> list[Any]:
    """What a sparse tensor does not store is 0."""
    (result,) = op.results
    is_sparse = result.type and "sparse_tensor.encoding" in result.type.text
    return m.filled(shape, convert(0, element(result)) if is_sparse else None)


@runs("linalg", "init_tensor")
@runs("tensor", "empty")
def _empty(m: Machine, op: Operation, *sizes: Any) -> Tensor:
    shape = m.shape(op.results[0].type, sizes)
    return Tensor(_blank(m, op, shape), shape)


@runs("bufferization", "alloc_tensor")
def _allocate(m: Machine, op: Operation, *operands: Any) -> Tensor:
    """A copy that states no space stays in that of its source."""
    stated, source = op.attributes.get("memory_space"), next(iter(m.field(op, "copy")), None)
    if source and not stated:
        copy: Tensor = source.updated(source.contents)
        return copy
    shape = source.shape if source else m.shape(op.results[0].type, m.field(op, "sizes"))
    contents = source.elements if source else _blank(m, op, shape)
    return Tensor(contents, shape, stated and stated.as_space)


@runs("tensor", "from_elements")
def _from_elements(m: Machine, op: Operation, *elements: Any) -> Tensor:
    return Tensor(elements, m.shape(op.results[0].type))


@runs("tensor", "splat")
def _splat(m: Machine, op: Operation, scalar: Any, *sizes: Any) -> Tensor:
    shape = m.shape(op.results[0].type, sizes)
    return Tensor(m.filled(shape, scalar), shape)


@runs("tensor", "generate")
def _generate(m: Machine, op: Operation, *sizes: Any) -> Tensor:
    shape = m.shape(op.results[0].type, sizes)
    size_of(shape)
    return Tensor((m.run(op.regions[0], index)[0] for index in indices_of(shape)), shape)


@runs("tensor", "pad")
def _pad(m: Machine, op: Operation, source: Tensor, *rest: Any) -> Tensor:
    low, high = m.mixed(op, "low", "static_low"), m.mixed(op, "high", "static_high")
    if any(amount < 0 for amount in (*low, *high)):
        raise undefined("the amount of padding is negative")
    shape = [sum(parts) for parts in zip(low, source.shape, high, strict=True)]
    block = op.regions[0].blocks[0]
    is_constant = not set(block.arguments) & set(block.operations[-1].operands) and all(
        inner.name == "arith.constant" for inner in block.operations[:-1]
    )
    if size_of(shape) > prod(source.shape) and is_constant:
        padding = Tensor(m.filled(shape, m.run(op.regions[0], low)[0]), shape)
        inside = _sliced(padding, low, source.shape, [1] * len(shape))
        return Tensor(placed(padding.elements, inside, source.elements), shape)

    def at(index: Sequence[int]) -> Any:
        inner = [n - first for n, first in zip(index, low, strict=True)]
        is_inside = all(0 <= n < size for n, size in zip(inner, source.shape, strict=True))
        return source[inner] if is_inside else m.run(op.regions[0], index)[0]

    return Tensor(map(at, indices_of(shape)), shape)


@runs("tensor", "concat")
def _concat(m: Machine, op: Operation, *parts: Tensor) -> Tensor:
    axis, shape = op.attributes["dim"].integer, list(parts[0].shape)
    if len({part.shape[:axis] + part.shape[axis + 1 :] for part in parts}) > 1:
        raise undefined("the parts differ in their other sizes")
    shape[axis] = sum(part.shape[axis] for part in parts)
    m.spend_on_moves(size_of(shape))
    rows = (
        (part, row, prod(part.shape[axis:])) for row in range(prod(shape[:axis])) for part in parts
    )
    return Tensor(
        (e for part, row, n in rows for e in part.elements[row * n : (row + 1) * n]), shape
    )


@runs("tensor", "dim rank")
@runs("memref", "dim rank")
def _size(m: Machine, op: Operation, source: Tensor | Buffer, *axis: Any) -> Any:
    if not axis:
        return len(source.shape)
    if axis[0] not in range(len(source.shape)):
        raise undefined(f"the shape {list(source.shape)} has no axis {axis[0]}", *axis)
    return source.shape[axis[0]]


@runs("tensor", "extract")
def _extract(m: Machine, op: Operation, source: Tensor, *index: Any) -> Any:
    return source[index]


@runs("tensor", "insert")
def _insert(m: Machine, op: Operation, scalar: Any, destination: Tensor, *index: Any) -> Tensor:
    return destination.updated(destination.patched([(index, scalar)]))


@runs("tensor", "extract_slice")
def _extract_slice(m: Machine, op: Operation, source: Tensor, *rest: Any) -> Tensor:
    offsets, sizes, steps = slice_of(m, op)
    shape = [sizes[axis] for axis in kept_axes(op, op.results[0].type)]
    positions = _sliced(source, offsets, sizes, steps)
    return source.updated(map(source.elements.__getitem__, positions), shape)


@runs("tensor", "insert_slice parallel_insert_slice")
def _insert_slice(
    m: Machine, op: Operation, source: Tensor, destination: Tensor, *rest: Any
) -> Any:
    shared = f"shared {op.operands[1].id}"
    if not op.results:
        destination = m.context[shared]
    offsets, sizes, steps = slice_of(m, op)
    if list(source.shape) != [sizes[axis] for axis in kept_axes(op, op.operands[0].type)]:
        raise undefined("the source does not fit the slice")
    positions = _sliced(destination, offsets, sizes, steps)
    result = destination.updated(placed(destination.elements, positions, source.elements))
    if not op.results:
        m.context[shared] = result
        # Two outputs of the loop may start as one tensor.
        output = m.context.setdefault(f"first {shared}", result)
        same = (at for at in positions if destination.elements[at] == result.elements[at])
        m.memory.share(output, positions, "writes", None, set(same) if m.memory.threads else ())
    return result


def _addressed(whole: Tensor, indices: Tensor, axes: Sequence[int]) -> list[int]:
    """Return the positions of the slices that the last axis of the indices names."""
    sizes = [1 if axis in axes else size for axis, size in enumerate(whole.shape)]
    size_of([*indices.shape[:-1], *sizes])
    positions = []
    for first in range(0, len(indices.elements), len(axes)):
        stated = dict(zip(axes, indices.elements[first : first + len(axes)], strict=True))
        offsets = [stated.get(axis, 0) for axis in range(len(sizes))]
        positions += _sliced(whole, offsets, sizes, [1] * len(sizes))
    return positions


@runs("tensor", "gather")
def _gather(m: Machine, op: Operation, source: Tensor, indices: Tensor) -> Tensor:
    axes, of = op.attributes["gather_dims"].integers(), op.results[0].type
    shape = [*indices.shape[:-1], *(1 if a in axes else n for a, n in enumerate(source.shape))]
    if of and len(of.shape) < len(shape):
        shape = [n for a, n in enumerate(shape, 1 - len(indices.shape)) if a not in axes]
    return Tensor((source.elements[at] for at in _addressed(source, indices, axes)), shape)


@runs("tensor", "scatter")
def _scatter(
    m: Machine, op: Operation, source: Tensor, destination: Tensor, indices: Tensor
) -> Tensor:
    positions = _addressed(destination, indices, op.attributes["scatter_dims"].integers())
    if len(set(positions)) < len(positions):
        raise undefined("the indices are not unique")
    if len(positions) != prod(source.shape):
        raise undefined("the source does not fit the slices")
    return destination.updated(placed(destination.elements, positions, source.elements))


@runs("tensor", "cast collapse_shape expand_shape reshape")
def _reshape(m: Machine, op: Operation, source: Tensor, *rest: Any) -> Tensor:
    shape = source.shape
    if op.name == "tensor.collapse_shape":
        shape = tuple(prod(source.shape[axis] for axis in group) for group in groups_of(op))
    elif op.name == "tensor.expand_shape":
        shape = expanded_shape(m, op, shape)
    elif op.name == "tensor.reshape":
        shape = tuple(rest[0].elements)
        size_of(shape)
    return source.updated(source.contents, shape)


@runs("tensor", "bitcast")
def _bitcast(m: Machine, op: Operation, source: Tensor) -> Tensor:
    old, new = element(op.operands[0]), element(op.results[0])
    return source.updated(reinterpreted(m, each, old, new) for each in source.elements)


@runs("bufferization", "to_tensor")
def _to_tensor(m: Machine, op: Operation, buffer: Buffer) -> Tensor:
    tensor = Tensor(m.memory.read(buffer, buffer.cells()), buffer.shape, buffer.space)
    tensor.storage, m.has_mortal_tensors = buffer.storage, True
    return tensor


@runs("bufferization", "to_buffer to_memref")
def _to_buffer(m: Machine, op: Operation, source: Tensor) -> Buffer:
    """It may be a copy, so it says nothing of where the tensor lives."""
    return m.allocate(op.results[0].type, source.shape, Storage([*source.elements], "given", op))


@runs("memref", "tensor_store")
@runs("bufferization", "materialize_in_destination")
def _materialize(m: Machine, op: Operation, source: Tensor, destination: Tensor | Buffer) -> Any:
    if source.shape != destination.shape:
        raise undefined("the source does not fit the destination")
    if isinstance(destination, Tensor):
        return destination.updated(source.contents)
    m.memory.write(destination, destination.cells(), source.elements)
    return None


@runs("bufferization", "dealloc_tensor")
def _release(m: Machine, op: Operation, source: Tensor) -> None:
    storage = source.storage or Storage([], "heap", None)
    if storage.freer:
        m.report(Fault("double-free", "this tensor is freed twice", *history(storage)))
    source.storage, storage.freer, m.has_mortal_tensors = storage, storage.freer or op, True
