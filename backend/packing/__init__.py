"""Gives buffers offsets in one arena, so that those which interfere share no bytes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from eggcrate.backend.packing import greedy
from eggcrate.backend.packing.components import Buffer, split

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["Buffer", "Placement", "place"]


@dataclass(frozen=True)
class Placement:
    """An offset for each buffer, in their order. No placement is smaller than `lower_bound`."""

    offsets: tuple[int, ...]
    size: int
    lower_bound: int
    work: int = 0
    """What the search spent of its budget."""


def place(
    buffers: Sequence[Buffer], graph: nx.Graph[int] | None = None, capacity: int | None = None
) -> Placement:
    """Buffers interfere if their lives overlap, or if `graph` has an edge between their indices.

    The search spends its whole budget to get within `capacity`, unless that is impossible.
    """
    offsets, components = split(buffers, () if graph is None else graph.edges)
    bound = max((c.lower_bound for c in components), default=0)
    for component in components:
        for found in greedy.placements(component):
            component.offer(found)
            if component.top <= bound:
                break
    work = 0
    if any(c.top > bound for c in components) and (capacity is None or capacity >= bound):
        from eggcrate.backend.packing.targets import improve

        work = improve(components, capacity)
    for component in components:
        for index, offset in zip(component.indices, component.offsets, strict=True):
            offsets[index] = component.base + offset
    return Placement(
        tuple(offsets),
        max((c.top for c in components), default=0),
        max((c.lower_bound for c in components), default=0),
        work,
    )
