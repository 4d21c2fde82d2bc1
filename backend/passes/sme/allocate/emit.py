"""Emits a plan: the tile ids, and the stores, reloads, moves and rematerializations."""

from collections import Counter

from eggcrate.backend.passes.sme.allocate.cfg import Segment
from eggcrate.backend.passes.sme.allocate.plan import Action, Plan
from eggcrate.backend.passes.sme.allocate.remat import NewOperation
from eggcrate.backend.passes.sme.allocate.spill_slots import allocate_slots
from eggcrate.backend.passes.sme.allocate.ssa import Joins, Names, fresh_like
from eggcrate.backend.passes.sme.allocate.steps import Held, Step
from eggcrate.backend.passes.sme.za import IN_USE, MASKS, mask_to_state
from eggcrate.frontend.ir.core import Operation, Region
from eggcrate.frontend.rewriter import Builder, Name, Node, Rewriter, walk


def emit(plan: Plan, rewriter: Rewriter) -> None:
    _Emitter(plan, rewriter)


def _state(node: Node, attribute: str, number: int) -> None:
    stated = node.origin.attributes.get(attribute) if node.origin else None
    node.attributes.pop(attribute, None)
    if stated is None or stated.kind != "integer" or stated.integer != number:
        node.attributes[attribute] = f"{number} : i32"


