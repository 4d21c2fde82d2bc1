"""Decompositions of the operations that make a new tensor, and cannot state its memory space."""

import re
from collections.abc import Sequence
from functools import reduce
from itertools import product

from eggcrate.backend.passes.decompose import verify
from eggcrate.backend.passes.decompose.builder import (
    Extent,
    TensorBuilder,
    element_of,
    is_ranked,
    typed,
)
from eggcrate.backend.passes.decompose.context import Context, Decomposition
from eggcrate.frontend.diagnostics import InvalidIR
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.rewriter import Body, Name, type_of


def _poison(context: Context) -> None:
    """Nothing is promised of its contents or of its dynamic sizes."""
    if is_ranked(context.type):
        context.allocate([0] * len(context.dynamic_axes()))
        return
    scalar = literals.shaped("tensor", (), element_of(context.node.results[0]))
    storage = context.code.allocate(scalar, context.spaces[0], ())
    context.code.emit(f"tensor.cast {typed(storage)} to {context.type.text}")


def _from_elements(context: Context) -> None:
    tensor = context.allocate()
    places = product(*(range(int(size)) for size in context.type.shape))
    for element, indices in zip(context.node.operands, places, strict=False):
        tensor = context.code.insert(element, tensor, indices)


def _splat(context: Context) -> None:
    element, *sizes = context.node.operands
    context.code.fill(element, context.allocate(sizes))


def _computed(context: Context, storage: Name) -> Name:
    """Fill the storage with what the operation's body yields for each index."""
    body = context.node.regions[0][0]
    last, indices = body.nodes[-1], body.arguments
    if len(body.nodes) == 1 and last.operands[0] not in indices:
        return context.code.fill(last.operands[0], storage)
    head = TensorBuilder(context.code.rewriter, [])
    for axis, index in enumerate(indices):
        head.position(axis, index)
    body.nodes[:0] = head.nodes
    last.replacement = [context.code.rewriter.new(f"linalg.yield {typed(*last.operands)}")]
    return context.code.generic((), [storage], body)[0]


def _generate(context: Context) -> None:
    _computed(context, context.allocate(context.node.operands))


def _pad(context: Context) -> None:
    code, ((source,), lows, highs) = context.code, context.node.fields
    low, high = context.mixed("static_low", lows), context.mixed("static_high", highs)
    sizes = code.sizes(source)
    padded = [
        code.add(code.add(low[axis], sizes[axis]), high[axis]) for axis in context.dynamic_axes()
    ]
    code.insert_slice(source, sizes, _computed(context, context.allocate(padded)), low)


def _concat(context: Context) -> None:
    code, parts, along = (
        context.code,
        context.node.operands,
        context.operation.attributes["dim"].integer,
    )
    sizes = [code.sizes(part) for part in parts]
    whole = [
        reduce(code.add, (each[axis] for each in sizes)) if axis == along else sizes[0][axis]
        for axis in context.dynamic_axes()
    ]
    tensor, offsets = context.allocate(whole), list[Extent]([0] * len(context.type.shape))
    for number, part in enumerate(parts):
        if number:
            offsets[along] = code.add(offsets[along], sizes[number - 1][along])
        tensor = code.insert_slice(part, sizes[number], tensor, offsets)


def expand_scalar(context: Context) -> None:
    """A memref of rank 0 expands only into sizes that are known to be 1."""
    source, shape = context.node.operands[0], ("1",) * len(context.type.shape)
    ones = literals.shaped("tensor", shape, element_of(source))
    text = f"tensor.expand_shape {source} [] output_shape [{', '.join(shape)}]"
    expanded = context.code.value(
        "expanded", ones, f"{text} : {type_of(source).text} into {ones.text}"
    )
    context.code.emit(f"tensor.cast {typed(expanded)} to {context.type.text}")


def plain_copy(context: Context) -> None:
    source, destination = context.node.operands
    context.code.emit(
        f"linalg.copy ins({typed(source)}) outs({typed(destination)}) -> {context.type.text}"
    )


