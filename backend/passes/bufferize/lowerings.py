"""The memref operations that take the place of operations which only tensors have."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import prod

from eggcrate.backend.passes.bufferize import views
from eggcrate.backend.passes.bufferize.aliases import CONVERSIONS, TO_TENSOR
from eggcrate.backend.passes.bufferize.buffers import Buffers
from eggcrate.backend.passes.bufferize.builder import Buffer, BufferBuilder
from eggcrate.backend.passes.bufferize.decisions import ALLOCATIONS, CannotBufferize, ranked_source
from eggcrate.backend.passes.memory_spaces.placement import is_tensor
from eggcrate.frontend.facts.tensors import WINDOW
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.layouts import UNRANKED, BufferType, reduced
from eggcrate.frontend.ir.literals import DYNAMIC

Lowering = Callable[[Operation, BufferBuilder, Buffers], None]
LOWERINGS: dict[str, Lowering] = {}


def _lowers(*names: str) -> Callable[[Lowering], Lowering]:
    def register(lowering: Lowering) -> Lowering:
        LOWERINGS.update(dict.fromkeys(names, lowering))
        return lowering

    return register


def _define(code: BufferBuilder, text: str) -> None:
    code.emit(text, code.rewriter.name(code.operation.results[0]))


def _subscripts(code: BufferBuilder, first: int) -> str:
    return f"[{', '.join(map(str, code.operands(first)))}]"


def _lists(code: BufferBuilder, attributes: tuple[str, ...], first: int) -> str:
    values = iter(code.operands(first))
    lists = (code.operation.attributes[name].integers() for name in attributes)
    texts = ([str(next(values) if n == DYNAMIC else n) for n in each] for each in lists)
    return " ".join(f"[{', '.join(items)}]" for items in texts)


@_lowers(*ALLOCATIONS)
def _allocate(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    assert operation.format
    result = operation.results[0]
    of, name = buffers.types.of(result), code.rewriter.name(result)
    if copied := [value for value in operation.operands if is_tensor(value)]:
        source = buffers.of(copied[0])
        new = code.allocate_like(of, source, name)
        if copied[0] not in buffers.undefined:
            code.copy(source, new)
    elif of.shape == UNRANKED:
        raise CannotBufferize(operation.start, "a tensor of unknown rank cannot be allocated")
    else:
        code.allocate(
            of, map(code.rewriter.name, operation.format.values(operation, "sizes")), name
        )


@_lowers("bufferization.dealloc_tensor")
def _free(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    code.emit(f"memref.dealloc {buffers.operand(operation, 0)}")


@_lowers("tensor.dim")
def _dim(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    source = buffers.operand(operation, 0)
    _define(code, f"memref.dim {source.name}, {code.operands(1)[0]} : {source.type.text}")


@_lowers("tensor.rank")
def _rank(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    _define(code, f"memref.rank {buffers.operand(operation, 0)}")


@_lowers("tensor.extract")
def _extract(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    source = buffers.operand(operation, 0)
    _define(code, f"memref.load {source.name}{_subscripts(code, 1)} : {source.type.text}")


@_lowers("tensor.insert")
def _insert(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    target, scalar = buffers.operand(operation, 1), code.rewriter.name(operation.operands[0])
    place = f"{target.name}{_subscripts(code, 2)}"
    code.emit(f"memref.store {scalar}, {place} : {target.type.text}")


def _subview(code: BufferBuilder, whole: Buffer, first: int, part: BufferType) -> str:
    """The operands of the window begin at `first`."""
    window = _lists(code, WINDOW, first)
    text = f"memref.subview {whole.name}{window} : {whole.type.text} to "
    if len(part.shape) < len(whole.type.shape):
        full = views.full_window(code.operation, whole.type, part.shape)
        if reduced(full, part.shape) is None:
            name = code.buffer("window", full, text + full.text).name
            groups = views.groups_of_window(full, part.shape)
            flat = views.window_type(code.operation, whole.type, part.shape)
            text = f"memref.collapse_shape {name} {groups} : {full.text} into {flat.text}"
            if flat == part:
                return text
            # Upstream forgets the stride of a group whose innermost size is dynamic.
            text = f"memref.cast {code.buffer('window', flat, text).name} : {flat.text} to "
    return text + part.text


@_lowers("tensor.extract_slice")
def _extract_slice(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    part = buffers.types.of(operation.results[0])
    _define(code, _subview(code, buffers.operand(operation, 0), 1, part))


@_lowers("tensor.insert_slice", "tensor.parallel_insert_slice")
def _insert_slice(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    if buffers.types.lies_in_place(operation) or operation.operands[0] in buffers.undefined:
        return
    source, whole = buffers.operand(operation, 0), buffers.operand(operation, 1)
    part = views.window_type(operation, whole.type, source.type.shape)
    code.copy(source, code.buffer("window", part, _subview(code, whole, 2, part)))


@_lowers("bufferization.materialize_in_destination", "memref.tensor_store")
def _materialize(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    if not buffers.types.lies_in_place(operation):
        code.copy(buffers.operand(operation, 0), buffers.operand(operation, 1))


@_lowers(*CONVERSIONS)
def _convert(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    source, result = buffers.operand(operation, 0), operation.results[0]
    if result not in buffers.aliases:
        wanted, name = buffers.types.of(result), code.rewriter.name(result)
        if is_tensor(result):
            code.cast(source, wanted, name)
        else:
            code.converted(source, wanted, name)


@_lowers(TO_TENSOR)
def _to_tensor(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    """Its users get the memref."""


@_lowers("tensor.collapse_shape")
def _collapse(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    source, of = buffers.operand(operation, 0), buffers.types.of(operation.results[0])
    if views.collapsed(operation, source.type, of) is None:
        source = code.dense(source)
    types = f"{source.type.text} into {of.text}"
    _define(code, f"memref.collapse_shape {source.name} {views.groups_of(operation)} : {types}")


@_lowers("tensor.expand_shape")
def _expand(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    source, of = buffers.operand(operation, 0), buffers.types.of(operation.results[0])
    text = f"memref.expand_shape {source.name} {views.groups_of(operation)}"
    if "static_output_shape" in operation.attributes:
        sizes = _lists(code, ("static_output_shape",), 1)
    else:
        sizes = f"[{', '.join(_implied_sizes(code, source, of))}]"
    _define(code, f"{text} output_shape {sizes} : {source.type.text} into {of.text}")


def _implied_sizes(code: BufferBuilder, source: Buffer, expanded: BufferType) -> Iterator[str]:
    """Before LLVM 19, the one dynamic size of a group followed from the others."""
    for axis, group in enumerate(views.groups_of(code.operation) or [range(len(expanded.shape))]):
        for size in (expanded.shape[each] for each in group):
            if size == "?":
                whole = code.dim(source.name, axis)
                rest = code.index(prod(expanded.sizes[each] or 1 for each in group))
                yield str(code.value("size", "index", f"arith.divui {whole}, {rest} : index"))
            else:
                yield size


@_lowers("tensor.reshape")
def _reshape(operation: Operation, code: BufferBuilder, buffers: Buffers) -> None:
    value, of = operation.operands[0], buffers.types.of(operation.results[0])
    source, shape = buffers.operand(operation, 0), buffers.operand(operation, 1)
    if source.type.shape == UNRANKED:
        with suppress(CannotBufferize):
            source = buffers.of(ranked_source(operation, value))
    is_dense = value.is_result and value.owner.name == "tensor.reshape"
    source = source if is_dense else code.dense(source)
    types = f"({source.type.text}, {shape.type.text}) -> {of.text}"
    _define(code, f"memref.reshape {source.name}({shape.name}) : {types}")
