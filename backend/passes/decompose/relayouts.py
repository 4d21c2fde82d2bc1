"""Forms of the operations that move elements about, none of which upstream bufferizes."""

from collections.abc import Sequence

from eggcrate.backend.passes.decompose.context import Form, Site
from eggcrate.backend.passes.decompose.tensor_code import Extent, TensorCode, type_of, typed
from eggcrate.frontend.rewriter import REGION, Body, Name


def _tiles(site: Site) -> dict[int, Extent]:
    """Return the size of the tiles along each axis that has any."""
    sizes = site.mixed("static_inner_tiles", site.node.fields[-1])
    return dict(zip(site.integers("inner_dims_pos"), sizes, strict=True))


def _outer_axes(site: Site, plain: Name) -> Sequence[int]:
    return site.integers("outer_dims_perm") or range(len(type_of(plain).shape))


def _pack(site: Site) -> None:
    (source,), (destination,), padding, _ = site.node.fields
    tiles, outer = _tiles(site), _outer_axes(site, source)
    with site.code.each_element(destination) as (code, packed):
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
    code: TensorCode, source: Name, indices: Sequence[Name], axes: Sequence[int], padding: Name
) -> Name:
    is_inside: Name | None = None
    for axis in axes:
        size = code.index(code.size(source, axis))
        fits = code.value("fits", "i1", f"arith.cmpi ult, {indices[axis]}, {size} : index")
        if is_inside:
            fits = code.value("fits", "i1", f"arith.andi {is_inside}, {fits} : i1")
        is_inside = fits
    inside, outside, element = Body(), Body(), code.tree.fresh("element", padding.type)
    then = TensorCode(code.tree, inside.nodes)
    then.emit(f"scf.yield {typed(then.extract(source, indices))}")
    TensorCode(code.tree, outside.nodes).emit(f"scf.yield {typed(padding)}")
    text = f"scf.if {is_inside} -> ({type_of(padding).text}) {REGION} else {REGION}"
    code.nodes.append(code.tree.new(text, [element], [inside, outside]))
    return element


def _unpack(site: Site) -> None:
    (source,), (destination,), _ = site.node.fields
    tiles = _tiles(site)
    with site.code.each_element(destination) as (code, plain):
        indices = [
            code.arithmetic("divui", plain[axis], tiles[axis]) if axis in tiles else plain[axis]
            for axis in _outer_axes(site, destination)
        ]
        indices += (code.arithmetic("remui", plain[axis], size) for axis, size in tiles.items())
        code.emit(f"linalg.yield {typed(code.extract(source, indices))}")


def _slice_axes(whole: Name, coordinates: Name, slices: Name, axes: Sequence[int]) -> list[int]:
    """Return the axes of the whole that the slices have. Those that are indexed may be dropped."""
    rank, batch = len(type_of(whole).shape), len(type_of(coordinates).shape) - 1
    keeps_all = len(type_of(slices).shape) == batch + rank
    return [axis for axis in range(rank) if keeps_all or axis not in axes]


def _indexed(
    code: TensorCode,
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


def _gather(site: Site) -> None:
    (source, coordinates), axes = site.node.operands, site.integers("gather_dims")
    kept = _slice_axes(source, coordinates, site.node.results[0], axes)
    models = [(coordinates, axis) for axis in range(len(type_of(coordinates).shape) - 1)]
    models += ((source, axis) for axis in kept)
    storage = site.allocate([site.code.size(*models[axis]) for axis in site.open_axes()])
    with site.code.each_element(storage) as (code, at):
        element = code.extract(source, _indexed(code, coordinates, axes, kept, at))
        code.emit(f"linalg.yield {typed(element)}")


def _scatter(site: Site) -> None:
    (source, tensor, coordinates), axes = site.node.operands, site.integers("scatter_dims")
    kept = _slice_axes(tensor, coordinates, source, axes)
    code, at, ends = site.code, [], []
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


FORMS: dict[str, Form] = {
    **dict.fromkeys(("linalg.pack", "tensor.pack"), _pack),
    **dict.fromkeys(("linalg.unpack", "tensor.unpack"), _unpack),
    "tensor.gather": _gather,
    "tensor.scatter": _scatter,
}
