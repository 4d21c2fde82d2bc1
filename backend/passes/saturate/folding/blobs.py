"""The data of `dense_resource` attributes, which stands at the end of a file."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple

from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.ir.core import Operation, Program
from eggcrate.frontend.parser.lexer import Cursor
from eggcrate.frontend.parser.split import chunk_spans
from eggcrate.frontend.source import Source, Span, Splice

_USE = re.compile(r'dense_resource\s*<\s*"?([^"\s>]+)')
_BUILT_IN = re.compile(r"\bdialect_resources\s*:\s*\{(?:[^{}]*\{[^{}]*\}\s*,)*?\s*builtin\s*:\s*\{")
_ALONE = re.compile(r"\{-#\s*dialect_resources\s*:\s*\{\s*builtin\s*:\s*\{\s*\}\s*\}\s*#-\}\s*")
# The digits of a blob follow a quote, `0x`, and four bytes that tell its alignment.
_HEADER = len('"0x00000000')
_LONGEST_INDENT = 200


class _Entry(NamedTuple):
    start: int
    # Where its string begins, and ends.
    value: int
    end: int


def blob_name(attribute_text: str) -> str | None:
    found = _USE.match(attribute_text)
    return found[1] if found else None


def _indent(text: str, offset: int) -> str:
    """Return what stands before the offset in its line, or the end of that."""
    return re.split("[\r\n]", text[max(0, offset - _LONGEST_INDENT) : offset])[-1]


def _is_comment(text: str, offset: int) -> bool:
    before = _indent(text, offset)
    return len(before) < _LONGEST_INDENT and before.lstrip().startswith("//")


class Resources:
    """The blobs of one part of a file. None is decoded until it is asked for."""

    def __init__(self, text: str, span: Span) -> None:
        self._text, self._span = text, span
        self._opening = text.find("{-#", span.start, span.end)
        while self._opening >= 0 and _is_comment(text, self._opening):
            self._opening = text.find("{-#", self._opening + 1, span.end)
        # For each new blob, its string.
        self.added: dict[str, str] = {}

    @cached_property
    def uses(self) -> Counter[str]:
        found = _USE.finditer(self._text, self._span.start, self._span.end)
        return Counter(each[1] for each in found if not _is_comment(self._text, each.start()))

    @cached_property
    def entries(self) -> dict[str, _Entry]:
        found = self._opening >= 0 and _BUILT_IN.search(self._text, self._opening, self._span.end)
        if not found:
            return {}
        cursor, entries = Cursor(self._text, found.end(), self._span.end), dict[str, _Entry]()
        try:
            while not entries or cursor.accept(","):
                start, name = cursor.start, cursor.advance().strip('"')
                cursor.expect(":")
                if name in entries or not cursor.token.startswith('"0x'):
                    return {}
                entries[name] = _Entry(start, cursor.start, cursor.end)
                cursor.advance()
            cursor.expect("}")
        except ReadError:
            return {}
        return entries

    def data(self, name: str) -> bytes:
        _, value, end = self.entries[name]
        return bytes.fromhex(self._text[value + _HEADER : end - 1])

    def add(self, data: bytes, alignment: int) -> str:
        """Return the name of a new blob."""
        names = (f"folded_{number}" for number in count(len(self.added)))
        name = next(
            n for n in names if not any(n in s for s in (self.entries, self.uses, self.added))
        )
        self.added[name] = f'"0x{(alignment.to_bytes(4, "little") + data).hex().upper()}"'
        return name

    def splices(self, before: "Resources", line_break: str) -> Iterator[Splice]:
        """Add what was added before an edit, and drop what that has left without a use."""
        dead = before.uses.keys() - self.uses.keys()
        if not (dead or before.added) or not self.entries:
            return
        text, entries = self._text, [*self.entries.values()]
        first, last = entries[0].start, entries[-1].end
        indent = _indent(text, first)
        kept = [text[e.start : e.end] for name, e in self.entries.items() if name not in dead]
        kept += (f"{name}: {string}" for name, string in before.added.items())
        rest = (
            None
            if kept
            else _ALONE.match(text[self._opening : first] + text[last : self._span.end])
        )
        if rest:
            yield self._opening, self._opening + rest.end() + last - first, ""
        else:
            yield first, last, ("," + (line_break + indent if indent.isspace() else " ")).join(kept)


class Blobs:
    """The blobs of a program, while that is edited."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._parts: dict[Span, Resources] = {}

    def _part(self, span: Span) -> Resources:
        if span not in self._parts:
            self._parts[span] = Resources(self._program.source.text, span)
        return self._parts[span]

    def near(self, operation: Operation) -> Resources:
        return self._part(next(s for s in self._program.spans if operation.start < s.end))

    def updated(self, edited: Source) -> Source:
        if edited is self._program.source or "{-#" not in edited.text:
            return edited
        spans = zip(self._program.spans, chunk_spans(edited, self._program.is_split), strict=True)
        parts = ((self._part(old), Resources(edited.text, new)) for old, new in spans)
        return edited.spliced(s for old, new in parts for s in new.splices(old, edited.line_break))
