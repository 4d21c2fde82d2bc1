"""A file's text, and the lines and columns of offsets into it."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

_BOM = "\ufeff"
_LINE_BREAK = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Source:
    """Text exactly as it was saved, so that `encode` gives the same bytes back."""

    name: str
    text: str

    @classmethod
    def decode(cls, name: str, data: bytes) -> "Source":
        return cls(name, data.decode("utf-8", "surrogateescape"))

    def encode(self) -> bytes:
        return self.text.encode("utf-8", "surrogateescape")

    @property
    def start(self) -> int:
        """The offset of the first character after a byte order mark."""
        return int(self.text.startswith(_BOM))

    @property
    def is_utf16(self) -> bool:
        return self.text.startswith(("\udcff\udcfe", "\udcfe\udcff"))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [self.start, *(match.end() for match in _LINE_BREAK.finditer(self.text))]

    def place(self, offset: int) -> tuple[int, int]:
        """Return the line and the column, both from 1. A column counts characters."""
        offset = max(offset, self.start)
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        starts = self._line_starts
        end = starts[number] if number < len(starts) else len(self.text)
        return self.text[starts[number - 1] : end].rstrip("\r\n")
