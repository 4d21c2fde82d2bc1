"""A routine as runs of straight code between junctions.

A junction stands for all the edges that must agree on where each tile is. New code can go anywhere
in a run, and nowhere else.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import networkx as nx

from eggcrate.backend.passes.sme.allocate.facts import Knowledge
from eggcrate.frontend.ir.core import Block, Operation, Region, Value
from eggcrate.frontend.rewriter import Name, Node, Rewriter, operand_lists

_PortKind = Literal["handed", "passed", "omitted", "results", "arguments"]


@dataclass(frozen=True, eq=False)
class Port:
    """A list through which values enter or leave a junction. Its n-th value is in lane n."""

    kind: _PortKind
    operation: Operation
    values: Sequence[Value] = ()
    # The successor of a branch, or the region that the text leaves out.
    index: int = 0
    block: Block | None = None

    def names(self, tree: Rewriter, twins: Mapping[Node, Node] | None = None) -> list[Name]:
        """Return the list in the tree, or in a clone. It ends with the lanes."""
        node = tree.node(self.operation)
        node = twins[node] if twins else node
        if self.kind == "omitted":
            return tree.terminator(self.operation, self.index).handed
        if self.kind == "passed":
            return node.passed[self.index]
        if self.block is None:
            return node.handed if self.kind == "handed" else node.results
        if not twins:
            return tree.body(self.block).arguments
        return node.regions[self.operation.regions.index(self.block.region)][0].arguments


@dataclass(eq=False)
class Junction:
    incoming: list["Run"] = field(default_factory=list)
    outgoing: list["Run"] = field(default_factory=list)
    # No value can be added here, so ZA holds nothing.
    is_barrier: bool = False

    def lanes(self) -> Iterator[tuple[int, list[Value]]]:
        """Yield the number of each lane, and the values that come out of it."""
        lists = [run.outlet.values for run in self.outgoing if run.outlet]
        yield from enumerate(map(list, zip(*lists, strict=False)))

    def keep_lanes(
        self, kept: Sequence[bool], tree: Rewriter, twins: Mapping[Node, Node] | None = None
    ) -> None:
        ports = [*(run.inlet for run in self.incoming), *(run.outlet for run in self.outgoing)]
        for names in (port.names(tree, twins) for port in ports if port and not all(kept)):
            pairs = zip(names[-len(kept) :], kept, strict=True)
            names[-len(kept) :] = [name for name, is_kept in pairs if is_kept]


@dataclass(eq=False)
class Run:
    block: Block
    frequency: float
    # The point whose live values are those at its start, but for what an edge passes on.
    start: int
    # The innermost region whose threads each need slots of their own.
    scope: Region
    # It gets values from its source through the outlet, and gives some to its sink by the inlet.
    outlet: Port | None = None
    inlet: Port | None = None
    operations: list[Operation] = field(default_factory=list)
    # The branch, terminator or holder of regions before which it ends. An edge has none.
    end: Operation | None = None
    source: Junction = field(init=False)
    sink: Junction = field(init=False)


_End = tuple[Run, bool]


class Flow:
    """`runs` has each run after those that lead to it, but for cycles, which it keeps together."""

    def __init__(self, knowledge: Knowledge, routine: Operation) -> None:
        self._knowledge = knowledge
        self.runs: list[Run] = []
        self._meetings: nx.utils.UnionFind[_End] = nx.utils.UnionFind()
        self._barriers: list[_End] = []
        self._firsts: dict[Block, Run] = {}
        self._lasts: dict[Block, Run] = {}
        body = routine.regions[0]
        stack = [self._region(body, body)]
        while stack:
            if (inner := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(self._region(*inner))
        self._barriers.append((self.runs[0], False))
        self.junctions = self._join()

    def _join(self) -> list[Junction]:
        found: dict[_End, Junction] = {}
        for run in self.runs:
            run.source = found.setdefault(self._meetings[run, False], Junction())
            run.sink = found.setdefault(self._meetings[run, True], Junction())
            run.source.outgoing.append(run)
            run.sink.incoming.append(run)
        for end in self._barriers:
            found[self._meetings[end]].is_barrier = True
        return list(found.values())

    def _run(self, block: Block, start: int, scope: Region, outlet: Port | None) -> Run:
        frequency = self._knowledge.frequency.get(block, 1.0)
        self.runs.append(Run(block, frequency, start, scope, outlet))
        return self.runs[-1]

    def _threads(self, operation: Operation) -> bool:
        ends = (b.operations[-1:] for r in operation.regions for b in r.blocks)
        return operation in self._knowledge.threading and all(e and e[0].format for e in ends)

    def _region(self, region: Region, scope: Region) -> Iterator[tuple[Region, Region]]:
        """Make the runs of a region. The caller does so for each inner region that is yielded."""
        knowledge, edges = self._knowledge, list[tuple[Run, Block]]()
        for block in _in_flow_order(region):
            is_fed = block is region.blocks[0] and region is not scope
            values = knowledge.taken.get(region, ()) if is_fed else block.arguments
            port = Port("arguments", region.owner, values, block=block)
            run = self._firsts[block] = self._run(block, block.entry, scope, port)
            for operation in block.operations:
                threads = bool(operation.regions) and self._threads(operation)
                is_open = threads and operation in knowledge.concerned
                if is_open or operation in knowledge.holders_of_work:
                    run.end = operation
                    for inner in (each for each in operation.regions if each.blocks):
                        yield inner, scope if threads else inner
                    run = (self._through if threads else self._around)(operation, run)
                else:
                    run.operations.append(operation)
            self._lasts[block] = run
            if block.successors:
                edges += self._branch(run)
        for run, target in edges:
            self._meetings.union((run, True), (self._firsts[target], False))

    def _branch(self, run: Run) -> Iterator[tuple[Run, Block]]:
        branch = run.end = run.operations[-1]
        targets, passed = branch.successors, operand_lists(branch)[1]
        if not (branch.format and branch.format.forwards):
            self._barriers.append((run, True))
            yield from ((run, target) for target in targets)
            return
        run.operations.pop()
        for index, target in enumerate(targets):
            edge = run
            if len(targets) > 1:
                edge = self._run(run.block, target.entry, run.scope, None)
                edge.frequency = min(run.frequency, self._knowledge.frequency.get(target, 1.0))
                self._meetings.union((run, True), (edge, False))
            edge.inlet = Port("passed", branch, passed[index], index)
            yield edge, target

    def _exits(self, region: Region) -> list[Run]:
        blocks = (each for each in region.blocks if not each.successors)
        aborting = self._knowledge.aborting
        return [self._lasts[b] for b in blocks if aborting.isdisjoint(b.operations[-1:])]

    def _around(self, operation: Operation, before: Run) -> Run:
        """Nothing tells how values would pass through these regions, so they pass in slots."""
        before.operations.append(operation)
        after = self._run(before.block, operation.exit, before.scope, None)
        after.outlet = Port("results", operation, operation.results)
        ends = [(before, True), (after, False)]
        for region in (each for each in operation.regions if each.blocks):
            ends += [(self._firsts[region.blocks[0]], False)]
            ends += ((run, True) for run in self._exits(region))
        self._meetings.union(*ends)
        self._barriers.append((before, True))
        return after

    def _through(self, operation: Operation, before: Run) -> Run:
        knowledge = self._knowledge
        starts: dict[Region, Run] = {}
        exits: dict[Region, list[Run]] = {}
        for index, region in enumerate(operation.regions):
            if region.blocks:
                starts[region], exits[region] = self._firsts[region.blocks[0]], self._exits(region)
                for run in exits[region]:
                    run.end = run.operations.pop()
                    run.inlet = Port("handed", run.end, knowledge.handed.get(run.end, ()))
            else:
                run = starts[region] = self._run(before.block, operation.exit, before.scope, None)
                others = (r.blocks[0] for r in operation.regions if r.blocks)
                rest = before.frequency - sum(knowledge.frequency.get(b, 0.0) for b in others)
                run.frequency = max(rest, before.frequency / 1024)
                run.inlet, exits[region] = Port("omitted", operation, index=index), [run]
        after = self._run(before.block, operation.exit, before.scope, None)
        after.outlet = Port("results", operation, operation.results)
        if any(knowledge.continued[region] for region in operation.regions):
            before.inlet = Port("handed", operation, knowledge.begun_with.get(operation, ()))
        meet = self._meetings.union
        meet((before, True), *((starts[each], False) for each in knowledge.entered[operation]))
        leaving = (run for each in knowledge.left[operation] for run in exits[each])
        meet((after, False), *((run, True) for run in leaving))
        if operation in knowledge.skipping:
            meet((before, True), (after, False))
        for region, runs in exits.items():
            for following in knowledge.continued[region]:
                meet((starts[following], False), *((run, True) for run in runs))
        return after


def _in_flow_order(region: Region) -> Iterator[Block]:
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
