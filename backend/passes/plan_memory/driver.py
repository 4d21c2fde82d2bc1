"""--plan-memory: packs the static buffers of each function into one arena for each space."""

from collections.abc import Callable, Iterator, Sequence

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.plan_memory.arenas import Arena
from eggcrate.backend.passes.plan_memory.emit import with_arenas
from eggcrate.backend.passes.plan_memory.shorten.phase import shorten
from eggcrate.backend.passes.plan_memory.spill.driver import within_limits
from eggcrate.frontend.diagnostics import Diagnostic, diagnose, has_errors
from eggcrate.frontend.ir.names import short_name
from eggcrate.frontend.source import Source

Phase = Callable[[Facts], tuple[Source, list[Diagnostic]]]


def _place_and_emit(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    """Only a placement shows whether a limit is met, so spilling goes around this phase."""
    return within_limits(facts, _emit)


def _emit(facts: Facts, arenas: Sequence[Arena]) -> tuple[Source, list[Diagnostic]]:
    return with_arenas(facts, arenas), [*_remarks(facts)]


# A phase that changes nothing returns the source that it was given.
_PHASES: list[Phase] = [shorten, _place_and_emit]


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    source, found = facts.program.source, list[Diagnostic]()
    for phase in _PHASES:
        if source is not facts.program.source:
            facts, errors = facts.of(source)
            found += errors
        if has_errors(found):
            break
        source, more = phase(facts)
        found += more
    return source, found


def _remarks(facts: Facts) -> Iterator[Diagnostic]:
    for buffer, reason, cause in facts.rows("not-planned"):
        notes = [(cause.start, f"{cause.name} gets it here")] * (cause is not buffer.owner)
        message = f"{short_name(buffer)} stays as it is: {reason}"
        offset = buffer.owner.start if buffer.is_result else buffer.offset
        yield diagnose(facts.program.source, offset, "remark", "not-planned", message, notes)
