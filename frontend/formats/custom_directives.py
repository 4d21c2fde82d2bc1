"""The custom directives, written `name(arguments)`: syntax that many operations share."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from inspect import signature
from typing import NamedTuple

from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.formats.directives import Directive, miscounted_types
from eggcrate.frontend.formats.operation_state import Mention, OperationState, Parser
from eggcrate.frontend.formats.printing import DICTIONARY, Printer, Unprintable
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.literals import Attribute
from eggcrate.frontend.parser.attributes import starts_attribute, starts_type
from eggcrate.frontend.parser.lexer import is_string, is_value, is_word

Starts = Callable[[str], bool]
# Both also get the directive's arguments. Printing gives the items of a list.
Read = Callable[..., None]
Print = Callable[..., list[str]]


class _Definition(NamedTuple):
    starts: Starts
    read: Read
    # Without it, an operation is printed in another spelling, or in generic form.
    print: Print | None


CUSTOM_DIRECTIVES: dict[str, _Definition] = {}


@dataclass(slots=True)
class CustomDirective(Directive):
    name: str
    arguments: tuple[str, ...]

    def starts(self, token: str) -> bool:
        if self.name in ("keyword", "enum") and self.arguments[1:]:
            return token.strip('"') in self.arguments[1:]
        return CUSTOM_DIRECTIVES[self.name].starts(token)

    def read(self, parser: Parser, state: OperationState) -> None:
        CUSTOM_DIRECTIVES[self.name].read(parser, state, *self.arguments)

    def print(self, printer: Printer) -> None:
        if (print_items := CUSTOM_DIRECTIVES[self.name].print) is None:
            raise Unprintable
        printer.emit(print_items(printer, *self.arguments))

    def fields(self) -> Iterable[str]:
        if self.name in ("affine", "affine-bound", "applied-map"):
            return self.arguments[1:]
        is_field = self.name in ("flag", "present", "result-types", "short-type")
        return self.arguments[:is_field]


def takes(name: str, count: int) -> bool:
    """Tell whether a directive can have so many arguments."""
    try:
        signature(CUSTOM_DIRECTIVES[name].read).bind(Parser, OperationState, *range(count))
    except TypeError:
        return False
    return name != "enum" or count > 1


def _directive(name: str, starts: Starts, print: Print | None = None) -> Callable[[Read], Read]:
    def register(read: Read) -> Read:
        CUSTOM_DIRECTIVES[name] = _Definition(starts, read, print)
        return read

    return register


def _prints(spell: Callable[..., str], is_required: bool = False) -> Print:
    """Print the attribute that the first argument names. `spell` gets the other arguments too."""

    def print_attribute(printer: Printer, name: str, *rest: str) -> list[str]:
        if name not in printer.attributes:
            raise Unprintable(name) if is_required else Unprintable
        return [spell(printer.attributes.pop(name), *rest)]

    return print_attribute


def _print_types(printer: Printer, field: str, *_: str) -> list[str]:
    if not (types := printer.types.pop(field, None)):
        raise Unprintable
    return [types[0].text if len(types) == 1 else f"({literals.joined(types)})"]


def _source_text(attribute: Attribute) -> str:
    return literals.as_source(attribute.text)


def _bracketed(attribute: Attribute) -> str:
    """Custom syntax has `[1, 0]` where the generic form may have `array<i64: 1, 0>`."""
    items = [_bracketed(each).removesuffix(" : i64") for each in attribute.elements]
    is_list = attribute.kind == "array" and attribute.text.startswith(("[", "array<i64"))
    is_numbers = is_list and not "".join(items).strip("-0123456789[], ")
    return f"[{', '.join(items)}]" if is_numbers else _source_text(attribute)


def _choice(attribute: Attribute, *choices: str) -> str:
    if not 0 <= attribute.integer < len(choices):
        raise Unprintable
    return choices[attribute.integer]


def _begins(characters: str) -> Starts:
    return lambda token: bool(token) and token[0] in characters


def _is_keyword(token: str) -> bool:
    return is_word(token) or is_string(token)


_NUMBER = "-0123456789"
_NEVER = _begins("")


@_directive("attribute", starts_attribute, _prints(_bracketed, is_required=True))
def _attribute(parser: Parser, state: OperationState, name: str) -> None:
    state.attributes[name] = parser.attribute()


def _print_dictionary(printer: Printer) -> list[str]:
    """It is no item, so an optional group does not take the attributes from `attr-dict`."""
    printer.words.append(DICTIONARY)
    return []


@_directive("dictionary", _begins("{#"), _print_dictionary)
def _dictionary(parser: Parser, state: OperationState) -> None:
    """A dictionary that must be there, and may be an alias."""
    if parser.token.startswith("#"):
        state.attributes.update(parser.attribute().entries)
    else:
        state.read_dictionary(parser)


@_directive("append", starts_attribute)
def _append_attribute(parser: Parser, state: OperationState, name: str) -> None:
    earlier = state.attributes[name].elements if name in state.attributes else ()
    elements = (*earlier, parser.attribute())
    state.attributes[name] = Attribute("array", f"[{literals.joined(elements)}]", elements=elements)


@_directive("flag", _NEVER, _prints(lambda _: ""))
def _flag(parser: Parser, state: OperationState, name: str) -> None:
    state.attributes[name] = literals.UNIT


@_directive("present", _NEVER, lambda printer, result: ["" for _ in _print_types(printer, result)])
def _present(parser: Parser, state: OperationState, result: str) -> None:
    state.mentions[result] = [("", parser.start)]


@_directive("keyword", _is_keyword, _prints(lambda word, *_: "".join(word.strings)))
def _keyword(parser: Parser, state: OperationState, name: str, *choices: str) -> None:
    word = parser.token.strip('"')
    if not is_word(word) or (choices and word not in choices):
        raise parser.expected(f"one of {', '.join(choices)}" if choices else "a keyword")
    parser.advance()
    state.attributes[name] = literals.string(word)


@_directive("enum", _is_keyword, _prints(_choice, is_required=True))
def _enum(parser: Parser, state: OperationState, name: str, *choices: str) -> None:
    _keyword(parser, state, name, *choices)
    state.attributes[name] = literals.integer(choices.index(state.attributes[name].strings[0]))


@_directive("visibility", lambda token: token in ("public", "private", "nested"))
def _visibility(parser: Parser, state: OperationState) -> None:
    state.attributes["sym_visibility"] = literals.string(parser.advance())


@_directive("integer", _begins(_NUMBER), _prints(lambda n, *_: str(n.integer), is_required=True))
def _integer(parser: Parser, state: OperationState, name: str, of: str = "i64") -> None:
    state.attributes[name] = literals.integer(parser.integer(), literals.scalar(of))


@_directive("float", _begins(_NUMBER), _prints(_source_text))
def _float(parser: Parser, state: OperationState, name: str) -> None:
    sign = "-" * parser.accept("-")
    if not parser.token[:1].isdigit():
        raise parser.expected("a number")
    state.attributes[name] = Attribute("other", sign + parser.advance())


@_directive("append-integer", _begins(_NUMBER))
def _append_integer(parser: Parser, state: OperationState, name: str) -> None:
    _append(state, name, parser.integer())


def _append(state: OperationState, name: str, number: int) -> None:
    earlier = state.attributes[name].elements if name in state.attributes else ()
    text = f"{state.attributes[name].text[:-1]}, {number}>" if earlier else f"array<i64: {number}>"
    state.attributes[name] = Attribute("array", text, elements=(*earlier, literals.integer(number)))


@_directive("dimensions", _begins("0123456789"))
def _dimensions(parser: Parser, state: OperationState, name: str) -> None:
    """Sizes such as `16x16x4`."""
    if not (found := _SIZES.match(parser.text, parser.start, parser.limit)):
        raise parser.expected("sizes such as 4x8")
    parser.seek(found.end())
    state.attributes[name] = literals.integers([*map(int, found[0].split("x"))])


_SIZES = re.compile(r"[0-9]{1,18}(?: *x *[0-9]{1,18})*")


@_directive("unused-name", _begins("%"))
def _unused_name(parser: Parser, state: OperationState) -> None:
    """A value's name that the label of a region repeats."""
    parser.value()


