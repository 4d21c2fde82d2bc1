"""Answers yes-or-no questions at the least cost, with yes where it makes no difference."""

from collections import Counter
from collections.abc import Hashable

import networkx as nx


class Cut:
    """A question is anything hashable. True and False stand for one that is settled."""

    def __init__(self) -> None:
        self._charges: Counter[tuple[Hashable, Hashable]] = Counter()
        self._implications: list[tuple[Hashable, Hashable]] = []

    def charge(self, yes: Hashable, no: Hashable, cost: int) -> None:
        """The cost is due if the first is answered with yes and the second with no."""
        if yes is not False and no is not True and (yes, no) != (True, False) and yes != no:
            self._charges[yes, no] += cost

    def require(self, premise: Hashable, consequence: Hashable) -> None:
        self._implications.append((premise, consequence))

    def solve(self) -> set[Hashable]:
        """Return the questions whose answer is yes."""
        graph: nx.DiGraph[Hashable] = nx.DiGraph()
        graph.add_nodes_from([True, False])
        graph.add_weighted_edges_from(((*edge, n) for edge, n in self._charges.items()), "capacity")
        graph.add_edges_from(self._implications)
        if len(graph) == 2:
            return {True}
        _, (yes, _) = nx.minimum_cut(graph, True, False, flow_func=nx.flow.boykov_kolmogorov)
        return set(yes)
