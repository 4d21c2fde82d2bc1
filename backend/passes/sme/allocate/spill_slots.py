"""Shares slots between the live ranges of one type that never need theirs at the same time."""

import heapq
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from eggcrate.backend.passes.sme.allocate.plan import Plan
from eggcrate.backend.passes.sme.live_ranges import LiveRange
from eggcrate.backend.passes.sme.prologue import Prologue, Tile
from eggcrate.frontend.ir.core import Region
from eggcrate.frontend.rewriter import Builder, Rewriter


class Slot(NamedTuple):
    # The text with which a load or a store names it, and its type.
    place: str
    type: str


def _periods(plan: Plan) -> dict[LiveRange, tuple[int, int]]:
    """For each live range with a slot, the first and the last transition in which that matters."""
    starts = dict(
        zip(plan.actions, accumulate(map(len, plan.actions.values()), initial=0), strict=False)
    )
    transitions = defaultdict(list)
    for segment, lists in plan.actions.items():
        for index, actions in enumerate(lists, starts[segment]):
            for action in (each for each in actions if each.kind in ("store", "load")):
                transitions[action.held.range].append(index)
    for live_range, found in transitions.items():
        choices = plan.placement.choices.get(live_range, ())
        for gap in (choice.gap for choice in choices if choice.needs_slot):
            found += (starts[gap.segment] + gap.first, starts[gap.segment] + gap.last - 1)
    return {live_range: (min(found), max(found)) for live_range, found in transitions.items()}


def allocate_slots(plan: Plan, rewriter: Rewriter) -> dict[LiveRange, Slot]:
    slots: dict[LiveRange, Slot] = {}
    prologues: dict[Region, Prologue] = {}
    busy: defaultdict[tuple[Region, str], list[tuple[int, int, Slot]]] = defaultdict(list)
    periods = sorted(_periods(plan).items(), key=lambda item: (item[1], item[0].number))
    for live_range, (first, last) in periods:
        scope, of = live_range.scope, live_range.first.type
        assert scope and of and of.element
        if (heap := busy[scope, of.text]) and heap[0][0] < first:
            slots[live_range] = heapq.heappop(heap)[2]
        else:
            if scope not in prologues:
                start = rewriter.node(scope.blocks[0].operations[0]).before
                prologues[scope] = Prologue(Builder(rewriter, start))
            zero, tile = prologues[scope].index(0), Tile(0, of.element.text, live_range.bits)
            name = prologues[scope].slot(live_range, tile)
            slots[live_range] = Slot(f"{name}[{zero}, {zero}]", tile.slot_type)
        heapq.heappush(heap, (last, live_range.number, slots[live_range]))
    return slots
