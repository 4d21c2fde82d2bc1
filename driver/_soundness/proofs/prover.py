"""Proves that each instance of a rewrite is a refinement, in each direction that can be taken."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import z3

from eggcrate._soundness.left_sides import Replacement, replacements
from eggcrate._soundness.proofs.encoding import Encoding, NoMatch
from eggcrate._soundness.proofs.instances import Instance, check_known, instances, types_for
from eggcrate._soundness.proofs.models import Suspicion, suspicion
from eggcrate._soundness.proofs.reals import OverReals
from eggcrate._soundness.proofs.results import by_result
from eggcrate._soundness.proofs.solving import Answer, Question, Solver
from eggcrate._soundness.proofs.unfolding import Case, Row, Unfolder, Unprovable
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node, walk
from eggcrate.backend.engine.language.symbols import is_users, plain_name
from eggcrate.backend.engine.runtime.stratify import Library, holds_terms
from eggcrate.oracle.numbers import is_float, width_of
from eggcrate.oracle.symbolic.algebra import Symbolic

# For one hard question, in z3's units. The built-in rewrites are many.
_USERS_WORK, _BUILT_IN_WORK = 20_000_000, 3_000_000
_PLAIN_REALS = (1, 2, 3, -1, 0)


def _numbers_in(node: Node) -> list[int]:
    return [int(each.text) for each in walk(node) if each.text.isascii() and each.text.isdigit()]


def _matched_first(case: Case) -> Case:
    old, new, is_equality = case.replacement
    if is_equality and any(row.is_made and row.cells[-1] == old for row in case.rows):
        case.replacement = Replacement(new, old, True)
    return case


class Prover:
    """Its results are there once `suspicions` has ended."""

    def __init__(self, library: Library, rule: Rule, deadline: float) -> None:
        self._library, self._node = library, rule.node
        self._algebra = Symbolic()
        most_work = _USERS_WORK if rule in library.user_rules else _BUILT_IN_WORK
        self._solver = Solver(self._algebra.context, deadline, most_work)
        self._matching: set[str] = set()
        self._failed: set[str] = set()
        self._provisos: dict[str, None] = {}
        # The first thing that kept an instance from being proved.
        self.obstacle = ""
        self.is_scalar = True

    @property
    def types(self) -> tuple[str, ...]:
        proved = self._matching - self._failed
        return tuple(sorted(proved, key=lambda of: (is_float(of), of == "index", width_of(of), of)))

    @property
    def provisos(self) -> str:
        return ", ".join(self._provisos)

    def suspicions(self) -> Iterator[Suspicion]:
        try:
            for alike in self._instances():
                for case, instance in alike:
                    with suppress(NoMatch):
                        yield from self._check(Encoding(self._algebra, case, instance))
                if self.obstacle and any(case.unknown for case, _ in alike):
                    raise Unprovable(self.obstacle)  # Wider types would fail in the same way.
        except Unprovable as error:
            self.obstacle, self._matching = str(error), set()
        if not (self._matching or self.obstacle):
            self.obstacle = "it matches none of the types that the solver knows"

    def _instances(self) -> list[list[tuple[Case, Instance]]]:
        """They are grouped by their widest type. The narrow ones come first."""
        library = self._library
        rules = [r for r in (*library.rewrites.rules, *library.user.rules) if r.node is self._node]
        self.is_scalar = False
        if not any(map(replacements, rules)):
            raise Unprovable("it is a step towards other rewrites")
        check_known([Row(*atom) for rule in rules for atom in (*rule.premises, *rule.conclusions)])
        unfolder = Unfolder(library)
        cases = [case for rule in rules for case in unfolder.cases(rule)]
        check_known([row for case in cases for row in case.rows])
        cases = [_matched_first(each) for case in cases for each in by_result(case)]
        self.is_scalar = True
        types = types_for(cases, _numbers_in(self._node))
        groups: list[list[tuple[Case, Instance]]] = [[] for _ in types]
        for case in cases:
            for each in instances(case, types):
                groups[max(map(types.index, _types_in(each)))].append((case, each))
        return groups

    def _check(self, encoding: Encoding) -> Iterator[Suspicion]:
        case, types = encoding.case, _types_in(encoding.instance)
        if not types <= self._matching:
            if self._solver.check(encoding.all(*encoding.conditions)).is_impossible:
                return
            self._matching |= types
        for claim, _ in case.claimed:
            self._provisos[f"given the claim about '{plain_name(claim.table)}'"] = None
        new, is_equality = case.replacement[1:]
        yield from self._check_direction(encoding, False)
        # Nothing is cheaper than a variable or a constant, so these never give way.
        if is_equality and encoding.operation(new):
            yield from self._check_direction(encoding, True)

    def _premise(self, encoding: Encoding, is_reverse: bool) -> Any:
        old, new = encoding.case.replacement.sides(is_reverse)
        assumed = [*encoding.guard(old, new)]
        if is_reverse and not encoding.may_trap(old):  # Then extraction makes nothing that traps.
            assumed.append(z3.Not(encoding.all(encoding.is_undefined(new))))
        if isinstance(encoding.algebra, OverReals):
            assumed += encoding.algebra.axioms
        return encoding.all(*assumed)

    def _check_direction(self, encoding: Encoding, is_reverse: bool) -> Iterator[Suspicion]:
        old, new = encoding.case.replacement.sides(is_reverse)
        given, is_inexact = encoding.all(*encoding.conditions), encoding.is_inexact(old)
        wrong = z3.And(self._premise(encoding, is_reverse), encoding.is_wrong(old, new))
        added = encoding.added(old, new) if is_reverse else []
        overflows = [each for each in map(encoding.overflows, added) if each is not False]
        if overflows:
            # Extraction lets no value depend on a further flagged operation that is there. It may
            # still make one anew, or take one that is equal, where that pays.
            yield from self._refute(encoding, z3.And(wrong, z3.Or(overflows)), True, must_pay=True)
            wrong = z3.And(wrong, z3.Not(z3.Or(overflows)))
        is_exact = z3.Not(is_inexact)
        if z3.is_false(is_inexact):
            yield from self._refute(encoding, wrong, is_reverse)
        elif self._solver.check(z3.And(given, is_exact)).is_impossible:
            yield from self._check_reals(encoding, is_reverse)
        elif self._solve(encoding, wrong).model is None:
            yield from self._refute(encoding, wrong, is_reverse)
        else:
            yield from self._refute(encoding, z3.And(wrong, is_exact), is_reverse)
            yield from self._check_reals(encoding, is_reverse)

    def _check_reals(self, bits: Encoding, is_reverse: bool) -> Iterator[Suspicion]:
        old, new = bits.case.replacement.sides(is_reverse)
        self._provisos["over the reals"] = None
        try:
            encoding = Encoding(OverReals(self._algebra.context), bits.case, bits.instance)
        except z3.Z3Exception:
            raise Unprovable("it has no meaning over the reals") from None
        premise = self._premise(encoding, is_reverse)
        wrong = z3.And(premise, encoding.is_inexact(old), encoding.is_wrong(old, new))
        yield from self._refute(encoding, wrong, is_reverse)

    def _solve(self, encoding: Encoding, wrong: Any) -> Answer:
        given = encoding.all(*encoding.conditions)
        return self._solver.solve(Question(given, wrong, encoding.constants))

    def _refute(
        self, encoding: Encoding, wrong: Any, is_reverse: bool, must_pay: bool = False
    ) -> Iterator[Suspicion]:
        answer = self._solve(encoding, wrong)
        if not (answer.is_impossible or must_pay):
            self._failed |= _types_in(encoding.instance)
            self.obstacle = self.obstacle or _obstacle(encoding, answer)
        if answer.model is not None:
            formula = encoding.all(*encoding.conditions, wrong)
            model = self._solver.plainest(formula, answer.model, _wishes(encoding))
            yield suspicion(encoding, model, is_reverse, must_pay)


def _types_in(instance: Instance) -> set[str]:
    """Beside others, an i1 is mostly just a condition."""
    return {of for name, of in instance.items() if name.startswith("?type of ")} - {"i1"} or {"i1"}


def _wishes(encoding: Encoding) -> Iterator[Any]:
    for expression, number in encoding.numbers.items():
        if encoding.is_leaf(expression):
            yield z3.Not(encoding.all(number.is_poison))
        if z3.is_real(number.value) and not encoding.operation(expression):
            yield z3.Or([number.value == each for each in _PLAIN_REALS])
    yield from (encoding.flags(each) == 0 for each in encoding.numbers if encoding.operation(each))


def _obstacle(encoding: Encoding, answer: Answer) -> str:
    case = encoding.case
    if not answer.is_settled:
        return f"the solver gave up at {' and '.join(sorted(_types_in(encoding.instance)))}"
    claimed = {row.table for _, row in case.claimed}
    for table in (row.table for row in case.helpers if case.unknown):
        if table in claimed:
            return f"it does not follow from the claim about '{plain_name(table)}'"
        if is_users(table.name) and not holds_terms(table):
            return f"'{plain_name(table)}' has no claim"
    if case.unknown:
        return f"the solver does not know what '{plain_name(case.unknown[0].table)}' means"
    if encoding.algebra.has_unknowns:
        return "the solver does not know one of its functions"
    return "the solver has an objection that no run confirms"
