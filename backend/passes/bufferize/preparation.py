"""Edits that come before the analysis, after which the program is read again."""

from dataclasses import replace

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.bufferize.builder import BufferBuilder, fresh_near
from eggcrate.backend.passes.bufferize.decisions import CannotBufferize, Decisions
from eggcrate.backend.passes.decompose.dispatch import decompose, usual_decompositions
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.layouts import UNRANKED
from eggcrate.frontend.rewriter import Rewriter, text_of, type_of
from eggcrate.frontend.source import Source


class Unreadable(Exception):
    """An operation of the user's has a format that refuses what was written."""

    def __init__(self, error: Diagnostic) -> None:
        message = f"this would not be valid afterwards: {error.message}"
        self.diagnostic = replace(error, code=CannotBufferize.code, message=message, notes=())


def reread(facts: Facts, edited: Source) -> Facts:
    if edited is facts.program.source:
        return facts
    new, errors = facts.of(edited)
    if errors:
        raise Unreadable(errors[0])
    return new


def decomposed(decisions: Decisions) -> Source:
    """Rewrite into simpler tensor operations what no operation on memrefs does, such as padding."""
    rewriter = Rewriter(decisions.program)
    decompose(usual_decompositions(decisions), rewriter, decisions)
    return text_of(rewriter)


def _with_distinct_operands(facts: Facts) -> Source:
    """Where a destination is several operands, casts give each a value of its own."""
    rewriter, unsure = Rewriter(facts.program), set(facts.rows("ambiguous-destination"))
    for operation in sorted({op for op, _ in unsure if op.form != "opaque"}, key=lambda op: op.id):
        code = BufferBuilder(rewriter, operation)
        for index, value in enumerate(operation.operands):
            if (operation, value) in unsure and value in operation.operands[:index]:
                of = type_of(value)
                text = f"tensor.cast {rewriter.name(value)} : {of.text} to {of.text}"
                rewriter.set_operand(operation, index, code.value(value.name, of, text))
        rewriter.before(operation).extend(code.nodes)
    return text_of(rewriter)


def _with_initial_values(facts: Facts) -> Source:
    """A thread that reads beyond its own part of a shared output gets the loop's operand."""
    rewriter = Rewriter(facts.program)
    for operation, index, initial in facts.rows("reads-shared-output"):
        rewriter.set_operand(operation, index, rewriter.name(initial))
    return text_of(rewriter)


def _with_snapshots(facts: Facts) -> Source:
    """Copy each tensor that must outlast the contents of its memref."""
    rewriter = Rewriter(facts.program)
    for value in sorted({value for value, _ in facts.rows("snapshot")}, key=lambda v: v.id):
        operation, of = value.owner, type_of(value)
        if len(operation.results) != 1 or of.shape == UNRANKED:
            message = f"the memref behind {value.name} changes, and no copy can be made here"
            raise CannotBufferize(operation.start, message)
        view = fresh_near(rewriter, operation, f"{value.name}_view", of)
        rewriter.replace_definition(value, view)
        text = f"bufferization.alloc_tensor() copy({view}) : {of.text}"
        rewriter.insert(rewriter.after(operation), text, [rewriter.name(value)])
    return text_of(rewriter)


def settled(facts: Facts) -> Facts:
    """Return the facts of a program in which only out-of-place operands still need copies."""
    # The operand of an inner loop may be the shared output of an outer one.
    while (edited := _with_initial_values(facts)) is not facts.program.source:
        facts = reread(facts, edited)
    facts = reread(facts, _with_distinct_operands(facts))
    return reread(facts, _with_snapshots(facts))
