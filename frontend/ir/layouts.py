"""Memref types, and the layouts that upstream's verifier expects of their views."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from eggcrate.frontend.ir.literals import DEFAULT_SPACE, Attribute, Type
from eggcrate.frontend.parser.attributes import parse_type

# None is a number that is known only at run time.
Number = int | None
UNRANKED = ("*",)

_STRIDED = re.compile(r"strided<\[([^\]]*)\](?:, offset ?: (\S+))?>")
_LINEAR = re.compile(r"affine_map<\(([\w, ]*)\)(?:\[[\w, ]*\])? -> \(([\w *+]+)\)>")


class Strides(NamedTuple):
    offset: Number
    steps: tuple[Number, ...]


# Upstream takes these for the identity too.
_IDENTITIES = (None, Strides(0, ()), Strides(0, (1,)))


class BufferType(NamedTuple):
    shape: tuple[str, ...]
    element: str
    # None is the identity. A text is a layout as the program spells it.
    layout: Strides | str | None = None
    # As it is spelled, and empty for the default.
    space: str = ""

    @property
    def text(self) -> str:
        return as_type(self).text

    @property
    def sizes(self) -> list[Number]:
        return [_number(size) for size in self.shape]

    @property
    def strides(self) -> Strides | None:
        """None if the type has no rank, or a layout that strides cannot tell."""
        if isinstance(self.layout, str):
            return _strides_of_map(self.layout)
        if self.layout or self.shape == UNRANKED:
            return self.layout
        steps: list[Number] = [1]
        for size in reversed(self.sizes):
            steps.append(_times(steps[-1], size or None))
        return Strides(0, tuple(reversed(steps[:-1])))

    @property
    def plain(self) -> "BufferType":
        """The type of a new buffer like this one."""
        return self._replace(layout=None)

    @property
    def general(self) -> "BufferType":
        """The type to which every strided buffer of this shape can be cast."""
        steps = (None,) * len(self.shape)
        return self._replace(layout=None if self.shape == UNRANKED else Strides(None, steps))


def _number(text: str) -> Number:
    return None if text in "?*" else int(text, 16 if "x" in text else 10)


def _spelled(number: Number) -> str:
    return "?" if number is None else str(number)


def _times(a: Number, b: Number) -> Number:
    return 0 if 0 in (a, b) else None if a is None or b is None else a * b


def _sum(numbers: Iterable[Number]) -> Number:
    terms = list(numbers)
    return None if None in terms else sum(term or 0 for term in terms)


@lru_cache(maxsize=4096)
def as_type(buffer: BufferType) -> Type:
    layout = buffer.layout
    if isinstance(layout, Strides):
        offset = f", offset: {_spelled(layout.offset)}" * (layout.offset != 0)
        layout = f"strided<[{', '.join(map(_spelled, layout.steps))}]{offset}>"
    parts = ("x".join((*buffer.shape, buffer.element)), layout, buffer.space)
    return parse_type(f"memref<{', '.join(filter(None, parts))}>")


def space_text(space: Attribute | None) -> str:
    return space.text.removesuffix(" : i64") if space and space.as_space != DEFAULT_SPACE else ""


def buffer_type(memref: Type) -> BufferType:
    assert memref.element
    plain = BufferType(memref.shape, memref.element.text, None, space_text(memref.placement))
    head = len("memref<" + "x".join((*plain.shape, plain.element)))
    layout = memref.text[head:-1].removesuffix(plain.space).strip(", ")
    return with_layout(plain, layout) if layout else plain


def with_layout(plain: BufferType, layout: str) -> BufferType:
    if found := _STRIDED.fullmatch(layout):
        steps = tuple(map(_number, found[1].replace(",", " ").split()))
        return plain._replace(layout=Strides(_number(found[2] or "0"), steps))
    stated = plain._replace(layout=layout)
    return plain if stated.text == plain.text else stated


def _strides_of_map(layout: str) -> Strides | None:
    """Read a sum such as `d0 * s1 + s0 + d1`, as releases before LLVM 16 wrote strides."""
    found = _LINEAR.fullmatch(layout)
    if not found:
        return None
    terms: dict[str, list[Number]] = {name: [] for name in ("", *re.findall(r"\w+", found[1]))}
    for term in found[2].split("+"):
        axis, product = "", _sum([1])
        for factor in map(str.strip, term.split("*")):
            if not re.fullmatch(r"\w+", factor) or (axis and factor in terms):
                return None
            if factor in terms:
                axis = factor
            else:
                product = _times(product, int(factor) if factor.isdigit() else None)
        terms[axis].append(product)
    offset, *steps = map(_sum, terms.values())
    return Strides(offset, tuple(steps))


def common(first: BufferType, second: BufferType) -> BufferType:
    """Return the most exact type that takes the buffers of both, in the space of the first."""
    if first.layout == second.layout:
        return first
    a, b = first.strides, second.strides
    if a is None or b is None:
        return first.general
    pairs = zip((a.offset, *a.steps), (b.offset, *b.steps), strict=True)
    offset, *steps = (x if x == y else None for x, y in pairs)
    return first._replace(layout=Strides(offset, tuple(steps)))


def can_be_cast(source: BufferType, target: BufferType) -> bool:
    """Tell whether every buffer of one type has the other's layout."""
    if source.layout == target.layout or UNRANKED in (source.shape, target.shape):
        return True
    own, wanted = source.strides, target.strides
    if own is None or wanted is None:
        return False
    pairs = list(zip((own.offset, *own.steps), (wanted.offset, *wanted.steps), strict=True))
    if target.layout is None and None in wanted.steps:
        return False
    return all(b is None or a == b for a, b in pairs)


