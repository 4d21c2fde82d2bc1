"""Runs the points of a loop nest side by side, as far as they write different elements.

The other loops, such as those of a reduction, run in their order, so every sum rounds as it does
point by point. Nothing is written before the whole nest has succeeded.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import prod
from operator import itemgetter, mul
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.affine_maps import AffineMap, affine_map
from eggcrate.oracle.arrays.lanes import Lanes, as_lanes, declined, packed
from eggcrate.oracle.interpreter.elementwise import element
from eggcrate.oracle.machine import Handler, Machine
from eggcrate.oracle.nest import Nest
from eggcrate.oracle.scalars.definitions import NAMES
from eggcrate.oracle.values import Buffer, Fault, Tensor, indices_of, row_major, size_of

# So many operations on lanes take about as long as one on a number.
_LANES_PER_STEP = 1024
# None of these has an effect. A branch on lanes is declined.
_IN_BODIES = NAMES | {"arith.constant", "index.constant", "ub.poison", "affine.apply", "cf.assert"}
_IN_BODIES |= {"tensor.extract", "tensor.dim", "memref.load", "memref.dim"}
_IN_BODIES |= {"linalg.index", "linalg.yield", "scf.if", "scf.yield"}
# From the flat elements of an operand, its element at each point.
_View = Callable[[Any], Any]


def run_on_arrays(m: Machine, nest: Nest) -> list[Any] | None:
    """Return the outputs that are tensors, or None, and then nothing has happened."""
    writes = nest.maps[nest.inputs :]
    parallel = [n for n in range(len(nest.sizes)) if all(n in each.plain for each in writes)]
    lanes = prod(nest.sizes[loop] for loop in parallel)
    if lanes == 1 or not writes or not {inner.name for inner in nest.inside} <= _IN_BODIES:
        return None
    if m.memory.threads and not _touches_whole_buffers(nest):
        return None
    run = _Run(m, nest, parallel)
    try:
        with np.errstate(all="ignore"), m.side_by_side(lanes, run.handlers):
            return run.outputs()
    except (Fault, OverflowError):
        return None


def _touches_whole_buffers(nest: Nest) -> bool:
    """Buffers are read and written whole here, which must add no race with another thread."""
    pairs = zip(nest.operands, nest.maps, strict=True)
    axes = [each.plain for operand, each in pairs if isinstance(operand, Buffer)]
    is_whole = all(None not in each and len(set(each)) == len(each) for each in axes)
    return is_whole and all(inner.name != "memref.load" for inner in nest.inside)


class _Run:
    def __init__(self, m: Machine, nest: Nest, parallel: Sequence[int]) -> None:
        self._m, self._nest = m, nest
        self._serial = [loop for loop in range(len(nest.sizes)) if loop not in parallel]
        self._parallel = parallel
        self._steps = [nest.sizes[loop] for loop in self._serial]
        self._shape = tuple(nest.sizes[loop] for loop in parallel)
        self._read: dict[Buffer, Lanes] = {}
        self.handlers: dict[str, Handler] = {
            "tensor.extract": self._load,
            "memref.load": self._load,
            "cf.assert": _assert,
            "affine.apply": _apply,
        }

    def outputs(self) -> list[Any]:
        m, nest, first = self._m, self._nest, self._nest.inputs
        cost = 1 + size_of(self._shape) * max(3, len(nest.inside)) // _LANES_PER_STEP
        m.spend(prod(self._steps) * cost)
        places = [self._places(n) for n in range(first, len(nest.operands))]
        self._check_overlaps()
        elements = [self._operand(n) if wanted else None for n, wanted in enumerate(nest.is_read)]
        varying = [(n, each) for n, each in enumerate(elements) if isinstance(each, Lanes)]
        point: list[Any] = [0] * len(nest.sizes)
        for loop, counter in zip(self._parallel, _counters(self._shape), strict=True):
            point[loop] = Lanes(counter)
        for step in indices_of(self._steps):
            for loop, n in zip(self._serial, step, strict=True):
                point[loop] = n
            for n, each in varying:
                if n < first or not any(step):
                    elements[n] = each.moved(itemgetter((*step, ...)))
            m.context["loop"] = point
            elements[first:] = nest.body(elements)
        if len(elements) != len(nest.operands):
            raise declined()
        written = zip(
            nest.operands[first:], nest.types[first:], places, elements[first:], strict=True
        )
        finals = [(output, self._updated(output, of, at, new)) for output, of, at, new in written]
        for output, lanes in finals:
            if isinstance(output, Buffer):
                m.memory.write(output, output.span(), list(lanes))
        return [output.updated(lanes) for output, lanes in finals if isinstance(output, Tensor)]

    def _view(self, n: int) -> _View:
        nest = self._nest
        loops = tuple((loop, nest.sizes[loop]) for loop in (*self._serial, *self._parallel))
        make = _linear_view if nest.maps[n].is_linear else _gathering_view
        return make(nest.maps[n], nest.operands[n].shape, loops, len(self._serial))

    def _operand(self, n: int) -> Any:
        operand = self._nest.operands[n]
        if not isinstance(operand, Tensor | Buffer):
            return operand
        return self._contents(operand, self._nest.types[n]).moved(self._view(n))

    def _places(self, n: int) -> Any:
        """Return the position that each lane writes. It must be the same in every step."""
        places = self._view(n)(np.arange(prod(self._nest.operands[n].shape)))
        if any(s and size > 1 for s, size in zip(places.strides, self._steps, strict=False)):
            raise declined()
        return places[(0,) * len(self._steps)]

    def _contents(self, operand: Tensor | Buffer, of: str) -> Lanes:
        if isinstance(operand, Tensor):
            if not isinstance(operand.contents, Lanes):
                operand.contents = packed(operand.elements, of)
            return operand.contents
        if operand not in self._read:
            if not self._m.memory.is_faultless(operand.storage, is_write=False):
                raise declined()
            self._read[operand] = packed(self._m.memory.read(operand, operand.span()), of)
        return self._read[operand]

    def _updated(self, output: Tensor | Buffer, of: str, places: Any, result: Any) -> Lanes:
        new, count = as_lanes(result, of), prod(output.shape)
        is_whole = places.size == count
        old = Lanes(np.empty(count, new.data.dtype)) if is_whole else self._contents(output, of)
        flat = old.moved(np.copy)
        flat.data[places] = new.data
        if flat.poison is None and new.poison is not None:
            flat.poison = np.full(count, None)
        if flat.poison is not None:
            flat.poison[places] = new.poison
        return flat

    def _check_overlaps(self) -> None:
        """No point may see what another one writes, but for the steps of one lane."""
        nest = self._nest
        for n, output in enumerate(nest.operands[nest.inputs :], nest.inputs):
            if not isinstance(output, Buffer):
                continue
            cells = output.span()
            if not self._m.memory.is_faultless(output.storage, is_write=True) or (
                isinstance(cells, list) and len(set(cells)) < len(cells)
            ):
                raise declined()
            for k, other in enumerate(nest.operands[:n]):
                is_in_place = k < nest.inputs and prod(self._steps) == 1
                is_in_place = is_in_place and nest.maps[k] == nest.maps[n]
                if _overlap(output, other) and not (is_in_place and _is_same(output, other)):
                    raise declined()

    def _load(self, m: Machine, op: Operation, source: Tensor | Buffer, *index: Any) -> Lanes:
        if any(_overlap(source, each) for each in self._nest.operands[self._nest.inputs :]):
            raise declined()
        positions = _positions([_numbers(each) for each in index], source.shape)
        return self._contents(source, element(op.results[0])).moved(itemgetter((positions, ...)))


def _overlap(a: Any, b: Any) -> bool:
    return isinstance(a, Buffer) and isinstance(b, Buffer) and a.overlaps(b)


def _is_same(a: Buffer, b: Buffer) -> bool:
    is_alike = (a.shape, a.strides) == (b.shape, b.strides)
    return is_alike and a.footprint([a.offset]) == b.footprint([b.offset])


def _numbers(integer: Any) -> Any:
    lanes = as_lanes(integer, "i64")
    if np.any(lanes.mask):
        raise declined()
    return lanes.data


def _assert(m: Machine, op: Operation, condition: Any) -> None:
    if not _numbers(condition).all():
        raise declined()


def _apply(m: Machine, op: Operation, *inputs: Any) -> Lanes:
    """Python's integers do not overflow on the way."""
    (result,) = affine_map(op.attributes["map"].text)([_numbers(n).astype(object) for n in inputs])
    return Lanes(np.asarray(result, np.int64))


