"""The loop nests that the rules have found for a scope's operations."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from math import prod
from typing import Any, NamedTuple

from eggcrate.backend.engine.runtime.egraph import EGraph
from eggcrate.backend.extraction import EClass
from eggcrate.backend.passes.saturate.eclasses import EClasses
from eggcrate.backend.passes.saturate.fusion.indices import Index, Indices, loop_index
from eggcrate.frontend.facts.terms import ASSUMED_SIZE, DYNAMIC_SIZE
from eggcrate.frontend.ir.affine import parse_map
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import type_of


def sizes_of(tensor: Value) -> tuple[int, ...]:
    return tuple(int(n) if n.isdigit() else DYNAMIC_SIZE for n in type_of(tensor).shape)


def volume(sizes: Collection[int]) -> int:
    return prod(ASSUMED_SIZE if size == DYNAMIC_SIZE else size for size in sizes)


class Output(NamedTuple):
    result: Value
    indices: Sequence[Index]
    element: EClass


@dataclass(eq=False)
class Kernel:
    """A loop nest that would stand at `operation`."""

    operation: Operation
    extents: Sequence[int]
    outputs: Sequence[Output]
    reductions: Collection[int] = ()
    # If not, it starts from what its destinations hold.
    is_pointwise: bool = True
    # For each loop, an operand and its axis that have as many elements as the loop has trips.
    bounds: Mapping[int, tuple[Value, int]] = field(default_factory=dict)
    # For the class of each accumulator, its result.
    accumulators: Mapping[EClass, Value] = field(default_factory=dict)
    # In a tabulation, the class that reads the very tensor.
    own_element: EClass | None = None

    def can_index(self, indices: Sequence[Index]) -> bool:
        loops = set(enumerate(self.extents))
        return all(index.loops <= loops and not _hides_bound(index) for index in indices)


def _hides_bound(index: Index) -> bool:
    """MLIR would simplify it to a dynamic loop, and take the loop's extent from the wrong axis."""
    if index.is_simple or all(extent != DYNAMIC_SIZE for _, extent in index.loops):
        return False
    names = [f"d{n}" for n in range(max(index.loops)[0] + 1)]
    found = parse_map(f"affine_map<({', '.join(names)}) -> ({index.text.format(*names)})>")
    return found is None or found.picks() != [None]


class Kernels:
    def __init__(self, graph: EGraph, eclasses: EClasses) -> None:
        self._graph, self.eclasses = graph, eclasses
        self.indices = Indices(graph)
        # For each class of an `at`, its tensor and its indices.
        self.reads: dict[EClass, tuple[EClass, EClass]] = {
            eclass: (x, indices) for x, indices, eclass in graph.raw_rows("at")
        }
        self._tabulations: dict[EClass, EClass] = {
            x: element for x, element, _ in graph.raw_rows("tabulation")
        }
        self._pointwise = {row[0] for row in graph.raw_rows("pointwise")}
        self._nests, self._extents = self._by_loop("loop-nest"), self._by_loop("loop-extent")
        self._reductions = self._by_loop("reduction-loop")
        self._bounds = self._by_loop("loop-axis")
        self._accumulators = self._by_loop("accumulator")

    def _by_loop(self, table: str) -> Mapping[EClass, dict[int, list[Any]]]:
        """Index a table by its operation, and by the number in its second column."""
        found = defaultdict[EClass, dict[int, list[Any]]](dict)
        for operation, number, *rest in self._graph.raw_rows(table):
            found[operation].setdefault(self._graph.number(number), rest)
        return found

    def tabulation(self, tensor: Value, operation: Operation) -> Kernel | None:
        """Return a kernel that computes each element, at the place of the operation."""
        element = self._tabulations.get(self.eclasses.class_of(tensor))
        if element is None or not self.eclasses.enodes.get(element):
            return None
        extents = sizes_of(tensor)
        output = Output(tensor, [loop_index(*pair) for pair in enumerate(extents)], element)
        return Kernel(operation, extents, [output], own_element=element)

    def loop_nest(self, operation: Operation) -> Kernel | None:
        """Return the operation's own loops, with an output for each result."""
        eclass = self.eclasses.class_of(operation)
        nests, extents = self._nests[eclass], self._extents[eclass]
        operands = {self.eclasses.class_of(value): value for value in operation.operands}
        outputs = []
        for number, result in enumerate(operation.results):
            indices = self.indices.indices(nests[number][1]) if number in nests else None
            if indices is None:
                return None
            outputs.append(Output(result, indices, nests[number][2]))
        bounds = self._bounds[eclass].items()
        accumulators = self._accumulators[eclass].items()
        return Kernel(
            operation,
            [self._graph.number(extents[loop][0]) for loop in range(len(extents))],
            outputs,
            self._reductions[eclass].keys(),
            eclass in self._pointwise,
            {
                n: (operands[x], self._graph.number(axis))
                for n, (x, axis, _) in bounds
                if x in operands
            },
            {each: operation.results[number] for number, (each,) in accumulators},
        )
