"""Edits that come before the analysis, after which the program is read again."""

from collections.abc import Mapping
from dataclasses import replace

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.bufferize.builder import BufferBuilder, fresh_near
from eggcrate.backend.passes.bufferize.decisions import (
    ALLOCATIONS,
    CannotBufferize,
    Decisions,
    Operand,
)
from eggcrate.backend.passes.bufferize.new_tensors import with_copies
from eggcrate.backend.passes.decompose.dispatch import decompose, usual_decompositions
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.ir.layouts import UNRANKED
from eggcrate.frontend.rewriter import Rewriter, text_of, type_of
from eggcrate.frontend.source import Source


class Refused(Exception):
    """An error in the program as an edit has left it."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


class Unreadable(Refused):
    """An operation of the user's has a format that refuses what was written."""

    def __init__(self, error: Diagnostic) -> None:
        message = f"this would not be valid afterwards: {error.message}"
        super().__init__(replace(error, code=CannotBufferize.code, message=message, notes=()))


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
    return unshared(reread(facts, _with_snapshots(facts)))


def _with_stated_spaces(decisions: Decisions) -> Source:
    rewriter = Rewriter(decisions.program)
    for value in sorted(decisions.shared_temporaries, key=lambda each: each.id):
        operation, space = value.owner, decisions.space(value).text
        if operation.name not in ALLOCATIONS or not operation.format:
            raise _must_be_shared(decisions.facts, value)
        if operation.name == "bufferization.alloc_tensor":
            rewriter.set_attribute(operation, "memory_space", space)
            continue
        sizes = ", ".join(str(rewriter.name(each)) for each in operation.operands)
        text = f"bufferization.alloc_tensor({sizes}) {{memory_space = {space}}}"
        new = rewriter.new(f"{text} : {type_of(value).text}", [rewriter.name(value)])
        rewriter.replace(operation, [new])
    return text_of(rewriter)


def _must_be_shared(facts: Facts, value: Value) -> Refused:
    message = (
        "each thread needs a buffer of its own here, but it must lie in memory that they share"
    )
    return Refused(CannotBufferize(value.owner.start, message).diagnostic(facts.program.source))


def without_conflict(facts: Facts, edited: Source) -> Facts:
    """Read the program after some tensors have left the workgroup's memory."""
    new = reread(facts, edited)
    if facts.rows("workgroup-space-in-use") and not facts.rows("in-conflicting-class"):
        for (value,) in sorted(new.rows("cannot-be-unshared"), key=lambda row: row[0].id):
            raise _must_be_shared(new, value)
    return new


def with_own_copies(decisions: Decisions, copies: Mapping[Operand, bool]) -> Facts:
    space = decisions.unshared_space(next(iter(copies))[0])
    return without_conflict(decisions.facts, with_copies(decisions, copies, space))


def unshared(facts: Facts) -> Facts:
    """Move each thread's own copies and temporaries out of the workgroup's memory."""
    while facts.rows("workgroup-space-in-use"):
        decisions, shared = Decisions(facts), set(facts.rows("shared-copy"))
        if decisions.shared_temporaries:
            facts = without_conflict(facts, _with_stated_spaces(decisions))
        elif copies := {each: full for each, full in decisions.copies.items() if each in shared}:
            facts = with_own_copies(decisions, copies)
        else:
            break
    return facts
