"""A structured operation as a loop nest, and how that runs point by point."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, NamedTuple

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.affine_maps import AffineMap
from eggcrate.oracle.machine import Machine
from eggcrate.oracle.values import Buffer, Tensor, indices_of

# From an element of each operand, one for each output.
Body = Callable[[list[Any]], Sequence[Any]]


class Nest(NamedTuple):
    sizes: Sequence[int]
    # The first so many operands are inputs, and the others outputs.
    inputs: int
    operands: Sequence[Any]
    # For each operand: its indexing map, the type of its elements, and whether the body reads it.
    maps: Sequence[AffineMap]
    types: Sequence[str]
    is_read: Sequence[bool]
    body: Body
    # The operations of the body, if that is a region.
    inside: Sequence[Operation] = ()


def run_nest(m: Machine, nest: Nest) -> list[Any]:
    """Run the body on the elements at each point. Return the outputs that are tensors."""
    first = nest.inputs
    outputs = [o.updated(o.elements) if isinstance(o, Tensor) else o for o in nest.operands[first:]]
    working = [*nest.operands[:first], *outputs]
    m.spend(prod(nest.sizes))
    outer = m.context.get("loop")
    for point in indices_of(nest.sizes):
        m.context["loop"] = point
        indices = [each(point) for each in nest.maps]
        reads = zip(working, indices, nest.is_read, strict=True)
        elements = [
            _element(m, operand, index) if wanted else None for operand, index, wanted in reads
        ]
        for output, index, result in zip(
            outputs, indices[first:], nest.body(elements), strict=True
        ):
            if isinstance(output, Buffer):
                m.memory.store(output, index, result)
            else:
                output.elements[output.position(index)] = result
    m.context["loop"] = outer
    return [each for each in outputs if isinstance(each, Tensor)]


def _element(m: Machine, operand: Any, index: Sequence[int]) -> Any:
    if isinstance(operand, Buffer):
        return m.memory.load(operand, index)
    return operand[index] if isinstance(operand, Tensor) else operand
