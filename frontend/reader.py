"""Reads a source into a program. A chunk with a fault is reported and left out."""

import re
from collections.abc import Iterator, Sequence

from eggcrate.frontend.builder import Builder
from eggcrate.frontend.diagnostics import Diagnostic, ReadError, diagnose
from eggcrate.frontend.ir import Program
from eggcrate.frontend.source import Source
from eggcrate.frontend.symbols import link_symbols
from eggcrate.frontend.syntax.draft import Parser
from eggcrate.frontend.verify import verify

_SEPARATOR = re.compile(r"(?<![^\r\n\ufeff])[ \t]*// -----")
_BYTECODE = "ML\udcefR"


def read(source: Source, split_input_file: bool = False) -> tuple[Program, list[Diagnostic]]:
    program = Program(source)
    if source.text.startswith(_BYTECODE):
        faults = [ReadError(0, "this is MLIR bytecode; `mlir-opt FILE` prints it as text")]
    elif source.is_utf16:
        faults = [ReadError(0, "this file is UTF-16; save it as UTF-8")]
    else:
        spans = _chunk_spans(source, split_input_file)
        faults = [fault for span in spans for fault in _add_chunk(program, *span)]
    remarks = [
        diagnose(source, op.start, "remark", "opaque-op", f"no format describes {op.name}")
        for op in program.operations
        if op.form == "opaque"
    ]
    return program, [fault.diagnostic(source) for fault in faults] + remarks


def _chunk_spans(source: Source, split: bool) -> Iterator[tuple[int, int]]:
    cuts = [match.start() for match in _SEPARATOR.finditer(source.text)] if split else []
    return zip([source.start, *cuts], [*cuts, len(source.text)], strict=True)


def _add_chunk(program: Program, start: int, end: int) -> Sequence[ReadError]:
    first_point = program.chunks[-1].operations[0].exit + 1 if program.chunks else 0
    try:
        parser = Parser(program.source.text, start, end)
        builder = Builder(parser, first_point)
        try:
            builder.build()
        except RecursionError:
            return [ReadError(parser.start, "types or attributes are nested too deeply")]
    except ReadError as error:
        return [error]
    chunk = builder.chunk
    faults = builder.faults or list(link_symbols(chunk)) or list(verify(chunk))
    if not faults:
        program.add(chunk)
    return faults
