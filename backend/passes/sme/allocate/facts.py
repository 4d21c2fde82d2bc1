"""What the rules know of tiles, indexed for the allocator."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any

import networkx as nx

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.allocate.remat import SpillOptions
from eggcrate.backend.passes.sme.za import granules
from eggcrate.frontend.ir.core import Block, Operation, Region, Value
from eggcrate.frontend.rewriter import is_closed


class TileFacts:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.routines = sorted((f for (f,) in facts.rows("uses-za")), key=lambda f: f.id)
        self.bits: dict[Value, int] = self._map("tile-value")
        self.accesses: dict[Operation, Value] = self._map("works-on-tile")
        self.copies: set[Operation] = self._set("copies-tile")
        self.clobbers: set[Operation] = self._set("clobbers-tiles")
        self.concerned: set[Operation] = self._set("concerns-tiles")
        self.holders_of_work: set[Operation] = self._set("holds-tile-work")
        self.ties: dict[Operation, list[tuple[Value, Value]]] = self._lists("tie")
        self.hints: dict[Value, list[Value]] = self._lists("tile-hint")
        self.frequency: dict[Block, float] = self._map("frequency")

        # The values that are live at the start of each segment.
        self.live: dict[int, list[Value]] = self._lists("tile-live-in", -1)
        self.live_through: dict[Region, set[Value]] = defaultdict(set)
        for value, region in self._rows("live-through"):
            self.live_through[region].add(value)
        self._intervals: dict[Value, list[tuple[int, int]]] = self._lists("live-interval")
        # The pairs that are live together can be quadratically many, and splitting parts them. So
        # they are read as intervals, and the graph has only the pairs that users' rules add.
        is_extended = self.routines and facts.has_user_rules("interferes")
        pairs = self._rows("always-interferes") if is_extended else []
        self.interference: nx.Graph[Value] = nx.Graph(pairs)

        self.threading: set[Operation] = self._set("threads")
        self.aborting: set[Operation] = self._set("aborts")
        self.skipping: set[Operation] = self._set("skips")
        self.entered: dict[Operation, list[Region]] = self._lists("enters")
        self.left: dict[Operation, list[Region]] = self._lists("leaves")
        self.continued: dict[Region, list[Region]] = self._lists("continues")
        self.begun_with: dict[Operation, list[Value]] = self._in_order("begins-with")
        self.handed: dict[Operation, list[Value]] = self._in_order("hands")
        self.taken: dict[Region, list[Value]] = self._in_order("region-takes")

    def _rows(self, name: str) -> list[tuple[Any, ...]]:
        return self.facts.rows(name) if self.routines else []

    def _set(self, name: str) -> set[Any]:
        return {row[0] for row in self._rows(name)}

    def _map(self, name: str) -> dict[Any, Any]:
        return {row[0]: row[1] for row in self._rows(name)}

    def _lists(self, name: str, direction: int = 1) -> defaultdict[Any, list[Any]]:
        found = defaultdict(list)
        for key, *rest in (row[::direction] for row in self._rows(name)):
            found[key].append(tuple(rest) if rest[1:] else rest[0])
        return found

    def _in_order(self, name: str) -> dict[Any, list[Value]]:
        rows = self._lists(name).items()
        return {key: [v for _, v in sorted(pairs, key=lambda p: p[0])] for key, pairs in rows}

    @cached_property
    def options(self) -> SpillOptions:
        return SpillOptions(self.facts, self.bits)

    @cached_property
    def work_prices(self) -> dict[Operation, int]:
        return self._map("work-price")

    @cached_property
    def may_read(self) -> dict[Operation, list[int]]:
        return self._lists("may-read-number")

    @cached_property
    def may_write(self) -> dict[Operation, list[int]]:
        return self._lists("may-write-number")

    def times(self, part: Operation | Value) -> float:
        """How often it is executed, or defined, in one call of its routine."""
        return self.frequency.get(part.block, 1.0) if part.block else 1.0

    def cost_of(self, operation: Operation) -> float:
        return self.times(operation) * self.work_prices.get(operation, 0)

    def _is_dead(self, value: Value) -> bool:
        return all(start != value.point for start, _ in self._intervals[value])

    def intervals(self, value: Value) -> list[tuple[int, int]]:
        """A value that nothing uses still overwrites its tile."""
        dead = [(value.point, value.point + 1)] * self._is_dead(value)
        return sorted(self._intervals[value] + dead)

    @cached_property
    def pressure(self) -> dict[Operation, int]:
        """The granules of the values that are live before a tile operation, or after it if more."""
        changes = [0] * (max((each.exit for each in self.routines), default=0) + 2)
        for value, intervals in self._intervals.items():
            for start, end in intervals:
                changes[start] += granules(self.bits[value])
                changes[end] -= granules(self.bits[value])
        totals, found = list(accumulate(changes)), {}
        working = self.concerned - self._set("directs-control")
        for operation in working.intersection(o for each in self.routines for o in inside(each)):
            dead = (self.bits[v] for v in operation.results if v in self.bits and self._is_dead(v))
            after = totals[operation.exit] + sum(map(granules, dead))
            if not operation.successors:
                found[operation] = max(totals[operation.entry], after)
        return found


def inside(operation: Operation) -> Iterator[Operation]:
    """Yield an operation and all that it holds, in order. An inner function is not entered."""
    pending = [operation]
    while pending:
        yield (last := pending.pop())
        if last.regions and (last is operation or not is_closed(last)):
            pending += reversed([*last.children()])
