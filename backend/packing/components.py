"""Splits the interference graph into connected components, and bounds each from below."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import heappop, heappush
from math import gcd, lcm
from typing import NamedTuple

# Each level of splitting sorts the buffers again.
_MOST_LEVELS = 4
# Pairs of buffers that are live together are listed only while they are few.
_MOST_PAIRS = 300_000
_MOST_PAIRS_PER_BUFFER = 48


class Buffer(NamedTuple):
    """So many bytes, live from the point `start` up to but not including `end`."""

    size: int
    alignment: int
    start: int
    end: int


def align(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment


class Component:
    """Buffers that can be placed without regard to the rest, and their best placement so far.

    Time is counted in sections: one for each maximal set of buffers that are live together.
    `edges` has, for each buffer, those that interfere with it although their lives do not overlap.
    `offsets` count from `base`; `top` and `lower_bound` count from the start of the arena.
    """

    def __init__(
        self, indices: list[int], buffers: list[Buffer], edges: list[list[int]], base: int = 0
    ) -> None:
        self.indices, self.edges, self.base = indices, edges, base
        self.buffers = _in_sections(buffers)
        self.sections = max((b.end for b in self.buffers), default=0)
        self.offsets: list[int] = []
        self.top = base

    def offer(self, offsets: list[int]) -> None:
        top = max((o + b.size for o, b in zip(offsets, self.buffers, strict=True)), default=0)
        if not self.offsets or self.base + top < self.top:
            self.offsets, self.top = offsets, self.base + top

    @cached_property
    def padded_sizes(self) -> list[int]:
        """Every offset is a multiple of the common alignment, so this padding is never used."""
        common = gcd(*(b.alignment for b in self.buffers))
        return [align(b.size, common) for b in self.buffers]

    @cached_property
    def lower_bound(self) -> int:
        """The heaviest clique. Only its topmost buffer needs no padding."""
        padded = self.padded_sizes
        padding = [size - b.size for size, b in zip(padded, self.buffers, strict=True)]
        bound = load = 0
        most_padded: list[tuple[int, int]] = []
        for point, starts, i in _events(self.buffers):
            load += padded[i] if starts else -padded[i]
            if starts:
                heappush(most_padded, (-padding[i], self.buffers[i].end))
                while most_padded[0][1] <= point:
                    heappop(most_padded)
                bound = max(bound, load + most_padded[0][0])
        for clique in self.edge_cliques:
            bound = max(bound, sum(padded[i] for i in clique) - max(padding[i] for i in clique))
        return self.base + bound

    @cached_property
    def neighbours(self) -> list[list[int]] | None:
        """All that interfere with each buffer, or None if listing them would be quadratic."""
        events = _events(self.buffers)
        pairs = count = 0
        for _, starts, _ in events:
            pairs += count * starts
            count += 1 if starts else -1
        if pairs > _MOST_PAIRS + _MOST_PAIRS_PER_BUFFER * len(self.buffers):
            return None
        found = [list(others) for others in self.edges]
        live: dict[int, None] = {}
        for _, starts, i in events:
            if starts:
                found[i].extend(live)
                for j in live:
                    found[j].append(i)
                live[i] = None
            else:
                del live[i]
        return found

    @cached_property
    def edge_cliques(self) -> list[list[int]]:
        """Cliques that no section shows, each grown greedily from an edge."""
        if not any(self.edges) or (neighbours := self.neighbours) is None:
            return []
        sizes = self.padded_sizes
        work = 10_000 + 8 * sum(map(len, neighbours))
        cliques: dict[tuple[int, ...], None] = {}
        for i in sorted(range(len(sizes)), key=lambda i: -sizes[i]):
            if self.edges[i] and work > 0:
                clique, common = [i], set(neighbours[i])
                choices: Iterable[int] = self.edges[i]
                while common:
                    clique.append(max(choices, key=lambda j: (sizes[j], j)))
                    work -= len(neighbours[clique[-1]])
                    choices = common = common.intersection(neighbours[clique[-1]])
                cliques[tuple(sorted(clique))] = None
        return list(map(list, cliques))

    def select(self, members: list[int], base: int) -> "Component":
        """No edge may leave `members`."""
        renamed = {old: new for new, old in enumerate(members)}
        return Component(
            [self.indices[i] for i in members],
            [self.buffers[i] for i in members],
            [[renamed[j] for j in self.edges[i]] for i in members],
            base,
        )


def split(
    buffers: Sequence[Buffer], edges: Iterable[tuple[int, int]]
) -> tuple[list[int], list[Component]]:
    """The components, and the offsets of the buffers that are in none."""
    # An empty life gets a point of its own.
    after = max((b.end for b in buffers), default=0)
    lives = [
        b if b.start < b.end else b._replace(start=after + i, end=after + i + 1)
        for i, b in enumerate(buffers)
    ]
    adjacent: list[list[int]] = [[] for _ in lives]
    for i, j in edges:
        a, b = lives[i], lives[j]
        if a.size and b.size and (a.end <= b.start or b.end <= a.start):
            adjacent[i].append(j)
            adjacent[j].append(i)
    whole = Component(list(range(len(lives))), lives, list(map(sorted, adjacent)))
    if not all(b.size for b in lives):
        whole = whole.select([i for i, b in enumerate(lives) if b.size], 0)
    offsets = [0] * len(lives)
    return offsets, list(_split(whole, offsets, _MOST_LEVELS))


def _split(whole: Component, offsets: list[int], levels: int) -> Iterator[Component]:
    """A buffer that is always live goes to the bottom, where it no longer connects the others.

    That loses nothing if its size keeps all the others aligned.
    """
    groups = _connected(whole)
    for group in groups:
        component = whole if len(groups) == 1 else whole.select(group, whole.base)
        alignment = lcm(*(b.alignment for b in component.buffers))
        base, others = component.base, []
        for i, b in enumerate(component.buffers):
            if levels and b.end - b.start == component.sections and b.size % alignment == 0:
                offsets[component.indices[i]] = base
                base += b.size
            else:
                others.append(i)
        if base == component.base:
            yield component
        elif others:
            yield from _split(component.select(others, base), offsets, levels - 1)
        else:
            yield component.select([], base)


def _connected(whole: Component) -> list[list[int]]:
    groups: list[list[int]] = []
    end = 0
    for i, b in sorted(enumerate(whole.buffers), key=lambda item: item[1].start):
        if b.start >= end:
            groups.append([])
        groups[-1].append(i)
        end = max(end, b.end)
    if len(groups) == 1 or not any(whole.edges):
        return groups
    import networkx as nx

    group_of = {i: n for n, group in enumerate(groups) for i in group}
    joined: nx.Graph[int] = nx.empty_graph(len(groups))
    joined.add_edges_from((n, group_of[j]) for i, n in group_of.items() for j in whole.edges[i])
    return [[i for n in sorted(ns) for i in groups[n]] for ns in nx.connected_components(joined)]


def _events(buffers: list[Buffer]) -> list[tuple[int, bool, int]]:
    """At one point, lives end before others start."""
    starts = [(b.start, True, i) for i, b in enumerate(buffers)]
    return sorted(starts + [(b.end, False, i) for i, b in enumerate(buffers)])


def _in_sections(buffers: list[Buffer]) -> list[Buffer]:
    found = list(buffers)
    first: dict[int, int] = {}
    section, was_start = -1, False
    for _, starts, i in _events(buffers):
        if starts:
            section += not was_start
            first[i] = section
        else:
            found[i] = Buffer(buffers[i].size, buffers[i].alignment, first[i], section + 1)
        was_start = starts
    return found
