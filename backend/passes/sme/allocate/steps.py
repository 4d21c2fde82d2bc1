"""Each segment as steps on live ranges, with a copy wherever a tie could not be kept."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from eggcrate.backend.passes.sme.allocate.cfg import CFG, EdgeBundle, Segment
from eggcrate.backend.passes.sme.allocate.facts import TileFacts
from eggcrate.backend.passes.sme.allocate.remat import Remat
from eggcrate.backend.passes.sme.allocate.uses import Unsupported, Use, Uses
from eggcrate.backend.passes.sme.live_ranges import LiveRange
from eggcrate.backend.passes.sme.za import GRANULES
from eggcrate.frontend.ir.core import Operation, Value


@dataclass(frozen=True)
class Held:
    """A value in a live range."""

    range: LiveRange
    value: Value
    remat: Remat | None = None


@dataclass(eq=False)
class Step:
    """A program point that needs live ranges in ZA. One that it reads and writes keeps its tile."""

    # The operation before which the step's new code goes. None stands for the end of the segment.
    anchor: Operation | None
    # The anchor, if it is what reads and writes. Otherwise the step has no code of its own.
    operation: Operation | None = None
    reads: list[Held] = field(default_factory=list)
    writes: list[Held] = field(default_factory=list)
    # What the next step copies, from a tile or a slot.
    peeks: Held | None = None
    # What this step copies into the live range that it writes, or how it rematerializes that.
    source: Held | Remat | None = None
    clobbers: bool = False

    @property
    def needs(self) -> list[Held]:
        return [self.peeks] if self.peeks else self.reads

    @property
    def ranges(self) -> list[LiveRange]:
        return list(dict.fromkeys(each.range for each in (*self.reads, *self.writes)))


ProgramPoint = Step | EdgeBundle


class Routine:
    def __init__(self, tiles: TileFacts, operation: Operation) -> None:
        self.tiles, self.options, self.operation = tiles, tiles.options, operation
        self.cfg = CFG(tiles, operation)
        self.uses = Uses(tiles, self.cfg)
        self.ranges = self.uses.live_ranges()
        self._count = len(self.ranges)
        self.steps = {segment: [*self._steps(segment)] for segment in self.cfg.segments}
        # What each live range holds at an edge bundle.
        self.live = {bundle: self._live(bundle) for bundle in self.cfg.bundles}

    def points(self, segment: Segment) -> list[ProgramPoint]:
        return [segment.source, *self.steps[segment], segment.sink]

    def all_steps(self) -> list[Step]:
        return [step for steps in self.steps.values() for step in steps]

    def accessed(self, step: Step) -> Held | None:
        """Return the value whose tile the step's operation names."""
        value = self.tiles.accesses.get(step.operation) if step.operation else None
        return next((held for held in (*step.writes, *step.reads) if held.value is value), None)

    def _held(self, value: Value) -> Held:
        return Held(self.ranges[value], value, self.options.usual(value))

    def _live(self, bundle: EdgeBundle) -> dict[LiveRange, Held]:
        joined = (values[0] for _, values in self.uses.phis(bundle))
        held = map(self._held, (*self.uses.passing[bundle], *joined))
        return {each.range: each for each in held}

    def entering(self, segment: Segment) -> dict[LiveRange, Held]:
        """Return what is live as a segment begins, under the names that the segment has."""
        phis = self.uses.phis(segment.source)
        own = (self._held(segment.inputs.values[phi]) for phi, _ in phis if segment.inputs)
        return self.live[segment.source] | {held.range: held for held in own}

    def _steps(self, segment: Segment) -> Iterator[Step]:
        for use in self.uses.of[segment]:
            yield from self._steps_of(use, segment)
        incoming = {self.ranges[b]: self._held(a) for _, a, b in self.uses.phi_ties(segment)}
        yield from self._copies({v: held for v, held in incoming.items() if held.range is not v})
        for live_range, held in incoming.items():
            if held.range is live_range and held.remat:
                # After the phi, the live range may hold other values, and so needs its slot.
                yield Step(None, reads=[held], writes=[replace(held, remat=None)])

    def _steps_of(self, use: Use, segment: Segment) -> Iterator[Step]:
        operation = use.operation
        reads = {value: self._held(value) for value in use.reads}
        writes = [*map(self._held, use.writes)]
        if operation in self.tiles.copies and writes and reads:
            (source,) = reads.values()
            if source.range is not writes[0].range:
                yield Step(operation, peeks=source)
                yield Step(operation, operation, writes=writes, source=source)
                return
        for result, operand in use.ties.items():
            if (live_range := self.ranges[result]) is not self.ranges[operand]:
                yield from self._copy(self._held(operand), live_range, operation)
                reads[operand] = Held(live_range, operand)
        anchor = operation or next(iter(segment.operations), None)
        step = Step(anchor, operation, [*reads.values()], writes, clobbers=use.clobbers)
        if sum(live_range.granules for live_range in step.ranges) > GRANULES:
            culprit = operation or use.writes[0].owner
            message = f"'{culprit.name}' needs more tiles at once than ZA holds"
            raise Unsupported(culprit.start, message)
        yield step

    def _copy(self, source: Held, target: LiveRange, anchor: Operation | None) -> Iterator[Step]:
        writes = [Held(target, source.value)]
        if source.remat and source.remat.cost <= self.options.prices[target.bits].move:
            yield Step(anchor, writes=writes, source=source.remat)
        else:
            yield Step(anchor, peeks=source)
            yield Step(anchor, writes=writes, source=source)

    def _copies(self, wanted: Mapping[LiveRange, Held]) -> Iterator[Step]:
        """Order copies that happen at once. A cycle goes through one more live range."""
        pending = dict(wanted)
        readers = Counter(held.range for held in pending.values())
        ready = [target for target in reversed(pending) if not readers[target]]
        while pending:
            if not ready:
                target, source = next(iter(pending.items()))
                self._count += 1
                spare = replace(source.range, number=self._count, intervals=[], values=[])
                yield from self._copy(source, spare, None)
                pending[target] = Held(spare, source.value)
                ready.append(source.range)
            source = pending.pop(target := ready.pop())
            yield from self._copy(source, target, None)
            readers[source.range] -= 1
            if not readers[source.range] and source.range in pending:
                ready.append(source.range)
