"""Plans each routine, and restructures it for as long as that lowers its cost."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from math import fsum

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.allocate import fission, remarks, sink
from eggcrate.backend.passes.sme.allocate.facts import TileFacts, inside
from eggcrate.backend.passes.sme.allocate.plan import Plan
from eggcrate.backend.passes.sme.allocate.steps import Routine
from eggcrate.backend.passes.sme.allocate.uses import Unsupported
from eggcrate.backend.passes.sme.allocate.value_map import ValueMap
from eggcrate.backend.passes.sme.assign_ids import assign
from eggcrate.backend.passes.sme.za import IN_USE
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Block
from eggcrate.frontend.rewriter import REGION, Body, Rewriter, text_of

# Each round splits one more level of a nest of loops.
_MOST_ROUNDS = 3
# A gain that is smaller may be an error of rounding.
_LEAST_GAIN = 1e-9


@dataclass
class _Change:
    edits: list[Callable[[Rewriter], None]] = field(default_factory=list)
    remarks: list[Diagnostic] = field(default_factory=list)


class Version:
    """A text of the program. Its routines are numbered as in any other, and planned on demand."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.tiles = TileFacts(facts)
        self.origins = ValueMap()
        self.errors: list[Diagnostic] = []
        # For each routine, how it came to be as it is.
        self.remarks: list[list[Diagnostic]] = [[] for _ in self.tiles.routines]
        # The routines whose ids are a whole allocation already. They stay as they are.
        self.allocated: set[int] = set()
        self._plans: dict[int, Plan | None] = {}

    def plan(self, number: int) -> Plan | None:
        if number not in self._plans:
            try:
                self._plans[number] = Plan(Routine(self.tiles, self.tiles.routines[number]))
            except Unsupported as error:
                self._plans[number] = None
                self.errors.append(error.diagnostic(self.facts.program.source))
        return self._plans[number]

    @property
    def plans(self) -> dict[int, Plan]:
        numbers = range(len(self.tiles.routines))
        return {number: plan for number in numbers if (plan := self.plan(number))}

    def crowded(self, numbers: Iterable[int]) -> Iterator[tuple[int, Plan]]:
        """Yield the plans that spend something on values which had to leave ZA."""
        for number in numbers:
            if (plan := self.plan(number)) and plan.placement.choices and any(plan.costs.values()):
                yield number, plan

    def cost(self, number: int) -> float:
        plan = self.plan(number)
        work = map(self.tiles.cost_of, inside(self.tiles.routines[number]))
        return fsum([*plan.costs.values(), *work]) if plan else float("inf")

    def reread(self, rewriter: Rewriter) -> "Version":
        facts, errors = self.facts.of(text_of(rewriter))
        assert not errors, errors
        version = Version(facts)
        pairs = zip(self.tiles.routines, version.tiles.routines, strict=True)
        version.origins = ValueMap(self.origins, rewriter, list(pairs))
        version.remarks, version.allocated = [list(each) for each in self.remarks], self.allocated
        return version

    def changed(self, changes: dict[int, _Change]) -> "Version":
        if not changes:
            return self
        rewriter = Rewriter(self.facts.program)
        for edit in (edit for change in changes.values() for edit in change.edits):
            edit(rewriter)
        version = self.reread(rewriter)
        for number, change in changes.items():
            version.remarks[number] += change.remarks
        return version


def _allocated(tiles: TileFacts) -> Iterator[int]:
    """Yield the routines that need no move and no spill with the ids that they state."""
    facts, routines = tiles.facts, tiles.routines
    if not any(IN_USE in routine.attributes for routine in routines):
        return
    lacking = {op for op, value in facts.rows("must-keep") if value.owner is not op}
    lacking.update(op for op in tiles.accesses if "tile_id" not in op.attributes)
    lacking.update(op for op, *_ in facts.rows("selects-tile"))
    unfit = {routine for op in lacking for routine in op.ancestors()} | facts.result(assign).unfit
    yield from (n for n, r in enumerate(routines) if IN_USE in r.attributes and r not in unfit)


def as_written(facts: Facts) -> Version:
    """Return the first version that can be planned: its selects are branches, to hold moves."""
    version, rewriter = Version(facts), Rewriter(facts.program)
    version.allocated = set(_allocated(version.tiles))
    for operation, *operands in facts.rows("selects-tile"):
        condition, *arms = map(rewriter.name, operands)
        of, node = operation.results[0].type.text, rewriter.node(operation)
        bodies = [Body(nodes=[rewriter.new(f"scf.yield {arm} : {of}")]) for arm in arms]
        text = f"scf.if {condition} -> ({of}) {REGION} else {REGION}"
        node.replacement = [rewriter.new(text, node.results, bodies)]
    return version.reread(rewriter) if rewriter.roots else version


def allocate(facts: Facts) -> Version:
    version = as_written(facts)
    numbers = [n for n in range(len(version.tiles.routines)) if n not in version.allocated]
    for _ in range(_MOST_ROUNDS):
        version, numbers = _improved(version, [number for number, _ in version.crowded(numbers)])
    return version


def _improved(version: Version, numbers: list[int]) -> tuple[Version, list[int]]:
    """Split loops, then delay work, in the routines that gain. Also return the split ones."""
    split = version.changed(splits := _splits(version, numbers))
    delayed = split.changed(delays := _delays(split, numbers))
    best = dict.fromkeys(numbers, version)
    for changes, other in (splits, split), (delays, delayed):
        for number in changes:
            if other.cost(number) < best[number].cost(number) * (1 - _LEAST_GAIN):
                best[number] = other
    good_splits = {number: each for number, each in splits.items() if best[number] is not version}
    good_delays = {number: each for number, each in delays.items() if best[number] is delayed}
    if len(good_splits) < len(splits):
        split = version.changed(good_splits)
        delayed = split.changed(_delays(split, good_delays))
    elif len(good_delays) < len(delays):
        delayed = split.changed(good_delays)
    return delayed, list(good_splits)


def _splits(version: Version, numbers: Iterable[int]) -> dict[int, _Change]:
    changes: dict[int, _Change] = {}
    crowded, source = dict(version.crowded(numbers)), version.facts.program.source
    partitions = fission.find_partitions(version.tiles) if crowded else {}
    for number, plan in crowded.items():
        for split in fission.find_fissions(plan, partitions):
            change = changes.setdefault(number, _Change())
            change.edits.append(partial(fission.apply_fission, split))
            change.remarks.append(remarks.fission(source, split))
    return changes


def _delays(version: Version, numbers: Iterable[int]) -> dict[int, _Change]:
    changes = {}
    for number, plan in version.crowded(numbers):
        routine = plan.routine
        blocks: dict[Block, None] = {}
        for block in (segment.block for segment, cost in plan.costs.items() if cost):
            while block not in blocks:
                blocks[block] = None
                holder = block.region.owner
                block = holder.block if holder.block and holder is not routine.operation else block
        if moves := sink.find_delays(version.tiles, routine.operation, blocks):
            remark = remarks.delays(version.facts.program.source, routine.operation, moves)
            changes[number] = _Change([partial(sink.apply_delays, moves)], [remark])
    return changes
