"""Loops, conditions and accesses of the affine dialect."""

from collections.abc import Sequence
from math import prod
from operator import ge
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.affine_maps import affine_map
from eggcrate.oracle.interpreter.control import iterations, steps
from eggcrate.oracle.interpreter.elementwise import element
from eggcrate.oracle.interpreter.vector import combiner, neutral
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import wrap
from eggcrate.oracle.values import Buffer, poison, poison_in, undefined, unsupported

# A pass may take it that none happens, as upstream's do.
_OVERFLOW = "an affine expression overflows"


def _applied(op: Operation, name: str, inputs: Sequence[Any]) -> list[int]:
    return affine_map(op.attributes[name].text)(inputs)


@runs("affine", "apply min max")
def _apply(m: Machine, op: Operation, *inputs: Any) -> Any:
    if found := poison_in(inputs):
        return found
    try:
        results = affine_map(op.attributes["map"].text, m.mode.is_loose)(inputs)
    except OverflowError:
        return poison(_OVERFLOW)
    return wrap((max if op.name == "affine.max" else min)(results), 64)


@runs("affine", "load")
def _load(m: Machine, op: Operation, buffer: Buffer, *inputs: Any) -> Any:
    return m.memory.load(buffer, _applied(op, "map", inputs))


@runs("affine", "store")
def _store(m: Machine, op: Operation, value: Any, buffer: Buffer, *inputs: Any) -> None:
    m.memory.store(buffer, _applied(op, "map", inputs), value)


@runs("affine", "prefetch")
@runs("memref", "prefetch")
def _prefetch(m: Machine, op: Operation, *operands: Any) -> None:
    """A hint changes nothing."""


@runs("affine", "if")
def _if(m: Machine, op: Operation, *inputs: Any) -> list[Any]:
    return m.run(op.regions[not all(_applied(op, "condition", inputs))])


@runs("affine", "for")
def _for(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    lower = max(_applied(op, "lowerBoundMap", m.field(op, "lowerBoundOperands")))
    upper = min(_applied(op, "upperBoundMap", m.field(op, "upperBoundOperands")))
    carried, step = m.field(op, "inits"), op.attributes.get("step")
    for index in steps(lower, upper, step.integer if step else 1):
        carried = m.run(op.regions[0], [index, *carried])
    return carried


@runs("affine", "parallel")
def _parallel(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    if op.form != "custom":
        raise unsupported("affine.parallel in generic form")
    split = affine_map(op.attributes["lowerBoundsMap"].text).inputs
    lower = _applied(op, "lowerBoundsMap", operands[:split])
    upper = _applied(op, "upperBoundsMap", operands[split:])
    step = op.attributes["steps"].integers() if "steps" in op.attributes else [1] * len(lower)
    kinds = [each.strings[0] for each in op.attributes["reductions"].elements] if op.results else []
    kinds_and_types = list(zip(kinds, map(element, op.results), strict=True))
    totals = [neutral(*each) for each in kinds_and_types]
    for index in iterations(m, map(steps, lower, upper, step)):
        parts = zip(kinds_and_types, totals, m.run(op.regions[0], index), strict=True)
        totals = [combiner(*each)(total, part) for each, total, part in parts]
    return totals


def _basis(m: Machine, op: Operation) -> list[int]:
    """Return the sizes from the innermost on. That of the outermost index may be missing."""
    sizes = m.mixed(op, "basis", "static_basis")[::-1]
    if any(size <= 0 for size in sizes):
        raise undefined("the basis must be positive")
    return sizes


@runs("affine", "delinearize_index")
def _delinearize(m: Machine, op: Operation, linear: Any, *basis: Any) -> list[Any]:
    sizes, count = _basis(m, op), len(op.results)
    if found := poison_in([linear]):
        return [found] * count
    # An outer bound is a hint: a pass may rely on it, and no lowering does.
    if m.mode.is_loose and len(sizes) == count and not 0 <= linear < prod(sizes):
        return [poison("the index is outside the basis")] * count
    sizes = sizes[: count - 1]
    digits = [linear // prod(sizes[:n]) % size for n, size in enumerate(sizes)]
    return [linear // prod(sizes), *digits[::-1]]


@runs("affine", "linearize_index")
def _linearize(m: Machine, op: Operation, *operands: Any) -> Any:
    sizes, digits = _basis(m, op), m.field(op, "indices")[::-1]
    if found := poison_in(digits):
        return found
    if m.mode.is_loose and len(sizes) == len(digits) and not 0 <= digits[-1] < sizes[-1]:
        return poison("the first index is outside its bound")
    is_outside = any(n < 0 for n in digits[:-1]) or any(map(ge, digits, sizes))
    if "disjoint" in op.attributes and is_outside:
        return poison("an index is outside the basis, which disjoint rules out")
    total = sum(digit * prod(sizes[:n]) for n, digit in enumerate(digits))
    overflows = m.mode.is_loose and isinstance(total, int) and wrap(total, 64) != total
    return poison(_OVERFLOW) if overflows else wrap(total, 64)
