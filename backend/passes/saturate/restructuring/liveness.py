"""Finds the operations and the passed values that a scope needs, once the plan is carried out."""

from collections import defaultdict
from collections.abc import Iterator

from eggcrate.backend.passes.saturate.restructuring.plan import (
    Plan,
    is_exit,
)
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import is_closed


class Needs:
    """Aggressive dead code elimination: only what an effect relies on is needed."""

    def __init__(self, plan: Plan) -> None:
        self.operations: set[Operation] = set()
        self.leaders: set[Value] = set()
        self._plan, self._values = plan, {*plan.made}
        # What is needed once a value is, or once any value with this leader is.
        self._after = defaultdict[Value, list[Operation | Value]](list)
        self._supplying = defaultdict[Value, list[Value]](list)
        scope, stated = plan.scope, plan.stated
        pending: list[Operation | Value] = [scope.operation]
        for operation in (op for op in scope.places.operations if not plan.is_abandoned(op)):
            for index, leader in stated.supplied(operation).items():
                self._supplying[leader].append(operation.operands[index])
            for value in stated.only_for.get(operation, ()):
                self._after[value].append(operation)
            if operation in plan.renamed:
                self._after[plan.renamed[operation][0]].append(operation)
            elif self._has_effect(operation):
                pending.append(operation)
        for value in plan.made:
            pending += [*filter(None, [value.owner.parent]), *stated.selected.get(value, [()])[0]]
        while pending:
            item = pending.pop()
            pending += self._for_value(item) if isinstance(item, Value) else self._for(item)

    def _has_effect(self, operation: Operation) -> bool:
        plan, scope = self._plan, self._plan.scope
        groups = scope.terms, scope.removable, scope.passive, plan.dissolved, plan.stated.only_for
        return not (any(operation in each for each in groups) or self._ends(operation))

    def _ends(self, operation: Operation) -> bool:
        """The terminator of a term's region may be one that no format knows."""
        assert operation.block
        is_last = operation is operation.block.operations[-1]
        return is_last and (is_exit(operation) or operation.parent in self._plan.scope.terms)

    def _for(self, operation: Operation) -> Iterator[Operation | Value]:
        if operation in self.operations:
            return
        self.operations.add(operation)
        plan, is_root = self._plan, operation is self._plan.scope.operation
        if not is_root and operation.parent:
            yield operation.parent
        if operation in plan.dissolved:
            return
        if not is_root:
            supplied = plan.stated.supplied(operation)
            yield from (v for n, v in enumerate(operation.operands) if n not in supplied)
        if is_root or not is_closed(operation):
            blocks = (block for region in operation.regions for block in region.blocks)
            yield from (op for block in blocks for op in block.operations[-1:] if self._ends(op))

    def _for_value(self, value: Value) -> Iterator[Operation | Value]:
        value = self._plan.final(value)
        if value in self._values:
            return
        self._values.add(value)
        yield from self._after.get(value, ())
        if value in self._plan.scope.places.of or value.owner in self._plan.scope.places.of:
            yield value.owner
        if value.owner not in self._plan.dissolved:
            for leader in self._plan.stated.leaders.get(value, ())[:1]:
                if leader not in self.leaders:
                    self.leaders.add(leader)
                    yield from self._supplying[leader]
