"""Cuts the life of each variable into gaps: the parts of a run in which nothing touches it."""

from collections import defaultdict
from typing import NamedTuple

from eggcrate.backend.passes.sme.allocate.cfg import Run
from eggcrate.backend.passes.sme.allocate.evict import Room
from eggcrate.backend.passes.sme.allocate.steps import Held, Moment, Routine, Step
from eggcrate.backend.passes.sme.live_ranges import Variable


class Gap(NamedTuple):
    held: Held
    run: Run
    # The moments at its ends, and their places among those of the run.
    opener: Moment
    closer: Moment
    first: int
    last: int
    # Whether the value can stay in ZA all the while.
    has_room: bool


def find_gaps(routine: Routine, room: Room) -> dict[Variable, list[Gap]]:
    gaps = defaultdict(list)
    for run in routine.flow.runs:
        moments = routine.moments(run)
        opened = {variable: (0, held) for variable, held in routine.entering(run).items()}
        # From which moment on each variable has had room.
        since = dict.fromkeys(room[run.source], 0)
        for index, moment in enumerate(moments[1:], 1):
            since = {variable: since.get(variable, index) for variable in room[moment]}
            needed = moment.needs if isinstance(moment, Step) else routine.live[moment].values()
            for wanted in needed:
                first, held = opened.get(wanted.variable, (0, wanted))
                has_room = since.get(held.variable, index) <= first
                gap = Gap(held, run, moments[first], moment, first, index, has_room)
                gaps[held.variable].append(gap)
                opened[held.variable] = index, held
            if isinstance(moment, Step):
                opened.update((held.variable, (index, held)) for held in moment.writes)
                if moment.clobbers:
                    since = {held.variable: index for held in moment.writes}
    return gaps
