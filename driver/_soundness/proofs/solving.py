"""Asks z3, in several ways. Budgets count its work, so results do not depend on the machine."""

import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import z3

from eggcrate._soundness.proofs.integers import AsIntegers

_QUICK, _PATIENT = 150_000, 6_000_000
_MOST_VALUES = 130


class Answer(NamedTuple):
    is_settled: bool
    model: Any = None

    @property
    def is_impossible(self) -> bool:
        return self.is_settled and self.model is None


class Solver:
    def __init__(self, context: Any, deadline: float) -> None:
        self._context, self._deadline = context, deadline
        # Each formula is kept, or its id could become another's.
        self._answers: dict[int, tuple[Any, Answer]] = {}
        self._bits = z3.Tactic("qffpbv", context)

    def quickly(self, formula: Any, budget: int = _QUICK, of_bits: bool = True) -> Answer:
        simple = z3.simplify(formula)
        if z3.is_false(simple):
            return Answer(True)
        if (left := self._deadline - time.monotonic()) <= 0:
            return Answer(False)
        solver = self._bits.solver() if of_bits else z3.SimpleSolver(self._context)
        solver.set(rlimit=budget, timeout=int(1000 * min(left, 3600)) + 1)
        solver.add(simple)
        result = solver.check()
        return Answer(result != z3.unknown, solver.model() if result == z3.sat else None)

    def solve(
        self, given: Any, sought: Any, constants: Sequence[Any], of_bits: bool, is_patient: bool
    ) -> Answer:
        """Find a model of both. `given` may leave one of the `constants` only a few values."""
        formula = z3.And(given, sought)
        if formula.get_id() not in self._answers:
            answer = Answer(z3.is_false(z3.simplify(sought, som=True)))
            for attempt in (
                lambda: self.quickly(formula, of_bits=of_bits),
                lambda: self._as_integers(formula),
                lambda: self._by_cases(given, formula, constants),
                lambda: self.quickly(formula, _PATIENT, of_bits),
            )[: None if is_patient else 1]:
                answer = answer if answer.is_settled else attempt()
            self._answers[formula.get_id()] = formula, answer
        return self._answers[formula.get_id()][1]

    def _as_integers(self, formula: Any) -> Answer:
        integers = AsIntegers(self._context)
        translated = z3.And(integers.truth(formula), *integers.axioms)
        return Answer(self.quickly(translated, of_bits=False).is_impossible)

    def _by_cases(self, given: Any, formula: Any, constants: Sequence[Any]) -> Answer:
        for constant in constants:
            if (values := self._values(given, constant)) is not None:
                cases = (
                    z3.And(constant == v, z3.substitute(formula, (constant, v))) for v in values
                )
                answers = map(self.quickly, cases)
                return next((each for each in answers if not each.is_impossible), Answer(True))
        return Answer(False)

    def _values(self, given: Any, constant: Any) -> list[Any] | None:
        solver, values = z3.SimpleSolver(self._context), list[Any]()
        solver.set(rlimit=_QUICK)
        solver.add(given)
        while len(values) <= _MOST_VALUES and (result := solver.check()) != z3.unknown:
            if result == z3.unsat:
                return values
            values.append(solver.model().eval(constant, True))
            solver.add(constant != values[-1])
        return None

    def plainest(self, formula: Any, model: Any, wishes: Iterable[Any], of_bits: bool) -> Any:
        """Return a model that fulfils as many wishes as it can, the first ones first."""
        for wish in wishes:
            wished = z3.And(formula, wish)
            is_met = z3.is_true(model.eval(wish, True))
            if (
                found := model if is_met else self.quickly(wished, of_bits=of_bits).model
            ) is not None:
                formula, model = wished, found
        return model
