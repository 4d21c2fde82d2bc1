"""Places the stores and reloads of each live range, within the room that it has.

A gap is a part of a segment in which nothing touches the range. At each of its ends, the value is
in ZA or not, and its slot is dirty or not. A load or a store is due where the two ends differ, so a
minimum cut gives the cheapest. That parks a value around a loop, and stores it only once.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from eggcrate.backend.mincut import Cut
from eggcrate.backend.passes.sme.allocate.cfg import EdgeBundle, Segment
from eggcrate.backend.passes.sme.allocate.evict import RegisterSets
from eggcrate.backend.passes.sme.allocate.steps import Held, ProgramPoint, Routine, Step
from eggcrate.backend.passes.sme.live_ranges import LiveRange
from eggcrate.frontend.ir.core import Value

# Flows must be integers. Against this scale, a place in ZA that saves nothing costs 1.
_SCALE = 2**32


class Gap(NamedTuple):
    held: Held
    segment: Segment
    # The program points at its ends, and their places among those of the segment.
    opener: ProgramPoint
    closer: ProgramPoint
    first: int
    last: int
    # Whether the value can stay in ZA all the while.
    has_room: bool


def find_gaps(routine: Routine, fitting: RegisterSets) -> dict[LiveRange, list[Gap]]:
    gaps = defaultdict(list)
    for segment in routine.cfg.segments:
        points = routine.points(segment)
        opened = {live_range: (0, held) for live_range, held in routine.entering(segment).items()}
        # From which program point on each live range has had room.
        since = dict.fromkeys(fitting[segment.source], 0)
        for index, point in enumerate(points[1:], 1):
            since = {live_range: since.get(live_range, index) for live_range in fitting[point]}
            needed = point.needs if isinstance(point, Step) else routine.live[point].values()
            for wanted in needed:
                first, held = opened.get(wanted.range, (0, wanted))
                has_room = since.get(held.range, index) <= first
                gap = Gap(held, segment, points[first], point, first, index, has_room)
                gaps[held.range].append(gap)
                opened[held.range] = index, held
            if isinstance(point, Step):
                opened.update((held.range, (index, held)) for held in point.writes)
                if point.clobbers:
                    since = {held.range: index for held in point.writes}
    return gaps


@dataclass
class Transition:
    """What happens between two program points of a segment."""

    stored: list[Held] = field(default_factory=list)
    kept: list[Held] = field(default_factory=list)
    restored: list[Held] = field(default_factory=list)


class Choice(NamedTuple):
    gap: Gap
    is_stored: bool
    is_kept: bool
    is_restored: bool
    needs_slot: bool


class SpillPlacement:
    def __init__(self, routine: Routine, fitting: RegisterSets) -> None:
        self._routine, self.fitting = routine, fitting
        self.transitions = {s: [Transition() for _ in routine.points(s)[1:]] for s in routine.steps}
        self.at: defaultdict[ProgramPoint, dict[LiveRange, Held]] = defaultdict(dict)
        # The gaps of the live ranges that do not simply stay in ZA.
        self.choices: dict[LiveRange, list[Choice]] = {}
        for step in routine.all_steps():
            self.at[step].update((held.range, held) for held in (*step.reads, *step.writes))
        points = {segment: routine.points(segment) for segment in routine.cfg.segments}
        for live_range, gaps in find_gaps(routine, fitting).items():
            if all(gap.has_room for gap in gaps):
                choices = [Choice(gap, False, True, False, False) for gap in gaps]
            else:
                choices = self.choices[live_range] = self._cheapest(gaps)
            for choice in choices:
                self._follow(choice, points[choice.gap.segment])

    def _follow(self, choice: Choice, points: Sequence[ProgramPoint]) -> None:
        held, segment, opener, closer, first, last, _ = choice.gap
        transitions = self.transitions[segment]
        if choice.is_stored:
            transitions[first].stored.append(held)
            self.at[opener].setdefault(held.range, held)
        if choice.is_restored:
            transitions[last - 1].restored.append(held)
            self.at[closer].setdefault(held.range, held)
        if choice.is_kept:
            for transition in transitions[first:last]:
                transition.kept.append(held)
            for point in points[first : last + 1]:
                self.at[point].setdefault(held.range, held)

    def _cheapest(self, gaps: Sequence[Gap]) -> list[Choice]:
        """The cut tells how often a value is reloaded, and the extractor may then prefer a slot."""
        choices, reloads = self._cut(gaps), defaultdict[Value, float](float)
        for gap in (each.gap for each in choices if each.is_restored and each.gap.held.remat):
            reloads[gap.held.value] += gap.segment.frequency
        options, times = self._routine.options, self._routine.tiles.times
        in_slots = {v for v, n in reloads.items() if not options.cheapest(v, times(v), n)}
        gaps = [
            gap._replace(held=replace(gap.held, remat=None)) if gap.held.value in in_slots else gap
            for gap in gaps
        ]
        return self._cut(gaps) if in_slots else choices

    def _cut(self, gaps: Sequence[Gap]) -> list[Choice]:
        live_range = gaps[0].held.range
        prices, cut = self._routine.options.prices[live_range.bits], Cut()
        openers = {gap.opener for gap in gaps}
        ends = [self._ends(gap, cut, openers) for gap in gaps]
        for gap, (was_in, is_in, was_dirty, is_dirty) in zip(gaps, ends, strict=True):
            weight = gap.segment.frequency * _SCALE
            restoring = gap.held.remat.cost if gap.held.remat else prices.load
            cut.charge(is_in, gap.has_room and was_in, 2 + int(weight * restoring))
            cut.charge(was_dirty, gap.has_room and is_dirty, 2 + int(weight * prices.store))
        holds = cut.solve()
        choices = []
        for gap, state in zip(gaps, ends, strict=True):
            was_in, is_in, was_dirty, is_dirty = (each in holds for each in state)
            is_kept = gap.has_room and was_in and is_in
            stays_dirty = was_dirty and is_dirty and is_kept
            needs_slot = not gap.held.remat and not stays_dirty
            is_stored = was_dirty and not stays_dirty
            choices.append(Choice(gap, is_stored, is_kept, is_in and not is_kept, needs_slot))
        return choices

    def _ends(self, gap: Gap, cut: Cut, openers: set[ProgramPoint]) -> tuple[Hashable, ...]:
        """Return the variables of the cut, or their values where there is no choice."""
        live_range = gap.held.range

        def state(point: ProgramPoint) -> tuple[Hashable, Hashable]:
            if live_range not in self.fitting[point]:
                return False, False
            is_in: Hashable = True
            if isinstance(point, EdgeBundle):
                is_in = "in ZA", point
                cut.charge(is_in, False, 1)
            if gap.held.remat:
                return is_in, False
            if isinstance(point, Step) and any(h.range is live_range for h in point.writes):
                return True, True
            if isinstance(point, Step) and point.clobbers and point in openers:
                return True, False
            cut.require(("dirty", point), is_in)
            return is_in, ("dirty", point)

        (was_in, was_dirty), (is_in, is_dirty) = state(gap.opener), state(gap.closer)
        return was_in, is_in, was_dirty, is_dirty
