"""The constraints of a format on types and attributes, such as `width(in) < width(out)`."""

import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from inspect import signature
from itertools import product
from typing import Any, NamedTuple, cast

from lark import Token, Tree, UnexpectedInput

from eggcrate.frontend.diagnostics import counted, suggestion
from eggcrate.frontend.formats.grammar import parse
from eggcrate.frontend.formats.type_functions import FUNCTIONS, KINDS
from eggcrate.frontend.ir.literals import Attribute, Type, joined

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
# The members that a constraint is about, its condition and its message.
_Parts = tuple[str | None, Tree[Token], str | None]
# These take all the types of a field at once.
_OF_LISTS = ("count", "indexed_by", "joins", "arguments", "ends_in")
# In a message, `{rank(a)}` is a value, and `{rank(a): axis}` a count of something.
_HOLE = re.compile(r"\{([^{}:]+)(?:: ([^{}]+))?\}")
# What evaluation raises if an attribute, an axis or an element is lacking.
_FAILURES = (LookupError, ArithmeticError, ValueError, TypeError, AttributeError, re.error)


class Instance(NamedTuple):
    """What constraints see of an operation. A type that nothing states is None."""

    name: str
    types: Mapping[str, Sequence[Type | None]]
    attributes: Mapping[str, Attribute]
    # The release of LLVM that will read it.
    llvm: int
    # Only an operation of a program has these: the names of its values, and its regions.
    names: Mapping[str, Sequence[str]] = {}
    regions: Mapping[str, Sequence[object]] = {}

    def known_types(self) -> dict[str, list[Type]]:
        return {name: [*filter(None, types)] for name, types in self.types.items() if all(types)}


def _parse(text: str) -> _Parts:
    try:
        return cast(_Parts, parse(text, "start", "constraints.lark").children)
    except UnexpectedInput as error:
        raise ValueError(f"'{text}' cannot be read from column {error.column} on") from None


class _NoAttribute(LookupError):
    pass


class Constraint:
    def __init__(self, text: str, fields: Collection[str]) -> None:
        """Raises `ValueError`."""
        members, self._tree, message = _parse(text)
        self.members = members[:-1].split() if members else []
        self.text = " ".join(text.removeprefix(members or "").removesuffix(message or "").split())
        self._message = " ".join(message.split()[1:]) if message else None
        # The fields that stand for each of their types in turn.
        self._fields: dict[str, None] = {}
        self._check(self._tree, fields)
        holes = _HOLE.findall(self._message or "")
        self._holes = {text: _parse(text)[1] for text, _ in holes if text not in self._fields}
        for tree in self._holes.values():
            self._check(tree, fields)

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

    def violation(self, instance: Instance, is_strict: bool = False) -> str | None:
        """Say what the operation needs. A type that nothing states passes, unless `is_strict`."""
        member = instance.name.partition(".")[2]
        if self.members and (member in self.members) == (self.members[0] == "except"):
            return None
        choices = (enumerate(instance.types.get(name, ())) for name in self._fields)
        for choice in product(*choices):
            bound = {name: of for name, (_, of) in zip(self._fields, choice, strict=True)}
            try:
                if _evaluate(self._tree, instance, bound) if all(bound.values()) else not is_strict:
                    continue
            except _NoAttribute as error:
                if self._message:
                    return f"the attribute {error}"
            except _FAILURES:
                pass
            places = {name: n for name, (n, _) in zip(self._fields, choice, strict=True)}
            return self._explained(instance, bound, places)
        return None

    def _explained(
        self, instance: Instance, bound: Mapping[str, Any], places: Mapping[str, int]
    ) -> str:
        def fill(hole: re.Match[str]) -> str:
            if (text := hole[1]) in places:
                names = instance.names.get(text)
                return (names and names[places[text]]) or f"'{text}'"
            found = _evaluate(self._holes[text], instance, bound)
            return counted(found, hole[2]) if hole[2] else str(_spelled(found))

        if self._message:
            with suppress(*_FAILURES):
                return _HOLE.sub(fill, self._message)
        known = instance.known_types()
        named = (name for name in dict.fromkeys(re.findall(r"\w+", self.text)) if name in known)
        has = "; ".join(f"{name}: {joined(known[name]) or 'none'}" for name in named)
        return self.text + f", and has {has}" * bool(has)


def _scalars(word: str) -> list[str]:
    """A word such as `i1` or `bf16` is the kind of just that type."""
    return [word] if any(map(str.isdigit, word)) else []


def _need(what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise ValueError(f"unknown {what} '{name}'{suggestion(name, known)}")


def _plain(attribute: Attribute) -> Any:
    if attribute.kind == "array":
        return tuple(map(_plain, attribute.elements))
    if attribute.text.startswith("dense<") and attribute.text.endswith("xi64>"):
        return tuple(attribute.integers())
    return attribute.integer if attribute.kind == "integer" else attribute


def _spelled(value: Any) -> Any:
    return value.text if isinstance(value, Type) else value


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
            return _OPERATORS[sign](_spelled(value(first)), _spelled(value(second)))
        case "call", ("has", attribute):
            return attribute.children[0] in instance.attributes
        case "call", (name, first, *rest):
            is_list = name in _OF_LISTS and first.data == "name"
            lists = {**instance.types, **instance.regions} if is_list else {}
            whole = lists.get(first.children[0], ()) if is_list else value(first)
            return FUNCTIONS[name](whole, *map(value, rest))
        case "name", (name,):
            return instance.llvm if name == "llvm" else bound[name]
        case "attribute", (name,):
            if name not in instance.attributes:
                raise _NoAttribute(f"'{name}'")
            return _plain(instance.attributes[name])
    (literal,) = tree.children
    return int(literal) if tree.data == "number" else literal[1:-1]
