"""Reads from the e-graph the ways of keeping each tile value, and extracts the cheapest recipe."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.frontend.ir.core import Operation, Region, Value


class Prices(NamedTuple):
    """For a whole tile."""

    load: int
    store: int
    move: int


@dataclass(frozen=True)
class Recipe:
    """Operations that give a value again. Each but the first works on the result of the last."""

    operations: tuple[Operation, ...]
    cost: int
    reads_memory: bool


class Ways:
    def __init__(self, facts: Facts, widths: Mapping[Value, int]) -> None:
        self.prices = {bits: Prices(*rest) for bits, *rest in facts.rows("transfer-price")}
        # The values for which a region has no use, although they outlive it.
        self.parked: defaultdict[Region, set[Value]] = defaultdict(set)
        for value, region in facts.rows("parked-way"):
            self.parked[region].add(value)
        # Of the values for which one is cheaper than a slot.
        self.recipes = {
            value: recipe
            for value, recipe in _cheapest_recipes(facts).items()
            if recipe.cost < self.prices[widths[value]].store + self.prices[widths[value]].load
        }


def _cheapest_recipes(facts: Facts) -> dict[Value, Recipe]:
    costs = dict(facts.rows("recomputing-price"))
    builders = defaultdict(list)
    for value, operation, base in facts.rows("building-way"):
        builders[base].append((value, operation))
    pending = [
        (value, Recipe((operation,), costs[operation], reads_memory))
        for value, operation, reads_memory in facts.rows("starting-way")
    ]
    best: dict[Value, Recipe] = {}
    for value, recipe in pending:  # The list grows as it is read.
        if value not in best or recipe.cost < best[value].cost:
            best[value] = recipe
            for built, operation in builders[value]:
                operations, cost = (*recipe.operations, operation), recipe.cost + costs[operation]
                pending.append((built, Recipe(operations, cost, recipe.reads_memory)))
    return best
