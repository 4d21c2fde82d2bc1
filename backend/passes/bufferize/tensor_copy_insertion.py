"""--tensor-copy-insertion: gives each write that cannot happen in place a tensor of its own."""

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.bufferize.builder import BufferBuilder, copy_name
from eggcrate.backend.passes.bufferize.decisions import (
    CannotBufferize,
    Decisions,
    Operand,
    ranked_source,
    stated_sizes,
)
from eggcrate.backend.passes.bufferize.preparation import Unreadable, reread, settled
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.literals import DEFAULT_SPACE
from eggcrate.frontend.rewriter import Name, Rewriter, text_of, type_of
from eggcrate.frontend.source import Source


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    source, warnings = facts.program.source, list[Diagnostic]()
    try:
        facts = settled(facts)
        while True:
            decisions = Decisions(facts)
            if errors := _unknown_spaces(decisions):
                return source, errors
            edited = _with_copies(decisions)
            warnings += decisions.not_in_place_warnings()
            # An insertion did not read the window that it replaces, but its copy does.
            insertions = {row[0] for row in facts.rows("inserts-subset")}
            if not any(op in insertions and full for (op, _), full in decisions.copies.items()):
                return edited, warnings
            facts = reread(facts, edited)
    except Unreadable as error:
        return source, [error.diagnostic]
    except CannotBufferize as error:
        return source, [error.diagnostic(facts.program.source)]


def _unknown_spaces(decisions: Decisions) -> list[Diagnostic]:
    """A copy follows its source into any space, but a tensor without contents must state one."""
    empty = (op.operands[index] for (op, index), full in decisions.copies.items() if not full)
    return decisions.space_errors() if not all(map(decisions.is_placed, empty)) else []


def _with_copies(decisions: Decisions) -> Source:
    rewriter = Rewriter(decisions.program)
    for operation, index in decisions.copies:
        code = BufferBuilder(rewriter, operation)
        rewriter.set_operand(operation, index, _allocate(decisions, (operation, index), code))
        rewriter.before(decisions.anchor(operation)).extend(code.nodes)
    return text_of(rewriter)


def _allocate(decisions: Decisions, operand: Operand, code: BufferBuilder) -> Name:
    value, rewriter = operand[0].operands[operand[1]], code.rewriter
    name, source = (
        copy_name(rewriter, operand, decisions, type_of(value)),
        ranked_source(operand[0], value),
    )
    of, read = type_of(source), rewriter.name(value)
    if source is not value:
        read = code.value("ranked", of, f"tensor.cast {read} : {type_of(value).text} to {of.text}")
    if decisions.copies[operand] or not decisions.is_placed(value):
        text = f"bufferization.alloc_tensor() copy({read})"
    else:
        stated = stated_sizes(source)
        sizes = map(rewriter.name, stated) if stated else code.dynamic_sizes(read, of.shape)
        space, default = decisions.space(value), decisions.facts.settings.default_space
        is_usual = default and space.as_space == default.as_space == DEFAULT_SPACE
        attributes = "" if is_usual else f" {{memory_space = {space.text}}}"
        text = f"bufferization.alloc_tensor({', '.join(map(str, sizes))}){attributes}"
    new = code.value("new", of, f"{text} : {of.text}", name if source is value else None)
    if source is not value:
        code.emit(f"tensor.cast {new} : {of.text} to {type_of(value).text}", name)
    return name
