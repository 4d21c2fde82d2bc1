"""Converts between places in a source and the protocol's positions.

pygls would also end lines at form feeds and U+2028, where the protocol does not.
"""

from lsprotocol import types

from eggcrate._lsp.messages import Place
from eggcrate.frontend.source import Source

# The codec of each encoding, and the bytes of its unit.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """If a client sends a byte order mark, it counts it as a character. A source does not."""

    def __init__(self, encoding: str, source: Source) -> None:
        self._codec, self._unit = _CODECS[encoding]
        self._source = source

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line, or of the file, means that end."""
        source, line = self._source, position.line + 1
        if line > source.place(len(source.text))[0]:
            return len(source.text)
        start = source.offset(line, 1) if position.line else 0
        end = source.offset(line, 1) + len(source.line(line))
        text, units = source.text[start : min(end, start + position.character)], 0
        if text.isascii():
            return start + len(text)
        for index, character in enumerate(text):
            if (units := units + self._units(character)) > position.character:
                return start + index
        return start + len(text)

    def place(self, position: types.Position) -> tuple[int, int]:
        return self._source.place(self.offset(position))

    def position(self, offset: int) -> types.Position:
        source = self._source
        line = source.place(offset)[0]
        start = source.offset(line, 1) if line > 1 else 0
        return types.Position(line - 1, self._units(source.text[start:offset]))

    def range(self, place: Place) -> types.Range:
        """The place may be in another file."""
        is_marked = place.file == self._source.name and place.line == 1
        mark = self._source.text[: self._source.start] * is_marked
        line, column = max(place.line - 1, 0), max(place.column - 1, 0)
        start = self._units(mark + place.source_line[:column])
        end = start + self._units(place.source_line[column : column + place.length])
        return types.Range(types.Position(line, start), types.Position(line, end))
