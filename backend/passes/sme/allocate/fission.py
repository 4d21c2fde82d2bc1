"""Splits a loop whose strands do not fit into ZA together into loops whose strands do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from eggcrate.backend.passes.sme.allocate.cfg import Junction
from eggcrate.backend.passes.sme.allocate.facts import Knowledge
from eggcrate.backend.passes.sme.allocate.plan import Plan
from eggcrate.backend.passes.sme.allocate.slicing import Slice, Slicer
from eggcrate.backend.passes.sme.live_ranges import Variable
from eggcrate.backend.passes.sme.za import GRANULES
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import Rewriter


@dataclass
class Strand:
    operations: list[Operation] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)


@dataclass
class Split:
    loop: Operation
    slicer: Slicer
    parts: list[Slice]
    # What the loop spends on tiles that do not fit, and what its parts spend on repeated reads.
    saved: float
    repeated: float


def find_strands(knowledge: Knowledge) -> dict[Operation, list[Strand]]:
    found: defaultdict[Operation, defaultdict[int, Strand]] = defaultdict(
        lambda: defaultdict(Strand)
    )
    for loop, operation, strand in sorted(knowledge.facts.rows("strand-work"), key=_second_id):
        found[loop][strand].operations.append(operation)
    for loop, value, strand in sorted(knowledge.facts.rows("strand-value"), key=_second_id):
        found[loop][strand].values.append(value)
    return {loop: list(strands.values()) for loop, strands in found.items()}


def _second_id(row: tuple[Any, ...]) -> int:
    return int(row[1].id)


def find_splits(plan: Plan, strands: dict[Operation, list[Strand]]) -> Iterator[Split]:
    """Yield the outermost loops that are worth splitting."""
    costs: defaultdict[Operation, float] = defaultdict(float)
    junctions: defaultdict[Operation, dict[Junction, None]] = defaultdict(dict)
    for run, cost in plan.costs.items():
        owner = run.block.region.owner
        for loop in (each for each in (owner, *owner.ancestors()) if each in strands):
            costs[loop] += cost
            junctions[loop][run.source] = None
    end = 0
    for loop in sorted((each for each in costs if costs[each]), key=lambda each: each.entry):
        if loop.entry >= end and len(groups := _packed(plan, strands[loop])) > 1:
            slicer = Slicer(loop, [*junctions[loop]])
            if split := _split(plan.routine.knowledge, slicer, groups, costs[loop]):
                end = loop.exit
                yield split


def _packed(plan: Plan, strands: Sequence[Strand]) -> list[list[Strand]]:
    """Fill loops with strands that end at about the same time, so that none waits for another."""
    routine = plan.routine

    def variables(strand: Strand) -> set[Variable]:
        values = (*strand.values, *(v for op in strand.operations for v in op.operands))
        return {routine.variables[value] for value in values if value in routine.variables}

    def order(strand: Strand) -> tuple[bool, int]:
        is_pure = not any(routine.knowledge.disturbances[each] for each in strand.operations)
        return is_pure, max((each.ranges[-1][1] for each in variables(strand)), default=0)

    groups: list[tuple[list[Strand], set[Variable]]] = []
    for strand in sorted(strands, key=order):
        own = variables(strand)
        fitting = (g for g in groups if own <= g[1] or _granules(own | g[1]) <= GRANULES)
        if (group := next(fitting, None)) is None:
            groups.append(group := ([], set()))
        group[0].append(strand)
        group[1].update(own)
    return [members for members, _ in groups]


def _granules(variables: set[Variable]) -> int:
    return sum(variable.granules for variable in variables)


def _split(
    knowledge: Knowledge, slicer: Slicer, groups: Sequence[Sequence[Strand]], cost: float
) -> Split | None:
    loop = slicer.loop
    homes = {v: n for n, group in enumerate(groups) for strand in group for v in strand.values}
    bound = [{each for strand in group for each in strand.operations} for group in groups]
    parts = [
        slicer.slice(own, [value for value in loop.results if homes.get(value, 0) == number])
        for number, own in enumerate(bound)
    ]
    unrepeatable = set().union(*bound)
    if any(part.operations & unrepeatable != own for part, own in zip(parts, bound, strict=True)):
        return None
    works = [each for part in parts for each in part.operations]
    repeated = sum(map(knowledge.cost_of, works)) - sum(map(knowledge.cost_of, set(works)))
    return Split(loop, slicer, parts, cost, repeated) if repeated < cost else None


def apply_split(split: Split, tree: Rewriter) -> None:
    node = tree.node(split.loop)
    clones = [tree.clone(node)[0] for _ in split.parts[1:]]
    results = list(node.results)
    for part, twins in zip(split.parts, [None, *clones], strict=True):
        own = twins[node] if twins else node
        own.results = [
            name if value in part.results else tree.fresh("unused", name.type)
            for name, value in zip(results, split.loop.results, strict=True)
        ]
        split.slicer.prune(part, tree, twins)
    node.after += (twins[node] for twins in clones)
