"""The types of the memrefs that a lowering makes on its way to a slice or a reshape."""

from itertools import pairwise

from eggcrate.backend.passes.bufferize.decisions import CannotBufferize
from eggcrate.frontend.facts.tensors import WINDOW
from eggcrate.frontend.ir import layouts
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.layouts import BufferType
from eggcrate.frontend.ir.literals import DYNAMIC


def groups_of(operation: Operation) -> list[list[int]]:
    return [group.integers() for group in operation.attributes["reassociation"].elements]


def without_strides(operation: Operation, source: BufferType) -> CannotBufferize:
    message = f"a view needs a layout with strides, and the buffer is a {source.text}"
    return CannotBufferize(operation.start, message)


def full_window(operation: Operation, whole: BufferType, shape: tuple[str, ...]) -> BufferType:
    """Return the type of the operation's window, with the axes of size 1 that the shape drops."""
    if whole.strides is None:
        raise without_strides(operation, whole)
    lists = (operation.attributes[name].integers() for name in WINDOW)
    return layouts.sliced(whole, [[None if n == DYNAMIC else n for n in each] for each in lists])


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


def collapsed(operation: Operation, source: BufferType, result: BufferType) -> BufferType | None:
    return layouts.collapsed(source, groups_of(operation), result.shape)
