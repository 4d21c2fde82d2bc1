"""Loads the files in which users give their operations and functions a concrete meaning."""

import os
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from eggcrate._config.options import InputError
from eggcrate._files import source_of
from eggcrate.frontend.diagnostics import Diagnostic, diagnose, has_errors
from eggcrate.frontend.ir.core import Chunk, Operation
from eggcrate.frontend.parser.attributes import spell_symbol
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.machine import Machine
from eggcrate.oracle.meanings import Meaning
from eggcrate.oracle.values import Fault


@dataclass(frozen=True)
class _Definition(Meaning):
    """The meaning of a declaration that a file of MLIR defines."""

    def __call__(self, machine: Machine, operation: Operation, *operands: Any) -> list[Any]:
        try:
            return list(self.function(machine, operands))
        except Fault as fault:
            fault.operation, fault.notes = operation, ()  # Its own places are in the other file.
            raise


def load_meanings(given: Iterable[object]) -> list[Meaning]:
    """Each is a meaning, or the path of a file that defines some: in Python, or else as MLIR."""
    meanings = []
    for each in given:
        if isinstance(each, str | os.PathLike):
            source = source_of(Path(each), os.fspath(each))
            meanings += (_functions_in if source.name.endswith(".mlir") else _meanings_in)(source)
        elif isinstance(each, Meaning):
            meanings.append(each)
        else:
            raise TypeError(f"semantics are paths, or made with eggcrate.operation; got {each!r}")
    for each in meanings:
        if each.name.startswith("@") and len(each.forms) != 1:
            code = each.function.__code__
            message = f"the function {each.name} needs its one type, such as '(i32) -> i32'"
            source = Source(code.co_filename, "\n" * code.co_firstlineno)
            raise InputError([_invalid(source, code.co_firstlineno - 1, message)])
    return meanings


def _call(chunk: Chunk, function: Operation, machine: Machine, arguments: Any) -> list[Any]:
    machine.targets.update({(user, name): target for user, name, target in chunk.references})
    return machine.call(function, arguments)


def _functions_in(source: Source) -> list[Meaning]:
    program, found = read(source)
    if has_errors(found):
        raise InputError([each for each in found if each.severity == "error"])
    meanings: list[Meaning] = []
    for chunk in program.chunks:
        for function, signature in chunk.signatures.items():
            if function.name == "func.func" and function.symbol and function.regions[0].blocks:
                sides = signature.parameters, signature.outcomes
                types = (", ".join(v.type.text for v in side if v.type) for side in sides)
                form = "({}) -> ({})".format(*types)
                name, run = spell_symbol(function.symbol), partial(_call, chunk, function)
                meanings.append(_Definition(name, run, (form,)))
    if not meanings:
        raise InputError([_invalid(source, 0, "this file defines no function")])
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
