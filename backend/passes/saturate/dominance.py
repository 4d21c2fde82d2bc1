"""Where each operation and value of a scope stands: what it sees, and how often it runs."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from eggcrate.frontend.ir.cfg import BlockGraph
from eggcrate.frontend.ir.core import Block, Operation, Region, Value
from eggcrate.frontend.rewriter import is_closed

# Weights are integers, so that their sums are exact. No block is rarer than 1 in this many.
SCALE = 1_000_000


@dataclass(slots=True, eq=False)
class BlockInfo:
    """What the operations of one block have in common."""

    weight: int
    # The position at which the innermost sealed region around the block begins. Such a region
    # may be isolated for all we know, so it gets no new uses of outer values.
    seal: int
    # The last position that the block dominates.
    end: int = 0
    block: Block | None = None
    # The block that dominates it directly, and the operation there that holds it or branches.
    parent: "BlockInfo | None" = None
    anchor: Operation | None = None
    depth: int = 0


class Place(NamedTuple):
    """Positions follow the dominator tree, so what a place dominates is an interval."""

    position: int
    info: BlockInfo

    def dominates(self, other: "Place") -> bool:
        return self.position < other.position <= self.info.end


class Spot(NamedTuple):
    """Before an operation of a block."""

    info: BlockInfo
    anchor: Operation

    @property
    def above(self) -> "Spot":
        assert self.info.parent and self.info.anchor
        return Spot(self.info.parent, self.info.anchor)


_Steps = Iterator["_Steps"]


class Places:
    """What cannot be reached, or is masked by its parent, has no place and is never rewritten."""

    def __init__(
        self, scope: Operation, open_regions: Collection[Region], frequency: Mapping[Block, float]
    ) -> None:
        self.of: dict[Operation | Value, Place] = {}
        # Every operation of the scope. Those with a place are in the order of their positions.
        self.operations: list[Operation] = []
        self._open, self._frequency = open_regions, frequency
        self._position = 0
        # Whether there is more than one block.
        self.is_nested = False
        stack = [self._region(region, BlockInfo(1, 0)) for region in scope.regions[::-1]]
        while stack:
            if nested := next(stack[-1], None):
                stack.append(nested)
            else:
                stack.pop()

    @cached_property
    def users(self) -> defaultdict[Value, list[Operation]]:
        """An operation is listed once for each use."""
        users = defaultdict(list)
        for operation in self.operations:
            for value in operation.operands:
                users[value].append(operation)
        return users

    def shadowed(self) -> set[Value]:
        """Return the values whose name means another one somewhere that they dominate."""
        last: dict[str, Value] = {}
        found = set()
        for value, place in self.of.items():
            if isinstance(value, Value):
                earlier = last.get(name := value.name.partition("#")[0])
                if earlier and self.of[earlier].dominates(place):
                    found.add(earlier)
                last[name] = value
        return found

    def postorder(self) -> Iterator[Operation]:
        """Yield the operations, each after those that it holds."""
        holders: list[Operation] = []
        for operation in self.operations:
            while holders and holders[-1] is not operation.parent:
                yield holders.pop()
            if operation.regions:
                holders.append(operation)
            else:
                yield operation
        yield from reversed(holders)

    def _next(self, info: BlockInfo) -> Place:
        self._position += 1
        return Place(self._position, info)

    def _region(self, region: Region, outer: BlockInfo | None) -> _Steps:
        graph = BlockGraph(region) if len(region.blocks) > 1 else None
        dominated = defaultdict(list)
        for block in region.blocks[1:]:
            dominated[graph.dominators.get(block) if graph else None].append(block)
        seal = outer.seal if outer and region in self._open else self._position

        def visit(block: Block, parent: BlockInfo | None, anchor: Operation) -> _Steps:
            weight, info = round(self._frequency.get(block, 1.0) * SCALE), None
            if parent:
                info = BlockInfo(weight, seal, 0, block, parent, anchor, parent.depth + 1)
                self.is_nested |= bool(parent.block)
            yield self._block(block, info)
            for child in dominated[block]:
                yield visit(child, info, block.operations[-1])
            if info:
                info.end = self._position

        for block in region.blocks[:1]:
            yield visit(block, outer, region.owner)
        for block in dominated[None]:
            yield visit(block, None, region.owner)

    def _block(self, block: Block, info: BlockInfo | None) -> _Steps:
        if info:
            self.of.update(dict.fromkeys(block.arguments, self._next(info)))
        for operation in block.operations:
            self.operations.append(operation)
            place = self._next(info) if info else None
            if place:
                self.of[operation] = place
            if operation.regions and not is_closed(operation):
                for region in operation.regions:
                    yield self._region(region, info)
                place = self._next(info) if info else None
            if place:
                self.of.update(dict.fromkeys(operation.results, place))
