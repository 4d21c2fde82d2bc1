"""Directives for the pieces of syntax that many operations share, written `name(arguments)`."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature

from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.formats.directives import Directive, miscounted_types
from eggcrate.frontend.formats.operation_state import Draft, Mention, Parser
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.literals import Attribute
from eggcrate.frontend.parser.attributes import starts_attribute, starts_type
from eggcrate.frontend.parser.lexer import is_string, is_value, is_word

Starts = Callable[[str], bool]
Read = Callable[..., None]

IDIOMS: dict[str, tuple[Starts, Read]] = {}


@dataclass(slots=True)
class Idiom(Directive):
    name: str
    arguments: tuple[str, ...]

    def starts(self, token: str) -> bool:
        if self.name in ("keyword", "enum") and self.arguments[1:]:
            return token.strip('"') in self.arguments[1:]
        return IDIOMS[self.name][0](token)

    def read(self, parser: Parser, draft: Draft) -> None:
        IDIOMS[self.name][1](parser, draft, *self.arguments)


def takes(name: str, count: int) -> bool:
    """Tell whether a directive can have so many arguments."""
    try:
        signature(IDIOMS[name][1]).bind(Parser, Draft, *range(count))
    except TypeError:
        return False
    return name != "enum" or count > 1


def _idiom(name: str, starts: Starts) -> Callable[[Read], Read]:
    def register(read: Read) -> Read:
        IDIOMS[name] = starts, read
        return read

    return register


def _begins(characters: str) -> Starts:
    return lambda token: bool(token) and token[0] in characters


_NUMBER = "-0123456789"
_NEVER = _begins("")


@_idiom("attribute", starts_attribute)
def _attribute(parser: Parser, draft: Draft, name: str) -> None:
    draft.attributes[name] = parser.attribute()


@_idiom("dictionary", _begins("{#"))
def _dictionary(parser: Parser, draft: Draft) -> None:
    """A dictionary that must be there, and may be an alias."""
    if parser.token.startswith("#"):
        draft.attributes.update(parser.attribute().entries)
    else:
        draft.read_dictionary(parser)


@_idiom("append", starts_attribute)
def _append_attribute(parser: Parser, draft: Draft, name: str) -> None:
    earlier = draft.attributes[name].elements if name in draft.attributes else ()
    elements = (*earlier, parser.attribute())
    draft.attributes[name] = Attribute("array", f"[{literals.joined(elements)}]", elements=elements)


@_idiom("flag", _NEVER)
def _flag(parser: Parser, draft: Draft, name: str) -> None:
    draft.attributes[name] = literals.UNIT


@_idiom("present", _NEVER)
def _present(parser: Parser, draft: Draft, result: str) -> None:
    draft.mentions[result] = [("", parser.start)]


@_idiom("keyword", lambda token: is_word(token) or is_string(token))
def _keyword(parser: Parser, draft: Draft, name: str, *choices: str) -> None:
    word = parser.token.strip('"')
    if not is_word(word) or (choices and word not in choices):
        raise parser.expected(f"one of {', '.join(choices)}" if choices else "a keyword")
    parser.advance()
    draft.attributes[name] = literals.string(word)


@_idiom("enum", lambda token: is_word(token) or is_string(token))
def _enum(parser: Parser, draft: Draft, name: str, *choices: str) -> None:
    _keyword(parser, draft, name, *choices)
    draft.attributes[name] = literals.integer(choices.index(draft.attributes[name].strings[0]))


@_idiom("visibility", lambda token: token in ("public", "private", "nested"))
def _visibility(parser: Parser, draft: Draft) -> None:
    draft.attributes["sym_visibility"] = literals.string(parser.advance())


@_idiom("integer", _begins(_NUMBER))
def _integer(parser: Parser, draft: Draft, name: str, of: str = "i64") -> None:
    draft.attributes[name] = literals.integer(parser.integer(), literals.scalar(of))


@_idiom("float", _begins(_NUMBER))
def _float(parser: Parser, draft: Draft, name: str) -> None:
    sign = "-" * parser.accept("-")
    if not parser.token[:1].isdigit():
        raise parser.expected("a number")
    draft.attributes[name] = Attribute("other", sign + parser.advance())


@_idiom("append-integer", _begins(_NUMBER))
def _append_integer(parser: Parser, draft: Draft, name: str) -> None:
    _append(draft, name, parser.integer())


def _append(draft: Draft, name: str, number: int) -> None:
    earlier = draft.attributes[name].elements if name in draft.attributes else ()
    text = f"{draft.attributes[name].text[:-1]}, {number}>" if earlier else f"array<i64: {number}>"
    draft.attributes[name] = Attribute("array", text, elements=(*earlier, literals.integer(number)))


@_idiom("string", is_string)
def _string(parser: Parser, draft: Draft, name: str) -> None:
    draft.attributes[name] = parser.string()


@_idiom("symbol-name", _begins("@"))
def _symbol_name(parser: Parser, draft: Draft) -> None:
    draft.attributes["sym_name"] = literals.string(parser.symbol().strings[0])


@_idiom("angled", _begins("<#"))
def _angled(parser: Parser, draft: Draft, name: str, prefix: str) -> None:
    """A dialect's attribute, with or without its prefix."""
    if parser.token == "<":
        draft.attributes[name] = Attribute("other", f"#{prefix}{parser.angled()}")
    elif parser.token.startswith("#"):
        draft.attributes[name] = parser.attribute()
    else:
        raise parser.expected("'<'")


