"""Puts lines around operations, or in their place, for a pass that touches most of a large file."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence

from eggcrate.frontend.edits import location_of
from eggcrate.frontend.ir import Operation, Program
from eggcrate.frontend.source import Source, Splice

_NAME = re.compile(r"%[\w$.-]+")
_COMMENT = re.compile(r"(?:[ \t]*//[^\r\n]*)?")
_LINE_END = re.compile(r"[ \t]*(\r\n|\r|\n)")
_DEEPEST_INDENT = 200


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
        self._names: dict[int, tuple[set[str], Counter[str]]] = {}

    def fresh(self, hint: str, near: Operation) -> str:
        """Return a name unlike all others in that part of the file."""
        index = bisect_right(self._firsts, near.id) - 1
        if index not in self._names:
            chunk = self._program.chunks[index]
            found = _NAME.findall(self._text, chunk.operations[0].start, chunk.parser.limit)
            self._names[index] = set(found), Counter()
        taken, counts = self._names[index]
        stem = hint.lstrip("%").replace("#", "_")
        name = stem = f"%v{stem}" if stem[0].isdigit() else f"%{stem}"
        while name in taken:
            name = f"{stem}_{counts[stem]}"
            counts[stem] += 1
        taken.add(name)
        return name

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
        if line_end and indent is not None:
            return operation.start - len(indent), line_end.end(), ""
        return operation.start, operation.end, ""

    def source(self) -> Source:
        splices, before = list(self.splices), dict(self._before)
        for op, lines in self._replacements.items():
            if both := [*before.pop(op, ()), *lines]:
                splices.append((op.start, op.end, self._joined(op, both)))
            else:
                splices.append(self._removal(op))
        splices += (
            (op.start, op.start, self._joined(op, lines) + self._gap(op))
            for op, lines in before.items()
            if lines
        )
        return self._program.source.spliced(splices)
