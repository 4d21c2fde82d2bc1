"""`eggcrate run`, and the files in which users give their operations a concrete meaning."""

import os
import traceback
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from eggcrate._codes import built_in_codes
from eggcrate._files import source_of
from eggcrate._options import InputError
from eggcrate.frontend.diagnostics import (
    Diagnostic,
    Severity,
    UnknownName,
    counted,
    diagnose,
    suggestion,
)
from eggcrate.frontend.ir import Chunk, Operation, Program
from eggcrate.frontend.source import Source
from eggcrate.oracle.execution import execute
from eggcrate.oracle.machine import Mode, Record
from eggcrate.oracle.meanings import Meaning
from eggcrate.oracle.values import Fault


def load_meanings(given: Iterable[object]) -> list[Meaning]:
    """Each is a meaning, or the path of a Python file whose top level defines some."""
    meanings = []
    for each in given:
        if isinstance(each, str | os.PathLike):
            meanings += _meanings_in(source_of(Path(each), os.fspath(each)))
        elif isinstance(each, Meaning):
            meanings.append(each)
        else:
            raise TypeError(f"semantics are paths, or made with eggcrate.operation; got {each!r}")
    return meanings


def _meanings_in(source: Source) -> list[Meaning]:
    names: dict[str, Any] = {"__name__": "semantics", "__file__": source.name}
    try:
        exec(compile(source.text[source.start :], source.name, "exec"), names)
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == source.name]
        line = frames[-1].lineno if frames else getattr(error, "lineno", None)
        message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        raise InputError([_invalid(source, source.offset(line or 1, 1), message)]) from None
    if meanings := [each for each in names.values() if isinstance(each, Meaning)]:
        return meanings
    raise InputError([_invalid(source, 0, "nothing here is marked with @eggcrate.operation(...)")])


def _invalid(source: Source, offset: int, message: str) -> Diagnostic:
    return diagnose(source, offset, "error", "invalid-semantics", message)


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


def run_chunk(chunk: Chunk, entry: str | None, arguments: Sequence[Any], mode: Mode) -> Record:
    function = entry_of(chunk, entry)
    wanted = [each.type.text for each in chunk.signatures[function].parameters if each.type]
    if len(wanted) != len(arguments):
        listed = f"{counted(len(wanted), 'argument')} ({', '.join(wanted)})"
        raise UnknownName(
            f"@{function.symbol} takes {listed}, not {len(arguments)}; see --arguments"
        )
    return execute(chunk, function, arguments, mode)


def as_diagnostic(program: Program, fault: Fault) -> Diagnostic:
    assert fault.operation
    is_warning = built_in_codes()[fault.code].severity == "warning"
    severity: Severity = "warning" if is_warning else "error"
    notes = [(operation.start, text) for operation, text in fault.notes]
    return diagnose(
        program.source, fault.operation.start, severity, fault.code, fault.message, notes
    )
