"""--bufferize: turns tensors into memrefs in their inferred spaces."""

from collections.abc import Iterator

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.bufferize.conversion import Conversion
from eggcrate.backend.passes.bufferize.decisions import CannotBufferize, Decisions
from eggcrate.backend.passes.bufferize.preparation import (
    Refused,
    decomposed,
    reread,
    settled,
    unshared,
    with_own_copies,
    without_conflict,
)
from eggcrate.backend.passes.bufferize.tensor_globals import with_memref_globals
from eggcrate.frontend.diagnostics import Diagnostic, counted, diagnose
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.names import short_name
from eggcrate.frontend.rewriter import type_of
from eggcrate.frontend.source import Source


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    source, decisions = facts.program.source, Decisions(facts)
    if errors := decisions.space_errors():
        return source, errors
    try:
        if (lowered := reread(facts, with_memref_globals(facts))) is not facts:
            facts, decisions = lowered, Decisions(lowered)
            if errors := decisions.space_errors():
                return source, errors
        facts = settled(without_conflict(facts, decomposed(decisions)))
        while True:
            decisions = decisions if facts is decisions.facts else Decisions(facts)
            conversion = Conversion(decisions)
            converted = conversion.source()
            # A copy for a layout shows only now.
            shared = [each for each in conversion.relaid if each in facts.rows("shared-operand")]
            if not shared:
                break
            facts = unshared(with_own_copies(decisions, dict.fromkeys(shared, True)))
        if decisions.users_operations:
            reread(facts, converted)
        return converted, [*decisions.not_in_place_warnings(), *_kept(facts), *conversion.remarks]
    except Refused as error:
        return source, [error.diagnostic]
    except CannotBufferize as error:
        return source, [error.diagnostic(facts.program.source)]


def _kept(facts: Facts) -> Iterator[Diagnostic]:
    rows = sorted(facts.rows("kept-because"), key=lambda row: -row[1].id)
    for operation, (value, reason) in {row[0]: row[1:] for row in rows}.items():
        what = f"{short_name(value)}, a {type_of(value).text}"
        message = f"{operation.name} keeps its tensors: {reason} {what}"
        yield diagnose(facts.program.source, operation.start, "warning", "not-bufferized", message)
    yield from _unlowered(facts)


def _unlowered(facts: Facts) -> Iterator[Diagnostic]:
    """One warning for each function and dialect, as a network has hundreds of such operations."""
    groups: dict[tuple[Operation, str], list[Operation]] = {}
    for operation, frame, advice in facts.rows("unlowered"):
        groups.setdefault((frame, advice), []).append(operation)
    for (_, advice), members in sorted(groups.items(), key=lambda item: item[0][0].id):
        first = min(members, key=lambda op: op.id)
        others = f" and {counted(len(members) - 1, 'more operation')} keep their"
        message = f"{first.name}{others if members[1:] else ' keeps its'} tensors, and no memref"
        message += f" form exists; lower the dialect first, with {advice}"
        yield diagnose(facts.program.source, first.start, "warning", "not-bufferized", message)
