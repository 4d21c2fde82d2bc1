"""Finds, reads and writes files."""

import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from io import TextIOBase
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from eggcrate._modules import Module, printed_module
from eggcrate.frontend.parser.split import is_dump
from eggcrate.frontend.source import Source

# A path or a stream is read. A string, or bytes, is the text itself. A module is printed.
Input = str | bytes | os.PathLike[str] | BinaryIO | TextIO | Module
# As text, this would be one unknown operation, and so pass every check.
_FILE_NAME = re.compile(r"[^\n\"%{]*\.(?:mlir|json)")
# A number for each operation around the one that was dumped, and one for that.
_DUMP_NAME = re.compile(r"(?:[0-9]+_)+")


def source_of(given: Input, name: str | None = None) -> Source:
    if isinstance(given, str):
        if _FILE_NAME.fullmatch(given) and "//" not in given:
            raise TypeError(f"a string is the text itself; for a file, pass Path({given!r})")
        return Source(name or "<string>", given)
    if isinstance(given, bytes):
        return Source.decode(name or "<string>", given)
    if isinstance(given, os.PathLike):
        if dumps := dumps_under(given):
            return Source.joined(name or os.fspath(given), map(source_of, map(Path, dumps)))
        with open(given, "rb") as stream:
            return Source.read(name or os.fspath(given), stream)
    if isinstance(given, TextIOBase):
        return Source(name or "<stream>", given.read())
    if (text := printed_module(given)) is not None:
        return Source(name or "<module>", text)
    if not hasattr(given, "read"):
        kind = type(given).__name__
        raise TypeError(f"expected a Path, a stream, a module or the text, not {kind}")
    return Source.read(name or "<stream>", cast(BinaryIO, given))


def distinct_sources(paths: Iterable[str | os.PathLike[str]]) -> tuple[Source, ...]:
    """A file that both the project and the command line name is loaded once."""
    distinct = {os.path.realpath(path): path for path in paths}
    return tuple(source_of(Path(path), os.fspath(path)) for path in distinct.values())


def files_in(folder: str, suffix: str) -> list[str]:
    names = sorted(os.listdir(folder or os.curdir))
    return [os.path.join(folder, name) for name in names if name.endswith(suffix)]


def files_under(folder: str | os.PathLike[str], suffix: str = ".mlir") -> list[str]:
    """Return the files at any depth, leaving out hidden folders."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [os.path.join(parent, name) for name in names if name.endswith(suffix)]
    return sorted(found, key=Path)


def dumps_under(folder: str | os.PathLike[str]) -> list[str]:
    """Return the files of a folder from --mlir-print-ir-tree-dir in the order of their passes."""
    files = files_under(folder)
    numbers = {file: _DUMP_NAME.match(os.path.basename(file)) for file in files}
    order = {
        file: [*map(int, found[0].split("_")[:-1])] for file, found in numbers.items() if found
    }
    if not files or len(order) < len(files):
        return []
    with open(files[0], encoding="utf-8", errors="replace") as first:
        return sorted(files, key=order.__getitem__) if is_dump(first.read(200)) else []


def programs_at(path: str | os.PathLike[str]) -> list[str]:
    """A folder stands for its `.mlir` files, but a folder of dumps is one log."""
    if os.path.isdir(path) and not dumps_under(path):
        return files_under(path)
    return [os.fspath(path)]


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
