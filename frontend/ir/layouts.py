"""Memref types, and the layouts that upstream's verifier expects of their views."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from eggcrate.frontend.ir.affine import Number, Strides, parse_layout, parse_map
from eggcrate.frontend.ir.literals import DEFAULT_SPACE, Attribute, Type
from eggcrate.frontend.parser.attributes import parse_type

UNRANKED = ("*",)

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
            found = parse_map(self.layout)
            return found.strides() if found else None
        if self.layout or self.shape == UNRANKED:
            return self.layout
        steps: list[Number] = [1]
        for size in reversed(self.sizes):
            steps.append(times(steps[-1], size or None))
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
    return None if text in "?*" else int(text)


def _spelled(number: Number) -> str:
    return "?" if number is None else str(number)


def times(a: Number, b: Number) -> Number:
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


def layout_text(memref: Type) -> str:
    """Return the layout as the type spells it, which is empty for the identity."""
    assert memref.element
    head = len("memref<" + "x".join((*memref.shape, memref.element.text)))
    return memref.text[head:-1].removesuffix(space_text(memref.placement)).strip(", ")


def buffer_type(memref: Type) -> BufferType:
    assert memref.element
    plain = BufferType(memref.shape, memref.element.text, None, space_text(memref.placement))
    return with_layout(plain, layout) if (layout := layout_text(memref)) else plain


def with_layout(plain: BufferType, layout: str) -> BufferType:
    if isinstance(found := parse_layout(layout), Strides):
        return plain._replace(layout=found)
    stated = plain._replace(layout=layout)
    return plain if stated.text == plain.text else stated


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
    offset = _sum([own.offset, *map(times, offsets, own.steps)])
    layout = Strides(offset, tuple(map(times, own.steps, steps)))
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
            if own.steps[outer] is None or own.steps[outer] != times(
                own.steps[inner], sizes[inner]
            ):
                return None
        is_known = sizes[axes[-1]] is not None or axes[-1] == group[0]
        steps.append(own.steps[axes[-1]] if is_known else None)
    return source._replace(shape=shape, layout=Strides(own.offset, tuple(steps)))
