"""The directives that give a format its shape. Each both reads and prints its piece of syntax."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from eggcrate.frontend.diagnostics import InvalidIR, Unexpected, counted
from eggcrate.frontend.formats.fields import Field
from eggcrate.frontend.formats.operation_state import Mention, OperationState, Parser
from eggcrate.frontend.formats.printing import DICTIONARY, Printer, Unprintable
from eggcrate.frontend.ir.literals import Type, function
from eggcrate.frontend.parser.attributes import starts_type

_Item = TypeVar("_Item")


class Directive(ABC):
    @abstractmethod
    def starts(self, token: str) -> bool:
        """Tell whether text that begins with `token` is this directive's."""

    @abstractmethod
    def read(self, parser: Parser, state: OperationState) -> None: ...

    @abstractmethod
    def print(self, printer: Printer) -> None:
        """Raises `Unprintable`."""

    def fields(self) -> Iterable[str]:
        """Return the fields and flags with which its text changes."""
        return ()

    def is_next(self, parser: Parser) -> bool:
        return self.starts(parser.token) and parser.start not in parser.starts

    def text(self, printer: Printer) -> str:
        """Print it alone, with the gap before it."""
        self.print(printer)
        return printer.text()


@dataclass(slots=True)
class Literal(Directive):
    token: str

    def starts(self, token: str) -> bool:
        return token == self.token

    def read(self, parser: Parser, state: OperationState) -> None:
        parser.expect(self.token)

    def print(self, printer: Printer) -> None:
        printer.words.append(self.token)


_MENTIONS: dict[str, tuple[str, Callable[[Parser], Mention]]] = {
    "operands": ("%", Parser.value),
    "arguments": ("%", Parser.argument),
    "successors": ("^", Parser.label),
    "regions": ("{", Parser.region),
}


class Mentions(Directive):
    """`$field`: one value, block or region, or for a variadic field a list of them."""

    def __init__(self, field: Field, many: bool) -> None:
        self.name = field.name
        self.many = many
        self._sigil, self._read_one = _MENTIONS[field.kind]

    def starts(self, token: str) -> bool:
        return token[:1] == self._sigil

    def read(self, parser: Parser, state: OperationState) -> None:
        found = state.mentions.setdefault(self.name, [])
        if not self.many:
            found.append(self._read_one(parser))
        elif self.is_next(parser):
            found.append(self._read_one(parser))
            while parser.token == "," and self.starts(parser.peek()):
                parser.advance()
                found.append(self._read_one(parser))

    def print(self, printer: Printer) -> None:
        printer.emit(_take(printer.names, self.name, self.many))

    def fields(self) -> Iterable[str]:
        return (self.name,)


@dataclass(slots=True)
class Types(Directive):
    """`type($field)`: one type, or for a variadic field a list of them."""

    name: str
    many: bool

    def starts(self, token: str) -> bool:
        return starts_type(token)

    def read(self, parser: Parser, state: OperationState) -> None:
        found = state.types.setdefault(self.name, [])
        if not self.many:
            found.append(parser.type())
        elif state.mentions.get(self.name) or self.is_next(parser):
            found += parser.separated(parser.type)

    def print(self, printer: Printer) -> None:
        printer.emit([each.text for each in _take(printer.types, self.name, self.many)])

    def fields(self) -> Iterable[str]:
        return (self.name,)


def _take(held: dict[str, list[_Item]], name: str, many: bool) -> list[_Item]:
    items = held.get(name, [])
    if not (many or items):
        raise Unprintable
    held[name] = [] if many else items[1:]
    return items if many else items[:1]


