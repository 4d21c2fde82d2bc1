"""Reads a source into a program. A chunk with a fault is reported and left out."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from eggcrate.frontend.diagnostics import Diagnostic, ReadError, Unexpected, diagnose, suggestion
from eggcrate.frontend.formats.operation_state import Parser
from eggcrate.frontend.formats.registry import BUILT_IN, Catalog, is_further
from eggcrate.frontend.ir.core import Program
from eggcrate.frontend.ir.symbols import link_symbols
from eggcrate.frontend.ir.verify import verify
from eggcrate.frontend.limits import LARGEST_FILE
from eggcrate.frontend.parser.lexer import Cursor
from eggcrate.frontend.parser.operations import ChunkParser
from eggcrate.frontend.parser.split import chunk_spans
from eggcrate.frontend.source import Source, Span

_BYTECODE = "ML\udcefR"
# Names that are less alike may well be two operations.
_MISSPELT = 0.93


def read(
    source: Source, split_input_file: bool = False, catalog: Catalog = BUILT_IN
) -> tuple[Program, list[Diagnostic]]:
    program = Program(source, catalog, split_input_file)
    if refusal := _refusal(source):
        return program, [diagnose(Source(source.name, ""), 0, "error", "syntax", refusal)]
    program.spans = chunk_spans(source, split_input_file)
    misfits: dict[int, Unexpected] = {}
    with _no_collections():
        faults = [fault for span in program.spans for fault in _add_chunk(program, span, misfits)]
    opaque = [o for o in program.operations if o.form == "opaque" and o.name_start not in misfits]
    messages = {name: _undescribed(name, catalog) for name in {op.name for op in opaque}}
    remarks = [
        diagnose(source, op.start, "remark", "opaque-op", messages[op.name]) for op in opaque
    ]
    errors = [fault.diagnostic(source) for fault in faults]
    errors = errors if program.spans[1:] else _with_hints(source, errors)
    return program, [*errors, *_unknown_syntax(program, misfits), *remarks]


def _unknown_syntax(program: Program, misfits: Mapping[int, Unexpected]) -> Iterator[Diagnostic]:
    source = program.source
    starts = {op.name_start: op.start for op in program.operations} if misfits else {}
    for offset, misfit in misfits.items():
        if offset not in starts:  # Its part of the file has errors, which this may well explain.
            yield misfit.diagnostic(source)
            continue
        name = Cursor(source.text, offset).token.strip('"')
        message = f"no format knows this spelling of {name}, so it is opaque"
        notes = [(misfit.offset, misfit.message)]
        yield diagnose(source, starts[offset], "warning", "unknown-syntax", message, notes)


def _with_hints(source: Source, errors: list[Diagnostic]) -> list[Diagnostic]:
    """The parts of a test file often reuse their names."""
    twice = next((each for each in errors if each.message.endswith("is defined twice")), None)
    parts = chunk_spans(source, split_input_file=True) if twice else []
    if not (twice and parts[1:]):
        return errors
    hint = (parts[1].start, "--split-input-file reads the parts between such lines apart")
    notes = twice.notes + diagnose(source, 0, "error", twice.code, "", [hint]).notes
    return [replace(each, notes=notes) if each is twice else each for each in errors]


def _undescribed(name: str, catalog: Catalog) -> str:
    others = catalog.formats_of(name.partition(".")[0])
    if name in others and others[name].syntaxes:
        return f"no format knows this spelling of {name}"
    is_listed = others and name not in others and not is_further(name)
    hint = suggestion(name, others, _MISSPELT) if is_listed else ""
    return f"no format describes {name}{hint}"


@contextmanager
def _no_collections() -> Iterator[None]:
    """All that the reader makes stays alive, so looking for garbage in it is wasted time."""
    if not gc.isenabled():  # If another thread has done that, it also undoes it.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _refusal(source: Source) -> str | None:
    if source.is_too_large or len(source.text) > LARGEST_FILE:
        advice = "elide its constants with --mlir-elide-elementsattrs-if-larger, or split it"
        return f"this file is larger than {LARGEST_FILE >> 20:,} MiB; {advice}"
    if source.text.startswith(_BYTECODE):
        return "this is MLIR bytecode; convert it to text with `mlir-opt FILE -o FILE.mlir`"
    if source.is_utf16:
        return "this file is UTF-16; save it as UTF-8"
    return None


def _add_chunk(program: Program, span: Span, misfits: dict[int, Unexpected]) -> Sequence[ReadError]:
    first_point = program.chunks[-1].operations[0].exit + 1 if program.chunks else 0
    try:
        parser = Parser(program.source.text, span.start, span.end, program.catalog)
        parsed = ChunkParser(parser, first_point, misfits)
        parsed.parse()
    except ReadError as error:
        return [error]
    chunk = parsed.chunk
    # A pass over functions dumps each one without those that it calls.
    is_whole = span.moment is None
    faults = parsed.faults or list(link_symbols(chunk, is_whole)) or list(verify(chunk))
    if not faults:
        program.add(chunk)
    return faults
