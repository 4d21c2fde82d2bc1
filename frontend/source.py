"""A file's text, and the lines and columns of offsets into it."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from operator import itemgetter
from typing import BinaryIO, NamedTuple

from eggcrate.frontend.limits import LARGEST_FILE

_PIECE = 2**20
_BOM = "\ufeff"


# The offsets of a piece of text, and what replaces it.
Splice = tuple[int, int, str]
# The offsets of text that is kept, and new text that follows it.
Piece = tuple[int, int, str]


class Span(NamedTuple):
    """A part of a file that is read on its own."""

    start: int
    end: int
    # For a dump in a log of passes, when it was made, such as "after CSE (cse)".
    moment: str | None = None


class _Origin(NamedTuple):
    """The source before an edit, and where the pieces between its splices began and begin."""

    source: "Source"
    pieces: Sequence[Piece]
    new_starts: list[int]


@dataclass(frozen=True)
class Source:
    """Text exactly as it was saved, so that it encodes to the same bytes again."""

    name: str
    text: str
    # If so, the text was not read.
    is_too_large: bool = False
    origin: _Origin | None = field(default=None, compare=False, repr=False)
    # If it was joined from several files: the first line of each, and its name.
    files: tuple[tuple[int, str], ...] = ()

    @classmethod
    def read(cls, name: str, stream: BinaryIO) -> "Source":
        """Read a stream to its end, unless it is longer than the limit."""
        known = 0
        if stream.seekable():
            start = stream.tell()
            known = stream.seek(0, os.SEEK_END) - start
            stream.seek(start)
        pieces: list[bytes] = []
        length = 0
        while max(known, length) <= LARGEST_FILE:
            piece = stream.read(max(known - length, _PIECE))
            if not piece:
                return cls.decode(name, b"".join(pieces))
            pieces.append(piece)
            length += len(piece)
        return cls(name, "", is_too_large=True)

    @classmethod
    def decode(cls, name: str, data: bytes) -> "Source":
        return cls(name, data.decode("utf-8", "surrogateescape"))

    @classmethod
    def joined(cls, name: str, parts: Iterable["Source"]) -> "Source":
        texts, files, line, length = [], [], 1, 0
        for part in parts:
            texts.append(part.text[part.start :].rstrip() + "\n")
            files.append((line, part.name))
            line, length = (
                line + part.place(part.start + len(texts[-1]) - 1)[0],
                length + len(part.text),
            )
            if part.is_too_large or length > LARGEST_FILE:
                return cls(name, "", is_too_large=True)
        return cls(name, "".join(texts), files=tuple(files))

    def spliced(self, splices: Iterable[Splice]) -> "Source":
        """Splices at one offset keep their order."""
        pieces: list[Piece] = []
        copied = 0
        for start, end, replacement in sorted(splices, key=itemgetter(0, 1)):
            pieces.append((copied, start, replacement))
            if end > copied:
                copied = end
        return self.rebuilt([*pieces, (copied, len(self.text), "")]) if pieces else self

    def rebuilt(self, pieces: Sequence[Piece]) -> "Source":
        texts = [self.text[start:end] + addition for start, end, addition in pieces]
        starts = [*accumulate(map(len, texts), initial=0)][:-1]
        return Source(self.name, "".join(texts), origin=_Origin(self, pieces, starts))

    def original(self, offset: int) -> tuple["Source", int]:
        """Return the place in the file as it was before any pass. New text is where it went in."""
        source = self
        while origin := source.origin:
            index = bisect_right(origin.new_starts, offset) - 1
            start, end, _ = origin.pieces[index]
            source, offset = origin.source, min(start + offset - origin.new_starts[index], end)
        return source, offset

    @property
    def start(self) -> int:
        """The offset of the first character after a byte order mark."""
        return int(self.text.startswith(_BOM))

    @property
    def is_utf16(self) -> bool:
        return self.text.startswith(("\udcff\udcfe", "\udcfe\udcff"))

    @cached_property
    def line_break(self) -> str:
        found = re.search("\r\n?|\n", self.text)
        return found[0] if found else "\n"

    @cached_property
    def _line_starts(self) -> list[int]:
        breaks = re.finditer("\r\n?|\n" if "\r" in self.text else "\n", self.text)
        return [self.start, *(match.end() for match in breaks)]

    def place(self, offset: int) -> tuple[int, int]:
        """Return the line and the column, both from 1. A column counts characters."""
        offset = max(offset, self.start)
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1] + column - 1

    def line(self, number: int) -> str:
        starts = self._line_starts
        end = starts[number] if number < len(starts) else len(self.text)
        return self.text[starts[number - 1] : end].rstrip("\r\n")
