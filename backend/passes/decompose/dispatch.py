"""Picks the form of each operation that has one, and puts that in its place."""

from collections.abc import Mapping

from eggcrate.backend.passes.decompose import producers, relayouts, verify, winograd
from eggcrate.backend.passes.decompose.context import Form, Site
from eggcrate.backend.passes.decompose.tensor_code import TensorCode
from eggcrate.backend.passes.memory_spaces.placement import Placement
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.rewriter import Rewriter

_BY_NAME = producers.FORMS | relayouts.FORMS | winograd.FORMS
_BY_RELATION = {"maps-elements": producers.elementwise, "expands-a-scalar": producers.expand_scalar}


def usual_forms(placement: Placement) -> dict[Operation, Form]:
    """Return those of the operations that no operation on memrefs does, such as padding."""
    forms = {op: _BY_NAME[op.name] for op in placement.program.operations if op.name in _BY_NAME}
    for relation, form in _BY_RELATION.items():
        forms |= {operation: form for (operation,) in placement.facts.rows(relation)}
    return forms


def spell_out(forms: Mapping[Operation, Form], tree: Rewriter, placement: Placement) -> None:
    for operation in sorted(forms, key=lambda operation: operation.id):
        results = operation.results
        if operation.form == "opaque" or not (results and all(map(placement.has_buffer, results))):
            continue
        verify.check(operation)
        node, code = tree.node(operation), TensorCode(tree, [])
        forms[operation](Site(operation, node, code, [*map(placement.space, results)]))
        if code.nodes[-1].results[-1:] != node.results[-1:]:
            code.nodes[-1].results = node.results
        node.replacement = code.nodes
