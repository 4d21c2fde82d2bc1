"""Colours an interference graph with the overlapping tiles of ZA.

Nodes are integers, with the attributes `bits`, `cost`, and `given` for a tile that is fixed.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction

import networkx as nx

from eggcrate.backend.tiles.za import GRANULES, MASKS, granules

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
        self._bits: dict[int, int] = dict(graph.nodes(data="bits"))
        self._cost: dict[int, int] = dict(graph.nodes(data="cost"))
        self._given = {n: tile for n, tile in graph.nodes(data="given") if tile is not None}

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

        def wider_tiles_broken(tile: int) -> int:
            own = MASKS[bits][tile]
            wider = (mask for width in MASKS if width < bits for mask in MASKS[width])
            return sum(1 for mask in wider if mask & own and not mask & used)

        return sorted(self._free_tiles(node, colours), key=wider_tiles_broken)

    def _search(self, nodes: list[int], colours: Colours, budget: int) -> bool:
        """Add all of `nodes` to `colours`, or none. Backtracks to the latest node in the way."""
        order = self._search_order(nodes)
        position = {node: index for index, node in enumerate(order)}
        options: list[list[int]] = []
        culprits: list[set[int]] = []
        for _ in range(len(order) + budget):
            if len(options) == len(order):
                return True
            depth = len(options)
            node = order[depth]
            options.append(self._best_first(node, colours)[::-1])
            earlier = (position.get(other, depth) for other in self._neighbours[node])
            culprits.append({index for index in earlier if index < depth})
            while not options[-1] and culprits[-1]:
                blamed = culprits[-1]
                latest = max(blamed)
                for undone in order[latest : len(options)]:
                    colours.pop(undone, None)
                del options[latest + 1 :], culprits[latest + 1 :]
                culprits[latest] |= blamed - {latest}
            if not options[-1]:
                break
            colours[order[len(options) - 1]] = options[-1].pop()
        for node in order:
            colours.pop(node, None)
        return False

    def _search_order(self, nodes: list[int]) -> list[int]:
        """Nodes are numbered in program order, in which each meets its constraints early.

        Among few nodes, the widest go first, since they have the least choice.
        """
        if len(nodes) > _RETRY_NODES + 1:
            return sorted(nodes)
        return sorted(nodes, key=lambda node: (self._bits[node], node))
