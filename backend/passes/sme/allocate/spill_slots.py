"""Shares slots between the variables of one type that never need theirs at the same time."""

import heapq
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from eggcrate.backend.passes.sme.allocate.plan import Plan
from eggcrate.backend.passes.sme.live_ranges import Variable
from eggcrate.backend.passes.sme.prologue import Prologue, Tile
from eggcrate.frontend.ir.core import Region
from eggcrate.frontend.rewriter import Builder, Rewriter


class Slot(NamedTuple):
    # The text with which a load or a store names it, and its type.
    place: str
    type: str


def _periods(plan: Plan) -> dict[Variable, tuple[int, int]]:
    """For each variable with a slot, the first and the last passage in which that matters."""
    starts = dict(
        zip(plan.actions, accumulate(map(len, plan.actions.values()), initial=0), strict=False)
    )
    passages = defaultdict(list)
    for run, lists in plan.actions.items():
        for index, actions in enumerate(lists, starts[run]):
            for action in (each for each in actions if each.kind in ("store", "load")):
                passages[action.held.variable].append(index)
    for variable, found in passages.items():
        choices = plan.residence.choices.get(variable, ())
        for gap in (choice.gap for choice in choices if choice.needs_slot):
            found += (starts[gap.run] + gap.first, starts[gap.run] + gap.last - 1)
    return {variable: (min(found), max(found)) for variable, found in passages.items()}


def allocate_slots(plan: Plan, tree: Rewriter) -> dict[Variable, Slot]:
    slots: dict[Variable, Slot] = {}
    prologues: dict[Region, Prologue] = {}
    busy: defaultdict[tuple[Region, str], list[tuple[int, int, Slot]]] = defaultdict(list)
    periods = sorted(_periods(plan).items(), key=lambda item: (item[1], item[0].number))
    for variable, (first, last) in periods:
        scope, of = variable.scope, variable.first.type
        assert of and of.element
        if (heap := busy[scope, of.text]) and heap[0][0] < first:
            slots[variable] = heapq.heappop(heap)[2]
        else:
            if scope not in prologues:
                start = tree.node(scope.blocks[0].operations[0]).before
                prologues[scope] = Prologue(Builder(tree, start))
            zero, tile = prologues[scope].index(0), Tile(0, of.element.text, variable.bits)
            name = prologues[scope].slot(variable, tile)
            slots[variable] = Slot(f"{name}[{zero}, {zero}]", tile.slot_type)
        heapq.heappush(heap, (last, variable.number, slots[variable]))
    return slots