@dataclass(slots=True)
class FunctionalType(Directive):
    """`functional-type(a, b)`: a function type whose sides are spread over fields."""

    inputs: Sequence[Field]
    results: Sequence[Field]

    def starts(self, token: str) -> bool:
        return token == "("

    def read(self, parser: Parser, state: OperationState) -> None:
        start = parser.start
        stated = parser.type()
        if stated.kind != "function":
            raise Unexpected(start, "expected a function type")
        sizes = [len(state.mentions.get(field.name, ())) for field in self.inputs]
        if sum(sizes) != len(stated.inputs):
            raise miscounted_types(start, sum(sizes), len(stated.inputs))
        _spread(stated.inputs, self.inputs, sizes, state)
        spare = len(stated.results) - sum(field.is_single for field in self.results)
        sizes = [1 if field.is_single else max(spare, 0) for field in self.results]
        if sum(sizes) != len(stated.results):
            raise InvalidIR(start, f"expected {counted(sum(sizes), 'result type')}")
        _spread(stated.results, self.results, sizes, state)

    def print(self, printer: Printer) -> None:
        sides = (self.inputs, self.results)
        types = ([t for field in side for t in printer.types[field.name]] for side in sides)
        printer.emit([function(*types).text])

    def fields(self) -> Iterable[str]:
        return (field.name for field in (*self.inputs, *self.results))


def _spread(
    types: Sequence[Type], fields: Sequence[Field], sizes: list[int], state: OperationState
) -> None:
    first = 0
    for field, size in zip(fields, sizes, strict=True):
        state.types[field.name] = list(types[first : first + size])
        first += size


def miscounted_types(offset: int, values: int, types: int) -> InvalidIR:
    return InvalidIR(offset, f"{counted(values, 'value')} but {counted(types, 'type')}")


@dataclass(slots=True)
class AttributeDictionary(Directive):
    """`attr-dict`, or with a keyword `attr-dict-with-keyword`."""

    keyword: str = ""
    # With `attr-dict-with-words`, a value may be a bare word.
    has_words: bool = False

    def starts(self, token: str) -> bool:
        return token == (self.keyword or "{")

    def read(self, parser: Parser, state: OperationState) -> None:
        if parser.token != (self.keyword or "{"):
            state.skip_dictionary(parser, self.keyword)
            return
        if self.keyword:
            parser.advance()
        state.read_dictionary(parser, self.has_words)

    def print(self, printer: Printer) -> None:
        printer.words.append(f"{self.keyword} {DICTIONARY}".lstrip(" "))


@dataclass(slots=True)
class Series(Directive):
    """Directives one after the other. The first decides whether the series is present."""

    items: Sequence[Directive]

    def starts(self, token: str) -> bool:
        return self.items[0].starts(token)

    def read(self, parser: Parser, state: OperationState) -> None:
        for item in self.items:
            item.read(parser, state)

    def print(self, printer: Printer) -> None:
        for item in self.items:
            item.print(printer)

    def fields(self) -> Iterable[str]:
        return (name for item in self.items for name in item.fields())


@dataclass(slots=True)
class Choice(Directive):
    """`(a | b)`, `(a | b)?` or `(a | b)*`."""

    options: Sequence[Series]
    repeat: str

    def starts(self, token: str) -> bool:
        return any(option.starts(token) for option in self.options)

    def read(self, parser: Parser, state: OperationState) -> None:
        while option := self._next_option(parser):
            option.read(parser, state)
            if self.repeat != "*":
                return
        if not self.repeat:
            self.options[-1].read(parser, state)

    def print(self, printer: Printer) -> None:
        while any(printer.attempt(option.print, bool(self.repeat)) for option in self.options):
            if self.repeat != "*":
                return
        if not self.repeat:
            raise Unprintable

    def fields(self) -> Iterable[str]:
        return (name for option in self.options for name in option.fields())

    def _next_option(self, parser: Parser) -> Series | None:
        for option in self.options:
            if option.is_next(parser):
                return option
        return None


@dataclass(slots=True)
class CommaList(Directive):
    """`list(...)`: a series any number of times, with commas between."""

    item: Series

    def starts(self, token: str) -> bool:
        return self.item.starts(token)

    def read(self, parser: Parser, state: OperationState) -> None:
        if self.is_next(parser):
            parser.separated(lambda: self.item.read(parser, state))

    def print(self, printer: Printer) -> None:
        item, following = self.item, Series([Literal(","), self.item])
        while printer.attempt(item.print, is_optional=True):
            item = following

    def fields(self) -> Iterable[str]:
        return self.item.fields()
