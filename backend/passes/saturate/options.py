"""The ways to compute an e-class: by a node that is there, by a new one, or further outside."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from math import prod
from typing import NamedTuple

from eggcrate.backend.extraction import EClass, Option
from eggcrate.backend.passes.saturate.dag import Dag, DagNode, price
from eggcrate.backend.passes.saturate.dominance import BlockInfo, Place
from eggcrate.backend.passes.saturate.eclasses import ENode
from eggcrate.backend.passes.saturate.hazards import is_tile
from eggcrate.backend.passes.saturate.poison import may_cover
from eggcrate.frontend.ir.core import Operation, Value

POISON = "it depends on a value that may be poison"
_USUAL_TRIPS = 32
# So many loops may an operation leave when it is made, and so deep may new regions be nested.
_FARTHEST, _DEEPEST = 3, 16


class Guard(IntEnum):
    """How much of what may trap can be made."""

    NONE = 0
    # The operation stands for one with regions. Its operands may have been inside those.
    OPERANDS = 1
    TRAPS = 2
    # It runs although it may not be needed, and so does not make a tensor either.
    SPECULATION = 3


@dataclass(slots=True, eq=False)
class Site:
    """Where new operations go: to the root, before an operation around it, or in a new region."""

    weight: int
    outer: "Site | None"
    anchor: Operation | None = None
    # For a new region: its arguments, and how many such regions lie around it.
    bound: Collection[EClass] = ()
    depth: int = 0
    inner: dict[tuple[ENode, int], "Site"] = field(default_factory=dict)


class Goal(NamedTuple):
    eclass: EClass
    site: Site
    guard: Guard = Guard.NONE
    # If so, it is a destination that is not read, so its poison does not matter.
    is_overwritten: bool = False


# A node that is there, or a new one of an e-node. None stands for its one subgoal, or an argument.
Way = Option[DagNode | ENode | None]


class Options:
    def __init__(self, dag: Dag, space_of: Callable[[Value], str | None]) -> None:
        self.dag, self._eclasses, self._space_of = dag, dag.eclasses, space_of
        self._sites: dict[BlockInfo, Site] = {}
        self._guards: dict[EClass, bool] = {}

    def goal(self, node: DagNode) -> Goal:
        info = node.place.info
        if info not in self._sites:
            self._sites[info] = Site(info.weight, self._outside(info, _FARTHEST))
        return Goal(node.eclass, self._sites[info])

    def _outside(self, info: BlockInfo, most: int) -> Site | None:
        spot = self.dag.hazards.rarer(info) if most else None
        if spot is None:
            return None
        return Site(spot.info.weight, self._outside(spot.info, most - 1), spot.anchor)

    def place(self, site: Site, root: DagNode) -> Place:
        while site.depth and site.outer:
            site = site.outer
        return self.dag.scope.places.of[site.anchor] if site.anchor else root.place

    def has_choice(self, node: DagNode) -> bool:
        is_term = node.enode is not None or (node.is_result and node.children[0].enode is not None)
        enodes = self._eclasses.enodes.get(node.eclass, ())
        if len(enodes) > is_term and not all(self._is_reordered(node, each) for each in enodes):
            return True
        if node.is_result and is_term and len(self._eclasses.enodes[node.children[0].eclass]) > 1:
            return True
        return any(self.dag.visible(node.eclass, node.place)) or any(
            each is not node and each.eclass == node.eclass for each in siblings(node)
        )

    def _is_reordered(self, node: DagNode, enode: ENode) -> bool:
        """Another order of the same operands, at no lower price, is not worth a plan."""
        own = node.enode
        if (
            not own
            or enode.regions
            or enode[:2] != own[:2]
            or price(enode, node.weight) < node.cost
        ):
            return False
        return set(enode.children) == set(own.children)

    def may_serve(self, node: DagNode, root: DagNode) -> bool:
        """The root must not come to depend on more than it did, nor change its memory space."""
        if not may_cover(root.allowance, node.sources):
            return False
        return node.eclass != root.eclass or self.keeps_space(node, root)

    def keeps_space(self, new: DagNode, root: DagNode) -> bool:
        if not (new.value and root.value and root.value.type and root.value.type.kind == "tensor"):
            return True
        return self._space_of(root.value) in (None, self._space_of(new.value))

    def kept(self, node: DagNode, goal: Goal) -> Way:
        cost, read = self.dag.whole(node)
        return Option(cost, node, {Goal(each.eclass, goal.site, goal.guard): None for each in read})

    def made(self, goal: Goal, root: DagNode, present: Collection[ENode | None]) -> Iterator[Way]:
        """Yield the ways that make something, but for e-nodes that are present."""
        eclass, site = goal[:2]
        enodes = self._eclasses.enodes.get(eclass, ())
        first = enodes[0] if enodes else None
        if first and first.is_constant and not first.cost and self._eclasses.spec(first):
            enodes = enodes[:1]
        if site.depth or (site.outer and enodes and not enodes[0].is_constant):
            assert site.outer
            yield Option(0, None, [Goal(eclass, site.outer, Guard.SPECULATION)])
        for enode in enodes:
            if enode not in present and not self.objection(enode, goal, root):
                yield self.making(enode, goal, root)

    def making(self, enode: ENode, goal: Goal, root: DagNode) -> Way:
        """Of equal ways, what is there is better by 1."""
        site, guard = goal.site, self._guard(enode, goal)
        below = inside = guard
        if guard is Guard.OPERANDS and enode.table:
            below, inside = Guard.TRAPS, Guard.NONE
        subgoals = [Goal(child, site, below) for child in enode.children]
        if self.overwrites(enode):
            subgoals[-1] = subgoals[-1]._replace(is_overwritten=True)
        for index, region in enumerate(enode.regions):
            inner = self.inner(goal, enode, index, root)
            subgoals += (Goal(each, inner, inside) for each in region.yields)
        cost = price(enode, site.weight) if enode.table or enode.is_result else 0
        return Option(cost + 1, enode, subgoals)

    def overwrites(self, enode: ENode) -> bool:
        """Tell whether it ignores what its destination holds, as all of its name here do."""
        return bool(enode.table and enode.children) and enode.name in self._overwriting

    @cached_property
    def _overwriting(self) -> set[str]:
        scope = self.dag.scope
        readers = (op for op in scope.terms if op.regions or op not in scope.overwriting)
        return {op.name for op in scope.overwriting} - {op.name for op in readers}

    def _guard(self, enode: ENode, goal: Goal) -> Guard:
        """What stands for an operation with regions must not take a trap out of them."""
        if goal.guard > Guard.OPERANDS or enode in self.dag.originals:
            return Guard.NONE if goal.guard is Guard.OPERANDS else goal.guard
        if not (goal.guard or self._has_guard(goal.eclass)):
            return Guard.NONE
        # A `becomes` row passes the question on to its class.
        is_holder = enode.regions or (not enode.table and self._holders(enode.children[0]))
        return Guard.OPERANDS if is_holder else Guard.TRAPS

    def _holders(self, eclass: EClass) -> list[ENode]:
        """Return the operations with regions that give the class."""
        enodes = self._eclasses.enodes
        own = enodes.get(eclass, ())
        tuples = [other for e in own if e.is_result for other in enodes.get(e.children[0], ())]
        return [enode for enode in (*own, *tuples) if enode.regions]

    def _has_guard(self, eclass: EClass) -> bool:
        if eclass not in self._guards:
            holders = self._holders(eclass) if self._eclasses.enodes[eclass][1:] else ()
            self._guards[eclass] = not all(map(self._always_runs, holders))
        return self._guards[eclass]

    def _always_runs(self, enode: ENode) -> bool:
        node = self.dag.originals.get(enode)
        sure = self.dag.hazards.always_running
        return bool(node and node.anchor and sure.issuperset(node.anchor.regions))

    def objection(self, enode: ENode, goal: Goal, root: DagNode) -> str | None:
        """Say why the e-node cannot be made for the goal."""
        if enode.table is None:
            return None
        if root.anchor is None:
            return "only a value that is there can stand for this one"
        hazards, guard = self.dag.hazards, self._guard(enode, goal)
        is_excused = root.sources.may_trap or goal.eclass in self._eclasses.cannot_trap
        if enode.name in hazards.trapping and (guard >= Guard.TRAPS or not is_excused):
            return "it may trap"
        spec = self._eclasses.spec(enode)
        if spec is None:
            return "it cannot be written"
        if guard >= Guard.TRAPS and self._leaves_guard(enode, goal):
            return "it would leave its guard"
        is_bulky = any(each.kind == "tensor" or is_tile(each) for each in spec.results)
        if guard is Guard.SPECULATION and is_bulky:
            return "it would be computed where it is not needed"
        if goal.site.anchor and root.anchor in hazards.immobile:
            return "it must stay in its block"
        if self._eclasses.is_misfit(goal.eclass, enode):
            return "it would be invalid"
        if self._eclasses.is_too_new(enode):
            return "it is too new for --llvm-version"
        if original := self.dag.originals.get(enode):
            if goal.site.anchor and not enode.is_constant and self._lies_within(original, goal):
                return "it is there already, and is moved if it can be"
            own = original.sources.own
            if own is not None and self.dag.license(own, root) is None:
                return POISON
        return "its arguments are bound already" if self._rebinds(enode, goal.site, root) else None

    def _leaves_guard(self, enode: ENode, goal: Goal) -> bool:
        if enode.name not in self.dag.hazards.guarded:
            return False
        return goal.guard is Guard.SPECULATION or enode in self.dag.originals

    def _lies_within(self, node: DagNode, goal: Goal) -> bool:
        assert goal.site.anchor
        return self.dag.scope.places.of[goal.site.anchor].position < node.place.position

    def _rebinds(self, enode: ENode, site: Site, root: DagNode) -> bool:
        """Inside a region that binds an argument, its terms mean what that one gives it."""
        if not enode.regions or site.depth >= _DEEPEST:
            return bool(enode.regions)
        arguments = {each for region in enode.regions for each in region.arguments}
        while arguments and site.depth and site.outer:
            if not arguments.isdisjoint(site.bound):
                return True
            site = site.outer
        bound = (self._arguments.get(each) for each in arguments)
        return any(each and each.dominates(root.place) for each in bound)

    @cached_property
    def _arguments(self) -> dict[EClass, Place]:
        """For the class of each argument of a region, the place at which that begins."""
        scope, found = self.dag.scope, dict[EClass, Place]()
        for operation, term in scope.terms.items():
            for region, own in zip(operation.regions, term.regions, strict=True):
                if own.arguments:
                    position, info = scope.places.of[region.blocks[0].operations[0]]
                    classes = map(self._eclasses.class_of, own.arguments)
                    found |= dict.fromkeys(classes, Place(position - 1, info))
        return found

    def inner(self, goal: Goal, enode: ENode, index: int, root: DagNode) -> Site:
        site = goal.site
        if (enode, index) not in site.inner:
            weight = max(1, round(site.weight * self._trips(goal.eclass, enode, index, root)))
            bound = set(enode.regions[index].arguments)
            site.inner[enode, index] = Site(weight, site, None, bound, site.depth + 1)
        return site.inner[enode, index]

    def _trips(self, eclass: EClass, enode: ENode, index: int, root: DagNode) -> float:
        """Tell how often a new region runs. Unless a rule says, it is like its origin."""
        arguments, places = enode.regions[index].arguments, self.dag.scope.places.of
        original = self.dag.originals.get(enode)
        if original is None and (stated := self._eclasses.trips(eclass)) is not None:
            return stated
        old = next(
            (self._arguments[each].info for each in arguments if each in self._arguments), None
        )
        model = original.anchor if original else root.anchor if arguments else None
        if not old and model in self.dag.scope.terms and model.name == enode.name:
            blocks = [region.blocks[0] for region in model.regions[index:] if region.blocks]
            old = places[blocks[0].operations[0]].info if blocks else None
        if old and old.parent:
            return old.weight / old.parent.weight
        if not arguments:
            return 1 / len(enode.regions)
        spec = self._eclasses.spec(enode)
        shape: Sequence[str] = spec.results[0].shape if spec and spec.results else ()
        return prod(map(int, shape)) if shape and all(map(str.isdigit, shape)) else _USUAL_TRIPS


def siblings(node: DagNode) -> Sequence[DagNode]:
    """Return the results of the node's operation, if that has several."""
    return node.children[0].results if node.is_result else ()
