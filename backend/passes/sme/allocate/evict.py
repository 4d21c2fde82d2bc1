"""Decides what has room in ZA at each program point, by Belady's rule weighted with costs."""

from collections.abc import Collection, Iterable
from math import log

from eggcrate.backend.passes.sme.allocate.cfg import EdgeBundle, Segment
from eggcrate.backend.passes.sme.allocate.steps import Held, ProgramPoint, Routine
from eggcrate.backend.passes.sme.live_ranges import LiveRange
from eggcrate.backend.passes.sme.za import GRANULES

# A use that is one step further away counts this much.
_DISCOUNT = 0.9
_NEVER = 1e-300

# What may be in ZA at each program point. It always fits.
RegisterSets = dict[ProgramPoint, set[LiveRange]]


def _urgencies(routine: Routine) -> dict[EdgeBundle, dict[LiveRange, float]]:
    """For each live range, the expected discount of its next use.

    Two sweeps see a use once around each loop. So a use after the loop, or in a rare branch, stays
    less urgent than one in every trip.
    """
    firsts: dict[Segment, dict[LiveRange, float]] = {}
    for segment, steps in routine.steps.items():
        found = firsts[segment] = {}
        for index, step in reversed([*enumerate(steps)]):
            found.update((held.range, 0.0) for held in step.writes)
            found.update((held.range, _DISCOUNT**index + _NEVER) for held in step.needs)
    at_start: dict[Segment, dict[LiveRange, float]] = {}

    def at(bundle: EdgeBundle) -> dict[LiveRange, float]:
        total, mean = sum(each.frequency for each in bundle.outgoing), dict[LiveRange, float]()
        for segment in bundle.outgoing:
            for live_range, urgency in at_start.get(segment, {}).items():
                mean[live_range] = mean.get(live_range, 0.0) + urgency * segment.frequency / total
        return mean

    for segment in 2 * routine.cfg.segments[::-1]:
        discount, live = _DISCOUNT ** len(routine.steps[segment]), routine.live[segment.source]
        later = {live_range: urgency * discount for live_range, urgency in at(segment.sink).items()}
        at_start[segment] = {v: u for v, u in (later | firsts[segment]).items() if v in live}
    return {bundle: at(bundle) for bundle in routine.cfg.bundles}


class Evictor:
    def __init__(self, routine: Routine) -> None:
        self.fitting: RegisterSets = {}
        self._routine = routine
        self._urgencies = _urgencies(routine)
        self._ends: dict[Segment, Collection[LiveRange]] = {}
        # The values that have left before, and so are in their slots.
        self._stored: set[Held] = set()
        for segment in routine.cfg.segments:
            if segment.source not in self.fitting:
                self._settle(segment.source)
            self._walk(segment)
        for bundle in routine.cfg.bundles:
            if bundle not in self.fitting:
                self._settle(bundle)

    def _worth(
        self, held: Held, segment: Segment, urgency: float, steps: int = 0
    ) -> tuple[float, int]:
        """What is lost for each granule that is freed, as a logarithm."""
        live_range, prices = held.range, self._routine.options.prices[held.range.bits]
        cost: float = held.remat.cost if held.remat else prices.load
        if not held.remat and held not in self._stored:
            written = self._routine.tiles.times(held.value)
            cost += prices.store * min(1.0, written / segment.frequency)
        gain = log(urgency + _NEVER) + steps * log(_DISCOUNT)
        return gain + log((cost + 1) / live_range.granules), -live_range.number

    def _settle(self, bundle: EdgeBundle) -> None:
        """Fill ZA generously. What turns out to be of no use there is dropped later."""
        live, urgencies = self._routine.live[bundle], self._urgencies[bundle]
        walked = [segment for segment in bundle.incoming if segment in self._ends]
        total, shares = sum(segment.frequency for segment in walked), dict[LiveRange, float]()
        for segment in walked:
            for live_range in (each for each in self._ends[segment] if each in live):
                shares[live_range] = shares.get(live_range, 0.0) + segment.frequency / total
        idle: set[LiveRange] = set()
        if walked and len(walked) < len(bundle.incoming):
            idle = self._live_through(bundle)
            shares = {v: 1.0 for v in live if v in shares or v not in idle}

        def rank(live_range: LiveRange) -> tuple[bool, float, int]:
            urgency = shares[live_range] * urgencies.get(live_range, 0.0)
            segment = max(bundle.incoming, key=lambda each: each.frequency)
            return live_range not in idle, *self._worth(live[live_range], segment, urgency)

        ranked = () if bundle.is_barrier else sorted(shares, key=rank, reverse=True)
        self.fitting[bundle] = _fitting(ranked, GRANULES)

    def _live_through(self, head: EdgeBundle) -> set[LiveRange]:
        """Return the live ranges for which the regions of a loop have no use."""
        port = head.outgoing[0].inputs
        if not (port and port.block and port.block is port.block.region.blocks[0]):
            return set()
        idle = (self._routine.tiles.live_through[region] for region in port.operation.regions)
        return {self._routine.ranges[value] for value in set.intersection(*idle)}

    def _walk(self, segment: Segment) -> None:
        steps, urgencies = self._routine.steps[segment], self._urgencies[segment.sink]
        # The step of each live range's next use. Past the last step is the edge bundle.
        following = dict.fromkeys(self._routine.live[segment.sink], len(steps))
        afterwards: list[dict[LiveRange, int | None]] = []
        for index, step in reversed([*enumerate(steps)]):
            touched = (held.range for held in (*step.needs, *step.writes))
            afterwards.append({live_range: following.get(live_range) for live_range in touched})
            for held in step.writes:
                following.pop(held.range, None)
            following.update((held.range, index) for held in step.needs)
        live = self._routine.live[segment.source]
        resident = {v: live[v] for v in self.fitting[segment.source] if v in following}

        def worth(live_range: LiveRange) -> tuple[float, int]:
            index = following[live_range]
            urgency = urgencies.get(live_range, 0.0) if index == len(steps) else 1.0
            return self._worth(resident[live_range], segment, urgency, index)

        for step in steps:
            own = {held.range: held for held in (*step.reads, *step.writes)}
            others = [live_range for live_range in resident if live_range not in own]
            free = 0 if step.clobbers else GRANULES - sum(live_range.granules for live_range in own)
            if sum(live_range.granules for live_range in others) > free:
                kept = _fitting(sorted(others, key=worth, reverse=True), free)
                self._stored.update(resident.pop(each) for each in others if each not in kept)
            resident |= own
            self.fitting[step] = set(resident)
            written = {held.range for held in step.writes}
            for live_range, later in afterwards.pop().items():
                if later is not None:
                    following[live_range] = later
                if later is None or (step.clobbers and live_range not in written):
                    resident.pop(live_range, None)
        self._ends[segment] = resident


def _fitting(ranges: Iterable[LiveRange], free: int) -> set[LiveRange]:
    kept = set()
    for live_range in ranges:
        if live_range.granules <= free:
            free -= live_range.granules
            kept.add(live_range)
    return kept
