"""An arena that is held across a recursive call exists once for each level of the recursion."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

from eggcrate.backend.facts import Facts
from eggcrate.frontend.ir.core import Operation


def recursive_calls(facts: Facts) -> dict[Operation, list[Operation]]:
    """Return for each function the calls through which it may come to run again."""
    calls = facts.rows("calls")
    frames = dict(facts.rows("frame")) if calls else {}
    callees = defaultdict[Operation, list[Operation]](list)
    for call, callee in calls:
        callees[frames[call]].append(callee)
    found = defaultdict[Operation, list[Operation]](list)
    try:
        TopologicalSorter(callees).prepare()
    except CycleError:
        import networkx  # Slow to import, and most files have no recursion.

        graph: networkx.DiGraph[Operation] = networkx.DiGraph()
        graph.add_edges_from((frames[call], callee) for call, callee in calls)
        cycles = networkx.strongly_connected_components(graph)
        numbers = {function: n for n, cycle in enumerate(cycles) for function in cycle}
        for call, callee in calls:
            if numbers[frames[call]] == numbers[callee]:
                found[frames[call]].append(call)
    return found
