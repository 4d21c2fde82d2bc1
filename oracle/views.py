"""Valid slices, reshapes, transposes and casts of a type, of which specimens are made.

An operand that must have a certain value has its literal in place of a name.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise, permutations
from math import prod

from eggcrate.frontend.facts.terms import attribute_of_term, data_term
from eggcrate.frontend.ir import layouts, literals
from eggcrate.frontend.ir.affine import Strides
from eggcrate.frontend.ir.literals import DYNAMIC, Attribute, Type
from eggcrate.frontend.parser.attributes import parse_attribute, parse_type
from eggcrate.frontend.rewriter.printer import OperationSpec

_SHAPES = ("4", "6", "2x3", "3x3", "2x2x2", "1x2x3", "?")
_Views = Callable[[str, Type], Iterator[OperationSpec]]


def sources(name: str) -> list[Type]:
    """Return small types for the operation's first operand."""
    kind = name.partition(".")[0].replace("linalg", "tensor")
    shapes = (shape for shape in _SHAPES if kind != "vector" or shape != "?")
    texts = [f"{kind}<{shape}x{element}>" for shape in shapes for element in ("i32", "f32")]
    return [*map(parse_type, texts + ["i32", "f32"] * (name == "vector.broadcast"))]


def _sizes(of: Type) -> list[int]:
    """They are empty unless all are static."""
    return [*map(int, of.shape)] if all(map(str.isdigit, of.shape)) else []


def _like(of: Type, shape: Sequence[object], element: str = "") -> Type:
    parts = (*map(str, shape), element or (of.element or of).text)
    return parse_type(f"{of.kind.replace('scalar', 'vector')}<{'x'.join(parts)}>")


def _spec(name: str, source: Type, result: Type, **attributes: Attribute) -> OperationSpec:
    return OperationSpec(name, [("", source)], [result], attributes)


def _view(source: Type, view: layouts.BufferType) -> Type:
    own = layouts.buffer_type(source)
    return (
        source if (view.shape, view.strides) == (own.shape, own.strides) else layouts.as_type(view)
    )


