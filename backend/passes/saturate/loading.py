"""Turns the terms of some scopes into rows for an e-graph."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from eggcrate.backend.engine.language.symbols import Table
from eggcrate.backend.passes.saturate.scopes import Scope, Term
from eggcrate.frontend.facts.structure import Row
from eggcrate.frontend.facts.terms import Ground, buffer_term, chain, results_term, type_term
from eggcrate.frontend.ir.core import Operation, Value


def number_of(operation: Operation) -> int:
    """What stands for a whole operation in a row. One with several results is no value."""
    return _beside_values(operation) if operation.results[1:] else operation.results[0].id


def _beside_values(operation: Operation) -> int:
    return -1 - operation.id


def _list(values: Sequence[Value]) -> Ground:
    return chain("expr-cons", [value.id for value in values], "no-exprs")


class Rows:
    def __init__(self, tables: Mapping[str, Table], scopes: Sequence[Scope]) -> None:
        self.of: defaultdict[Table, list[Row]] = defaultdict(list)
        # The expressions that depend on no argument. Few rules need to know.
        self.closed: list[Row] = []
        # The tables of the operations that stand in the regions of terms.
        self.nested: set[Table] = set()
        self.flagged_dialects: set[str] = set()
        self._tables = tables
        self._numbers: dict[Ground, int] = {}
        self._type_numbers: dict[str, int] = {}
        self._typed: dict[int, int] = {}
        for scope in scopes:
            self._add_scope(scope)
        self.of[tables["type"]] += self._typed.items()
        index = self._number(("named-type", "index"))
        self.of[tables["bit-width"]].append((index, scopes[0].index_width))

    def _number(self, cell: Any) -> Any:
        """Give a type, an attribute or a list its row, and return what stands for it in others."""
        if not isinstance(cell, tuple):
            return cell
        if cell not in self._numbers:
            arguments = [self._number(each) for each in cell[1:]]
            self._numbers[cell] = len(self._numbers)
            self.of[self._tables[cell[0]]].append((*arguments, self._numbers[cell]))
        return self._numbers[cell]

    def _add_scope(self, scope: Scope) -> None:
        for value in scope.values():
            assert value.type
            if value.type.text not in self._type_numbers:
                number = self._type_numbers[value.type.text] = self._number(type_term(value.type))
                if parts := buffer_term(value.type):
                    self.of[self._tables[parts[0]]].append((*map(self._number, parts[1:]), number))
            self._typed[value.id] = self._type_numbers[value.type.text]
        for operation, term in scope.terms.items():
            self._add(operation, term, number_of(operation))
            if operation.parent in scope.terms:
                self.nested.add(term.table)
        for operation, term in scope.implicit.items():
            template = _beside_values(operation)
            self._add(operation, term, template)
            self.of[self._tables["implicit-argument"]].append((operation.results[0].id, template))
        self._add_closed(scope)
        if any(term.regions for term in scope.terms.values()):
            self.of[self._tables["alpha-equivalent"]] += _twins(scope)

    def _add(self, operation: Operation, term: Term, number: int) -> None:
        results = operation.results
        if results[1:]:
            types = [type_term(value.type) for value in results if value.type]
            self._typed[number] = self._number(results_term(types))
            self.of[self._tables["result-of"]] += ((n, number, v.id) for n, v in enumerate(results))
        cells = [self._typed.setdefault(number, self._typed[results[0].id])]
        cells += map(self._number, term.cells)
        cells += (value.id for value in operation.operands)
        for arguments, yields in term.regions:
            cells.append(self._number(("region-of", _list(arguments), _list(yields))))
            self.of[self._tables["region-argument"]] += ((value.id,) for value in arguments)
        self.of[term.table].append((*cells, number))
        if term.flags:
            self.flagged_dialects.add(operation.name.partition(".")[0])

    def _add_closed(self, scope: Scope) -> None:
        """Inside a term, the rules of heights find what is closed."""
        for value in dict.fromkeys(scope.values()):
            if not (value.block and value.block.region.owner in scope.terms):
                self.closed.append((value.id,))
        outermost = (op for op in scope.terms if op.results[1:] and op.parent not in scope.terms)
        self.closed += ((number_of(operation),) for operation in outermost)


def _twins(scope: Scope) -> list[Row]:
    """Pair the operations that are equal but for the names of their arguments, by value numbering.

    Their regions stay apart, or a pattern would match each of them for every such operation.
    """
    pairs: list[Row] = []
    numbers: dict[Hashable, int] = {}
    outer: dict[Value, Hashable] = {}
    first: dict[int, Operation] = {}

    def numbered(operation: Operation, known: dict[Value, Hashable], depth: int) -> int:
        def read(values: Sequence[Value]) -> Hashable:
            return tuple(known.get(value) or outer.get(value, value) for value in values)

        term = scope.terms.get(operation) or scope.implicit[operation]
        parts = [term.table, repr(term.cells), read(operation.operands), _types(operation.results)]
        parts.append(depth if operation in scope.implicit else None)
        for region, (_, yields) in zip(operation.regions, term.regions, strict=True):
            (block,) = region.blocks
            known |= {value: ("argument", depth, n) for n, value in enumerate(block.arguments)}
            for inner in block.operations:
                if inner in scope.terms or inner in scope.implicit:
                    number = numbered(inner, known, depth + 1)
                    known |= {value: (number, n) for n, value in enumerate(inner.results)}
            parts += _types(block.arguments), read(yields)
        return numbers.setdefault(tuple(parts), len(numbers))

    for operation in scope.places.operations:
        if operation in scope.implicit or operation in scope.terms:
            number = numbered(operation, {}, 0)
            if operation in scope.implicit:
                number = numbers.setdefault((number, operation.block), len(numbers))
            outer |= {value: (number, n) for n, value in enumerate(operation.results)}
            twin = first.setdefault(number, operation)
            if twin is not operation and (operation.regions or operation in scope.implicit):
                pairs.append((number_of(operation), number_of(twin)))
    return pairs


def _types(values: Sequence[Value]) -> Hashable:
    return tuple(value.type.text for value in values if value.type)
