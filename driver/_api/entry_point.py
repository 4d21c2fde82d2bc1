"""Picks the function that `run` interprets, and reports its faults."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from eggcrate._codes import built_in_codes
from eggcrate.frontend.diagnostics import (
    Diagnostic,
    Severity,
    UnknownName,
    counted,
    diagnose,
    suggestion,
)
from eggcrate.frontend.ir.core import Chunk, Operation, Program
from eggcrate.oracle.arguments import Global, Writes, positional
from eggcrate.oracle.caller import globals_of
from eggcrate.oracle.execution import Outcome, execute
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.tracing import with_origins
from eggcrate.oracle.values import Fault


def entry_of(chunk: Chunk, name: str | None) -> Operation:
    """By default it is @main, or the one public function."""
    functions = {op.symbol or "": op for op in chunk.signatures if op.regions[0].blocks}
    public = [
        n
        for n, op in functions.items()
        if op.name == "func.func" and "sym_visibility" not in op.attributes
    ]
    wanted = name.removeprefix("@") if name else public[0] if len(public) == 1 else "main"
    if wanted not in functions:
        hint = suggestion(wanted, functions) or "; name the one to run with --entry"
        raise UnknownName(f"there is no function @{wanted}{hint}")
    return functions[wanted]


def run_chunk(chunk: Chunk, entry: str | None, arguments: Sequence[Any], mode: Mode) -> Outcome:
    function = entry_of(chunk, entry)
    wanted = [each.type.text for each in chunk.signatures[function].parameters if each.type]
    if len(wanted) != (count := len(positional(arguments))):
        listed = f"{counted(len(wanted), 'argument')} ({', '.join(wanted)})"
        raise UnknownName(f"@{function.symbol} takes {listed}, not {count}; see --arguments")
    known = {Global: globals_of(chunk), Writes: {each.symbol or "" for each in chunk.signatures}}
    for each in arguments:
        if isinstance(each, Global | Writes) and each.name not in known[type(each)]:
            what = "mutable global" if isinstance(each, Global) else "function"
            hint = suggestion(each.name, known[type(each)])
            raise UnknownName(f"there is no {what} @{each.name}{hint}; see --arguments")
    return with_origins(partial(execute, chunk, function, arguments), function, mode)


def as_diagnostic(program: Program, fault: Fault) -> Diagnostic:
    assert fault.operation
    is_warning = built_in_codes()[fault.code].severity == "warning"
    severity: Severity = "warning" if is_warning else "error"
    notes = [(operation.start, text) for operation, text in fault.notes]
    return diagnose(
        program.source, fault.operation.start, severity, fault.code, fault.message, notes
    )
