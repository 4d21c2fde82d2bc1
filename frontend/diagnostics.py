"""What eggcrate reports, and where."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from eggcrate.frontend.source import Source

Severity = Literal["error", "warning", "remark"]


@dataclass(frozen=True)
class Location:
    """An operation's `loc(...)`, with aliases resolved, and the first place that it names."""

    text: str
    file: str | None = None
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        if self.file is None:
            return self.text
        place = f"{self.file}:{self.line}" + f":{self.column}" * bool(self.column)
        is_plain = self.text.count('"') == 2 and self.text.startswith('loc("')
        return place if is_plain else f"{place}, {self.text}"


@dataclass(frozen=True)
class Note:
    """A place that explains a diagnostic."""

    file: str
    line: int
    column: int
    message: str
    source_line: str = field(default="", repr=False, compare=False)
    loc: Location | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Diagnostic:
    """One finding. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    severity: Severity
    code: str
    message: str
    notes: tuple[Note, ...] = ()
    source_line: str = field(default="", repr=False, compare=False)
    loc: Location | None = field(default=None, repr=False, compare=False)
    # The symbol of the nearest function or module around it.
    function: str | None = field(default=None, repr=False, compare=False)


def note_at(source: Source, offset: int, message: str) -> Note:
    line, column = source.place(offset)
    return Note(source.name, line, column, message, source.line(line))


def diagnose(
    source: Source,
    offset: int,
    severity: Severity,
    code: str,
    message: str,
    notes: Iterable[tuple[int, str]] = (),
) -> Diagnostic:
    """Make a diagnostic from offsets. Each note is an offset and a message."""
    placed = [note_at(*source.original(at), text) for at, text in notes]
    source, offset = source.original(offset)
    line, column = source.place(offset)
    return Diagnostic(
        source.name, line, column, severity, code, message, tuple(placed), source.line(line)
    )


def in_source_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return sorted(diagnostics, key=lambda d: (d.line, d.column, d.code, d.message))


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(d.severity == "error" for d in diagnostics)


def read_errors_in(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [d for d in diagnostics if d.code in (ReadError.code, InvalidIR.code)]


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def suggestion(name: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """Return what a message about a misspelt name ends in, or nothing."""
    from difflib import get_close_matches

    close = get_close_matches(name, list(known), n=1, cutoff=likeness)
    return f"; did you mean '{close[0]}'?" if close else ""


class UnknownName(LookupError):
    """A question names a relation, a dialect or a value that is not there."""


class ReadError(Exception):
    """Text that cannot be read."""

    code = "syntax"

    def __init__(self, offset: int, message: str, *notes: tuple[int, str]) -> None:
        super().__init__(message)
        self.offset = offset
        self.message = message
        self.notes = notes

    def diagnostic(self, source: Source) -> Diagnostic:
        message = self.message
        if "\x1b[" in source.text[max(0, self.offset - 1) : self.offset + 2]:
            message = "this is a terminal's colour code; save the file without them"
        return diagnose(source, self.offset, "error", self.code, message, self.notes)


class Unexpected(ReadError):
    """Text that does not fit a format. Another release of LLVM may spell an operation so."""


class InvalidIR(ReadError):
    """Text that follows the grammar and still is no valid program."""

    code = "invalid-ir"
