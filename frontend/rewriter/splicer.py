"""The quick writer, for programs in which nothing moves: it visits only the edited operations."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import chain, count
from operator import attrgetter

from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.rewriter.header import Headers, comment_end, without_overlaps
from eggcrate.frontend.rewriter.nodes import REGION, Body, Name, Node, unfolded
from eggcrate.frontend.rewriter.rewriter import MARK, Rewriter
from eggcrate.frontend.source import Source, Splice

_NAME = re.compile(r"%[\w$.-]+(?:#[0-9]+)?")
_LINE_END = re.compile(r"[ \t]*(\r\n|\r|\n|)")
_DEEPEST_INDENT = 200
_TYPE = attrgetter("type")


class Splicer:
    def __init__(self, rewriter: Rewriter) -> None:
        self._edits, self._program = rewriter.edits, rewriter.program
        self._text, self._break = self._program.source.text, self._program.source.line_break
        self._headers = Headers(rewriter)
        self._templates: dict[Hashable, list[str]] = {}

    def source(self, given: Sequence[Splice] = ()) -> Source:
        splices = [*given]
        for operation in list(self._edits):
            node = self._edits.pop(operation)  # It makes room for the text.
            if node.replacement is not None:
                nodes = node.before + node.replacement + node.after
                splices.append(self._replacement(operation, nodes))
                continue
            if node.before:
                splices.append(self.insertion(operation, node.before))
            if node.origin:
                splices += self._changes(node, operation)
            if node.after:
                end = comment_end(self._text, operation.end)
                gap = self._break + (self._indent(operation) or "")
                splices.append((end, end, gap + self._joined(operation, node.after)))
        return self._program.source.spliced(without_overlaps(splices))

    def insertion(self, operation: Operation, nodes: Sequence[Node]) -> Splice:
        text = self._joined(operation, nodes) + self._gap(operation)
        return operation.start, operation.start, text

    def _indent(self, operation: Operation) -> str | None:
        """Return what stands before the operation on its line, if that is just white space."""
        start = operation.start
        before = self._text[max(self._program.source.start, start - _DEEPEST_INDENT) : start]
        rest = before.rstrip(" \t")
        return before[len(rest) :] if rest[-1:] in "\r\n" else None

    def _gap(self, operation: Operation) -> str:
        indent = self._indent(operation)
        return " " if indent is None else self._break + indent

    def _joined(self, operation: Operation, nodes: Sequence[Node]) -> str:
        lines = self._lines(nodes, self._headers.location(operation))
        return lines[0] if len(lines) == 1 else self._gap(operation).join(lines)

    def _lines(self, nodes: Sequence[Node], location: str) -> list[str]:
        lines = []
        is_plain = len(nodes) == 1 and not (
            nodes[0].before or nodes[0].after or nodes[0].replacement
        )
        for node in nodes if is_plain else unfolded(nodes):
            if node.replacement is not None:
                continue
            text = self._headers.spelled(self._headers.new_text(node))
            for (body,) in node.regions:
                head, _, rest = text.partition(REGION)
                lines += [head + "{", *(f"  {line}" for line in self._lines(body.nodes, location))]
                text = "}" + rest
            lines.append(text + location)
        return lines

    def _replacement(self, operation: Operation, nodes: Sequence[Node]) -> Splice:
        if nodes:
            return operation.start, operation.end, self._joined(operation, nodes)
        indent, line_end = self._indent(operation), _LINE_END.match(self._text, operation.end)
        assert line_end
        if line_end[1] and indent is not None:
            return operation.start - len(indent), line_end.end(), ""
        return operation.start, line_end.start(1), ""  # Something else shares its line.

    def _changes(self, node: Node, operation: Operation) -> list[Splice]:
        splices = [] if operation.form == "implicit" else self._from_template(node, operation)
        if splices is None:
            splices = self._headers.splices(node)
        for body in chain(*node.regions) if node.regions else ():
            splices += self._headers.label_splices(body)
        return splices

    def _from_template(self, node: Node, operation: Operation) -> list[Splice] | None:
        """Finding the places is slow, so it is done once for texts that differ only in names."""
        if node.attributes or node.text or node.function_type or operation.form == "opaque":
            return None
        spans, names, values = [(operation.name_start, operation.end)], node.operands, []
        if not operation.regions:
            text = self._text[operation.name_start : operation.end]
        else:
            spans, region = self._outside_regions(operation), operation.regions[0]
            text = "{}".join([self._text[start:end] for start, end in spans])
            values = region.blocks[0].arguments if region.blocks else []
            if values and values[0].name and values[0].offset < (region.opening or 0):
                names += node.regions[0][0].arguments
            else:
                values = []
        values = operation.operands + values
        unnamed, mentions = _NAME.subn("%_", text)
        if not len(names) <= len(values) == mentions:
            return None  # An operand is new or is mentioned twice, or a name is something else.
        spellings = [name.spelling for name in names]
        new = [*map(_TYPE, names), *map(_TYPE, node.results)]
        old = [*map(_TYPE, values), *map(_TYPE, operation.results)]
        splices = self._headers.result_splices(node, operation)
        if new != old or spellings != [value.name for value in values]:
            key = (unnamed, len(spans), *old, *map(len, node.fields), *new)
            if (templates := self._templates.get(key)) is None:
                found = [s for s in self._headers.splices(_numbered(node)) if s not in splices]
                templates = self._templates[key] = [self._template(*span, found) for span in spans]
            for (start, end), template in zip(spans, templates, strict=True):
                splices.append((start, end, template.format(*spellings)))
        return splices

    def _outside_regions(self, operation: Operation) -> list[tuple[int, int]]:
        closings = self._program.chunk_of(operation).parser.brace_ends
        spans, start = [], operation.name_start
        for opening in sorted([r.opening for r in operation.regions if r.opening is not None]):
            spans.append((start, opening))
            start = closings[opening]
        return [*spans, (start, operation.end)]

    def _template(self, start: int, end: int, splices: Sequence[Splice]) -> str:
        pieces = []
        for first, last, text in splices:
            if start <= first <= last <= end:
                pieces += [self._text[start:first], text]
                start = last
        text = "".join([*pieces, self._text[start:end]])
        return re.sub(f"%{MARK.pattern}", r"{\1}", text.replace("{", "{{").replace("}", "}}"))


def _numbered(node: Node) -> Node:
    """Return a copy whose operands, and then its first arguments, are spelled as their indices."""
    numbers = count()

    def marks(names: Sequence[Name]) -> list[Name]:
        copies = [Name("", name.final.type, next(numbers), False) for name in names]
        return [replace(name, spelling=f"%{name}") for name in copies]

    node = replace(node, fields=[*map(marks, node.fields)], passed=[*map(marks, node.passed)])
    if node.regions and node.regions[0]:
        entry = node.regions[0][0]
        node.regions = [[Body(entry.origin, marks(entry.arguments))], *node.regions[1:]]
    return node
