"""Sees to it that upstream can do in place the writes that it cannot do otherwise.

rules/transforms/infer_memory_spaces/in_place.egg says which those are.
"""

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.decompose.builder import TensorBuilder, element_of, hint_for, is_ranked
from eggcrate.backend.passes.memory_spaces.buffers import to_buffer, to_tensor
from eggcrate.backend.passes.memory_spaces.placement import Placement
from eggcrate.frontend.ir import literals
from eggcrate.frontend.rewriter import Rewriter, text_of
from eggcrate.frontend.source import Source


def force_in_place(facts: Facts) -> Source:
    rewriter, placement = Rewriter(facts.program), Placement(facts)
    _give_storage(placement, rewriter)
    for (value,) in facts.rows("routed-through-memref"):
        if placement.has_buffer(value) and is_ranked(value.type):
            tensor = rewriter.name(value)
            written = rewriter.fresh(hint_for(tensor, "written"), tensor.type)
            rewriter.replace_definition(value, written)
            code = TensorBuilder(rewriter, rewriter.after(value.owner))
            of = literals.shaped("memref", value.type.shape, element_of(tensor))
            to_tensor(
                code, to_buffer(code, written, of, is_read_only=False), tensor, is_writable=True
            )
    return text_of(rewriter)


def _give_storage(placement: Placement, rewriter: Rewriter) -> None:
    facts = placement.facts
    rows = sorted(facts.rows("gets-own-storage"), key=lambda row: (row[0].id, row[1]))
    if not rows:
        return
    is_empty = set(facts.rows("needs-no-contents"))
    for operation, index, value in rows:
        if placement.has_buffer(value) and is_ranked(value.type) and operation.format:
            code = TensorBuilder(rewriter, rewriter.before(placement.anchor(operation)))
            space, old = placement.space(value), rewriter.name(value)
            if (operation, index) in is_empty:
                rewriter.set_operand(operation, index, code.allocate_like(value.type, space, old))
            else:
                rewriter.set_operand(operation, index, code.copy(old, space))
