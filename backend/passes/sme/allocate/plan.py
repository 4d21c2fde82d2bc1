"""The allocation of one routine: where each value is, and the actions that take it there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from eggcrate.backend.passes.sme.allocate.assign import place
from eggcrate.backend.passes.sme.allocate.cfg import Run
from eggcrate.backend.passes.sme.allocate.evict import find_room
from eggcrate.backend.passes.sme.allocate.remat import Recipe
from eggcrate.backend.passes.sme.allocate.spill_placement import Passage, Residence
from eggcrate.backend.passes.sme.allocate.steps import Held, Moment, Routine, Step
from eggcrate.backend.passes.sme.live_ranges import Variable
from eggcrate.backend.passes.sme.za import MASKS

Kind = Literal["store", "load", "recompute", "move", "rename"]


@dataclass(frozen=True)
class Action:
    kind: Kind
    # What is stored, or what the target gets. A load is from the slot of its variable.
    held: Held
    target: Variable
    tile: int


class Plan:
    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.residence = Residence(routine, find_room(routine))
        self.layouts = place(routine, self.residence)
        # For each run, the actions before each step, and then those before its end.
        self.actions = {run: [*self._actions(run)] for run in routine.flow.runs}
        self.costs = {
            run: run.frequency * sum(self.price(action) for each in lists for action in each)
            for run, lists in self.actions.items()
        }

    def all_actions(self) -> Iterator[Action]:
        return (action for lists in self.actions.values() for each in lists for action in each)

    def price(self, action: Action) -> int:
        prices, recipe = self.routine.ways.prices[action.target.bits], action.held.recipe
        if action.kind == "recompute" and recipe:
            return recipe.cost
        return {"store": prices.store, "load": prices.load, "move": prices.move}.get(action.kind, 0)

    def _actions(self, run: Run) -> Iterator[list[Action]]:
        moments = self.routine.moments(run)
        passages = self.residence.passages[run]
        for before, passage, after in zip(moments, passages, moments[1:], strict=False):
            yield self._between(self.layouts[before], passage, after)

    def _between(
        self, old: Mapping[Variable, int], passage: Passage, after: Moment
    ) -> list[Action]:
        new = self.layouts[after]
        stores = [
            Action("store", held, held.variable, old[held.variable]) for held in passage.stored
        ]
        wanted = [(held, held.variable) for held in passage.kept]
        absent = [(held, held.variable) for held in passage.restored]
        if isinstance(after, Step) and after.source:
            source, (copy,) = after.source, after.writes
            if isinstance(source, Recipe):
                absent.append((replace(copy, recipe=source), copy.variable))
            else:
                (wanted if source.variable in old else absent).append((source, copy.variable))
        moves = [
            Action("rename" if old[held.variable] == new[to] else "move", held, to, new[to])
            for held, to in wanted
            if to is not held.variable or old[to] != new[to]
        ]
        moves, stranded = _ordered(moves, old)
        for held in dict.fromkeys(each.held for each in stranded):
            if not held.recipe and held not in passage.stored:
                stores.append(Action("store", held, held.variable, old[held.variable]))
        absent += ((each.held, each.target) for each in stranded)
        loads = [Action("recompute" if h.recipe else "load", h, to, new[to]) for h, to in absent]
        return [*stores, *moves, *loads]


def _ordered(moves: list[Action], old: Mapping[Variable, int]) -> tuple[list[Action], list[Action]]:
    """Order moves so that none spoils another's source. Also return those that close a cycle."""

    def spoils(move: Action, other: Action) -> bool:
        source = other.held.variable
        written = MASKS[move.target.bits][move.tile] if move.kind == "move" else 0
        return other is not move and bool(written & MASKS[source.bits][old[source]])

    ordered, stranded = [], []
    while moves:
        safe = next((move for move in moves if not any(spoils(move, m) for m in moves)), None)
        if safe:
            ordered.append(safe)
        else:
            spoilt = (move for move in moves if any(spoils(m, move) for m in moves))
            stranded.append(safe := min(spoilt, key=lambda move: move.target.granules))
        moves = [move for move in moves if move is not safe]
    return ordered, stranded
