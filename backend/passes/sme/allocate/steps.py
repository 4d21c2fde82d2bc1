"""Each run as steps on variables, with a copy wherever a tie could not be kept."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from eggcrate.backend.passes.sme.allocate.cfg import Flow, Junction, Run
from eggcrate.backend.passes.sme.allocate.facts import Knowledge
from eggcrate.backend.passes.sme.allocate.remat import Recipe
from eggcrate.backend.passes.sme.allocate.uses import Unsupported, Use, Uses
from eggcrate.backend.passes.sme.live_ranges import Variable, coalesce
from eggcrate.backend.passes.sme.za import GRANULES
from eggcrate.frontend.ir.core import Operation, Value


@dataclass(frozen=True)
class Held:
    """A value in a variable."""

    variable: Variable
    value: Value
    recipe: Recipe | None = None


@dataclass(eq=False)
class Step:
    """A moment at which variables must be in ZA. One that is read and written keeps its tile."""

    # The operation before which the step's new code goes. None stands for the end of the run.
    anchor: Operation | None
    # The anchor, if it is what reads and writes. Otherwise the step has no code of its own.
    operation: Operation | None = None
    reads: list[Held] = field(default_factory=list)
    writes: list[Held] = field(default_factory=list)
    # What the next step copies, from a tile or a slot.
    peeks: Held | None = None
    # What this step copies into the variable that it writes, or the recipe that it follows.
    source: Held | Recipe | None = None
    clobbers: bool = False

    @property
    def needs(self) -> list[Held]:
        return [self.peeks] if self.peeks else self.reads

    @property
    def variables(self) -> list[Variable]:
        return list(dict.fromkeys(each.variable for each in (*self.reads, *self.writes)))


Moment = Step | Junction


class Routine:
    def __init__(self, knowledge: Knowledge, operation: Operation) -> None:
        self.knowledge, self.ways, self.operation = knowledge, knowledge.ways, operation
        self.flow = Flow(knowledge, operation)
        self.uses = Uses(knowledge, self.flow)
        self.variables = coalesce(knowledge, self.flow, self.uses)
        self._count = len(self.variables)
        self.steps = {run: [*self._steps(run)] for run in self.flow.runs}
        # What each variable holds at a junction.
        self.live = {junction: self._live(junction) for junction in self.flow.junctions}

    def moments(self, run: Run) -> list[Moment]:
        return [run.source, *self.steps[run], run.sink]

    def all_steps(self) -> list[Step]:
        return [step for steps in self.steps.values() for step in steps]

    def accessed(self, step: Step) -> Held | None:
        """Return the value whose tile the step's operation names."""
        value = self.knowledge.accesses.get(step.operation) if step.operation else None
        return next((held for held in (*step.writes, *step.reads) if held.value is value), None)

    def _held(self, value: Value) -> Held:
        return Held(self.variables[value], value, self.ways.recipes.get(value))

    def _live(self, junction: Junction) -> dict[Variable, Held]:
        joined = (values[0] for _, values in self.uses.lanes(junction))
        held = map(self._held, (*self.uses.passing[junction], *joined))
        return {each.variable: each for each in held}

    def entering(self, run: Run) -> dict[Variable, Held]:
        """Return what is live at the junction before a run, under the names that the run has."""
        lanes = self.uses.lanes(run.source)
        own = (self._held(run.outlet.values[lane]) for lane, _ in lanes if run.outlet)
        return self.live[run.source] | {held.variable: held for held in own}

    def _steps(self, run: Run) -> Iterator[Step]:
        for use in self.uses.of[run]:
            yield from self._steps_of(use, run)
        incoming = {}
        for lane, (joined, *_) in self.uses.lanes(run.sink):
            assert run.inlet
            incoming[self.variables[joined]] = self._held(run.inlet.values[lane])
        yield from self._copies({v: held for v, held in incoming.items() if held.variable is not v})
        for variable, held in incoming.items():
            if held.variable is variable and held.recipe:
                # After the junction, the recipe no longer gives what the variable holds.
                yield Step(None, reads=[held], writes=[replace(held, recipe=None)])

    def _steps_of(self, use: Use, run: Run) -> Iterator[Step]:
        operation = use.operation
        reads = {value: self._held(value) for value in use.reads}
        writes = [*map(self._held, use.writes)]
        if operation in self.knowledge.copies and writes and reads:
            (source,) = reads.values()
            if source.variable is not writes[0].variable:
                yield Step(operation, peeks=source)
                yield Step(operation, operation, writes=writes, source=source)
                return
        for result, operand in use.ties.items():
            if (variable := self.variables[result]) is not self.variables[operand]:
                yield from self._copy(self._held(operand), variable, operation)
                reads[operand] = Held(variable, operand)
        anchor = operation or next(iter(run.operations), None)
        step = Step(anchor, operation, [*reads.values()], writes, clobbers=use.clobbers)
        if sum(variable.granules for variable in step.variables) > GRANULES:
            culprit = operation or use.writes[0].owner
            message = f"'{culprit.name}' needs more tiles at once than ZA holds"
            raise Unsupported(culprit.start, message)
        yield step

    def _copy(self, source: Held, target: Variable, anchor: Operation | None) -> Iterator[Step]:
        writes = [Held(target, source.value)]
        if source.recipe and source.recipe.cost <= self.ways.prices[target.bits].move:
            yield Step(anchor, writes=writes, source=source.recipe)
        else:
            yield Step(anchor, peeks=source)
            yield Step(anchor, writes=writes, source=source)

    def _copies(self, wanted: Mapping[Variable, Held]) -> Iterator[Step]:
        """Order copies that happen at once. A cycle goes through one more variable."""
        pending = dict(wanted)
        readers = Counter(held.variable for held in pending.values())
        ready = [target for target in reversed(pending) if not readers[target]]
        while pending:
            if not ready:
                target, source = next(iter(pending.items()))
                self._count += 1
                spare = replace(source.variable, number=self._count, ranges=[], values=[])
                yield from self._copy(source, spare, None)
                pending[target] = Held(spare, source.value)
                ready.append(source.variable)
            source = pending.pop(target := ready.pop())
            yield from self._copy(source, target, None)
            readers[source.variable] -= 1
            if not readers[source.variable] and source.variable in pending:
                ready.append(source.variable)
