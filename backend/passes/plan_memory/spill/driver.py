"""Plans, measures the result as `check` does, and spills more until it fits or nothing is left."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.backend.findings import findings
from eggcrate.backend.passes.plan_memory.arenas import Arena, plan
from eggcrate.backend.passes.plan_memory.spill.choice import choose
from eggcrate.backend.passes.plan_memory.spill.edits import effective, with_spills
from eggcrate.backend.passes.plan_memory.spill.needs import Pool, needs_of
from eggcrate.backend.passes.plan_memory.spill.remarks import refusals, remarks
from eggcrate.backend.passes.plan_memory.spill.ways import Spills
from eggcrate.frontend.diagnostics import Diagnostic, has_errors
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.source import Source

Emit = Callable[[Facts, Sequence[Arena]], tuple[Source, list[Diagnostic]]]

# After so many rounds, a function that is still over its limit spills all that it can.
_GENTLE_ROUNDS = 5


class _Attempt(NamedTuple):
    source: Source
    found: list[Diagnostic]
    planned: Facts
    # By how many bytes each function of the given program is over a limit.
    excess: dict[Pool, int]


def within_limits(facts: Facts, emit: Emit) -> tuple[Source, list[Diagnostic]]:
    if not facts.rows("memory-limit"):
        return emit(facts, facts.result(plan))
    best = attempt = _attempt(facts, emit, {}, ())
    for attempt in _attempts(facts, emit, best) if best.excess else ():
        if sum(attempt.excess.values()) <= sum(best.excess.values()):
            best = attempt
    if not best.excess:
        return best.source, best.found
    errors = [each for each in findings(best.planned) if each.code == "memory-budget"]
    return best.source, [*refusals(facts, best.excess, errors)]


def _attempts(facts: Facts, emit: Emit, attempt: _Attempt) -> Iterator[_Attempt]:
    """Alignment and fragmentation are known only from a placement, so each corrects the next."""
    unplanned: set[Pool] = set()
    needs, allowances = needs_of(facts, unplanned), dict[Pool, int]()
    peaks = {pool: need.usual for pool, need in needs.items()}
    limits, resident = (
        _limits(facts),
        {Pool(*row[:2]): row[2] for row in facts.rows("resident-bytes")},
    )
    rounds = 0
    while attempt.excess and not has_errors(attempt.found):
        rounds += 1
        before = dict(allowances), set(unplanned)
        for pool in (pool for pool in needs if pool in attempt.excess):
            need, room = needs[pool], limits[pool.memory] - resident.get(pool, 0)
            lower = peaks[pool] - attempt.excess[pool]
            is_spent = False
            if pool not in allowances:
                is_spent = need.least > room and bool(need.calls)
                allowances[pool] = max(lower, room) if room < need.usual else lower
            elif allowances[pool] > need.least:
                is_gentle = rounds <= _GENTLE_ROUNDS
                allowances[pool] = min(lower, allowances[pool] - 1) if is_gentle else 0
            else:
                is_spent = True
            if is_spent and need.in_arena:
                # Apart from each other, buffers can give their bytes back before a call.
                unplanned.add(pool)
                allowances[pool] = room
        if before == (allowances, unplanned):
            return
        if before[1] != unplanned:
            needs = needs_of(facts, unplanned)
        spills, peaks = choose(needs, allowances)
        yield (attempt := _attempt(facts, emit, effective(facts, spills), unplanned))


def _attempt(facts: Facts, emit: Emit, spills: Spills, unplanned: Collection[Pool]) -> _Attempt:
    spilled, errors = facts.of(with_spills(facts, spills)) if spills else (facts, [])
    memories, originals = dict(spilled.rows("counts-as")), _originals(facts, spilled)
    arenas = [
        arena
        for arena in spilled.result(plan)
        if (originals.get(arena.scope.owner), memories[arena.space]) not in unplanned
    ]
    source, found = emit(spilled, arenas)
    planned, more = (spilled, []) if source is spilled.program.source else facts.of(source)
    if errors or more:
        return _Attempt(source, errors + more, planned, {})
    memories, originals = dict(planned.rows("counts-as")), _originals(facts, planned)
    limits = _limits(planned)
    excess = {
        Pool(originals[owner], memories[space]): over
        for owner, space, size, _ in planned.rows("peak")
        if (over := size - limits.get(memories[space], size)) > 0
    }
    return _Attempt(source, [*remarks(facts, spills, unplanned), *found], planned, excess)


def _limits(facts: Facts) -> dict[str, int]:
    """Return the least limit of each memory."""
    memories = dict(facts.rows("counts-as"))
    rows = sorted(facts.rows("memory-limit"), key=lambda row: -row[1])
    return {memories[space]: limit for space, limit in rows}


def _originals(facts: Facts, edited: Facts) -> dict[Operation, Operation]:
    """No edit adds, removes or reorders a function or a launch."""

    def owners(of: Facts) -> list[Operation]:
        rows = (*of.rows("routine"), *of.rows("launches"))
        return sorted({owner for owner, _ in rows}, key=lambda owner: owner.id)

    return dict(zip(owners(edited), owners(facts), strict=False))
