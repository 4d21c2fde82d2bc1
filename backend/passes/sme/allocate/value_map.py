"""Finds the operations and values of a restructured routine in the program that was read.

Names do not tell: a loop that loses a result numbers the others anew.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from eggcrate.backend.passes.sme.allocate.facts import inside
from eggcrate.frontend.ir.core import Block, Operation, Value
from eggcrate.frontend.ir.names import short_name
from eggcrate.frontend.rewriter import Name, Rewriter, walk

_Part = TypeVar("_Part", Operation, Value)


@dataclass
class ValueMap:
    """Without an earlier one, it is that of the program as it was read."""

    earlier: "ValueMap | None" = None
    # What made this text of the earlier one, and each old routine with its new form.
    rewriter: Rewriter | None = None
    routines: Sequence[tuple[Operation, Operation]] = ()

    def original(self, new: _Part | None) -> _Part | None:
        return self.earlier.original(self._parents.get(new)) if self.earlier else new

    def name(self, new: Value) -> str:
        return short_name(self.original(new) or new)

    @cached_property
    def _parents(self) -> dict[object, Any]:
        assert self.rewriter
        rewriter, olds, parents = self.rewriter, self.rewriter.program.values, dict[object, Any]()
        by_name = {rewriter.name(value): value for value in olds}
        # The names in a clone are others, but are spelled alike.
        by_spelling = {(v.owner if v.is_result else v.block, v.name): v for v in olds}

        def pair(origin: Operation | Block | None, names: list[Name], new: Iterable[Value]) -> None:
            for name, value in zip(names, new, strict=True):
                parents[value] = by_name.get(name) or by_spelling.get((origin, name.spelling))

        for old, edited in self.routines:
            for node, operation in zip(walk(rewriter.node(old)), inside(edited), strict=True):
                parents[operation] = node.origin
                pair(node.origin, node.results, operation.results)
                for bodies, region in zip(node.regions, operation.regions, strict=False):
                    for body, block in zip(bodies, region.blocks, strict=True):
                        pair(body.origin, body.arguments, block.arguments)
        return parents
