"""Finds a cheap program among those that an e-graph holds.

It starts from the program as it is, and replaces one value at a time. A replacement is built in
the place of the old operation from what dominates it, so nothing leaves its guard. It is kept
only if the whole gets cheaper, with each shared operation counted once.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import permutations

from eggcrate.backend.extraction import EClass, extract
from eggcrate.backend.passes.saturate.dag import Dag, DagNode, price
from eggcrate.backend.passes.saturate.eclasses import EClasses, ENode
from eggcrate.backend.passes.saturate.poison import may_cover
from eggcrate.frontend.ir.core import Value

_SMALL_CONE = 4
# What computes a class: a node that is there, or a new one of an e-node.
_Plan = dict[EClass, DagNode | ENode]
# Its own cost, what it is, and the classes that it needs.
_Option = tuple[int, DagNode | ENode, Collection[EClass]]


class Extraction:
    def __init__(
        self,
        dag: Dag,
        eclasses: EClasses,
        trapping: Collection[str],
        space_of: Callable[[Value], str | None],
    ) -> None:
        self._dag, self._eclasses = dag, eclasses
        self._trapping, self._space_of = trapping, space_of

    def run(self) -> None:
        """Plan whole cones first. That prices a shared part twice, so small cones follow."""
        movable = self._dag.movable
        planned: set[DagNode] = set()
        for root in reversed(movable):
            if root.uses and root not in planned:
                cone = self._dag.cone(root, len(movable) * 2)
                planned.update(cone)
                self._improve(cone, cone)
        for root in movable:
            if root.uses and self._has_choice(root):
                self._improve(self._dag.cone(root, _SMALL_CONE), [root])

    def _has_choice(self, node: DagNode) -> bool:
        if len(self._eclasses.enodes.get(node.eclass, ())) > (node.enode is not None):
            return True
        return any(self._dag.visible(node.eclass, node.place))

    def _improve(self, cone: Sequence[DagNode], roots: Sequence[DagNode]) -> None:
        if not any(map(self._has_choice, roots)):
            return
        plan = self._plan(cone)
        for root in roots:
            if root.uses and not root.is_new and plan.get(root.eclass, root) is not root:
                made: list[DagNode] = []
                new = self._build(root, plan, made)
                if new and self._dag.replace_if_cheaper(root, new):
                    for node in made:
                        self._dag.offer(node)

    def _may_serve(self, node: DagNode, root: DagNode) -> bool:
        """The root must not come to depend on more than it did, nor change its memory space."""
        if not may_cover(root.allowance, node.sources):
            return False
        return node.eclass != root.eclass or self._keeps_space(node, root)

    def _keeps_space(self, new: DagNode, root: DagNode) -> bool:
        if not (new.value and root.value and root.value.type and root.value.type.kind == "tensor"):
            return True
        return self._space_of(root.value) in (None, self._space_of(new.value))

    def _options(
        self, eclass: EClass, cone: Mapping[DagNode, None], may_add: bool
    ) -> Iterator[_Option]:
        root = next(iter(cone))
        there = [i for i in self._dag.visible(eclass, root.place) if self._may_serve(i, root)]
        if free := next((i for i in there if i not in cone and (i.uses or not i.cost)), None):
            yield 0, free, ()
            return
        there += [root] * (eclass == root.eclass)
        for node in there:
            read = node.enode.children if node.enode else ()
            yield node.cost, node, set(read[: len(read) - node.overwrites])
        enodes = self._eclasses.enodes.get(eclass, ()) if may_add else ()
        first = enodes[0] if enodes else None
        if first and first.is_constant and not first.cost and self._eclasses.spec(first):
            enodes = enodes[:1]
        present = [node.enode for node in there]
        for enode in (each for each in enodes if each not in present):
            if enode.table is None:
                yield 1, enode, enode.children
            elif self._may_make(enode, root):  # Of equal ones, what is there is better.
                yield price(enode.cost, root.place) + 1, enode, set(enode.children)

    def _may_make(self, enode: ENode, root: DagNode) -> bool:
        if root.anchor is None or (enode.name in self._trapping and not root.sources.may_trap):
            return False
        return self._eclasses.spec(enode) is not None and not self._eclasses.is_too_new(enode)

    def _plan(self, cone: Sequence[DagNode]) -> _Plan:
        """Find the cheapest tree for each class near the cone."""
        members, budget, seen = dict.fromkeys(cone), 100 + 20 * len(cone) ** 2, 0

        def options(eclass: EClass) -> list[_Option]:
            nonlocal seen
            found = [*self._options(eclass, members, seen < budget)] if seen < 2 * budget else []
            seen += len(found)
            return found

        return extract(cone[0].eclass, options)

    def _build(self, root: DagNode, plan: _Plan, made: list[DagNode]) -> DagNode | None:
        """Return what the plan has for the root, unless it needs what cannot be had there."""
        built: dict[EClass, DagNode] = {}
        results: list[DagNode] = []
        pending = [(root.eclass, False)]
        while pending:
            eclass, has_children = pending.pop()
            option = built.get(eclass) or plan[eclass]
            if isinstance(option, DagNode):
                option = option.current
                if eclass not in built and not self._can_reuse(option, root, len(plan)):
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

    def _can_reuse(self, node: DagNode, root: DagNode, size: int) -> bool:
        return (
            node.is_visible_at(root.place)
            and self._may_serve(node, root)
            and self._dag.sources.covers(root.allowance, node.sources, size)
        )

    def _instantiate(
        self, eclass: EClass, enode: ENode, children: Sequence[DagNode], root: DagNode
    ) -> DagNode:
        spec = self._eclasses.spec(enode)
        assert spec
        if len(children) in (2, 3):  # Where operands commute, keep their order, constants last.
            orders = permutations(range(len(children)))
            allowed = (o for o in orders if self._eclasses.allows_order(eclass, enode, o))
            ways = ([children[index] for index in order] for order in allowed)
            children = min(ways, key=lambda way: [child.rank for child in way])
        new = DagNode(eclass, root.place, None, root.anchor, enode, children, is_new=True)
        new.cost = price(enode.cost, root.place)
        parts = [child.sources for child in children]
        new.sources = self._dag.sources.make(parts, may_trap=enode.name in self._trapping)
        is_fresh = all(c.is_private or c.is_constant for c in children)
        new.is_private = is_fresh and spec.results[0].kind == "tensor" and not enode.is_constant
        return new
