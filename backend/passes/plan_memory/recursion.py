"""An arena that is held across a recursive call exists once for each level of the recursion."""

from collections import defaultdict

from eggcrate.backend.components import strong_components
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
    placed, leaders = set[Operation](), dict[Operation, Operation]()
    for function in [*callees]:
        for cycle in strong_components(function, callees.__getitem__, placed):
            leaders |= dict.fromkeys(cycle, cycle[0])
    for call, callee in calls:
        if leaders[frames[call]] is leaders[callee]:
            found[frames[call]].append(call)
    return found
