"""The allocation of one routine: where each value is, and the actions that take it there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from eggcrate.backend.passes.sme.allocate.assign import TileAssignment
from eggcrate.backend.passes.sme.allocate.cfg import Segment
from eggcrate.backend.passes.sme.allocate.evict import Evictor
from eggcrate.backend.passes.sme.allocate.remat import Remat
from eggcrate.backend.passes.sme.allocate.spill_placement import SpillPlacement, Transition
from eggcrate.backend.passes.sme.allocate.steps import Held, ProgramPoint, Routine, Step
from eggcrate.backend.passes.sme.live_ranges import LiveRange
from eggcrate.backend.passes.sme.za import MASKS

Kind = Literal["store", "load", "recompute", "move", "rename"]


@dataclass(frozen=True)
class Action:
    kind: Kind
    # What is stored, or what the target gets. A load is from the slot of its live range.
    held: Held
    target: LiveRange
    tile: int


class Plan:
    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.placement = SpillPlacement(routine, Evictor(routine).fitting)
        self.layouts = TileAssignment(routine, self.placement).layouts
        # For each segment, the actions before each step, and then those before its end.
        self.actions = {segment: [*self._actions(segment)] for segment in routine.cfg.segments}
        self.costs = {
            segment: segment.frequency
            * sum(self.price(action) for each in lists for action in each)
            for segment, lists in self.actions.items()
        }

    def all_actions(self) -> Iterator[Action]:
        return (action for lists in self.actions.values() for each in lists for action in each)

    def price(self, action: Action) -> int:
        prices, remat = self.routine.options.prices[action.target.bits], action.held.remat
        if action.kind == "recompute" and remat:
            return remat.cost
        return {"store": prices.store, "load": prices.load, "move": prices.move}.get(action.kind, 0)

    def _actions(self, segment: Segment) -> Iterator[list[Action]]:
        points = self.routine.points(segment)
        transitions = self.placement.transitions[segment]
        for before, transition, after in zip(points, transitions, points[1:], strict=False):
            yield self._between(self.layouts[before], transition, after)

    def _between(
        self, old: Mapping[LiveRange, int], transition: Transition, after: ProgramPoint
    ) -> list[Action]:
        new = self.layouts[after]
        stores = [Action("store", held, held.range, old[held.range]) for held in transition.stored]
        wanted = [(held, held.range) for held in transition.kept]
        absent = [(held, held.range) for held in transition.restored]
        if isinstance(after, Step) and after.source:
            source, (copy,) = after.source, after.writes
            if isinstance(source, Remat):
                absent.append((replace(copy, remat=source), copy.range))
            else:
                (wanted if source.range in old else absent).append((source, copy.range))
        moves = [
            Action("rename" if old[held.range] == new[to] else "move", held, to, new[to])
            for held, to in wanted
            if to is not held.range or old[to] != new[to]
        ]
        moves, cyclic = _ordered(moves, old)
        for held in dict.fromkeys(each.held for each in cyclic):
            if not held.remat and held not in transition.stored:
                stores.append(Action("store", held, held.range, old[held.range]))
        absent += ((each.held, each.target) for each in cyclic)
        loads = [Action("recompute" if h.remat else "load", h, to, new[to]) for h, to in absent]
        return [*stores, *moves, *loads]


def _ordered(
    moves: list[Action], old: Mapping[LiveRange, int]
) -> tuple[list[Action], list[Action]]:
    """Order moves so that none spoils another's source. Also return those that close a cycle."""

    def spoils(move: Action, other: Action) -> bool:
        source = other.held.range
        written = MASKS[move.target.bits][move.tile] if move.kind == "move" else 0
        return other is not move and bool(written & MASKS[source.bits][old[source]])

    ordered, cyclic = [], []
    while moves:
        safe = next((move for move in moves if not any(spoils(move, m) for m in moves)), None)
        if safe:
            ordered.append(safe)
        else:
            spoilt = (move for move in moves if any(spoils(m, move) for m in moves))
            cyclic.append(safe := min(spoilt, key=lambda move: move.target.granules))
        moves = [move for move in moves if move is not safe]
    return ordered, cyclic
