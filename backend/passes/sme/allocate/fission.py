"""Splits a loop whose partitions do not fit into ZA together into loops whose partitions do."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import fsum

from eggcrate.backend.passes.sme.allocate.cfg import EdgeBundle
from eggcrate.backend.passes.sme.allocate.facts import TileFacts, inside
from eggcrate.backend.passes.sme.allocate.plan import Plan
from eggcrate.backend.passes.sme.live_ranges import LiveRange
from eggcrate.backend.passes.sme.za import GRANULES
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import Node, Rewriter


@dataclass
class Slice:
    # The results of the loop that this part is to give.
    results: set[Value]
    operations: set[Operation] = field(default_factory=set)
    phis: set[tuple[EdgeBundle, int]] = field(default_factory=set)


class Slicer:
    def __init__(self, loop: Operation, bundles: Sequence[EdgeBundle]) -> None:
        self.loop = loop
        self._inside = set(inside(loop))
        # An operation with branches, or one that passes values in unknown ways, stays whole.
        self._open = {
            segment.end
            for bundle in bundles
            for segment in bundle.incoming
            if segment.end and segment.end.regions and not bundle.is_barrier
            if all(len(region.blocks) < 2 for region in segment.end.regions)
        }
        self._wholes: dict[Operation, Operation] = {}
        for operation in inside(loop):
            if operation not in self._wholes:
                parts = [operation] if operation in self._open else inside(operation)
                self._wholes.update(dict.fromkeys(parts, operation))
        self._bundles = [each for each in bundles if self._is_open(each)]
        self._phis = {
            value: (bundle, phi)
            for bundle in self._bundles
            for phi, values in bundle.phis()
            for value in values
        }
        # How many of an operation's operands, at their end, only go into phis.
        outputs = (segment.outputs for bundle in self._bundles for segment in bundle.incoming)
        self._handed = {p.operation: len(p.values) for p in outputs if p and p.kind == "handed"}

    def _is_open(self, bundle: EdgeBundle) -> bool:
        owners = [segment.inputs.operation for segment in bundle.outgoing if segment.inputs]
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
            if (key := self._phis.get(item)) and key not in found.phis:
                found.phis.add(key)
                pending += (each.outputs.values[key[1]] for each in key[0].incoming if each.outputs)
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

    def prune(self, part: Slice, rewriter: Rewriter, clones: Mapping[Node, Node] | None) -> None:
        for bundle in self._bundles:
            kept = [(bundle, phi) in part.phis for phi, _ in bundle.phis()]
            bundle.keep_phis(kept, rewriter, clones)
        for operation in self._inside - part.operations:
            node = rewriter.node(operation)
            (clones[node] if clones else node).replacement = []


@dataclass
class Partition:
    operations: list[Operation] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)


@dataclass
class Fission:
    loop: Operation
    slicer: Slicer
    parts: list[Slice]
    # What the loop spends on tiles that do not fit, and what its parts spend on repeated reads.
    saved: float
    repeated: float


def find_partitions(tiles: TileFacts) -> dict[Operation, list[Partition]]:
    found, rows = defaultdict[Operation, dict[int, Partition]](dict), tiles.facts.rows
    for loop, operation, number in sorted(rows("partition-work"), key=lambda row: row[1].id):
        found[loop].setdefault(number, Partition()).operations.append(operation)
    for loop, value, number in sorted(rows("partition-value"), key=lambda row: row[1].id):
        found[loop].setdefault(number, Partition()).values.append(value)
    return {loop: list(partitions.values()) for loop, partitions in found.items()}


def find_fissions(plan: Plan, partitions: dict[Operation, list[Partition]]) -> Iterator[Fission]:
    """Yield the outermost loops that are worth splitting."""
    costs: defaultdict[Operation, float] = defaultdict(float)
    bundles: defaultdict[Operation, dict[EdgeBundle, None]] = defaultdict(dict)
    for segment, cost in plan.costs.items():
        owner = segment.block.region.owner
        for loop in (each for each in (owner, *owner.ancestors()) if each in partitions):
            costs[loop] += cost
            bundles[loop][segment.source] = None
    end = 0
    for loop in sorted((each for each in costs if costs[each]), key=lambda each: each.entry):
        if loop.entry >= end and len(groups := _packed(plan, partitions[loop])) > 1:
            slicer = Slicer(loop, [*bundles[loop]])
            if split := _split(plan.routine.tiles, slicer, groups, costs[loop]):
                end = loop.exit
                yield split


def _packed(plan: Plan, partitions: Sequence[Partition]) -> list[list[Partition]]:
    """Fill loops with partitions that end at about the same time, so that none waits."""
    routine = plan.routine

    def ranges(partition: Partition) -> set[LiveRange]:
        values = (*partition.values, *(v for op in partition.operations for v in op.operands))
        return {routine.ranges[value] for value in values if value in routine.ranges}

    def order(partition: Partition) -> tuple[bool, int]:
        is_pure = not any(routine.tiles.may_write[each] for each in partition.operations)
        return is_pure, max((each.intervals[-1][1] for each in ranges(partition)), default=0)

    groups: list[tuple[list[Partition], set[LiveRange]]] = []
    for partition in sorted(partitions, key=order):
        own = ranges(partition)
        fitting = (g for g in groups if own <= g[1] or _granules(own | g[1]) <= GRANULES)
        if (group := next(fitting, None)) is None:
            groups.append(group := ([], set()))
        group[0].append(partition)
        group[1].update(own)
    return [members for members, _ in groups]


def _granules(ranges: set[LiveRange]) -> int:
    return sum(live_range.granules for live_range in ranges)


def _split(
    tiles: TileFacts, slicer: Slicer, groups: Sequence[Sequence[Partition]], cost: float
) -> Fission | None:
    loop = slicer.loop
    homes = {v: n for n, group in enumerate(groups) for each in group for v in each.values}
    bound = [{each for partition in group for each in partition.operations} for group in groups]
    parts = [
        slicer.slice(own, [value for value in loop.results if homes.get(value, 0) == number])
        for number, own in enumerate(bound)
    ]
    unrepeatable = set().union(*bound)
    if any(part.operations & unrepeatable != own for part, own in zip(parts, bound, strict=True)):
        return None
    copies = Counter(each for part in parts for each in part.operations)
    repeated = fsum(tiles.cost_of(each) * (n - 1) for each, n in copies.items())
    return Fission(loop, slicer, parts, cost, repeated) if repeated < cost else None


def apply_fission(split: Fission, rewriter: Rewriter) -> None:
    node = rewriter.node(split.loop)
    copies = [rewriter.clone(node)[0] for _ in split.parts[1:]]
    results = list(node.results)
    for part, clones in zip(split.parts, [None, *copies], strict=True):
        own = clones[node] if clones else node
        own.results = [
            name if value in part.results else rewriter.fresh("unused", name.type)
            for name, value in zip(results, split.loop.results, strict=True)
        ]
        split.slicer.prune(part, rewriter, clones)
    node.after += (clones[node] for clones in copies)
