"""Finds, reads and writes files."""

import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from eggcrate.frontend.source import Source

# A path or a binary stream is read. A string, or bytes, is the text itself.
Input = str | bytes | os.PathLike[str] | BinaryIO


def source_of(given: Input, name: str | None = None) -> Source:
    if isinstance(given, str):
        return Source(name or "<string>", given)
    if isinstance(given, bytes):
        return Source.decode(name or "<string>", given)
    if not isinstance(given, os.PathLike):
        return Source.read(name or "<stream>", given)
    with open(given, "rb") as stream:
        return Source.read(name or os.fspath(given), stream)


def distinct_sources(paths: Iterable[str | os.PathLike[str]]) -> tuple[Source, ...]:
    """A file that both the project and the command line name is loaded once."""
    distinct = {os.path.realpath(path): path for path in paths}
    return tuple(source_of(Path(path), os.fspath(path)) for path in distinct.values())


def rule_sources(rules: Sequence[object]) -> tuple[Source, ...]:
    """Return the text of each rule file, and then that of the rules in egglog's Python DSL."""
    sources = distinct_sources(each for each in rules if isinstance(each, str | os.PathLike))
    if objects := [each for each in rules if not isinstance(each, str | os.PathLike)]:
        from eggcrate.backend.engine import dsl

        sources += (Source(dsl.NAME, dsl.program_text(objects)),)
    return sources


def files_under(folder: str | os.PathLike[str], suffix: str = ".mlir") -> list[str]:
    """Return the files at any depth, leaving out hidden folders."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [os.path.join(parent, name) for name in names if name.endswith(suffix)]
    return sorted(found, key=Path)


def write_atomically(path: str, text: str) -> None:
    """Replace a file in one step, so that a failure leaves the old contents."""
    data = text.encode("utf-8", "surrogateescape")
    if os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe stays what it is.
        with open(path, "wb") as stream:
            stream.write(data)
        return
    target = os.path.realpath(path)
    scratch = os.path.join(os.path.dirname(target), f".eggcrate-{os.urandom(6).hex()}")
    try:
        with open(scratch, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, scratch)
        os.replace(scratch, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        with suppress(OSError):
            os.unlink(scratch)
