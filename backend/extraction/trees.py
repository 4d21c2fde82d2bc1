"""Reads the e-nodes of an e-graph, and finds the cheapest tree of each e-class."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from heapq import heapify, heappop, heappush
from typing import Any, TypeVar

from eggcrate.backend.engine.language.symbols import Table
from eggcrate.backend.engine.runtime.egraph import EGraph

EClass = Hashable
_Class = TypeVar("_Class", bound=Hashable)
_Node = TypeVar("_Node")


def read_enodes(
    graph: EGraph, table: Table
) -> Iterator[tuple[EClass, tuple[Any, ...], tuple[Any, ...]]]:
    """Yield each term of a constructor: its e-class, its own cells, and its children."""
    split = sum(sort is not table.output for sort in table.inputs)
    for *row, eclass in graph.raw_rows(table.name):
        yield eclass, tuple(row[:split]), tuple(row[split:])


def extract(
    root: _Class, nodes_of: Callable[[_Class], Iterable[tuple[float, _Node, Collection[_Class]]]]
) -> dict[_Class, _Node]:
    """Pick a node for each e-class below the root, by Knuth's form of Dijkstra's algorithm.

    `nodes_of` gives each node with its own cost and its children. The first wins a tie.
    """
    costs: list[float] = []
    missing: list[int] = []
    nodes: list[tuple[_Class, _Node]] = []
    parents: dict[_Class, list[int]] = defaultdict(list, {root: []})
    frontier = deque(parents)
    while frontier:
        eclass = frontier.popleft()
        for cost, node, children in nodes_of(eclass):
            for child in children:
                if child not in parents:
                    frontier.append(child)
                parents[child].append(len(nodes))
            costs.append(cost)
            missing.append(len(children))
            nodes.append((eclass, node))
    queue = [(cost, index) for index, cost in enumerate(costs) if not missing[index]]
    heapify(queue)
    best: dict[_Class, _Node] = {}
    while queue:
        cost, index = heappop(queue)
        eclass, node = nodes[index]
        if eclass not in best:
            best[eclass] = node
            for parent in parents[eclass]:
                costs[parent] += cost
                missing[parent] -= 1
                if not missing[parent] and nodes[parent][0] not in best:
                    heappush(queue, (costs[parent], parent))
    return best
