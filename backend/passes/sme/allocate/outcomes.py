"""Sums up a plan for each value that does not stay put: its way, the cost and the cause."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from eggcrate.backend.passes.sme.allocate.cfg import Run
from eggcrate.backend.passes.sme.allocate.plan import Action, Plan
from eggcrate.backend.passes.sme.allocate.steps import Held, Moment, Step
from eggcrate.backend.passes.sme.live_ranges import Variable
from eggcrate.frontend.ir.core import Operation, Value

Way = Literal["from-slot", "parked", "from-origin", "computed", "moved"]


class Deed(NamedTuple):
    action: Action
    # The operation before which, or on whose edge, it stands.
    place: Operation
    times: float


class Shortage(NamedTuple):
    """The first moment at which ZA has no room for a value."""

    value: Value
    moment: Moment
    run: Run
    place: Operation


@dataclass
class Outcome:
    way: Way
    value: Value
    shortage: Shortage | None
    # The loop or the branch for whose duration it is parked.
    idler: Operation | None
    deeds: list[Deed] = field(default_factory=list)
    cost: float = 0.0


def outcomes(plan: Plan) -> list[Outcome]:
    found: dict[tuple[Variable | Value, str], Outcome] = {}
    for deed in _deeds(plan):
        held, way = deed.action.held, _way(deed.action)
        # A slot serves all the values of a variable, and a recipe gives one.
        if (key := (held.value if held.recipe else held.variable, way)) not in found:
            value = held.value
            if way == "from-slot" and held.variable is not plan.routine.variables[value]:
                value = held.variable.first  # It holds a copy, and the original is elsewhere.
            is_own = way != "moved" and held.variable is plan.routine.variables[value]
            shortage = _shortage(plan, held) if is_own else None
            idler = _idler(plan, shortage) if shortage and way == "from-slot" else None
            found[key] = Outcome("parked" if idler else way, value, shortage, idler)
        found[key].deeds.append(deed)
        found[key].cost += deed.times * plan.price(deed.action)
    return list(found.values())


def _deeds(plan: Plan) -> Iterator[Deed]:
    for run, lists in plan.actions.items():
        for moment, actions in zip(plan.routine.moments(run)[1:], lists, strict=True):
            # A move that the program itself asks for is no choice of ours.
            is_stated = isinstance(moment, Step) and moment.operation and moment.source
            plain = ("rename", "move") if is_stated else ("rename",)
            real = (action for action in actions if action.kind not in plain)
            yield from (Deed(action, _place(run, moment), run.frequency) for action in real)


def _way(action: Action) -> Way:
    if action.kind == "recompute" and action.held.recipe:
        return "from-origin" if action.held.recipe.reads_memory else "computed"
    return "moved" if action.kind == "move" else "from-slot"


def _place(run: Run, moment: Moment) -> Operation:
    anchor = moment.anchor if isinstance(moment, Step) else None
    return anchor or run.end or (run.inlet.operation if run.inlet else run.block.region.owner)


def _shortage(plan: Plan, held: Held) -> Shortage | None:
    """An operation tells more than a junction, so it comes first."""
    room, variable, found = plan.residence.room, held.variable, None
    choices = (each for each in plan.residence.choices.get(variable, ()) if not each.is_kept)
    for gap in (each.gap for each in choices if each.gap.held.recipe is held.recipe):
        steps = plan.routine.steps[gap.run]
        for step in map(steps.__getitem__, range(gap.first, min(gap.last, len(steps)))):
            if step.operation and (variable not in room[step] or step.clobbers):
                return Shortage(gap.held.value, step, gap.run, step.operation)
        if not found and variable not in room[gap.closer]:
            found = Shortage(gap.held.value, gap.closer, gap.run, _place(gap.run, gap.closer))
    return found


def _idler(plan: Plan, shortage: Shortage) -> Operation | None:
    idler, block = None, shortage.run.block
    while block.region.owner.block and shortage.value in plan.routine.ways.parked[block.region]:
        idler, block = block.region.owner, block.region.owner.block
    return idler
