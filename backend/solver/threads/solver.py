"""Finds values that make a condition true. Affine conditions are decided here, the rest by z3.

Equations are solved and bounds tightened, and a short search bisects what is left. All limits count
work, so the answers do not depend on the machine.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from eggcrate.backend.solver.threads.terms import (
    DATA,
    FALSE,
    INDEX,
    LEAVES,
    TRUE,
    Atom,
    Term,
    all_of,
    atoms_in,
    conjuncts,
    is_zero,
    leaf,
    nonnegative,
    number,
    substitution,
)

if TYPE_CHECKING:
    from eggcrate.backend.solver.threads.smt import Smt

Model = dict[Atom, Term]

_SEARCH_STEPS = 60
_REWRITES = 100
_SMT_QUERIES = 100
_DIVISIONS = ("div", "mod")


class _Exhausted(Exception):
    pass


class _Problem(NamedTuple):
    condition: Term
    # Each replacement so far, from which the values of the first variables follow.
    history: tuple[Model, ...] = ()

    def replaced(self, replacements: Model, *conditions: Term) -> "_Problem":
        condition = all_of([substitution(replacements)(self.condition), *conditions])
        return _Problem(condition, (*self.history, replacements))

    def narrowed(self, variable: Atom, low: int, high: int) -> "_Problem":
        return self.replaced({variable: leaf(variable.operator, variable.name, low, high)})


def _is_variable(atom: Atom) -> bool:
    return atom.operator in LEAVES and atom.operator != DATA


def _rewrites(problem: _Problem) -> Iterator[_Problem]:
    """Yield simpler problems with the same solutions, the most useful first."""
    tests = [atom for each in conjuncts(problem.condition) if (atom := each.atom)]
    sums = [(atom.operator, atom.operands[0]) for atom in tests if atom.operator in ("eq", "ge")]
    for operator, term in sums:
        (variable, scale), *others = term.parts
        if operator == "ge" and not others and _is_variable(variable):
            ends = (-term.constant, variable.high) if scale > 0 else (variable.low, term.constant)
            yield problem.narrowed(variable, *ends)
    equations = [term for operator, term in sums if operator == "eq"]
    for term in equations:
        for variable, scale in sorted(term.parts, key=lambda part: part[0].low - part[0].high):
            rest = variable.term - term * scale
            if abs(scale) == 1 and _is_variable(variable) and variable not in rest.leaves:
                bounds = nonnegative(rest - variable.low), nonnegative(-rest + variable.high)
                yield problem.replaced({variable: rest}, *bounds)
    # a = c * q + r names the quotient and the remainder of an equation's division.
    for atom in (atom for term in equations for atom in atoms_in(term)):
        if atom.operator in _DIVISIONS and (divisor := atom.operands[1].number):
            a, step = atom.operands[0], len(problem.history)
            q = leaf(INDEX, ("quotient", step), a.low // divisor, a.high // divisor)
            r = leaf(INDEX, ("remainder", step), 0, divisor - 1)
            parts = (e for e in atoms_in(problem.condition) if e.operands == atom.operands)
            named = {e: q if e.operator == "div" else r for e in parts if e.operator in _DIVISIONS}
            yield problem.replaced(named, is_zero(a - q * divisor - r))


def _simplified(problem: _Problem) -> _Problem:
    for _ in range(_REWRITES):
        if (simpler := next(_rewrites(problem), None)) is None:
            break
        problem = simpler
    return problem


def _cases(problem: _Problem) -> Iterator[_Problem]:
    """Divide the values of one leaf, the least first. Data comes when its operands are known."""
    leaves = [each for each in problem.condition.leaves if len(each.leaves) == 1]
    chosen = min(leaves, key=lambda a: (a.operator == DATA, a.high - a.low, repr(a.name), a.order))
    if chosen.operator == DATA:
        if len(leaves) < len(problem.condition.leaves) or chosen.high - chosen.low > 1:
            raise _Exhausted
        return (problem.replaced({chosen: number(n)}) for n in (chosen.high, chosen.low))
    low, middle, high = chosen.low, (chosen.low + 1 + chosen.high) // 2, chosen.high
    spans = ((low, low), (low + 1, middle), (middle + 1, high))
    return (problem.narrowed(chosen, *span) for span in spans if span[0] <= span[1])


def _searched(problem: _Problem) -> _Problem | None:
    pending = [iter([problem])]
    for _ in range(_SEARCH_STEPS):
        while pending and (case := next(pending[-1], None)) is None:
            pending.pop()
        if not pending or case is None:
            return None
        case = _simplified(case)
        if case.condition == TRUE:
            return case
        if case.condition != FALSE:
            pending.append(_cases(case))
    raise _Exhausted


def _values(variables: list[Atom], solved: _Problem) -> Model:
    terms = [each.term for each in variables]
    for replacements in solved.history:
        terms = [*map(substitution(replacements), terms)]
    least = substitution({each: number(each.low) for term in terms for each in term.leaves})
    return dict(zip(variables, map(least, terms), strict=True))


class Solver:
    def __init__(self) -> None:
        self._models: dict[Term, Model | None] = {}
        self._refuted: dict[Term, bool] = {}
        self._smt_queries = 0

    def refutes(self, condition: Term) -> bool:
        """Tell whether the condition is false by its equations and bounds alone."""
        if condition not in self._refuted:
            self._refuted[condition] = _simplified(_Problem(condition)).condition == FALSE
        return self._refuted[condition]

    def model(self, condition: Term) -> Model | None:
        """Return values of its indices, or None if there are none or the limits are reached."""
        if condition not in self._models:
            problem = _simplified(_Problem(condition))
            try:
                solved = _searched(problem)
            except _Exhausted:
                solved = self._asked(problem)
            self._models[condition] = solved and _values(condition.leaves_of(INDEX), solved)
        return self._models[condition]

    def _asked(self, problem: _Problem) -> _Problem | None:
        self._smt_queries += 1
        found = self._smt.model(problem.condition) if self._smt_queries <= _SMT_QUERIES else None
        return None if found is None else _Problem(TRUE, (*problem.history, found))

    @cached_property
    def _smt(self) -> "Smt":
        from eggcrate.backend.solver.threads.smt import Smt

        return Smt()
