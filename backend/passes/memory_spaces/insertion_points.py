"""Where a new operation may stand, and how often it would run there."""

from collections import defaultdict
from typing import NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.memory_spaces.placement import Placement
from eggcrate.frontend.facts.uses import Use
from eggcrate.frontend.ir.core import Block, Operation
from eggcrate.frontend.ir.verify import forwarded_operands


class Edge(NamedTuple):
    """The edge from a branch to one of its successors."""

    branch: Operation
    successor: int


Place = Block | Edge


class InsertionPoints:
    """A place is inside another if it can be reached only through that."""

    def __init__(self, facts: Facts) -> None:
        self._anchor = Placement(facts).anchor
        self._confining = {block for (block,) in facts.rows("stops-hoisting")}
        self._dominators: dict[Block, Block] = dict(facts.rows("dominator"))
        self._frequencies: dict[Place, float] = dict(facts.rows("frequency"))
        self._frequencies |= {Edge(op, n): times for op, n, times in facts.rows("edge-frequency")}
        self._frames: dict[Operation, Operation] = dict(facts.rows("frame"))
        self._calls = _calls(facts)

    def of(self, use: Use) -> tuple[Place, Operation]:
        """Return the innermost place for a copy, and the operation before which it must stand."""
        operation = self._anchor(use.operation)
        assert operation.block
        if operation.format and Edge(operation, 0) in self._frequencies:
            first = len(operation.operands)
            for index, (_, passed) in reversed([*enumerate(forwarded_operands(operation))]):
                first -= len(passed)
                if use.indices[0] >= first:
                    return Edge(operation, index), operation
        return operation.block, operation

    def around(self, place: Place) -> tuple[Block, Operation] | None:
        """Return the next place to which a copy may move, and before what it must stand there."""
        if isinstance(place, Edge):
            operation = place.branch
        elif place in self._dominators:
            operation = self._dominators[place].operations[-1]
        elif place is place.region.blocks[0] and place not in self._confining:
            operation = self._anchor(place.region.owner)
        else:
            return None
        return (operation.block, operation) if operation.block else None

    def frequency(self, place: Place) -> float:
        """Return how often it runs if each function that can be called from outside is, once."""
        operation = place.branch if isinstance(place, Edge) else place.operations[0]
        return self._frequencies.get(place, 1) * self._calls.get(self._frames[operation], 1)


_MOST_CALLS = 1e15


def _calls(facts: Facts) -> dict[Operation, float]:
    """Sum up the calls of each function. Recursion counts as a loop."""
    rows = facts.rows("call-frequency")
    if not rows:
        return {}
    import networkx

    exposed, trips = {f for (f,) in facts.rows("exposed")}, facts.rows("usual-trips")[0][0]
    graph: networkx.DiGraph[Operation] = networkx.DiGraph()
    callers = defaultdict(list)
    for _, caller, callee, times in sorted(rows, key=lambda row: row[0].id):
        graph.add_edge(caller, callee)
        callers[callee].append((caller, times))
    cycles, counts = networkx.condensation(graph), dict[Operation, float]()
    for cycle in networkx.topological_sort(cycles):
        members = sorted(cycles.nodes[cycle]["members"], key=lambda function: function.id)
        total = sum(counts.get(caller, 0) * times for f in members for caller, times in callers[f])
        total += sum(function in exposed for function in members)
        if len(members) > 1 or graph.has_edge(members[0], members[0]):
            total = (total or 1) * trips
        counts |= dict.fromkeys(members, min(total, _MOST_CALLS))
    return counts
