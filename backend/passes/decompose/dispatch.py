"""Picks the decomposition of each operation that has one, and puts that in its place."""

from collections.abc import Mapping

from eggcrate.backend.passes.decompose import producers, relayouts, winograd
from eggcrate.backend.passes.decompose.builder import TensorBuilder
from eggcrate.backend.passes.decompose.context import Context, Decomposition
from eggcrate.backend.passes.memory_spaces.placement import Placement
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.verify import check_preconditions
from eggcrate.frontend.rewriter import Rewriter

_BY_NAME = producers.DECOMPOSITIONS | relayouts.DECOMPOSITIONS | winograd.DECOMPOSITIONS
_BY_RELATION = {"maps-elements": producers.elementwise, "expands-a-scalar": producers.expand_scalar}


def usual_decompositions(placement: Placement) -> dict[Operation, Decomposition]:
    """Return those of the operations that no operation on memrefs does, such as padding."""
    found = {op: _BY_NAME[op.name] for op in placement.program.operations if op.name in _BY_NAME}
    for relation, decomposition in _BY_RELATION.items():
        found |= {operation: decomposition for (operation,) in placement.facts.rows(relation)}
    return found


def decompose(
    decompositions: Mapping[Operation, Decomposition], rewriter: Rewriter, placement: Placement
) -> None:
    for operation in sorted(decompositions, key=lambda operation: operation.id):
        results = operation.results
        if operation.form == "opaque" or not (results and all(map(placement.has_buffer, results))):
            continue
        check_preconditions([operation])
        node, code = rewriter.to_replace(operation), TensorBuilder(rewriter, [])
        decompositions[operation](Context(operation, node, code, [*map(placement.space, results)]))
        if code.nodes[-1].results[-1:] != node.results[-1:]:
            code.nodes[-1].results = node.results
        rewriter.replace(operation, code.nodes)
