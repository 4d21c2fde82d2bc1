"""Turns a format string into directives."""

import re
from collections.abc import Mapping

from eggcrate.frontend.fields import Field
from eggcrate.frontend.syntax.directives import (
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
from eggcrate.frontend.syntax.idioms import IDIOMS, Idiom

_PIECE = re.compile(r"`[^`]+`|list\(|[\w-]+\([^()]*\)|\$\w+|[\w-]+|\)[?*]?|\S")


def compile_syntax(text: str, fields: Mapping[str, Field]) -> Series:
    compiler = _Compiler(text, fields)
    series = compiler.series(repeated=False)
    if compiler.pieces:
        raise ValueError(f"unexpected '{compiler.pieces[-1]}' in the format {text!r}")
    return series


class _Compiler:
    """Inside a repetition, a variadic field stands for one of its items."""

    def __init__(self, text: str, fields: Mapping[str, Field]) -> None:
        self.pieces: list[str] = _PIECE.findall(text)[::-1]
        self._fields = fields

    def series(self, repeated: bool) -> Series:
        items = []
        while self.pieces and self.pieces[-1][0] not in ")|":
            items.append(self._directive(self.pieces.pop(), repeated))
        return Series(items)

    def _directive(self, piece: str, repeated: bool) -> Directive:
        if piece[0] == "`":
            return Literal(piece[1:-1])
        if piece == "(":
            options = [self.series(repeated)]
            while (closing := self.pieces.pop()) == "|":
                options.append(self.series(repeated))
            return Choice(options, closing[1:])
        if piece == "list(":
            item = self.series(repeated=True)
            self.pieces.pop()
            return CommaList(item)
        if piece[0] == "$":
            field = self._fields.get(piece[1:])
            if field is None:
                return Idiom("attribute", (piece[1:],))
            return Mentions(field, field.arity == "*" and not repeated)
        name, _, rest = piece.partition("(")
        return self._call(name, re.findall(r"[\w.]+", rest), repeated)

    def _call(self, name: str, arguments: list[str], repeated: bool) -> Directive:
        if name == "attr-dict":
            return AttributeDictionary()
        if name == "attr-dict-with-keyword":
            return AttributeDictionary("attributes")
        if name == "type":
            field = self._fields[arguments[0]]
            return Types(field.name, field.arity == "*" and not repeated)
        if name == "functional-type":
            return FunctionalType(*map(self._group, arguments))
        if name not in IDIOMS:
            raise ValueError(f"unknown directive '{name}'")
        return Idiom(name, tuple(arguments))

    def _group(self, name: str) -> list[Field]:
        """Return one field, or with `operands` or `results` all fields of that kind."""
        return [field for field in self._fields.values() if name in (field.name, field.kind)]
