"""Decompositions of the operations that move elements about, which upstream does not bufferize."""

from collections.abc import Sequence

from eggcrate.backend.passes.decompose.builder import Extent, TensorBuilder, typed
from eggcrate.backend.passes.decompose.context import Context, Decomposition
from eggcrate.frontend.rewriter import REGION, Body, Name, type_of


def _tiles(context: Context) -> dict[int, Extent]:
    """Return the size of the tiles along each axis that has any."""
    sizes = context.mixed("static_inner_tiles", context.node.fields[-1])
    return dict(zip(context.integers("inner_dims_pos"), sizes, strict=True))


def _outer_axes(context: Context, plain: Name) -> Sequence[int]:
    return context.integers("outer_dims_perm") or range(len(type_of(plain).shape))


def _pack(context: Context) -> None:
    (source,), (destination,), padding, _ = context.node.fields
    tiles, outer = _tiles(context), _outer_axes(context, source)
    with context.code.each_element(destination) as (code, packed):
        indices = [packed[outer.index(axis)] for axis in range(len(outer))]
        for (axis, size), within in zip(tiles.items(), packed[len(outer) :], strict=True):
            first = code.arithmetic("muli", indices[axis], size)
            indices[axis] = code.arithmetic("addi", first, within)
        if padding and tiles:
            element = _padded(code, source, indices, list(tiles), padding[0])
        else:
            element = code.extract(source, indices)
        code.emit(f"linalg.yield {typed(element)}")


def _padded(
    code: TensorBuilder, source: Name, indices: Sequence[Name], axes: Sequence[int], padding: Name
) -> Name:
    is_inside: Name | None = None
    for axis in axes:
        size = code.index(code.size(source, axis))
        fits = code.value("fits", "i1", f"arith.cmpi ult, {indices[axis]}, {size} : index")
        if is_inside:
            fits = code.value("fits", "i1", f"arith.andi {is_inside}, {fits} : i1")
        is_inside = fits
    inside, outside, element = Body(), Body(), code.fresh("element", padding.type)
    then = TensorBuilder(code.rewriter, inside.nodes)
    then.emit(f"scf.yield {typed(then.extract(source, indices))}")
    TensorBuilder(code.rewriter, outside.nodes).emit(f"scf.yield {typed(padding)}")
    text = f"scf.if {is_inside} -> ({type_of(padding).text}) {REGION} else {REGION}"
    code.emit(text, element, bodies=[inside, outside])
    return element


def _unpack(context: Context) -> None:
    (source,), (destination,), _ = context.node.fields
    tiles = _tiles(context)
    with context.code.each_element(destination) as (code, plain):
        indices = [
            code.arithmetic("divui", plain[axis], tiles[axis]) if axis in tiles else plain[axis]
            for axis in _outer_axes(context, destination)
        ]
        indices += (code.arithmetic("remui", plain[axis], size) for axis, size in tiles.items())
        code.emit(f"linalg.yield {typed(code.extract(source, indices))}")


def _slice_axes(whole: Name, coordinates: Name, slices: Name, axes: Sequence[int]) -> list[int]:
    """Return the axes of the whole that the slices have. Those that are indexed may be dropped."""
    rank, batch = len(type_of(whole).shape), len(type_of(coordinates).shape) - 1
    keeps_all = len(type_of(slices).shape) == batch + rank
    return [axis for axis in range(rank) if keeps_all or axis not in axes]


def _indexed(
    code: TensorBuilder,
    coordinates: Name,
    axes: Sequence[int],
    slice_axes: Sequence[int],
    at: Sequence[Name],
) -> list[Name]:
    """Return where in the whole an element of the slices belongs."""
    batch = len(type_of(coordinates).shape) - 1
    indices = dict(zip(slice_axes, at[batch:], strict=True))
    for number, axis in enumerate(axes):
        index = code.extract(coordinates, [*at[:batch], number])
        if type_of(index).text != "index":
            index = code.value("index", "index", f"arith.index_cast {typed(index)} to index")
        indices[axis] = index
    return [indices[axis] for axis in sorted(indices)]


def _gather(context: Context) -> None:
    (source, coordinates), axes = context.node.operands, context.integers("gather_dims")
    kept = _slice_axes(source, coordinates, context.node.results[0], axes)
    models = [(coordinates, axis) for axis in range(len(type_of(coordinates).shape) - 1)]
    models += ((source, axis) for axis in kept)
    storage = context.allocate(
        [context.code.size(*models[axis]) for axis in context.dynamic_axes()]
    )
    with context.code.each_element(storage) as (code, at):
        element = code.extract(source, _indexed(code, coordinates, axes, kept, at))
        code.emit(f"linalg.yield {typed(element)}")


def _scatter(context: Context) -> None:
    (source, tensor, coordinates), axes = context.node.operands, context.integers("scatter_dims")
    kept = _slice_axes(tensor, coordinates, source, axes)
    code, at, ends = context.code, [], []
    for size in code.sizes(source):
        code, index, tensor, result = code.loop(size, tensor)
        at.append(index)
        ends.append((code, result))
    tensor = code.insert(
        code.extract(source, at), tensor, _indexed(code, coordinates, axes, kept, at)
    )
    for code, result in reversed(ends):
        code.emit(f"scf.yield {typed(tensor)}")
        tensor = result


DECOMPOSITIONS: dict[str, Decomposition] = {
    **dict.fromkeys(("linalg.pack", "tensor.pack"), _pack),
    **dict.fromkeys(("linalg.unpack", "tensor.unpack"), _unpack),
    "tensor.gather": _gather,
    "tensor.scatter": _scatter,
}