def sliced(source: BufferType, window: Sequence[Sequence[Number]]) -> BufferType:
    """The window is the offsets, the sizes and the strides. The slice keeps every axis."""
    own, (offsets, sizes, steps) = source.strides, window
    assert own
    offset = _sum([own.offset, *map(_times, offsets, own.steps)])
    layout = Strides(offset, tuple(map(_times, own.steps, steps)))
    return source._replace(shape=tuple(map(_spelled, sizes)), layout=layout)


def kept_axes(full: Sequence[str], shape: tuple[str, ...]) -> list[int]:
    """Return the axes of a slice that its shape has. It may drop some of size 1."""
    kept: list[int] = []
    for axis, size in enumerate(full):
        if size != "1" or shape[len(kept) : len(kept) + 1] == ("1",):
            kept.append(axis)
    return kept


def reduced(full: BufferType, shape: tuple[str, ...]) -> BufferType | None:
    """Drop axes of size 1 from a slice, unless upstream would take others for the dropped ones.

    It tells them by their strides, and of several with one stride it drops the first.
    """
    own = full.strides
    assert own
    axes, kept = list(zip(full.shape, own.steps, strict=True)), kept_axes(full.shape, shape)
    guessed = list(axes)
    for axis in set(range(len(axes))).difference(kept):
        guessed.remove(axes[axis])
    if guessed != [axes[axis] for axis in kept]:
        return None
    return full._replace(shape=shape, layout=Strides(own.offset, tuple(n for _, n in guessed)))


def expanded(
    source: BufferType, groups: Sequence[Sequence[int]], shape: tuple[str, ...]
) -> BufferType:
    own, view = source.strides, source._replace(shape=shape)
    if source.layout in _IDENTITIES:
        return view.plain
    assert own
    steps: list[Number] = [1] * len(shape)
    for group, step in zip(groups, own.steps, strict=True):
        for axis in reversed(group):
            steps[axis], step = step, _times(step, view.sizes[axis])
    return view._replace(layout=Strides(own.offset, tuple(steps)))


def collapsed(
    source: BufferType, groups: Sequence[Sequence[int]], shape: tuple[str, ...]
) -> BufferType | None:
    """Return None unless the axes of each group are certainly contiguous."""
    own, sizes = source.strides, source.sizes
    if source.layout in _IDENTITIES:
        return source.plain._replace(shape=shape)
    if own is None:
        return None
    steps: list[Number] = []
    for group in groups:
        axes = [axis for axis in group if sizes[axis] != 1] or group[:1]
        for outer, inner in pairwise(axes):
            if own.steps[outer] is None or own.steps[outer] != _times(
                own.steps[inner], sizes[inner]
            ):
                return None
        is_known = sizes[axes[-1]] is not None or axes[-1] == group[0]
        steps.append(own.steps[axes[-1]] if is_known else None)
    return source._replace(shape=shape, layout=Strides(own.offset, tuple(steps)))
