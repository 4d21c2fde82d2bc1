"""Decides which suspects of rules/analyses/bounds/ really lie outside.

A subscript does if, whatever is unknown, some trip or thread of those that run takes it there.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import z3

from eggcrate.backend.facts import Facts
from eggcrate.backend.solver.formulas import Formula, Graph, Quantity, Symbol
from eggcrate.frontend.facts.structure import Rows
from eggcrate.frontend.ir.core import Operation, Value

# z3's work on one question. It is no time, so the answers do not depend on the machine.
_BUDGET = 300_000
_DEEPEST_CALL = 4
_MOST_PATHS = 32
_SMALL = 64
_MOST_WISHES = 8


class _Witness(NamedTuple):
    # "always", "sometimes" or "unguarded".
    when: str
    # The first index, the last one, and the size.
    numbers: list[int]
    values: list[tuple[Value, str, int]]
    calls: Sequence[Operation]


class _Question:
    """One subscript, reached by one path of calls."""

    def __init__(
        self,
        graph: Graph,
        path: Sequence[Operation],
        parts: Sequence[Quantity],
        solver: "_Solver",
        in_first_trips: bool = False,
    ) -> None:
        self._graph, self._path, self._solver = graph, path, solver
        formula = self.formula = Formula(graph, path, solver.context, in_first_trips)
        self._first, count, self._last, self._size = map(formula.term, parts)
        self._own = [*formula.variables, *formula.unknowns]
        formula.add_tests()
        self._runs = z3.And(*formula.tests["loop"], *formula.tests["guard"], count > 0)
        ends = self._first, self._last
        self._outside = z3.Or(*(end < 0 for end in ends), *(end >= self._size for end in ends))
        self._fault = z3.And(self._runs, self._outside, *formula.fits)

    def is_possible(self) -> bool:
        return bool(self._solver.check(self._fault) == z3.sat)

    def is_certain(self, flags: Sequence[Symbol] = ()) -> bool:
        """Tell whether no values of the unknowns, but for these flags, let it run and be right."""
        formula = self.formula
        free = [each.constant for each in (*formula.free_variables(), *flags)]
        if len(free) == len(formula.variables) + len(formula.unknowns):
            return True
        never = z3.Not(z3.And(self._runs, self._outside))
        is_right = z3.ForAll(free, never) if free else never
        return bool(self._solver.check(z3.And(self._runs, is_right)) == z3.unsat)

    def is_unguarded(self, inputs: Sequence[Symbol]) -> bool:
        """Tell whether guards, which rest on nothing else unknown, end just one index too late."""
        formula, check = self.formula, self._solver.check
        known = {each.quantity for each in (*self._own, *inputs)}
        if formula.unknown_guards or any(each.quantity not in known for each in formula.unknowns):
            return False
        beyond = self._last > self._size
        return bool(
            formula.tests["guard"]
            and check(z3.And(self._runs, beyond)) == z3.unsat
            and check(z3.And(*formula.tests["loop"], beyond, *formula.fits)) == z3.sat
            and check(z3.And(self._fault, self._last == self._size)) == z3.sat
        )

    def witness(self, when: str, flags: Sequence[Symbol] = ()) -> _Witness | None:
        """Prefer small inputs, and an index just outside."""
        formula = self.formula
        numbers = (each.constant for each in formula.unknowns)
        wishes = [wish for n in numbers for wish in (n >= 0, n <= _SMALL)][:_MOST_WISHES]
        wishes += [z3.Or(self._last == self._size, self._first == -1), self._size > 1]
        if when == "unguarded":
            wishes.insert(0, self._last == self._size)
        if (model := self._solver.model(self._fault, wishes)) is None:
            return None

        def number(term: z3.ArithRef) -> int:
            return int(model.eval(term, model_completion=True).as_long())

        shown = {each.quantity for each in (*self._own, *flags)}
        values = [
            (value, role, number(each.term))
            for role, symbols in (("variable", formula.variables), ("input", formula.unknowns))
            for each in symbols
            if each.quantity in shown and (value := self._graph.value(each.quantity))
        ]
        ends = [*map(number, (self._first, self._last, self._size))]
        if any(abs(n) >> 63 for n in (*ends, *(n for _, _, n in values))):
            return None
        return _Witness(when, ends, values, self._path[1:])


class _Solver:
    def __init__(self) -> None:
        self.context = z3.Context()
        # Equal formulas are one term, which is kept so that its id is not used again.
        self._answers: dict[int, tuple[z3.BoolRef, z3.CheckSatResult]] = {}

    def _holding(self, formula: z3.BoolRef) -> z3.Solver:
        solver = z3.SimpleSolver(self.context)
        solver.set("rlimit", _BUDGET)
        solver.add(formula)
        return solver

    def check(self, formula: z3.BoolRef) -> z3.CheckSatResult:
        if formula.get_id() not in self._answers:
            self._answers[formula.get_id()] = formula, self._holding(formula).check()
        return self._answers[formula.get_id()][1]

    def model(self, formula: z3.BoolRef, wishes: Sequence[z3.BoolRef]) -> z3.ModelRef | None:
        solver, found = self._holding(formula), None
        for wish in (z3.BoolVal(True, self.context), *wishes):
            solver.push()
            solver.add(wish)
            if solver.check() == z3.sat:
                found = solver.model()
            else:
                solver.pop()
        return found


class _Search:
    """Tries a subscript in its own function, and then under each path of calls that it rests on."""

    def __init__(self, facts: Facts) -> None:
        self._graph, self._solver = Graph(facts), _Solver()
        self._calls: dict[Quantity, list[Operation]] = {}
        for call, formal, _ in sorted(facts.opaque_rows("binds"), key=lambda row: row[0].id):
            self._calls.setdefault(formal, []).append(call)
        self._parameters = {value for _, _, value in facts.rows("parameter")}

    def witness(self, access: Operation, parts: Sequence[Quantity]) -> _Witness | None:
        paths = [[access]]
        for path in paths:
            question = _Question(self._graph, path, parts, self._solver)
            if not question.is_possible():
                continue
            if certain := self._certain(question, path, parts):
                is_only = all(self._graph.rows("only-way-in", call) for call in path[1:])
                return certain.witness("always" if is_only else "sometimes")
            unknowns = question.formula.unknowns
            calls = (
                self._calls.get(u.quantity, ()) for u in unknowns if u.order[0] == 1 - len(path)
            )
            if callers := dict.fromkeys(call for each in calls for call in each):
                longer = [
                    [*path, c] for c in callers if c not in path and len(path) <= _DEEPEST_CALL
                ]
                paths += longer[: _MOST_PATHS - len(paths)]
                continue
            inputs = [*self._inputs(unknowns)]
            flags = [each for each in inputs if self._graph.bounds(each.quantity) == (-1, 0)]
            if flags and question.is_certain(flags):
                return question.witness("sometimes", flags)
            if question.is_unguarded(inputs):
                return question.witness("unguarded")
        return None

    def _certain(
        self, question: _Question, path: Sequence[Operation], parts: Sequence[Quantity]
    ) -> _Question | None:
        """Return the question if its fault is certain, or else that about first trips if so."""
        if question.is_certain():
            return question
        if not question.formula.has_carried:
            return None
        first = _Question(self._graph, path, parts, self._solver, in_first_trips=True)
        return first if first.is_possible() and first.is_certain() else None

    def _inputs(self, unknowns: Sequence[Symbol]) -> Iterator[Symbol]:
        """Yield the parameters, and the sizes of buffers and of launches."""
        for each in unknowns:
            value = self._graph.value(each.quantity)
            if value is None or value in self._parameters:
                yield each


def _witnesses(facts: Facts) -> dict[Operation, tuple[Value, int, _Witness]]:
    """An operation gets one, for its first axis that has any."""
    found, search = {}, _Search(facts)
    suspects = sorted(facts.opaque_rows("suspect"), key=lambda row: (row[0].id, row[1].id, row[2]))
    for access, shaped, axis, *parts in suspects:
        if access not in found and (witness := search.witness(access, parts)):
            found[access] = shaped, axis, witness
    return found


def lies_outside(facts: Facts) -> Rows:
    found = facts.result(_witnesses).items()
    return ((op.id, shaped.id, axis, w.when, *w.numbers) for op, (shaped, axis, w) in found)


def outside_with(facts: Facts) -> Rows:
    found = facts.result(_witnesses).items()
    return ((op.id, v.id, role, n) for op, (_, _, w) in found for v, role, n in w.values)


def outside_through(facts: Facts) -> Rows:
    found = facts.result(_witnesses).items()
    return ((op.id, call.id) for op, (_, _, witness) in found for call in witness.calls)
