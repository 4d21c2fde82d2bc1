"""The constraints of a format on types and attributes, such as `width(in) < width(out)`."""

import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from inspect import signature
from itertools import product
from typing import Any, NamedTuple, cast

from eggcrate.frontend.diagnostics import counted, suggestion
from eggcrate.frontend.formats.grammar import ParseError, Tree, parse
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
_Parts = tuple[str | None, Tree, str | None]
# These take all the types of a field at once.
_OF_REGIONS = ("arguments", "ends_in")
_OF_LISTS = ("count", "indexed_by", "joins", *_OF_REGIONS)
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


# Its arguments are the operation, and one type of each field that the constraint names.
_Expression = Callable[[Instance, Mapping[str, Any]], Any]


def _parse(text: str) -> _Parts:
    try:
        return cast(_Parts, parse(text, "start", "constraints.lark").children)
    except ParseError as error:
        raise ValueError(f"'{text}' cannot be read from column {error.column} on") from None


class _NoAttribute(LookupError):
    pass


class Constraint:
    def __init__(self, text: str, fields: Collection[str]) -> None:
        """Raises `ValueError`."""
        members, tree, message = _parse(text)
        self.members = members[:-1].split() if members else []
        self.text = " ".join(text.removeprefix(members or "").removesuffix(message or "").split())
        self._message = " ".join(message.split()[1:]) if message else None
        # The fields that stand for each of their types in turn.
        self._fields: dict[str, None] = {}
        self._known = fields
        self._reads_regions = False
        self._test = self._compile(tree)
        holes = (text for text, _ in _HOLE.findall(self._message or ""))
        self._holes = {text: self._compile(_parse(text)[1]) for text in holes}

    def _compile(self, tree: Any) -> _Expression:
        match tree.data, tree.children:
            case "implies" | "either" | "both" as connective, sides:
                a, b = map(self._compile, sides)
                if connective == "both":
                    return lambda op, bound: a(op, bound) and b(op, bound)
                is_either = connective == "either"
                return lambda op, bound: bool(a(op, bound)) == is_either or b(op, bound)
            case "negation", (test,):
                a = self._compile(test)
                return lambda op, bound: not a(op, bound)
            case "kind", (subject, *words):
                a, tests = self._compile(subject), [*map(_kind, words)]
                return lambda op, bound: any(test(a(op, bound)) for test in tests)
            case "operator", (first, sign, second):
                a, b, apply = self._compile(first), self._compile(second), _OPERATORS[sign]
                return lambda op, bound: apply(_spelled(a(op, bound)), _spelled(b(op, bound)))
            case "call", ("has", attribute):
                return lambda op, bound: attribute.children[0] in op.attributes
            case "call", (name, *arguments):
                return self._call(str(name), arguments)
            case "name", ("llvm",):
                return lambda op, bound: op.llvm
            case "name", (name,):
                self._fields[field := _need("field", str(name), self._known)] = None
                return lambda op, bound: bound[field]
            case "attribute", (name,):
                return partial(_attribute, str(name))
        literal = int(tree.children[0]) if tree.data == "number" else tree.children[0][1:-1]
        return lambda op, bound: literal

    def _call(self, name: str, arguments: Sequence[Any]) -> _Expression:
        function = FUNCTIONS[_need("function", name, FUNCTIONS)]
        if len(signature(function).parameters) != len(arguments):
            raise ValueError(f"wrong number of arguments for '{name}'")
        parts: list[_Expression] = []
        self._reads_regions |= name in _OF_REGIONS
        if name in _OF_LISTS and arguments[0].data == "name":
            field = _need("field", str(arguments[0].children[0]), [*self._known, "operands"])
            parts.append(lambda op, bound: op.types.get(field) or op.regions.get(field, ()))
        parts += map(self._compile, arguments[len(parts) :])
        return lambda op, bound: function(*[part(op, bound) for part in parts])

    def is_about(self, operation: str) -> bool:
        member = operation.partition(".")[2]
        return not self.members or (member in self.members) != (self.members[0] == "except")

    def violation(self, instance: Instance, is_strict: bool = False) -> str | None:
        """Say what the operation needs. A type that nothing states passes, unless `is_strict`."""
        if not self.is_about(instance.name):
            return None
        if self._reads_regions and not instance.regions:
            return None
        lists = [instance.types.get(name, ()) for name in self._fields]
        for types in product(*lists):
            bound = dict(zip(self._fields, types, strict=True))
            try:
                if self._test(instance, bound) if all(types) else not is_strict:
                    continue
            except _NoAttribute as error:
                if self._message:
                    return f"the attribute {error}"
            except _FAILURES:
                pass
            return self._explained(instance, bound)
        return None

    def _explained(self, instance: Instance, bound: Mapping[str, Any]) -> str:
        def fill(hole: re.Match[str]) -> str:
            if (text := hole[1]) in bound:
                place = instance.types[text].index(bound[text])
                return (instance.names[text][place] if instance.names else "") or f"'{text}'"
            found = self._holes[text](instance, bound)
            return counted(found, hole[2]) if hole[2] else str(_spelled(found))

        if self._message:
            with suppress(*_FAILURES):
                return _HOLE.sub(fill, self._message)
        known = instance.known_types()
        named = (name for name in dict.fromkeys(re.findall(r"\w+", self.text)) if name in known)
        has = "; ".join(f"{name}: {joined(known[name]) or 'none'}" for name in named)
        return self.text + f", and has {has}" * bool(has)


def _kind(word: str) -> Callable[[Type], object]:
    """A word such as `i1` or `bf16` is the kind of just that type."""
    if any(map(str.isdigit, word)):
        return lambda of: of.text == word
    return KINDS[_need("kind of type", word, KINDS)]


def _need(what: str, name: str, known: Collection[str]) -> str:
    if name not in known:
        raise ValueError(f"unknown {what} '{name}'{suggestion(name, known)}")
    return name


def _attribute(name: str, instance: Instance, bound: Mapping[str, Any]) -> Any:
    if name not in instance.attributes:
        raise _NoAttribute(f"'{name}'")
    return _plain(instance.attributes[name])


def _plain(attribute: Attribute) -> Any:
    if attribute.kind == "integer":
        return attribute.integer
    if attribute.kind == "array":
        return tuple(map(_plain, attribute.elements))
    if attribute.text.startswith("dense<") and attribute.text.endswith("xi64>"):
        return tuple(attribute.integers())
    return attribute


def _spelled(value: Any) -> Any:
    return value.text if isinstance(value, Type) else value