def _windows(sizes: Sequence[int]) -> Iterator[list[tuple[int, ...]]]:
    """Yield offsets, sizes and strides. Axes take the ways to cut all alike, or in turn."""
    ways = [
        [(0, n, 1), (1, n - 1, 1), (0, (n + 1) // 2, 2), (0, n - 1, 1), (1, n // 2, 2)]
        for n in sizes
    ]
    cuts = (
        tuple(way[(first + turn * axis) % 5 * (way[0][1] > 1)] for axis, way in enumerate(ways))
        for first in range(5)
        for turn in (0, 1)
    )
    yield from ([*zip(*cut, strict=True)] for cut in dict.fromkeys(cuts) if cut)


def _slices(name: str, source: Type) -> Iterator[OperationSpec]:
    for window in _windows(_sizes(source)):
        names = ("static_offsets", "static_sizes", "static_strides")
        attributes = dict(zip(names, map(literals.integers, window), strict=True))
        for shape in dict.fromkeys((window[1], tuple(n for n in window[1] if n > 1) or (1,))):
            part = _like(source, shape)
            if name == "tensor.insert_slice":
                yield OperationSpec(name, [("", part), ("", source)], [source], attributes)
            elif source.kind == "tensor":
                yield _spec(name, source, part, **attributes)
            elif view := layouts.reduced(
                layouts.sliced(layouts.buffer_type(source), window), part.shape
            ):
                yield _spec(name, source, _view(source, view), **attributes)


def _collapses(name: str, source: Type) -> Iterator[OperationSpec]:
    rank = len(source.shape)
    for cuts in (c for count in range(rank - 1) for c in combinations(range(1, rank), count)):
        groups = [list(range(*pair)) for pair in pairwise((0, *cuts, rank))]
        parts = ([source.shape[axis] for axis in group] for group in groups)
        result = _like(source, ["?" if "?" in part else prod(map(int, part)) for part in parts])
        yield _spec(name, source, result, reassociation=parse_attribute(str(groups)))


def _expansions(name: str, source: Type) -> Iterator[OperationSpec]:
    for axis, size in enumerate(source.shape if source.shape != layouts.UNRANKED else ()):
        groups = [[n + (n > axis)] + [n + 1] * (n == axis) for n in range(len(source.shape))]
        factors = (n for n in (1, 2, 3) if n == 1 or (size != "?" and int(size) % n == 0))
        for factor in factors:
            rest = size if factor == 1 else str(int(size) // factor)
            shape = (*source.shape[:axis], str(factor), rest, *source.shape[axis + 1 :])
            attributes = {
                "reassociation": parse_attribute(str(groups)),
                "static_output_shape": literals.integers(
                    DYNAMIC if n == "?" else int(n) for n in shape
                ),
            }
            sizes = [("", literals.scalar("index"))] * shape.count("?")
            yield OperationSpec(name, [("", source), *sizes], [_like(source, shape)], attributes)


def _reshapes(name: str, source: Type) -> Iterator[OperationSpec]:
    sizes = tuple(_sizes(source))
    for shape in dict.fromkeys((sizes, sizes[::-1], (prod(sizes),), (1, *sizes)) if sizes else ()):
        given = [(f"dense<{list(shape)}>", parse_type(f"tensor<{len(shape)}xindex>"))]
        operands = [("", source), *given * (name == "tensor.reshape")]
        yield OperationSpec(name, operands, [_like(source, shape)])


def _transposes(name: str, source: Type) -> Iterator[OperationSpec]:
    for order in permutations(range(len(source.shape))) if _sizes(source) else ():
        result, stated = _like(source, [source.shape[n] for n in order]), literals.integers(order)
        if source.kind == "memref" and (own := layouts.buffer_type(source)).strides:
            layout = Strides(own.strides.offset, tuple(own.strides.steps[n] for n in order))
            result = _view(source, own._replace(shape=result.shape, layout=layout))
            stated = attribute_of_term(("permuting", data_term(stated)), False)
        operands = [("", source), *[("", result)] * (name == "linalg.transpose")]
        yield OperationSpec(name, operands, [result], {"permutation": stated})


def _casts(name: str, source: Type) -> Iterator[OperationSpec]:
    rank = len(source.shape)
    shapes = [source.shape, ("?",) * rank, ("?", *source.shape[1:]), layouts.UNRANKED]
    shapes += (tuple(text.split("x")) for text in _SHAPES)
    return (_spec(name, source, _like(source, shape)) for shape in dict.fromkeys(shapes))


def _space_casts(name: str, source: Type) -> Iterator[OperationSpec]:
    own = layouts.buffer_type(source)
    return (_spec(name, source, layouts.as_type(own._replace(space=n))) for n in ("", "1"))


def _bitcasts(name: str, source: Type) -> Iterator[OperationSpec]:
    shapes = [sizes, [*sizes[:-1], sizes[-1] * 2]] if (sizes := _sizes(source)) else []
    shapes += ([*sizes[:-1], n // 2] for n in sizes[-1:] if n > 1)
    for element in ("i32", "f32", "i16"):
        yield from (_spec(name, source, _like(source, shape, element)) for shape in shapes)


def _broadcasts(name: str, source: Type) -> Iterator[OperationSpec]:
    stretched = ["2" if size == "1" else size for size in source.shape]
    shapes = (source.shape, stretched, ["2", *source.shape], ["1", *source.shape])
    return (_spec(name, source, _like(source, shape)) for shape in shapes if shape)


_VIEWS: dict[str, _Views] = {
    "tensor.extract_slice tensor.insert_slice memref.subview": _slices,
    "tensor.collapse_shape memref.collapse_shape": _collapses,
    "tensor.expand_shape memref.expand_shape": _expansions,
    "tensor.reshape vector.shape_cast": _reshapes,
    "linalg.transpose vector.transpose memref.transpose": _transposes,
    "tensor.cast memref.cast": _casts,
    "memref.memory_space_cast": _space_casts,
    "tensor.bitcast vector.bitcast": _bitcasts,
    "vector.broadcast": _broadcasts,
}
# Each yields candidates for a source. The operation's format tells which of them are valid.
VIEWS = {name: views for names, views in _VIEWS.items() for name in names.split()}
