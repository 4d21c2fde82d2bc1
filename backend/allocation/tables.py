"""The allocation as rows about the program that was read, however much it is restructured."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from eggcrate.backend.allocation.flow import Flow
from eggcrate.backend.allocation.knowledge import Knowledge
from eggcrate.backend.allocation.outcomes import outcomes
from eggcrate.backend.allocation.pressure import pressures
from eggcrate.backend.allocation.uses import Unsupported, Uses
from eggcrate.backend.allocation.variables import Variable
from eggcrate.backend.facts import Facts
from eggcrate.frontend.ir import Operation, Program, Value
from eggcrate.frontend.terms import Row


class _Originals:
    """Finds operations and values again by where their text came from."""

    def __init__(self, facts: Facts) -> None:
        self._old, self._new = facts.program, facts.allocation.facts.program
        self._operations = {self._key(self._old, each): each for each in self._old.operations[::-1]}
        self._values = {(each.owner, each.name): each for each in self._old.values}

    def _key(self, program: Program, operation: Operation) -> tuple[int, str]:
        return program.source.original(operation.name_start)[1], operation.name

    def operation(self, new: Operation) -> Operation | None:
        return new if self._old is self._new else self._operations.get(self._key(self._new, new))

    def value(self, new: Value, variable: Variable) -> Value | None:
        """A result that was renumbered goes by another value of its variable."""
        if self._old is self._new:
            return new
        owners = ((self.operation(each.owner), each.name) for each in (new, *variable.values))
        found = (self._values.get((owner, name)) for owner, name in owners if owner)
        return next(filter(None, found), None)


def _tile_pressure(facts: Facts) -> Iterator[Row]:
    knowledge = Knowledge(facts)
    for routine in knowledge.routines:
        flow = Flow(knowledge, routine)
        try:
            uses = Uses(knowledge, flow)
        except Unsupported:
            continue  # The pass says why.
        yield from ((op.id, n) for op, n in pressures(knowledge, flow, uses).items())


def _in_za(facts: Facts) -> Iterator[Row]:
    originals = _Originals(facts)
    for plan in facts.allocation.plans.values():
        for step in (step for steps in plan.routine.steps.values() for step in steps):
            if operation := step.operation and originals.operation(step.operation):
                for variable, held in plan.residence.at[step].items():
                    if value := originals.value(held.value, variable):
                        yield operation.id, value.id, plan.layouts[step][variable]


def _tile_way(facts: Facts) -> Iterator[Row]:
    originals, costs = _Originals(facts), defaultdict[tuple[int, str], float](float)
    for plan in facts.allocation.plans.values():
        for outcome in outcomes(plan):
            if value := originals.value(outcome.value, plan.routine.variables[outcome.value]):
                costs[value.id, outcome.way] += outcome.cost
    yield from ((*key, min(round(cost), 2**62)) for key, cost in costs.items())


TABLES: dict[str, Callable[[Facts], Iterator[Row]]] = {
    "tile-pressure": _tile_pressure,
    "in-za": _in_za,
    "tile-way": _tile_way,
}
