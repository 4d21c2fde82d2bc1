"""Writes a plan into a tree."""

from collections import Counter

from eggcrate.backend.passes.sme.allocate.cfg import Run
from eggcrate.backend.passes.sme.allocate.plan import Action, Plan
from eggcrate.backend.passes.sme.allocate.spill_slots import allocate_slots
from eggcrate.backend.passes.sme.allocate.ssa import Joins, Names, fresh_like
from eggcrate.backend.passes.sme.allocate.steps import Held, Step
from eggcrate.backend.passes.sme.za import IN_USE, MASKS, mask_to_state
from eggcrate.frontend.ir.core import Operation, Region
from eggcrate.frontend.rewriter import Builder, Name, Node, Rewriter, walk


def emit(plan: Plan, tree: Rewriter) -> None:
    _Emitter(plan, tree)


def _state(node: Node, attribute: str, number: int) -> None:
    stated = node.origin.attributes.get(attribute) if node.origin else None
    node.attributes.pop(attribute, None)
    if stated is None or stated.kind != "integer" or stated.integer != number:
        node.attributes[attribute] = f"{number} : i32"


class _Emitter:
    def __init__(self, plan: Plan, tree: Rewriter) -> None:
        self._plan, self._tree, self._routine = plan, tree, plan.routine
        self._slots = allocate_slots(plan, tree)
        self._homes: dict[Name, Region] = {}
        self._on_edges: dict[Run, list[Node]] = {}
        joins = Joins(plan, tree)
        ends = {run: self._run(run, dict(names)) for run, names in joins.starts.items()}
        joins.close(ends, self._homes)
        for run, nodes in self._on_edges.items():
            assert run.inlet
            make = tree.split_edge if run.inlet.kind == "passed" else tree.terminator
            make(run.inlet.operation, run.inlet.index).before += nodes
        self._drop_unread()
        if (routine := self._routine.operation).parent:
            _state(tree.node(routine), IN_USE, mask_to_state(routine, *self._masks()))

    def _masks(self) -> tuple[int, int]:
        """Return the granules that operations of the new code name, and those that others write."""
        named = unnamed = 0
        for action in (each for each in self._plan.all_actions() if each.kind != "rename"):
            named |= MASKS[action.target.bits][action.tile]
        for step in self._routine.all_steps():
            if step.operation and self._tree.node(step.operation).replacement is not None:
                continue
            layout = self._plan.layouts[step]
            if held := self._routine.accessed(step):
                named |= MASKS[held.variable.bits][layout[held.variable]]
            elif not (step.source or (step.reads and not step.operation)):
                for held in step.writes:
                    unnamed |= MASKS[held.variable.bits][layout[held.variable]]
        return named, unnamed

    def _run(self, run: Run, names: Names) -> Names:
        steps = self._routine.steps[run]
        for step, actions in zip((*steps, None), self._plan.actions[run], strict=True):
            copy = step.operation if step and isinstance(step.source, Held) else None
            if step and copy:
                self._own_copy(self._tree.node(copy), step, actions, names, run)
                continue
            self._act(actions, names, run, step.anchor if step else None)
            if step and not step.source:
                self._step(step, names, run)
        return names

    def _own_copy(
        self, node: Node, step: Step, actions: list[Action], names: Names, run: Run
    ) -> None:
        """A copy of the program's own stays, if it can be the last of the moves."""
        *others, last = actions
        if last.kind in ("move", "rename") and last.target is step.writes[0].variable:
            node.use(self._tree.name(last.held.value), names[last.held.variable])
            self._act(others, names, run, step.anchor)
            self._step(step, names, run)
        else:
            self._act(actions, names, run, step.anchor)
            node.replacement = []

    def _step(self, step: Step, names: Names, run: Run) -> None:
        tree = self._tree
        if step.operation:
            renamed = {tree.name(held.value): names[held.variable] for held in step.reads}
            root = tree.node(step.operation)
            is_whole = step.operation not in self._routine.knowledge.holders_of_work
            for node in walk(root) if is_whole else [root]:
                for operands in (*node.fields, *node.passed):
                    operands[:] = [renamed.get(name, name) for name in operands]
            if accessed := self._routine.accessed(step):
                _state(root, "tile_id", self._plan.layouts[step][accessed.variable])
        if step.operation or not step.reads:
            for held in step.writes:
                names[held.variable] = tree.name(held.value)
                self._homes[tree.name(held.value)] = run.block.region

    def _act(self, actions: list[Action], names: Names, run: Run, anchor: Operation | None) -> None:
        nodes, old = list[Node](), dict(names) if actions else names
        code = Builder(self._tree, nodes)
        for action in actions:
            held, tile = action.held, f"{{tile_id = {action.tile} : i32}}"
            assert held.value.type
            of, slot = held.value.type.text, self._slots.get(held.variable)
            if action.kind == "rename":
                names[action.target] = old[held.variable]
                continue
            if action.kind == "store":
                assert slot
                stored = f"{old[held.variable]}, {slot.place}"
                code.emit(f"arm_sme.tile_store {stored} {tile} : {slot.type}, {of}")
                continue
            name = names[action.target] = fresh_like(self._tree, held.value)
            self._homes[name] = run.block.region
            if action.kind == "move":
                code.emit(f"arm_sme.copy_tile {old[held.variable]} {tile} : {of}", name)
            elif action.kind == "load":
                assert slot
                code.emit(f"arm_sme.tile_load {slot.place} {tile} : {slot.type}, {of}", name)
            else:
                nodes += self._recomputed(action, name)
        if anchor := anchor or run.end:
            self._tree.node(anchor).before += nodes
        elif nodes:
            self._on_edges.setdefault(run, []).extend(nodes)

    def _recomputed(self, action: Action, result: Name) -> list[Node]:
        assert action.held.recipe
        tree, nodes = self._tree, list[Node]()
        for operation in action.held.recipe.operations:
            node = tree.clone(original := tree.node(operation))[0][original]
            for operands in node.fields if nodes else ():
                (base,) = nodes[-1].results
                operands[:] = [base if _is_like(name, base) else name for name in operands]
            node.results = [fresh_like(tree, operation.results[0])]
            _state(node, "tile_id", action.tile)
            nodes.append(node)
        nodes[-1].results = [result]
        return nodes

    def _drop_unread(self) -> None:
        """A value that is computed again for each of its uses need not be computed first."""
        recomputed = {
            operation
            for action in self._plan.all_actions()
            if action.kind == "recompute" and action.held.recipe
            for operation in action.held.recipe.operations
        }
        if not recomputed:
            return
        root = self._tree.node(self._routine.operation)
        uses = Counter(name for node in walk(root) for name in node.operands)
        steps = reversed(self._routine.all_steps())
        for operation in (step.operation for step in steps if step.operation in recomputed):
            assert operation
            node = self._tree.node(operation)
            if not uses[node.results[0]]:
                node.replacement = []
                uses.subtract(node.operands)


def _is_like(name: Name, other: Name) -> bool:
    return bool(name.type and other.type and name.type.text == other.type.text)
