"""Gives buffers offsets in one arena, so that those which interfere share no bytes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import networkx as nx


class Buffer(NamedTuple):
    """So many bytes, live from the point `start` up to but not including `end`."""

    size: int
    alignment: int
    start: int
    end: int


@dataclass(frozen=True)
class Placement:
    """An offset for each buffer, in their order. No placement is smaller than `lower_bound`."""

    offsets: tuple[int, ...]
    size: int
    lower_bound: int


def place(
    buffers: Sequence[Buffer], graph: nx.Graph[int] | None = None, capacity: int | None = None
) -> Placement:
    """Buffers interfere if their lives overlap, or if `graph` has an edge between their indices."""
    offsets: dict[int, int] = {}
    for i in sorted(range(len(buffers)), key=lambda i: -buffers[i].size):
        size, alignment, start, end = buffers[i]
        edges = graph[i] if graph is not None and i in graph else ()
        offset = 0
        for low, j in sorted(
            (low, j)
            for j, low in offsets.items()
            if j in edges or max(start, buffers[j].start) < min(end, buffers[j].end)
        ):
            if offset + size <= low:
                break
            offset = max(offset, -(-(low + buffers[j].size) // alignment) * alignment)
        offsets[i] = offset
    events = sorted(e for b in buffers for e in ((b.start, b.size), (b.end, -b.size)))
    return Placement(
        tuple(offsets[i] for i in range(len(buffers))),
        max((offsets[i] + b.size for i, b in enumerate(buffers)), default=0),
        max(accumulate(change for _, change in events), default=0),
    )
