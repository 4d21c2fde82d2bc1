"""Forms of the operations that make a new tensor, and cannot state its memory space."""

import re
from collections.abc import Sequence
from functools import reduce
from itertools import product

from eggcrate.backend.passes.decompose import verify
from eggcrate.backend.passes.decompose.context import Form, Site
from eggcrate.backend.passes.decompose.tensor_code import (
    Extent,
    TensorCode,
    element_of,
    is_ranked,
    type_of,
    typed,
)
from eggcrate.frontend.diagnostics import InvalidIR
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.rewriter import Body, Name
from eggcrate.frontend.rewriter.printer import OperationSpec, print_operation


def _poison(site: Site) -> None:
    """Nothing is promised of its contents or of its open sizes."""
    if is_ranked(site.type):
        site.allocate([0] * len(site.open_axes()))
        return
    scalar = literals.shaped("tensor", (), element_of(site.node.results[0]))
    storage = site.code.allocate(scalar, site.spaces[0], ())
    site.code.emit(f"tensor.cast {typed(storage)} to {site.type.text}")


def _from_elements(site: Site) -> None:
    tensor = site.allocate()
    places = product(*(range(int(size)) for size in site.type.shape))
    for element, indices in zip(site.node.operands, places, strict=False):
        tensor = site.code.insert(element, tensor, indices)


def _splat(site: Site) -> None:
    element, *sizes = site.node.operands
    site.code.fill(element, site.allocate(sizes))


def _computed(site: Site, storage: Name) -> Name:
    """Fill the storage with what the operation's body yields for each index."""
    body = site.node.regions[0][0]
    last, indices = body.nodes[-1], body.arguments
    if len(body.nodes) == 1 and last.operands[0] not in indices:
        return site.code.fill(last.operands[0], storage)
    head = TensorCode(site.code.tree, [])
    for axis, index in enumerate(indices):
        head.position(axis, index)
    body.nodes[:0] = head.nodes
    last.replacement = [site.code.tree.new(f"linalg.yield {typed(*last.operands)}")]
    return site.code.generic((), [storage], body)[0]


def _generate(site: Site) -> None:
    _computed(site, site.allocate(site.node.operands))


def _pad(site: Site) -> None:
    code, ((source,), lows, highs) = site.code, site.node.fields
    low, high = site.mixed("static_low", lows), site.mixed("static_high", highs)
    sizes = code.sizes(source)
    padded = [code.add(code.add(low[axis], sizes[axis]), high[axis]) for axis in site.open_axes()]
    code.insert_slice(source, sizes, _computed(site, site.allocate(padded)), low)


def _concat(site: Site) -> None:
    code, parts, along = site.code, site.node.operands, site.operation.attributes["dim"].integer
    sizes = [code.sizes(part) for part in parts]
    whole = [
        reduce(code.add, (each[axis] for each in sizes)) if axis == along else sizes[0][axis]
        for axis in site.open_axes()
    ]
    tensor, offsets = site.allocate(whole), list[Extent]([0] * len(site.type.shape))
    for number, part in enumerate(parts):
        if number:
            offsets[along] = code.add(offsets[along], sizes[number - 1][along])
        tensor = code.insert_slice(part, sizes[number], tensor, offsets)


def expand_scalar(site: Site) -> None:
    """A memref of rank 0 expands only into sizes that are known to be 1."""
    source, shape = site.node.operands[0], ("1",) * len(site.type.shape)
    ones = literals.shaped("tensor", shape, element_of(source))
    text = f"tensor.expand_shape {source} [] output_shape [{', '.join(shape)}]"
    expanded = site.code.value(
        "expanded", ones, f"{text} : {type_of(source).text} into {ones.text}"
    )
    site.code.emit(f"tensor.cast {typed(expanded)} to {site.type.text}")


def plain_copy(site: Site) -> None:
    source, destination = site.node.operands
    site.code.emit(
        f"linalg.copy ins({typed(source)}) outs({typed(destination)}) -> {site.type.text}"
    )


