"""The minimum s-t cut: sets boolean variables at the least cost, to true where it is no dearer."""

from collections import Counter
from collections.abc import Hashable

import networkx as nx


class Cut:
    """A variable is anything hashable. True and False are the source and the sink."""

    def __init__(self) -> None:
        self._charges: Counter[tuple[Hashable, Hashable]] = Counter()
        self._implications: list[tuple[Hashable, Hashable]] = []

    def charge(self, yes: Hashable, no: Hashable, cost: int) -> None:
        """The cost is due if the first is true and the second false."""
        if yes is not False and no is not True and (yes, no) != (True, False) and yes != no:
            self._charges[yes, no] += cost

    def require(self, premise: Hashable, consequence: Hashable) -> None:
        self._implications.append((premise, consequence))

    def solve(self) -> set[Hashable]:
        """Return the variables that are true."""
        graph: nx.DiGraph[Hashable] = nx.DiGraph()
        graph.add_nodes_from([True, False])
        graph.add_weighted_edges_from(((*edge, n) for edge, n in self._charges.items()), "capacity")
        graph.add_edges_from(self._implications)
        if len(graph) == 2:
            return {True}
        residual, flow = (
            nx.flow.build_residual_network(graph, "capacity"),
            nx.flow.boykov_kolmogorov,
        )
        _, (yes, _) = nx.minimum_cut(graph, True, False, flow_func=flow, residual=residual)
        graph.clear()  # A graph refers to itself, so only the garbage collector would free it.
        residual.clear()
        return set(yes)
