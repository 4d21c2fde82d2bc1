"""A kernel or a parallel loop, as one caller or launch starts it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from eggcrate.backend.solver.threads.scopes import AXES, Scope, World
from eggcrate.backend.solver.threads.structure import Loop, Site, Step, Structure, block_of
from eggcrate.backend.solver.threads.terms import Atom, number
from eggcrate.frontend.ir.core import Operation, Value

_MOST_CALLERS = 4


class Access(NamedTuple):
    site: Site
    buffer: Value
    writes: bool


class Assumptions(NamedTuple):
    """What stands for the numbers that the program does not give."""

    # The size of each axis of a launch that is used and not known. 0 is the least that matters.
    size: int = 0
    subgroup_size: int = 32
    parameter: tuple[Atom, int] | None = None


@dataclass(eq=False)
class Team:
    structure: Structure
    operation: Operation
    # The call or the launch of its function, unless any code may be that.
    caller: Operation | None
    barriers: list[tuple[Site, str]]
    _roots: dict[Assumptions, Scope] = field(default_factory=dict)

    @cached_property
    def path(self) -> tuple[Step, ...]:
        """The loops and the call around the team's code, of which the last is the team."""
        nest, body = self.structure.nest, self.structure.cell("team", self.operation)
        own = nest(body.blocks[0])
        return (*nest(block_of(self.caller)), self.caller, *own) if self.caller else own

    @property
    def loop(self) -> Loop:
        assert isinstance(self.path[-1], Loop)
        return self.path[-1]

    @property
    def is_kernel(self) -> bool:
        return self.loop.kind == "kernel"

    def root(self, assumptions: Assumptions) -> Scope:
        if assumptions not in self._roots:
            given = [assumptions.parameter] if assumptions.parameter else []
            assumed = {atom: number(value) for atom, value in given}
            world = World(self.structure, self.loop, assumptions.subgroup_size, assumed)
            self._roots[assumptions] = Scope(world)
        return self._roots[assumptions]

    def uses(self, *axes: str) -> bool:
        return any(self.structure.rows("uses-axis", self.operation, axis) for axis in axes)

    @property
    def uses_subgroups(self) -> bool:
        return self.uses("lane", "subgroup", "size lane", "size subgroup")

    def sizes(self, outside: Scope, assumed: int) -> tuple[tuple[int, ...], list[str]]:
        """Return the size of each axis of a kernel, and the axes for which that is assumed.

        Where an unknown size is 1, nothing races. So it is 1 if the kernel never reads that id.
        """
        is_function = bool(self.structure.rows("routine", self.operation))
        launch = self.caller if is_function else self.operation
        scope = outside.outer if is_function and self.caller else outside
        sizes, guessed = [], []
        for axis in AXES:
            stated = self.structure.cell("launch-size", launch, axis)
            term = scope.term(stated) if stated else None
            size = term.number if term else None
            if size is None:
                size = self.structure.cell("known-launch-size", self.operation, axis)
            others = ["lane", "subgroup"] * (axis == "thread x")
            if size is None and self.uses(axis, f"global {axis[-1]}", *others):
                least = 4 if self.uses(f"size {axis}") else 2
                size = assumed if assumed and axis.startswith("thread") else least
                size = min(size, term.high if term else size, *self._stated_limits(axis))
                guessed.append(axis)
            sizes.append(1 if size is None else size)
        return tuple(sizes), guessed

    def _stated_limits(self, axis: str) -> Iterator[int]:
        rows = self.structure.rows
        for value, kernel, each in rows("thread-index"):
            if kernel is self.operation and each == axis:
                yield from (greatest + 1 for _, greatest in rows("stated-range", value))


def teams_of(
    structure: Structure, operation: Operation, barriers: list[tuple[Site, str]]
) -> list[Team]:
    """A function that only the file calls is judged by its calls. A kernel is by its launches."""
    is_function = structure.rows("routine", operation)
    function = operation if is_function else structure.cell("frame", operation)
    callers = structure.rows("called-from", function)
    starts = [call for (call,) in sorted(callers, key=lambda row: row[0].id)]
    if not starts or (structure.rows("exposed", function) and not is_function):
        starts.insert(0, None)
    return [Team(structure, operation, each, barriers) for each in starts[:_MOST_CALLERS]]
