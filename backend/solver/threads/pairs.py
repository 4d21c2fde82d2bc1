"""The condition under which two threads touch one cell at two accesses, with no barrier between."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from eggcrate.backend.solver.threads.cells import Cell, differences, resolved, touched
from eggcrate.backend.solver.threads.scopes import AXES, Scope, Thread
from eggcrate.backend.solver.threads.structure import Loop, Site, Step
from eggcrate.backend.solver.threads.teams import Access, Assumptions, Team
from eggcrate.backend.solver.threads.terms import (
    DATA,
    FALSE,
    INDEX,
    ONE,
    PARAMETER,
    TRUE,
    UNKNOWN,
    ZERO,
    Atom,
    Name,
    Term,
    all_of,
    any_of,
    conjuncts,
    is_zero,
    leaf,
    negation,
    number,
    substitution,
)

EARLIER, LATER = SIDES = (0, 1)
Trips = tuple[Term, ...]


class Pair(NamedTuple):
    team: Team
    # The threads are of one block, or else of two: "thread" or "block".
    level: str
    accesses: tuple[Access, Access]
    # The depth of the loop in whose next trip the later access is, if there is one.
    around: int | None = None

    @property
    def barriers(self) -> list[Site]:
        return [
            site for site, scope in self.team.barriers if self.level != "block" or scope == "grid"
        ]

    def holds_barrier(self, site: Site, depth: int) -> bool:
        is_loop = isinstance(site.path[depth], Loop)
        return is_loop and any(site.shared_steps(each) > depth for each in self.barriers)


class NoSuchTrip(Exception):
    """The loop has ended before the trip that was chosen last."""


class Meeting(NamedTuple):
    """Two cells, and the condition under which they are one."""

    cells: tuple[Cell, Cell]
    same_cell: Term
    parameters: set[Atom]


@dataclass(eq=False)
class Question:
    """Raises `NeedsCases` for an index that `fixed` must give a value."""

    pair: Pair
    assumptions: Assumptions
    fixed: dict[Name, int]
    guards: list[Term] = field(default_factory=list)
    guessed_axes: list[str] = field(default_factory=list)

    def _index(self, name: Name, count: int) -> Term:
        return (
            number(self.fixed[name])
            if name in self.fixed
            else leaf(INDEX, name, 0, max(count - 1, 0))
        )

    def _trips(self, scope: Scope, step: Step, name: Name) -> Trips:
        counts = scope.most_trips(step) if isinstance(step, Loop) else []
        return tuple(self._index((*name, n), count) for n, count in enumerate(counts))

    def _entered(self, scope: Scope, step: Step, trips: Trips, name: Name) -> tuple[Scope, Term]:
        """Return the inner scope, and the condition that control gets there."""
        inner = scope.enter(step, trips)
        runs = all_of([inner.runs(), inner.is_early()])
        if (runs == FALSE or runs.has(UNKNOWN)) and [*self.fixed][-1:] == [(*name, 0)]:
            raise NoSuchTrip
        return inner, all_of([scope.begins(step), runs])

    @cached_property
    def threads(self) -> tuple[Scope, Scope]:
        team = self.pair.team
        scope = team.root(self.assumptions)
        for depth, step in enumerate(team.path[:-1]):
            name = "outside", depth
            scope, guard = self._entered(scope, step, self._trips(scope, step, name), name)
            self.guards.append(guard)
        self.guards.append(scope.begins(team.loop))
        if not team.is_kernel:
            trips = [self._trips(scope, team.loop, ("iteration", side)) for side in SIDES]
            first, second = (scope.enter(team.loop, each) for each in trips)
            self.guards += first.runs(), second.runs()
            return first, second
        sizes, self.guessed_axes = team.sizes(scope, self.assumptions.size)
        self.guards.append(TRUE if min(sizes) > 0 else FALSE)
        first, second = (scope.enter(team.loop, (), self._thread(sizes, side)) for side in SIDES)
        return first, second

    def _thread(self, sizes: tuple[int, ...], side: int) -> Thread:
        is_one_block = self.pair.level == "thread"
        names = ((axis, side * (n > 2 or not is_one_block)) for n, axis in enumerate(AXES))
        return Thread(tuple(map(self._index, names, sizes)), sizes)

    def identity(self, side: int) -> tuple[Term, ...]:
        """Return what tells a thread from the other, at the pair's level."""
        scope = self.threads[side]
        if not self.pair.team.is_kernel or not scope.thread:
            return scope.trips
        return scope.thread.ids[3:] if self.pair.level == "thread" else scope.thread.ids[:3]

    @cached_property
    def are_two(self) -> Term:
        pairs = zip(self.identity(EARLIER), self.identity(LATER), strict=True)
        return negation(all_of(is_zero(a - b) for a, b in pairs))

    @cached_property
    def _descents(self) -> list[tuple[list[Trips], Scope, Term]]:
        """For each access: the trips of the loops around it, its scope, and its path condition.

        The threads keep step in a loop that holds a barrier, and are in any trips of other loops.
        """
        found: list[tuple[list[Trips], Scope, Term]] = []
        for side, (site, _, _) in enumerate(self.pair.accesses):
            scope, all_trips, guards = self.threads[side], list[Trips](), []
            for depth, step in enumerate(site.path):
                name = "trip", side, depth
                if side == EARLIER or not self.pair.holds_barrier(site, depth):
                    trips = self._trips(scope, step, name)
                elif depth >= self._steps_in_common:
                    trips = tuple(ZERO for _ in self._trips(scope, step, name))
                else:
                    trips = tuple(t + (depth == self.pair.around) for t in found[EARLIER][0][depth])
                scope, guard = self._entered(scope, step, trips, name)
                all_trips.append(trips)
                guards.append(guard)
            found.append((all_trips, scope, all_of([*guards, scope.begins(site.operation)])))
        return found

    @cached_property
    def _steps_in_common(self) -> int:
        first, second = (each.site for each in self.pair.accesses)
        return first.shared_steps(second) if self.pair.around is None else self.pair.around + 1

    def scope(self, side: int) -> Scope:
        return self._descents[side][1]

    def path_condition(self, side: int) -> Term:
        return self._descents[side][2]

    def _replayed(self, thread: int, side: int, depth: int) -> tuple[Scope, Term]:
        """Take a thread through the first steps to an access, in the trips of that access."""
        scope, guards = self.threads[thread], []
        steps = self.pair.accesses[side].site.path[:depth]
        for step, trips in zip(steps, self._descents[side][0], strict=False):
            guards.append(scope.begins(step))
            scope = scope.enter(step, trips)
            guards.append(scope.runs())
        return scope, all_of(guards)

    # Barriers.

    @cached_property
    def unordered(self) -> Term:
        """One of the threads passes no barrier on the way from the earlier access to the later."""
        passed = (any_of(self._barriers_passed(thread)) for thread in SIDES)
        return all_of([*self._leaves_its_loops(), negation(all_of(passed))])

    def _left_loops(self) -> Iterator[tuple[int, Loop]]:
        site = self.pair.accesses[EARLIER].site
        for depth, step in enumerate(site.path):
            is_left = depth >= self._steps_in_common and self.pair.holds_barrier(site, depth)
            if is_left and isinstance(step, Loop) and len(step.variables) < 2:
                yield depth, step

    def _leaves_its_loops(self) -> Iterator[Term]:
        """An open loop begins one more trip, in which it finds that it has ended."""
        for depth, loop in self._left_loops():
            scope, _ = self._replayed(EARLIER, EARLIER, depth + 1)
            yield negation(scope.in_trip(scope.trips[0] + (1 + (loop.kind == "open"))).runs())

    def _barriers_passed(self, thread: int) -> Iterator[Term]:
        first, second = (each.site for each in self.pair.accesses)
        for barrier in self.pair.barriers:
            after, before = barrier.position > first.position, barrier.position < second.position
            shared = first.shared_steps(barrier), second.shared_steps(barrier)
            if self.pair.around is None:
                sides = [int(shared[LATER] > shared[EARLIER])] * (after and before)
            else:
                inside = shared[EARLIER] > self.pair.around
                sides = [EARLIER] * (inside and after) + [LATER] * (inside and before)
            for side in sides:
                yield _passes(*self._replayed(thread, side, shared[side]), barrier, shared[side])
            for depth, loop in self._left_loops():
                if loop.kind == "open" and shared[EARLIER] > depth:
                    scope, guard = self._replayed(thread, EARLIER, depth + 1)
                    scope = scope.in_trip(scope.trips[0] + ONE)
                    yield _passes(scope, all_of([guard, scope.runs()]), barrier, depth + 1)

    # Cells.

    def named_cell(self, side: int) -> Cell | None:
        site, buffer, _ = self.pair.accesses[side]

        def lanes(axis: int, count: int) -> Term:
            return self._index(("lane", side, axis), count)

        return touched(self.scope(side), site.operation, buffer, lanes)

    def cells(self, side: int) -> list[Cell]:
        team, cell = self.pair.team, self.named_cell(side)
        private = ("private-to", team.operation)
        found = resolved(cell) if cell else []
        return [c for c in found if not team.structure.rows(*private, c.buffer, self.pair.level)]

    def meetings(self) -> Iterator[Meeting]:
        for first in self.cells(EARLIER):
            for second in self.cells(LATER):
                found = differences(first, second)
                if found is not None and not any(each.has(DATA, UNKNOWN) for each in found):
                    parameters = {atom for each in found for atom in each.leaves_of(PARAMETER)}
                    same = all_of(is_zero(each) for term in found for each in _coefficients(term))
                    yield Meeting((first, second), _generic(same), parameters)

    @cached_property
    def in_two_subgroups(self) -> Term:
        """The lanes of a subgroup give a collective operation the same subscripts."""
        evidence, is_needed = [], False
        for side, (site, buffer, _) in enumerate(self.pair.accesses):
            if self.pair.level == "thread" and self.pair.team.structure.rows(
                "collective", site.operation
            ):
                scopes = (self._replayed(each, side, len(site.path))[0] for each in SIDES)
                a, b = (touched(each, site.operation, buffer, lambda *_: ZERO) for each in scopes)
                pairs = zip(a.address, b.address, strict=True) if a and b else ()
                evidence += [negation(is_zero(x - y)) for x, y in pairs]
                is_needed = True
        is_each_a_subgroup = self.pair.team.structure.rows(
            "iterations-are", self.pair.team.operation, "subgroup"
        )
        return any_of(evidence) if is_needed and not is_each_a_subgroup else TRUE


