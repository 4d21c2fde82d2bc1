"""Finds the user's rules that can never apply, whatever the program."""

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from eggcrate.backend.engine.language.commands import RULE_COMMANDS
from eggcrate.backend.engine.language.impossible_terms import (
    attribute_problem,
    matched_terms,
    term_problem,
)
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.symbols import Table, is_users, plain_name
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.frontend.diagnostics import Diagnostic, diagnose

CODE = "inapplicable-rule"


class Inapplicable(NamedTuple):
    rule: Rule
    warning: Diagnostic
    # The operation that is not pure, if that is the cause.
    impure: str


def inapplicable(library: Library, text: str = "") -> list[Inapplicable]:
    """Any operation may carry further attributes, so one that occurs in the text is not doubted."""
    rules = [*library.user.rules, *(each.rule for each in library.user.pricings)]
    supply, commands = _Supply(library, rules, text), dict[int, list[Rule]]()
    for rule in (each for each in rules if each.node.head in RULE_COMMANDS):
        commands.setdefault(id(rule.node), []).append(rule)
    found = []
    for rule, *others in commands.values():
        if supply.live.isdisjoint([rule, *others]):
            place, cause, impure = next(supply.problems(rule))
            message = f"the rule '{rule.name}' can never apply: {cause}"
            warning = diagnose(place.source, place.offset, "warning", CODE, message)
            found.append(Inapplicable(rule, warning, impure))
    return found


def _kind(table: Table) -> Hashable:
    """Operations match alike whether or not their operands are written as lists."""
    return (table.operation.name, table.operation.attributes) if table.operation else table


class _Supply:
    """Works out which tables may get rows, from the program or from rules that may apply."""

    def __init__(self, library: Library, rules: Sequence[Rule], text: str) -> None:
        self._library, self._rules, self._text = library, rules, text
        self._catalog = library.user.namespace.catalog
        # Whoever imports a module may fill its tables.
        exported = (each for module in library.user_modules for each in module.exports.values())
        self._filled: set[Hashable] = {*exported}
        self.live: set[Rule] = set()
        waiting = list(rules)
        while ready := [rule for rule in waiting if not any(self.problems(rule))]:
            self.live.update(ready)
            self._filled.update(_kind(table) for rule in ready for table in rule.writes)
            waiting = [rule for rule in waiting if rule not in self.live]

    def problems(self, rule: Rule) -> Iterator[tuple[Node, str, str]]:
        for table in (each for each in rule.reads if _kind(each) not in self._filled):
            name = plain_name(table)
            if table.operation:
                cause = self._operation_problem(table)
                if cause and not self._is_made(table):
                    place = next(
                        (each for each in matched_terms(rule) if each.head == name), rule.node
                    )
                    yield place, cause, name * (not self._may_be_pure(name))
            elif is_users(table.name):
                is_written = any(table in each.writes for each in self._rules)
                who = "no rule that can apply" if is_written else "nothing"
                yield rule.node, f"{who} writes '{name}'", ""
        if problem := rule.node.head != "birewrite" and term_problem(rule, self._catalog):
            yield *problem, ""

    def _operation_problem(self, table: Table) -> str:
        assert table.operation
        name = table.operation.name
        if not self._may_be_pure(name):
            return f'nothing says (pure "{name}")'
        return attribute_problem(table.operation, self._catalog, lambda each: self._has(name, each))

    def _has(self, operation: str, attribute: str) -> bool:
        if re.search(rf"(?<![\w.%@$-]){re.escape(attribute)}\"?\s*[=,}}]", self._text):
            return True
        signatures = (table.operation for table in self._built_in if table.operation)
        return any(each.name == operation and attribute in each.attributes for each in signatures)

    def _is_made(self, table: Table) -> bool:
        rules = self._library.rewrites.rules
        return any(_kind(each) == _kind(table) for rule in rules for each in rule.writes)

    @cached_property
    def _built_in(self) -> set[Table]:
        return {t for rule in self._library.rewrites.rules for t in (*rule.reads, *rule.writes)}

    def _may_be_pure(self, name: str) -> bool:
        format = self._catalog.format_of(name)
        known = {name, format.name, format.group} if format else {name}
        return self._pure is None or not known.isdisjoint(self._pure)

    @cached_property
    def _pure(self) -> set[str] | None:
        """The operations and groups that may be pure. None stands for any."""
        found = set()
        for name in ("pure", "implicit-in"):
            for rule in self._library.writers(self._library.table(name)):
                for cell in (atom.cells[0] for atom in rule.conclusions if atom.table.name == name):
                    if not (names := {cell[1:-1]} if cell[0] == '"' else _named_by(rule, cell)):
                        return None
                    found |= names
        return found


def _named_by(rule: Rule, variable: str) -> set[str]:
    """Return the operations or groups among whose rows a rule looks up a name."""
    names = (atom.cells for atom in rule.premises if atom.table.name == "op-name")
    operations = {operation for operation, name in names if name == variable}
    tables = (atom.table.name for atom in rule.premises if operations & {*atom.cells[:1]})
    return {name.partition("/")[0] for name in tables if "." in name and "::" not in name}
