"""Reads an operation in generic syntax, and sorts its operands into its format's fields."""

from eggcrate.frontend.diagnostics import InvalidIR, Unexpected, counted
from eggcrate.frontend.formats.directives import miscounted_types
from eggcrate.frontend.formats.fields import Field, split
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.operation_state import (
    Anchors,
    Mention,
    OperationState,
    Parser,
    Parts,
)
from eggcrate.frontend.ir.literals import Attribute, Type

SEGMENT_ATTRIBUTES = ("operandSegmentSizes", "operand_segment_sizes")


def read_generic(parser: Parser, format: Format | None, anchors: Anchors | None = None) -> Parts:
    """Read what follows the quoted name."""
    start = parser.start
    state = OperationState(anchors)
    operands = parser.enclosed("(", parser.value, ")")
    successors = parser.enclosed("[", parser.label, "]") if parser.token == "[" else []
    if parser.accept("<"):
        state.read_dictionary(parser)
        parser.expect(">")
    regions: list[Mention | None] = []
    if parser.token == "(":
        regions += parser.enclosed("(", parser.region, ")")
    if parser.token == "{":
        state.read_dictionary(parser)
    else:
        state.skip_dictionary(parser)
    parser.expect(":")
    type_start = parser.start
    stated = parser.type()
    if stated.kind != "function":
        raise InvalidIR(type_start, "expected a function type")
    if len(stated.inputs) != len(operands):
        raise miscounted_types(type_start, len(operands), len(stated.inputs))
    sizes = _operand_sizes(format, stated, state.attributes, start) if format else []
    if anchors:
        anchors.signature = type_start, parser.previous_end
    inputs: list[Type | None] = [*stated.inputs]
    return Parts(
        operands, inputs, sizes, [*stated.results], state.attributes, regions, successors, []
    )


def segment_sizes(attributes: dict[str, Attribute]) -> list[int] | None:
    for name in SEGMENT_ATTRIBUTES:
        if name in attributes:
            return attributes[name].integers()
    return None


def _operand_sizes(
    format: Format, signature: Type, attributes: dict[str, Attribute], start: int
) -> list[int]:
    fields, types = format.by_kind["operands"], signature.inputs
    stated = segment_sizes(attributes)
    is_ambiguous = sum(not field.is_single for field in fields) > 1
    if stated is None or not is_ambiguous:
        sizes = split(fields, len(types), _implied_sizes(format, signature))
        if sizes is None:
            raise InvalidIR(start, f"{counted(len(types), 'operand')} cannot be {_spelled(fields)}")
        return sizes
    # An older release may lack the last fields, as upstream lacks the queue.
    for names in (*format.older_operands, [field.name for field in fields[: len(stated)]]):
        if len(names) == len(stated):
            by_name = dict(zip(names, stated, strict=True))
            sizes = [by_name.get(field.name, 0) for field in fields]
            if sum(sizes) == len(types) and all(map(Field.allows, fields, sizes)):
                return sizes
    # A later release may have more fields.
    fault = Unexpected if sum(stated) == len(types) and len(stated) != len(fields) else InvalidIR
    raise fault(start, f"the segment sizes do not split the operands into {_spelled(fields)}")


def _implied_sizes(format: Format, signature: Type) -> dict[str, int]:
    """Without segment sizes, find the size of the last operand field from the types."""
    fields, types = format.by_kind["operands"], signature.inputs
    if not fields:
        return {}
    last = fields[-1]
    if "equal-segments" in format.traits:
        return {field.name: len(types) // len(fields) for field in fields[1:]}
    wanted = format.type_texts.get(last.name, "")
    if wanted == "results":
        return {last.name: len(signature.results)}
    if last.arity == "?" and wanted.startswith("!"):
        return {last.name: int(bool(types) and types[-1].text == wanted)}
    return {}


def _spelled(fields: tuple[Field, ...]) -> str:
    return f"({', '.join(field.name + field.arity for field in fields)})"