def _passes(scope: Scope, guard: Term, barrier: Site, depth: int) -> Term:
    """What cannot be told counts as true, and so does that a loop of unknown length runs."""
    guards = [guard]
    for step in barrier.path[depth:]:
        guards.append(scope.begins(step))
        if isinstance(step, Loop):
            runs = scope.enter(step, (ZERO,) * max(len(step.variables), 1)).runs()
            guards.append(TRUE if runs.has(PARAMETER) else runs)
            break
        scope = scope.enter(step)
    else:
        guards.append(scope.begins(barrier.operation))
    return all_of(each for each in conjuncts(all_of(guards)) if not each.has(DATA, UNKNOWN))


def _is_parametric(atom: Atom) -> bool:
    return all(each.operator == PARAMETER for each in atom.leaves)


def _coefficients(term: Term) -> list[Term]:
    """Read the term as a polynomial in the parameters, which is zero whatever they are."""
    found: dict[tuple[Atom, ...], Term] = defaultdict(Term, {(): number(term.constant)})
    for atom, scale in term.parts:
        rest = number(scale)
        for factor in atom.factors:
            rest *= ONE if _is_parametric(factor) else factor.term
        found[tuple(filter(_is_parametric, atom.factors))] += rest
    return [*found.values()]


def _generic(condition: Term) -> Term:
    """A parameter that is left, such as a divisor, must be large and like no other."""
    parameters = enumerate(condition.leaves_of(PARAMETER))
    values = {atom: number(min(atom.high, 1_000_003 + 77_773 * n * n)) for n, atom in parameters}
    pins = (is_zero(atom.term - value) for atom, value in values.items())
    return all_of([substitution(values)(condition), *pins])
