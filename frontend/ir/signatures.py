"""Finds the types in the text of a function's signature, with their places and attributes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from eggcrate.frontend.formats.operation_state import Anchors, Parser
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation, Program
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.generic import read_generic
from eggcrate.frontend.parser.lexer import is_value
from eggcrate.frontend.source import Splice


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
    parameters = parser.enclosed("(", place, ")")
    if not parser.accept("->"):
        return parameters, []
    return parameters, parser.enclosed("(", place, ")") if parser.token == "(" else [place(False)]


def parameter_attributes(parser: Parser, function: Operation) -> dict[int, Mapping[str, Attribute]]:
    if function.form == "custom":
        return dict(enumerate(each.attributes for each in signature_places(parser, function)[0]))
    listed = function.attributes.get("arg_attrs")
    return dict(enumerate(each.entries for each in listed.elements)) if listed else {}


def signature_splices(
    program: Program, function: Operation, parameters: Sequence[Type], results: Sequence[Type]
) -> list[Splice]:
    """Give a function these types. Those that it has already keep their spelling."""
    if function.form == "custom":
        places = (
            each
            for side in signature_places(program.parser_at(function), function)
            for each in side
        )
        pairs = zip(places, (*parameters, *results), strict=True)
        return [(old.start, old.end, new.text) for old, new in pairs if old.type.text != new.text]
    parser, anchors = program.parser_at(function), Anchors()
    parser.advance()
    read_generic(parser, function.format, anchors)
    stated = {"function_type": literals.function(parameters, results).text}
    from eggcrate.frontend.rewriter.header import _attribute_splices

    return list(_attribute_splices(parser.text, stated, anchors.dictionaries))