@_idiom("short-type", _begins("<!"))
def _short_type(parser: Parser, draft: Draft, field: str, prefix: str) -> None:
    """A dialect's type, with or without its prefix."""
    is_short = parser.token == "<"
    stated = literals.Type("other", f"!{prefix}{parser.angled()}") if is_short else parser.type()
    draft.types.setdefault(field, []).append(stated)


@_idiom("result-types", starts_type)
def _result_types(parser: Parser, draft: Draft, field: str) -> None:
    draft.types[field] = parser.result_types()


@_idiom("mixed", _begins("%" + _NUMBER))
def _mixed(parser: Parser, draft: Draft, dynamic: str, static: str) -> None:
    """A list of values and integers, such as the offsets of a slice."""
    values = draft.mentions.setdefault(dynamic, [])

    def extent() -> int:
        if not is_value(parser.token):
            number = parser.integer()
            if parser.accept(":"):
                parser.type()
            return number
        values.append(parser.value())
        return literals.DYNAMIC

    empty = parser.token in ("]", ")")
    draft.attributes[static] = literals.integers([] if empty else parser.separated(extent))


@_idiom("branch", _begins("^"))
def _branch(parser: Parser, draft: Draft, successor: str, operands: str, sizes: str = "") -> None:
    draft.mentions.setdefault(successor, []).append(parser.label())
    values: list[Mention] = []
    if parser.accept("(") and not parser.accept(")"):
        values = parser.separated(parser.value)
        parser.expect(":")
        start = parser.start
        types = parser.separated(parser.type)
        parser.expect(")")
        if len(types) != len(values):
            raise miscounted_types(start, len(values), len(types))
        draft.mentions.setdefault(operands, []).extend(values)
        draft.types.setdefault(operands, []).extend(types)
    if sizes:
        _append(draft, sizes, len(values))


@_idiom("typed-arguments", _begins("("))
def _typed_arguments(parser: Parser, draft: Draft, field: str) -> None:
    """`(%a: f32 {attributes}, ...)`. A declaration leaves the names out."""
    names = draft.mentions.setdefault(field, [])
    types = draft.types.setdefault(field, [])

    def argument() -> None:
        start = parser.start
        if is_value(parser.token):
            names.append(parser.value())
            parser.expect(":")
        else:
            names.append(("", start))
        if bool(names[-1][0]) != bool(names[0][0]):
            raise ReadError(start, "either every argument has a name, or none has")
        types.append(parser.type())
        if parser.token == "{":
            parser.dictionary()
        parser.skip_location()

    parser.enclosed("(", argument, ")")