def _on_elements(
    context: Context, inner: TensorBuilder, elements: Sequence[Name]
) -> Sequence[Name]:
    types = [element_of(each) for each in context.node.results]
    if context.operation.name == "tensor.bitcast":
        return [_bitcast(inner, elements[0], types[0])]
    operation, results = context.operation, [inner.fresh("element", each) for each in types]
    is_generic = operation.form == "generic"
    try:
        inner.create(operation.name, elements, results, operation.attributes, None, is_generic)
    except ValueError as clash:
        raise InvalidIR(operation.start, str(clash)) from None
    return results


def _bitcast(code: TensorBuilder, element: Name, wanted: Type) -> Name:
    """`arith` knows only integers without a sign."""
    signless = [re.sub("^[su]i", "i", each.text) for each in (type_of(element), wanted)]
    steps = ("builtin.unrealized_conversion_cast", "arith.bitcast")
    for name, to in zip((*steps, steps[0]), (*signless, wanted.text), strict=True):
        if type_of(element).text != to:
            element = code.value("element", to, f"{name} {typed(element)} to {to}")
    return element


def _mapped(context: Context, operands: Sequence[Name], types: Sequence[Type]) -> list[Name]:
    code, body = context.code, Body()
    tensors = list(dict.fromkeys(each for each in operands if type_of(each).kind == "tensor"))
    pairs = zip(types, context.spaces, strict=True)
    outputs = [code.allocate_like(of, space, tensors[0]) for of, space in pairs]
    results = code.generic(tensors, outputs, body)
    inner, elements = (
        TensorBuilder(code.rewriter, body.nodes),
        dict(zip(tensors, body.arguments, strict=False)),
    )
    computed = _on_elements(context, inner, [elements.get(each, each) for each in operands])
    inner.emit(f"linalg.yield {typed(*computed)}")
    return results


def elementwise(context: Context) -> None:
    verify.check_elementwise(context.operation)
    types = [type_of(each) for each in context.node.results]
    if all(is_ranked(type_of(each)) for each in (*context.node.operands, *context.node.results)):
        _mapped(context, context.node.operands, types)
        return
    # Without a rank, the work is done on one row.
    code, space = context.code, context.spaces[0]
    tensors = [each for each in context.node.operands if type_of(each).kind == "tensor"]
    shape, count = _shape(code, tensors[0], space)
    length = code.fill(count, code.allocate(_row("1", type_of(count)), space, ()))
    rows = {each: _reshape(code, each, length, _row("?", element_of(each))) for each in tensors}
    operands = [rows.get(each, each) for each in context.node.operands]
    computed = _mapped(
        context, operands, [_row("?", element_of(each)) for each in context.node.results]
    )
    for row, result in zip(computed, context.node.results, strict=True):
        unranked = _reshape(code, row, shape, literals.shaped("tensor", ("*",), element_of(row)))
        if is_ranked(type_of(result)):
            code.emit(f"tensor.cast {typed(unranked)} to {type_of(result).text}")
        code.nodes[-1].results = [result]


def _row(size: str, element: Type) -> Type:
    return literals.shaped("tensor", (size,), element)


def _reshape(code: TensorBuilder, tensor: Name, shape: Name, to: Type) -> Name:
    types = literals.function((type_of(tensor), type_of(shape)), [to])
    return code.value("reshaped", to, f"tensor.reshape {tensor}({shape}) : {types.text}")


def _shape(code: TensorBuilder, tensor: Name, space: Attribute) -> tuple[Name, Name]:
    """Return the sizes of a tensor of any rank, and their product."""
    rank = code.value("rank", "index", f"tensor.rank {typed(tensor)}")
    with code.each_element(code.allocate(_row("?", type_of(rank)), space, [rank])) as (inner, at):
        inner.emit(f"linalg.yield {typed(inner.dim(tensor, at[0]))}")
    shape = code.nodes[-1].results[0]
    inner, axis, so_far, count = code.loop(rank, code.index(1))
    inner.emit(f"scf.yield {typed(inner.arithmetic('muli', so_far, inner.extract(shape, [axis])))}")
    return shape, count


DECOMPOSITIONS: dict[str, Decomposition] = {
    "ub.poison": _poison,
    "tensor.from_elements": _from_elements,
    "tensor.splat": _splat,
    "tensor.generate": _generate,
    "tensor.pad": _pad,
    "tensor.concat": _concat,
    "tensor.bitcast": elementwise,
}
