"""What the rules know of tiles, indexed for the allocator."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.allocate.remat import Ways
from eggcrate.frontend.ir.core import Block, Operation, Region, Value


class Knowledge:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.bits: dict[Value, int] = {v: bits for v, bits, _ in facts.rows("tile-value")}
        self.routines: list[Operation] = sorted(self._column("uses-za"), key=lambda each: each.id)
        self.accesses: dict[Operation, Value] = self._mapping("works-on-tile")

    def _column(self, name: str) -> set[Any]:
        return {row[0] for row in self.facts.rows(name)}

    def _mapping(self, name: str) -> dict[Any, Any]:
        return {row[0]: row[1] for row in self.facts.rows(name)}

    def _lists(self, name: str) -> defaultdict[Any, list[Any]]:
        found = defaultdict(list)
        for key, *rest in self.facts.rows(name):
            found[key].append(tuple(rest) if rest[1:] else rest[0])
        return found

    def _in_order(self, name: str) -> dict[Any, list[Value]]:
        rows = self._lists(name).items()
        return {key: [v for _, v in sorted(pairs, key=lambda p: p[0])] for key, pairs in rows}

    @cached_property
    def ways(self) -> Ways:
        return Ways(self.facts, self.bits)

    @cached_property
    def frequency(self) -> dict[Block, float]:
        return self._mapping("frequency")

    @cached_property
    def live(self) -> defaultdict[int, list[Value]]:
        """The values that are live at the start of each stretch."""
        found = defaultdict(list)
        for value, start in self.facts.rows("tile-live"):
            found[start].append(value)
        return found

    @cached_property
    def ties(self) -> defaultdict[Operation, list[tuple[Value, Value]]]:
        return self._lists("tie")

    @cached_property
    def copies(self) -> dict[Operation, Value]:
        return self._mapping("copies-tile")

    @cached_property
    def clobbers(self) -> set[Operation]:
        return self._column("clobbers-tiles")

    @cached_property
    def concerned(self) -> set[Operation]:
        """The operations that use, make or overwrite a tile, or hold one that does."""
        return self._column("concerns-tiles")

    @cached_property
    def holders_of_work(self) -> set[Operation]:
        return self._column("holds-tile-work")

    @cached_property
    def threading(self) -> set[Operation]:
        return self._column("threads")

    @cached_property
    def aborting(self) -> set[Operation]:
        return self._column("aborts")

    @cached_property
    def skipping(self) -> set[Operation]:
        return self._column("skips")

    @cached_property
    def entered(self) -> defaultdict[Operation, list[Region]]:
        return self._lists("enters")

    @cached_property
    def left(self) -> defaultdict[Operation, list[Region]]:
        return self._lists("leaves")

    @cached_property
    def continued(self) -> defaultdict[Region, list[Region]]:
        return self._lists("continues")

    @cached_property
    def begun_with(self) -> dict[Operation, list[Value]]:
        return self._in_order("begins-with")

    @cached_property
    def handed(self) -> dict[Operation, list[Value]]:
        return self._in_order("hands")

    @cached_property
    def taken(self) -> dict[Region, list[Value]]:
        return self._in_order("region-takes")

    @cached_property
    def work_prices(self) -> dict[Operation, int]:
        return self._mapping("work-price")

    @cached_property
    def reliances(self) -> defaultdict[Operation, list[int]]:
        return self._lists("relies-on-number")

    @cached_property
    def disturbances(self) -> defaultdict[Operation, list[int]]:
        return self._lists("disturbs-number")

    def cost_of(self, operation: Operation) -> float:
        """What an operation's own work costs, over all its runs."""
        runs = self.frequency.get(operation.block, 1.0) if operation.block else 1.0
        return runs * self.work_prices.get(operation, 0)
