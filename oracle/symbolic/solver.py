"""Asks z3 about terms, within a budget of its work."""

from collections.abc import Sequence
from typing import Any

import z3

from eggcrate.oracle.numbers import is_float, width_of
from eggcrate.oracle.scalars.definitions import Number, evaluate, refines
from eggcrate.oracle.symbolic.algebra import Floats, Symbolic
from eggcrate.oracle.symbolic.terms import MEMORY, OutOfBudget, Term, subterms

# In the units of z3's work: what it costs to start a query, and to build one term for it.
_QUERY, _TERM = 5_000, 500
_ROUNDED = {"arith.addf", "arith.subf", "arith.mulf", "arith.divf", "math.sqrt", "math.fma"}
_ROUNDED |= {"vector.fma"}
_MOST_MEGABYTES = 1500
# The circuits of these grow with the square of the width.
_LARGE = ("mul", "div", "rem", "fma", "sqrt", "pow")


class Undecidable(Exception):
    """The solver gave up."""


class AbstractFloats(Floats):
    """Arithmetic as uninterpreted functions, of which only a few laws are known.

    That spares the solver the circuits. What holds for any such functions holds for floats.
    """

    def _commutative(self, name: str, unit: float, a: Any, b: Any) -> Any:
        is_less, one = self.lt(a, b), self.constant(unit)
        general = self.unknown(name, self.ite(is_less, a, b), self.ite(is_less, b, a))
        general = self._unless_nan(a, b, general)
        return self.ite(self.same(a, one), b, self.ite(self.same(b, one), a, general))

    def _unless_nan(self, a: Any, b: Any, result: Any) -> Any:
        has_nan = self.any(self.is_nan(a), self.is_nan(b))
        return self.ite(has_nan, self.constant(float("nan")), result)

    def _signed(self, a: Any, b: Any, result: Any) -> Any:
        size = self.abs(result)
        return self.ite(self.is_negative(a) == self.is_negative(b), size, self.neg(size))

    def add(self, a: Any, b: Any) -> Any:
        return self._commutative("add", -0.0, a, b)

    def mul(self, a: Any, b: Any) -> Any:
        return self._signed(a, b, self._commutative("mul", 1.0, self.abs(a), self.abs(b)))

    def div(self, a: Any, b: Any) -> Any:
        general = self._unless_nan(a, b, self.unknown("div", self.abs(a), self.abs(b)))
        return self._signed(a, b, self.ite(self.same(self.abs(b), self.constant(1.0)), a, general))

    def sqrt(self, a: Any) -> Any:
        return self.unknown("sqrt", a)

    def fma(self, a: Any, b: Any, c: Any) -> Any:
        return self.unknown("fma", a, b, c)


class Abstract(Symbolic):
    floats = AbstractFloats


class _Lowering:
    """Translates terms into an algebra. Memory is an array for each part of a number."""

    def __init__(self, algebra: Symbolic) -> None:
        self.algebra = algebra
        self.numbers: dict[Term, Any] = {}
        self._faults: dict[Term, Any] = {}

    def number(self, element: Any, of: str) -> Any:
        if not isinstance(element, Term):
            return self.algebra.constant(element, of)
        for term in subterms([element], self.numbers):
            operands = list(map(self.number, term.operands, term.op.operands))
            self.numbers[term] = self._lower(term, operands)
        return self.numbers[element]

    def truth(self, condition: Any) -> Any:
        return self.number(condition, "i1").value == 1

    def _variable(self, name: str, of: str, flags: frozenset[str]) -> Number | None:
        algebra = self.algebra
        if of == MEMORY:  # It holds several types, so nothing is known of what a load gives.
            return None
        if of.startswith(MEMORY):
            truth = z3.BoolSort(algebra.context)
            parts = zip(Number._fields, (algebra(of.split()[1]).sort, truth, truth), strict=True)
            return Number(*(z3.Array(f"{name} {n}", algebra("i64").sort, s) for n, s in parts))
        number = algebra.variable(name, of, "poison" in flags)
        if "nsz" not in flags:
            return number
        is_open = z3.Bool(f"{name} is open", algebra.context)
        return number._replace(is_open=z3.And(is_open, algebra(of).is_zero(number.value)))

    def _lower(self, term: Term, operands: list[Any]) -> Number | None:
        op, algebra, t = term.op, self.algebra, self.algebra("i1")
        match op.name, operands:
            case "variable", _:
                return self._variable(op.variant, op.result, op.flags)
            case "load", [None, _]:
                flags = frozenset(["poison", *["nsz"] * is_float(op.result)])
                return self._variable(f"load {term.serial}", op.result, flags)
            case "load", [state, address]:
                value, is_poison, is_open = (part[address.value] for part in state)
                is_zero = is_float(op.result) and algebra(op.result).is_zero(value)
                return Number(value, is_poison, t.all(is_open, is_zero))
            case "store", [state, address, stored]:
                parts = zip(state or (), stored, strict=False)
                return state and Number(*(z3.Store(a, address.value, each) for a, each in parts))
            case "refines", _:
                return Number(t.bit(refines(algebra, op.operands[0], *operands)))
            case "faults", _:
                return Number(t.bit(self._faults[term.operands[0]]))
            case "all", _:
                return Number(t.bit(t.all(*(each.value == 1 for each in operands))))
            case "not", [condition]:
                return Number(~condition.value)
        outcome = evaluate(algebra, op, operands)
        if outcome.undefined:
            self._faults[term] = t.any(*(condition for condition, _ in outcome.undefined))
        return outcome.result


