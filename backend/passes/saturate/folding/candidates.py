"""Finds the operations of a scope that depend only on constants, without looking at any data."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from eggcrate.backend.passes.saturate.constants import element_of
from eggcrate.backend.passes.saturate.folding.blobs import Resources, blob_name
from eggcrate.backend.passes.saturate.numbers import width_of
from eggcrate.frontend.facts.tensors import WINDOW
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.flags import split_flags
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES

# The attributes that a primitive knows. Any other might change what the operation means.
_ATTRIBUTES = {
    "constant": ("value",),
    "poison": ("value",),
    "compare": ("predicate",),
    "convert": ("roundingmode",),
    "reshape": ("reassociation", "static_output_shape"),
    "transpose": ("permutation",),
    "broadcast": ("dimensions",),
    "extract": ("static_position",),
    "insert": ("static_position",),
    "extract-slice": (*WINDOW, "offsets", "sizes", "strides"),
    "insert-slice": (*WINDOW, "offsets", "strides"),
    "concat": ("dim",),
    "shuffle": ("mask",),
    "pack": ("inner_dims_pos", "outer_dims_perm", "static_inner_tiles"),
    "loops": ("indexing_maps", "iterator_types", "dimensions", "payload", "doc"),
    "pad": ("static_low", "static_high"),
    "index": ("dim",),
    "affine": ("map",),
    "assert": ("msg",),
}
_WITH_BODY = ("loops", "generate", "pad")
_ONLY_IN_BODY = ("index", "assert")
# These move elements, and make a splat of a splat. The next ones do not.
_VIEWS = ("reshape", "transpose", "broadcast", "extract", "extract-slice")
_JOINS = ("insert", "insert-slice", "from-elements", "concat", "shuffle", "pack", "pad")
_MAY_DROP_POISON = (*_JOINS, *_WITH_BODY, "select", "affine")

# The bytes by which the constants may grow for each operation that goes.
_CREDIT_OF_ARITHMETIC, _CREDIT_OF_MOVE = 1024, 128
# An intermediate result may have so many elements more than the data that it is made of.
_MOST_EXTRA_ELEMENTS = 1 << 22
_LONGEST_TRUTH_VALUE = len("false, ")


@dataclass(eq=False)
class Candidate:
    operation: Operation
    # The values whose elements it needs: some of its operands, and what its body uses.
    inputs: Sequence[Value]
    # By how many bytes the constants may grow if it goes.
    credit: int
    is_splat: bool
    # The elements of the largest constant that it is made of.
    origin: int

    def size(self, value: Value) -> int:
        """Return the bytes of a result as a constant. Truth values are spelled out."""
        assert value.type
        width = width_of(element_of(value.type), 64)
        each = _LONGEST_TRUTH_VALUE // 2 if width == 1 else -(-width // 8)
        return each * (1 if self.is_splat else count_of(value))


def count_of(value: Value) -> int:
    return math.prod(map(int, value.type.shape)) if value.type else 0


def body_of(operation: Operation) -> Sequence[Operation]:
    """Leave out the terminator."""
    return [*operation.children()][:-1]


def read_operands(operation: Operation, primitive: str) -> list[Value]:
    """Leave out those that only give a shape, such as a destination that is overwritten."""
    operands = operation.operands
    if primitive == "loops":
        used = {value for each in operation.children() for value in each.operands}
        pairs = zip(operands, operation.regions[0].blocks[0].arguments, strict=False)
        return [operand for operand, element in pairs if element in used]
    if primitive == "pack":
        return [operands[0], *operands[2:]]
    if primitive == "reshape":
        return operands[:1]
    return operands[:-1] if has_trait(operation, "destination") else operands


class Finder:
    def __init__(
        self, primitives: Mapping[str, str], index_width: int, resources: Resources, text: str
    ) -> None:
        self._primitives, self._index_width = primitives, index_width
        self._resources, self._text = resources, text
        self.constants: dict[Value, Candidate] = {}
        # Each comes after those that it needs.
        self.computed: dict[Value, Candidate] = {}
        # For each value that is all poison, the operation that first made it.
        self.poisoned: dict[Value, Operation] = {}

    def visit(self, operations: Iterable[Operation]) -> None:
        inside: set[Operation] = set()
        for operation in operations:
            primitive = self._primitives.get(operation.name)
            if not (primitive and operation.results) or operation in inside:
                continue
            if primitive == "constant":
                self._add_constant(operation)
            elif primitive == "poison" or not self.poisoned.keys().isdisjoint(operation.operands):
                self._add_poison(operation, primitive)
            elif primitive not in _ONLY_IN_BODY and (
                found := self._candidate(operation, primitive)
            ):
                self.computed |= dict.fromkeys(operation.results, found)
                inside.update(operation.children())

    def freed(self, constant: Value) -> int:
        """Return the bytes that leave the file with a constant: none if another use holds them."""
        operation, found = constant.owner, self.constants[constant]
        if name := blob_name(operation.attributes["value"].text):
            return found.size(constant) * (self._resources.uses[name] == 1)
        is_spelled_here = self._text.find("dense<", operation.name_start, operation.end) >= 0
        return found.size(constant) * is_spelled_here

    def _add_constant(self, operation: Operation) -> None:
        if self._is_known(operation) and "value" in operation.attributes:
            value, text = operation.results[0], operation.attributes["value"].text
            name = blob_name(text)
            if name is None or name in self._resources.entries:
                is_splat = not (name or text.startswith(("dense<[", 'dense<"', "dense<elided")))
                origin = 1 if is_splat else count_of(value)
                self.constants[value] = Candidate(operation, (), 0, is_splat, origin)

    def _add_poison(self, operation: Operation, primitive: str) -> None:
        if primitive not in _MAY_DROP_POISON and self._is_known(operation):
            sources = (self.poisoned.get(each) for each in read_operands(operation, primitive))
            if source := operation if primitive == "poison" else next(filter(None, sources), None):
                self.poisoned |= dict.fromkeys(operation.results, source)

    def _is_static(self, value: Value) -> bool:
        of = value.type
        return bool(
            of
            and of.kind in ("scalar", "tensor", "vector")
            and not of.placement
            and all(size.isdigit() and size != "0" for size in of.shape)
            and 0 < width_of(element_of(of), self._index_width) <= 64
        )

    def _is_known(self, operation: Operation) -> bool:
        primitive = self._primitives.get(operation.name)
        if primitive is None or operation.form == "opaque" or operation.successors:
            return False
        blocks = [len(region.blocks) for region in operation.regions]
        _, attributes = split_flags(operation.attributes)
        # The attributes of the operation in a short body are not read.
        payload = attributes.get("payload")
        return (
            blocks == [1] * (primitive in _WITH_BODY)
            and attributes.keys() <= {*_ATTRIBUTES.get(primitive, ()), *SEGMENT_ATTRIBUTES}
            and not (payload and re.search(r"\w\s*[{<]", payload.text))
            and all(map(self._is_static, (*operation.operands, *operation.results)))
        )

    def _candidate(self, operation: Operation, primitive: str) -> Candidate | None:
        if primitive == "loops" and not operation.has_body:
            return None
        captured = (
            value
            for each in operation.children()
            for value in each.operands
            if value.block and value.block.region.owner is not operation
        )
        inputs = [*dict.fromkeys((*read_operands(operation, primitive), *captured))]
        sources = [*filter(None, (self.constants.get(v) or self.computed.get(v) for v in inputs))]
        if len(sources) < len(inputs) or not self._is_known(operation):
            return None
        body = body_of(operation)
        if not all(self._is_known(each) and _is_scalar(each) for each in body):
            return None
        inner = [self._primitives[each.name] for each in body]
        is_splat = (
            all(each.is_splat for each in sources)
            and primitive not in (*_JOINS, "generate")
            and "index" not in inner
            # In a program, a splat takes as much memory as any tensor. A fill takes none for good.
            and (_kinds(operation.results) != {"tensor"} or "tensor" in _kinds(inputs))
        )
        origin = sum(each.origin for each in sources) if primitive in _JOINS else 0
        origin = max([origin, *(each.origin for each in sources)])
        count = max(map(count_of, operation.results))
        if not is_splat and count > 2 * origin + _MOST_EXTRA_ELEMENTS:
            return None
        credit = _CREDIT_OF_ARITHMETIC * sum(each != "constant" for each in inner)
        if primitive in (*_VIEWS, *_JOINS, *_WITH_BODY):
            repeats = primitive not in _JOINS and count > max(map(count_of, inputs), default=0)
            is_tensor = _kinds(operation.results) == {"tensor"}
            credit += 1 if repeats and is_tensor and not is_splat else _CREDIT_OF_MOVE
        else:
            credit += _CREDIT_OF_ARITHMETIC
        return Candidate(operation, inputs, credit, is_splat, origin)


def _kinds(values: Iterable[Value]) -> set[str]:
    return {value.type.kind for value in values if value.type}


def _is_scalar(operation: Operation) -> bool:
    return not operation.regions and _kinds(operation.results) <= {"scalar"}
