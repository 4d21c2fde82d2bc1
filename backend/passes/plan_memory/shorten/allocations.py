"""Gives the webs of a scheduled block their allocations. A web may take over those of another."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from eggcrate.backend.passes.plan_memory.shorten.tasks import Task, Web
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.rewriter import type_of

# How many results of a function may lend their bytes.
_RESULTS = 8


@dataclass(slots=True, eq=False)
class Allocation:
    # The web whose buffer it is made like.
    model: Web
    # The places of its first and last users in the order.
    first: int
    last: int
    outlives_block: bool


# Where a web lies: in an allocation, as that itself or as a view of it that the program has.
Home = tuple[Allocation, Value | None]


def homes_of(order: Sequence[Task]) -> dict[Web, Home]:
    last = {web: place for place, task in enumerate(order) for web in task.webs.values()}
    homes: dict[Web, Home] = {}
    for place, task in enumerate(order):
        dying = [each for each in task.reuses if last[each[1]] == place and each[1] in homes]
        # The oldest input goes on, so that short lives stay short.
        for source, old, new in sorted(dying, key=lambda each: homes[each[1]][0].first):
            allocation, view = homes[old]
            view = view if source is old.buffer else source
            # The caller frees what it gets, which must be no view.
            if new not in homes and allocation.last == place and not (view and new.outlives_block):
                # Even if nothing reads the new web, no second one may come here.
                allocation.last = max(last[new], place + 1)
                allocation.outlives_block, homes[new] = new.outlives_block, (allocation, view)
        for web in task.webs.values():
            if web not in homes:
                homes[web] = Allocation(web, place, last[web], web.outlives_block), None
    for web, (allocation, _) in homes.items():
        allocation.last = last[web]
    return homes


def allocations_in(homes: dict[Web, Home]) -> list[Allocation]:
    return list(dict.fromkeys(allocation for allocation, _ in homes.values()))


def _pressure(length: int, lives: Iterable[tuple[int, int, int]]) -> list[int]:
    changes = [0] * (length + 1)
    for first, last, size in lives:
        changes[first] += size
        changes[last + 1] -= size
    return list(accumulate(changes))


def borrow_results(order: Sequence[Task], homes: dict[Web, Home]) -> None:
    """A result lies outside the arena, and both are held together. Until its own contents begin, it
    can take buffers of its type out of the arena's peak."""
    everything = allocations_in(homes)
    for result in [each for each in everything if each.outlives_block][:_RESULTS]:
        rest = [each for each in allocations_in(homes) if not each.outlives_block]
        guests = [each for each in rest if each.last < result.first and _is_alike(each, result)]
        if not guests or all(each.last < result.first for each in rest):
            continue
        before = _pressure(len(order), ((a.first, a.last, a.model.size) for a in rest))
        taken = _relieving(guests, before, max(before) - result.model.size)
        after = _pressure(
            len(order), ((a.first, a.last, a.model.size) for a in rest if a not in taken)
        )
        if max(after) < max(before):
            result.first = min(each.first for each in taken)
            homes |= {web: (result, view) for web, (a, view) in homes.items() if a in taken}


def _is_alike(one: Allocation, other: Allocation) -> bool:
    guest, host = one.model, other.model
    is_aligned = guest.alignment <= host.alignment
    return guest.is_local and is_aligned and type_of(guest.buffer) == type_of(host.buffer)


def _relieving(guests: Sequence[Allocation], pressure: list[int], goal: int) -> set[Allocation]:
    """Weighted interval scheduling: disjoint lives that cover most of the pressure above a goal."""
    covered = [0, *accumulate(max(bytes - goal, 0) ** 4 for bytes in pressure)]
    guests = sorted(guests, key=lambda each: each.last)
    ends, best = [each.last for each in guests], [0]
    for guest in guests:
        gain = covered[guest.last + 1] - covered[guest.first]
        best.append(max(best[-1], best[bisect_left(ends, guest.first)] + gain))
    taken, count = set(), len(guests)
    while count:
        if best[count] == best[count - 1]:
            count -= 1
        else:
            taken.add(guests[count - 1])
            count = bisect_left(ends, guests[count - 1].first)
    return taken


def peaks(length: int, lives: Iterable[tuple[Value, int, int, int]]) -> Counter[str | None]:
    """Return the peak of each space, for buffers with their first and last places and sizes."""
    by_space: dict[str | None, list[tuple[int, int, int]]] = {}
    for buffer, first, last, size in lives:
        by_space.setdefault(type_of(buffer).memref_space, []).append((first, last, size))
    return Counter({space: max(_pressure(length, each)) for space, each in by_space.items()})
