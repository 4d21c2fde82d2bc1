"""Reads an operation in custom syntax, by its format."""

from collections.abc import Sequence

from eggcrate.frontend.diagnostics import InvalidIR, ReadError
from eggcrate.frontend.formats.directives import Series, miscounted_types
from eggcrate.frontend.formats.fields import Field
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.operation_state import (
    Anchors,
    Mention,
    OperationState,
    Parser,
    Parts,
)
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.parser.lexer import is_string, is_value, is_word


def read_custom(parser: Parser, format: Format, anchors: Anchors | None = None) -> Parts:
    """Read what follows the name. If no spelling fits, the one that got furthest is blamed."""
    start = parser.previous_end
    failure: ReadError | None = None
    for syntax in format.syntaxes:
        try:
            return _assemble(_read_state(parser, syntax, anchors), format, start)
        except ReadError as error:
            if failure is None or error.offset > failure.offset:
                failure = error
            parser.seek(start)
            if anchors:
                anchors.dictionaries.clear()
                anchors.directives.clear()
    assert failure
    raise failure


def _read_state(parser: Parser, syntax: Series, anchors: Anchors | None) -> OperationState:
    state, name_end = OperationState(anchors), parser.previous_end
    for directive in syntax.items:
        start = parser.previous_end
        directive.read(parser, state)
        if anchors:
            anchors.directives.append((directive, start, parser.previous_end))
    if parser.start not in parser.starts and not _may_follow(parser, name_end):
        error = parser.expected("the end of the operation")
        is_apart = "\n" in parser.text[parser.previous_end : parser.start]
        # What stands on a line of its own, and begins no clause, is no part of the operation.
        if is_apart and not is_word(parser.token) and parser.token[:1] not in ":{([<-,":
            raise ReadError(error.offset, error.message)
        raise error
    return state


def _may_follow(parser: Parser, name_end: int) -> bool:
    token = parser.token
    if is_word(token):
        if "." in token or token in ("loc", "return", "call", "module"):
            return True
        # A line that is indented further goes on with the operation.
        indentations = parser.indentation(parser.start), parser.indentation(name_end)
        return parser.starts_line and indentations[0] <= indentations[1]
    if is_string(token):
        return parser.peek() == "("
    if token[:1] in ("#", "!"):
        return parser.peek() == "="
    return token in ("", "}", "{-#") or is_value(token) or token[0] == "^"


def _assemble(state: OperationState, format: Format, start: int) -> Parts:
    mentions, types = state.mentions, state.types
    for field, rule in format.type_rules:
        if field.name not in types:
            inferred = list(rule(state))
            # One type serves a whole list of values, and an optional result must be announced.
            if len(inferred) == 1 and _is_mentioned(field, format):
                inferred *= len(mentions.get(field.name, ()))
            types[field.name] = inferred

    operands: list[Mention] = []
    operand_types: list[Type | None] = []
    sizes = []
    for field in format.by_kind["operands"]:
        names = mentions.get(field.name, ())
        if not field.allows(len(names)):
            raise InvalidIR(start, f"wrong number of values for '{field.name}'")
        sizes.append(len(names))
        operand_types += _types_of(names, types.get(field.name), start)
        operands += names

    result_types: list[Type | None] = []
    for field in format.by_kind["results"]:
        stated = types.get(field.name, ())
        if not stated and field.is_single:
            if not _is_unknown(field, format):
                raise InvalidIR(start, "the type of the result does not follow from those given")
            result_types.append(None)
        elif not field.allows(len(stated)):
            raise InvalidIR(start, f"wrong number of types for '{field.name}'")
        result_types += stated

    regions: list[Mention | None] = []
    arguments: list[tuple[Mention, Type | None]] = []
    for field in format.by_kind["regions"]:
        regions += mentions.get(field.name) or [None] * field.is_single
    for field in format.by_kind["arguments"]:
        names = mentions.get(field.name, ())
        if names:
            arguments += zip(names, _types_of(names, types.get(field.name), start), strict=True)
    successors = [m for f in format.by_kind["successors"] for m in mentions.get(f.name, ())]
    return Parts(
        operands,
        operand_types,
        sizes,
        result_types,
        state.attributes,
        regions,
        successors,
        arguments,
    )


def _is_unknown(field: Field, format: Format) -> bool:
    return format.type_texts.get(field.name) == "unknown"


def _is_mentioned(field: Field, format: Format) -> bool:
    """Tell whether the text, and not the field's type rule, says how many values it has."""
    if field.kind == "results":
        return field.arity == "?" and "(" not in format.type_texts[field.name]
    model = format.fields.get(format.type_texts[field.name])
    return not field.is_single and not (model and model.arity == "*")


def _types_of(
    names: Sequence[Mention], types: list[Type] | None, start: int
) -> Sequence[Type | None]:
    if not types:
        return [None] * len(names)
    if len(types) != len(names):
        raise miscounted_types(names[0][1] if names else start, len(names), len(types))
    return types
