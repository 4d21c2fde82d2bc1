"""The primitives that move elements. Each gets the operands, the result's shape and the attributes.

What reaches outside its operand raises `ValueError`.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from eggcrate.backend.passes.saturate.folding.arrays import Array, Numbers
from eggcrate.frontend.facts.tensors import WINDOW
from eggcrate.frontend.ir.literals import DYNAMIC, Attribute

_Attributes = Mapping[str, Attribute]
_Shape = tuple[int, ...]


def gathered(source: Array, indices: Sequence[Array | int]) -> Array:
    """Return the elements, or the parts, at indices that broadcast against each other."""
    for index, size in zip(indices, source.shape[: len(indices)], strict=True):
        if np.min(index) < 0 or np.max(index) >= size:
            raise ValueError("an index is out of bounds")
    # Along an axis that only repeats, one element stands for all.
    picks = (index if step else 0 for index, step in zip(indices, source.strides, strict=False))
    return np.asarray(source[tuple(picks)])


def mixed(attribute: Attribute, operands: Iterator[Numbers]) -> list[int]:
    """Each dynamic entry takes the next operand."""
    return [int(next(operands).signed) if n == DYNAMIC else n for n in attribute.integers()]


def _position(indices: Sequence[Numbers], attributes: _Attributes) -> Sequence[Array | int]:
    stated = attributes.get("static_position")
    return mixed(stated, iter(indices)) if stated else [each.signed for each in indices]


def _extract(operands: Sequence[Numbers], _: _Shape, attributes: _Attributes) -> Array:
    return gathered(operands[0].bits, _position(operands[1:], attributes))


def _insert(operands: Sequence[Numbers], _: _Shape, attributes: _Attributes) -> Array:
    result, position = operands[1].bits.copy(), _position(operands[2:], attributes)
    gathered(result, position)
    result[tuple(position)] = operands[0].bits
    return result


def _slices(
    whole: _Shape, part: _Shape, operands: Sequence[Numbers], attributes: _Attributes
) -> tuple[slice, ...]:
    if "offsets" in attributes:  # A slice of a vector has the sizes of its type.
        offsets = [*attributes["offsets"].integers(), *[0] * len(whole)][: len(whole)]
        sizes, strides = [*[1] * (len(whole) - len(part)), *part], [1] * len(whole)
    else:
        rest = iter(operands)
        offsets, sizes, strides = (mixed(attributes[name], rest) for name in WINDOW)
    found = []
    for bound, offset, size, stride in zip(whole, offsets, sizes, strides, strict=True):
        last = offset + (size - 1) * stride
        if stride < 1 or not 0 <= offset <= last < bound:
            raise ValueError("the slice is out of bounds")
        found.append(slice(offset, last + 1, stride))
    return tuple(found)


def _extract_slice(operands: Sequence[Numbers], shape: _Shape, attributes: _Attributes) -> Array:
    source = operands[0].bits
    return np.reshape(source[_slices(source.shape, shape, operands[1:], attributes)], shape)


def _insert_slice(operands: Sequence[Numbers], shape: _Shape, attributes: _Attributes) -> Array:
    part, result = operands[0].bits, operands[1].bits.copy()
    where = _slices(shape, part.shape, operands[2:], attributes)
    result[where] = part.reshape(result[where].shape)
    return result


def _broadcast(operands: Sequence[Numbers], shape: _Shape, attributes: _Attributes) -> Array:
    added = attributes["dimensions"].integers() if "dimensions" in attributes else []
    return np.broadcast_to(np.expand_dims(operands[0].bits, tuple(added)), shape)


def _shuffle(operands: Sequence[Numbers], _: _Shape, attributes: _Attributes) -> Array:
    rows = np.concatenate([np.atleast_1d(each.bits) for each in operands])
    return gathered(rows, [np.array(attributes["mask"].integers())])


def _pack(operands: Sequence[Numbers], shape: _Shape, attributes: _Attributes) -> Array:
    """The result's type tells the sizes of the tiles."""
    source, tiled = operands[0].bits, attributes["inner_dims_pos"].integers()
    rank, stated = source.ndim, attributes.get("outer_dims_perm")
    order = (stated and stated.integers()) or [*range(rank)]
    tiles = dict(zip(tiled, shape[rank:], strict=True))
    pairs = [(shape[order.index(axis)], tiles.get(axis, 1)) for axis in range(rank)]
    padding = [(0, math.prod(pair) - size) for pair, size in zip(pairs, source.shape, strict=True)]
    if any(high for _, high in padding):
        if len(operands) - 1 == attributes["static_inner_tiles"].integers().count(DYNAMIC):
            raise ValueError("a tile is not whole, and nothing pads it")
        source = np.pad(source, padding, constant_values=operands[1].bits)
    axes = [2 * axis for axis in order] + [2 * axis + 1 for axis in tiled]
    split = source.reshape([size for pair in pairs for size in pair])
    return split.transpose(axes + [n for n in range(2 * rank) if n not in axes]).reshape(shape)


MOVES: dict[str, Callable[[Sequence[Numbers], _Shape, _Attributes], Array]] = {
    "reshape": lambda xs, shape, _: xs[0].bits.reshape(shape),
    "transpose": lambda xs, _, stated: xs[0].bits.transpose(stated["permutation"].integers()),
    "broadcast": _broadcast,
    "extract": _extract,
    "insert": _insert,
    "extract-slice": _extract_slice,
    "insert-slice": _insert_slice,
    "from-elements": lambda xs, shape, _: np.stack([x.bits for x in xs]).reshape(shape),
    "concat": lambda xs, _, stated: np.concatenate([x.bits for x in xs], stated["dim"].integer),
    "shuffle": _shuffle,
    "pack": _pack,
}
