"""In a traced run, marks contents that were never written with the operation that reads them.

To move them from one buffer or tensor to another is no read.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.machine import Jump, Machine
from eggcrate.oracle.scalars.definitions import NAMES
from eggcrate.oracle.values import UNWRITTEN, Array, Buffer, Poison, Tensor, elements_in

_MOVES = {f"linalg.{n}" for n in ("broadcast", "copy", "fill", "pack", "transpose", "unpack")}
_MOVES |= {"arith.select", "linalg.index", "linalg.init_tensor"}
_COMPUTES = {f"vector.{n}" for n in ("contract", "fma", "multi_reduction", "outerproduct")}
_COMPUTES |= {"vector.reduction", "vector.scan", "gpu.all_reduce", "gpu.subgroup_reduce", *NAMES}
_UPDATES = {"memref.atomic_rmw", "memref.generic_atomic_rmw"}
# Their results come from a region or a callee, which has done any reading.
_FORWARDS = ("scf.", "func.", "affine.for", "affine.if", "async.")


def unwritten_in(values: Iterable[Any]) -> Iterator[Poison]:
    elements = elements_in(values)
    return (each for each in elements if isinstance(each, Poison) and each.why == UNWRITTEN)


def read_of(user: Operation) -> Operation:
    """In the body of a structured operation, it is that which has read the elements."""
    return next((each for each in user.ancestors() if each.name.startswith("linalg.")), user)


def _computes(op: Operation) -> bool:
    if op.name in _MOVES or not op.name.startswith("linalg."):
        return op.name in _COMPUTES and op.name not in _MOVES
    return not op.regions or any(inner.name != "linalg.yield" for inner in op.children())


def marked(m: Machine, op: Operation, operands: Sequence[Any], outcome: Any) -> tuple[Any, bool]:
    """Return the outcome with its marks, and whether the operation has loaded such contents."""
    computes = _computes(op)
    loads = any(isinstance(each, Buffer | Tensor) for each in operands)
    if isinstance(outcome, Jump) or op.name.startswith(_FORWARDS) or not (computes or loads):
        return outcome, False

    @cache
    def mark(found: Poison, is_computed: bool) -> Poison:
        read = found.read or (op if loads else read_of(op))
        return replace(found, read=read, is_computed=found.is_computed or is_computed)

    def element(each: Any, is_computed: bool = computes) -> Any:
        is_unwritten = isinstance(each, Poison) and each.why == UNWRITTEN
        return mark(each, is_computed) if is_unwritten else each

    results = outcome if isinstance(outcome, list) else [outcome]
    for buffer, cells in _written(m, op, operands) if computes or op.name in _UPDATES else ():
        buffer.poke(cells, [element(each, True) for each in buffer.peek(cells)])
    kept = Buffer if computes else Buffer | Tensor
    places = [
        n for n, r in enumerate(results) if not isinstance(r, kept) and any(unwritten_in([r]))
    ]
    for n in places:
        old = results[n]
        if isinstance(old, Tensor):
            results[n] = old.updated(map(element, old.elements))
        elif isinstance(old, Array):
            results[n] = Array(map(element, old.elements), old.shape)
            results[n].tile = old.tile
        else:
            results[n] = element(old)
    is_exposed = bool(places) and not op.name.startswith("linalg.")
    return results if isinstance(outcome, list) else results[0], is_exposed


def _written(
    m: Machine, op: Operation, operands: Sequence[Any]
) -> Iterator[tuple[Buffer, Sequence[int]]]:
    if op.name in _UPDATES:
        at = next(n for n, each in enumerate(operands) if isinstance(each, Buffer))
        yield operands[at], [operands[at].cell(operands[at + 1 :])]
        return
    outputs = (
        m.field(op, "outputs") if op.format and "outputs" in op.format.fields else operands[-1:]
    )
    yield from ((each, each.span()) for each in outputs if isinstance(each, Buffer))
