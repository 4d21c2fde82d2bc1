"""Interference as the search takes it: intervals, and a graph for what those cannot say."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from eggcrate.backend.packing import Buffer
from eggcrate.frontend.ir.core import Value

if TYPE_CHECKING:
    import networkx as nx

# Beyond so many pairs for each buffer, whole lives interfere. That keeps the work linear.
_PAIRS_PER_BUFFER = 50


class Member(NamedTuple):
    value: Value
    buffer: Buffer
    # The positions of its allocation, and after the last operation that names it.
    defined: int
    last_mention: int
    # It is never live together with a buffer that is allocated in these ranges of positions.
    excluded: Sequence[tuple[int, int]]

    def excludes(self, other: Member) -> bool:
        return any(first <= other.defined <= last for first, last in self.excluded)


def interference(members: Sequence[Member]) -> tuple[list[Buffer], nx.Graph[int] | None]:
    """An interval ends where an exclusive branch begins. Edges stand for the rest of that life."""
    whole = [member.buffer for member in members]
    if not any(member.excluded for member in members):
        return whole, None
    budget = _PAIRS_PER_BUFFER * len(members)
    pairs = [*islice(_overlaps(members), budget + 1)]
    if len(pairs) > budget:
        return whole, None
    import networkx

    graph: nx.Graph[int] = networkx.Graph()
    for i, j in pairs:
        if not (members[i].excludes(members[j]) or members[j].excludes(members[i])):
            graph.add_edge(i, j)
    return [*map(_before_exclusions, members)], graph


def _before_exclusions(member: Member) -> Buffer:
    buffer = member.buffer
    end = min([buffer.end, *(first for first, _ in member.excluded)])
    return buffer._replace(end=max(buffer.start, end))


def _overlaps(members: Sequence[Member]) -> Iterator[tuple[int, int]]:
    """Yield the pairs of overlapping lives of which at least one has exclusions."""
    lives = [(i, m.buffer) for i, m in enumerate(members) if m.buffer.start < m.buffer.end]
    events = [event for i, life in lives for event in ((life.start, True, i), (life.end, False, i))]
    live, live_with_exclusions = dict[int, None](), dict[int, None]()
    for _, begins, i in sorted(events):
        if not begins:
            del live[i]
            live_with_exclusions.pop(i, None)
            continue
        yield from ((i, j) for j in (live if members[i].excluded else live_with_exclusions))
        live[i] = None
        if members[i].excluded:
            live_with_exclusions[i] = None
