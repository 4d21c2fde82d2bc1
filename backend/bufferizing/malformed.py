"""Refuses the tensor operations that the reader accepts, and that MLIR's verifier would not."""

from eggcrate.backend.bufferizing.decisions import is_tensor
from eggcrate.frontend.diagnostics import InvalidIR
from eggcrate.frontend.ir import Operation
from eggcrate.frontend.literals import DYNAMIC
from eggcrate.frontend.tensor_terms import WINDOW

# The places of the operands that are tensors, where -1 is the result, and the attributes needed.
_SHAPES: dict[str, tuple[tuple[int, ...], tuple[str, ...]]] = {
    "bufferization.alloc_tensor": ((-1,), ()),
    "bufferization.materialize_in_destination": ((0,), ()),
    "bufferization.to_buffer": ((0,), ()),
    "bufferization.to_memref": ((0,), ()),
    "bufferization.to_tensor": ((-1,), ()),
    "tensor.cast": ((0, -1), ()),
    "tensor.collapse_shape": ((0, -1), ("reassociation",)),
    "tensor.empty": ((-1,), ()),
    "tensor.expand_shape": ((0, -1), ("reassociation",)),
    "tensor.extract_slice": ((0, -1), WINDOW),
    "tensor.insert_slice": ((0, 1, -1), WINDOW),
    "tensor.parallel_insert_slice": ((0, 1), WINDOW),
    "tensor.reshape": ((0, 1, -1), ()),
}
# The place of the memref.
_BRIDGES = {
    "bufferization.to_buffer": -1,
    "bufferization.to_memref": -1,
    "bufferization.to_tensor": 0,
}
_RANKED = {name for name, (_, needed) in _SHAPES.items() if needed}


def check(operation: Operation) -> None:
    if operation.name in _SHAPES and (fault := _fault(operation)):
        raise InvalidIR(operation.start, f"{operation.name} {fault}")


def _fault(operation: Operation) -> str | None:
    places, needed = _SHAPES[operation.name]
    values, attributes = [*operation.operands, *operation.results], operation.attributes
    if not all(is_tensor(values[place]) for place in places):
        return "has another type where it needs a tensor"
    if operation.name in _BRIDGES:
        buffer = values[_BRIDGES[operation.name]].type
        return None if buffer and buffer.kind == "memref" else "needs a memref"
    if operation.name not in _RANKED:
        return None
    if any(each.type and each.type.shape == ("*",) for each in values):
        return "needs tensors of known rank"
    if missing := [name for name in needed if name not in attributes]:
        return f"needs the attribute '{missing[0]}'"
    lists = (attributes[n].integers() for n in (*WINDOW, "static_output_shape") if n in attributes)
    wanted = sum(numbers.count(DYNAMIC) for numbers in lists)
    given = len(operation.operands) - sum(place >= 0 for place in places)
    return None if wanted == given else f"has {given} sizes or offsets as operands, not {wanted}"
