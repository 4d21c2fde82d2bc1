"""Tells of each spill, and of what cannot fit."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.plan_memory.spill.needs import Pool
from eggcrate.backend.passes.plan_memory.spill.ways import Absences, Spills
from eggcrate.frontend.diagnostics import Diagnostic, diagnose, note_at
from eggcrate.frontend.ir.names import short_name
from eggcrate.frontend.rewriter import type_of

_WORDS = {
    "moved": "moves to space {}",
    "parked": "waits in space {} while it is idle",
    "refilled": "is freed while it is idle, and filled again",
    "discarded": "is freed until it is overwritten",
}
_MOST_NOTES = 10


def remarks(facts: Facts, spills: Spills, unplanned: Collection[Pool]) -> Iterator[Diagnostic]:
    source = facts.program.source
    for absence, way in spills.items():
        buffer, notes = absence.buffer, []
        if absence.use and absence.next_use:
            notes = [(absence.use.start, "from here"), (absence.next_use.start, "to here")]
        what = f"{short_name(buffer)} {_WORDS[way.kind].format(way.space)}"
        if not absence.use and (staged := facts.result(Absences).stagings.get(buffer)):
            what += ", and is copied in where it is needed"
            notes = [(each.start, f"{each.name} needs it") for each in staged[:_MOST_NOTES]]
        message = f"{what}, to make room in space {type_of(buffer).memref_space} (cost {way.cost})"
        yield diagnose(source, buffer.owner.start, "remark", "buffer-spill", message, notes)
    for function, memory in unplanned:
        message = f"space {memory} gets no arena here: only separate buffers stay within its limit"
        yield diagnose(source, function.start, "remark", "not-planned", message)


def refusals(
    facts: Facts, over: Collection[Pool], errors: Iterable[Diagnostic]
) -> Iterator[Diagnostic]:
    """Add to what `check` says of the best attempt why its buffers do not move."""
    source, memories = facts.program.source, dict(facts.rows("counts-as"))
    reasons = dict(sorted(facts.rows("keeps-space"), key=lambda row: -row[1].id))
    functions = dict(facts.rows("frame"))
    for error in errors:
        notes = []
        for buffer in sorted(reasons, key=lambda buffer: buffer.id):
            space, function = type_of(buffer).memref_space, functions[buffer.owner]
            is_here = note_at(*source.original(function.start), "").line == error.line
            if is_here and (function, memories[space]) in over:
                text = f"{reasons[buffer].name} keeps {short_name(buffer)} in space {space}"
                notes.append(note_at(*source.original(reasons[buffer].start), text))
        message = f"{error.message}; no spill makes it fit"
        yield replace(error, message=message, notes=(*error.notes, *notes[:_MOST_NOTES]))
