"""Colours an interference graph with the overlapping tiles of ZA.

Nodes are integers, with the attributes `bits`, `cost`, and `given` for a tile that is fixed.
"""

from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction

import networkx as nx

from eggcrate.backend.passes.sme.za import GRANULES, MASKS, arrangement, granules, widest_free

# How many tiles a search may try beyond one for each node: first for an assignment without
# spills, and then for each node that would otherwise be spilled.
BUDGET = 50_000
RETRY_BUDGET = 300
# A retry recolours no more than this many nodes around the one that does not fit.
_RETRY_NODES = 64

Colours = dict[int, int]


def colour(graph: "nx.Graph[int]") -> Colours:
    """Return a tile for each node that gets one. The others are spilled."""
    return _Colourer(graph).colour()


class _Colourer:
    def __init__(self, graph: "nx.Graph[int]") -> None:
        self._graph = graph
        self._neighbours = {node: list(graph[node]) for node in graph}
        self._bits: dict[int, int] = nx.get_node_attributes(graph, "bits")
        self._cost: dict[int, int] = nx.get_node_attributes(graph, "cost")
        self._given: Colours = nx.get_node_attributes(graph, "given")

    def colour(self) -> Colours:
        easy = self._peel()
        colours = dict(self._given)
        core = self._graph.subgraph(set(self._graph) - set(easy) - set(self._given))
        for component in nx.connected_components(core):
            colours |= self._colour_component(sorted(component))
        for node in reversed(easy):
            colours[node] = self._free_tiles(node, colours)[0]
        return colours

    def _peel(self) -> list[int]:
        """Set aside, one by one, the nodes whose neighbours cannot block all their tiles."""
        bits = self._bits

        def blocked(node: int, by: int) -> int:
            return max(1, bits[node] // bits[by])

        spare = {
            node: len(MASKS[bits[node]]) - sum(blocked(node, other) for other in others)
            for node, others in self._neighbours.items()
            if node not in self._given
        }
        easy = sorted((node for node in spare if spare[node] > 0), reverse=True)
        for node in easy:  # The list grows as it is read.
            for other in self._neighbours[node]:
                if other in spare and spare[other] <= 0:
                    spare[other] += blocked(other, node)
                    if spare[other] > 0:
                        easy.append(other)
        return easy

    def _used(self, node: int, colours: Colours) -> int:
        used = 0
        for other in self._neighbours[node]:
            if other in colours:
                used |= MASKS[self._bits[other]][colours[other]]
        return used

    def _free_tiles(self, node: int, colours: Colours) -> list[int]:
        used = self._used(node, colours)
        return [tile for tile, mask in enumerate(MASKS[self._bits[node]]) if not mask & used]

    def _colour_component(self, nodes: list[int]) -> Colours:
        present = {*nodes, *self._given}
        if not any(self._is_overfull(node, present.__contains__) for node in nodes):
            colours = dict(self._given)
            if self._search(nodes, colours, BUDGET):
                return colours
        attempts = (self._fill(sorted(nodes, key=key, reverse=True)) for key in self._priorities())
        return min(attempts, key=lambda c: sum(self._cost[n] for n in nodes if n not in c))

    def _priorities(self) -> Iterator[Callable[[int], Fraction]]:
        """A node is worth keeping by its cost, alone or for the room that it takes."""
        cost, bits, neighbours = self._cost, self._bits, self._neighbours
        yield lambda node: Fraction(cost[node])
        yield lambda node: Fraction(cost[node], granules(bits[node]))
        yield lambda node: Fraction(cost[node], granules(bits[node]) * len(neighbours[node]))

    def _fill(self, nodes: list[int]) -> Colours:
        """Give tiles in this order. Earlier nodes may move to make room, but keep a tile."""
        colours = dict(self._given)
        for node in nodes:
            if free := self._best_first(node, colours):
                colours[node] = free[0]
            elif not self._is_overfull(node, colours.__contains__):
                before = {other: colours.pop(other) for other in self._around(node, colours)}
                if not self._search([node, *before], colours, RETRY_BUDGET):
                    colours |= before
        return colours

    def _around(self, node: int, colours: Colours) -> list[int]:
        found = {node: None}
        frontier = [node]
        for near in frontier:  # The list grows as it is read.
            for other in self._neighbours[near]:
                is_movable = other in colours and other not in self._given
                if is_movable and other not in found and len(found) <= _RETRY_NODES:
                    found[other] = None
                    frontier.append(other)
        return frontier[1:]

    def _is_overfull(self, node: int, is_present: Callable[[int], bool]) -> bool:
        """Look greedily for nodes that all interfere, and together need more than ZA."""
        others = sorted(filter(is_present, self._neighbours[node]))
        for ordered in (others, others[::-1]):
            clique, total = [node], granules(self._bits[node])
            for other in ordered:
                if all(self._graph.has_edge(other, member) for member in clique):
                    clique.append(other)
                    total += granules(self._bits[other])
                    if total > GRANULES:
                        return True
        return False

    def _best_first(self, node: int, colours: Colours) -> list[int]:
        """Order the free tiles so that a narrow one fills a gap, and leaves wide ones whole."""
        used, bits = self._used(node, colours), self._bits[node]
        free = self._free_tiles(node, colours)
        return sorted(free, key=lambda tile: widest_free(bits, tile, used).bit_count())

    def _search(self, nodes: list[int], colours: Colours, budget: int) -> bool:
        """Add all of `nodes` to `colours`, or none.

        The search follows the program, in whose order nodes are numbered. What is left to do then
        depends only on the tiles of the open nodes, those with a neighbour to come, and on these
        only up to the symmetries of ZA. So no such state is explored twice.
        """
        order = sorted(nodes)
        open_nodes = self._open_nodes(order, colours)
        seen: set[Hashable] = set()
        options: list[list[int]] = []
        for _ in range(len(order) + budget):
            depth = len(options)
            if depth == len(order):
                return True
            held = ((n, self._bits[n], colours[n]) for n in open_nodes[depth])
            state = depth, arrangement(held)
            options.append([] if state in seen else self._best_first(order[depth], colours)[::-1])
            seen.add(state)
            while options and not options[-1]:
                options.pop()
                colours.pop(order[len(options)], None)
            if not options:
                break
            colours[order[len(options) - 1]] = options[-1].pop()
        for node in order:
            colours.pop(node, None)
        return False

    def _open_nodes(self, order: list[int], colours: Colours) -> list[list[int]]:
        """For each node of `order`, the nodes before it that have a neighbour from it on."""
        last = {other: n for n, node in enumerate(order) for other in self._neighbours[node]}
        found, current = [], [node for node in last if node in colours]
        for index, node in enumerate(order):
            found.append(current)
            current = [other for other in (*current, node) if last.get(other, 0) > index]
        return found
