"""Turns a format string into directives."""

from collections.abc import Collection, Mapping
from typing import Any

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
from eggcrate.frontend.formats.grammar import ParseError, Tree, parse
from eggcrate.frontend.parser.lexer import Cursor

_DEEPEST_GROUP = 50


def compile_syntax(text: str, fields: Mapping[str, Field], inferred: Collection[str]) -> Series:
    """`inferred` names the fields whose types need not be written. Raises `ValueError`."""
    compiler, tree = _Compiler(fields), _parse(text)
    series = compiler.series(tree, repeated=False, depth=1) if tree.children else Series([])
    for field in fields.values():
        if field.kind == "results":
            if field.is_single and field.name not in {*compiler.typed, *inferred}:
                raise ValueError(f"neither the syntax nor 'types' gives the type of ${field.name}")
        elif field.is_single and field.name not in compiler.mentioned:
            raise ValueError(f"the syntax leaves out ${field.name}")
    return series


def calls_of(name: str, text: str) -> list[list[str]]:
    """Return the arguments of each use of a directive."""
    calls = (tree.children for tree in _parse(text).subtrees() if tree.data == "call")
    return [[*map(str, arguments)] for head, *arguments in calls if head == f"{name}("]


def _parse(text: str) -> Tree:
    try:
        return parse(text, "syntax")
    except ParseError as error:
        if error.is_at_end:
            raise ValueError("a '(' is never closed") from None
        raise ValueError(f"unexpected '{text[error.offset :].split()[0]}'") from None


class _Compiler:
    """Inside a `list(...)`, a variadic field stands for one of its items."""

    def __init__(self, fields: Mapping[str, Field]) -> None:
        self.mentioned: set[str] = set()
        self.typed: set[str] = set()
        self._fields = fields

    def series(self, tree: Any, repeated: bool, depth: int) -> Series:
        if depth > _DEEPEST_GROUP:
            raise ValueError(f"groups are nested more than {_DEEPEST_GROUP} deep")
        if not tree.children:
            raise ValueError("a group or a choice is empty")
        return Series([self._directive(each, repeated, depth + 1) for each in tree.children])

    def _directive(self, tree: Any, repeated: bool, depth: int) -> Directive:
        match tree.data, tree.children:
            case "literal", (quoted,):
                if not (token := quoted[1:-1]) or Cursor(token).token != token:
                    raise ValueError(f"{quoted} is not one token")
                return Literal(token)
            case "choice", (*options, repetition):
                series = [self.series(option, repeated, depth) for option in options]
                return Choice(series, str(repetition or ""))
            case "list", (item,):
                return CommaList(self.series(item, True, depth))
            case "variable", (name,):
                return self._variable(name[1:], repeated)
        name, *arguments = map(str, tree.children)
        return self._call(name.removesuffix("("), arguments, repeated)

    def _variable(self, name: str, repeated: bool) -> Directive:
        field = self._fields.get(name)
        if field is None:
            return CustomDirective("attribute", (name,))
        if field.kind == "results":
            raise ValueError(f"${name} is a result, of which only the type can be written")
        self.mentioned.add(name)
        return Mentions(field, field.arity == "*" and not repeated)

    def _call(self, name: str, arguments: list[str], repeated: bool) -> Directive:
        if name in ("attr-dict", "attr-dict-with-words"):
            return AttributeDictionary(has_words=name != "attr-dict")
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
