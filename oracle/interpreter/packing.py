"""pack and unpack, which belonged to the tensor dialect until LLVM 20."""

from collections.abc import Sequence
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.interpreter.tensor import placed
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.values import Buffer, Tensor, row_major, strided, undefined


def _layout(
    m: Machine, op: Operation, plain: Sequence[int], packed: Sequence[int]
) -> tuple[list[int], list[int], list[int]]:
    """Return the plain shape in whole tiles, and where in that each side's elements lie."""
    stated = op.attributes.get("outer_dims_perm")
    order = (stated and stated.integers()) or list(range(len(plain)))
    sizes = m.mixed(op, "inner_tiles", "static_inner_tiles")
    if list(packed[len(plain) :]) != sizes or min(sizes, default=1) <= 0:
        raise undefined(f"the shape {list(packed)} does not have tiles of {sizes}")
    tiles = dict(zip(op.attributes["inner_dims_pos"].integers(), sizes, strict=True))
    whole = [packed[order.index(axis)] * tiles.get(axis, 1) for axis in range(len(plain))]
    if any(not 0 <= whole[axis] - size < tiles.get(axis, 1) for axis, size in enumerate(plain)):
        raise undefined(f"the shape {list(plain)} does not pack to {list(packed)}")
    steps = row_major(whole)
    strides = [steps[axis] * tiles.get(axis, 1) for axis in order] + [steps[a] for a in tiles]
    return whole, strided(0, plain, steps), strided(0, packed, strides)


@runs("linalg", "pack unpack")
@runs("tensor", "pack unpack")
def _repack(
    m: Machine, op: Operation, source: Tensor | Buffer, destination: Tensor | Buffer, *rest: Any
) -> Tensor | None:
    if op.name.endswith(".pack"):
        whole, taken, wanted = _layout(m, op, source.shape, destination.shape)
        padding = m.field(op, "padding")
        if not padding and len(taken) < len(wanted):
            raise undefined("a tile is incomplete, and there is no padding value")
    else:
        whole, wanted, taken = _layout(m, op, destination.shape, source.shape)
        padding = []
    given = source.elements if isinstance(source, Tensor) else m.memory.read(source, source.cells())
    padded = placed(m.filled(whole, *padding), taken, given)
    elements = [padded[position] for position in wanted]
    if isinstance(destination, Tensor):
        return destination.updated(elements)
    m.memory.write(destination, destination.cells(), elements)
    return None
