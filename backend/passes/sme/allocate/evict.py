"""Decides what has room in ZA at each moment. What is cheap and needed late leaves first."""

from collections.abc import Collection, Iterable
from math import log

from eggcrate.backend.passes.sme.allocate.cfg import Junction, Run
from eggcrate.backend.passes.sme.allocate.steps import Held, Moment, Routine
from eggcrate.backend.passes.sme.live_ranges import Variable
from eggcrate.backend.passes.sme.za import GRANULES

# A use that is one step further away counts this much.
_DISCOUNT = 0.9
_NEVER = 1e-300

# What may be in ZA at each moment. It always fits.
Room = dict[Moment, set[Variable]]


def find_room(routine: Routine) -> Room:
    return _Walk(routine).room


def _urgencies(routine: Routine) -> dict[Junction, dict[Variable, float]]:
    """For each live variable, the expected discount of its next use.

    Two sweeps see a use once around each loop. So a use after the loop, or in a rare branch, stays
    less urgent than one in every trip.
    """
    firsts: dict[Run, dict[Variable, float]] = {}
    for run, steps in routine.steps.items():
        found = firsts[run] = {}
        for index, step in reversed([*enumerate(steps)]):
            found.update((held.variable, 0.0) for held in step.writes)
            found.update((held.variable, _DISCOUNT**index + _NEVER) for held in step.needs)
    at_start: dict[Run, dict[Variable, float]] = {}

    def at(junction: Junction) -> dict[Variable, float]:
        total, mean = sum(run.frequency for run in junction.outgoing), dict[Variable, float]()
        for run in junction.outgoing:
            for variable, urgency in at_start.get(run, {}).items():
                mean[variable] = mean.get(variable, 0.0) + urgency * run.frequency / total
        return mean

    for run in 2 * routine.flow.runs[::-1]:
        discount, live = _DISCOUNT ** len(routine.steps[run]), routine.live[run.source]
        later = {variable: urgency * discount for variable, urgency in at(run.sink).items()}
        at_start[run] = {v: u for v, u in (later | firsts[run]).items() if v in live}
    return {junction: at(junction) for junction in routine.flow.junctions}


class _Walk:
    def __init__(self, routine: Routine) -> None:
        self.room: Room = {}
        self._routine = routine
        self._urgencies = _urgencies(routine)
        self._ends: dict[Run, Collection[Variable]] = {}
        # The values that have left before, and so are in their slots.
        self._stored: set[Held] = set()
        for run in routine.flow.runs:
            if run.source not in self.room:
                self._settle(run.source)
            self._walk(run)
        for junction in routine.flow.junctions:
            if junction not in self.room:
                self._settle(junction)

    def _worth(self, held: Held, run: Run, urgency: float, steps: int = 0) -> tuple[float, int]:
        """What is lost for each granule that is freed, as a logarithm."""
        variable, prices = held.variable, self._routine.ways.prices[held.variable.bits]
        cost: float = held.recipe.cost if held.recipe else prices.load
        if not held.recipe and held not in self._stored and held.value.block:
            written = self._routine.knowledge.frequency.get(held.value.block, 1.0)
            cost += prices.store * min(1.0, written / run.frequency)
        gain = log(urgency + _NEVER) + steps * log(_DISCOUNT)
        return gain + log((cost + 1) / variable.granules), -variable.number

    def _settle(self, junction: Junction) -> None:
        """Fill ZA generously. What turns out to be of no use there is dropped later."""
        live, urgencies = self._routine.live[junction], self._urgencies[junction]
        walked = [run for run in junction.incoming if run in self._ends]
        total, shares = sum(run.frequency for run in walked), dict[Variable, float]()
        for run in walked:
            for variable in (each for each in self._ends[run] if each in live):
                shares[variable] = shares.get(variable, 0.0) + run.frequency / total
        idle: set[Variable] = set()
        if walked and len(walked) < len(junction.incoming):
            idle = self._parked(junction)
            shares = {v: 1.0 for v in live if v in shares or v not in idle}

        def rank(variable: Variable) -> tuple[bool, float, int]:
            urgency = shares[variable] * urgencies.get(variable, 0.0)
            run = max(junction.incoming, key=lambda each: each.frequency)
            return variable not in idle, *self._worth(live[variable], run, urgency)

        ranked = () if junction.is_barrier else sorted(shares, key=rank, reverse=True)
        self.room[junction] = _fitting(ranked, GRANULES)

    def _parked(self, head: Junction) -> set[Variable]:
        """Return the variables for which the regions of a loop have no use."""
        port = head.outgoing[0].outlet
        if not (port and port.block and port.block is port.block.region.blocks[0]):
            return set()
        idle = (self._routine.ways.parked[region] for region in port.operation.regions)
        return {self._routine.variables[value] for value in set.intersection(*idle)}

    def _walk(self, run: Run) -> None:
        steps, urgencies = self._routine.steps[run], self._urgencies[run.sink]
        # The step of each variable's next use. Past the last step is the junction.
        following = dict.fromkeys(self._routine.live[run.sink], len(steps))
        afterwards: list[dict[Variable, int | None]] = []
        for index, step in reversed([*enumerate(steps)]):
            touched = (held.variable for held in (*step.needs, *step.writes))
            afterwards.append({variable: following.get(variable) for variable in touched})
            for held in step.writes:
                following.pop(held.variable, None)
            following.update((held.variable, index) for held in step.needs)
        live = self._routine.live[run.source]
        resident = {v: live[v] for v in self.room[run.source] if v in following}

        def worth(variable: Variable) -> tuple[float, int]:
            index = following[variable]
            urgency = urgencies.get(variable, 0.0) if index == len(steps) else 1.0
            return self._worth(resident[variable], run, urgency, index)

        for step in steps:
            own = {held.variable: held for held in (*step.reads, *step.writes)}
            others = [variable for variable in resident if variable not in own]
            free = 0 if step.clobbers else GRANULES - sum(variable.granules for variable in own)
            if sum(variable.granules for variable in others) > free:
                kept = _fitting(sorted(others, key=worth, reverse=True), free)
                self._stored.update(resident.pop(each) for each in others if each not in kept)
            resident |= own
            self.room[step] = set(resident)
            written = {held.variable for held in step.writes}
            for variable, later in afterwards.pop().items():
                if later is not None:
                    following[variable] = later
                if later is None or (step.clobbers and variable not in written):
                    resident.pop(variable, None)
        self._ends[run] = resident


def _fitting(variables: Iterable[Variable], free: int) -> set[Variable]:
    kept = set()
    for variable in variables:
        if variable.granules <= free:
            free -= variable.granules
            kept.add(variable)
    return kept
