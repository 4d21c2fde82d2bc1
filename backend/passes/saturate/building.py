"""Makes the nodes that a plan asks for."""

from collections.abc import Mapping, Sequence
from itertools import islice, permutations

from eggcrate.backend.extraction import EClass
from eggcrate.backend.passes.saturate.dag import OPERAND, DagNode, NewRegion, price
from eggcrate.backend.passes.saturate.eclasses import ENode
from eggcrate.backend.passes.saturate.options import Goal, Options, Site, Way, siblings

Plan = Mapping[Goal, Way]


class Refusal(Exception):
    """The plan needs what cannot be had at the root. Its text says why."""


class Building:
    """Serves roots of one block, in their order. A later one shares what an earlier one made."""

    def __init__(self, options: Options, plan: Plan, may_copy: bool = False) -> None:
        """With `may_copy`, an operation that comes too late for a root is made again before it."""
        self.made: list[DagNode] = []
        self.chosen: list[tuple[EClass, ENode]] = []
        self.reused: list[DagNode] = []
        self._options, self._plan, self._may_copy = options, plan, may_copy
        self._dag, self._eclasses = options.dag, options.dag.eclasses
        # What has been made outside new regions.
        self._built: dict[tuple[EClass, object], DagNode] = {}

    def changes(self, root: DagNode) -> bool:
        goal = self._options.goal(root)
        way = self._plan.get(goal)
        return goal[:2] in self._built or bool(way and way.payload is not root)

    def build(self, root: DagNode) -> DagNode:
        self._root = root
        self._regions: dict[Site, NewRegion] = {}
        results: list[DagNode] = []
        pending: list[tuple[Goal, Way | None, Sequence[NewRegion]]] = []
        pending.append((self._options.goal(root), None, ()))
        while pending:
            goal, way, regions = pending.pop()
            key = goal.eclass, self._regions.get(goal.site) or goal.site
            if way and isinstance(way.payload, ENode):
                first = len(results) - len(way.subgoals)
                results[first:] = [self._make(goal, way.payload, results[first:], regions)]
                if not results[-1].is_private:
                    self._built[key] = results[-1]
            elif key in self._built:
                results.append(self._built[key].current)
            elif isinstance((way := self._way(goal, not (pending or results))).payload, DagNode):
                results.append(way.payload.current)
                self.reused.append(results[-1])
            else:
                if enode := way.payload:
                    self.chosen.append((goal.eclass, enode))
                    if enode.table or enode.is_result:
                        pending.append((goal, way, self._open(goal, enode)))
                pending += ((each, None, ()) for each in reversed([*way.subgoals]))
        if not self._options.keeps_space(results[0], root):
            raise Refusal("it changes the memory space")
        return results[0]

    def _way(self, goal: Goal, is_top: bool) -> Way:
        options, root, way = self._options, self._root, self._plan.get(goal)
        if way is None:
            raise Refusal("an operand cannot be computed there")
        if isinstance(way.payload, DagNode):
            node = way.payload.current
            is_sibling = is_top and node is not root and node in siblings(root)
            if is_sibling or node.is_visible_at(options.place(goal.site, root)):
                covers = self._dag.sources.covers(root.allowance, node.sources, len(self._plan))
                if not (covers and options.may_serve(node, root)):
                    raise Refusal("it depends on a value that may be poison")
                return way
            enode = node.enode if self._may_copy and node is not root else None
            if not enode or enode.regions or enode.name in self._dag.hazards.guarded:
                raise Refusal("an operand does not dominate it")
            way = options.making(enode, goal, root)
        if way.payload and (objection := options.objection(way.payload, goal, root)):
            raise Refusal(objection)
        return way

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
        new.holder = self._regions.get(site)
        original = self._dag.originals.get(enode)
        new.sources = self._dag.sources.make(
            [child.sources for child in children],
            original.sources.own if original else None,
            enode.name in self._dag.hazards.trapping,
        )
        is_fresh = all(c.is_private or c.is_constant for c in children) and not regions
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
