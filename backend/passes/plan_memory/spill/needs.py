"""What each function needs of a memory, in its arena, beside it and in its callees."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import TopologicalSorter
from typing import NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.plan_memory.arenas import Arena, plan
from eggcrate.backend.passes.plan_memory.spill.eviction import Load, Span, pinned
from eggcrate.backend.passes.plan_memory.spill.ways import Absences
from eggcrate.frontend.ir.core import Operation, Value

Places = Mapping[Operation, tuple[int, int]]


class Pool(NamedTuple):
    function: Operation
    memory: str


class Call(NamedTuple):
    time: int
    callee: "Need"
    frequency: float


@dataclass(eq=False)
class Need:
    """The arena is one allocation, so all of it is held during the `hull` of its buffers' lives."""

    pool: Pool
    in_arena: list[Span] = field(default_factory=list)
    hull: tuple[int, int] = (0, 0)
    beside: list[Span] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)

    def around(self, arena: int, callees: Mapping[int, int]) -> list[Span]:
        """Return spans for an arena of this size, and for what is needed at the times of calls."""
        spans = [Span(*self.hull, arena), *(Span(at, at + 1, n) for at, n in callees.items())]
        return [span for span in spans if span.size and span.start < span.end]

    @cached_property
    def usual_calls(self) -> dict[int, int]:
        return {call.time: call.callee.usual for call in self.calls}

    @cached_property
    def least_calls(self) -> dict[int, int]:
        return {call.time: call.callee.least for call in self.calls}

    @cached_property
    def usual(self) -> int:
        """Its peak without a spill."""
        return Load(self.beside + self.around(Load(self.in_arena).peak, self.usual_calls)).peak

    @cached_property
    def least(self) -> int:
        """Its peak with every spill."""
        arena = Load(pinned(self.in_arena)).peak
        return Load(pinned(self.beside) + self.around(arena, self.least_calls)).peak


def needs_of(facts: Facts, unplanned: Collection[Pool]) -> dict[Pool, Need]:
    """Return them for the memories that have a limit, each before those of its callees."""
    memories, absences = dict(facts.rows("counts-as")), facts.result(Absences)
    limited = {memories[space] for space, _ in facts.rows("memory-limit")}
    pools = sorted(facts.rows("holds-within"), key=lambda row: (row[0].id, row[1]))
    needs = {Pool(*row): Need(Pool(*row)) for row in pools if row[1] in limited}
    numbers = {op: (n, n + op.exit - op.entry) for op, n, _ in facts.rows("op-scope")}
    positions = {op: (before, after) for op, before, after in facts.rows("position")}
    planned: set[Value] = set()
    for arena in facts.result(plan):
        pool = Pool(arena.scope.owner, memories[arena.space])
        if (need := needs.get(pool)) and pool not in unplanned and not need.in_arena:
            need.hull = _hull(arena, numbers)
            for value, (size, _, start, end) in (member[:2] for member in arena.members):
                need.in_arena += _spans(absences, value, Span(start, end, size), positions)
                planned.add(absences.leaders.get(value, value))
    holds = sorted(facts.rows("held-during"), key=lambda row: (row[2], row[0].id))
    for value, pool, start, end, size in holds:
        need = needs.get(Pool(*pool.arguments))
        if need and absences.leaders.get(value, value) not in planned:
            need.beside += _spans(absences, value, Span(start, end, size), numbers)
    _add_calls(facts, needs, limited, numbers)
    callees = {need: [call.callee for call in need.calls] for need in needs.values()}
    order = [*TopologicalSorter(callees).static_order()]
    for need in order:  # From the leaves up, so that a long chain of calls needs no recursion.
        _ = need.usual, need.least
    return {need.pool: need for need in reversed(order)}


def _add_calls(facts: Facts, needs: Mapping[Pool, Need], limited: set[str], at: Places) -> None:
    recursive = {call for (call,) in facts.rows("recursive-call")}
    frequencies = defaultdict(lambda: 1.0, facts.rows("frequency"))
    for call, function, caller in sorted(facts.rows("call-edge"), key=lambda row: row[0].id):
        for memory in limited if call not in recursive else ():
            if callee := needs.get(Pool(function, memory)):
                site = Call(at[call][0], callee, frequencies[call.block])
                needs[Pool(caller, memory)].calls.append(site)


def _hull(arena: Arena, at: Places) -> tuple[int, int]:
    site = arena.site
    ends = [site.last] if site.last else [b.operations[-1] for b in site.block.region.blocks]
    return at[site.first][0], max(at[end][1] for end in ends)


def _spans(absences: Absences, value: Value, life: Span, at: Places) -> Iterator[Span]:
    """Cut a life where the buffer is idle, and where even a moved one has a copy in the space."""
    move, start, parts = absences.move_of(value), life.start, list[Span]()
    cuts = [Span(*at[operation], life.size) for operation in absences.stagings.get(value, ())]
    for gap in absences.gaps.get(value, ()):
        assert gap.use and gap.next_use
        cuts.append(Span(at[gap.use][1], at[gap.next_use][0], life.size, move, gap))
    for cut in sorted(cuts, key=lambda cut: cut.start):
        if start <= cut.start and cut.end <= life.end:
            parts += Span(start, cut.start, life.size, move), cut
            start = cut.end
    parts.append(Span(start, life.end, life.size, move))
    return (part for part in parts if part.start < part.end and part.size)
