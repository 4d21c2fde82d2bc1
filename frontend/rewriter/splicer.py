"""Puts lines around operations, or in their place. It is quicker than a tree, and moves nothing."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from eggcrate.frontend.ir.core import Operation, Program
from eggcrate.frontend.rewriter.fresh_names import FreshNames
from eggcrate.frontend.source import Source, Splice

_NAME = re.compile(r"%[\w$.-]+")
_COMMENT = re.compile(r"(?:[ \t]*//[^\r\n]*)?")
_LINE_END = re.compile(r"[ \t]*(\r\n|\r|\n|)")
_DEEPEST_INDENT = 200


def location_of(program: Program, operation: Operation) -> str:
    """Return the `loc(...)` that ends an operation, with the gap before it."""
    parser = program.parser_at(operation)
    while parser.text.find("loc(", parser.start, operation.end) >= 0:
        before = parser.previous_end
        parser.skip_location()
        if parser.previous_end == operation.end:
            return parser.text[before : operation.end]
        parser.seek(parser.brace_ends.get(parser.start, parser.end))
    return ""


class Splicer:
    """Lines get the location of the operation beside them. Those at one place keep their order."""

    def __init__(self, program: Program) -> None:
        self.splices: list[Splice] = []
        self._program, self._text = program, program.source.text
        self._break = program.source.line_break
        self._has_locations = "loc(" in self._text
        self._before: defaultdict[Operation, list[str]] = defaultdict(list)
        self._replacements: dict[Operation, Sequence[str]] = {}
        self._firsts = [chunk.operations[0].id for chunk in program.chunks]
        self._names: dict[int, FreshNames] = {}

    def fresh(self, hint: str, near: Operation) -> str:
        """Return a name unlike all others in that part of the file."""
        index = bisect_right(self._firsts, near.id) - 1
        if index not in self._names:
            chunk = self._program.chunks[index]
            found = _NAME.findall(self._text, chunk.operations[0].start, chunk.parser.limit)
            self._names[index] = FreshNames(found)
        return self._names[index].like(hint)

    def _indent(self, operation: Operation) -> str | None:
        """Return what stands before the operation on its line, if that is just white space."""
        start = operation.start
        before = self._text[max(self._program.source.start, start - _DEEPEST_INDENT) : start]
        rest = before.rstrip(" \t")
        return before[len(rest) :] if rest[-1:] in "\r\n" else None

    def _gap(self, operation: Operation) -> str:
        indent = self._indent(operation)
        return " " if indent is None else self._break + indent

    def _joined(self, operation: Operation, lines: Sequence[str]) -> str:
        if self._has_locations and (location := location_of(self._program, operation)):
            lines = [line + location for line in lines]
        return lines[0] if len(lines) == 1 else self._gap(operation).join(lines)

    def before(self, operation: Operation) -> list[str]:
        """Return the lines that stand before an operation, to be changed."""
        return self._before[operation]

    def after(self, operation: Operation, lines: Sequence[str]) -> None:
        comment = _COMMENT.match(self._text, operation.end)
        assert comment
        gap = self._break + (self._indent(operation) or "")
        self.splices.append((comment.end(), comment.end(), gap + self._joined(operation, lines)))

    def replace(self, operation: Operation, lines: Sequence[str]) -> None:
        self._replacements[operation] = lines

    def _removal(self, operation: Operation) -> Splice:
        indent, line_end = self._indent(operation), _LINE_END.match(self._text, operation.end)
        assert line_end
        if line_end[1] and indent is not None:
            return operation.start - len(indent), line_end.end(), ""
        return operation.start, line_end.start(1), ""  # Something else shares its line.

    def insertion(self, operation: Operation, lines: Sequence[str]) -> Splice:
        return (
            operation.start,
            operation.start,
            self._joined(operation, lines) + self._gap(operation),
        )

    def source(self, further: Iterable[Splice] = ()) -> Source:
        splices, before = [*further, *self.splices], dict(self._before)
        for op, lines in self._replacements.items():
            if both := [*before.pop(op, ()), *lines]:
                splices.append((op.start, op.end, self._joined(op, both)))
            else:
                splices.append(self._removal(op))
        splices += (self.insertion(op, lines) for op, lines in before.items() if lines)
        return self._program.source.spliced(splices)
