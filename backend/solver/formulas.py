"""Turns the quantities of rules/core/, and the tests before an access, into formulas for z3."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import z3

from eggcrate.backend.facts import Facts
from eggcrate.backend.solver.primitives import NEVER_WRAP, apply, holds, wrapped
from eggcrate.frontend.ir.core import Operation, Value

Quantity = Hashable
# Past these, a quantity is taken as unknown.
_DEEPEST = 60
_MOST_QUANTITIES = 600
_LAST = 2**62


class Graph:
    """The rows that the rules give, by their first column."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._tables: dict[str, dict[Any, list[tuple[Any, ...]]]] = {}

    def rows(self, table: str, key: Any) -> list[tuple[Any, ...]]:
        if table not in self._tables:
            self._tables[table] = defaultdict(list)
            for first, *rest in self._facts.opaque_rows(table):
                self._tables[table][first].append(tuple(rest))
        return self._tables[table].get(key, [])

    def bounds(self, quantity: Quantity) -> tuple[int, int] | None:
        low, high = self.rows("low", quantity), self.rows("high", quantity)
        return (low[0][0], high[0][0]) if low and high else None

    def value(self, quantity: Quantity) -> Value | None:
        values: list[Value] = [value for (value,) in self.rows("named-by", quantity)]
        return min(values, key=lambda value: value.id, default=None)


class Symbol(NamedTuple):
    """A variable, which takes each value that passes the tests, or else an unknown."""

    quantity: Quantity
    constant: z3.ArithRef
    term: z3.ArithRef
    # Callers come before callees. An unknown may differ with each variable that is no later.
    order: tuple[int, int]


class Formula:
    """When an access runs. The path is the access, and then the calls that lead to it."""

    def __init__(
        self, graph: Graph, path: Sequence[Operation], context: z3.Context, in_first_trips: bool
    ) -> None:
        """If asked, a loop that carries an otherwise unknown value is held in its first trip."""
        self._graph, self._path, self._context = graph, path, context
        self._starts = [dict(graph.rows("site-starts", op)) for op in path]
        self._in_first_trips, self.has_carried = in_first_trips, False
        self._terms: dict[tuple[int, Quantity], z3.ArithRef] = {}
        self._depth = 0
        self._counters = [{q: rest for q, *rest in graph.rows("site-counts", op)} for op in path]
        self._actuals = [dict(graph.rows("binds", call)) for call in path[1:]] + [{}]
        self.variables: list[Symbol] = []
        self.unknowns: list[Symbol] = []
        self.unknown_guards: list[tuple[int, int]] = []
        self.tests: dict[str, list[z3.BoolRef]] = {"loop": [], "guard": []}
        # That nothing of 32 bits or more overflows, as the terms assume.
        self.fits: list[z3.BoolRef] = []

    def add_tests(self) -> None:
        for level, site in enumerate(self._path):
            for kind, predicate, a, b in self._graph.rows("site-test", site):
                self.tests[kind].append(holds(predicate, self.term(a, level), self.term(b, level)))
            self.unknown_guards += ((-level, n) for (n,) in self._graph.rows("site-unknown", site))

    def term(self, quantity: Quantity, level: int = 0) -> z3.ArithRef:
        if (level, quantity) not in self._terms:
            self._depth += 1
            if self._depth > _DEEPEST or len(self._terms) > _MOST_QUANTITIES:
                found = self._unknown(quantity, (0, _LAST))
            else:
                found = self._translated(quantity, level)
            self._terms[level, quantity] = found
            self._depth -= 1
        return self._terms[level, quantity]

    def _translated(self, quantity: Quantity, level: int) -> z3.ArithRef:
        graph, bounds = self._graph, self._graph.bounds(quantity)
        if quantity in self._counters[level]:
            return self._variable(quantity, level)
        if quantity in self._actuals[level]:
            return self.term(self._actuals[level][quantity], level + 1)
        if bounds and bounds[0] == bounds[1]:
            return z3.IntVal(bounds[0], self._context)
        for (other,) in graph.rows("same-as", quantity):
            return self.term(other, level)
        for row in graph.rows("picks", quantity):
            test, a, b = (self.term(each, level) for each in row)
            return a if a.eq(b) else z3.If(test != 0, a, b)
        for primitive, a, b, bits in graph.rows("applies", quantity):
            found = apply(primitive, self.term(a, level), self.term(b, level), bits)
            if found is not None:
                return found if primitive in NEVER_WRAP else self._fitted(found, quantity, bounds)
        if quantity in self._starts[level]:
            self.has_carried = True
            if self._in_first_trips:
                for (variable,) in graph.rows("shares-loop", quantity):
                    start = self._counters[level][variable][0]
                    self.tests["loop"].append(self.term(variable, level) == self.term(start, level))
                return self.term(self._starts[level][quantity], level)
        return self._unknown(quantity, self._order(quantity, level))

    def _fitted(
        self, term: z3.ArithRef, quantity: Quantity, bounds: tuple[int, int] | None
    ) -> z3.ArithRef:
        top, least, greatest = self._graph.rows("limits", quantity)[0]
        if bounds and (bounds[0] > least or bounds[1] < greatest):
            return term
        if top < 2**31 - 1:
            return wrapped(term, top.bit_length() + 1)
        self.fits += [~top <= term, term <= top]
        return term

    def _order(self, quantity: Quantity, level: int) -> tuple[int, int]:
        return -level, min((n for (n,) in self._graph.rows("begins-at", quantity)), default=_LAST)

    def _variable(self, quantity: Quantity, level: int) -> z3.ArithRef:
        start, step = (self.term(each, level) for each in self._counters[level][quantity])
        trip = z3.Int(f"trip{len(self.variables)}", self._context)
        term = start + trip * step
        self.variables.append(Symbol(quantity, trip, term, self._order(quantity, level)))
        self.tests["loop"].append(trip >= 0)
        earlier = self._graph.rows("tested-before", quantity)
        for predicate, limit in earlier:
            passed = holds(predicate, term - step, self.term(limit, level))
            self.tests["loop"].append(z3.Or(trip == 0, passed))
        if not earlier:
            self.tests["loop"].append(step > 0)
        return term

    def _unknown(self, quantity: Quantity, order: tuple[int, int]) -> z3.ArithRef:
        constant = z3.Int(f"unknown{len(self.unknowns)}", self._context)
        self.unknowns.append(Symbol(quantity, constant, constant, order))
        if bounds := self._graph.bounds(quantity):
            self.tests["loop"] += [bounds[0] <= constant, constant <= bounds[1]]
        return constant

    def free_variables(self) -> list[Symbol]:
        """Return the variables that can be chosen without a change in anything unknown."""
        orders = [*self.unknown_guards, *(each.order for each in self.unknowns)]
        return [each for each in self.variables if all(order < each.order for order in orders)]
