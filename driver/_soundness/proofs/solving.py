"""Asks z3, in several ways. Budgets count its work, so results do not depend on the machine."""

import operator
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import z3

from eggcrate._soundness.proofs.integers import AsIntegers

_QUICK, _STEADY = 150_000, 1_000_000
_MOST_VALUES = 130
_UNSIGNED = z3.Z3_OP_BUDIV, z3.Z3_OP_BUREM
_DIVISIONS = {z3.Z3_OP_BSREM: operator.truediv, z3.Z3_OP_BUREM: z3.UDiv}


class Answer(NamedTuple):
    is_settled: bool
    model: Any = None

    @property
    def is_impossible(self) -> bool:
        return self.is_settled and self.model is None


class Question(NamedTuple):
    # The conditions of the rewrite. They may leave one of the `constants` only a few values.
    given: Any
    sought: Any
    constants: Sequence[Any]

    @property
    def formula(self) -> Any:
        return z3.And(self.given, self.sought)


_Method = Callable[[Question], Answer]


def _subterms(formula: Any) -> Iterator[Any]:
    seen, pending = set(), [formula]
    while pending:
        if (term := pending.pop()).get_id() not in seen:
            seen.add(term.get_id())
            pending += term.children()
            yield term


def _first_settled(methods: list[_Method], question: Question) -> Answer:
    """The method that settles it moves to the front, since the next question will be alike."""
    for index, method in enumerate(methods):
        if (answer := method(question)).is_settled:
            methods.insert(0, methods.pop(index))
            return answer
    return Answer(False)


class Solver:
    def __init__(self, context: Any, deadline: float, most_work: int) -> None:
        self._context, self._deadline, self._most_work = context, deadline, most_work
        # Each formula is kept, or its id could become another's.
        self._answers: dict[int, tuple[Any, Answer]] = {}
        # Sums of products have a normal form, in which ring identities are plain.
        normal = z3.With(z3.Tactic("simplify", context), som=True, hoist_mul=False)
        self._usual = z3.Then(normal, "qffpbv", ctx=context)
        self._arithmetic = z3.Then("simplify", "propagate-values", "solve-eqs", "smt", ctx=context)
        self._methods: list[_Method] = [self._directly, self._as_integers]
        self._methods += [self._without_remainders, self._by_cases, self._patiently]

    def check(self, formula: Any, budget: int = _QUICK, tactic: Any = None) -> Answer:
        if z3.is_false(z3.simplify(formula)):
            return Answer(True)
        if (left := self._deadline - time.monotonic()) <= 0:
            return Answer(False)
        solver = (tactic or self._usual).solver()
        solver.set(rlimit=budget, timeout=int(1000 * min(left, 3600)) + 1)
        solver.add(formula)
        result = solver.check()
        return Answer(result != z3.unknown, solver.model() if result == z3.sat else None)

    def solve(self, question: Question) -> Answer:
        formula = question.formula
        if formula.get_id() not in self._answers:
            is_plain = z3.is_false(z3.simplify(question.sought, som=True, hoist_mul=False))
            self._answers[formula.get_id()] = (
                formula,
                Answer(True) if is_plain else self._try(question),
            )
        return self._answers[formula.get_id()][1]

    def _try(self, question: Question) -> Answer:
        answer = _first_settled(self._methods, question)
        if not answer.is_settled:  # There will be no proof, but there may be a counterexample.
            self._methods = [self._directly]
        return answer

    def _directly(self, question: Question) -> Answer:
        return self.check(question.formula)

    def _patiently(self, question: Question) -> Answer:
        return self.check(question.formula, self._most_work)

    def _as_integers(self, question: Question) -> Answer:
        formula = question.formula
        kinds = {term.decl().kind() for term in _subterms(formula)}
        integers = AsIntegers(self._context, kinds.isdisjoint(_UNSIGNED) or z3.Z3_OP_BSDIV in kinds)
        translated = z3.And(integers.truth(formula), *integers.axioms)
        return Answer(self.check(translated, _STEADY, self._arithmetic).is_impossible)

    def _without_remainders(self, question: Question) -> Answer:
        """a % b is a - a / b * b, which may leave a ring identity."""
        formula, pairs = question.formula, []
        for term in _subterms(formula):
            if divide := _DIVISIONS.get(term.decl().kind()):
                a, b = term.children()
                pairs.append((term, a - divide(a, b) * b))
        return self.check(z3.substitute(formula, *pairs)) if pairs else Answer(False)

    def _by_cases(self, question: Question) -> Answer:
        for constant in question.constants:
            if (values := self._values(question.given, constant)) is not None:
                methods: list[_Method] = [self._directly, self._as_integers]
                for value in values:
                    sought = z3.substitute(question.formula, (constant, value))
                    answer = _first_settled(methods, Question(constant == value, sought, ()))
                    if not answer.is_impossible:
                        return answer
                return Answer(True)
        return Answer(False)

    def _values(self, given: Any, constant: Any) -> list[Any] | None:
        solver, values = z3.SimpleSolver(self._context), list[Any]()
        solver.set(rlimit=4 * _STEADY)
        solver.add(given)
        while len(values) <= _MOST_VALUES and (result := solver.check()) != z3.unknown:
            if result == z3.unsat:
                return values
            values.append(solver.model().eval(constant, True))
            solver.add(constant != values[-1])
        return None

    def plainest(self, formula: Any, model: Any, wishes: Iterable[Any]) -> Any:
        """Return a model that fulfils as many wishes as it can, the first ones first."""
        for wish in wishes:
            wished = z3.And(formula, wish)
            is_met = z3.is_true(model.eval(wish, True))
            if (found := model if is_met else self.check(wished).model) is not None:
                formula, model = wished, found
        return model
