"""Reads the files that the API is given."""

import os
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


def files_under(folder: str | os.PathLike[str], suffix: str = ".mlir") -> list[str]:
    """Return the files at any depth, leaving out hidden folders."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [os.path.join(parent, name) for name in names if name.endswith(suffix)]
    return sorted(found, key=Path)
