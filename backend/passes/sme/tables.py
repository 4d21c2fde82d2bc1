"""The allocation as rows about the program that was read, however much it is restructured."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.allocate.driver import allocate
from eggcrate.backend.passes.sme.allocate.facts import TileFacts
from eggcrate.backend.passes.sme.allocate.remarks import Outcome, outcomes
from eggcrate.backend.passes.sme.allocate.remat import SLOT
from eggcrate.backend.passes.sme.assign_ids import assign
from eggcrate.frontend.facts.structure import Row
from eggcrate.frontend.ir.core import Value


def tile(facts: Facts) -> Iterator[Row]:
    return ((value.id, number) for value, number in facts.result(assign).ids.items())


def tile_pressure(facts: Facts) -> Iterator[Row]:
    return ((operation.id, n) for operation, n in TileFacts(facts).pressure.items())


def in_za(facts: Facts) -> Iterator[Row]:
    version = facts.result(allocate)
    for plan in version.plans.values():
        for step in plan.routine.all_steps():
            if operation := version.origins.original(step.operation):
                for live_range, held in plan.placement.at[step].items():
                    if value := version.origins.original(held.value):
                        yield operation.id, value.id, plan.layouts[step][live_range]


def _outcomes(facts: Facts) -> Iterator[tuple[Value, Outcome]]:
    version = facts.result(allocate)
    for outcome in (each for plan in version.plans.values() for each in outcomes(plan)):
        if value := version.origins.original(outcome.value):
            yield value, outcome


def _totals(costs: Iterable[tuple[Value, str, float]]) -> Iterator[Row]:
    totals = defaultdict[tuple[int, str], float](float)
    for value, way, cost in costs:
        totals[value.id, way] += cost
    return ((*key, min(round(cost), 2**62)) for key, cost in totals.items())


def tile_way(facts: Facts) -> Iterator[Row]:
    return _totals((value, each.way, each.cost) for value, each in _outcomes(facts))


def spill_option(facts: Facts) -> Iterator[Row]:
    tiles, found = facts.result(allocate).tiles, list[tuple[Value, str, float]]()
    for value, outcome in (pair for pair in _outcomes(facts) if pair[1].way != "moved"):
        reloads = sum(site.times for site in outcome.sites if site.action.kind != "store")
        costs = tiles.options.costs(outcome.value, tiles.times(outcome.value), reloads)
        costs[SLOT if outcome.parked_around else outcome.way] = outcome.cost
        found += ((value, way, cost) for way, cost in costs.items())
    return _totals(found)


def spill_warning(facts: Facts) -> Iterator[Row]:
    for value, outcome in (pair for pair in _outcomes(facts) if pair[1].is_spill):
        yield value.owner.id, value.id, outcome.message(facts.result(allocate).origins)
