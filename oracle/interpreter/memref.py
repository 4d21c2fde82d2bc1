"""memref, and the operations of bufferization on buffers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from math import prod
from typing import Any

from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import buffer_type
from eggcrate.frontend.ir.literals import Type
from eggcrate.oracle.affine_maps import affine_map
from eggcrate.oracle.byte_views import view_of
from eggcrate.oracle.interpreter.constants import elements_of
from eggcrate.oracle.interpreter.control import decided
from eggcrate.oracle.interpreter.elementwise import element
from eggcrate.oracle.interpreter.tensor import (
    expanded_shape,
    groups_of,
    kept_axes,
    placed,
    slice_of,
)
from eggcrate.oracle.interpreter.vector import combiner
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import width_of
from eggcrate.oracle.races import is_private_space, is_workgroup_space
from eggcrate.oracle.values import (
    Buffer,
    Storage,
    checked_shape,
    row_major,
    size_of,
    undefined,
    unsupported,
)
from eggcrate.oracle.workgroups import workgroup_of


@lru_cache(maxsize=1024)
def _static_layout(of: Type) -> tuple[int, tuple[int, ...]] | None:
    """Return the offset and the strides, if the type states them all."""
    stated = buffer_type(of)
    layout = stated.strides if stated.layout else None
    if not layout or layout.offset is None or layout.offset < 0:
        return None
    steps = tuple(step for step in layout.steps if step is not None and step >= 0)
    return (layout.offset, steps) if len(steps) == len(of.shape) else None


def _laid_out(m: Machine, of: Type, shape: Sequence[int], storage: Storage) -> Buffer:
    """Allocate with the layout that the type states. Any cells come in row-major order."""
    layout = None if 0 in shape else _static_layout(of)
    if layout is None:
        return m.allocate(of, shape, storage)
    (offset, steps), contents = layout, storage.cells
    last = offset + sum((size - 1) * step for size, step in zip(shape, steps, strict=True))
    storage.cells = m.filled([last + 1])
    buffer = replace(m.allocate(of, shape, storage), offset=offset, strides=steps)
    if contents:
        storage.cells = placed(storage.cells, buffer.cells(), contents)
    return buffer


def _new(m: Machine, op: Operation, shape: Sequence[int], contents: Sequence[Any] = ()) -> Buffer:
    of = op.results[0].type
    assert of
    storage = Storage([*contents], "stack" if op.name == "memref.alloca" else "heap", op)
    storage.is_for_device = of.memref_space != "0" or m.memory.agent.role == "kernel"
    buffer = _laid_out(m, of, shape, storage)
    if "bufferization.manual_deallocation" in op.attributes and storage.kind == "heap":
        m.memory.allocations.remove(storage)  # It is no leak.
    return buffer


@runs("memref", "alloc alloca")
def _allocate(m: Machine, op: Operation, *operands: Any) -> Buffer:
    of, group = op.results[0].type, workgroup_of(m)
    shape = m.shape(of, m.field(op, "sizes"))
    if group and of and is_workgroup_space(of.memref_space):
        return group.allocated(op, lambda: _new(m, op, shape))
    if op.name == "memref.alloca":
        m.grow_stack(op)
    return _new(m, op, shape)


@runs("memref", "dealloc")
def _free(m: Machine, op: Operation, buffer: Buffer) -> None:
    m.memory.free(buffer, op, "heap")


@runs("memref", "realloc")
def _reallocate(m: Machine, op: Operation, source: Buffer, *size: Any) -> Buffer:
    shape, old = m.shape(op.results[0].type, size), m.memory.read(source, source.cells())
    m.memory.free(source, op, "heap")
    return _new(m, op, shape, (old + m.filled(shape))[: shape[0]])


@runs("bufferization", "clone")
def _clone(m: Machine, op: Operation, source: Buffer) -> Buffer:
    return _new(m, op, source.shape, m.memory.read(source, source.cells()))


@runs("bufferization", "dealloc")
def _free_unless_retained(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    pairs = zip(m.field(op, "memrefs"), m.field(op, "conditions"), strict=True)
    owned = {buffer.storage: buffer for buffer, condition in pairs if decided(condition)}
    retained = [buffer.storage for buffer in m.field(op, "retained")]
    for storage, buffer in owned.items():
        if storage not in retained:
            m.memory.free(buffer, op, "heap")
    return [int(storage in owned) for storage in retained]


@runs("memref", "get_global")
def _global(m: Machine, op: Operation) -> Buffer:
    """A workgroup has its own instance of one in its memory space, and so has a thread."""
    target, of = m.targets.get((op, "name")), op.results[0].type
    group = workgroup_of(m) if m.memory.agent.role == "kernel" else None
    if target is None or of is None:
        raise unsupported("a global of another file")
    if group and is_workgroup_space(of.memref_space):
        return group.shared(target, lambda: _new_global(m, target, of))
    if group and is_private_space(of.memref_space):
        return group.shared((target, group.number), lambda: _new_global(m, target, of))
    if target not in m.globals:
        if "initial_value" not in target.attributes and not is_workgroup_space(of.memref_space):
            raise unsupported("a global of another file")
        m.globals[target] = _new_global(m, target, of)
    return m.globals[target]


def _new_global(m: Machine, target: Operation, of: Type) -> Buffer:
    initial = target.attributes.get("initial_value")
    cells = list(elements_of(m, initial, of)) if initial and initial.text != "unit" else []
    storage = Storage(cells, "global", target, is_constant="constant" in target.attributes)
    is_on_device = any(each.name == "gpu.module" for each in target.ancestors())
    # A kernel that is outlined gets a copy of a constant that it names.
    is_copied = storage.is_constant and m.memory.agent.role == "kernel"
    storage.is_for_device = is_on_device or is_copied or of.memref_space != "0"
    return _laid_out(m, of, m.shape(of), storage)


@runs("memref", "load")
def _load(m: Machine, op: Operation, buffer: Buffer, *index: Any) -> Any:
    return m.memory.load(buffer, index)


@runs("memref", "store")
def _store(m: Machine, op: Operation, value: Any, buffer: Buffer, *index: Any) -> None:
    m.memory.store(buffer, index, value)


@runs("memref", "atomic_rmw")
def _update(m: Machine, op: Operation, value: Any, buffer: Buffer, *index: Any) -> Any:
    with m.memory.atomically():
        old, kind = m.memory.load(buffer, index), op.attributes["kind"].strings[0]
        m.memory.store(buffer, index, combiner(kind, element(op.results[0]))(old, value))
    return old


@runs("memref", "generic_atomic_rmw")
def _update_by_region(m: Machine, op: Operation, buffer: Buffer, *index: Any) -> Any:
    with m.memory.atomically():
        old = m.memory.load(buffer, index)
        m.memory.store(buffer, index, m.run(op.regions[0], [old])[0])
    return old


def copy(m: Machine, source: Buffer, target: Buffer) -> None:
    if source.shape != target.shape:
        raise undefined(f"the shapes {list(source.shape)} and {list(target.shape)} differ")
    m.spend_on_moves(prod(source.shape))
    m.memory.write(target, target.span(), m.memory.read(source, source.span()))


@runs("memref", "copy")
def _copy(m: Machine, op: Operation, source: Buffer, target: Buffer) -> None:
    copy(m, source, target)


def _view(
    op: Operation, source: Buffer, offset: int, shape: Sequence[int], strides: Sequence[int]
) -> Buffer:
    of = op.results[0].type
    assert of
    shape = checked_shape(shape, of)
    return Buffer(source.storage, offset, shape, tuple(strides), of.memref_space, 1, source.window)


@runs("memref", "cast memory_space_cast")
def _cast(m: Machine, op: Operation, source: Buffer) -> Buffer:
    result = _view(op, source, source.offset, source.shape, source.strides)
    old, new = op.operands[0].type, op.results[0].type
    if old and new and not (source.storage.is_viewed or 0 in source.shape):
        # An argument's address may hold a part of its offset.
        matters = [source.storage.kind != "given", *(size > 1 for size in source.shape)]
        own = source.offset, *source.strides
        if any(matters[n] and own[n] != number for n, number in _promised(old, new)):
            layout = f"the offset {source.offset} and the strides {list(source.strides)}"
            raise undefined(f"a buffer with {layout} is no {new.text}")
    return result


@lru_cache(maxsize=1024)
def _promised(old: Type, new: Type) -> list[tuple[int, int]]:
    """Return what a cast newly states of the offset and the strides, each with its place."""
    before, after = (buffer_type(each).strides for each in (old, new))
    known = (before.offset, *before.steps) if before else ()
    stated = enumerate((after.offset, *after.steps) if after else ())
    return [(n, each) for n, each in stated if each is not None and known[n : n + 1] != (each,)]


@runs("memref", "assume_alignment distinct_objects")
def _assume(m: Machine, op: Operation, *sources: Buffer) -> list[Any]:
    return list(sources[: len(op.results)])


@runs("memref", "subview")
def _subview(m: Machine, op: Operation, source: Buffer, *rest: Any) -> Buffer:
    offsets, sizes, steps = slice_of(m, op)
    if 0 not in sizes:
        source.cell(offsets)
        source.cell(
            [first + (n - 1) * step for first, n, step in zip(offsets, sizes, steps, strict=True)]
        )
    offset = source.offset + sum(
        n * stride for n, stride in zip(offsets, source.strides, strict=True)
    )
    kept = kept_axes(op, op.results[0].type)
    strides = [source.strides[axis] * steps[axis] for axis in kept]
    return _view(op, source, offset, [sizes[axis] for axis in kept], strides)


@runs("memref", "reinterpret_cast")
def _reinterpret(m: Machine, op: Operation, source: Buffer, *rest: Any) -> Buffer:
    (offset,), sizes, strides = slice_of(m, op)
    return _view(op, source, offset, sizes, strides)


def _element_bytes(buffer: Value) -> int:
    return (width_of(element(buffer)) + 7) // 8


@runs("builtin", "unrealized_conversion_cast")
def _pass_on(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    """A buffer that is cast to bytes keeps its cells, so that views of it find the elements."""
    if operands and isinstance(operands[0], Buffer) and op.results[0].type:
        source, target = (each.type for each in (op.operands[0], op.results[0]))
        if source and source.element and target and target.text.startswith("memref<?xi8"):
            return [replace(operands[0], cell_bytes=_element_bytes(op.operands[0]))]
    return list(operands)


@runs("memref", "view")
def _typed_view(m: Machine, op: Operation, source: Buffer, shift: Any, *sizes: Any) -> Buffer:
    of = op.results[0].type
    assert of and of.element
    shape, size = m.shape(of, sizes), _element_bytes(op.results[0])
    if source.cell_bytes == 1:
        window = view_of(source, shift, size_of(shape), of.element)
        return replace(_view(op, source, 0, shape, row_major(shape)), window=window)
    # What was cast to bytes keeps its cells, so it cannot be read as another type.
    source.storage.is_viewed = True
    steps = [n * size // source.cell_bytes for n in row_major(shape)]
    return _view(op, source, source.offset + shift // source.cell_bytes, shape, steps)


@runs("memref", "transpose")
def _transpose(m: Machine, op: Operation, source: Buffer) -> Buffer:
    order = affine_map(op.attributes["permutation"].text)
    return _view(op, source, source.offset, order(source.shape), order(source.strides))


@runs("memref", "collapse_shape")
def _collapse(m: Machine, op: Operation, source: Buffer) -> Buffer:
    groups = groups_of(op)
    innermost = (max(group, key=lambda axis: (source.shape[axis] != 1, axis)) for group in groups)
    shape = [prod(source.shape[axis] for axis in group) for group in groups]
    return _view(op, source, source.offset, shape, [source.strides[axis] for axis in innermost])


@runs("memref", "expand_shape")
def _expand(m: Machine, op: Operation, source: Buffer, *sizes: Any) -> Buffer:
    shape = expanded_shape(m, op, source.shape)
    pairs = zip(groups_of(op), source.strides, strict=True)
    strides = [stride * n for group, stride in pairs for n in row_major([shape[a] for a in group])]
    return _view(op, source, source.offset, shape, strides or row_major(shape))


@runs("memref", "reshape")
def _reshape(m: Machine, op: Operation, source: Buffer, sizes: Buffer) -> Buffer:
    shape = m.memory.read(sizes, sizes.cells())
    return _view(op, source, source.offset, shape, row_major(shape))


@runs("memref", "extract_strided_metadata")
def _metadata(m: Machine, op: Operation, source: Buffer) -> list[Any]:
    base = replace(source, offset=0, shape=(), strides=())
    return [base, source.offset, *source.shape, *source.strides]


@runs("memref", "extract_aligned_pointer_as_index")
def _address(m: Machine, op: Operation, source: Buffer) -> int:
    addresses = m.context.setdefault("addresses", {})
    address: int = addresses.setdefault(source.storage, (len(addresses) + 1) << 32)
    return address + source.window.start if source.window else address