@_idiom("signature", _begins("("))
def _signature(parser: Parser, draft: Draft, field: str) -> None:
    def result() -> literals.Type:
        stated = parser.type()
        if parser.token == "{":
            parser.dictionary()
        return stated

    _typed_arguments(parser, draft, field)
    results = []
    if parser.accept("->"):
        results = parser.enclosed("(", result, ")") if parser.token == "(" else [parser.type()]
    stated = literals.function(draft.types[field], results)
    draft.attributes["function_type"] = literals.of_type(stated)


@_idiom("braced-text", _begins("{"))
def _braced_text(parser: Parser, draft: Draft, name: str) -> None:
    """Braces that hold neither a dictionary nor a region."""
    _, start = parser.region()
    text = parser.normalised(parser.text[start : parser.previous_end])
    draft.attributes[name] = Attribute("other", text)


@_idiom("affine", _begins("[("))
def _affine(parser: Parser, draft: Draft, operands: str, name: str) -> None:
    """Affine expressions over values, in brackets. Dimensions come before symbols."""
    dimensions: dict[str, Mention] = {}
    symbols: dict[str, Mention] = {}

    def variable(known: dict[str, Mention], letter: str) -> str:
        mention = parser.value()
        known.setdefault(mention[0], mention)
        return f"{letter}{list(known).index(mention[0])}"

    if parser.token not in ("[", "("):
        raise parser.expected("'['")
    parser.advance()
    pieces, depth = [], 0
    while depth or parser.token not in ("]", ")"):
        if is_value(parser.token):
            pieces.append(variable(dimensions, "d"))
        elif parser.accept("symbol"):
            pieces += parser.enclosed("(", lambda: variable(symbols, "s"), ")")
        elif parser.token.isdigit() or parser.token in _AFFINE_OPERATORS:
            depth += (parser.token == "(") - (parser.token == ")")
            pieces.append(parser.advance())
        else:
            raise parser.expected("an affine expression")
    parser.advance()
    draft.mentions.setdefault(operands, []).extend([*dimensions.values(), *symbols.values()])
    draft.attributes[name] = _affine_map(parser, len(dimensions), len(symbols), " ".join(pieces))


_AFFINE_OPERATORS = {*"+-*,()", "floordiv", "ceildiv", "mod", "min", "max"}


@_idiom("bare-map", _begins("("))
def _bare_map(parser: Parser, draft: Draft, name: str) -> None:
    """An affine map without `affine_map<...>` around it."""
    start = parser.start
    parser.skip_parentheses()
    parser.expect("->")
    parser.skip_parentheses()
    body = parser.normalised(parser.text[start : parser.previous_end])
    draft.attributes[name] = Attribute("layout", f"affine_map<{body}>")


@_idiom("affine-bound", _begins("%" + _NUMBER))
def _affine_bound(parser: Parser, draft: Draft, operands: str, name: str) -> None:
    """A loop bound in its short form: one value or one integer."""
    if is_value(parser.token):
        draft.mentions[operands] = [parser.value()]
        draft.attributes[name] = _affine_map(parser, 0, 1, "s0")
    else:
        draft.attributes[name] = _affine_map(parser, 0, 0, str(parser.integer()))


def _affine_map(parser: Parser, dimensions: int, symbols: int, results: str) -> Attribute:
    inputs = f"({', '.join(f'd{n}' for n in range(dimensions))})"
    if symbols:
        inputs += f"[{', '.join(f's{n}' for n in range(symbols))}]"
    return Attribute("layout", "affine_map" + parser.normalised(f"<{inputs} -> ({results})>"))
