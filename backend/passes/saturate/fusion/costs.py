"""What a kernel costs: its launch, the bytes that it moves, and its arithmetic."""

from collections.abc import Sequence

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.eclasses import EClasses
from eggcrate.backend.passes.saturate.fusion.indices import Index
from eggcrate.backend.passes.saturate.fusion.kernels import Kernel, sizes_of, volume
from eggcrate.backend.passes.saturate.fusion.tensors import is_tensor
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.sizes import bytes_of
from eggcrate.frontend.rewriter import type_of


class Costs:
    """Each is weighted by the frequency of the kernel's block."""

    def __init__(self, facts: Facts, scope: Scope) -> None:
        self._scope, user = scope, facts.library.user
        named = {**facts.library.rewrites.costs, **user.costs}
        self._kernel, self._byte = named["kernel"], named["byte"]
        self._sum, self._division = named["index-sum"], named["index-division"]
        self._priced = {*user.costs}
        self._priced |= {p.operation.operation.name for p in user.pricings if p.operation.operation}
        self._assembling = {name for (name,) in facts.rows("assembles")}

    def _weight(self, operation: Operation) -> int:
        return self._scope.places.of[operation].info.weight

    def _moving(self, tensor: Value, most: int | None = None) -> int:
        element, count = type_of(tensor).element, volume(sizes_of(tensor))
        assert element
        return self._byte * int(bytes_of(element)) * (count if most is None else min(count, most))

    def start(self, kernel: Kernel) -> int:
        return self._weight(kernel.operation) * self._kernel

    def launch(self, kernel: Kernel) -> int:
        """Return the cost of a kernel without that of its body."""
        return self.start(kernel) + sum(self.element(o.result, kernel) for o in kernel.outputs)

    def copy(self, tensor: Value, at: Operation) -> int:
        return self._weight(at) * (self._kernel + 2 * self._moving(tensor))

    def element(self, result: Value, kernel: Kernel) -> int:
        """Return what it costs the kernel to read, or to write, each element of a result."""
        return self._weight(kernel.operation) * self._moving(result)

    def arithmetic(self, cost: int, kernel: Kernel) -> int:
        return self._weight(kernel.operation) * cost * volume(kernel.extents)

    def is_wasteful(self, producer: Kernel, cost: int, user: Kernel) -> bool:
        """Tell whether to repeat the producer's arithmetic costs far more than storing it does."""
        added = self.arithmetic(cost, user) - self.arithmetic(cost, producer)
        return added > 2 * self.copy(producer.outputs[0].result, user.operation)

    def index(self, index: Index, kernel: Kernel) -> int:
        return self.arithmetic(self._sum * (not index.is_simple), kernel) + self._dividing(
            index, kernel
        )

    def _dividing(self, index: Index, kernel: Kernel) -> int:
        """A division leaves the loops on which it does not depend."""
        outer = kernel.extents[: max(index.loops)[0] + 1] if index.divisions else ()
        return self._weight(kernel.operation) * self._division * index.divisions * volume(outer)

    def load(self, tensor: Value, indices: Sequence[Index], kernel: Kernel) -> int:
        """An element is moved once, however often it is read. A sum becomes part of a stride."""
        count = volume([extent for _, extent in {loop for i in indices for loop in i.loops}])
        sums = self._sum * count * sum(not index.is_simple for index in indices)
        moved = self._weight(kernel.operation) * (self._moving(tensor, count) + sums)
        return moved + sum(self._dividing(index, kernel) for index in indices)

    def is_priced(self, operation: Operation) -> bool:
        """Tell whether the user says what such an operation costs."""
        return operation.name in self._priced

    def stated(self, operation: Operation, eclasses: EClasses) -> int | None:
        """Return the cost of an operation as it is, unless that is the cost of its kernel."""
        if self.is_priced(operation):
            cost = eclasses.enode_of(operation, self._scope.terms[operation]).cost
            return self._weight(operation) * cost
        if operation.name not in self._assembling:
            return None
        parts = [*filter(is_tensor, operation.operands)]
        whole = self._moving(operation.results[0])
        filling = (self._kernel + whole) * (sum(map(self._moving, parts)) < whole)
        return self._weight(operation) * filling + sum(self.copy(each, operation) for each in parts)
