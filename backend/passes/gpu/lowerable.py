"""Brings GPU work into the form that upstream lowers to calls of its runtime."""

from collections import Counter
from collections.abc import Iterator

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.gpu.copies import with_plain_copies
from eggcrate.backend.passes.gpu.streams import Scope, with_streams
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.layouts import buffer_type
from eggcrate.frontend.ir.sizes import stored_bytes
from eggcrate.frontend.rewriter import type_of
from eggcrate.frontend.source import Source

_CHANGED_SIGNATURE = (
    "upstream cannot wait for a token that a call has passed, so this function's tokens become"
    " i1s, and whoever passes one waits first; callers outside this file must do the same"
)


def lowerable(facts: Facts, is_wanted: Scope = bool) -> tuple[Source, list[Diagnostic]]:
    source = facts.program.source
    found = [
        diagnose(source, operation.start, "error", "not-lowerable", message)
        for operation, message in _obstacles(facts)
        if is_wanted(operation)
    ]
    if found or not facts.rows("stream-work"):
        return source, found
    functions = {function for function, _ in facts.rows("retyped-function") if is_wanted(function)}
    for function in functions & {function for (function,) in facts.rows("exposed")}:
        found.append(
            diagnose(source, function.start, "warning", "token-retyped", _CHANGED_SIGNATURE)
        )
    if (source := with_plain_copies(facts, is_wanted)) is not facts.program.source:
        parts = {
            facts.program.chunk_index(each) for each in facts.program.operations if is_wanted(each)
        }
        facts, _ = facts.of(source)
        is_wanted = _within(facts, parts)
    return with_streams(facts, is_wanted), found


def still_lowerable(before: Facts, source: Source) -> tuple[Source, list[Diagnostic]]:
    """Mend the parts of a file that upstream could lower before a pass added work to them."""
    if source is before.program.source or not before.rows("stream-work"):
        return source, []
    after = before.of(source)[0].with_scalar_bodies()
    old, new = (Counter(_parts(facts, "stream-work")) for facts in (before, after))
    parts = {part for part in new if new[part] != old[part]} - {*_parts(before, "not-lowerable")}
    return lowerable(after, _within(after, parts)) if parts else (source, [])


def _parts(facts: Facts, table: str) -> Iterator[int]:
    """Each part of a split file is a program of its own."""
    return (facts.program.chunk_index(operation) for (operation,) in facts.rows(table))


def _within(facts: Facts, parts: set[int]) -> Scope:
    return lambda operation: facts.program.chunk_index(operation) in parts


def _obstacles(facts: Facts) -> Iterator[tuple[Operation, str]]:
    for (operation,) in facts.rows("allocates-layout"):
        yield operation, "upstream allocates no layout on a device; take a view of a plain buffer"
    for (operation,) in (*facts.rows("copies-view"), *facts.rows("fills-by-copy")):
        for of in (type_of(each) for each in operation.operands if type_of(each).kind == "memref"):
            assert of.element
            buffer = buffer_type(of)
            if buffer.layout and not (buffer.strides and stored_bytes(of.element, operation)):
                yield operation, f"upstream copies no {of.text}, and its bytes cannot be located"
