"""--tensor-copy-insertion: gives each write that cannot happen in place a tensor of its own."""

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.bufferize.code import Lines, copy_name
from eggcrate.backend.passes.bufferize.decisions import (
    CannotBufferize,
    Decisions,
    Operand,
    ranked_source,
    stated_sizes,
)
from eggcrate.backend.passes.bufferize.preparation import Unreadable, reread, settled
from eggcrate.backend.passes.memory_spaces.placement import type_of
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import DEFAULT_SPACE
from eggcrate.frontend.rewriter.retyping import Retyper
from eggcrate.frontend.rewriter.splicer import Splicer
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
            warnings += decisions.broken_promises()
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
    splicer, retyper = Splicer(decisions.program), Retyper(decisions.program)
    names: dict[Operation, list[str]] = {}
    for operand in decisions.copies:
        operation, index = operand
        code, name = Lines(splicer, operation), copy_name(splicer, operand, decisions)
        _allocate(decisions, operand, code, name)
        splicer.before(decisions.anchor(operation)).extend(code.lines)
        names.setdefault(operation, [value.name for value in operation.operands])[index] = name
    for operation, spelled in names.items():
        splicer.splices += retyper.header(operation, spelled)
    return splicer.source()


def _allocate(decisions: Decisions, operand: Operand, code: Lines, name: str) -> None:
    value = operand[0].operands[operand[1]]
    source = ranked_source(operand[0], value)
    of, read = type_of(source), value.name
    if source is not value:
        read = code.value("ranked", f"tensor.cast {read} : {type_of(value).text} to {of.text}")
    if decisions.copies[operand] or not decisions.is_placed(value):
        text = f"bufferization.alloc_tensor() copy({read})"
    else:
        sizes = stated_sizes(source) or code.open_sizes("tensor", read, of.text, of.shape)
        space, default = decisions.space(value), decisions.facts.settings.default_space
        is_usual = default and space.as_space == default.as_space == DEFAULT_SPACE
        stated = "" if is_usual else f" {{memory_space = {space.text}}}"
        text = f"bufferization.alloc_tensor({', '.join(sizes)}){stated}"
    new = code.value("new", f"{text} : {of.text}", name * (source is value))
    if source is not value:
        code.value("new", f"tensor.cast {new} : {of.text} to {type_of(value).text}", name)
