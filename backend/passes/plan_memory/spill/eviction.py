"""Chooses the cheapest spills that keep the bytes that are live at any time within a capacity.

A sweep evicts by cost per byte. The extractor starts from that: each time that is over the capacity
is a goal, which some sets of buffers meet, and a spill that serves several is paid for once.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import accumulate
from typing import Any

from eggcrate.backend.extraction import Option, solve
from eggcrate.backend.passes.plan_memory.spill.ways import Absence, Spills

# With more pairs of a crowded time and a buffer than this, the sweep says which buffers go.
_MOST_PAIRS = 20_000
_MOST_SETS = 5


@dataclass(frozen=True, eq=False)
class Span:
    """A part of a buffer's life, from `start` up to but not including `end`."""

    start: int
    end: int
    size: int
    move: Absence | None = None
    # Only if the buffer is idle here.
    gap: Absence | None = None

    @property
    def absences(self) -> list[Absence]:
        return [each for each in (self.gap, self.move) if each]

    @property
    def cost(self) -> int:
        return min(each.cost for each in self.absences)

    def is_in(self, spills: Spills) -> bool:
        return self.move in spills or self.gap in spills


class Load:
    """How many bytes are live at each time."""

    def __init__(self, spans: Iterable[Span]) -> None:
        changes = defaultdict[int, int](int)
        for span in spans:
            changes[span.start] += span.size
            changes[span.end] -= span.size
        self.times = sorted(changes)
        self.bytes = [*accumulate(changes[time] for time in self.times)]

    @property
    def peak(self) -> int:
        return max(self.bytes, default=0)

    def most(self, start: int, end: int) -> int:
        first = max(bisect_right(self.times, start) - 1, 0)
        return max(self.bytes[first : bisect_left(self.times, end)], default=0)


def pinned(spans: Iterable[Span]) -> list[Span]:
    return [span for span in spans if not span.absences]


def kept(spans: Iterable[Span], spills: Spills) -> list[Span]:
    return [span for span in spans if not span.is_in(spills)]


def evict(spans: Sequence[Span], capacity: int) -> Spills:
    """If the pinned spans need more than the capacity, what they need is the capacity."""
    capacity = max(capacity, Load(pinned(spans)).peak)
    load = Load(spans)
    if load.peak <= capacity:
        return {}
    evicted = _sweep(spans, capacity)
    # No span ends between two crowded times, unless the first is listed.
    ends = {span.end for span in spans}
    steps = zip(load.times, load.bytes, load.times[1:], strict=False)
    excess = {time: live - capacity for time, live, end in steps if live > capacity and end in ends}
    times = [*excess]
    ranges = {
        span: range(bisect_left(times, span.start), bisect_left(times, span.end))
        for span in spans
        if span.absences
    }
    if sum(map(len, ranges.values())) > _MOST_PAIRS:
        return _extract({0: [evicted]})
    crowds: list[list[Span]] = [[] for _ in times]
    for span, crowded in ranges.items():
        for index in crowded:
            crowds[index].append(span)
    swept, needs = set(evicted), [*excess.values()]
    spills = _extract({n: [*_sets(crowd, needs[n], swept)] for n, crowd in enumerate(crowds)})
    return _without_needless(spills, ranges, needs)


def _sweep(spans: Sequence[Span], capacity: int) -> list[Span]:
    events = [(span.start, True, n) for n, span in enumerate(spans)]
    events += ((span.end, False, n) for n, span in enumerate(spans))
    live, total, evicted = set[int](), 0, list[Span]()
    queue: list[tuple[float, int, int]] = []
    for _, begins, n in sorted(events):
        span = spans[n]
        if begins:
            live.add(n)
            total += span.size
            if span.absences:
                heappush(queue, (span.cost / span.size, -span.end, n))
        elif n in live:
            live.remove(n)
            total -= span.size
        while total > capacity:
            if (cheapest := heappop(queue)[2]) in live:
                live.remove(cheapest)
                total -= spans[cheapest].size
                evicted.append(spans[cheapest])
    return evicted


def _sets(crowd: list[Span], excess: int, swept: set[Span]) -> Iterator[list[Span]]:
    """Yield sets that free enough: the sweep's, and the thriftiest spans with one that ends it."""
    yield [span for span in crowd if span in swept]
    by_cost = sorted(crowd, key=lambda span: span.cost)
    thrifty = sorted(crowd, key=lambda span: span.cost / span.size)
    lacking, found = excess, list[list[Span]]()
    for count, span in enumerate(thrifty):
        if lacking <= 0:
            break
        if count < _MOST_SETS or span.size >= lacking:
            taken = set(thrifty[:count])
            enough = [each for each in by_cost if each.size >= lacking and each not in taken]
            found += ([*thrifty[:count], last] for last in enough[:_MOST_SETS])
        lacking -= span.size
    yield from found


def _extract(sets: dict[int, list[list[Span]]]) -> Spills:
    def options(goal: int | Span | Absence) -> Iterator[Option[Any]]:
        if isinstance(goal, Absence):
            yield from (Option(way.cost, way) for way in goal.ways)
        elif isinstance(goal, Span):
            yield from (Option(0, None, [absence]) for absence in goal.absences)
        else:
            yield from (Option(0, None, spans) for spans in sets[goal])

    roots: list[int | Span | Absence] = [*sets]
    answer = solve(roots, options, dict.fromkeys(roots, 0))
    return {
        goal: option.payload
        for goal, option in answer.items()
        if isinstance(goal, Absence) and option.payload
    }


def _without_needless(spills: Spills, ranges: dict[Span, range], needs: list[int]) -> Spills:
    """Take back each spill for which the others have made room, the dearest first."""
    spare = [-need for need in needs]
    served = defaultdict[Absence, list[Span]](list)
    for span, crowded in ranges.items():
        for absence in span.absences:
            served[absence].append(span)
        for index in crowded if span.is_in(spills) else ():
            spare[index] += span.size
    for absence, way in sorted(spills.items(), key=lambda pair: -pair[1].cost):
        del spills[absence]
        back = defaultdict[int, int](int)
        for span in kept(served[absence], spills):
            for index in ranges[span]:
                back[index] += span.size
        if any(size > spare[index] for index, size in back.items()):
            spills[absence] = way
            continue
        for index, size in back.items():
            spare[index] -= size
    return spills
