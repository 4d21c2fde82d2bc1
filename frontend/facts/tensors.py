"""The structure that bufferization reads. rules/schema/bufferization.egg documents each table."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import cycle
from typing import cast

from eggcrate.frontend.formats.registry import is_core
from eggcrate.frontend.ir.affine import Number, parse_layout, parse_map
from eggcrate.frontend.ir.core import Operation, Program, Value
from eggcrate.frontend.ir.layouts import BufferType, kept_axes, layout_text, times, with_layout
from eggcrate.frontend.ir.literals import DYNAMIC
from eggcrate.frontend.ir.signatures import parameter_attributes

_Rows = Iterable[tuple[int | str, ...]]
# The built-in rules say what each operation with a format in these dialects does with its tensors.
_TENSOR_DIALECTS = ("arith.", "bufferization.", "linalg.", "math.", "scf.", "tensor.")
_KNOWN_ATTRIBUTE = re.compile(r"bufferization\.|llvm\.noalias")
WHOLE = "same"
WINDOW = ("static_offsets", "static_sizes", "static_strides")


def _tensors(values: Sequence[Value]) -> Iterator[tuple[int, Value, int]]:
    for index, value in enumerate(values):
        if value.type and value.type.kind == "tensor":
            yield index, value, len(values) - index - 1


def _operands(program: Program) -> _Rows:
    return [
        (op.id, index, value.id, len(op.operands) - index - 1)
        for op in program.operations
        for index, value in enumerate(op.operands)
        if value.type and value.type.kind == "tensor"
    ]


def _leaf_operands(program: Program) -> _Rows:
    made = (op.results for op in program.operations if not op.operands)
    leaves = {value for results in made for _, value, _ in _tensors(results)}
    return [(op.id, v.id) for op in program.operations for v in op.operands if v in leaves]


def _distant(program: Program) -> list[tuple[Operation, int, Value]]:
    """Most tensors go straight to the next operation, and nothing can happen to them meanwhile."""
    return [
        (op, index, value)
        for op in program.operations
        for index, value in enumerate(op.operands)
        if value.type and value.type.kind == "tensor"
        if value.block is not op.block or value.point != op.entry
    ]


def _distant_uses(program: Program) -> _Rows:
    return ((op.id, n, v.id, op.block.id, op.entry) for op, n, v in _distant(program) if op.block)


def _distant_definitions(program: Program) -> _Rows:
    values = dict.fromkeys(value for _, _, value in _distant(program))
    return ((value.id, value.block.id, value.point) for value in values if value.block)


def _next_uses(program: Program) -> _Rows:
    for block in program.blocks:
        users: dict[Value, Operation] = {}
        for op in block.operations:
            for value in op.operands:
                if (
                    value.type
                    and value.type.kind == "tensor"
                    and users.setdefault(value, op) is not op
                ):
                    yield users[value].id, value.id, op.id
                    users[value] = op


def _other_dialects(program: Program) -> _Rows:
    names = {op.name for op in program.operations}
    described = {name for name in names if name.startswith(_TENSOR_DIALECTS) and is_core(name)}
    for op in program.operations:
        if op.name not in described:
            arguments = (v for region in op.regions for b in region.blocks for v in b.arguments)
            passed = (value for block in op.successors for value in block.arguments)
            if any(_tensors([*op.operands, *op.results, *arguments, *passed])):
                yield (op.id,)


def _places(program: Program) -> _Rows:
    lists = [op.results for op in program.operations if op.results]
    lists += (block.arguments for block in program.blocks)
    for chunk in program.chunks:
        for function, signature in chunk.signatures.items():
            lists += [signature.outcomes, signature.parameters][
                : 2 - bool(function.regions[0].blocks)
            ]
    return [
        (value.id, len(values) - count)
        for values in lists
        for count, value in enumerate(values, 1)
        if value.type and value.type.kind == "tensor"
    ]


def _extent(value: Value) -> str:
    stated = value.owner.attributes.get("value") if value.owner.name == "arith.constant" else None
    return (
        str(stated.integer) if stated and stated.kind == "integer" else f"{value.name}/{value.id}"
    )


def window_of(operation: Operation) -> str | None:
    """Names can repeat, so a value stands in the text with its id."""
    if not all(name in operation.attributes for name in WINDOW):
        return None
    lists = [operation.attributes[name].integers() for name in WINDOW]
    shaped = (v.type for v in (*operation.operands, *operation.results) if v.type)
    shapes = {each.shape for each in shaped if each.kind != "scalar"}
    # An offset that an operand gives must be 0 too, or the window would leave the tensor.
    is_unmoved = set(lists[0]) <= {0, DYNAMIC} and set(lists[2]) <= {1}
    if shapes == {tuple(map(str, lists[1]))} and is_unmoved:
        return WHOLE
    count = sum(numbers.count(DYNAMIC) for numbers in lists)
    values = map(_extent, operation.operands[len(operation.operands) - count :])
    texts = (", ".join(next(values, "") if n == DYNAMIC else str(n) for n in ns) for ns in lists)
    return " ".join(f"[{text}]" for text in texts)


def _windows(program: Program) -> _Rows:
    slices = (op for op in program.operations if WINDOW[0] in op.attributes)
    return ((op.id, text) for op in slices if (text := window_of(op)))


@lru_cache(maxsize=1024)
def _kind_of_map(text: str) -> tuple[str, str]:
    """Return the map without the names of its dimensions, if it only picks some, and its kind."""
    if (found := parse_map(text)) and not found.symbols:
        picks = found.picks()
        if None not in picks and len(set(picks)) == len(picks):
            kind = "permutation" if len(picks) == len(found.dimensions) else "projection"
            return f"({', '.join(f'd{pick}' for pick in picks)})", kind
    return text, "other"


def _indexing_maps(program: Program) -> _Rows:
    for op in program.operations:
        if maps := op.attributes.get("indexing_maps"):
            yield from ((op.id, n, *_kind_of_map(m.text)) for n, m in enumerate(maps.elements))


def _parameter_attributes(program: Program) -> _Rows:
    for chunk in program.chunks:
        for function, signature in chunk.signatures.items():
            body = function.regions[0].opening if function.form == "custom" else None
            end = body or function.end
            if not _KNOWN_ATTRIBUTE.search(program.source.text, function.start, end):
                continue
            stated = parameter_attributes(chunk.parser, function)
            for index, parameter in enumerate(signature.parameters):
                for name, attribute in stated.get(index, {}).items():
                    if _KNOWN_ATTRIBUTE.match(name):
                        text = (
                            attribute.strings[0] if attribute.kind == "string" else attribute.text
                        )
                        yield parameter.id, name, text


def _opaque(program: Program) -> _Rows:
    return ((op.id,) for op in program.operations if op.form == "opaque")


def tied_types(operation: Operation) -> list[tuple[Value, Value]]:
    """Return the pairs of tensors of which a user's format states only one type."""
    format = operation.format
    if format is None or is_core(operation.name):
        return []
    pairs: list[tuple[Value, Value]] = []
    for name, model in format.type_texts.items():
        if model in format.fields:
            pairs += zip(format.values(operation, name), cycle(format.values(operation, model)))
    return [pair for pair in pairs if len([*_tensors(pair)]) == 2]


