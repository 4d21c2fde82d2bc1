"""Finds the values that need no definition, because an operand's buffer stands for them."""

from collections.abc import Iterable

from eggcrate.backend.passes.bufferize.buffer_types import BufferTypes
from eggcrate.backend.passes.bufferize.decisions import Operand
from eggcrate.frontend.facts.tensors import tied_types
from eggcrate.frontend.ir.core import Operation, Value

TO_TENSOR = "bufferization.to_tensor"
TO_BUFFER = ("bufferization.to_buffer", "bufferization.to_memref")
CONVERSIONS = ("tensor.cast", *TO_BUFFER)
# Their formats demand a result, but they are replaced by operations that have none.
_STORES = ("tensor.insert", "tensor.insert_slice", "bufferization.materialize_in_destination")


class Aliases:
    def __init__(self, operations: Iterable[Operation], types: BufferTypes) -> None:
        """What an operation holds must come before it."""
        self.of: dict[Value, Operand] = {}
        # The operands that go, since the results that they stood for do.
        self.dropped: set[Operand] = set()
        self._types = types
        for operation in operations:
            if operation.results:
                self._find(operation)

    def _find(self, operation: Operation) -> None:
        results, types = operation.results, self._types
        if operation.name == TO_TENSOR:
            self.of[results[0]] = operation, 0
        elif operation.name in CONVERSIONS:
            if types.of_operand((operation, 0)) == types.of(results[0]):
                self.of[results[0]] = operation, 0
        elif operation.name == "vector.mask":
            last = operation.regions[0].blocks[0].operations[-1]
            if all(value in self.of for value in last.operands):
                self.of.update((result, (last, n)) for n, result in enumerate(results))
                self.dropped.update(map(self.of.__getitem__, results))
        elif all(result in types.updates for result in results) and _may_lack_results(operation):
            destinations = [types.updates[result] for result in results]
            self.of.update(zip(results, destinations, strict=True))
            if operation.name == "scf.forall":
                shared = operation.regions[0].blocks[0].arguments[-len(results) :]
                self.of.update(zip(shared, destinations, strict=True))
                self.dropped.update(destinations)


def _may_lack_results(operation: Operation) -> bool:
    """An operation whose format is unknown, or demands its results, keeps them as memrefs."""
    if operation.name in _STORES:
        return True
    fields = operation.format.by_kind["results"] if operation.format else ()
    if any(value.owner is operation for pair in tied_types(operation) for value in pair):
        return False
    return bool(fields) and not any(field.is_single for field in fields)
