"""Refuses the tensor operations that the reader accepts, and that MLIR's verifier would not.

Each check covers what the code that replaces the operation relies on.
"""

from collections.abc import Callable, Sequence
from math import prod

from eggcrate.backend.passes.decompose import winograd
from eggcrate.backend.passes.memory_spaces.placement import is_tensor, type_of
from eggcrate.frontend.diagnostics import InvalidIR, counted
from eggcrate.frontend.facts.tensors import WINDOW
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import UNRANKED
from eggcrate.frontend.ir.literals import DYNAMIC

_Check = Callable[[Operation], object]
_CHECKS: dict[str, _Check] = {}


def check(operation: Operation) -> None:
    if known := _CHECKS.get(operation.name):
        known(operation)


def _checks(*names: str) -> Callable[[_Check], _Check]:
    def register(known: _Check) -> _Check:
        _CHECKS.update(dict.fromkeys(names, known))
        return known

    return register


def _need(operation: Operation, holds: object, what: str) -> None:
    if not holds:
        raise InvalidIR(operation.start, f"{operation.name} needs {what}")


def _tensors(operation: Operation, *values: Value) -> None:
    for value in values:
        _need(operation, is_tensor(value), f"a tensor as {value.name or 'its result'}")


def _ranks(operation: Operation, *values: Value) -> list[int]:
    _tensors(operation, *values)
    shapes = [type_of(value).shape for value in values]
    _need(operation, UNRANKED not in shapes, "tensors of known rank")
    return [*map(len, shapes)]


def _one_rank(operation: Operation, *values: Value) -> int:
    ranks = _ranks(operation, *values)
    _need(operation, len(set(ranks)) == 1, "tensors of one rank")
    return ranks[0]


def _numbers(operation: Operation, name: str) -> list[int]:
    _need(operation, name in operation.attributes, f"the attribute '{name}'")
    return operation.attributes[name].integers()


def _axes(operation: Operation, name: str, rank: int) -> list[int]:
    axes = _numbers(operation, name)
    is_valid = len(set(axes)) == len(axes) and all(0 <= axis < rank for axis in axes)
    _need(operation, is_valid, f"different axes below {rank} as '{name}'")
    return axes


def _open_numbers(operation: Operation, names: Sequence[str], operands: Sequence[Value]) -> None:
    wanted = sum(_numbers(operation, name).count(DYNAMIC) for name in names)
    what = f"{counted(wanted, 'operand')} for what '{names[0]}' and its like leave open"
    _need(operation, len(operands) == wanted, what)


def _open_sizes(operation: Operation, sizes: Sequence[Value]) -> None:
    _ranks(operation, *operation.results)
    wanted = type_of(operation.results[0]).shape.count("?")
    _need(operation, len(sizes) == wanted, f"{counted(wanted, 'size')}, one for each '?'")


def _field(operation: Operation, name: str) -> Sequence[Value]:
    assert operation.format
    return operation.format.values(operation, name)


def _element_body(operation: Operation, rank: int) -> None:
    blocks = operation.regions[0].blocks
    _need(operation, len(blocks) == 1, "a body of one block")
    _need(operation, len(blocks[0].arguments) == rank, f"a body with {counted(rank, 'argument')}")
    last = blocks[0].operations[-1:]
    is_ended = last and last[0].name == "tensor.yield" and last[0].operands[0].type
    _need(operation, is_ended, "a body that ends in tensor.yield")


@_checks("bufferization.alloc_tensor", "tensor.empty")
def _allocation(operation: Operation) -> None:
    _tensors(operation, *operation.results)


@_checks("bufferization.materialize_in_destination")
def _materialization(operation: Operation) -> None:
    source, destination = operation.operands
    _tensors(operation, source)
    if operation.results or is_tensor(destination):
        _tensors(operation, destination, *operation.results)
    else:
        _memref(operation, destination)


def _memref(operation: Operation, value: Value) -> None:
    is_memref = value.type and value.type.kind == "memref"
    _need(operation, is_memref, f"a memref as {value.name or 'its result'}")


@_checks("bufferization.to_buffer", "bufferization.to_memref", "memref.tensor_store")
def _to_buffer(operation: Operation) -> None:
    tensor, buffer = *operation.operands, *operation.results
    _tensors(operation, tensor)
    _memref(operation, buffer)


@_checks("bufferization.to_tensor")
def _to_tensor(operation: Operation) -> None:
    _memref(operation, *operation.operands)
    _tensors(operation, *operation.results)


@_checks("bufferization.dealloc_tensor", "tensor.dim", "tensor.extract", "tensor.rank")
def _query(operation: Operation) -> None:
    _tensors(operation, operation.operands[0])
    _need(operation, not any(map(is_tensor, operation.results)), "a result that is no tensor")


@_checks("tensor.insert")
def _update(operation: Operation) -> None:
    _tensors(operation, operation.operands[1], *operation.results)


@_checks("tensor.cast", "tensor.reshape")
def _conversion(operation: Operation) -> None:
    _tensors(operation, *operation.operands, *operation.results)


