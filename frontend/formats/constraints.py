"""The constraints of a format on types and attributes, such as `width(in) < width(out)`."""

import operator
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from inspect import signature
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, cast

from lark import Lark, Token, Tree, UnexpectedInput

from eggcrate.frontend.diagnostics import suggestion
from eggcrate.frontend.formats.type_functions import FUNCTIONS, KINDS
from eggcrate.frontend.ir.literals import Attribute, Type

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
# These take all the types of a field at once.
_OF_LISTS = ("count", "indexed_by", "joins")


class Instance(NamedTuple):
    """What constraints see of an operation. A type that nothing states is None."""

    name: str
    types: Mapping[str, Sequence[Type | None]]
    attributes: Mapping[str, Attribute]
    # The release of LLVM that will read it.
    llvm: int


@cache
def _parser() -> Lark:
    return Lark(Path(__file__).with_suffix(".lark").read_text(encoding="utf-8"), parser="lalr")


class Constraint:
    def __init__(self, text: str, fields: Collection[str]) -> None:
        """Raises `ValueError`."""
        try:
            *members, self._tree = cast(list[Tree[Token]], _parser().parse(text).children)
        except UnexpectedInput as error:
            raise ValueError(f"'{text}' cannot be read from column {error.column} on") from None
        self.members = str(members[0].children[0])[:-1].split() if members else []
        self.text = " ".join(text.partition(":")[2 if members else 0].split())
        # The fields that stand for each of their types in turn.
        self._fields: dict[str, None] = {}
        self._check(self._tree, fields)

    def _check(self, tree: Tree[Token], fields: Collection[str], is_list: bool = False) -> None:
        words = [str(each) for each in tree.children if isinstance(each, Token)]
        parts = [each for each in tree.children if isinstance(each, Tree)]
        if tree.data == "name" and words != ["llvm"]:
            _need("field", words[0], [*fields, "operands"] if is_list else fields)
            self._fields |= {} if is_list else dict.fromkeys(words)
        elif tree.data == "kind":
            for word in words:
                _need("kind of type", word, [*KINDS, *_scalars(word)])
        elif tree.data == "call" and words != ["has"]:
            _need("function", words[0], FUNCTIONS)
            if len(signature(FUNCTIONS[words[0]]).parameters) != len(parts):
                raise ValueError(f"wrong number of arguments for '{words[0]}'")
        for index, part in enumerate(parts):
            takes_list = tree.data == "call" and words[0] in _OF_LISTS and not index
            self._check(part, fields, takes_list)

    def holds(self, instance: Instance) -> bool:
        member = instance.name.partition(".")[2]
        if self.members and (member in self.members) == (self.members[0] == "except"):
            return True
        for types in product(*(instance.types.get(name, ()) for name in self._fields)):
            bound = dict(zip(self._fields, types, strict=True))
            try:
                if all(types) and not _evaluate(self._tree, instance, bound):
                    return False
            except (LookupError, ArithmeticError, ValueError, TypeError, AttributeError):
                return False  # It lacks an attribute, an axis or an element.
        return True


def _scalars(word: str) -> list[str]:
    """A word such as `i1` or `bf16` is the kind of just that type."""
    return [word] if any(map(str.isdigit, word)) else []


def _need(what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise ValueError(f"unknown {what} '{name}'{suggestion(name, known)}")


def _plain(attribute: Attribute) -> Any:
    if attribute.kind == "array":
        return tuple(map(_plain, attribute.elements))
    return attribute.integer if attribute.kind == "integer" else attribute


def _evaluate(tree: Any, instance: Instance, bound: Mapping[str, Any]) -> Any:
    def value(part: Any) -> Any:
        return _evaluate(part, instance, bound)

    match tree.data, tree.children:
        case "implies", (first, second):
            return not value(first) or value(second)
        case "either", (first, second):
            return value(first) or value(second)
        case "both", (first, second):
            return value(first) and value(second)
        case "negation", (test,):
            return not value(test)
        case "kind", (subject, *words):
            found = value(subject)
            return any(
                KINDS[word](found) if word in KINDS else found.text == word for word in words
            )
        case "operator", (first, sign, second):
            sides = (
                each.text if isinstance(each, Type) else each
                for each in map(value, (first, second))
            )
            return _OPERATORS[sign](*sides)
        case "call", ("has", attribute):
            return attribute.children[0] in instance.attributes
        case "call", (name, first, *rest):
            is_list = name in _OF_LISTS and first.data == "name"
            whole = instance.types.get(first.children[0], ()) if is_list else value(first)
            return FUNCTIONS[name](whole, *map(value, rest))
        case "name", (name,):
            return instance.llvm if name == "llvm" else bound[name]
        case "attribute", (name,):
            return _plain(instance.attributes[name])
    (literal,) = tree.children
    return int(literal) if tree.data == "number" else literal[1:-1]
