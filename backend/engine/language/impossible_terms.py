"""Holds the operations of a pattern against their formats, to find one that no program has."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from eggcrate.backend.engine.language.operation_terms import Written, read_operation
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node, RuleError, walk
from eggcrate.backend.engine.language.symbols import Signature
from eggcrate.frontend.diagnostics import ReadError, counted, suggestion
from eggcrate.frontend.formats.constraints import Constraint, Instance
from eggcrate.frontend.formats.registry import Catalog, core_dialects
from eggcrate.frontend.ir.flags import BITS, flag_attributes
from eggcrate.frontend.ir.literals import UNIT, Type
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.parser.attributes import parse_type

_NEARLY = 0.8
# An operand is taken to allow a kind of element if it allows one of these, in one of the shapes.
_SAMPLES = {
    "integer": ("i32", "index", "i1", "i8", "i16", "i64"),
    "float": ("f32", "f16", "bf16", "f64"),
    "complex": ("complex<f32>",),
}
_SHAPES = ("{}", "tensor<4x{}>", "vector<4x{}>")
_INDEXED = re.compile(r"(?:has\(\$(\w+)\) or )?indexed_by\(operands, '([^']*)'\)")
_COUNTED = re.compile(r"(?!.* (?:or|implies) )count\((\w+)\) == (\d+)(?: and |$)")
_CONSTANTS = {"int": "integer", "float": "float"}


def matched_terms(rule: Rule) -> list[Node]:
    """Return the operations among the facts of a rule, outer ones first."""
    names = {table.operation.name for table in rule.reads if table.operation}
    if not names:
        return []
    _, first, *rest = rule.node.items
    options = dict(zip((item.text for item in rest), rest[1:], strict=False))
    listed = first if rule.node.head == "rule" else options.get(":when")
    facts = listed.items if listed else ()
    terms = [first] * (rule.node.head != "rule") + [item for f in facts for item in f.items[1:]]
    return [node for term in terms for node in walk(term) if node.head in names]


def attribute_problem(signature: Signature, catalog: Catalog, occurs: Callable[[str], bool]) -> str:
    """`occurs` tells whether an attribute that the format does not name is known otherwise."""
    name, format = signature.name, catalog.format_of(signature.name)
    flags = flag_attributes(sum(set(BITS.values()) - {BITS["fast"]}))
    for attribute in signature.attributes if format else ():
        assert format
        if attribute in flags and attribute in format.attribute_names:
            return f"a pattern asks for '{attribute}' by :flags"
        if attribute not in format.attribute_names and "." not in attribute:
            hint = suggestion(attribute, {*format.attribute_names, "type", "flags"}, _NEARLY)
            is_built_in = name.partition(".")[0] in core_dialects()
            is_open = format.by_kind["regions"] or "hidden-body" in format.traits or not is_built_in
            if (hint or not is_open) and not occurs(attribute):
                return f"{name} has no attribute '{attribute}'{hint}"
    for attribute in format.required_attributes(name) if format else ():
        if attribute not in signature.attributes:
            return f"each {name} has the attribute '{attribute}'; add :{attribute} _ for any"
    return ""


@lru_cache(maxsize=4096)
def term_problem(rule: Rule, catalog: Catalog) -> tuple[Node, str] | None:
    """Find an operation with an impossible number of operands, or impossible types."""
    try:
        for term in matched_terms(rule):
            _kinds(term, catalog)
    except _Impossible as error:
        return error.args[0], error.args[1]
    return None


class _Impossible(Exception):
    pass


def _stated_type(written: Written) -> Type | None:
    with suppress(ReadError):
        if written.type and written.type.text.startswith('"'):
            return parse_type(written.type.contents)
    return None


def _kinds(node: Node, catalog: Catalog) -> set[str]:
    """Return the kinds of element that a term may have."""
    if node.head in _CONSTANTS:
        return {_CONSTANTS[node.head]}
    if node.head == "=":
        return set(_SAMPLES).intersection(*(_kinds(item, catalog) for item in node.items[1:]))
    try:
        written = read_operation(node, catalog) if "." in node.head else None
    except RuleError:  # Only the rule's other facts tell which of its variables are lists.
        written = None
    if not (written and written.format) or written.has_lists:
        return set(_SAMPLES)
    check, results = _Check(node, written), written.format.by_kind["results"]
    result = results[0].name if len(results) == 1 and results[0].is_single else ""
    stated = _stated_type(written)
    if result and stated and check.violation(result, stated):
        raise _Impossible(node, f"{written.name} cannot have the type {stated.text}")
    kinds = {written.model(result): check.kinds(result)} if result else {}
    for operand, field in zip(written.operands, written.fields, strict=True):
        if field.is_single and operand.items:
            model, has = written.model(field.name), _kinds(operand, catalog)
            allowed = kinds.get(model) or check.kinds(field.name)
            if has and not has & allowed:
                what, gives = (" or ".join(sorted(each)) for each in (allowed, has))
                raise _Impossible(operand, f"{written.name} takes {what} values here, not {gives}")
            if model in written.format.fields:
                kinds[model] = has & allowed
    return kinds.get(written.model(result), set(_SAMPLES))


class _Check:
    """Tries types on one operation. What depends on the values of attributes is left aside."""

    def __init__(self, node: Node, written: Written) -> None:
        assert written.format
        self._written, fields = written, written.format.fields
        self._counts = {name: int(field.is_single) for name, field in fields.items()}
        self._counts |= {
            f.name: written.fields.count(f) for f in written.format.by_kind["operands"]
        }
        self._constraints: list[Constraint] = []
        for each in (c for c in written.format.constraints if c.is_about(written.name)):
            if needed := self._needed_operands(each.text):
                raise _Impossible(node, f"{written.name} takes {needed}")
            is_of_types = "$" not in re.sub(r"has\(\$\w+\)", "", each.text)
            self._constraints += [each] * (is_of_types and not each.violation(self._instance()))

    def _needed_operands(self, constraint: str) -> str:
        """Say how many operands a constraint asks for, if the term has another number."""
        written = self._written
        assert written.format
        indexed, one_field = _INDEXED.fullmatch(constraint), _COUNTED.match(constraint)
        if indexed and indexed[1] not in written.attributes:
            count = len(indexed[2].split())
            return counted(count, "operand") * (count != len(written.operands))
        names = [field.name for field in written.format.by_kind["operands"]]
        if one_field and one_field[1] in names and self._counts[one_field[1]] != int(one_field[2]):
            return f"{counted(int(one_field[2]), 'operand')} as '{one_field[1]}'"
        return ""

    def _instance(self, field: str = "", of: Type | None = None) -> Instance:
        written = self._written
        types = {
            name: [of if field and written.model(name) == written.model(field) else None] * count
            for name, count in self._counts.items()
        }
        types["operands"] = types.get("operands") or [None] * len(written.operands)
        return Instance(written.name, types, dict.fromkeys(written.attributes, UNIT), NEWEST_LLVM)

    def violation(self, field: str, of: Type) -> str | None:
        instance = self._instance(field, of)
        return next(filter(None, (each.violation(instance) for each in self._constraints)), None)

    def kinds(self, field: str) -> set[str]:
        """If no sample fits, the field wants something rarer, of any kind."""
        found = {
            kind
            for kind, elements in _SAMPLES.items()
            if any(
                not self.violation(field, parse_type(shape.format(element)))
                for shape in _SHAPES[: 2 if kind == "complex" else None]
                for element in elements
            )
        }
        return found or set(_SAMPLES)
