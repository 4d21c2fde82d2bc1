"""Edits that come before the analysis, after which the program is read again."""

from dataclasses import replace

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.bufferize.decisions import CannotBufferize, Decisions
from eggcrate.backend.passes.decompose.dispatch import spell_out, usual_forms
from eggcrate.backend.passes.memory_spaces.placement import type_of
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.layouts import UNRANKED
from eggcrate.frontend.rewriter import Rewriter, text_of
from eggcrate.frontend.rewriter.retyping import Retyper
from eggcrate.frontend.rewriter.splicer import Splicer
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
    """Spell out in simpler tensor code what no operation on memrefs does, such as padding."""
    tree = Rewriter(decisions.program)
    spell_out(usual_forms(decisions), tree, decisions)
    return text_of(tree)


def _with_distinct_operands(facts: Facts) -> Source:
    """Where a destination is several operands, casts give each a value of its own."""
    splicer, retyper = Splicer(facts.program), Retyper(facts.program)
    unsure = set(facts.rows("unsure-destination"))
    for operation in sorted({op for op, _ in unsure if op.form != "opaque"}, key=lambda op: op.id):
        names = [value.name for value in operation.operands]
        for index, value in enumerate(operation.operands):
            if (operation, value) in unsure and value in operation.operands[:index]:
                names[index], of = splicer.fresh(value.name, operation), type_of(value).text
                cast = f"{names[index]} = tensor.cast {value.name} : {of} to {of}"
                splicer.before(operation).append(cast)
        splicer.splices += retyper.header(operation, names)
    return splicer.source()


def _with_initial_values(facts: Facts) -> Source:
    """A thread that reads beyond its own part of a shared output gets the loop's operand."""
    splicer, retyper = Splicer(facts.program), Retyper(facts.program)
    names: dict[Operation, list[str]] = {}
    for operation, index, initial in facts.rows("reads-shared-output"):
        names.setdefault(operation, [v.name for v in operation.operands])[index] = initial.name
    for operation, spelled in names.items():
        splicer.splices += retyper.header(operation, spelled)
    return splicer.source()


def _with_snapshots(facts: Facts) -> Source:
    """Copy each tensor that must outlast the contents of its memref."""
    splicer = Splicer(facts.program)
    for value in sorted({value for value, _ in facts.rows("snapshot")}, key=lambda v: v.id):
        operation, of = value.owner, type_of(value)
        if len(operation.results) != 1 or of.shape == UNRANKED:
            message = f"the memref behind {value.name} changes, and no copy can be made here"
            raise CannotBufferize(operation.start, message)
        view, name = splicer.fresh(f"{value.name}_view", operation), value.name.partition("#")[0]
        splicer.splices.append((operation.start, operation.name_start, f"{view} = "))
        splicer.after(
            operation, [f"{name} = bufferization.alloc_tensor() copy({view}) : {of.text}"]
        )
    return splicer.source()


def settled(facts: Facts) -> Facts:
    """Return the facts of a program in which only out-of-place operands still need copies."""
    # The operand of an inner loop may be the shared output of an outer one.
    while (edited := _with_initial_values(facts)) is not facts.program.source:
        facts = reread(facts, edited)
    facts = reread(facts, _with_distinct_operands(facts))
    return reread(facts, _with_snapshots(facts))