def _on_elements(site: Site, inner: TensorCode, elements: Sequence[Name]) -> Sequence[Name]:
    types = [element_of(each) for each in site.node.results]
    if site.operation.name == "tensor.bitcast":
        return [_bitcast(inner, elements[0], types[0])]
    operands = [(f"%operand{n}", type_of(each)) for n, each in enumerate(elements)]
    spec = OperationSpec(site.operation.name, operands, types, site.operation.attributes)
    try:
        text = print_operation(spec, inner.tree.program.catalog, site.operation.form == "generic")
    except ValueError as clash:
        raise InvalidIR(site.operation.start, str(clash)) from None
    text = re.sub(r"%operand(\d+)", lambda m: str(elements[int(m[1])]), text, count=len(operands))
    return inner.emit(text, *(inner.tree.fresh("element", each) for each in types)).results


def _bitcast(code: TensorCode, element: Name, wanted: Type) -> Name:
    """`arith` knows only integers without a sign."""
    signless = [re.sub("^[su]i", "i", each.text) for each in (type_of(element), wanted)]
    steps = ("builtin.unrealized_conversion_cast", "arith.bitcast")
    for name, to in zip((*steps, steps[0]), (*signless, wanted.text), strict=True):
        if type_of(element).text != to:
            element = code.value("element", to, f"{name} {typed(element)} to {to}")
    return element


def _mapped(site: Site, operands: Sequence[Name], types: Sequence[Type]) -> list[Name]:
    code, body = site.code, Body()
    tensors = list(dict.fromkeys(each for each in operands if type_of(each).kind == "tensor"))
    pairs = zip(types, site.spaces, strict=True)
    outputs = [code.allocate_like(of, space, tensors[0]) for of, space in pairs]
    results = code.generic(tensors, outputs, body)
    inner, elements = (
        TensorCode(code.tree, body.nodes),
        dict(zip(tensors, body.arguments, strict=False)),
    )
    computed = _on_elements(site, inner, [elements.get(each, each) for each in operands])
    inner.emit(f"linalg.yield {typed(*computed)}")
    return results


def elementwise(site: Site) -> None:
    verify.check_elementwise(site.operation)
    types = [type_of(each) for each in site.node.results]
    if all(is_ranked(type_of(each)) for each in (*site.node.operands, *site.node.results)):
        _mapped(site, site.node.operands, types)
        return
    # Without a rank, the work is done on one row.
    code, space = site.code, site.spaces[0]
    tensors = [each for each in site.node.operands if type_of(each).kind == "tensor"]
    shape, count = _shape(code, tensors[0], space)
    length = code.fill(count, code.allocate(_row("1", type_of(count)), space, ()))
    rows = {each: _reshape(code, each, length, _row("?", element_of(each))) for each in tensors}
    operands = [rows.get(each, each) for each in site.node.operands]
    computed = _mapped(site, operands, [_row("?", element_of(each)) for each in site.node.results])
    for row, result in zip(computed, site.node.results, strict=True):
        unranked = _reshape(code, row, shape, literals.shaped("tensor", ("*",), element_of(row)))
        if is_ranked(type_of(result)):
            code.emit(f"tensor.cast {typed(unranked)} to {type_of(result).text}")
        code.nodes[-1].results = [result]


def _row(size: str, element: Type) -> Type:
    return literals.shaped("tensor", (size,), element)


def _reshape(code: TensorCode, tensor: Name, shape: Name, to: Type) -> Name:
    types = literals.function((type_of(tensor), type_of(shape)), [to])
    return code.value("reshaped", to, f"tensor.reshape {tensor}({shape}) : {types.text}")


def _shape(code: TensorCode, tensor: Name, space: Attribute) -> tuple[Name, Name]:
    """Return the sizes of a tensor of any rank, and their product."""
    rank = code.value("rank", "index", f"tensor.rank {typed(tensor)}")
    with code.each_element(code.allocate(_row("?", type_of(rank)), space, [rank])) as (inner, at):
        size = inner.value(
            "size", "index", f"tensor.dim {tensor}, {at[0]} : {type_of(tensor).text}"
        )
        inner.emit(f"linalg.yield {typed(size)}")
    shape = code.nodes[-1].results[0]
    inner, axis, so_far, count = code.loop(rank, code.index(1))
    inner.emit(f"scf.yield {typed(inner.arithmetic('muli', so_far, inner.extract(shape, [axis])))}")
    return shape, count


FORMS: dict[str, Form] = {
    "ub.poison": _poison,
    "tensor.from_elements": _from_elements,
    "tensor.splat": _splat,
    "tensor.generate": _generate,
    "tensor.pad": _pad,
    "tensor.concat": _concat,
    "tensor.bitcast": elementwise,
}