class _Emitter:
    def __init__(self, plan: Plan, rewriter: Rewriter) -> None:
        self._plan, self._rewriter, self._routine = plan, rewriter, plan.routine
        self._slots = allocate_slots(plan, rewriter)
        self._homes: dict[Name, Region] = {}
        self._on_edges: dict[Segment, list[Node]] = {}
        joins = Joins(plan, rewriter)
        ends = {each: self._segment(each, dict(names)) for each, names in joins.starts.items()}
        joins.close(ends, self._homes)
        for segment, nodes in self._on_edges.items():
            assert segment.outputs
            make = rewriter.split_edge if segment.outputs.kind == "passed" else rewriter.terminator
            make(segment.outputs.operation, segment.outputs.index).before += nodes
        self._drop_unread()
        if (routine := self._routine.operation).parent:
            _state(rewriter.node(routine), IN_USE, mask_to_state(routine, *self._masks()))

    def _masks(self) -> tuple[int, int]:
        """Return the granules that operations of the new code name, and those that others write."""
        named = unnamed = 0
        for action in (each for each in self._plan.all_actions() if each.kind != "rename"):
            named |= MASKS[action.target.bits][action.tile]
        for step in self._routine.all_steps():
            if step.operation and self._rewriter.node(step.operation).replacement is not None:
                continue
            layout = self._plan.layouts[step]
            if held := self._routine.accessed(step):
                named |= MASKS[held.range.bits][layout[held.range]]
            elif not (step.source or (step.reads and not step.operation)):
                for held in step.writes:
                    unnamed |= MASKS[held.range.bits][layout[held.range]]
        return named, unnamed

    def _segment(self, segment: Segment, names: Names) -> Names:
        steps = self._routine.steps[segment]
        for step, actions in zip((*steps, None), self._plan.actions[segment], strict=True):
            copy = step.operation if step and isinstance(step.source, Held) else None
            if step and copy:
                self._own_copy(self._rewriter.node(copy), step, actions, names, segment)
                continue
            self._act(actions, names, segment, step.anchor if step else None)
            if step and not step.source:
                self._step(step, names, segment)
        return names

    def _own_copy(
        self, node: Node, step: Step, actions: list[Action], names: Names, segment: Segment
    ) -> None:
        """A copy of the program's own stays, if it can be the last of the moves."""
        *others, last = actions
        if last.kind in ("move", "rename") and last.target is step.writes[0].range:
            node.use(self._rewriter.name(last.held.value), names[last.held.range])
            self._act(others, names, segment, step.anchor)
            self._step(step, names, segment)
        else:
            self._act(actions, names, segment, step.anchor)
            node.replacement = []

    def _step(self, step: Step, names: Names, segment: Segment) -> None:
        rewriter = self._rewriter
        if step.operation:
            renamed = {rewriter.name(held.value): names[held.range] for held in step.reads}
            root = rewriter.node(step.operation)
            is_whole = step.operation not in self._routine.tiles.holders_of_work
            for node in walk(root) if is_whole else [root]:
                for operands in (*node.fields, *node.passed):
                    operands[:] = [renamed.get(name, name) for name in operands]
            if accessed := self._routine.accessed(step):
                _state(root, "tile_id", self._plan.layouts[step][accessed.range])
        if step.operation or not step.reads:
            for held in step.writes:
                names[held.range] = rewriter.name(held.value)
                self._homes[rewriter.name(held.value)] = segment.block.region

    def _act(
        self, actions: list[Action], names: Names, segment: Segment, anchor: Operation | None
    ) -> None:
        nodes, old = list[Node](), dict(names) if actions else names
        code = Builder(self._rewriter, nodes)
        for action in actions:
            held, tile = action.held, f"{{tile_id = {action.tile} : i32}}"
            assert held.value.type
            of, slot = held.value.type.text, self._slots.get(held.range)
            if action.kind == "rename":
                names[action.target] = old[held.range]
                continue
            if action.kind == "store":
                assert slot
                stored = f"{old[held.range]}, {slot.place}"
                code.emit(f"arm_sme.tile_store {stored} {tile} : {slot.type}, {of}")
                continue
            name = names[action.target] = fresh_like(self._rewriter, held.value)
            self._homes[name] = segment.block.region
            if action.kind == "move":
                code.emit(f"arm_sme.copy_tile {old[held.range]} {tile} : {of}", name)
            elif action.kind == "load":
                assert slot
                code.emit(f"arm_sme.tile_load {slot.place} {tile} : {slot.type}, {of}", name)
            else:
                nodes += self._recomputed(action, name)
        if anchor := anchor or segment.end:
            self._rewriter.node(anchor).before += nodes
        elif nodes:
            self._on_edges.setdefault(segment, []).extend(nodes)

    def _recomputed(self, action: Action, result: Name) -> list[Node]:
        assert action.held.remat and result.type
        rewriter, nodes = self._rewriter, list[Node]()
        for operation in action.held.remat.operations:
            if isinstance(operation, NewOperation):
                operands = ", ".join(str(rewriter.name(each)) for each in operation.operands)
                types = ", ".join(each.type.text for each in operation.operands if each.type)
                text = f'"{operation.name}"({operands}) {{tile_id = {action.tile} : i32}}'
                made = fresh_like(rewriter, action.held.value)
                nodes.append(rewriter.new(f"{text} : ({types}) -> {result.type.text}", [made]))
                continue
            node = rewriter.clone(original := rewriter.node(operation))[0][original]
            for names in node.fields if nodes else ():
                (base,) = nodes[-1].results
                names[:] = [base if _is_like(name, base) else name for name in names]
            node.results = [fresh_like(rewriter, operation.results[0])]
            _state(node, "tile_id", action.tile)
            nodes.append(node)
        nodes[-1].results = [result]
        return nodes

    def _drop_unread(self) -> None:
        """A value that is computed again for each of its uses need not be computed first."""
        recomputed = {
            operation
            for action in self._plan.all_actions()
            if action.kind == "recompute" and action.held.remat
            for operation in (*action.held.remat.operations, action.held.value.owner)
        } & self._routine.options.repeatable.keys()
        if not recomputed:
            return
        root = self._rewriter.node(self._routine.operation)
        uses = Counter(name for node in walk(root) for name in node.operands)
        steps = reversed(self._routine.all_steps())
        for operation in (step.operation for step in steps if step.operation in recomputed):
            assert operation
            node = self._rewriter.node(operation)
            if not any(uses[name] for name in node.results):
                node.replacement = []
                uses.subtract(node.operands)


def _is_like(name: Name, other: Name) -> bool:
    return bool(name.type and other.type and name.type.text == other.type.text)
