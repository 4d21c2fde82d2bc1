"""The allocation as rows about the program that was read, however much it is restructured."""

from collections import defaultdict
from collections.abc import Iterator

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.allocate.cfg import Flow
from eggcrate.backend.passes.sme.allocate.driver import allocate
from eggcrate.backend.passes.sme.allocate.facts import Knowledge
from eggcrate.backend.passes.sme.allocate.outcomes import outcomes
from eggcrate.backend.passes.sme.allocate.pressure import pressures
from eggcrate.backend.passes.sme.allocate.uses import Unsupported, Uses
from eggcrate.backend.passes.sme.assign_ids import assign
from eggcrate.frontend.facts.structure import Row


def tile(facts: Facts) -> Iterator[Row]:
    return ((value.id, number) for value, number in facts.result(assign).ids.items())


def tile_pressure(facts: Facts) -> Iterator[Row]:
    knowledge = Knowledge(facts)
    for routine in knowledge.routines:
        flow = Flow(knowledge, routine)
        try:
            uses = Uses(knowledge, flow)
        except Unsupported:
            continue  # The pass says why.
        yield from ((op.id, n) for op, n in pressures(knowledge, flow, uses).items())


def in_za(facts: Facts) -> Iterator[Row]:
    lineage = facts.result(allocate).lineage
    for plan in facts.result(allocate).plans.values():
        for step in plan.routine.all_steps():
            if operation := step.operation and lineage.operation(step.operation):
                for variable, held in plan.residence.at[step].items():
                    if value := lineage.value(held.value):
                        yield operation.id, value.id, plan.layouts[step][variable]


def tile_way(facts: Facts) -> Iterator[Row]:
    costs = defaultdict[tuple[int, str], float](float)
    for plan in facts.result(allocate).plans.values():
        for outcome in outcomes(plan):
            if value := facts.result(allocate).lineage.value(outcome.value):
                costs[value.id, outcome.way] += outcome.cost
    yield from ((*key, min(round(cost), 2**62)) for key, cost in costs.items())
