"""Finds the operations and values of a restructured routine in the program that was read.

Names do not tell: a loop that loses a result numbers the others anew.
"""

from collections.abc import Iterable
from functools import cached_property

from eggcrate.backend.passes.sme.allocate.facts import inside
from eggcrate.frontend.ir.core import Block, Operation, Value
from eggcrate.frontend.ir.names import short_name
from eggcrate.frontend.rewriter import Name, Rewriter, walk


class ValueMap:
    """That of the program as it was read."""

    def operation(self, new: Operation) -> Operation | None:
        return new

    def value(self, new: Value) -> Value | None:
        return new

    def name(self, new: Value) -> str:
        return short_name(self.value(new) or new)


class EditedValueMap(ValueMap):
    """That of a rewriter's output. `routines` pairs each old routine with its new form."""

    def __init__(
        self, earlier: ValueMap, rewriter: Rewriter, routines: Iterable[tuple[Operation, Operation]]
    ) -> None:
        self._earlier, self._rewriter, self._routines = earlier, rewriter, list(routines)

    def operation(self, new: Operation) -> Operation | None:
        old = self._parents[0].get(new)
        return old and self._earlier.operation(old)

    def value(self, new: Value) -> Value | None:
        old = self._parents[1].get(new)
        return old and self._earlier.value(old)

    @cached_property
    def _parents(self) -> tuple[dict[Operation, Operation | None], dict[Value, Value | None]]:
        rewriter, olds = self._rewriter, self._rewriter.program.values
        by_name = {rewriter.name(value): value for value in olds}
        # The names in a clone are others, but are spelled alike.
        by_spelling = {(v.owner if v.is_result else v.block, v.name): v for v in olds}
        operations: dict[Operation, Operation | None] = {}
        values: dict[Value, Value | None] = {}

        def pair(origin: Operation | Block | None, names: list[Name], new: Iterable[Value]) -> None:
            for name, value in zip(names, new, strict=True):
                values[value] = by_name.get(name) or by_spelling.get((origin, name.spelling))

        for old, edited in self._routines:
            for node, operation in zip(walk(rewriter.node(old)), inside(edited), strict=True):
                operations[operation] = node.origin
                pair(node.origin, node.results, operation.results)
                for bodies, region in zip(node.regions, operation.regions, strict=False):
                    for body, block in zip(bodies, region.blocks, strict=True):
                        pair(body.origin, body.arguments, block.arguments)
        return operations, values
