"""What a form gets to work with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from eggcrate.backend.passes.decompose.tensor_code import Extent, TensorCode, type_of
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.rewriter import Name, Node


@dataclass(frozen=True)
class Site:
    """An operation that is replaced. The last one that a form emits takes over its results."""

    operation: Operation
    node: Node
    code: TensorCode
    # The space of each result.
    spaces: Sequence[Attribute]

    @property
    def type(self) -> Type:
        return type_of(self.node.results[0])

    def allocate(self, open_sizes: Sequence[Extent] = ()) -> Name:
        return self.code.allocate(self.type, self.spaces[0], open_sizes)

    def open_axes(self) -> list[int]:
        return [axis for axis, size in enumerate(self.type.shape) if size == "?"]

    def integers(self, attribute: str) -> list[int]:
        stated = self.operation.attributes.get(attribute)
        return stated.integers() if stated else []

    def mixed(self, attribute: str, values: Sequence[Name]) -> list[Extent]:
        rest = iter(values)
        return [next(rest) if n == literals.DYNAMIC else n for n in self.integers(attribute)]


Form = Callable[[Site], None]
