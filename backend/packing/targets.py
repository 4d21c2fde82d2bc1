"""Spends the budget of work: which component is searched next, for what size, and how long."""

from collections.abc import Iterator
from heapq import heapify, heapreplace
from itertools import count
from math import gcd

from eggcrate.backend.packing.components import Component, align
from eggcrate.backend.packing.search import Search, step_work

_MOST_WORK = 5_000_000_000
_WORK_PER_BUFFER = 30_000_000
# The budget shrinks if the greedy placement, or the best so far, is nearer than this to the bound.
_GREEDY_GAP, _BEST_GAP = 0.12, 0.01
# However narrow the gap, a few runs are cheap, and most often close it.
_LEAST_SHARE = 0.01
_CONFLICTS_PER_RUN = 100


def improve(components: list[Component], capacity: int | None) -> int:
    """Lower the tallest component, for as long as that is worth it. Return the work spent."""
    bound = max(c.lower_bound for c in components)
    tall = [c for c in components if c.top > bound]
    budget = min(_MOST_WORK, _WORK_PER_BUFFER * sum(len(c.buffers) for c in tall))
    greedy_share = min(1, (max(c.top for c in tall) / bound - 1) / _GREEDY_GAP) ** 2
    tallest = [(-c.top, n) for n, c in enumerate(tall)]
    heapify(tallest)
    schedules: dict[int, _Schedule] = {}
    work = 0
    while tall[n := tallest[0][1]].top > bound:
        component = tall[n]
        needed = capacity if capacity is not None and bound <= capacity < component.top else None
        share = max(_LEAST_SHARE, min(greedy_share, (component.top / bound - 1) / _BEST_GAP))
        left = (int(budget * share) if needed is None else _MOST_WORK) - work
        if n not in schedules:
            if not _is_searchable(component, left):
                break
            schedules[n] = _Schedule(component)
        if left <= 0:
            break
        work += schedules[n].run(bound if needed is None else needed, left)
        bound = max(bound, component.lower_bound)
        heapreplace(tallest, (-component.top, n))
    return work


def _is_searchable(component: Component, work: int) -> bool:
    """The work must suffice to place each buffer once, and offsets must fit into 64 bits."""
    return (
        component.neighbours is not None
        and step_work(component) * len(component.buffers) <= work
        and sum(b.size + b.alignment for b in component.buffers) < 1 << 60
    )


class _Schedule:
    """Runs take turns: one aims at the goal, the next part of the way from the best size to it.

    Most runs treat buffers with the same life as one. That leaves far fewer orders to try, but
    may exclude every solution, so only the others can raise the lower bound.
    """

    def __init__(self, component: Component) -> None:
        self._component = component
        self._singles = [[i] for i in range(len(component.buffers))]
        self._stacks = _stacks(component)
        self._searches: dict[tuple[bool, bool], tuple[Search, Iterator[int]]] = {}
        self._stacked_bound = 0
        self._turns = count()
        self._failures = 0
        # The size of a placement without needless gaps is a multiple of this.
        self._grain = gcd(*(b.size for b in component.buffers))
        if any(self._grain % b.alignment for b in component.buffers):
            self._grain = gcd(self._grain, *(b.alignment for b in component.buffers))

    def run(self, goal: int, most_work: int) -> int:
        component, turn = self._component, next(self._turns)
        size, best = goal - component.base, component.top - component.base
        at_goal = turn % 2 == 0
        if not at_goal:
            size = max(size, best - max(1, (best - size) >> (1 + self._failures % 4)))
        size -= size % self._grain
        stacked = (
            len(self._stacks) < len(self._singles)
            and size >= self._stacked_bound
            and turn % 16 < 14
        )
        if (at_goal, stacked) not in self._searches:
            search = Search(component, self._stacks if stacked else self._singles)
            self._searches[at_goal, stacked] = search, _luby()
        search, lengths = self._searches[at_goal, stacked]
        before = search.work
        conflicts = max(_CONFLICTS_PER_RUN, len(self._singles) // 4) * next(lengths)
        offsets = search.run(size, conflicts, most_work)
        if offsets is not None:
            component.offer(offsets)
        elif not at_goal:
            self._failures += 1
        if stacked:
            self._stacked_bound = max(self._stacked_bound, search.lower_bound)
        else:
            proved = component.base + align(search.lower_bound, self._grain)
            component.lower_bound = max(component.lower_bound, proved)
        return search.work - before


def _stacks(component: Component) -> list[list[int]]:
    """Buffers that differ only in size. The one with the most padding goes on top."""
    padded = component.padded_sizes
    stacks: dict[object, list[int]] = {}
    for i, b in sorted(enumerate(component.buffers), key=lambda x: padded[x[0]] - x[1].size):
        alike = (b.start, b.end, b.alignment, *component.edges[i])
        stacks.setdefault(i if padded[i] % b.alignment else alike, []).append(i)
    return list(stacks.values())


def _luby() -> Iterator[int]:
    """Luby's lengths of runs between restarts: 1, 1, 2, 1, 1, 2, 4, ..."""
    for n in count(1):
        yield from (1 << k for k in range((n & -n).bit_length()))
