"""What a decomposition gets to work with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from eggcrate.backend.passes.decompose.builder import Extent, TensorBuilder
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.rewriter import Name, Node, type_of


@dataclass(frozen=True)
class Context:
    """An operation that is replaced. The last one that is emitted takes over its results."""

    operation: Operation
    node: Node
    code: TensorBuilder
    # The space of each result.
    spaces: Sequence[Attribute]

    @property
    def type(self) -> Type:
        return type_of(self.node.results[0])

    def allocate(self, dynamic_sizes: Sequence[Extent] = ()) -> Name:
        return self.code.allocate(self.type, self.spaces[0], dynamic_sizes)

    def dynamic_axes(self) -> list[int]:
        return [axis for axis, size in enumerate(self.type.shape) if size == "?"]

    def integers(self, attribute: str) -> list[int]:
        stated = self.operation.attributes.get(attribute)
        return stated.integers() if stated else []

    def mixed(self, attribute: str, values: Sequence[Name]) -> list[Extent]:
        rest = iter(values)
        return [next(rest) if n == literals.DYNAMIC else n for n in self.integers(attribute)]


Decomposition = Callable[[Context], None]
