"""What the server and its worker tell each other. Lines and columns count characters from 1."""

from typing import NamedTuple

from eggcrate._config.options import Options
from eggcrate.frontend.source import Source, Splice


class Setup(NamedTuple):
    """What the server was started with."""

    options: Options
    # A configuration file, or whether to look for each file's own.
    config: str | bool


class Place(NamedTuple):
    file: str
    line: int
    column: int
    length: int
    source_line: str

    @property
    def text(self) -> str:
        return self.source_line[self.column - 1 :][: self.length]

    @classmethod
    def of(cls, source: Source, start: int, end: int) -> "Place":
        line, column = source.place(start)
        return cls(source.name, line, column, end - start, source.line(line))


class Hover(NamedTuple):
    place: Place
    markdown: str


class Hint(NamedTuple):
    # It stands after this.
    place: Place
    label: str


class Fix(NamedTuple):
    title: str
    # Of the diagnostics that it mends.
    code: str
    edits: list[Splice]


class Question(NamedTuple):
    """What can be derived at a place: a diagnostic of this code, or else the facts of a name."""

    title: str
    line: int
    column: int
    code: str = ""
