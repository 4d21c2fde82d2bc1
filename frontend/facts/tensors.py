"""The structure that bufferization reads. rules/schema/bufferization.egg documents each table."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, reduce
from itertools import cycle
from operator import attrgetter
from typing import cast

from eggcrate.frontend.formats.registry import is_core
from eggcrate.frontend.ir.affine import Number, parse_layout, parse_map
from eggcrate.frontend.ir.core import Block, Operation, Program, Value
from eggcrate.frontend.ir.layouts import BufferType, kept_axes, layout_text, times, with_layout
from eggcrate.frontend.ir.literals import DYNAMIC, Attribute, Type
from eggcrate.frontend.ir.signatures import parameter_attributes

_Rows = Iterable[tuple[int | str, ...]]
# The built-in rules say what each operation with a format in these dialects does with its tensors.
_TENSOR_DIALECTS = ("arith.", "bufferization.", "linalg.", "math.", "scf.", "tensor.")
_KNOWN_ATTRIBUTE = re.compile(r"bufferization\.|llvm\.noalias")
WHOLE = "same"
WINDOW = ("static_offsets", "static_sizes", "static_strides")
_WINDOW_NAMES = set(WINDOW)


def _is_tensor(value: Value) -> bool:
    return bool(value.type and value.type.kind == "tensor")


class Tensors:
    """The lists that several tables are made from. Each walk of a large program takes its time."""

    def __init__(self, program: Program) -> None:
        self.program = program

    @cached_property
    def names(self) -> set[str]:
        return {op.name for op in self.program.operations}

    @cached_property
    def attributed(self) -> list[Operation]:
        return [op for op in self.program.operations if op.attributes]

    @cached_property
    def uses(self) -> list[tuple[Operation, int, Value]]:
        return [
            (op, index, value)
            for op in self.program.operations
            for index, value in enumerate(op.operands)
            if value.type and value.type.kind == "tensor"
        ]

    @cached_property
    def distant(self) -> list[tuple[Operation, int, Value]]:
        """Most tensors go straight to the next operation, and nothing happens to them meanwhile."""
        return [
            (op, n, v) for op, n, v in self.uses if v.block is not op.block or v.point != op.entry
        ]

    @cached_property
    def types(self) -> list[Type]:
        return [*filter(None, dict.fromkeys(map(attrgetter("type"), self.program.values)))]

    @cached_property
    def stated_layouts(self) -> dict[str, BufferType]:
        texts = [layout_text(of) for of in self.types if of.kind == "memref"]
        texts += (str(row[-1]) for row in _parameter_attributes(self))
        layouts = filter(parse_layout, dict.fromkeys(texts))
        return {text: with_layout(BufferType((), "i1"), text) for text in layouts}

    @cached_property
    def slices(self) -> list[Operation]:
        return [op for op in self.attributed if op.attributes.keys() >= _WINDOW_NAMES]


def _operands(tensors: Tensors) -> _Rows:
    return [(op.id, n, value.id, len(op.operands) - n - 1) for op, n, value in tensors.uses]


def _leaf_operands(tensors: Tensors) -> _Rows:
    return [(op.id, v.id) for op, _, v in tensors.uses if v.is_result and not v.owner.operands]


def _distant_uses(tensors: Tensors) -> _Rows:
    return [(op.id, n, v.id, op.block.id, op.entry) for op, n, v in tensors.distant if op.block]


def _distant_definitions(tensors: Tensors) -> _Rows:
    values = {value: None for _, _, value in tensors.distant}
    return [(value.id, value.block.id, value.point) for value in values if value.block]


def _next_uses(tensors: Tensors) -> _Rows:
    users: dict[tuple[Block | None, Value], Operation] = {}
    for op, _, value in tensors.uses:
        if (last := users.setdefault((op.block, value), op)) is not op:
            yield last.id, value.id, op.id
            users[op.block, value] = op


def _other_dialects(tensors: Tensors) -> _Rows:
    described = {
        name for name in tensors.names if name.startswith(_TENSOR_DIALECTS) and is_core(name)
    }
    for op in tensors.program.operations:
        if op.name not in described:
            values = [*op.operands, *op.results]
            if op.regions or op.successors:
                blocks = [block for region in op.regions for block in region.blocks]
                values += (v for block in (*blocks, *op.successors) for v in block.arguments)
            if any(map(_is_tensor, values)):
                yield (op.id,)


def _places(tensors: Tensors) -> _Rows:
    program = tensors.program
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


def _windows(tensors: Tensors) -> _Rows:
    """Names can repeat, so a value stands in the text with its id."""
    for op in tensors.slices:
        types = [value.type for value in (*op.operands, *op.results)]
        first, *rest = _window(*(op.attributes[name] for name in WINDOW), *types)
        if rest:
            extents = map(_extent, op.operands[len(op.operands) - len(rest) :])
            first += "".join(next(extents, "") + text for text in rest)
        yield op.id, first


@lru_cache(maxsize=1024)
def _window(
    offsets: Attribute, sizes: Attribute, strides: Attribute, *types: Type | None
) -> list[str]:
    """Return the texts around the numbers that operands give."""
    lists = [offsets.integers(), sizes.integers(), strides.integers()]
    shapes = {each.shape for each in types if each and each.kind != "scalar"}
    # An offset that an operand gives must be 0 too, or the window would leave the tensor.
    is_unmoved = set(lists[0]) <= {0, DYNAMIC} and set(lists[2]) <= {1}
    if shapes == {tuple(map(str, lists[1]))} and is_unmoved:
        return [WHOLE]
    texts = (", ".join("?" if n == DYNAMIC else str(n) for n in numbers) for numbers in lists)
    return " ".join(f"[{text}]" for text in texts).split("?")


@lru_cache(maxsize=1024)
def _kind_of_map(text: str) -> tuple[str, str]:
    """Return the map without the names of its dimensions, if it only picks some, and its kind."""
    if (found := parse_map(text)) and not found.symbols:
        picks = found.picks()
        if None not in picks and len(set(picks)) == len(picks):
            kind = "permutation" if len(picks) == len(found.dimensions) else "projection"
            return f"({', '.join(f'd{pick}' for pick in picks)})", kind
    return text, "other"


def _indexing_maps(tensors: Tensors) -> _Rows:
    return [
        (op.id, index, *_kind_of_map(each.text))
        for op in tensors.attributed
        if (maps := op.attributes.get("indexing_maps"))
        for index, each in enumerate(maps.elements)
    ]


def _parameter_attributes(tensors: Tensors) -> _Rows:
    program = tensors.program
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


def _opaque(tensors: Tensors) -> _Rows:
    return ((op.id,) for op in tensors.program.operations if op.form == "opaque")


def tied_types(operation: Operation) -> list[tuple[Value, Value]]:
    """Return the pairs of tensors of which a user's format states only one type."""
    format = operation.format
    if format is None or is_core(operation.name):
        return []
    pairs: list[tuple[Value, Value]] = []
    for name, model in format.type_texts.items():
        if model in format.fields:
            pairs += zip(format.values(operation, name), cycle(format.values(operation, model)))
    return [pair for pair in pairs if all(map(_is_tensor, pair))]


