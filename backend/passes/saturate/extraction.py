"""Finds a cheap program among those that an e-graph holds.

It starts from the program as it is, and replaces one value at a time. A replacement is built in
the place of the old operation from what dominates it, so nothing leaves its guard. It is kept
only if the whole gets cheaper, with each shared operation counted once.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush
from itertools import permutations

from eggcrate.backend.passes.saturate.dag import Instance, Instances, price
from eggcrate.backend.passes.saturate.eclasses import Choices, EClass, Node
from eggcrate.backend.passes.saturate.poison import may_cover
from eggcrate.frontend.ir.core import Value

_SMALL_CONE = 4
# What computes a class: an instance that is there, or a new one of a node.
_Plan = dict[EClass, Instance | Node]
# Its own cost, what it is, and the classes that it needs.
_Option = tuple[int, Instance | Node, Collection[EClass]]


class Extraction:
    def __init__(
        self,
        instances: Instances,
        choices: Choices,
        trapping: Collection[str],
        space_of: Callable[[Value], str | None],
    ) -> None:
        self._instances, self._choices = instances, choices
        self._trapping, self._space_of = trapping, space_of

    def run(self) -> None:
        """Plan whole cones first. That prices a shared part twice, so small cones follow."""
        movable = self._instances.movable
        planned: set[Instance] = set()
        for root in reversed(movable):
            if root.uses and root not in planned:
                cone = self._instances.cone(root, len(movable) * 2)
                planned.update(cone)
                self._improve(cone, cone)
        for root in movable:
            if root.uses and self._has_choice(root):
                self._improve(self._instances.cone(root, _SMALL_CONE), [root])

    def _has_choice(self, instance: Instance) -> bool:
        if len(self._choices.nodes.get(instance.eclass, ())) > (instance.node is not None):
            return True
        return any(self._instances.visible(instance.eclass, instance.place))

    def _improve(self, cone: Sequence[Instance], roots: Sequence[Instance]) -> None:
        if not any(map(self._has_choice, roots)):
            return
        plan = self._plan(cone)
        for root in roots:
            if root.uses and not root.is_new and plan.get(root.eclass, root) is not root:
                made: list[Instance] = []
                new = self._build(root, plan, made)
                if new and self._instances.replace_if_cheaper(root, new):
                    for instance in made:
                        self._instances.offer(instance)

    def _may_serve(self, instance: Instance, root: Instance) -> bool:
        """The root must not come to depend on more than it did, nor change its memory space."""
        if not may_cover(root.allowance, instance.sources):
            return False
        return instance.eclass != root.eclass or self._keeps_space(instance, root)

    def _keeps_space(self, new: Instance, root: Instance) -> bool:
        if not (new.value and root.value and root.value.type and root.value.type.kind == "tensor"):
            return True
        return self._space_of(root.value) in (None, self._space_of(new.value))

    def _options(
        self, eclass: EClass, cone: Mapping[Instance, None], may_add: bool
    ) -> Iterator[_Option]:
        root = next(iter(cone))
        there = [i for i in self._instances.visible(eclass, root.place) if self._may_serve(i, root)]
        if free := next((i for i in there if i not in cone and (i.uses or not i.cost)), None):
            yield 0, free, ()
            return
        there += [root] * (eclass == root.eclass)
        for instance in there:
            read = instance.node.children if instance.node else ()
            yield instance.cost, instance, set(read[: len(read) - instance.overwrites])
        nodes = self._choices.nodes.get(eclass, ()) if may_add else ()
        if nodes and nodes[0].is_constant and not nodes[0].cost and self._choices.sketch(nodes[0]):
            nodes = nodes[:1]
        present = [instance.node for instance in there]
        for node in (each for each in nodes if each not in present):
            if node.table is None:
                yield 1, node, node.children
            elif self._may_make(node, root):  # Of equal ones, what is there is better.
                yield price(node.cost, root.place) + 1, node, set(node.children)

    def _may_make(self, node: Node, root: Instance) -> bool:
        if root.anchor is None or (node.name in self._trapping and not root.sources.may_trap):
            return False
        return self._choices.sketch(node) is not None and not self._choices.is_too_new(node)

    def _plan(self, cone: Sequence[Instance]) -> _Plan:
        """Find the cheapest tree for each class near the cone, by Knuth's search."""
        members, budget = dict.fromkeys(cone), 100 + 20 * len(cone) ** 2
        costs: list[int] = []
        missing: list[int] = []
        options: list[tuple[EClass, Instance | Node]] = []
        users: dict[EClass, list[int]] = defaultdict(list, {cone[0].eclass: []})
        frontier = deque(users)
        while frontier and len(options) < 2 * budget:
            eclass = frontier.popleft()
            for cost, option, needed in self._options(eclass, members, len(options) < budget):
                for child in needed:
                    if child not in users:
                        frontier.append(child)
                    users[child].append(len(options))
                costs.append(cost)
                missing.append(len(needed))
                options.append((eclass, option))
        queue = [(cost, index) for index, cost in enumerate(costs) if not missing[index]]
        heapify(queue)
        plan: _Plan = {}
        while queue:
            cost, index = heappop(queue)
            eclass, option = options[index]
            if eclass not in plan:
                plan[eclass] = option
                for user in users[eclass]:
                    costs[user] += cost
                    missing[user] -= 1
                    if not missing[user] and options[user][0] not in plan:
                        heappush(queue, (costs[user], user))
        return plan

    def _build(self, root: Instance, plan: _Plan, made: list[Instance]) -> Instance | None:
        """Return what the plan has for the root, unless it needs what cannot be had there."""
        built: dict[EClass, Instance] = {}
        results: list[Instance] = []
        pending = [(root.eclass, False)]
        while pending:
            eclass, has_children = pending.pop()
            option = built.get(eclass) or plan[eclass]
            if isinstance(option, Instance):
                option = option.current
                if eclass not in built and not self._can_reuse(option, root):
                    return None
                results.append(option)
            elif not has_children:
                pending += [(eclass, True), *((child, False) for child in option.children[::-1])]
            elif option.table:
                if not self._may_make(option, root):
                    return None
                first = len(results) - len(option.children)
                results[first:] = [self._instantiate(eclass, option, results[first:], root)]
                made.append(results[-1])
                if not results[-1].is_private:
                    built[eclass] = results[-1]
        return results[0] if self._keeps_space(results[0], root) else None

    def _can_reuse(self, instance: Instance, root: Instance) -> bool:
        return (
            instance.is_visible_at(root.place)
            and self._may_serve(instance, root)
            and self._instances.sources.covers(root.allowance, instance.sources)
        )

    def _instantiate(
        self, eclass: EClass, node: Node, children: Sequence[Instance], root: Instance
    ) -> Instance:
        sketch = self._choices.sketch(node)
        assert sketch
        if len(children) in (2, 3):  # Where operands commute, keep their order, constants last.
            orders = permutations(range(len(children)))
            allowed = (o for o in orders if self._choices.allows_order(eclass, node, o))
            ways = ([children[index] for index in order] for order in allowed)
            children = min(ways, key=lambda way: [child.rank for child in way])
        new = Instance(eclass, root.place, None, root.anchor, node, children, is_new=True)
        new.cost = price(node.cost, root.place)
        parts = [child.sources for child in children]
        new.sources = self._instances.sources.make(parts, may_trap=node.name in self._trapping)
        is_fresh = all(c.is_private or c.is_constant for c in children)
        new.is_private = is_fresh and sketch.results[0].kind == "tensor" and not node.is_constant
        return new
