"""Looks for two threads that race at a pair of accesses."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from eggcrate.backend.solver.threads.arithmetic import MOST_CASES, NeedsCases
from eggcrate.backend.solver.threads.cells import Cell, differences
from eggcrate.backend.solver.threads.pairs import EARLIER, LATER, SIDES, NoSuchTrip, Pair, Question
from eggcrate.backend.solver.threads.scopes import AXES, REDUCED
from eggcrate.backend.solver.threads.solver import Model, Solver
from eggcrate.backend.solver.threads.structure import Loop
from eggcrate.backend.solver.threads.teams import Access, Assumptions, Team
from eggcrate.backend.solver.threads.terms import (
    DATA,
    FALSE,
    PARAMETER,
    TRUE,
    UNKNOWN,
    Atom,
    Name,
    Term,
    all_of,
    atoms_in,
    is_zero,
    negation,
)

_MOST_QUESTIONS = 400
_LARGEST_BLOCK = 1024


class Witness(NamedTuple):
    question: Question
    cell: Cell
    condition: Term
    model: Model


def stored_values(question: Question) -> list[Term]:
    """Return what the accesses store, as far as that is one value each."""
    found = []
    for side, (site, buffer, _) in enumerate(question.pair.accesses):
        for value, target in question.pair.team.structure.rows("stores-value", site.operation):
            try:
                found += [question.scope(side).term(value)] * (target is buffer)
            except (NeedsCases, RecursionError):
                return []
    return found


def _stores_joint_result(question: Question) -> bool:
    """Each thread stores what a reduction, or an unknown operation, has computed for them all."""
    team, level, (first, second), _ = question.pair
    if not team.is_kernel or level != "thread" or first != second:
        return False
    unknown = [each for term in stored_values(question) for each in term.leaves_of(UNKNOWN)]
    tells_threads = team.uses(*AXES[3:], "global x", "global y", "global z", "lane", "subgroup")
    return any(each.name[0] == REDUCED or not tells_threads for each in unknown)


def _may_be_meant(question: Question) -> bool:
    """Data may elect one of the threads, or several may raise one flag."""
    guards = [question.path_condition(side) for side in SIDES]
    if not all(each.has(DATA) for each in guards):
        return _stores_joint_result(question)
    tests = (atom for each in guards for atom in atoms_in(each) if atom.operator == "eq")
    stored = stored_values(question)
    return any(each.term.has(DATA) for each in tests) or (len(stored) == 2 and len({*stored}) == 1)


@dataclass
class _Attempt:
    """The search under one set of assumptions."""

    solver: Solver
    pair: Pair
    assumptions: Assumptions
    # What the questions have met with.
    address_parameters: set[Atom] = field(default_factory=set)
    parameters: set[Atom] = field(default_factory=set)
    guesses_block_size: bool = False
    _questions: int = 0

    def witness(self, fixed: dict[Name, int] | None = None) -> Witness | None:
        fixed = fixed or {}
        self._questions += 1
        try:
            return self._answer(Question(self.pair, self.assumptions, fixed))
        except NeedsCases as cases:
            index = cases.index
        if index.name in fixed:
            return None
        for value in range(index.low, min(index.high + 1, MOST_CASES)):
            try:
                found = self._questions < _MOST_QUESTIONS and self.witness(
                    fixed | {index.name: value}
                )
            except NoSuchTrip:
                break
            if found:
                return found
        return None

    def _answer(self, question: Question) -> Witness | None:
        are_two = question.are_two
        self.guesses_block_size = any(axis.startswith("thread") for axis in question.guessed_axes)
        if are_two == FALSE or question.unordered == FALSE:
            return None
        paths = [question.path_condition(side) for side in SIDES]
        guards = all_of([*question.guards, *paths, question.unordered])
        if guards == FALSE or guards.has(UNKNOWN):
            return None
        for cells, same_cell, parameters in question.meetings():
            self.address_parameters |= parameters
            self.parameters |= {*parameters, *guards.leaves_of(PARAMETER)}
            if self.solver.refutes(all_of([same_cell, are_two])):
                continue
            within = [each for cell in cells for each in (cell.condition, cell.inside)]
            condition = all_of([same_cell, are_two, guards, *within, question.in_two_subgroups])
            model = None if condition.has(UNKNOWN) else self.solver.model(condition)
            if model is not None and not _may_be_meant(question):
                return Witness(question, cells[1], condition, model)
        return None


class Sieve:
    """Rules out most pairs by their indices alone, working out the cells of each access once."""

    def __init__(self, solver: Solver, team: Team, level: str) -> None:
        self._solver, self._level = solver, level
        self._team = replace(team, barriers=[])
        self._cells: dict[tuple[Access, int], list[Cell] | None] = {}
        self._are_two = TRUE

    def _cells_of(self, access: Access, side: int) -> list[Cell] | None:
        if (access, side) not in self._cells:
            pair = Pair(self._team, self._level, (access, access))
            question, self._cells[access, side] = Question(pair, Assumptions(), {}), None
            with suppress(NeedsCases, RecursionError):
                self._are_two, cells = question.are_two, question.cells(side)
                # Other questions may find other cells, by fixing the trip of an open loop.
                is_open = any(isinstance(s, Loop) and s.kind == "open" for s in access.site.path)
                self._cells[access, side] = None if is_open or question.guessed_axes else cells
        return self._cells[access, side]

    def are_apart(self, a: Access, b: Access) -> bool:
        firsts, seconds = self._cells_of(a, EARLIER), self._cells_of(b, LATER)
        if not firsts or not seconds:
            return False
        found = (differences(first, second) for first in firsts for second in seconds)
        return all(terms is None or self._never_zero(terms) for terms in found)

    def _never_zero(self, terms: list[Term]) -> bool:
        return self._solver.refutes(all_of([*map(is_zero, terms), self._are_two]))


def _witness_under(
    solver: Solver, pair: Pair, assumptions: Assumptions
) -> tuple[Witness | None, _Attempt]:
    """No race may rest on the size of a subgroup."""
    attempt = _Attempt(solver, pair, assumptions)
    found = attempt.witness()
    for size in (8, 64) if found and pair.team.uses_subgroups else ():
        if not _Attempt(solver, pair, assumptions._replace(subgroup_size=size)).witness():
            return None, attempt
    return found, attempt


def witness(solver: Solver, pair: Pair) -> Witness | None:
    found, attempt = _witness_under(solver, pair, Assumptions())
    if not found and len(attempt.parameters) == 1 and attempt.address_parameters:
        # As in `a[n - 1 - i] = a[i]`, the threads may differ with the only parameter.
        (parameter,) = attempt.parameters
        samples = (Assumptions(parameter=(parameter, min(n, parameter.high))) for n in (8, 99_991))
        small = parameter.high > 1 and _witness_under(solver, pair, next(samples))[0]
        found = small if small and _witness_under(solver, pair, next(samples))[0] else None
    if not found and attempt.guesses_block_size and pair.level == "thread":
        return next(_in_larger_blocks(solver, pair), None)
    return found


def _in_larger_blocks(solver: Solver, pair: Pair) -> Iterator[Witness]:
    """A workgroup's buffer tells which sizes of a block the kernel is meant for.

    They are those at which both accesses stay inside it, and the write does not meet itself.
    """
    writes = [each for each in pair.accesses if each.writes]
    rows, team = pair.team.structure.rows, pair.team.operation
    if len(writes) != 1 or not all(
        rows("in-workgroup-memory", team, a.buffer) for a in pair.accesses
    ):
        return
    for size in (2**n for n in range(2, _LARGEST_BLOCK.bit_length())):
        assumptions = Assumptions(size)
        if found := _witness_under(solver, pair, assumptions)[0]:
            alone = Pair(pair.team, pair.level, (writes[0], writes[0]))
            if _stays_inside(solver, found) and not _Attempt(solver, alone, assumptions).witness():
                yield found
            return


def _stays_inside(solver: Solver, found: Witness) -> bool:
    question = found.question
    of = found.cell.buffer.type
    if not of or of.kind == "other" or "?" in of.shape:
        return False
    strays = (
        all_of([question.path_condition(side), cell.condition, negation(cell.inside)])
        for side in SIDES
        for cell in question.cells(side)
    )
    return all(solver.model(each) is None for each in strays)