def _counters(shape: Sequence[int]) -> Sequence[Any]:
    return np.indices(shape, np.int64, sparse=True)


def _positions(index: Sequence[Any], shape: Sequence[int]) -> Any:
    if len(index) != len(shape) or any(
        np.min(each) < 0 or np.max(each) >= size for each, size in zip(index, shape, strict=True)
    ):
        raise declined()
    return np.asarray(sum(map(mul, index, row_major(shape))))


def _gathering_view(
    indexing: AffineMap, shape: tuple[int, ...], loops: tuple[tuple[int, int], ...], serial: int
) -> _View:
    """The view has an axis for each of the loops, which come with their sizes."""
    sizes = [size for _, size in loops]
    size_of(sizes)
    counters = dict(zip(dict(loops), _counters(sizes), strict=True))
    positions = _positions(indexing([counters[loop] for loop in sorted(counters)]), shape)
    return lambda flat: np.broadcast_to(flat[positions], sizes)


@lru_cache(maxsize=1024)
def _linear_view(
    indexing: AffineMap, shape: tuple[int, ...], loops: tuple[tuple[int, int], ...], serial: int
) -> _View:
    """This one copies nothing. Along a parallel loop that it ignores, it has one element."""
    origin, steps = indexing([0] * len(loops)), row_major(shape)
    lowest = highest = np.array(origin, object)
    sizes, strides = [], []
    for axis, (loop, size) in enumerate(loops):
        move = np.array(indexing([int(n == loop) for n in range(len(loops))]), object) - origin
        lowest = lowest + np.minimum(move, 0) * (size - 1)
        highest = highest + np.maximum(move, 0) * (size - 1)
        strides.append(sum(map(mul, move, steps)))
        sizes.append(size if strides[-1] or axis < serial else 1)
    _positions(list(lowest), shape)
    _positions(list(highest), shape)
    first = sum(map(mul, origin, steps))
    return lambda flat: as_strided(flat[first:], sizes, [n * flat.itemsize for n in strides])
