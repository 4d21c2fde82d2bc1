"""Coalesces tied values into live ranges, and builds the interference graph that is coloured."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import networkx as nx

from eggcrate.backend.passes.sme.za import granules
from eggcrate.frontend.ir.core import Operation, Region, Value


class Tie(NamedTuple):
    operation: Operation
    source: Value
    target: Value


class Move(NamedTuple):
    """A tie that cannot be kept, and the two values that stand in its way."""

    tie: Tie
    first: Value
    second: Value
    # Otherwise they have different ids in the source.
    interfere: bool


@dataclass(eq=False)
class LiveRange:
    """Values that share a tile, and a spill slot."""

    # The one that is defined first. It gives the range a name and a type.
    first: Value
    bits: int
    values: list[Value]
    # If it may be split: the points at which it is live, as sorted half-open intervals.
    intervals: list[tuple[int, int]] = field(default_factory=list)
    # The innermost region whose threads each need slots of their own.
    scope: Region | None = None
    # A member whose tile the source states, and that tile.
    precoloured: tuple[Value, int] | None = None
    number: int = 0

    @property
    def granules(self) -> int:
        return granules(self.bits)

    def overlaps(self, start: int, end: int) -> bool:
        index = bisect_left(self.intervals, (end, 0))
        return index > 0 and self.intervals[index - 1][1] > start


class LiveRanges(dict[Value, LiveRange]):
    """The live range of each value. Two interfere by an edge of the graph, or by intervals."""

    def __init__(self, ranges: Iterable[LiveRange], interference: "nx.Graph[Value]") -> None:
        super().__init__((each.first, each) for each in ranges)
        self.interference = interference

    def merge(self, small: LiveRange, large: LiveRange) -> None:
        for interval in small.intervals:
            insort(large.intervals, interval)
        large.values += small.values
        large.first = min(large.first, small.first, key=_definition_order)
        large.precoloured = large.precoloured or small.precoloured
        self.update(dict.fromkeys(small.values, large))

    def coalesce(self, ties: Iterable[Tie]) -> list[Move]:
        """Keep each tie in turn, unless its ends interfere. Then number the ranges."""
        moves, edges = [], self.interference.adj
        for tie in ties:
            small, large = sorted((self[tie.source], self[tie.target]), key=lambda r: len(r.values))
            if small is large or small.scope is not large.scope:
                continue
            pairs = [(v, w) for v in small.values for w in edges.get(v, ()) if self.get(w) is large]
            few, many = sorted((small, large), key=lambda each: len(each.intervals))
            if pairs:
                moves.append(Move(tie, *min(pairs, key=lambda p: (p[0].id, p[1].id)), True))
            elif (a := small.precoloured) and (b := large.precoloured) and a[1] != b[1]:
                moves.append(Move(tie, a[0], b[0], False))
            elif not any(many.overlaps(*interval) for interval in few.intervals):
                self.merge(small, large)
        for number, each in enumerate(self.in_order()):
            each.number = number
            each.values.sort(key=_definition_order)
        return moves

    def in_order(self) -> list[LiveRange]:
        return sorted(set(self.values()), key=lambda each: _definition_order(each.first))

    def graph(self, segments: Sequence[tuple[LiveRange, int]]) -> "nx.Graph[int]":
        """Return the rules' edges between segments of live ranges, each given with its spill cost.

        A live range that is not split is one segment.
        """
        graph: nx.Graph[int] = nx.Graph()
        nodes: defaultdict[LiveRange | None, list[int]] = defaultdict(list)
        for node, (owner, cost) in enumerate(segments):
            graph.add_node(node, bits=owner.bits, cost=cost)
            nodes[owner].append(node)
        values = [value for owner in nodes if owner for value in owner.values]
        pairs = {(self[a], self.get(b)) for a, b in self.interference.edges(values)}
        edges = (edge for a, b in pairs if a is not b for edge in product(nodes[a], nodes[b]))
        graph.add_edges_from(sorted(edges))
        return graph


def _definition_order(value: Value) -> tuple[int, int]:
    return value.point, value.id
