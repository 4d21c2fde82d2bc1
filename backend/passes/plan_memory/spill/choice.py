"""Shares out what a function may hold among its arena, its other buffers and its callees."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from eggcrate.backend.passes.plan_memory.spill.eviction import Load, evict, kept, pinned
from eggcrate.backend.passes.plan_memory.spill.needs import Need, Pool
from eggcrate.backend.passes.plan_memory.spill.ways import Spills

# So many levels of callees count in the cost of a share.
_LOOKAHEAD = 2


class _Share(NamedTuple):
    cost: float
    peak: int
    spills: Spills
    callees: dict[Need, int]


class Choice(NamedTuple):
    spills: Spills
    # What each function is then expected to need.
    peaks: dict[Pool, int]


def choose(needs: Mapping[Pool, Need], allowances: Mapping[Pool, int]) -> Choice:
    """The needs come before those of their callees."""

    @cache
    def cheapest(need: Need, allowance: int, depth: int) -> _Share:
        if need.usual <= allowance:
            return _Share(0, need.usual, {}, {})

        def cost(share: _Share) -> float:
            inner = (
                call.frequency * cheapest(call.callee, share.callees[call.callee], depth - 1).cost
                for call in (need.calls if depth else ())
            )
            return share.cost + sum(inner)

        shares = _shares(need, max(allowance, need.least))
        return min((each._replace(cost=cost(each)) for each in shares), key=lambda each: each.cost)

    allowed, choice = dict(allowances), Choice({}, {})
    for pool, need in needs.items():
        share = cheapest(need, allowed.get(pool, need.usual), _LOOKAHEAD)
        choice.spills.update(share.spills)
        choice.peaks[pool] = share.peak
        for callee, allowance in share.callees.items():
            allowed[callee.pool] = min(allowed.get(callee.pool, allowance), allowance)
    return choice


def _shares(need: Need, allowance: int) -> Iterator[_Share]:
    """Let the arena give way first, last, or halfway. Beside it, let the callees or the buffers."""
    least, usual = Load(pinned(need.in_arena)).peak, Load(need.in_arena).peak
    small = allowance - Load(need.beside + need.around(0, need.usual_calls)).most(*need.hull)
    rest = Load(pinned(need.beside) + need.around(0, need.least_calls))
    large = allowance - rest.most(*need.hull)
    small, large = (min(max(size, least), usual) for size in (small, large))
    for capacity in sorted({small, (small + large) // 2, large}):
        in_arena = evict(need.in_arena, capacity)
        arena = Load(kept(need.in_arena, in_arena)).peak
        fixed = Load(pinned(need.beside) + need.around(arena, {}))
        roomy = {
            time: min(size, allowance - fixed.most(time, time + 1))
            for time, size in need.usual_calls.items()
        }
        for calls in [roomy] if roomy == need.least_calls else [roomy, need.least_calls]:
            beside = kept(need.beside, in_arena)
            spills = in_arena | evict(beside + need.around(arena, calls), allowance)
            yield _share(need, allowance, arena, spills)


def _share(need: Need, allowance: int, arena: int, spills: Spills) -> _Share:
    beside = kept(need.beside, spills)
    own, callees = Load(beside + need.around(arena, {})), dict[Need, int]()
    for time, callee, _ in need.calls:
        room = max(allowance - own.most(time, time + 1), callee.least)
        callees[callee] = min(callees.get(callee, callee.usual), room)
    peak = Load(beside + need.around(arena, {c.time: callees[c.callee] for c in need.calls})).peak
    return _Share(sum(way.cost for way in spills.values()), peak, spills, callees)
