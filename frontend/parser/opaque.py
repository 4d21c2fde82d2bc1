"""Reads an operation in custom syntax that no format describes.

Its extent, the values and blocks that it mentions, and its regions are found from the shape of
the text alone.
"""

import re
from collections.abc import Callable

from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.formats.operation_state import Mention, Parser, Parts
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.attributes import starts_type, symbol_name
from eggcrate.frontend.parser.lexer import (
    BARE_NAME,
    GAP,
    RESULTS,
    STRING,
    SUFFIX_NAME,
    is_string,
    is_value,
    is_word,
)

_DOTTED = r"[^\W\d][\w$]*+\.[\w$.]++"
_NEXT_OPERATION = re.compile(rf"{RESULTS}{GAP}(?:{_DOTTED}|{STRING}\s*\()")
_REGION_START = re.compile(
    rf"\{{{GAP}(?:\^|{RESULTS}{GAP}[\w\"]|{STRING}\s*\(|return\b|module\b|{_DOTTED}"
    rf"|{BARE_NAME}[ \t]+[%@\"])"
)
_CONTINUING = (",", "=", ":", "->")
# As in `(%outer -> %inner)`.
_BINDERS = ("->", " as")
_SUCCESSOR = re.compile(rf"\^{SUFFIX_NAME}{GAP}\([^()]*+\){GAP}(?!:)")
_BINDING = re.compile(rf"{RESULTS}{GAP}(?!{_DOTTED}|{STRING}\s*\()")


def read_opaque(parser: Parser, is_defined: Callable[[str], bool], results: int) -> Parts:
    """Read what follows the name of an operation with so many named results."""
    return _Scan(parser).parts(is_defined, results)


class _Scan:
    def __init__(self, parser: Parser) -> None:
        self._parser, self._name_end = parser, parser.previous_end
        # Each value, the type after its colon, and whether it is bound, as in `%new = %old`.
        self._values: list[tuple[Mention, Type | None, bool]] = []
        self._regions: list[Mention | None] = []
        self._successors: list[Mention] = []
        self._attributes: dict[str, Attribute] = {}
        self._arrow_types: list[Type] = []
        self._symbol: str | None = None
        self._may_have_region = False
        depth = 0
        while parser.token and (depth or not self._at_end()):
            depth = max(0, depth + self._step(depth))

    def _at_end(self) -> bool:
        parser = self._parser
        token = parser.token
        if token == "}":
            return True
        if parser.text.endswith(_CONTINUING, 0, parser.previous_end):
            return False
        if token[0] == "^":  # A successor may stand on a line of its own, with its operands.
            return parser.start in parser.starts and not _SUCCESSOR.match(parser.text, parser.start)
        if parser.start in parser.starts and _BINDING.match(parser.text, parser.start):
            # `%i = %first` goes on with a loop's head, unless it is indented like an operation.
            return parser.indentation(parser.start) <= parser.indentation(self._name_end)
        return (
            parser.start in parser.starts
            or token == "return"
            or ("." in token and parser.catalog.format_of(token) is not None)
            or _NEXT_OPERATION.match(parser.text, parser.start, parser.limit) is not None
        )

    def _step(self, depth: int) -> int:
        """Consume at least one token, and return the change in bracket depth."""
        parser = self._parser
        token, start = parser.token, parser.start
        if is_value(token):
            follows_binder = parser.text.endswith(_BINDERS, 0, parser.previous_end)
            mention = parser.value()
            stated = self._attempt_types(":") if depth else None
            is_bound = parser.token == "=" or (follows_binder and depth > 0)
            self._values.append((mention, stated[0] if stated else None, is_bound))
        elif (token == "{" and self._read_braces()) or (token == "<" and self._skip_angles()):
            pass
        elif token == "->" and not depth and (types := self._attempt_types("->")) is not None:
            self._arrow_types = types
        else:
            if token[0] == "^" and len(token) > 1:
                self._successors.append((token, start))
            elif token[0] == "@" and len(token) > 1 and not (self._symbol or self._values):
                self._symbol = symbol_name(token)
            elif token == ":" and not depth:
                self._arrow_types = []
            parser.advance()
            return (token in ("(", "[", "{", "{-#")) - (token in (")", "]", "}", "#-}"))
        return 0

    def _skip_angles(self) -> bool:
        """Step over `<...>`, unless it mentions a value or a block."""
        parser = self._parser
        try:
            end = parser.angles_end(parser.start)
        except ReadError:
            return False
        if any(parser.text.find(sigil, parser.start, end) >= 0 for sigil in "%^"):
            return False
        parser.seek(end)
        return True

    def _attempt_types(self, lead: str) -> list[Type] | None:
        parser = self._parser
        before = parser.previous_end
        if parser.accept(lead) and starts_type(parser.token):
            try:
                return parser.result_types() if lead == "->" else [parser.type()]
            except ReadError:
                pass
        parser.seek(before)
        return None

    def _read_braces(self) -> bool:
        """Read a dictionary or step over a region. Return False if the braces hold neither."""
        parser = self._parser
        before = parser.previous_end
        parser.advance()
        first, starts_operation = parser.token, parser.start in parser.starts
        # `{}` and `{ a.b }` are read as dictionaries, but may as well be regions.
        is_bare = first == "}" or ("." in first and parser.peek() == "}")
        parser.seek(before)
        self._may_have_region |= is_bare
        if not (starts_operation or parser.catalog.format_of(first) or first == "return"):
            try:
                if is_word(first) or is_string(first) or first == "}":
                    self._attributes.update(parser.dictionary())
                    return True
            except ReadError:
                parser.seek(before)
        if _REGION_START.match(parser.text, parser.start, parser.limit):
            self._regions.append(parser.region())
            return True
        return False

    def parts(self, is_defined: Callable[[str], bool], results: int) -> Parts:
        operands: list[Mention] = []
        arguments: dict[str, tuple[Mention, Type | None]] = {}
        declares = self._symbol is not None and not results
        for mention, stated, is_bound in self._values:
            name = mention[0]
            # An operation with regions may name their arguments, and so may a declaration.
            is_new = not is_defined(name) and (self._regions or self._may_have_region or declares)
            if name in arguments or is_new or (is_bound and self._regions):
                arguments.setdefault(name, (mention, stated))
            else:
                operands.append(mention)
        if declares and self._symbol is not None and not operands:
            self._attributes.setdefault("sym_name", literals.string(self._symbol))
        result_types = self._arrow_types if len(self._arrow_types) == results else None
        return Parts(
            operands,
            [None] * len(operands),
            [],
            result_types,
            self._attributes,
            self._regions,
            self._successors,
            list(arguments.values()),
        )
