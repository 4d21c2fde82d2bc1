"""Hands the analyses' facts to the rewrites that have them as conditions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.symbols import Table
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.frontend.facts.structure import Row
from eggcrate.frontend.ir.core import Block, Operation, Region, Value
from eggcrate.frontend.ir.literals import Type


class Conditions:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        library = facts.library
        pricings = (
            each.rule for pack in (library.rewrites, library.user) for each in pack.pricings
        )
        self._rules = [*library.rewrites.rules, *library.user_rewrites, *pricings]
        # For each table, its rows by the value that ties them to an expression, or else by None.
        self._rows: dict[Table, dict[Value | None, list[Row]]] = {}

    def rows(self, table: Table, scopes: Sequence[Scope]) -> list[Row]:
        """Return the rows that can matter for the scopes."""
        if table not in self._rows:
            self._rows[table] = defaultdict(list)
            grouped = self._rows[table]
            column = self._tying_column(table)
            for row in self._facts.rows_of(table):
                grouped[None if column is None else row[column]].append(tuple(map(self._cell, row)))
        grouped = self._rows[table]
        if not grouped or None in grouped:
            return grouped.get(None, [])
        values = dict.fromkeys(value for scope in scopes for value in scope.values())
        return [row for value in values for row in grouped.get(value, ())]

    def _tying_column(self, table: Table) -> int | None:
        """Return a column that holds the value of a matched expression in every rule."""
        columns = set(range(len(table.sorts)))
        for rule in self._rules:
            tied = {atom.cells[0] for atom in rule.premises if atom.table.name == "term-of"}
            for cells in _uses(rule, table):
                columns &= {n for n, cell in enumerate(cells) if cell in tied}
        return min(columns, default=None)

    def _cell(self, cell: Any) -> Any:
        if isinstance(cell, Type):
            return self._facts.terms.type_ids[cell.text]
        return cell.id if isinstance(cell, Value | Operation | Region | Block) else cell


def _uses(rule: Rule, table: Table) -> Iterator[Sequence[str]]:
    yield from (atom.cells for atom in rule.premises if atom.table is table)
    yield from (absence.cells for absence in rule.absences if absence.table is table)
