"""Edits a scope as planned, and removes what is then not needed."""

from collections.abc import Sequence

from eggcrate.backend.passes.saturate import constants
from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.emit import BadRewrite
from eggcrate.backend.passes.saturate.restructuring.liveness import Needs
from eggcrate.backend.passes.saturate.restructuring.plan import Plan, defined_by, is_exit
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation, Region, Value
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES
from eggcrate.frontend.rewriter import Builder, Rewriter, type_of

_SELECT = "arith.select"


class Edits:
    def __init__(self, plan: Plan, needs: Needs, rewriter: Rewriter) -> None:
        self._plan, self._needs, self._rewriter = plan, needs, rewriter

    def make(self) -> Sequence[Change]:
        """Plain dead operations are left to extraction, unless there is more to do."""
        plan, needed = self._plan, self._needs.operations
        present = [op for op in plan.scope.places.operations if not plan.is_abandoned(op)]
        staying = [op for op in present if op in needed and op not in plan.dissolved]
        dead = [
            op
            for op in present
            if op not in needed and op not in plan.dissolved and not is_exit(op)
        ]
        dead = [op for op in dead if op.parent in needed or op.parent in plan.dissolved]
        dropped = {op: values for op in staying if op.regions and (values := self._dropped(op))}
        is_structural = (op for op in dead if op.regions or op in plan.stated.only_for)
        changes = [
            *plan.changes,
            *(Change("deleted", [operation]) for operation in is_structural),
            *(Change("rewritten", [operation], rule="droppable") for operation in dropped),
        ]
        if changes:
            self._rewriter.node(plan.scope.operation)
            self._define()
            self._drop(staying, [value for values in dropped.values() for value in values])
            for operation in dead:
                self._rewriter.erase(operation)
            for region in plan.omitted:
                self._rewriter.node(region.owner).regions[
                    region.owner.regions.index(region)
                ].clear()
            for operation, regions in reversed(plan.dissolved.items()):
                self._inline(operation, regions)
        return changes

    def _inline(self, operation: Operation, regions: Sequence[Region]) -> None:
        blocks = (block for region in regions for block in region.blocks)
        inner = (node for block in blocks for node in self._rewriter.body(block).nodes)
        nodes = [node for node in inner if node.replacement != [] or node.before]
        for node in nodes:
            node.is_moved = True
        self._rewriter.replace(operation, nodes)

    def _dropped(self, operation: Operation) -> list[Value]:
        leaders, needed = self._plan.stated.leaders, self._needs.leaders
        return [v for v in defined_by(operation) if v in leaders and leaders[v][0] not in needed]

    def _drop(self, staying: Sequence[Operation], values: Sequence[Value]) -> None:
        rewriter, stated = self._rewriter, self._plan.stated
        for value in values:
            rewriter.replace_definition(value, None)
        leaders = {stated.leaders[value][0] for value in values}
        for operation in staying:
            if gone := {n for n, each in stated.supplied(operation).items() if each in leaders}:
                operands = enumerate(map(rewriter.name, operation.operands))
                rewriter.set_operands(operation, [None if n in gone else v for n, v in operands])

    def _define(self) -> None:
        plan, rewriter, name = self._plan, self._rewriter, self._rewriter.name
        # The operation in a vector.mask need not name its result.
        for other in dict.fromkeys(
            v for v in plan.forwarded.values() if v.is_result and not v.name
        ):
            new = rewriter.fresh("unmasked", other.type)
            rewriter.replace_definition(other, new)
            rewriter.replace_uses(other, new)
        for value, other in plan.forwarded.items():
            rewriter.replace_uses(value, name(other))
        for value in plan.made:
            builder, of = Builder(rewriter, rewriter.before(value.owner)), type_of(value)
            if value.owner in plan.dissolved:
                number = plan.stated.numbers[value][0]
                new = builder.fresh(constants.constant_name(constants.INTEGER, [number], of), of)
                builder.create(
                    constants.OPERATION, [], [new], {"value": literals.integer(number, of)}
                )
            else:
                new = builder.fresh("select", of)
                builder.create(_SELECT, [*map(name, plan.stated.selected[value][0])], [new], {})
            rewriter.replace_uses(value, new)
        for operation, (value, new_name) in plan.renamed.items():
            attributes = {
                n: a for n, a in operation.attributes.items() if n not in SEGMENT_ATTRIBUTES
            }
            operands = [*map(name, operation.operands)]
            try:
                Builder(rewriter, rewriter.replace(operation)).create(
                    new_name, operands, [name(value)], attributes, operation.operand_sizes or None
                )
            except ValueError as error:
                raise BadRewrite(operation.start, str(error)) from None