@_checks("tensor.collapse_shape", "tensor.expand_shape")
def _regrouping(operation: Operation) -> None:
    _ranks(operation, operation.operands[0], *operation.results)
    _numbers(operation, "reassociation")
    if "static_output_shape" in operation.attributes:
        _open_numbers(operation, ["static_output_shape"], operation.operands[1:])


@_checks("tensor.extract_slice")
def _slice(operation: Operation) -> None:
    _ranks(operation, operation.operands[0], *operation.results)
    _open_numbers(operation, WINDOW, operation.operands[1:])


@_checks("tensor.insert_slice", "tensor.parallel_insert_slice")
def _insertion(operation: Operation) -> None:
    _ranks(operation, *operation.operands[:2], *operation.results)
    _open_numbers(operation, WINDOW, operation.operands[2:])


@_checks("arith.constant")
def _constant(operation: Operation) -> None:
    _need(operation, "value" in operation.attributes, "the attribute 'value'")


@_checks("tensor.from_elements")
def _from_elements(operation: Operation) -> None:
    _ranks(operation, *operation.results)
    shape = type_of(operation.results[0]).shape
    _need(operation, all(map(str.isdigit, shape)), "a result of known size")
    count = prod(map(int, shape))
    _need(operation, len(operation.operands) == count, counted(count, "element"))


@_checks("tensor.splat")
def _splat(operation: Operation) -> None:
    _need(operation, operation.operands[0].type, "an element of known type")
    _open_sizes(operation, operation.operands[1:])


@_checks("tensor.generate")
def _generate(operation: Operation) -> None:
    _open_sizes(operation, operation.operands)
    _element_body(operation, _one_rank(operation, *operation.results))


@_checks("tensor.pad")
def _pad(operation: Operation) -> None:
    rank = _one_rank(operation, operation.operands[0], *operation.results)
    for side in ("low", "high"):
        is_complete = len(_numbers(operation, f"static_{side}")) == rank
        _need(operation, is_complete, f"{counted(rank, 'number')} as '{side}', one for each axis")
        _open_numbers(operation, [f"static_{side}"], _field(operation, side))
    _element_body(operation, rank)


@_checks("tensor.concat")
def _concat(operation: Operation) -> None:
    _need(operation, operation.operands, "an input")
    rank = _one_rank(operation, *operation.operands, *operation.results)
    along = operation.attributes.get("dim")
    _need(operation, along and 0 <= along.integer < rank, f"an axis below {rank} as 'dim'")


def _tiling(operation: Operation, plain: int, packed: int) -> None:
    tiles = _axes(operation, "inner_dims_pos", plain)
    is_complete = len(_numbers(operation, "static_inner_tiles")) == len(tiles)
    _need(operation, is_complete, "one of 'inner_tiles' for each of 'inner_dims_pos'")
    _open_numbers(operation, ["static_inner_tiles"], _field(operation, "inner_tiles"))
    _need(operation, packed == plain + len(tiles), f"a packed tensor of rank {plain + len(tiles)}")
    if "outer_dims_perm" in operation.attributes:
        is_whole = len(_axes(operation, "outer_dims_perm", plain)) in (0, plain)
        _need(operation, is_whole, f"all {plain} axes as 'outer_dims_perm'")


@_checks("linalg.pack", "tensor.pack")
def _pack(operation: Operation) -> None:
    _tiling(operation, *_ranks(operation, *operation.operands[:2]))


@_checks("linalg.unpack", "tensor.unpack")
def _unpack(operation: Operation) -> None:
    _tiling(operation, *_ranks(operation, *operation.operands[1::-1]))


def _indexing(operation: Operation, name: str, whole: Value, slices: Value) -> None:
    rank, own, coordinates = _ranks(operation, whole, slices, operation.operands[-1])
    _need(operation, coordinates, "indices with an axis for the coordinates")
    full = coordinates - 1 + rank
    least = full - len(_axes(operation, name, rank))
    _need(operation, own in (least, full), f"slices of rank {least} or {full}")


@_checks("tensor.gather")
def _gather(operation: Operation) -> None:
    _indexing(operation, "gather_dims", operation.operands[0], operation.results[0])


@_checks("tensor.scatter")
def _scatter(operation: Operation) -> None:
    _indexing(operation, "scatter_dims", operation.operands[1], operation.operands[0])


@_checks(*winograd.RANKS)
def _winograd(operation: Operation) -> None:
    first, second = wanted = winograd.RANKS[operation.name]
    ranks = tuple(_ranks(operation, *operation.operands))
    _need(operation, ranks == wanted, f"tensors of the ranks {first} and {second}")
    _need(operation, winograd.sizes_of(operation), "F(2, 3), F(4, 3) or F(2, 5)")


def check_elementwise(operation: Operation) -> None:
    """Any operation can be one, so no name tells."""
    _need(operation, all(value.type for value in operation.operands), "operands of known types")
    tensors = [*filter(is_tensor, operation.operands)]
    _need(operation, tensors, "a tensor as an operand")
    if ranked := [v for v in (*tensors, *operation.results) if type_of(v).shape != UNRANKED]:
        _one_rank(operation, *ranked)
