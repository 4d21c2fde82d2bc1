"""Finds what a part of a loop's work needs, and cuts a copy of the loop down to that."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from eggcrate.backend.passes.sme.allocate.cfg import Junction
from eggcrate.backend.passes.sme.allocate.uses import inside
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import Node, Rewriter


@dataclass
class Slice:
    # The results of the loop that this part is to give.
    results: set[Value]
    operations: set[Operation] = field(default_factory=set)
    lanes: set[tuple[Junction, int]] = field(default_factory=set)


class Slicer:
    def __init__(self, loop: Operation, junctions: Sequence[Junction]) -> None:
        self.loop = loop
        self._inside = set(inside(loop))
        # An operation with branches, or one that passes values in unknown ways, stays whole.
        self._open = {
            run.end
            for junction in junctions
            for run in junction.incoming
            if run.end and run.end.regions and not junction.is_barrier
            if all(len(region.blocks) < 2 for region in run.end.regions)
        }
        self._wholes: dict[Operation, Operation] = {}
        for operation in inside(loop):
            if operation not in self._wholes:
                parts = [operation] if operation in self._open else inside(operation)
                self._wholes.update(dict.fromkeys(parts, operation))
        self._junctions = [each for each in junctions if self._is_open(each)]
        self._lanes = {
            value: (junction, lane)
            for junction in self._junctions
            for lane, values in junction.lanes()
            for value in values
        }
        # How many of an operation's operands, at their end, only go into lanes.
        inlets = (run.inlet for junction in self._junctions for run in junction.incoming)
        self._handed = {p.operation: len(p.values) for p in inlets if p and p.kind == "handed"}

    def _is_open(self, junction: Junction) -> bool:
        owners = [run.outlet.operation for run in junction.outgoing if run.outlet]
        return bool(owners) and owners[0] in self._open and self._wholes[owners[0]] is owners[0]

    def slice(self, operations: Iterable[Operation], results: Iterable[Value]) -> Slice:
        found = Slice(set(results))
        pending: list[Operation | Value] = [self.loop, *operations, *found.results]
        while pending:
            item = pending.pop()
            if isinstance(item, Operation):
                if item in self._inside and (whole := self._wholes[item]) not in found.operations:
                    pending += self._keep(whole, found)
                continue
            pending.append(item.owner)
            if (key := self._lanes.get(item)) and key not in found.lanes:
                found.lanes.add(key)
                pending += (run.inlet.values[key[1]] for run in key[0].incoming if run.inlet)
        return found

    def _keep(self, whole: Operation, found: Slice) -> Iterable[Operation | Value]:
        """Add an operation, and yield what it needs."""
        for part in [whole] if whole in self._open else inside(whole):
            found.operations.add(part)
            yield from part.operands[: len(part.operands) - self._handed.get(part, 0)]
        if whole in self._open:
            yield from (block.operations[-1] for each in whole.regions for block in each.blocks)
        if whole.parent:
            yield whole.parent

    def prune(self, part: Slice, tree: Rewriter, twins: Mapping[Node, Node] | None) -> None:
        for junction in self._junctions:
            kept = [(junction, lane) in part.lanes for lane, _ in junction.lanes()]
            junction.keep_lanes(kept, tree, twins)
        for operation in self._inside - part.operations:
            node = tree.node(operation)
            (twins[node] if twins else node).replacement = []
