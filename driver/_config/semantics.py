"""Loads the Python files in which users give their operations a concrete meaning."""

import os
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from eggcrate._config.options import InputError
from eggcrate._files import source_of
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.source import Source
from eggcrate.oracle.meanings import Meaning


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
