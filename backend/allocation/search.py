"""Plans each routine, and restructures it for as long as that lowers its cost."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial

from eggcrate.backend.allocation import reports
from eggcrate.backend.allocation.knowledge import Knowledge
from eggcrate.backend.allocation.plan import Plan
from eggcrate.backend.allocation.selects import without_selects
from eggcrate.backend.allocation.sinking import apply_delays, find_delays
from eggcrate.backend.allocation.splitting import apply_split, find_splits, find_strands
from eggcrate.backend.allocation.steps import Routine
from eggcrate.backend.allocation.uses import Unsupported, inside
from eggcrate.backend.allocation.ways import Ways
from eggcrate.backend.facts import Facts
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir import Block
from eggcrate.frontend.source import Source
from eggcrate.frontend.tree import Tree
from eggcrate.frontend.tree_text import text_of

# Each round splits one more level of a nest of loops.
_MOST_ROUNDS = 4


@dataclass
class _Change:
    edits: list[Callable[[Tree], None]] = field(default_factory=list)
    remarks: list[Diagnostic] = field(default_factory=list)


class Version:
    """A text of the program, with a plan for each routine that can have one."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.knowledge = Knowledge(facts)
        self.errors: list[Diagnostic] = []
        # For each routine, how it came to be as it is.
        self.remarks: list[list[Diagnostic]] = [[] for _ in self.knowledge.routines]

    @cached_property
    def plans(self) -> dict[int, Plan]:
        plans, ways = {}, Ways(self.facts) if self.knowledge.routines else None
        for number, operation in enumerate(self.knowledge.routines):
            assert ways
            try:
                plans[number] = Plan(Routine(self.knowledge, ways, operation))
            except Unsupported as error:
                self.errors.append(error.diagnostic(self.facts.program.source))
        return plans

    def cost(self, number: int) -> float:
        if number not in self.plans:
            return float("inf")
        work = map(self.knowledge.cost_of, inside(self.knowledge.routines[number]))
        return sum(self.plans[number].costs.values()) + sum(work)

    def reread(self, source: Source) -> "Version":
        facts, errors = self.facts.of(source)
        assert not errors, errors
        version = Version(facts)
        version.remarks = [list(each) for each in self.remarks]
        return version

    def changed(self, changes: dict[int, _Change]) -> "Version":
        if not changes:
            return self
        tree = Tree(self.facts.program)
        for edit in (edit for change in changes.values() for edit in change.edits):
            edit(tree)
        version = self.reread(text_of(tree))
        for number, change in changes.items():
            version.remarks[number] += change.remarks
        return version

    def crowded(self) -> Iterator[tuple[int, Plan]]:
        """Yield the plans that spend something on values which had to leave ZA."""
        for number, plan in self.plans.items():
            if plan.residence.choices and any(plan.costs.values()):
                yield number, plan


def search(facts: Facts) -> Version:
    version = Version(facts)
    if (source := without_selects(version.knowledge)) is not facts.program.source:
        version = version.reread(source)
    unsplit = version
    for _ in range(_MOST_ROUNDS):
        better = _if_cheaper(version, _splits(version), then=_delays)
        if better is version:
            break
        version = better
    return _if_cheaper(version, _delays(version)) if version is unsplit else version


def _if_cheaper(
    version: Version,
    changes: dict[int, _Change],
    then: Callable[[Version], dict[int, _Change]] | None = None,
) -> Version:
    """Make the changes of those routines that gain by them."""
    while changes:
        other = version.changed(changes)
        other = _if_cheaper(other, then(other)) if then else other
        gains = {
            n: each for n, each in changes.items() if other.cost(n) < version.cost(n) * 0.999999
        }
        if len(gains) == len(changes):
            return other
        changes = gains
    return version


def _splits(version: Version) -> dict[int, _Change]:
    changes: dict[int, _Change] = {}
    crowded, source = dict(version.crowded()), version.facts.program.source
    strands = find_strands(version.knowledge) if crowded else {}
    for number, plan in crowded.items():
        for split in find_splits(plan, strands):
            change = changes.setdefault(number, _Change())
            change.edits.append(partial(apply_split, split))
            change.remarks.append(reports.split(source, split))
    return changes


def _delays(version: Version) -> dict[int, _Change]:
    changes = {}
    for number, plan in version.crowded():
        routine = plan.routine
        blocks: dict[Block, None] = {}
        for block in (run.block for run, cost in plan.costs.items() if cost):
            while block not in blocks:
                blocks[block] = None
                holder = block.region.owner
                block = holder.block if holder.block and holder is not routine.operation else block
        if moves := find_delays(version.knowledge, routine.operation, blocks):
            remark = reports.delays(version.facts.program.source, routine.operation, moves)
            changes[number] = _Change([partial(apply_delays, moves)], [remark])
    return changes
