"""Shares slots between the variables of one type that never need theirs at the same time."""

import heapq
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate

from eggcrate.backend.allocation.plan import Plan
from eggcrate.backend.allocation.variables import Variable
from eggcrate.frontend.ir import Region
from eggcrate.frontend.literals import Type
from eggcrate.frontend.tree import Code, Name, Node, Tree


@dataclass(frozen=True)
class Slot:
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


class _Prologue:
    """The start of a region, where its slots are allocated."""

    def __init__(self, tree: Tree) -> None:
        self.nodes: list[Node] = []
        self._code = code = Code(tree, self.nodes)
        self._origin = code.value("origin", "index", "arith.constant 0 : index")
        self._vscale = code.value("vscale", "index", "vector.vscale")
        self._sides: dict[str, Name] = {}

    def slot(self, of: Type) -> Slot:
        assert of.element
        code, lanes, type = self._code, of.shape[0].strip("[]"), f"memref<?x?x{of.element.text}>"
        if lanes not in self._sides:
            least = code.value("lanes", "index", f"arith.constant {lanes} : index")
            product = f"arith.muli {self._vscale}, {least} : index"
            self._sides[lanes] = code.value("side", "index", product)
        side = self._sides[lanes]
        name = code.value("slot", type, f"memref.alloca({side}, {side}) : {type}")
        return Slot(f"{name}[{self._origin}, {self._origin}]", type)


def allocate_slots(plan: Plan, tree: Tree) -> dict[Variable, Slot]:
    slots: dict[Variable, Slot] = {}
    prologues: dict[Region, _Prologue] = {}
    busy: defaultdict[tuple[Region, str], list[tuple[int, int, Slot]]] = defaultdict(list)
    periods = sorted(_periods(plan).items(), key=lambda item: (item[1], item[0].number))
    for variable, (first, last) in periods:
        scope, of = variable.scope, variable.first.type
        assert of
        if (heap := busy[scope, of.text]) and heap[0][0] < first:
            slots[variable] = heapq.heappop(heap)[2]
        else:
            prologues[scope] = prologues.get(scope) or _Prologue(tree)
            slots[variable] = prologues[scope].slot(of)
        heapq.heappush(heap, (last, variable.number, slots[variable]))
    for scope, prologue in prologues.items():
        tree.node(scope.blocks[0].operations[0]).before += prologue.nodes
    return slots
