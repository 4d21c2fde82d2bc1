"""The types of the memrefs that views of tensors become."""

from itertools import pairwise

from eggcrate.backend.passes.bufferize.decisions import CannotBufferize
from eggcrate.frontend.facts.tensors import WINDOW
from eggcrate.frontend.ir import layouts
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import UNRANKED, BufferType, Number
from eggcrate.frontend.ir.literals import DYNAMIC


def numbers(operation: Operation, attribute: str) -> list[Number]:
    return [None if n == DYNAMIC else n for n in operation.attributes[attribute].integers()]


def groups_of(operation: Operation) -> list[list[int]]:
    return [group.integers() for group in operation.attributes["reassociation"].elements]


def stated_layout(parameter: Value, plain: BufferType, layout: str) -> BufferType:
    if not layout.startswith(("affine_map<", "strided<")):
        raise CannotBufferize(parameter.offset, f"{layout} is no layout of a memref")
    return plain if plain.shape == UNRANKED else layouts.with_layout(plain, layout)


def full_window(operation: Operation, whole: BufferType, shape: tuple[str, ...]) -> BufferType:
    """Return the type of the operation's window, with the axes of size 1 that the shape drops."""
    window = [numbers(operation, name) for name in WINDOW if name in operation.attributes]
    if [*map(len, window)] == [len(whole.shape)] * len(WINDOW):
        full = layouts.sliced(_strided(operation, whole), window)
        if len(layouts.kept_axes(full.shape, shape)) == len(shape):
            return full
    raise CannotBufferize(operation.start, f"this window does not fit a {whole.text}")


def groups_of_window(full: BufferType, shape: tuple[str, ...]) -> list[list[int]]:
    """Group each axis that is dropped with a neighbour that is kept."""
    starts = [0, *layouts.kept_axes(full.shape, shape)[1:], len(full.shape)]
    return [[*range(start, end)] for start, end in pairwise(starts)]


def window_type(operation: Operation, whole: BufferType, shape: tuple[str, ...]) -> BufferType:
    full = full_window(operation, whole, shape)
    part = layouts.reduced(full, shape) or layouts.collapsed(
        full, groups_of_window(full, shape), shape
    )
    assert part
    return part


def _strided(operation: Operation, source: BufferType) -> BufferType:
    if source.strides is None:
        message = f"a view needs a layout with strides, and the buffer is a {source.text}"
        raise CannotBufferize(operation.start, message)
    return source


def _checked_groups(operation: Operation, few: BufferType, many: BufferType) -> list[list[int]]:
    groups = groups_of(operation)
    axes = [axis for group in groups for axis in group]
    if (
        len(groups) != len(few.shape)
        or (groups and axes != [*range(len(many.shape))])
        or [] in groups
    ):
        raise CannotBufferize(operation.start, "these groups of axes do not fit the types")
    return groups


def collapsed(operation: Operation, source: BufferType, result: BufferType) -> BufferType | None:
    return layouts.collapsed(source, _checked_groups(operation, result, source), result.shape)


def view_type(operation: Operation, source: BufferType, plain: BufferType) -> BufferType:
    """`plain` is the type of a new buffer for the view."""
    dense = plain._replace(space=source.space)
    match operation.name:
        case "tensor.extract_slice":
            return window_type(operation, source, plain.shape)
        case "tensor.cast" if UNRANKED not in (source.shape, plain.shape):
            return source._replace(shape=plain.shape)
        case "tensor.cast":
            return dense.general
        case "tensor.expand_shape":
            groups = _checked_groups(operation, source, plain)
            return layouts.expanded(_strided(operation, source), groups, plain.shape)
        case "tensor.collapse_shape":
            return collapsed(operation, source, plain) or dense
        case "tensor.reshape":
            return dense
    return plain.general