@_directive("string", is_string, _prints(_source_text))
def _string(parser: Parser, state: OperationState, name: str) -> None:
    state.attributes[name] = parser.string()


@_directive("symbol-name", _begins("@"))
def _symbol_name(parser: Parser, state: OperationState) -> None:
    state.attributes["sym_name"] = literals.string(parser.symbol().strings[0])


@_directive("angled", _begins("<#"), _prints(lambda a, prefix: a.text.removeprefix(f"#{prefix}")))
def _angled(parser: Parser, state: OperationState, name: str, prefix: str) -> None:
    """A dialect's attribute, with or without its prefix."""
    if parser.token == "<":
        state.attributes[name] = Attribute("other", f"#{prefix}{parser.angled()}")
    elif parser.token.startswith("#"):
        state.attributes[name] = parser.attribute()
    else:
        raise parser.expected("'<'")


@_directive("short-type", _begins("<!"), _print_types)
def _short_type(parser: Parser, state: OperationState, field: str, prefix: str) -> None:
    """A dialect's type, with or without its prefix."""
    is_short = parser.token == "<"
    stated = literals.Type("other", f"!{prefix}{parser.angled()}") if is_short else parser.type()
    state.types.setdefault(field, []).append(stated)


@_directive("result-types", starts_type, _print_types)
def _result_types(parser: Parser, state: OperationState, field: str) -> None:
    state.types[field] = parser.result_types()


