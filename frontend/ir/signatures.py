"""Finds the types in the text of a function's signature, with their places and attributes."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from eggcrate.frontend.formats.operation_state import Parser
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.lexer import is_value

ALIGN = "llvm.align"
ATTRIBUTION_ATTRIBUTES = "workgroup_attrib_attrs"


class Place(NamedTuple):
    start: int
    end: int
    type: Type
    attributes: Mapping[str, Attribute]


def signature_places(parser: Parser, function: Operation) -> tuple[list[Place], list[Place]]:
    """Return the parameters and the results of a function in custom syntax."""
    parser.seek(function.name_start)

    def place(is_enclosed: bool = True) -> Place:
        if is_value(parser.token):
            parser.advance()
            parser.expect(":")
        start, stated = parser.start, parser.type()
        end = parser.previous_end
        attributes = parser.dictionary() if is_enclosed and parser.token == "{" else {}
        parser.skip_location()
        return Place(start, end, stated, attributes)

    while parser.token != "(":
        parser.advance()
    listed = parser.enclosed("(", lambda: None if parser.skip_ellipsis() else place(), ")")
    parameters = [each for each in listed if each]
    if not parser.accept("->"):
        return parameters, []
    return parameters, parser.enclosed("(", place, ")") if parser.token == "(" else [place(False)]


def argument_place(parser: Parser, argument: Value) -> Place:
    """Read `%name: type {attributes}`. The place ends after the attributes."""
    parser.seek(argument.offset)
    parser.advance()
    parser.expect(":")
    start, stated = parser.start, parser.type()
    attributes = parser.dictionary() if parser.token == "{" else {}
    return Place(start, parser.previous_end, stated, attributes)


def attribution_alignments(
    parser: Parser, function: Operation, parameters: int
) -> Iterator[tuple[Value, int]]:
    """Yield what is stated for the arguments that a function's body has after its parameters."""
    blocks = function.regions[0].blocks
    attributions = blocks[0].arguments[parameters:] if blocks else []
    if function.form == "custom":
        listed = [argument_place(parser, value).attributes for value in attributions]
    else:
        stated = function.attributes.get(ATTRIBUTION_ATTRIBUTES)
        listed = [each.entries for each in stated.elements] if stated else []
    for value, attributes in zip(attributions, listed, strict=False):
        if (found := attributes.get(ALIGN)) and found.kind == "integer":
            yield value, found.signed


def parameter_attributes(parser: Parser, function: Operation) -> dict[int, Mapping[str, Attribute]]:
    if function.form == "custom":
        return dict(enumerate(each.attributes for each in signature_places(parser, function)[0]))
    listed = function.attributes.get("arg_attrs")
    return dict(enumerate(each.entries for each in listed.elements)) if listed else {}
