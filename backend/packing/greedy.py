"""Placements that take one pass over the buffers."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import accumulate

from eggcrate.backend.packing.components import Buffer, Component, align

# The skyline chooses among so many buffers at a time, to stay near linear.
_WINDOW = 2048


def placements(component: Component) -> Iterator[list[int]]:
    """The likeliest to be best comes first."""
    buffers = component.buffers
    if (neighbours := component.neighbours) is not None:
        yield _first_fit(buffers, neighbours, lambda b: (-b.size, b.start))
        loads = _loads(component)
        yield _first_fit(
            buffers, neighbours, lambda b: (-max(loads[b.start : b.end]), b.start - b.end)
        )
    yield _skyline(component, lambda b: (b.start - b.end, -b.size))
    yield _skyline(component, lambda b: (b.start, -b.end))


def _loads(component: Component) -> list[int]:
    """The bytes that are live in each section."""
    changes = [0] * (component.sections + 1)
    for size, _, start, end in component.buffers:
        changes[start] += size
        changes[end] -= size
    return list(accumulate(changes))


def _order(buffers: list[Buffer], key: Callable[[Buffer], tuple[int, int]]) -> list[int]:
    """Among equals, stricter alignments come first, which needs less padding."""
    return sorted(range(len(buffers)), key=lambda i: (key(buffers[i]), -buffers[i].alignment))


def _first_fit(
    buffers: list[Buffer], neighbours: list[list[int]], key: Callable[[Buffer], tuple[int, int]]
) -> list[int]:
    """Each buffer takes the lowest gap that holds it."""
    taken = [(0, 0)] * len(buffers)
    for i in _order(buffers, key):
        size, alignment, _, _ = buffers[i]
        offset = 0
        for low, high in sorted({taken[j] for j in neighbours[i]}):
            if offset + size <= low:
                break
            if high > offset:
                offset = align(high, alignment)
        taken[i] = (offset, offset + size)
    return [low for low, _ in taken]


def _skyline(component: Component, key: Callable[[Buffer], tuple[int, int]]) -> list[int]:
    """The lowest segment of the skyline takes the first buffer that lies within it.

    If there is none, it rises to the lower of the segments beside it.
    """
    import numpy as np

    buffers, sections = component.buffers, component.sections
    count = len(buffers)
    by_start = sorted(range(count), key=lambda i: buffers[i].start)
    starts = [buffers[i].start for i in by_start]
    ends = np.array([buffers[i].end for i in by_start])
    ranks = np.argsort(_order(buffers, key))[by_start]
    waiting = bytearray([1]) * count

    def take(left: int, right: int) -> int | None:
        low, stop = bisect_left(starts, left), bisect_left(starts, right)
        while (low := waiting.find(1, low, stop)) >= 0:
            window = slice(low, min(low + _WINDOW, stop))
            best = low + int(np.where(ends[window] <= right, ranks[window], count).argmin())
            if ends[best] <= right:
                ends[best], waiting[best] = sections + 1, 0
                return by_start[best]
            low += _WINDOW
        return None

    segments: dict[int, tuple[int, int]] = {}  # left -> right, height
    left_of: dict[int, int] = {}
    lowest: list[tuple[int, int, int]] = []

    def add(left: int, right: int, height: int) -> None:
        if left == right:
            return
        if left in left_of and segments[left_of[left]][1] == height:
            left = left_of.pop(left)
        if right in segments and segments[right][1] == height:
            right = segments.pop(right)[0]
        segments[left], left_of[right] = (right, height), left
        heappush(lowest, (height, left, right))

    add(0, sections, 0)
    offsets: dict[int, int] = {}
    while len(offsets) < count:
        height, left, right = heappop(lowest)
        if segments.get(left) != (right, height):
            continue
        del segments[left], left_of[right]
        if (i := take(left, right)) is None:
            beside = (segments[at][1] for at in (left_of.get(left), right) if at in segments)
            add(left, right, min(beside))
            continue
        size, alignment, start, end = buffers[i]
        tops = (offsets[j] + buffers[j].size for j in component.edges[i] if j in offsets)
        offsets[i] = align(max([height, *tops]), alignment)
        add(left, start, height)
        add(start, end, offsets[i] + size)
        add(end, right, height)
    return [offsets[i] for i in range(count)]