def _print_mixed(printer: Printer, dynamic: str, static: str) -> list[str]:
    if static not in printer.attributes:
        raise Unprintable
    values, numbers = iter(printer.names.pop(dynamic, ())), printer.attributes.pop(static)
    return [next(values, "") if n == literals.DYNAMIC else str(n) for n in numbers.integers()]


@_directive("mixed", _begins("%" + _NUMBER), _print_mixed)
def _mixed(parser: Parser, state: OperationState, dynamic: str, static: str) -> None:
    """A list of values and integers, such as the offsets of a slice."""
    values = state.mentions.setdefault(dynamic, [])

    def extent() -> int:
        if not is_value(parser.token):
            number = parser.integer()
            if parser.accept(":"):
                parser.type()
            return number
        values.append(parser.value())
        return literals.DYNAMIC

    empty = parser.token in ("]", ")")
    state.attributes[static] = literals.integers([] if empty else parser.separated(extent))


@_directive("branch", _begins("^"))
def _branch(
    parser: Parser, state: OperationState, successor: str, operands: str, sizes: str = ""
) -> None:
    state.mentions.setdefault(successor, []).append(parser.label())
    values: list[Mention] = []
    if parser.accept("(") and not parser.accept(")"):
        values = parser.separated(parser.value)
        parser.expect(":")
        start = parser.start
        types = parser.separated(parser.type)
        parser.expect(")")
        if len(types) != len(values):
            raise miscounted_types(start, len(values), len(types))
        state.mentions.setdefault(operands, []).extend(values)
        state.types.setdefault(operands, []).extend(types)
    if sizes:
        _append(state, sizes, len(values))


def _print_typed_arguments(printer: Printer, field: str, count: str = "") -> list[str]:
    if field not in printer.names or field not in printer.types:
        raise Unprintable
    printer.attributes.pop(count, None)
    pairs = zip(printer.names.pop(field), printer.types[field], strict=True)
    return ["(" + ", ".join(f"{name}: {of.text}" for name, of in pairs) + ")"]


@_directive("typed-arguments", _begins("("), _print_typed_arguments)
def _typed_arguments(parser: Parser, state: OperationState, field: str, count: str = "") -> None:
    """`(%a: f32 {attributes}, ...)`. A declaration leaves the names out."""
    names = state.mentions.setdefault(field, [])
    types = state.types.setdefault(field, [])

    def argument() -> None:
        start = parser.start
        if parser.skip_ellipsis():
            return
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
    if count:
        state.attributes[count] = literals.integer(len(names))


@_directive("signature", _begins("("))
def _signature(parser: Parser, state: OperationState, field: str) -> None:
    def result() -> literals.Type:
        stated = parser.type()
        if parser.token == "{":
            parser.dictionary()
        return stated

    _typed_arguments(parser, state, field)
    results = []
    if parser.accept("->"):
        results = parser.enclosed("(", result, ")") if parser.token == "(" else [parser.type()]
    stated = literals.function(state.types[field], results)
    state.attributes["function_type"] = literals.of_type(stated)


@_directive("braced-text", _begins("{"))
def _braced_text(parser: Parser, state: OperationState, name: str) -> None:
    """Braces that hold neither a dictionary nor a region."""
    _, start = parser.region()
    text = parser.normalised(parser.text[start : parser.previous_end])
    state.attributes[name] = Attribute("other", text)


