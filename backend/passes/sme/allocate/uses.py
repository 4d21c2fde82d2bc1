"""Lists which tile values each run reads and writes, and which are live at each junction."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from eggcrate.backend.passes.sme.allocate.cfg import Flow, Junction, Run
from eggcrate.backend.passes.sme.allocate.facts import Knowledge
from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import is_closed


class Unsupported(ReadError):
    code = "tile-unsupported"


@dataclass(eq=False)
class Use:
    # None where the values appear at the start of a run, as parameters do.
    operation: Operation | None
    reads: list[Value] = field(default_factory=list)
    writes: list[Value] = field(default_factory=list)
    # For a result, the operand that it overwrites.
    ties: dict[Value, Value] = field(default_factory=dict)
    clobbers: bool = False


def inside(operation: Operation) -> Iterator[Operation]:
    """Yield an operation and all that it holds, in order. An inner function is not entered."""
    pending = [operation]
    while pending:
        yield (last := pending.pop())
        if last.regions and (last is operation or not is_closed(last)):
            pending += reversed([*last.children()])


class Uses:
    def __init__(self, knowledge: Knowledge, flow: Flow) -> None:
        self._knowledge = knowledge
        # The values that go through a junction unchanged.
        self.passing = {each: self._passing(each) for each in flow.junctions}
        self.of = {run: [*self._appearing(run), *self._uses(run)] for run in flow.runs}

    def _passing(self, junction: Junction) -> list[Value]:
        live = {value for run in junction.outgoing for value in self._knowledge.live[run.start]}
        edges = (run.inlet for run in junction.outgoing if run.inlet and not run.outlet)
        live.update(v for port in edges for v in port.values if v in self._knowledge.bits)
        return sorted(live, key=lambda value: value.id)

    def lanes(self, junction: Junction) -> list[tuple[int, list[Value]]]:
        """Return the lanes that hold tiles."""
        lanes = () if junction.is_barrier else junction.lanes()
        return [(lane, values) for lane, values in lanes if values[0] in self._knowledge.bits]

    def _appearing(self, run: Run) -> Iterator[Use]:
        port = run.outlet
        if port and run.source.is_barrier:
            values = [value for value in port.values if value in self._knowledge.bits]
            is_branched_to = port.block and port.block is not port.block.region.blocks[0]
            if values and (is_branched_to or self._knowledge.ties[port.operation]):
                culprit = run.source.incoming[0].end or port.operation
                message = f"tiles cannot be followed through '{culprit.name}'"
                raise Unsupported(culprit.start, message)
            if values:
                yield Use(None, writes=values)

    def _uses(self, run: Run) -> Iterator[Use]:
        knowledge = self._knowledge
        for operation in (each for each in run.operations if each in knowledge.concerned):
            is_whole = operation not in knowledge.holders_of_work
            parts = [*inside(operation)] if is_whole else [operation]
            own = set(parts)
            operands = (value for part in parts for value in part.operands)
            reads = [v for v in operands if v in knowledge.bits and v.owner not in own]
            writes = [value for value in operation.results if value in knowledge.bits and is_whole]
            ties = {b: a for a, b in knowledge.ties[operation] if a in reads and b in writes}
            clobbers = not knowledge.clobbers.isdisjoint(parts)
            yield Use(operation, list(dict.fromkeys(reads)), writes, ties, clobbers)
