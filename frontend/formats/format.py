"""One entry of a format file. docs/formats.md describes its keys."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import cycle, islice
from typing import Any

from eggcrate.frontend.formats.compiler import calls_of, compile_syntax
from eggcrate.frontend.formats.constraints import Constraint, Instance
from eggcrate.frontend.formats.custom_directives import CustomDirective
from eggcrate.frontend.formats.directives import Series
from eggcrate.frontend.formats.fields import KINDS, Field, FieldKind, parse_fields, split
from eggcrate.frontend.formats.operation_state import OperationState
from eggcrate.frontend.formats.type_rules import TypeRule, compile_type_rule
from eggcrate.frontend.ir.core import Block, Operation, Region, Value
from eggcrate.frontend.ir.literals import Attribute, Type

# The directives that give their attribute a value whenever they are read.
_ALWAYS_SET = ("attribute", "keyword", "enum", "integer", "float", "string", "mixed")


class Format:
    def __init__(self, name: str, entry: Mapping[str, Any], snippets: Mapping[str, str]) -> None:
        self.name = name
        self._entry = entry
        self._snippets = snippets
        self.by_kind: dict[FieldKind, tuple[Field, ...]] = {
            kind: parse_fields(kind, entry.get(kind, "")) for kind in KINDS
        }
        self.fields = {field.name: field for kind in KINDS for field in self.by_kind[kind]}
        self._positions = {f.name: n for kind in KINDS for n, f in enumerate(self.by_kind[kind])}
        self.group = f"{name.partition('.')[0]}.{entry['group']}" if "group" in entry else None
        self.traits = frozenset(entry.get("traits", "").split())
        self.terminator: str | None = entry.get("terminator")
        self.short_body: Sequence[str] = entry.get("short-body", "").split()
        self.exits: Mapping[str, str] = entry.get("exits", {})
        self.same_types: Mapping[str, str] = entry.get("same-types", {})
        self.callee: str | None = entry.get("callee")
        self.forwards: Sequence[str] = entry.get("forwards", "").split()
        self.older_operands = [text.split() for text in entry.get("older-operands", ())]
        self.type_texts: Mapping[str, str] = entry.get("types", {})

    @cached_property
    def syntaxes(self) -> list[Series]:
        """The spellings of the operation, newest first. Without any, custom syntax is opaque."""
        return [compile_syntax(text, self.fields, self.type_texts) for text in self._spellings()]

    def _spellings(self) -> list[str]:
        texts = self._entry.get("syntax", ())
        return [*map(self._expanded, [texts] if isinstance(texts, str) else texts)]

    def with_fields(self, entry: Mapping[str, Any]) -> Mapping[str, Any]:
        """Complete an entry that only adds a spelling to this format."""
        if any(kind in entry for kind in KINDS):
            return entry
        fields: dict[str, Any] = {kind: self._entry[kind] for kind in KINDS if kind in self._entry}
        return {**fields, **entry, "types": {**self.type_texts, **entry.get("types", {})}}

    def with_spellings(self, other: "Format") -> "Format":
        """Add those of a format with the same fields, whatever it calls them."""
        names: dict[str, str] = {}
        for kind in KINDS:
            own, given = self.by_kind[kind], other.by_kind[kind]
            is_same = all(a.arity == b.arity for a, b in zip(own, given, strict=False))
            if not is_same or given[len(own) :] or any(f.is_single for f in own[len(given) :]):
                return self
            names |= {b.name: a.name for a, b in zip(own, given, strict=False)}

        def renamed(pattern: str, text: str) -> str:
            return re.sub(pattern, lambda name: names.get(name[0], name[0]), text)

        added = [renamed(r"(?<=\$)\w+", text) for text in other._spellings()]
        types = {names[n]: renamed(r"(?<![$!.\w])\w+", t) for n, t in other.type_texts.items()}
        types = {name: text for name, text in types.items() if name not in self.type_texts}
        entry = {"syntax": [*self._spellings(), *added], "types": {**self.type_texts, **types}}
        return Format(self.name, {**self._entry, **entry}, self._snippets)

    def choices(self, attribute: str) -> list[str]:
        """Return the words by which the syntax spells an attribute's numbers."""
        return next((words for name, *words in self._calls("enum") if name == attribute), [])

    @cached_property
    def attribute_names(self) -> set[str]:
        """Those that its syntax, types and constraints name. A dictionary may hold further ones."""
        texts = (*self._spellings(), *self.type_texts.values(), *(c.text for c in self.constraints))
        return {name for text in texts for name in re.findall(r"\$(\w+)", text)} - {*self.fields}

    def required_attributes(self, name: str) -> list[str]:
        """Return those without which an operation of this name is invalid, as far as is known."""
        spelled = [
            {
                argument
                for item in syntax.items
                if isinstance(item, CustomDirective) and item.name in _ALWAYS_SET
                for argument in item.arguments[:2]
            }
            for syntax in self.syntaxes
        ]
        found = set.intersection(*spelled) if spelled else set()
        for each in self.constraints:
            if each.is_about(name) and not re.search(r"\b(has|or|implies)\b", each.text):
                found.update(re.findall(r"\$(\w+)", each.text))
        return sorted(found & self.attribute_names)

    def _calls(self, directive: str) -> list[list[str]]:
        return [call for text in self._spellings() for call in calls_of(directive, text)]

    def _expanded(self, syntax: str) -> str:
        def insert(match: re.Match[str]) -> str:
            if match[1] not in self._snippets:
                raise ValueError(f"unknown snippet '{match[0]}'")
            return self._snippets[match[1]]

        return re.sub(r"&(\w+)", insert, syntax)

    @cached_property
    def type_rules(self) -> list[tuple[Field, TypeRule]]:
        return [
            (self.fields[name], compile_type_rule(text, self.fields))
            for name, text in self.type_texts.items()
        ]

    @cached_property
    def constraints(self) -> list[Constraint]:
        texts = map(self._expanded, self._entry.get("constraints", ()))
        return [Constraint(text, self.fields) for text in texts]

    @cached_property
    def preconditions(self) -> list[Constraint]:
        """The constraints with a message. They hold in every release, so passes rely on them."""
        texts = map(self._expanded, self._entry.get("constraints", ()))
        return [Constraint(text, self.fields) for text in texts if "else" in text.split()]

    def violation(self, instance: Instance) -> str | None:
        """Say which of the `types` and `constraints` an operation breaks."""
        known = instance.known_types()
        state = OperationState(types=known, attributes=dict(instance.attributes))
        for field, rule in self.type_rules:
            wanted, own = rule(state), known.get(field.name, ())
            for given, expected in zip(own, cycle(wanted)) if field.name in self._implied else ():
                if given.differs_from(expected):
                    return (
                        f"{instance.name} needs {expected.text} as '{field.name}', not {given.text}"
                    )
        needs = filter(None, (each.violation(instance) for each in self.constraints))
        return next((f"{instance.name} needs {what}" for what in needs), None)

    @cached_property
    def _implied(self) -> set[str]:
        """The fields whose `types` always hold. The others have a default there."""
        spelled = self._calls("type")
        return self.type_texts.keys() - {call[0] for call in spelled}

    def instance(
        self,
        name: str,
        operands: Sequence[Type | None],
        sizes: Sequence[int],
        results: Sequence[Type | None],
        attributes: Mapping[str, Attribute],
        llvm: int,
    ) -> Instance:
        types = {"operands": operands}
        result_sizes = split(self.by_kind["results"], len(results), {}) or ()
        for fields, counts, held in (
            (self.by_kind["operands"], sizes, iter(operands)),
            (self.by_kind["results"], result_sizes, iter(results)),
        ):
            types |= {f.name: [*islice(held, n)] for f, n in zip(fields, counts, strict=False)}
        return Instance(name, types, attributes, llvm)

    def usual_sizes(self, operands: int) -> list[int] | None:
        """Share operands among the fields of an operation that states no sizes."""
        fields = self.by_kind["operands"]
        known = {fields[-1].name: 1} if fields and "destination" in self.traits else {}
        return split(fields, operands, known)

    def items(self, operation: Operation, name: str) -> Sequence[Value | Region | Block]:
        """Return what the field `name` holds in `operation`."""
        kind = self.fields[name].kind
        if kind == "regions":
            return operation.regions[self._slice(operation, name, len(operation.regions))]
        if kind == "successors":
            return operation.successors[self._slice(operation, name, len(operation.successors))]
        return self.values(operation, name)

    def values(self, operation: Operation, name: str) -> Sequence[Value]:
        kind = self.fields[name].kind
        if kind == "operands" and (sizes := operation.operand_sizes)[1:]:
            index = self._positions[name]
            first = sum(sizes[:index])
            return operation.operands[first : first + sizes[index]]
        held: Sequence[Value] = operation.operands if kind == "operands" else operation.results
        if kind == "arguments":
            blocks = operation.regions[0].blocks
            held = blocks[0].arguments if blocks else ()
        return held[self._slice(operation, name, len(held))]

    def _slice(self, operation: Operation, name: str, total: int) -> slice:
        field = self.fields[name]
        siblings = self.by_kind[field.kind]
        if len(siblings) == 1:
            return slice(total)
        sizes: Sequence[int] | None = operation.operand_sizes
        if field.kind != "operands":
            known = {
                sized: len(self.values(operation, model))
                for sized, model in self.same_types.items()
                if self.fields[sized].kind == field.kind
            }
            sizes = split(siblings, total, known)
        if sizes is None:
            return slice(0)
        index = self._positions[name]
        first = sum(sizes[:index])
        return slice(first, first + sizes[index])
