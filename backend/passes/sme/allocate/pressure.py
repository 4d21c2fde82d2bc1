"""How much of ZA a routine would need at each tile operation, were nothing spilled."""

from eggcrate.backend.passes.sme.allocate.cfg import Flow
from eggcrate.backend.passes.sme.allocate.facts import Knowledge
from eggcrate.backend.passes.sme.allocate.uses import Uses
from eggcrate.backend.passes.sme.za import granules
from eggcrate.frontend.ir.core import Operation, Value


def pressures(knowledge: Knowledge, flow: Flow, uses: Uses) -> dict[Operation, int]:
    """Return the granules of the values that are live before an operation, or after it if more."""

    def size(values: set[Value]) -> int:
        return sum(granules(knowledge.bits[value]) for value in values)

    found = {}
    for run in flow.runs:
        live = set(uses.passing[run.sink])
        live.update(run.inlet.values[lane] for lane, _ in uses.lanes(run.sink) if run.inlet)
        total = size(live)
        for use in reversed(uses.of[run]):
            after = total + size(set(use.writes) - live)
            live.difference_update(use.writes)
            total = after - size(set(use.writes)) + size(set(use.reads) - live)
            live.update(use.reads)
            if use.operation:
                found[use.operation] = max(total, after)
    return found
