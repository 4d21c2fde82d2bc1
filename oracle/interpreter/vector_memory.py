"""The vector operations that read and write memrefs and tensors."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.affine_maps import affine_map
from eggcrate.oracle.interpreter.control import decided
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.values import Array, Buffer, Tensor, indices_of

_SCATTERED = ("vector.gather", "vector.scatter", "vector.expandload", "vector.compressstore")


def _lanes(
    m: Machine, op: Operation, shape: Sequence[int], base: Any
) -> Iterator[tuple[tuple[int, ...], list[int] | None]]:
    """Yield each lane with its index in the base, or None if it is masked or hangs over."""
    assert op.format
    offsets, stated = m.field(op, "indices"), op.attributes.get("permutation_map")
    if "map" in op.attributes:
        offsets = affine_map(op.attributes["map"].text)(offsets)
    axes = (
        affine_map(stated.text).plain if stated else range(len(offsets) - len(shape), len(offsets))
    )
    own = m.field(op, "mask") if "mask" in op.format.fields else []
    mask = own[0] if own else m.context.get("mask")
    promises = op.attributes["in_bounds"].integers() if "in_bounds" in op.attributes else []
    # Along the other axes, a lane that hangs over is an access out of bounds.
    inside = {axis for axis, is_promised in zip(axes, promises, strict=False) if is_promised}
    may_overhang = set(axes) - inside - {None} if "transfer" in op.name else set()
    for lane in indices_of(shape):
        along = {axis: n for axis, n in zip(axes, lane, strict=True) if axis is not None}
        index = [first + along.get(axis, 0) for axis, first in enumerate(offsets)]
        is_on = not mask or decided(mask[[n for _, n in sorted(along.items())]])
        overhangs = any(index[a] >= base.shape[a] for a in along if a in may_overhang)
        yield lane, index if is_on and not overhangs else None


def _scattered_lanes(
    m: Machine, op: Operation, shape: Sequence[int], base: Any
) -> Iterator[tuple[tuple[int, ...], list[int] | None]]:
    """The lanes lie at stated offsets along the last axis, or else packed side by side."""
    assert op.format
    *outer, first = m.field(op, "indices")
    is_on = [decided(each) for each in m.field(op, "mask")[0].elements]
    is_packed = "offsets" not in op.format.fields
    offsets = accumulate(is_on, initial=0) if is_packed else m.field(op, "offsets")[0].elements
    for lane, is_used, offset in zip(indices_of(shape), is_on, offsets, strict=False):
        yield lane, [*outer, first + decided(offset)] if is_used else None


@runs("affine", "vector_load")
@runs("vector", "load transfer_read maskedload gather expandload")
def _read(m: Machine, op: Operation, base: Buffer | Tensor, *rest: Any) -> Array:
    shape = m.shape(op.results[0].type)
    assert op.format
    names = op.format.fields.keys() & {"padding", "pass_thru"}
    fallback = m.field(op, names.pop())[0] if names else None
    lanes = _scattered_lanes if op.name in _SCATTERED else _lanes

    def at(lane: tuple[int, ...], index: list[int] | None) -> Any:
        if index is None:
            return fallback[lane] if isinstance(fallback, Array) else fallback
        return m.memory.load(base, index) if isinstance(base, Buffer) else base[index]

    return Array((at(*each) for each in lanes(m, op, shape, base)), shape)


@runs("affine", "vector_store")
@runs("vector", "store transfer_write maskedstore scatter compressstore")
def _write(m: Machine, op: Operation, *operands: Any) -> Any:
    (value,) = m.field(op, "value")
    (base,) = m.field(op, "memref" if "affine" in op.name else "base")
    lanes = (_scattered_lanes if op.name in _SCATTERED else _lanes)(m, op, value.shape, base)
    changes = [(index, value[lane]) for lane, index in lanes if index is not None]
    if isinstance(base, Tensor):
        return base.updated(base.patched(changes))
    for index, each in changes:
        m.memory.store(base, index, each)
    return None
