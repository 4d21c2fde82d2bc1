"""Picks the function that `run` interprets, and reports its faults."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from eggcrate._codes import built_in_codes
from eggcrate._compare.functions import named_functions
from eggcrate._compare.parts import parts_of
from eggcrate._config.options import InputError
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
from eggcrate.oracle.values import Fault, as_lists


def entry_of(chunk: Chunk, name: str | None) -> Operation:
    """By default it is @main, or the one public function."""
    functions = {op.symbol or "": op for op in chunk.signatures if op.regions[0].blocks}
    paths = named_functions(chunk)
    public = [
        n
        for n, op in functions.items()
        if op.name == "func.func" and "sym_visibility" not in op.attributes
    ]
    wanted = name.removeprefix("@") if name else public[0] if len(public) == 1 else "main"
    functions |= paths
    if wanted not in functions:
        hint = suggestion(wanted, functions) or "; name the one to run with --entry"
        raise UnknownName(f"there is no function @{wanted}{hint}")
    return functions[wanted]


def chunks_to_run(
    program: Program, errors: Sequence[Diagnostic], number: int | None
) -> list[tuple[Chunk, Chunk]]:
    """Return each chunk as it was read, and with what it needs from other dumps."""
    if number is None:
        return [(chunk, chunk) for chunk in program.chunks]
    parts = parts_of(program)
    if not 0 < number <= len(parts):
        hint = "" if parts[1:] or program.is_split else "; see --split-input-file"
        raise UnknownName(f"there is no part {number}, as the file has {len(parts)}{hint}")
    part = parts[number - 1]
    if not (part.own and part.chunk):
        raise InputError(part.among(errors))
    return [(part.own, part.chunk)]


def run_function(
    chunk: Chunk, function: Operation, arguments: Sequence[Any], shows_memory: bool, mode: Mode
) -> Outcome:
    wanted = [each.type.text for each in chunk.signatures[function].parameters if each.type]
    if len(wanted) != (count := len(positional(arguments))):
        listed = f"{counted(len(wanted), 'argument')} ({', '.join(wanted)})"
        raise UnknownName(f"@{function.symbol} takes {listed}, not {count}; see --arguments")
    callees = (op.attributes["callee"] for op in chunk.operations if "callee" in op.attributes)
    functions = {each.symbol or "" for each in chunk.signatures}
    known = {Global: {*globals_of(chunk)}, Writes: functions.union(*(c.strings for c in callees))}
    for each in arguments:
        if isinstance(each, Global | Writes) and each.name not in known[type(each)]:
            what = "mutable global" if isinstance(each, Global) else "function"
            hint = suggestion(each.name, known[type(each)])
            raise UnknownName(f"there is no {what} @{each.name}{hint}; see --arguments")
    shown = [*globals_of(chunk)] * shows_memory
    return execute(chunk, function, arguments, mode, shown)


def run_traced(
    chunk: Chunk, function: Operation, arguments: Sequence[Any], shows_memory: bool, mode: Mode
) -> Outcome:
    """Also say where the poison comes from that the run shows."""
    run = partial(run_function, chunk, function, arguments, shows_memory)
    return with_origins(run, function, mode)


def memory_of(outcome: Outcome) -> dict[str, Any]:
    held = {
        f"argument {n}": "freed" if n in outcome.freed else as_lists(each)
        for n, each in outcome.contents.items()
    }
    return held | {f"@{name}": as_lists(each) for name, each in outcome.globals.items()}


def as_diagnostic(program: Program, fault: Fault) -> Diagnostic:
    assert fault.operation
    is_warning = fault.is_warning or built_in_codes()[fault.code].severity == "warning"
    severity: Severity = "warning" if is_warning else "error"
    notes = [(operation.start, text) for operation, text in fault.notes]
    return diagnose(
        program.source, fault.operation.start, severity, fault.code, fault.message, notes
    )
