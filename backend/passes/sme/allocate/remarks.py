"""Tells what the allocator chose, why, and at what cost."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.allocate.fission import Split
from eggcrate.backend.passes.sme.allocate.outcomes import Outcome, Shortage, outcomes
from eggcrate.backend.passes.sme.allocate.plan import Plan
from eggcrate.backend.passes.sme.allocate.pressure import pressures
from eggcrate.backend.passes.sme.allocate.sink import Moves
from eggcrate.backend.passes.sme.allocate.steps import Step
from eggcrate.backend.passes.sme.allocate.value_map import Lineage
from eggcrate.backend.passes.sme.za import GRANULES
from eggcrate.frontend.diagnostics import Diagnostic, counted, diagnose
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.source import Source

_CHOICE = "tile-choice"
_MOST_DEEDS = 4
_WAYS = {
    "from-slot": "is spilled to a slot",
    "parked": "is parked in a slot",
    "from-origin": "is loaded again from the memory that it came from",
    "computed": "is computed again",
    "moved": "is moved into another tile",
}
# A noun and a participle for each kind of action.
_DEEDS = {
    "store": ("store", "stored"),
    "load": ("load", "loaded"),
    "recompute": ("repetition", "made again"),
    "move": ("move", "moved"),
}


def choices(plan: Plan, lineage: Lineage) -> Iterator[Diagnostic]:
    routine, found, name = plan.routine, outcomes(plan), lineage.name
    source = routine.knowledge.facts.program.source
    needs = pressures(routine.knowledge, routine.flow, routine.uses) if found else {}
    for outcome in found:
        message = f"{name(outcome.value)} {_WAYS[outcome.way]}: {_bill(outcome)}"
        notes = [_cause(plan, outcome.shortage, needs, lineage)] if outcome.shortage else []
        if outcome.idler:
            notes.append((outcome.idler.start, "it waits for this, which has no use for it"))
        for action, place, _ in outcome.deeds[:_MOST_DEEDS]:
            where = "from" if action.kind == "store" else "in"
            done = f"{_DEEDS[action.kind][1]} {where} tile {action.tile}"
            notes.append((place.start, f"{name(action.held.value)} is {done} before this"))
        start = outcome.value.owner.start
        if outcome.way in ("moved", "computed"):
            yield diagnose(source, start, "remark", _CHOICE, message, notes)
        else:
            yield diagnose(source, start, "warning", "tile-spill", message, notes)


def _bill(outcome: Outcome) -> str:
    times = defaultdict[str, float](float)
    for deed in outcome.deeds:
        times[_DEEDS[deed.action.kind][0]] += deed.times
    work = " and ".join(f"{_amount(n)} {noun}{'s' * (n != 1)}" for noun, n in times.items())
    return f"{work} in each call, at a cost of {_amount(outcome.cost)}"


def _amount(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def _cause(
    plan: Plan, shortage: Shortage, needs: Mapping[Operation, int], lineage: Lineage
) -> tuple[int, str]:
    value, moment, _, place = shortage
    name = lineage.name(value)
    if isinstance(moment, Step) and moment.clobbers:
        return place.start, f"{name} is live across this, which may overwrite any tile"
    if not isinstance(moment, Step) and moment.is_barrier:
        return place.start, f"{name} is live here, where no tile can be passed on"
    layout, held = plan.layouts[moment], plan.residence.at[moment]
    holders = (f"{lineage.name(held[each].value)} (tile {tile})" for each, tile in layout.items())
    message = f"{name} is live here with {', '.join(holders) or 'other values'}"
    if (granules := needs.get(place, 0)) > GRANULES:
        message += f"; all live values need {granules} granules, and ZA has {GRANULES}"
    return place.start, message


def split(source: Source, made: Split) -> Diagnostic:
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


def only_tried(change: Diagnostic) -> Diagnostic:
    return replace(change, message=f"--allocate-tiles tries a change: {change.message}")


def in_this_order(choice: Diagnostic) -> Diagnostic:
    return replace(choice, severity="remark", message=f"in this order, {choice.message}")
