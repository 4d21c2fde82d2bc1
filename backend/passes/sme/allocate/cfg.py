"""A routine's control-flow graph, as segments of straight-line code between edge bundles.

An edge bundle is a set of edges that must agree on where each tile is. New code can go anywhere in
a segment, and nowhere else.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import networkx as nx

from eggcrate.backend.passes.sme.allocate.facts import TileFacts
from eggcrate.frontend.ir.core import Block, Operation, Region, Value
from eggcrate.frontend.rewriter import Name, Node, Rewriter, operand_lists

_ListKind = Literal["handed", "passed", "omitted", "results", "arguments"]


@dataclass(frozen=True, eq=False)
class ValueList:
    """A list through which values enter or leave an edge bundle. Its n-th value is in phi n."""

    kind: _ListKind
    operation: Operation
    values: Sequence[Value] = ()
    # The successor of a branch, or the region that the text leaves out.
    index: int = 0
    block: Block | None = None

    def names(self, rewriter: Rewriter, clones: Mapping[Node, Node] | None = None) -> list[Name]:
        """Return the list in the rewriter, or in a clone. It ends with the phis."""
        node = rewriter.node(self.operation)
        node = clones[node] if clones else node
        if self.kind == "omitted":
            return rewriter.terminator(self.operation, self.index).handed
        if self.kind == "passed":
            return node.passed[self.index]
        if self.block is None:
            return node.handed if self.kind == "handed" else node.results
        if not clones:
            return rewriter.body(self.block).arguments
        return node.regions[self.operation.regions.index(self.block.region)][0].arguments


@dataclass(eq=False)
class EdgeBundle:
    incoming: list["Segment"] = field(default_factory=list)
    outgoing: list["Segment"] = field(default_factory=list)
    # No value can be added here, so ZA holds nothing.
    is_barrier: bool = False

    def phis(self) -> Iterator[tuple[int, list[Value]]]:
        """Yield the number of each phi, and the values that come out of it."""
        lists = [segment.inputs.values for segment in self.outgoing if segment.inputs]
        yield from enumerate(map(list, zip(*lists, strict=False)))

    def keep_phis(
        self, kept: Sequence[bool], rewriter: Rewriter, clones: Mapping[Node, Node] | None = None
    ) -> None:
        lists = [each.outputs for each in self.incoming] + [each.inputs for each in self.outgoing]
        for names in (each.names(rewriter, clones) for each in lists if each and not all(kept)):
            pairs = zip(names[-len(kept) :], kept, strict=True)
            names[-len(kept) :] = [name for name, is_kept in pairs if is_kept]


@dataclass(eq=False)
class Segment:
    block: Block
    frequency: float
    # The point whose live values are those at its start, but for what an edge passes on.
    start: int
    # The innermost region whose threads each need slots of their own.
    scope: Region
    # The successor inputs that it gets from its source, and the operands that it gives its sink.
    inputs: ValueList | None = None
    outputs: ValueList | None = None
    operations: list[Operation] = field(default_factory=list)
    # The branch, terminator or holder of regions before which it ends. An edge has none.
    end: Operation | None = None
    source: EdgeBundle = field(init=False)
    sink: EdgeBundle = field(init=False)


_End = tuple[Segment, bool]


class CFG:
    """`segments` is in topological order, but for cycles, which it keeps together."""

    def __init__(self, tiles: TileFacts, routine: Operation) -> None:
        self._tiles = tiles
        self.segments: list[Segment] = []
        self._meetings: nx.utils.UnionFind[_End] = nx.utils.UnionFind()
        self._barriers: list[_End] = []
        self._firsts: dict[Block, Segment] = {}
        self._lasts: dict[Block, Segment] = {}
        body = routine.regions[0]
        stack = [self._region(body, body)]
        while stack:
            if (inner := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(self._region(*inner))
        self._barriers.append((self.segments[0], False))
        self.bundles = self._join()

    def _join(self) -> list[EdgeBundle]:
        found: dict[_End, EdgeBundle] = {}
        for segment in self.segments:
            segment.source = found.setdefault(self._meetings[segment, False], EdgeBundle())
            segment.sink = found.setdefault(self._meetings[segment, True], EdgeBundle())
            segment.source.outgoing.append(segment)
            segment.sink.incoming.append(segment)
        for end in self._barriers:
            found[self._meetings[end]].is_barrier = True
        return list(found.values())

    def _segment(self, block: Block, start: int, scope: Region) -> Segment:
        self.segments.append(Segment(block, self._tiles.frequency.get(block, 1.0), start, scope))
        return self.segments[-1]

    def _after(self, operation: Operation, before: Segment) -> Segment:
        after = self._segment(before.block, operation.exit, before.scope)
        after.inputs = ValueList("results", operation, operation.results)
        return after

    def _threads(self, operation: Operation) -> bool:
        ends = (b.operations[-1:] for r in operation.regions for b in r.blocks)
        return operation in self._tiles.threading and all(e and e[0].format for e in ends)

    def _region(self, region: Region, scope: Region) -> Iterator[tuple[Region, Region]]:
        """Make the segments of a region. The caller does so for each inner one that is yielded."""
        tiles, edges = self._tiles, list[tuple[Segment, Block]]()
        for block in _topological_order(region):
            is_fed = block is region.blocks[0] and region is not scope
            values = tiles.taken.get(region, ()) if is_fed else block.arguments
            segment = self._firsts[block] = self._segment(block, block.entry, scope)
            segment.inputs = ValueList("arguments", region.owner, values, block=block)
            for operation in block.operations:
                threads = bool(operation.regions) and self._threads(operation)
                is_open = threads and operation in tiles.concerned
                if is_open or operation in tiles.holders_of_work:
                    segment.end = operation
                    for inner in (each for each in operation.regions if each.blocks):
                        yield inner, scope if threads else inner
                    segment = (self._through if threads else self._around)(operation, segment)
                else:
                    segment.operations.append(operation)
            self._lasts[block] = segment
            if block.successors:
                edges += self._branch(segment)
        for segment, target in edges:
            self._meetings.union((segment, True), (self._firsts[target], False))

    def _branch(self, segment: Segment) -> Iterator[tuple[Segment, Block]]:
        branch = segment.end = segment.operations[-1]
        targets, passed = branch.successors, operand_lists(branch)[1]
        if not (branch.format and branch.format.forwards):
            self._barriers.append((segment, True))
            yield from ((segment, target) for target in targets)
            return
        segment.operations.pop()
        for index, target in enumerate(targets):
            edge = segment
            if len(targets) > 1:
                edge = self._segment(segment.block, target.entry, segment.scope)
                edge.frequency = min(segment.frequency, self._tiles.frequency.get(target, 1.0))
                self._meetings.union((segment, True), (edge, False))
            edge.outputs = ValueList("passed", branch, passed[index], index)
            yield edge, target

    def _exits(self, region: Region) -> list[Segment]:
        blocks = (each for each in region.blocks if not each.successors)
        aborting = self._tiles.aborting
        return [self._lasts[b] for b in blocks if aborting.isdisjoint(b.operations[-1:])]

    def _around(self, operation: Operation, before: Segment) -> Segment:
        """Nothing tells how values would pass through these regions, so they pass in slots."""
        before.operations.append(operation)
        after = self._after(operation, before)
        ends = [(before, True), (after, False)]
        for region in (each for each in operation.regions if each.blocks):
            ends += [(self._firsts[region.blocks[0]], False)]
            ends += ((segment, True) for segment in self._exits(region))
        self._meetings.union(*ends)
        self._barriers.append((before, True))
        return after

    def _through(self, operation: Operation, before: Segment) -> Segment:
        tiles = self._tiles
        starts: dict[Region, Segment] = {}
        exits: dict[Region, list[Segment]] = {}
        for index, region in enumerate(operation.regions):
            if region.blocks:
                starts[region], exits[region] = self._firsts[region.blocks[0]], self._exits(region)
                for segment in exits[region]:
                    end = segment.end = segment.operations.pop()
                    segment.outputs = ValueList("handed", end, tiles.handed.get(end, ()))
            else:
                segment = self._segment(before.block, operation.exit, before.scope)
                others = (r.blocks[0] for r in operation.regions if r.blocks)
                rest = before.frequency - sum(tiles.frequency.get(b, 0.0) for b in others)
                segment.frequency = max(rest, before.frequency / 1024)
                segment.outputs = ValueList("omitted", operation, index=index)
                starts[region], exits[region] = segment, [segment]
        after = self._after(operation, before)
        if any(tiles.continued[region] for region in operation.regions):
            before.outputs = ValueList("handed", operation, tiles.begun_with.get(operation, ()))
        meet = self._meetings.union
        meet((before, True), *((starts[each], False) for each in tiles.entered[operation]))
        leaving = (segment for each in tiles.left[operation] for segment in exits[each])
        meet((after, False), *((segment, True) for segment in leaving))
        if operation in tiles.skipping:
            meet((before, True), (after, False))
        for region, segments in exits.items():
            for following in tiles.continued[region]:
                meet((starts[following], False), *((segment, True) for segment in segments))
        return after


def _topological_order(region: Region) -> Iterator[Block]:
    """Yield blocks in topological order. A cycle begins at its entry, and is ordered likewise."""
    if len(region.blocks) < 2:
        yield from region.blocks
        return
    whole: nx.DiGraph[Block] = nx.DiGraph()
    whole.add_nodes_from(region.blocks)
    whole.add_edges_from((block, each) for block in region.blocks for each in block.successors)
    reached = nx.descendants(whole, region.blocks[0]) | {region.blocks[0]}
    pending, done = [reached], set[Block]()
    while pending:
        blocks = pending.pop()
        entries = (b for b in blocks if not done.isdisjoint(whole.pred[b]))
        head = min(entries, key=lambda block: block.id, default=region.blocks[0])
        done.add(head)
        yield head
        if rest := blocks - {head}:
            parts = nx.condensation(whole.subgraph(rest))
            members = nx.get_node_attributes(parts, "members")
            firsts = {part: min(block.id for block in each) for part, each in members.items()}
            order = nx.lexicographical_topological_sort(parts, firsts.__getitem__)
            pending += reversed([members[part] for part in order])
    yield from (block for block in region.blocks if block not in reached)