def _size(term: Term, is_exact: bool) -> int:
    """z3 counts little of the work of building a circuit, so this says beforehand what it costs."""
    name, width = term.op.name, width_of(term.op.result)
    if any(word in name for word in _LARGE) and (is_exact or name not in _ROUNDED):
        return (200 if is_float(term.op.result) else 20) * width**2
    if name in ("load", "store"):
        return 20_000
    return 4_000 * width if name in _ROUNDED else 0


class Model:
    def __init__(self, lowering: _Lowering, model: Any) -> None:
        self._lowering, self._model = lowering, model

    def __getitem__(self, element: Any) -> Any:
        """Return a number or poison. What the query does not mention is 0."""
        if not isinstance(element, Term):
            return element
        if element not in self._lowering.numbers:
            return 0
        number = self._lowering.numbers[element]
        return self._lowering.algebra.read(self._model, number, element.op.result)


class Solver:
    def __init__(self, budget: int, is_as_written: bool) -> None:
        self.budget = budget
        self._is_as_written = is_as_written
        self._lowerings: list[_Lowering] = []
        self._counted = 0

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget <= 0:
            raise OutOfBudget

    def find(self, conditions: Sequence[Any], share: float, is_exact: bool = True) -> Model | None:
        """Return a model of the conditions, if there is one. It may take a share of the budget."""
        if not all(each for each in conditions if not isinstance(each, Term)):
            return None
        if not self._lowerings:
            abstract = Abstract()
            self._lowerings = [_Lowering(abstract), _Lowering(Symbolic(abstract.context))]
            for each in self._lowerings:
                each.algebra.is_as_written = self._is_as_written
        terms = list(subterms(conditions))
        if any(each.op.name in _ROUNDED for each in terms):
            try:
                model = self._check(self._lowerings[0], conditions, terms, share / 3)
                if model is None or not is_exact:
                    return model
            except Undecidable:
                if not is_exact:
                    raise
        return self._check(self._lowerings[1], conditions, terms, share)

    def _check(
        self, lowering: _Lowering, conditions: Sequence[Any], terms: Sequence[Term], share: float
    ) -> Model | None:
        circuits = sum(_size(each, is_exact=lowering is self._lowerings[1]) for each in terms)
        work = int(self.budget * share)
        if _TERM * len(terms) + circuits > work:
            raise Undecidable
        self.spend(_QUERY + _TERM * len(terms))
        solver = z3.Solver(ctx=lowering.algebra.context)
        solver.set("rlimit", max(work, 1))
        solver.set("max_memory", _MOST_MEGABYTES)
        solver.add(*map(lowering.truth, conditions))
        answer, statistics = solver.check(), solver.statistics()
        if "rlimit count" in statistics.keys():  # noqa: SIM118
            counted, self._counted = self._counted, statistics.get_key_value("rlimit count")
            self.budget -= self._counted - counted
        if answer == z3.unknown and "keyboard" in solver.reason_unknown():
            raise KeyboardInterrupt
        if answer == z3.unknown:
            raise Undecidable
        return Model(lowering, solver.model()) if answer == z3.sat else None
