"""Asks the solver for replacements that only pay together, block by block."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from eggcrate.backend.extraction import BUDGET, Option, solve
from eggcrate.backend.passes.saturate.building import Plan
from eggcrate.backend.passes.saturate.dag import DagNode, position
from eggcrate.backend.passes.saturate.dominance import BlockInfo, Place
from eggcrate.backend.passes.saturate.eclasses import ENode
from eggcrate.backend.passes.saturate.options import Goal, Guard, Options, Way

# The solver gets so many options of a block, and some more for each of its nodes.
_OPTIONS, _OPTIONS_PER_NODE = 1_000, 10


def joint_plans(options: Options) -> Iterator[tuple[Plan, list[DagNode]]]:
    """Yield plans, each with the nodes that it would replace, in their order.

    The solver knows nothing of order or poison within a block, so a plan may yet be refused.
    """
    blocks: defaultdict[BlockInfo, list[DagNode]] = defaultdict(list)
    for node in (*options.dag.movable, *options.dag.new):
        if node.uses and node.anchor and not node.holder and not node.results:
            blocks[node.place.info].append(node)
    for nodes in blocks.values():
        if sum(map(options.has_choice, nodes)) > 1:
            yield from _Block(options, sorted(nodes, key=position)).plans()


class _Block:
    def __init__(self, options: Options, nodes: Sequence[DagNode]) -> None:
        self._options, self._dag = options, options.dag
        tuples = dict.fromkeys(node.children[0] for node in nodes if node.is_result)
        # A class that is there twice, or that is private, stays as it is.
        counts = Counter(node.eclass for node in nodes)
        own = (
            node for node in (*nodes, *tuples) if counts[node.eclass] < 2 and not node.is_private
        )
        self._nodes = {options.goal(node): node for node in own}
        self._end = Place(position(nodes[-1]) + 1, nodes[-1].place.info)
        self._left = _OPTIONS + _OPTIONS_PER_NODE * len(nodes)
        # For each goal, a node of the block in whose place it may be made.
        self._served: dict[Goal, DagNode] = {}
        # A goal that is no node, and two nodes that could use it.
        self._meetings: list[tuple[Goal, DagNode, DagNode]] = []

    def plans(self) -> Iterator[tuple[Plan, list[DagNode]]]:
        inside = Counter(child.current for node in self._nodes.values() for child in node.children)
        roots = [goal for goal, node in self._nodes.items() if node.uses > inside[node]]
        ways, pending = dict[Goal, list[Way]](), [*self._nodes]
        for goal in pending:
            if goal not in ways:
                ways[goal] = self._ways(goal)
                pending += (each for way in ways[goal] for each in way.subgoals)
        # What is safe without any guard also serves where less is asked, and so may be shared.
        for goal in (each for each in ways if Goal(each.eclass, each.site) not in self._nodes):
            if goal != (strict := goal._replace(guard=Guard.SPECULATION)) and strict in ways:
                ways[goal].append(Option(0, None, [strict]))
        if self._may_share(ways):
            budget = BUDGET
        elif self._may_drop(ways, roots):
            budget = BUDGET._replace(options=0, searches=1)
        else:
            return
        try:
            plan = solve(roots, ways.__getitem__, dict.fromkeys(self._nodes, 0), budget)
        except ValueError:  # An operand cannot be named, or is equal to what is made of it.
            return
        for group in self._groups(plan):
            yield plan, group

    def _may_share(self, ways: Mapping[Goal, Sequence[Way]]) -> bool:
        """Tell whether two nodes could share new work. The plan of a cone has seen to its own."""
        spans = _spans([*self._nodes.values()]) if self._meetings else {}
        for goal, one, other in self._meetings:
            is_nested = spans[one].start in spans[other] or spans[other].start in spans[one]
            costs = (way.payload.cost for way in ways[goal] if isinstance(way.payload, ENode))
            if not is_nested and any(costs):
                return True
        return False

    def _may_drop(self, ways: Mapping[Goal, Sequence[Way]], roots: Sequence[Goal]) -> bool:
        """Tell whether all the users of a shared node could do without it."""
        needed = set(roots)
        for goal in self._nodes:
            first, *others = ways[goal]
            needed |= set(first.subgoals).intersection(*(way.subgoals for way in others))
        return any(n.uses > 1 and n.stated_cost and g not in needed for g, n in self._nodes.items())

    def _ways(self, goal: Goal) -> list[Way]:
        options, node = self._options, self._nodes.get(goal)
        root = node or self._served[goal]
        if goal.eclass in goal.site.bound:
            return [Option(0, None)]
        if node:
            ways = [options.kept(node, goal)]
        elif goal.site.depth:
            ways = []
        elif (plain := Goal(goal.eclass, goal.site)) in self._nodes:
            return [Option(0, None, [plain])]
        else:
            place = options.place(goal.site, root) if goal.site.anchor else self._end
            there = [*self._dag.visible(goal.eclass, place)]
            if free := next((each for each in there if each.uses or not each.cost), None):
                return [Option(0, free)]
            ways = [options.kept(each, goal) for each in there[:1]]
        if self._left > 0:
            ways += options.made(goal, root, [node.enode] if node else ())
            self._left -= len(ways) - bool(node)
        if node:
            ways[0] = ways[0]._replace(subgoals=[g for g in ways[0].subgoals if g in self._nodes])
        for way in ways:
            for subgoal in way.subgoals:
                first = self._served.setdefault(subgoal, root)
                if first is not root and subgoal not in self._nodes:
                    self._meetings.append((subgoal, first, root))
        return ways

    def _groups(self, plan: Plan) -> Iterator[list[DagNode]]:
        """Changes belong together if they share something new, or give up something old."""
        changed = [g for g, n in self._nodes.items() if g in plan and plan[g].payload is not n]
        links: defaultdict[Goal, list[Goal]] = defaultdict(list)
        pending, seen = [*changed], set(changed)
        for goal in pending:
            old = self._nodes.get(goal)
            new = [g for g in plan[goal].subgoals if g not in self._nodes] if goal in plan else []
            lost = self._options.kept(old, goal).subgoals if old else ()
            for each in (*new, *(g for g in lost if g in self._nodes and g not in plan)):
                if each in self._nodes or not isinstance(plan[each].payload, DagNode):
                    links[goal].append(each)
                    links[each].append(goal)
                    pending += [each] * (each not in seen)
                    seen.add(each)
        seen.clear()
        for first in (goal for goal in changed if goal not in seen):
            group = [first]
            seen.add(first)
            for goal in group:
                group += (fresh := [g for g in dict.fromkeys(links[goal]) if g not in seen])
                seen.update(fresh)
            yield self._roots(plan, group)

    def _roots(self, plan: Plan, group: Sequence[Goal]) -> list[DagNode]:
        """Add what the new nodes use, and comes after the first of them: it has to be copied."""
        found = dict.fromkeys(goal for goal in group if goal in plan and goal in self._nodes)
        start = min(position(self._nodes[goal]) for goal in found)
        pending = [each for goal in group if goal in plan for each in plan[goal].subgoals]
        for goal in pending:
            if goal in self._nodes and goal not in found and position(self._nodes[goal]) > start:
                found[goal] = None
                pending += plan[goal].subgoals
        nodes = [self._nodes[goal] for goal in found]
        results = [result for node in nodes for result in node.results]
        return sorted({*(node for node in nodes if not node.results), *results}, key=_rank)


def _spans(nodes: Sequence[DagNode]) -> dict[DagNode, range]:
    """Number the trees of single uses in preorder, and give each node the numbers of its own."""
    below = {n: [c.current for c in n.children if c.current.uses == 1] for n in nodes}
    held = {child for children in below.values() for child in children}
    pending = [(node, -1) for node in nodes if node not in held]
    spans, count = {}, 0
    while pending:
        node, start = pending.pop()
        if start >= 0:
            spans[node] = range(start, count)
        else:
            pending += [(node, count), *((child, -1) for child in below.get(node, ()))]
            count += 1
    return spans


def _rank(node: DagNode) -> tuple[int, int]:
    return position(node), node.value.id if node.value else -1
