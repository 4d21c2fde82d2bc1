"""Where an arena is allocated and freed: as late and as early as one allocation allows."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.plan_memory.interference import Member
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
        self._repeated = {(block, first) for block, first, _ in facts.rows("repeated-in")}

    def of(self, scope: Region, members: Sequence[Member]) -> Site:
        start = min(member.defined for member in members)
        end = max(member.last_mention for member in members)
        site = self._within(scope.blocks[0], start, end)
        while site.first is site.last and (inner := self._branch(site.first, start, end)):
            site = self._within(inner, start, end)
        return site

    def _within(self, block: Block, start: int, end: int) -> Site:
        operations = block.operations
        first, last = (bisect_left(operations, n, key=self._ends.__getitem__) for n in (start, end))
        terminator = len(operations) - 1
        is_reached = start >= self._ranges[block][0]
        return Site(
            block,
            operations[min(first, terminator)],
            operations[last] if last < terminator and is_reached else None,
        )

    def _branch(self, operation: Operation, start: int, end: int) -> Block | None:
        """Return a region's only block, if it holds the range and runs at most once."""
        for region in operation.regions if operation in self._in_line else ():
            if len(region.blocks) == 1:
                first, last = self._ranges[block := region.blocks[0]]
                entered = self._ranges[operation.regions[0].blocks[0]][0]
                if first <= start and end < last and (block, entered) not in self._repeated:
                    return block
        return None
