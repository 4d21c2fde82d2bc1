"""--tensor-copy-insertion: gives each write that cannot happen in place a tensor of its own."""

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.bufferize.decisions import CannotBufferize, Decisions
from eggcrate.backend.passes.bufferize.new_tensors import with_copies
from eggcrate.backend.passes.bufferize.preparation import Refused, reread, settled
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.source import Source


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    source, warnings = facts.program.source, list[Diagnostic]()
    try:
        facts = settled(facts)
        while True:
            decisions = Decisions(facts)
            if errors := _unknown_spaces(decisions):
                return source, errors
            # No fill is repeated here, so its last user keeps its buffer.
            spared = set(facts.rows("last-user-of-fill"))
            copies = {each: full for each, full in decisions.copies.items() if each not in spared}
            edited = with_copies(decisions, copies)
            warnings += decisions.not_in_place_warnings()
            # An insertion did not read the window that it replaces, but its copy does.
            insertions = {row[0] for row in facts.rows("inserts-subset")}
            if not any(op in insertions and full for (op, _), full in copies.items()):
                return edited, warnings
            facts = reread(facts, edited)
    except Refused as error:
        return source, [error.diagnostic]
    except CannotBufferize as error:
        return source, [error.diagnostic(facts.program.source)]


def _unknown_spaces(decisions: Decisions) -> list[Diagnostic]:
    """A copy follows its source into any space, but a tensor without contents must state one."""
    empty = (op.operands[index] for (op, index), full in decisions.copies.items() if not full)
    return decisions.space_errors() if not all(map(decisions.is_placed, empty)) else []