def _tied(program: Program) -> _Rows:
    names = {name for name in {op.name for op in program.operations} if not is_core(name)}
    pairs = ((op, pair) for op in program.operations if op.name in names for pair in tied_types(op))
    return ((value.id,) for op, pair in pairs for value in pair if value.owner is op)


def _number(number: Number) -> int:
    return number if number is not None and abs(number) < -DYNAMIC else DYNAMIC


def _memref_layouts(program: Program) -> _Rows:
    return (
        (v.id, layout_text(v.type)) for v in program.values if v.type and v.type.kind == "memref"
    )


def _stated_layouts(program: Program) -> dict[str, BufferType]:
    rows = (*_memref_layouts(program), *_parameter_attributes(program))
    texts = filter(parse_layout, dict.fromkeys(str(row[-1]) for row in rows))
    return {text: with_layout(BufferType((), "i1"), text) for text in texts}


def _identity_layouts(program: Program) -> _Rows:
    return [("",), *((text,) for text, of in _stated_layouts(program).items() if not of.layout)]


def _layout_strides(program: Program) -> _Rows:
    types = dict.fromkeys(value.type for value in program.values)
    dense = {of.text: BufferType(of.shape, "") for of in types if of and of.kind == "tensor"}
    for text, of in (dense | _stated_layouts(program)).items():
        numbers = (strides.offset, *strides.steps) if (strides := of.strides) else ()
        yield from ((text, axis, _number(n)) for axis, n in enumerate(numbers, -1))


def _slice_axes(program: Program) -> _Rows:
    for op in program.operations:
        if op.results and WINDOW[0] in op.attributes and (of := op.results[0].type):
            lists = [op.attributes[name].integers() for name in WINDOW if name in op.attributes]
            if len(lists) == len(WINDOW):
                kept = kept_axes([*map(str, lists[1])], of.shape)
                for axis, (offset, _, stride) in enumerate(zip(*lists, strict=False)):
                    place = kept.index(axis) if axis in kept else -1
                    yield op.id, axis, _number(offset), _number(stride), place


def _reassociations(program: Program) -> _Rows:
    for op in program.operations:
        if groups := op.attributes.get("reassociation"):
            types = (value.type for value in (*op.operands, *op.results) if value.type)
            shape = max((of.shape for of in types if of.kind == "tensor"), key=len, default=())
            sizes, one = BufferType(shape, "").sizes, cast(Number, 1)
            for number, group in enumerate(groups.elements):
                axes = [axis for axis in group.integers() if 0 <= axis < len(shape)]
                for axis in axes:
                    inner = reduce(times, sizes[axis + 1 : axes[-1] + 1], one)
                    yield op.id, number, axis, _number(inner)


TENSOR_TABLES: dict[str, Callable[[Program], _Rows]] = {
    "tensor-operand": _operands,
    "leaf-operand": _leaf_operands,
    "tensor-place": _places,
    "distant-use": _distant_uses,
    "distant-definition": _distant_definitions,
    "next-use": _next_uses,
    "guest-of-tensors": _other_dialects,
    "window": _windows,
    "indexing-map": _indexing_maps,
    "parameter-attribute": _parameter_attributes,
    "opaque-syntax": _opaque,
    "tied-type": _tied,
    "dynamic-number": lambda program: [(DYNAMIC,)],
    "memref-layout": _memref_layouts,
    "identity-layout": _identity_layouts,
    "layout-stride": _layout_strides,
    "slice-axis": _slice_axes,
    "reassociation": _reassociations,
}
