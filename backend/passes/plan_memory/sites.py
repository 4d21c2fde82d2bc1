"""Where an arena is allocated and freed: as late and as early as one allocation allows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.plan_memory.interference import Member
from eggcrate.backend.passes.plan_memory.recursion import recursive_calls
from eggcrate.frontend.ir.core import Block, Operation, Region


class Site(NamedTuple):
    block: Block
    # The arena is allocated before this operation.
    first: Operation
    # It is freed after this one, or if there is none, at each exit of the block's region.
    last: Operation | None


class Sites:
    def __init__(self, facts: Facts) -> None:
        self._ends = {operation: after for operation, _, after in facts.rows("position")}
        self._ranges = {block: (first, last) for block, first, last in facts.rows("block-position")}
        self._in_line = {operation for (operation,) in facts.rows("runs-in-line")}
        repeated = sorted(facts.rows("repeated-in"), key=lambda row: row[1])
        self._innermost_loops = {block: first for block, first, _ in repeated}
        self._recursions = {
            function: sorted(self._ends[call] for call in calls)
            for function, calls in recursive_calls(facts).items()
        }

    def is_recursive(self, scope: Region) -> bool:
        return scope.owner in self._recursions

    def split(self, scope: Region, members: Sequence[Member]) -> list[list[Member]]:
        """Part the members at each recursive call across which that leaves no arena held."""
        if not (calls := self._recursions.get(scope.owner)):
            return [[*members]]
        parts: list[list[Member]] = []
        held_until = -1
        for start, end, member in sorted(self._held(scope, members), key=lambda each: each[0]):
            if not parts or bisect_right(calls, held_until) < bisect_right(calls, start):
                parts.append([])
            parts[-1].append(member)
            held_until = max(held_until, end)
        return [sorted(part, key=lambda member: member.value.offset) for part in parts]

    def _held(self, scope: Region, members: Sequence[Member]) -> Iterator[tuple[int, int, Member]]:
        """Yield the positions between which an arena of each member alone would be held."""
        for member in members:
            _, first, last = self.of(scope, [member])
            start = self._ends[first] - (first.exit - first.entry)
            yield start, self._ends[last or scope.owner], member

    def of(self, scope: Region, members: Sequence[Member]) -> Site:
        start = min(member.defined for member in members)
        end = max(member.last_mention for member in members)
        site = self._within(scope.blocks[0], start, end)
        entered, regions = self._ranges[site.block][0], [scope]
        while inner := self._in_one_block(regions, start, end, entered):
            site = inner
            is_inside = site.first is site.last and site.first in self._in_line
            regions = [*site.first.regions] if is_inside else []
        return site

    def _within(self, block: Block, start: int, end: int) -> Site:
        operations = block.operations
        first, last = (bisect_left(operations, n, key=self._ends.__getitem__) for n in (start, end))
        terminator = len(operations) - 1
        return Site(
            block,
            operations[min(first, terminator)],
            operations[last] if last < terminator else None,
        )

    def _in_one_block(
        self, regions: Sequence[Region], start: int, end: int, entered: int
    ) -> Site | None:
        """The block must hold the range, and lie in no loop that begins after `entered`."""
        for block in (block for region in regions for block in region.blocks):
            first, last = self._ranges[block]
            if first <= start and end < last and self._innermost_loops.get(block, 0) <= entered:
                site = self._within(block, start, end)
                return site if site.last else None
        return None
