"""Reads from the e-graph the ways of keeping each tile value, and extracts the cheapest recipe."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.frontend.ir import Operation, Region, Value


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
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.prices = {bits: Prices(*rest) for bits, *rest in facts.rows("transfer-price")}
        values = {way: value for way, _, (value,) in self._terms("in-tile")}
        # The values for which a region has no use, although they outlive it.
        self.parked: defaultdict[Region, set[Value]] = defaultdict(set)
        for _, _, (value, region) in self._terms("parked"):
            self.parked[region].add(value)
        self.recipes = {values[way]: recipe for way, recipe in self._extract().items()}

    def _terms(self, name: str) -> list[tuple[Any, Any, tuple[Any, ...]]]:
        """Return each term's e-class, its last argument as egglog has it, and its arguments."""
        table = self._facts.library.built_in.namespace.tables[name]
        return [(raw[-1], raw[-2], row) for raw, row in self._facts.raw_rows(table)]

    def _extract(self) -> dict[Any, Recipe]:
        costs = dict(self._facts.rows("recomputing-price"))
        builders = defaultdict(list)
        for way, base, (operation, _) in self._terms("computed-on"):
            builders[base].append((way, operation))
        pending = [
            (way, Recipe((operation,), costs[operation], name == "from-origin"))
            for name in ("computed", "from-origin")
            for way, _, (operation,) in self._terms(name)
        ]
        best: dict[Any, Recipe] = {}
        for way, recipe in pending:  # The list grows as it is read.
            if way not in best or recipe.cost < best[way].cost:
                best[way] = recipe
                for built, operation in builders[way]:
                    operations, cost = (*recipe.operations, operation), costs[operation]
                    pending.append(
                        (built, Recipe(operations, recipe.cost + cost, recipe.reads_memory))
                    )
        return best