def _take_map(printer: Printer, operands: str, name: str) -> tuple[str, list[str], list[str]]:
    """Return the text of a map or a set, and the names of its dimensions and of its symbols."""
    if name not in printer.attributes:
        raise Unprintable(name)
    text = _source_text(printer.attributes.pop(name))
    if not (inputs := re.match(r"affine_(?:map|set)<\(([^()]*)\)", text)):
        raise Unprintable
    names, count = printer.names.pop(operands, []), len(inputs[1].replace(",", " ").split())
    return text, names[:count], names[count:]


def _print_affine(printer: Printer, operands: str, name: str) -> list[str]:
    text, dimensions, symbols = _take_map(printer, operands, name)
    inputs, _, results = text.removeprefix("affine_map<").removesuffix(")>").partition(" -> (")
    spellings = [*dimensions, *(f"symbol({each})" for each in symbols)]
    if not text.startswith("affine_map") or len(_WORD.findall(inputs)) != len(spellings):
        raise Unprintable
    names = dict(zip(_WORD.findall(inputs), spellings, strict=True))
    # A minus can be part of a value's name.
    results = re.sub(r"(?<=\w)-\s*", " - ", results)
    printer.words += ["[", _WORD.sub(lambda word: names.get(word[0], word[0]), results), "]"]
    return []


@_directive("affine", _begins("[("), _print_affine)
def _affine(parser: Parser, state: OperationState, operands: str, name: str) -> None:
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
    state.mentions.setdefault(operands, []).extend([*dimensions.values(), *symbols.values()])
    state.attributes[name] = _affine_map(parser, len(dimensions), len(symbols), " ".join(pieces))


_WORD = re.compile(r"[\w$.]+")
_AFFINE_OPERATORS = {*"+-*,()", "floordiv", "ceildiv", "mod", "min", "max"}


@_directive(
    "bare-map",
    _begins("("),
    _prints(lambda a: a.text.removeprefix("affine_map<").removesuffix(">")),
)
def _bare_map(parser: Parser, state: OperationState, name: str) -> None:
    """An affine map without `affine_map<...>` around it."""
    start = parser.start
    parser.skip_parentheses()
    parser.expect("->")
    parser.skip_parentheses()
    body = parser.normalised(parser.text[start : parser.previous_end])
    state.attributes[name] = Attribute("layout", f"affine_map<{body}>")


def _print_applied_map(printer: Printer, operands: str, name: str) -> list[str]:
    text, dimensions, symbols = _take_map(printer, operands, name)
    return [f"{text}({', '.join(dimensions)})" + f"[{', '.join(symbols)}]" * bool(symbols)]


@_directive("applied-map", starts_attribute, _print_applied_map)
def _applied_map(parser: Parser, state: OperationState, operands: str, name: str) -> None:
    """A map or a set, its dimensions in parentheses, and any symbols in brackets."""
    state.attributes[name] = parser.attribute()
    state.mentions[operands] = parser.enclosed("(", parser.value, ")")
    if parser.token == "[":
        state.mentions[operands] += parser.enclosed("[", parser.value, "]")


def _print_bound(printer: Printer, operands: str, name: str) -> list[str]:
    text, _, symbols = _take_map(printer, operands, name)
    if number := re.fullmatch(r"affine_map<\(\) -> \((-?[0-9]+)\)>", text):
        return [number[1]]
    if text != "affine_map<()[s0] -> (s0)>":
        raise Unprintable
    return symbols


@_directive("affine-bound", _begins("%" + _NUMBER), _print_bound)
def _affine_bound(parser: Parser, state: OperationState, operands: str, name: str) -> None:
    """A loop bound in its short form: one value or one integer."""
    if is_value(parser.token):
        state.mentions[operands] = [parser.value()]
        state.attributes[name] = _affine_map(parser, 0, 1, "s0")
    else:
        state.attributes[name] = _affine_map(parser, 0, 0, str(parser.integer()))


def _affine_map(parser: Parser, dimensions: int, symbols: int, results: str) -> Attribute:
    inputs = f"({', '.join(f'd{n}' for n in range(dimensions))})"
    if symbols:
        inputs += f"[{', '.join(f's{n}' for n in range(symbols))}]"
    return Attribute("layout", "affine_map" + parser.normalised(f"<{inputs} -> ({results})>"))
