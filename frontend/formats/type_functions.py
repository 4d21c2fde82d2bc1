"""The kinds of types and the functions that constraints can name."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from math import prod
from typing import Any

from eggcrate.frontend.ir import layouts
from eggcrate.frontend.ir.affine import AffineMap, parse_map
from eggcrate.frontend.ir.core import Region
from eggcrate.frontend.ir.literals import DYNAMIC, Attribute, Type

# Sizes as a type spells them: "4", "?" or "[4]".
Shape = tuple[str, ...]
Numbers = Sequence[int]

_FLOAT = re.compile(r"[bt]?f([0-9]+)\w*")
_SHAPED = ("tensor", "vector", "memref")
_GRANULE_BITS = 128


def _scalar(of: Type) -> Type:
    return of.element if of.element and of.kind in ("tensor", "vector") else of


def _element(of: Type) -> Type:
    if of.element is None:
        raise ValueError(of.text)
    return of.element


def _width(of: Type) -> int:
    """An index has no width of its own."""
    return int(re.findall("[0-9]+", _scalar(of).text)[0])


def _is_tile(of: Type) -> bool:
    if of.kind != "vector" or not re.fullmatch(
        "i(8|16|32|64|128)|b?f(16|32|64|128)", _scalar(of).text
    ):
        return False
    return of.shape == (f"[{_GRANULE_BITS // _width(of)}]",) * 2


KINDS: dict[str, Callable[[Type], object]] = {
    "integer": lambda of: re.fullmatch("i[0-9]+", of.text),
    "signed": lambda of: re.fullmatch("[su]i[0-9]+", of.text),
    "index": lambda of: of.text == "index",
    "float": lambda of: _FLOAT.fullmatch(of.text),
    "complex": lambda of: of.kind == "complex",
    "tensor": lambda of: of.kind == "tensor",
    "vector": lambda of: of.kind == "vector",
    "memref": lambda of: of.kind == "memref",
    "shaped": lambda of: of.kind in _SHAPED,
    "ranked": lambda of: of.kind in _SHAPED and of.shape != layouts.UNRANKED,
    "static": lambda of: all(map(str.isdigit, of.shape)),
    "tile": _is_tile,
    "known": lambda of: True,
}


def _shape(of: Type | Numbers) -> Shape:
    if isinstance(of, Type):
        return of.shape
    return tuple("?" if size == DYNAMIC else str(size) for size in of)


def _rank(of: Type) -> int:
    if of.shape == layouts.UNRANKED:
        raise ValueError(of.text)
    return len(of.shape)


def _agree(first: Shape, second: Shape) -> bool:
    if layouts.UNRANKED in (first, second):
        return True
    pairs = zip(first, second, strict=False)
    return len(first) == len(second) and all(a == b or "?" in (a, b) for a, b in pairs)


def _like(first: Type, second: Type) -> bool:
    kinds = {each.kind if each.kind in _SHAPED else "" for each in (first, second)}
    return len(kinds) == 1 and _agree(first.shape, second.shape)


def _volume(of: Type | Shape) -> int:
    return prod(int(size.strip("[]")) for size in (of.shape if isinstance(of, Type) else of))


def _picked(shape: Shape, axes: Numbers | Attribute) -> Shape:
    """The axes are numbers, or an affine map. Each must be there once."""
    if isinstance(axes, Attribute):
        axes = [*map(int, _map_results(axes))]
    if sorted(axes) != list(range(len(shape))):
        raise ValueError(axes)
    return tuple(shape[axis] for axis in axes)


def _without(shape: Shape, axes: Numbers) -> Shape:
    if not _are_axes(axes, len(shape)):
        raise ValueError(axes)
    return tuple(size for axis, size in enumerate(shape) if axis not in axes)


def _broadcasts(source: Shape, target: Shape) -> bool:
    pairs = zip(reversed(source), reversed(target), strict=False)
    return len(source) <= len(target) and all(a in (b, "1") for a, b in pairs)


def _collapses(many: Shape, groups: Sequence[Numbers], few: Shape) -> bool:
    if not _are_groups(groups, len(few), len(many)):
        return False
    parts = (tuple(many[axis] for axis in group) for group in groups)
    sizes = tuple("?" if "?" in part else str(_volume(part)) for part in parts)
    return few == sizes if few else set(many) <= {"1", "?"}


def _are_groups(groups: Sequence[Numbers], few: int, many: int) -> bool:
    """Tell whether the groups share out `many` axes, in order, among `few`."""
    axes = [axis for group in groups for axis in group]
    return len(groups) == few and all(groups) and (not few or axes == [*range(many)])


def _are_axes(axes: Numbers, rank: int) -> bool:
    return len(set(axes) & set(range(rank))) == len(axes)


def _regroups(first: Shape, second: Shape) -> bool:
    """Tell whether each axis of the shorter shape is a run of axes of the longer."""
    few, many = sorted((first, second), key=len)
    ends = {_volume(many[:count]) for count in range(len(many) + 1)}
    return len(few) == len(many) or all(_volume(few[:n]) in ends for n in range(len(few) + 1))


def _reduces(sizes: Shape, shape: Shape) -> bool:
    return tuple(sizes[axis] for axis in layouts.kept_axes(sizes, shape)) == shape


def _fits(offsets: Numbers, sizes: Numbers, strides: Numbers, rank: int, part: Shape) -> bool:
    kept = layouts.kept_axes(_shape(sizes), part)
    return len(offsets) == len(sizes) == len(strides) == rank and len(kept) == len(part)


def _is_inside(shape: Shape, offsets: Numbers, sizes: Numbers, strides: Numbers) -> bool:
    for bound, offset, size, stride in zip(shape, offsets, sizes, strides, strict=True):
        if bound.isdigit() and offset != DYNAMIC:
            is_known = DYNAMIC not in (size, stride) and size > 0
            if not 0 <= offset + (size - 1) * stride * is_known < max(int(bound), 1):
                return False
    return True


def _map(attribute: Attribute) -> AffineMap:
    if not (found := parse_map(attribute.text)):
        raise ValueError(attribute.text)
    return found


def _map_results(map: Attribute) -> list[str]:
    """A result that is no plain dimension is `_`."""
    return ["_" if pick is None else str(pick) for pick in _map(map).picks()]


def _indexed_by(types: Sequence[Type | None], maps: str | Sequence[Attribute]) -> bool:
    """Each operand has an affine map, or a letter for each axis as in einsum. `_` is any size."""
    sizes: dict[str, str] = {}
    words = (
        [w.strip(".") for w in maps.split()] if isinstance(maps, str) else map(_map_results, maps)
    )
    for each, word in zip(types, words, strict=True):
        for size, letter in zip(each.shape, word, strict=True) if each else ():
            if letter != "_" and size != "?" and sizes.setdefault(letter, size) != size:
                return False
    return True


def _joins(parts: Sequence[Type], axis: int, whole: Type) -> bool:
    along = [part.shape[axis] for part in parts]
    total = "?" if "?" in along else str(sum(map(int, along)))
    shapes = ((*part.shape[:axis], total, *part.shape[axis + 1 :]) for part in parts)
    return bool(parts) and axis >= 0 and all(_agree(shape, whole.shape) for shape in shapes)


def _strides(of: Type) -> Shape:
    """The offset, and then the stride of each axis."""
    strides = layouts.buffer_type(of).strides
    if strides is None:
        return layouts.UNRANKED
    return _shape([DYNAMIC if n is None else n for n in (strides.offset, *strides.steps)])


def _is_contiguous(source: Type, groups: Sequence[Numbers]) -> bool:
    """Tell whether the axes of each group may be so. What is dynamic is left to run time."""
    steps = _strides(source)[1:]
    for group in groups:
        for outer, inner in pairwise(axis for axis in group if source.shape[axis] != "1"):
            numbers = steps[outer], steps[inner], source.shape[inner], source.shape[outer]
            if "?" not in numbers and int(numbers[0]) != int(numbers[1]) * int(numbers[2]):
                return False
    return True


def _is_subview(
    source: Type, offsets: Numbers, sizes: Numbers, strides: Numbers, view: Type
) -> bool:
    window = [[None if n == DYNAMIC else n for n in each] for each in (offsets, sizes, strides)]
    if _strides(source) == layouts.UNRANKED:
        return False
    offset, *steps = _strides(layouts.as_type(layouts.sliced(layouts.buffer_type(source), window)))
    own, *own_steps = _strides(view)
    # Of several axes of size 1, the strides tell which are kept.
    axes = zip(_shape(sizes), steps, strict=True)
    return own == offset and all(axis in axes for axis in zip(view.shape, own_steps, strict=True))


def _arguments(regions: Sequence[Region]) -> int:
    ((block,),) = (region.blocks for region in regions)
    return len(block.arguments)


def _ends_in(regions: Sequence[Region], name: str) -> bool:
    exits = [block.operations[-1] for region in regions for block in region.blocks]
    return all(op.name == name and all(value.type for value in op.operands) for op in exits)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "scalar": _scalar,
    "element": _element,
    "item": lambda of: of.element if of.kind in _SHAPED else of,
    "width": _width,
    "space": lambda of: of.memref_space,
    "strides": _strides,
    "like": _like,
    "rank": _rank,
    "volume": _volume,
    "shape": _shape,
    "sizes": lambda of: [*map(int, of.shape)],
    "greatest": lambda numbers: max(numbers),
    "natural": lambda numbers: all(n >= 0 or n == DYNAMIC for n in numbers),
    "below": lambda numbers, shape: all(
        n < int(size.strip("[]")) for n, size in zip(numbers, shape, strict=False)
    ),
    "contiguous": _is_contiguous,
    "size": lambda of, axis: int(of.shape[axis].strip("[]")),
    "first": lambda shape, count: shape[:count],
    "rest": lambda shape, count: shape[count:],
    "picked": _picked,
    "without": _without,
    "count": len,
    "dynamic": lambda items: items.count("?") + items.count(DYNAMIC),
    "scalable": lambda of: sum(size[0] == "[" for size in of.shape),
    "inputs": lambda map: len(_map(map).dimensions + _map(map).symbols),
    "agree": _agree,
    "broadcasts": _broadcasts,
    "collapses": _collapses,
    "regroups": _regroups,
    "reduces": _reduces,
    "inside": _is_inside,
    "subview": _is_subview,
    "indexed_by": _indexed_by,
    "joins": _joins,
    "axes": _are_axes,
    "permutes": lambda axes, rank: _are_axes(axes, rank) and len(axes) in (0, rank),
    "groups": _are_groups,
    "fits": _fits,
    "matches": lambda found, pattern: re.search(pattern, str(getattr(found, "text", found))),
    "arguments": _arguments,
    "ends_in": _ends_in,
}
