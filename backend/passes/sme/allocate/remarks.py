"""Tells what the allocator chose, why, and at what cost."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.allocate.cfg import Segment
from eggcrate.backend.passes.sme.allocate.fission import Fission
from eggcrate.backend.passes.sme.allocate.plan import Action, Plan
from eggcrate.backend.passes.sme.allocate.sink import Moves
from eggcrate.backend.passes.sme.allocate.steps import Held, ProgramPoint, Step
from eggcrate.backend.passes.sme.allocate.value_map import ValueMap
from eggcrate.backend.passes.sme.live_ranges import LiveRange
from eggcrate.backend.passes.sme.za import GRANULES
from eggcrate.frontend.diagnostics import Diagnostic, counted, diagnose
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.source import Source

_CHOICE = "tile-choice"
_MOST_SITES = 4
_WAYS = {
    "from-slot": "is spilled to a slot",
    "parked": "is parked in a slot",
    "from-origin": "is loaded again from the memory that it came from",
    "computed": "is computed again",
    "moved": "is moved into another tile",
}
# A noun and a participle for each kind of action.
_ACTIONS = {
    "store": ("store", "stored"),
    "load": ("load", "loaded"),
    "recompute": ("repetition", "made again"),
    "move": ("move", "moved"),
}


class Site(NamedTuple):
    action: Action
    # The operation before which, or on whose edge, it stands.
    place: Operation
    times: float


class Eviction(NamedTuple):
    """The first program point at which ZA has no room for a value."""

    value: Value
    point: ProgramPoint
    segment: Segment
    place: Operation


@dataclass
class Outcome:
    # A key of `_WAYS`, or the name of the new operation that a user's rule offers.
    way: str
    value: Value
    eviction: Eviction | None
    # The loop or the branch for whose duration it is parked.
    parked_around: Operation | None
    sites: list[Site] = field(default_factory=list)
    cost: float = 0.0

    @property
    def is_spill(self) -> bool:
        return self.way in ("from-slot", "parked", "from-origin")

    def message(self, origins: ValueMap) -> str:
        times = defaultdict[str, float](float)
        for site in self.sites:
            times[_ACTIONS[site.action.kind][0]] += site.times
        work = " and ".join(f"{_amount(n)} {noun}{'s' * (n != 1)}" for noun, n in times.items())
        way = _WAYS.get(self.way, f"is made again by '{self.way}'")
        bill = f"{work} in each call, at a cost of {_amount(self.cost)}"
        return f"{origins.name(self.value)} {way}: {bill}"


def outcomes(plan: Plan) -> list[Outcome]:
    found: dict[tuple[LiveRange | Value, str], Outcome] = {}
    for site in _sites(plan):
        held, way = site.action.held, _way(site.action)
        # A slot serves all the values of a live range, and a rematerialization gives one.
        if (key := (held.value if held.remat else held.range, way)) not in found:
            value = held.value
            if way == "from-slot" and held.range is not plan.routine.ranges[value]:
                value = held.range.first  # It holds a copy, and the original is elsewhere.
            is_own = way != "moved" and held.range is plan.routine.ranges[value]
            eviction = _eviction(plan, held) if is_own else None
            holder = _parked_around(plan, eviction) if eviction and way == "from-slot" else None
            found[key] = Outcome("parked" if holder else way, value, eviction, holder)
        found[key].sites.append(site)
        found[key].cost += site.times * plan.price(site.action)
    return list(found.values())


def _sites(plan: Plan) -> Iterator[Site]:
    for segment, lists in plan.actions.items():
        for point, actions in zip(plan.routine.points(segment)[1:], lists, strict=True):
            # A move that the program itself asks for is no choice of ours.
            is_stated = isinstance(point, Step) and point.operation and point.source
            plain = ("rename", "move") if is_stated else ("rename",)
            real = (action for action in actions if action.kind not in plain)
            yield from (Site(action, _place(segment, point), segment.frequency) for action in real)


def _way(action: Action) -> str:
    if action.kind == "recompute" and action.held.remat:
        return action.held.remat.way
    return "moved" if action.kind == "move" else "from-slot"


def _place(segment: Segment, point: ProgramPoint) -> Operation:
    anchor = point.anchor if isinstance(point, Step) else None
    last = segment.outputs.operation if segment.outputs else segment.block.region.owner
    return anchor or segment.end or last


def _eviction(plan: Plan, held: Held) -> Eviction | None:
    """An operation tells more than an edge bundle, so it comes first."""
    fitting, live_range, found = plan.placement.fitting, held.range, None
    choices = (each for each in plan.placement.choices.get(live_range, ()) if not each.is_kept)
    for gap in (each.gap for each in choices if each.gap.held.remat is held.remat):
        steps = plan.routine.steps[gap.segment]
        for step in map(steps.__getitem__, range(gap.first, min(gap.last, len(steps)))):
            if step.operation and (live_range not in fitting[step] or step.clobbers):
                return Eviction(gap.held.value, step, gap.segment, step.operation)
        if not found and live_range not in fitting[gap.closer]:
            place = _place(gap.segment, gap.closer)
            found = Eviction(gap.held.value, gap.closer, gap.segment, place)
    return found


def _parked_around(plan: Plan, eviction: Eviction) -> Operation | None:
    parked_around, block = None, eviction.segment.block
    live_through = plan.routine.tiles.live_through
    while block.region.owner.block and eviction.value in live_through[block.region]:
        parked_around, block = block.region.owner, block.region.owner.block
    return parked_around


def choices(plan: Plan, origins: ValueMap) -> Iterator[Diagnostic]:
    source, name = plan.routine.tiles.facts.program.source, origins.name
    for outcome in outcomes(plan):
        notes = [_cause(plan, outcome.eviction, origins)] if outcome.eviction else []
        if holder := outcome.parked_around:
            notes.append((holder.start, "it waits for this, which has no use for it"))
        for action, place, _ in outcome.sites[:_MOST_SITES]:
            where = "from" if action.kind == "store" else "in"
            done = f"{_ACTIONS[action.kind][1]} {where} tile {action.tile}"
            notes.append((place.start, f"{name(action.held.value)} is {done} before this"))
        start, message = outcome.value.owner.start, outcome.message(origins)
        if outcome.is_spill:
            yield diagnose(source, start, "warning", "tile-spill", message, notes)
        else:
            yield diagnose(source, start, "remark", _CHOICE, message, notes)


def _amount(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def _cause(plan: Plan, eviction: Eviction, origins: ValueMap) -> tuple[int, str]:
    value, point, _, place = eviction
    name = origins.name(value)
    if isinstance(point, Step) and point.clobbers:
        return place.start, f"{name} is live across this, which may overwrite any tile"
    if not isinstance(point, Step) and point.is_barrier:
        return place.start, f"{name} is live here, where no tile can be passed on"
    layout, held = plan.layouts[point], plan.placement.at[point]
    holders = (f"{origins.name(held[each].value)} (tile {tile})" for each, tile in layout.items())
    message = f"{name} is live here with {', '.join(holders) or 'other values'}"
    if (granules := plan.routine.tiles.pressure.get(place, 0)) > GRANULES:
        message += f"; all live values need {granules} granules, and ZA has {GRANULES}"
    return place.start, message


def fission(source: Source, made: Fission) -> Diagnostic:
    message = (
        f"this loop is split into {len(made.parts)}, as its tiles do not fit together: "
        f"repeated reads cost {_amount(made.repeated)}, and spills would cost {_amount(made.saved)}"
    )
    return diagnose(source, made.loop.start, "remark", _CHOICE, message)


def delays(source: Source, routine: Operation, moves: Moves) -> Diagnostic:
    message = f"work is delayed until its results are needed: {counted(len(moves), 'operation')}"
    return diagnose(source, routine.start, "remark", _CHOICE, message)


def overlapping_parameters(facts: Facts, routine: Operation) -> Iterator[Diagnostic]:
    own = sorted(v.id for (v,) in facts.rows("external-parameter") if v.owner is routine)
    if own[1:]:
        names = " and ".join(facts.program.values[number].name for number in own)
        message = f"{names} may be one buffer, so their accesses keep their order; if they are"
        message += " not, llvm.noalias lets loops be split and tiles be loaded again"
        yield diagnose(facts.program.source, routine.start, "remark", _CHOICE, message)


def overridden_ids(plan: Plan) -> Iterator[Diagnostic]:
    source = plan.routine.tiles.facts.program.source
    for step in plan.routine.all_steps():
        if step.operation and (held := plan.routine.accessed(step)):
            stated, tile = step.operation.attributes.get("tile_id"), plan.layouts[step][held.range]
            if stated and stated.kind == "integer" and stated.integer != tile:
                message = f"--allocate-tiles changes this tile_id from {stated.integer} to {tile}"
                yield diagnose(source, step.operation.start, "remark", _CHOICE, message)
