"""Makes the nodes that a plan asks for."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice, permutations
from typing import NamedTuple

from eggcrate.backend.extraction import EClass, Option
from eggcrate.backend.passes.saturate.dag import OPERAND, DagNode, NewRegion, price
from eggcrate.backend.passes.saturate.eclasses import ENode
from eggcrate.backend.passes.saturate.options import POISON, Goal, Options, Site, Way, siblings
from eggcrate.backend.passes.saturate.poison import PoisonSources
from eggcrate.frontend.formats.registry import core_dialects

Plan = Mapping[Goal, Way]


class Refusal(Exception):
    """The plan needs what cannot be had at the root. Its text says why."""


class _Task(NamedTuple):
    goal: Goal
    allowance: Sequence[PoisonSources]
    # Once its subgoals are under way: how it is made, and its regions.
    way: Way | None = None
    regions: Sequence[NewRegion] = ()


class Building:
    """Serves roots of one block, in their order. A later one shares what an earlier one made."""

    def __init__(self, options: Options, plan: Plan, partners: Sequence[DagNode] = ()) -> None:
        """Partners are roots that are replaced together.

        What comes too late for one of them is made again before it. And each may take its part of
        something that depends on the operands of all.
        """
        self.made: list[DagNode] = []
        self.chosen: list[tuple[EClass, ENode]] = []
        self.reused: list[DagNode] = []
        self._options, self._plan, self._partners = options, plan, partners
        self._pooled = [sources for each in partners for sources in each.allowance]
        self._dag, self._eclasses = options.dag, options.dag.eclasses
        # The operands of what is copied, which the plan may lack.
        self._operands: dict[Goal, Way] = {}
        # For a class, what has been made of it at a site or in a new region.
        self._built: dict[tuple[EClass, object], DagNode] = {}

    def changes(self, root: DagNode) -> bool:
        goal = self._options.goal(root)
        way = self._plan.get(goal)
        return goal[:2] in self._built or bool(way and way.payload is not root)

    def build(self, root: DagNode) -> DagNode:
        self._root = root
        self._regions: dict[Site, NewRegion] = {}
        results: list[DagNode] = []
        pending = [_Task(self._options.goal(root), root.allowance)]
        while pending:
            goal, allowance, way, regions = pending.pop()
            key = goal.eclass, self._regions.get(goal.site) or goal.site
            if way and isinstance(way.payload, ENode):
                first = len(results) - len(way.subgoals)
                results[first:] = [self._make(goal, way.payload, results[first:], regions)]
                if not results[-1].is_private:
                    self._built[key] = results[-1]
            elif key in self._built:
                results.append(self._allowed(self._built[key].current, goal, allowance))
            elif isinstance((way := self._way(goal, not (pending or results))).payload, DagNode):
                results.append(self._allowed(way.payload.current, goal, allowance))
                self.reused.append(results[-1])
            else:
                if enode := way.payload:
                    self.chosen.append((goal.eclass, enode))
                    if enode.table or enode.is_result:
                        pending.append(_Task(goal, allowance, way, self._open(goal, enode)))
                    if self._pooled and self._takes_part(goal.eclass, enode):
                        allowance = self._pooled
                pending += (_Task(each, allowance) for each in reversed([*way.subgoals]))
        if not self._options.keeps_space(results[0], root):
            raise Refusal("it changes the memory space")
        return results[0]

    def _allowed(self, node: DagNode, goal: Goal, allowance: Sequence[PoisonSources]) -> DagNode:
        sources, size = self._dag.sources, len(self._plan)
        if not (goal.is_overwritten or sources.covers(allowance, node.sources, size)):
            raise Refusal(POISON)
        return node

    def _takes_part(self, eclass: EClass, enode: ENode) -> bool:
        """Tell whether it may pick a result or some elements, and leave the others' poison."""
        if enode.is_result or enode.name.partition(".")[0] not in core_dialects():
            return True
        if not (enode.table and enode.children):
            return False
        whole, part = map(self._eclasses.type_of, (enode.children[0], eclass))
        return bool(whole and part and whole.shape and whole.shape != part.shape)

    def _way(self, goal: Goal, is_top: bool) -> Way:
        options, root, way = self._options, self._root, self._plan.get(goal)
        way = way or self._operands.get(goal)
        if way is None:
            raise Refusal("an operand cannot be computed there")
        if isinstance(way.payload, DagNode):
            node = way.payload.current
            is_sibling = is_top and node is not root and node in siblings(root)
            if is_sibling or node.is_visible_at(options.place(goal.site, root)):
                return way
            enode = node.enode if self._pooled and node is not root else None
            if not enode or enode.regions or enode.name in self._dag.hazards.guarded:
                raise Refusal("an operand does not dominate it")
            way = options.making(enode, goal, root)
            operands = zip(way.subgoals, node.children, strict=True)
            self._operands |= {subgoal: Option(0, child) for subgoal, child in operands}
        made = way.payload
        if isinstance(made, ENode) and (objection := options.objection(made, goal, root)):
            raise Refusal(objection)
        if isinstance(made, ENode) and made.name in self._dag.hazards.trapping and self._is_split:
            raise Refusal("it may trap")
        return way

    @cached_property
    def _is_split(self) -> bool:
        """Tell whether an effect lies between the partners. It may be the guard of a later one."""
        first, last = (self._partners[n].anchor if self._partners else None for n in (0, -1))
        if not (first and last and first.block):
            return False
        between = (op for op in first.block.operations if first.id <= op.id < last.id)
        return any(operation not in self._dag.of for operation in between)

    def _open(self, goal: Goal, enode: ENode) -> list[NewRegion]:
        """Begin the regions of a new operation, and bind their arguments."""
        regions, place = [], self._options.place(goal.site, self._root)
        for index, term in enumerate(enode.regions):
            region = self._regions[self._options.inner(goal, enode, index, self._root)] = (
                NewRegion()
            )
            region.arguments = [DagNode(each, place, holder=region) for each in term.arguments]
            self._built.update(((each.eclass, region), each) for each in region.arguments)
            if not all(map(self._eclasses.type_of, term.arguments)):
                raise Refusal("the type of an argument is not known")
            regions.append(region)
        return regions

    def _make(
        self, goal: Goal, enode: ENode, children: Sequence[DagNode], regions: Sequence[NewRegion]
    ) -> DagNode:
        if enode.is_result:
            if enode.index >= len(children[0].results):
                raise Refusal("the operation has no such result")
            result = children[0].results[enode.index].current
            if result is self._root or not (result.is_new or (result.value and result.value.name)):
                raise Refusal("an operand does not dominate it")
            result.eclass = goal.eclass if result.eclass is None else result.eclass
            return result
        spec, site = self._eclasses.spec(enode), goal.site
        assert spec
        if len(children) in (2, 3) and not regions:
            children = self._ordered(goal.eclass, enode, children)
        yielded = iter(children[len(enode.children) :])
        for region, term in zip(regions, enode.regions, strict=True):
            region.yields = [*islice(yielded, len(term.yields))]
        place, anchor = self._options.place(site, self._root), site.anchor or self._root.anchor
        new = DagNode(goal.eclass, place, None, anchor, enode, children, price(enode, site.weight))
        new.is_new, new.weight, new.regions = True, site.weight, regions
        new.holder, new.overwrites = self._regions.get(site), self._options.overwrites(enode)
        original = self._dag.originals.get(enode)
        new.sources = self._dag.sources.make(
            [child.sources for child in children[: len(children) - new.overwrites]],
            self._dag.license(original.sources.own, self._root) if original else None,
            enode.name in self._dag.hazards.trapping,
        )
        others = (
            self._eclasses.type_of(c.eclass)
            for c in children
            if not c.is_private and not c.is_constant
        )
        is_fresh = all(each and each.text == "index" for each in others) and not regions
        is_tensor = [each.kind for each in spec.results] == ["tensor"]
        new.is_private = is_fresh and is_tensor and not enode.is_constant
        if spec.results[1:]:
            new.results = [self._result(new) for _ in spec.results]
        self.made += (new, *new.results)
        return new

    def _result(self, whole: DagNode) -> DagNode:
        """It gets its class when a goal asks for it."""
        result = DagNode(None, whole.place, None, whole.anchor, None, [whole], OPERAND)
        result.is_new, result.sources, result.holder = True, whole.sources, whole.holder
        return result

    def _ordered(self, eclass: EClass, enode: ENode, children: Sequence[DagNode]) -> list[DagNode]:
        """Where operands commute, keep their order, constants last."""
        if enode in self._dag.originals:
            return [*children]
        orders = permutations(range(len(children)))
        allowed = (order for order in orders if self._eclasses.allows_order(eclass, enode, order))
        ways = ([children[index] for index in order] for order in allowed)
        return min(ways, key=lambda way: [child.rank for child in way])