def _tied(tensors: Tensors) -> _Rows:
    names = {name for name in tensors.names if not is_core(name)}
    operations = tensors.program.operations if names else ()
    pairs = ((op, pair) for op in operations if op.name in names for pair in tied_types(op))
    return ((value.id,) for op, pair in pairs for value in pair if value.owner is op)


def _number(number: Number) -> int:
    return number if number is not None and abs(number) < -DYNAMIC else DYNAMIC


def _memref_layouts(tensors: Tensors) -> _Rows:
    texts = {of: layout_text(of) for of in tensors.types if of.kind == "memref"}
    values = tensors.program.values if texts else ()
    return [(value.id, texts[value.type]) for value in values if value.type in texts]


def _identity_layouts(tensors: Tensors) -> _Rows:
    return [("",), *((text,) for text, of in tensors.stated_layouts.items() if not of.layout)]


def _layout_strides(tensors: Tensors) -> _Rows:
    dense = {of.text: BufferType(of.shape, "") for of in tensors.types if of.kind == "tensor"}
    for text, of in (dense | tensors.stated_layouts).items():
        numbers = (strides.offset, *strides.steps) if (strides := of.strides) else ()
        yield from ((text, axis, _number(n)) for axis, n in enumerate(numbers, -1))


def _slice_axes(tensors: Tensors) -> _Rows:
    for op in tensors.slices:
        if op.results and (of := op.results[0].type):
            for axis in _axes(*(op.attributes[name] for name in WINDOW), of):
                yield op.id, *axis


@lru_cache(maxsize=1024)
def _axes(
    offsets: Attribute, sizes: Attribute, strides: Attribute, of: Type
) -> list[tuple[int, ...]]:
    kept = kept_axes([*map(str, sizes.integers())], of.shape)
    numbers = zip(offsets.integers(), sizes.integers(), strides.integers(), strict=False)
    return [
        (axis, _number(offset), _number(stride), kept.index(axis) if axis in kept else -1)
        for axis, (offset, _, stride) in enumerate(numbers)
    ]


def _reassociations(tensors: Tensors) -> _Rows:
    for op in tensors.attributed:
        if groups := op.attributes.get("reassociation"):
            types = (value.type for value in (*op.operands, *op.results) if value.type)
            shape = max((of.shape for of in types if of.kind == "tensor"), key=len, default=())
            sizes, one = BufferType(shape, "").sizes, cast(Number, 1)
            for number, group in enumerate(groups.elements):
                axes = [axis for axis in group.integers() if 0 <= axis < len(shape)]
                for axis in axes:
                    inner = reduce(times, sizes[axis + 1 : axes[-1] + 1], one)
                    yield op.id, number, axis, _number(inner)


TENSOR_TABLES: dict[str, Callable[[Tensors], _Rows]] = {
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
    "dynamic-number": lambda tensors: [(DYNAMIC,)],
    "memref-layout": _memref_layouts,
    "identity-layout": _identity_layouts,
    "layout-stride": _layout_strides,
    "slice-axis": _slice_axes,
    "reassociation": _reassociations,
}
