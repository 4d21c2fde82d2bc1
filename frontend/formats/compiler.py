"""Turns a format string into directives."""

import re
from collections.abc import Collection, Mapping

from eggcrate.frontend.formats.custom_directives import CUSTOM_DIRECTIVES, CustomDirective, takes
from eggcrate.frontend.formats.directives import (
    AttributeDictionary,
    Choice,
    CommaList,
    Directive,
    FunctionalType,
    Literal,
    Mentions,
    Series,
    Types,
)
from eggcrate.frontend.formats.fields import KINDS, Field
from eggcrate.frontend.parser.lexer import Cursor

_PIECE = re.compile(r"`[^`]+`|list\(|[\w-]+\([^()]*\)|\$\w+|[\w-]+|\)[?*]?|\S")
_DEEPEST_GROUP = 50


def compile_syntax(text: str, fields: Mapping[str, Field], inferred: Collection[str]) -> Series:
    """`inferred` names the fields whose types need not be written. Raises `ValueError`."""
    compiler = _Compiler(text, fields)
    series = compiler.series(repeated=False) if compiler.pieces else Series([])
    if compiler.pieces:
        raise ValueError(f"unexpected '{compiler.pieces[-1]}'")
    for field in fields.values():
        if field.kind == "results":
            if field.is_single and field.name not in {*compiler.typed, *inferred}:
                raise ValueError(f"neither the syntax nor 'types' gives the type of ${field.name}")
        elif field.is_single and field.name not in compiler.mentioned:
            raise ValueError(f"the syntax leaves out ${field.name}")
    return series


class _Compiler:
    """Inside a `list(...)`, a variadic field stands for one of its items."""

    def __init__(self, text: str, fields: Mapping[str, Field]) -> None:
        self.pieces: list[str] = _PIECE.findall(text)[::-1]
        self.mentioned: set[str] = set()
        self.typed: set[str] = set()
        self._fields = fields
        self._depth = 0

    def series(self, repeated: bool) -> Series:
        self._depth += 1
        if self._depth > _DEEPEST_GROUP:
            raise ValueError(f"groups are nested more than {_DEEPEST_GROUP} deep")
        items = []
        while self.pieces and self.pieces[-1][0] not in ")|":
            items.append(self._directive(self.pieces.pop(), repeated))
        if not items:
            raise ValueError("a group or a choice is empty")
        self._depth -= 1
        return Series(items)

    def _closing(self) -> str:
        if not self.pieces:
            raise ValueError("a '(' is never closed")
        return self.pieces.pop()

    def _directive(self, piece: str, repeated: bool) -> Directive:
        if piece[0] == "`":
            if Cursor(piece[1:-1]).token != piece[1:-1] or len(piece) < 3:
                raise ValueError(f"{piece} is not one token")
            return Literal(piece[1:-1])
        if piece == "(":
            options = [self.series(repeated)]
            while (closing := self._closing()) == "|":
                options.append(self.series(repeated))
            return Choice(options, closing[1:])
        if piece == "list(":
            item = self.series(repeated=True)
            if self._closing() != ")":
                raise ValueError("expected ')' at the end of a list")
            return CommaList(item)
        if piece[0] == "$":
            return self._variable(piece[1:], repeated)
        name, _, rest = piece.partition("(")
        return self._call(name, re.findall(r"[\w.]+", rest), repeated)

    def _variable(self, name: str, repeated: bool) -> Directive:
        field = self._fields.get(name)
        if field is None:
            return CustomDirective("attribute", (name,))
        if field.kind == "results":
            raise ValueError(f"${name} is a result, of which only the type can be written")
        self.mentioned.add(name)
        return Mentions(field, field.arity == "*" and not repeated)

    def _call(self, name: str, arguments: list[str], repeated: bool) -> Directive:
        if name == "attr-dict":
            return AttributeDictionary()
        if name == "attr-dict-with-keyword":
            return AttributeDictionary("attributes")
        if name == "type" and len(arguments) == 1 and arguments[0] in self._fields:
            self.typed.update(arguments)
            return Types(arguments[0], self._fields[arguments[0]].arity == "*" and not repeated)
        if name == "functional-type" and len(arguments) == 2:
            return FunctionalType(*map(self._side, arguments))
        if name not in (*CUSTOM_DIRECTIVES, "type", "functional-type"):
            raise ValueError(f"unknown directive '{name}'; a literal needs `backticks`")
        if name not in CUSTOM_DIRECTIVES or not takes(name, len(arguments)):
            raise ValueError(f"{name} cannot have the arguments ({', '.join(arguments)})")
        self.mentioned.update(arguments)
        self.typed.update(arguments)
        return CustomDirective(name, tuple(arguments))

    def _side(self, name: str) -> list[Field]:
        """Return one field, or with `operands` or `results` all fields of that kind."""
        found = [field for field in self._fields.values() if name in (field.name, field.kind)]
        if not found and name not in KINDS:
            raise ValueError(f"unknown field '{name}'")
        self.typed.update(field.name for field in found)
        return found
