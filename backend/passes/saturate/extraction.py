"""Finds a cheap program among those that an e-graph holds.

It starts from the program as it is. A replacement is planned from what dominates the old operation,
and is kept only if the whole gets cheaper, with each shared operation counted once. Single values
come first, and then the solver looks for replacements that only pay together.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

from eggcrate.backend.extraction import Option, extract
from eggcrate.backend.passes.saturate.building import Building, Plan, Refusal
from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.dag import Dag, DagNode
from eggcrate.backend.passes.saturate.eclasses import ENode
from eggcrate.backend.passes.saturate.joint import joint_plans
from eggcrate.backend.passes.saturate.options import POISON, Goal, Options, Way, siblings
from eggcrate.frontend.ir.core import Value

_SMALL_CONE = 4
# A plan may look at so many more options in new regions.
_BODIES = 20_000


class Extraction:
    def __init__(self, dag: Dag, space_of: Callable[[Value], str | None]) -> None:
        self._dag, self._options = dag, Options(dag, space_of)
        self._changes: list[Change] = []

    def run(self) -> list[Change]:
        """Plan whole cones first. That prices a shared part twice, so small cones follow."""
        dag, has_choice = self._dag, self._options.has_choice
        planned: set[DagNode] = set()
        for root in reversed(dag.movable):
            if root.uses and root not in planned:
                cone = dag.cone([root], len(dag.of))
                near = [node for node in cone if node.place.info is root.place.info and node.value]
                planned.update(near)
                if any(map(has_choice, near)):
                    plan = self._plan(cone, 1)
                    for node in near:
                        self._try(plan, [node])
        for root in dag.movable:
            if root.uses and has_choice(root):
                self._try(self._plan(dag.cone([root], _SMALL_CONE), 1), [root])
                if root.uses and len(live := [each for each in siblings(root) if each.uses]) > 1:
                    self._try(self._plan(dag.cone(live, len(dag.of)), len(live)), live)
        for plan, roots in joint_plans(self._options):
            self._try(plan, roots, is_joint=True)
        return self._changes

    def attempt(self, value: Value, enode: ENode) -> tuple[float, float] | str:
        """Force an e-node on a value. Return the costs of what goes and what comes, or why not."""
        root = self._dag.of.get(value)
        if root is None or not root.uses:
            return "the value is not used"
        goal = self._options.goal(root)
        if objection := self._options.objection(enode, goal, root):
            return objection
        way = self._options.making(enode, goal, root)
        cone = self._dag.cone([root], len(self._dag.of))
        plan = self._plan(cone, 1, way)
        if goal not in plan:
            return self._obstacle(way, cone)
        try:
            self._dag.replace(root, Building(self._options, plan).build(root))
        except Refusal as refusal:
            return str(refusal)
        gone, come = self._dag.difference()
        self._dag.roll_back()
        return _stated_cost(gone), _stated_cost(come)

    def _obstacle(self, way: Way, cone: Sequence[DagNode]) -> str:
        """Follow what cannot be had down to its cause."""
        options, root, seen = self._options, cone[0], set()
        while True:
            plans = ((g, self._plan(cone, 1, Option(0, None, [g]))) for g in way.subgoals)
            goal = next((g for g, plan in plans if options.goal(root) not in plan), None)
            if goal is None or goal in seen:
                return "an operand does not dominate it"
            seen.add(goal)
            if any(self._dag.visible(goal.eclass, root.place)):
                is_equal = goal.eclass == root.eclass
                return "it changes the memory space" if is_equal else POISON
            for enode in self._dag.eclasses.enodes.get(goal.eclass, ())[:1]:
                if objection := options.objection(enode, goal, root):
                    return objection
                way = options.making(enode, goal, root)

    def _try(self, plan: Plan, roots: Sequence[DagNode], is_joint: bool = False) -> None:
        """Replace the roots as the plan says, if that pays."""
        dag, before = self._dag, self._dag.total
        building = Building(self._options, plan, roots if is_joint else ())
        try:
            for root in roots:
                is_open = root.uses and building.changes(root)
                if is_open and (new := building.build(root)) is not root:
                    dag.replace(root, new)
        except Refusal:
            dag.roll_back()
        made = (enode for _, enode in building.chosen if enode not in dag.originals)
        if dag.total >= before or any(map(dag.eclasses.is_dropped, made)):
            dag.roll_back()
            return
        gone, come = dag.difference()
        dag.commit()
        for node in building.made:
            dag.offer(node)
        owners = (node.value.owner if node.value else node.anchor for node in gone)
        self._changes.append(
            Change(
                "rewritten" if building.chosen else "merged",
                [*dict.fromkeys(filter(None, owners))],
                _stated_cost(gone),
                _stated_cost(come),
                building.chosen,
                [node.value for node in building.reused if node.value],
            )
        )

    def _plan(self, cone: Sequence[DagNode], count: int, forced: Way | None = None) -> Plan:
        """Find the cheapest tree for each class near the cone, whose first nodes are its roots."""
        members, budget, seen = dict.fromkeys(cone), 100 + 20 * len(cone) ** 2, 0
        goals = [*map(self._options.goal, cone[:count])]

        def options(goal: Goal | None) -> list[tuple[float, Way, Sequence[Goal]]]:
            nonlocal seen
            if goal is None:
                found: Sequence[Way] = [Option(0, None, goals)]
            elif forced and goal == goals[0]:
                found = [forced]
            else:
                is_open = seen < budget or bool(goal.site.depth)
                is_wanted = seen < 2 * budget + _BODIES * bool(goal.site.depth)
                found = [*self._ways(goal, members, is_open)] if is_wanted else []
            seen += len(found)
            return [(way.cost, way, [*dict.fromkeys(way.subgoals)]) for way in found]

        return {goal: way for goal, way in extract(None, options).items() if goal}

    def _ways(self, goal: Goal, cone: Mapping[DagNode, None], may_add: bool) -> Iterator[Way]:
        options, root, there = self._options, next(iter(cone)), list[DagNode]()
        if goal.eclass in goal.site.bound:
            yield Option(0, None)
            return
        if not goal.site.depth:
            there += self._dag.visible(goal.eclass, options.place(goal.site, root))
            there = [n for n in there if goal.is_overwritten or options.may_serve(n, root)]
            if free := next((i for i in there if i not in cone and (i.uses or not i.cost)), None):
                yield Option(0, free)
                return
        if goal[1:] == options.goal(root)[1:]:
            own = (*siblings(root), root.children[0]) if root.is_result else (root,)
            there += (node for node in own if node.eclass == goal.eclass and not node.replacement)
        for node in there:
            is_free = node.is_result and node.uses and node not in cone
            yield Option(0, node) if is_free else options.kept(node, goal)
        if may_add:
            yield from options.made(goal, root, [node.enode for node in there])


def _stated_cost(nodes: Sequence[DagNode]) -> float:
    return sum(node.stated_cost for node in nodes)
