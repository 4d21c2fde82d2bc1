"""Writes the copied functions. Untouched text keeps its bytes, and comments follow their line."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import count

from eggcrate.frontend.ir.core import Block, Operation, Region
from eggcrate.frontend.rewriter.header import (
    LABEL,
    Headers,
    comment_end,
    is_reshaped,
    names_arguments,
)
from eggcrate.frontend.rewriter.names import Spellings
from eggcrate.frontend.rewriter.nodes import (
    REGION,
    Body,
    Node,
    is_closed,
    types_of,
    walk,
)
from eggcrate.frontend.rewriter.rewriter import Rewriter
from eggcrate.frontend.rewriter.splicer import Splicer
from eggcrate.frontend.source import Piece, Source, Splice

_INDENT = re.compile(r"[\r\n]([ \t]*)\Z")

# The writing of something nested, which the caller must finish before it goes on.
_Steps = Iterator["_Steps"]


def text_of(rewriter: Rewriter, splices: Sequence[Splice] = ()) -> Source:
    """Return the edited source, or the very same if nothing was edited.

    This uses the rewriter up. Raises `CannotPrint`. `splices` are changes that no format can print,
    and go only with edits that restructure nothing.
    """
    source = rewriter.program.source
    rewriter.finish()
    if not rewriter.roots:
        return Splicer(rewriter).source(splices) if rewriter.edits or splices else source
    assert not splices
    writer = _Writer(rewriter)
    stack = [writer.span(0, len(source.text), None)]
    while stack:
        if (nested := next(stack[-1], None)) is None:
            stack.pop()
        else:
            stack.append(nested)
    return source.rebuilt(writer.pieces)


def _step(indent: str) -> str:
    return "\t" if indent.endswith("\t") else "  "


class _Writer:
    def __init__(self, rewriter: Rewriter) -> None:
        self.pieces: list[Piece] = []
        self._rewriter, self._program = rewriter, rewriter.program
        self._text, self._break = rewriter.program.source.text, rewriter.program.source.line_break
        self._roots = sorted(rewriter.roots, key=lambda root: root.id)
        self._headers, self._splicer = Headers(rewriter), Splicer(rewriter)
        # The offset from which the gap before each operation, label and closing brace runs.
        self._leads: dict[Operation | Block | Region, int] = {}
        self._label_ends: dict[Block, int] = {}
        self._is_in_comment = False
        # While an operation that has moved is written: its old indentation, and its new one.
        self._shift: tuple[re.Pattern[str], str] | None = None

    def _keep(self, start: int, end: int) -> None:
        if self._shift:
            for found in self._shift[0].finditer(self._text, start, end):
                self._keep_bytes(start, found.start())
                self._add(self._shift[1], found.start())
                start = found.end()
        self._keep_bytes(start, end)

    def _keep_bytes(self, start: int, end: int) -> None:
        if start < end:
            self._leave_comment(self._text[start], start)
            if self.pieces and self.pieces[-1][1:] == (start, ""):
                start = self.pieces.pop()[0]
            self.pieces.append((start, end, ""))

    def _add(self, text: str, place: int) -> None:
        if text:
            self._leave_comment(text[0], place)
            self.pieces.append((place, place, text))

    def _leave_comment(self, first: str, place: int) -> None:
        if self._is_in_comment and first not in "\r\n":
            self.pieces.append((place, place, self._break))
        self._is_in_comment = False

    def _keep_comment(self, offset: int) -> None:
        if (end := comment_end(self._text, offset)) > offset:
            self._keep(offset, end)
            self._is_in_comment = True

    def span(self, start: int, end: int, holder: Operation | None) -> _Steps:
        """Keep the text of an operation, or of the file, but for the functions that were edited."""
        index = bisect_left(self._roots, holder.id if holder else 0, key=lambda root: root.id)
        while index < len(self._roots) and self._roots[index].start < end:
            root, index = self._roots[index], index + 1
            if root.start >= start:
                self._keep(start, root.start)
                start = root.end if root.block else self._program.parser_at(root).limit
                yield self._root(root, start)
        self._keep(start, end)

    def _root(self, root: Operation, end: int) -> _Steps:
        node = self._rewriter.roots[root]
        self._headers.spellings |= Spellings(node).of
        self._name_blocks(node, set(LABEL.findall(self._text, root.start, end)))
        if node.before:
            self._add(self._splicer.insertion(root, node.before)[2], root.start)
        if root.block:
            line = self._program.source.line(self._program.source.place(root.start)[0])
            yield self._old(node, root, line[: len(line) - len(line.lstrip())])
        else:
            yield self._blocks(node.regions[0], root.regions[0], root.start, end, "", "")

    def _name_blocks(self, root: Node, taken: set[str]) -> None:
        fresh = (label for number in count() if (label := f"^bb{number}") not in taken)
        for body in (b for node in walk(root) for region in node.regions for b in region):
            self._headers.labels[body] = self._headers.label(body) or next(fresh)

    def _old(self, node: Node, operation: Operation, indent: str) -> _Steps:
        if operation.regions and not node.regions:
            yield self.span(operation.start, operation.end, operation)
            return
        parts: list[tuple[int, int, str | int]] = [*self._headers.splices(node)]
        for index, region in enumerate(operation.regions):
            if region.opening is not None:
                closing = self._program.parser_at(operation).brace_ends[region.opening]
                if (
                    operation.form == "custom"
                    and index
                    and region.blocks
                    and not node.regions[index]
                ):
                    parts.append((parts[-1][1], closing, ""))  # It goes with its keyword.
                else:
                    parts.append((region.opening, closing, index))
        kept = operation.start
        for start, end, part in sorted(parts, key=lambda part: part[:2]):
            self._keep(kept, start)
            kept = end
            if isinstance(part, int):
                self._keep(start, start + 1)
                region = operation.regions[part]
                yield self._blocks(
                    node.regions[part], region, start + 1, end - 1, indent, _step(indent)
                )
                self._keep(end - 1, end)
            else:
                omitted = zip(node.regions, operation.regions, strict=True)
                yield self._marked(
                    part, [b for b, r in omitted if r.opening is None], indent, start
                )
        self._keep(kept, operation.end)

    def _new(self, node: Node, indent: str, near: Operation) -> _Steps:
        yield self._marked(self._headers.new_text(node), node.regions, indent, near.start, near)
        self._add(self._headers.location(near), near.start)

    def _marked(
        self,
        text: str,
        regions: Sequence[Sequence[Body]],
        indent: str,
        place: int,
        near: Operation | None = None,
    ) -> _Steps:
        first, *rest = self._headers.spelled(text).split(REGION)
        self._add(first, place)
        for (body,), following in zip(regions, rest, strict=False):
            self._add("{", place)
            if any(str(name) not in text for name in body.arguments):
                self._add(self._break + indent + self._heading(body, "^bb0"), place)
            if body.origin and (old := body.origin.region).opening is not None:
                self._lay_out(old, old.opening + 1)
            yield self._nodes(body.nodes, indent + _step(indent), near or self._near(place))
            self._add(f"{self._break}{indent}}}{following}", place)

    def _near(self, offset: int) -> Operation:
        """A stand-in that gives new text a place, and no location."""
        return Operation("", "implicit", None, None, offset, offset, {}, [])

    def _lay_out(self, region: Region, start: int) -> None:
        """Find where the gaps begin. A comment at the end of a line belongs to that line."""
        lead = comment_end(self._text, start) if region.opening is not None else start
        for block in region.blocks:
            if self._text.startswith("^", block.offset):
                parser = self._program.parser_at(region.owner)
                parser.seek(block.offset)
                parser.advance()
                if parser.token == "(":
                    parser.skip_parentheses()
                self._leads[block], self._label_ends[block] = lead, parser.end
                lead = comment_end(self._text, parser.end)
            for operation in (each for each in block.operations if each.form != "implicit"):
                self._leads[operation], lead = lead, comment_end(self._text, operation.end)
        self._leads[region] = lead

    def _blocks(
        self, bodies: Sequence[Body], region: Region, start: int, end: int, outer: str, step: str
    ) -> _Steps:
        if region not in self._leads:
            self._lay_out(region, start)
        if region.opening is not None:
            self._keep_comment(start)
        written = (op for block in region.blocks for op in block.operations if op in self._leads)
        indents = (_INDENT.search(self._text, self._leads[op], op.start) for op in written)
        indent = next((found[1] for found in indents if found), outer + step)
        for body in bodies:
            self._label(body, region, body is bodies[0], outer, start)
            yield self._nodes(body.nodes, indent, self._near(start))
        tail = self._leads[region]
        ends_anew = self.pieces and self.pieces[-1][2] and region.opening is not None
        if ends_anew and not self._text[tail:end].strip(" \t"):
            self._add(self._break + outer, tail)
        else:
            self._keep(tail, end)

    def _heading(self, body: Body, label: str) -> str:
        pairs = zip(body.arguments, types_of(body.arguments), strict=True)
        listed = ", ".join(f"{self._headers.spell(name)}: {of.text}" for name, of in pairs)
        return f"{label}{listed and f'({listed})'}:"

    def _label(self, body: Body, region: Region, is_entry: bool, indent: str, place: int) -> None:
        block = body.origin
        text = self._heading(body, self._headers.label(body))
        if block is None or block not in self._label_ends:
            is_named = region is region.owner.regions[0] and names_arguments(region.owner)
            is_stated = block and not is_reshaped(body.arguments, block.arguments)
            if not is_entry or (body.arguments and not is_named and not is_stated):
                self._add(self._break + indent + text, place)
            return
        kept, end = self._leads[block], self._label_ends[block]
        is_resized = len(body.arguments) != len(block.arguments)
        splices = [(block.offset, end, text)] if is_resized else self._headers.label_splices(body)
        for start, stop, new in splices:
            self._keep(kept, start)
            self._add(new, start)
            kept = stop
        self._keep(kept, end)
        self._keep_comment(end)

    def _nodes(self, nodes: Sequence[Node], indent: str, near: Operation) -> _Steps:
        for node in nodes:
            yield self._line(node, indent, near, is_begun=False)

    def _line(self, node: Node, indent: str, near: Operation, is_begun: bool) -> _Steps:
        """Write an operation and what was put around it. A line that `is_begun` has its gap."""
        operation = node.origin
        near = operation or near
        for each in node.before:
            yield self._line(each, indent, near, is_begun)
            is_begun = False
        is_written = operation is not None and self._is_written(operation)
        shift = self._shift
        if operation and node.is_moved:
            old = _INDENT.search(self._text, self._leads[operation], operation.start)
            self._shift = (re.compile(f"(?<=[\r\n]){old[1]}(?![\r\n])"), indent) if old else None
        if operation and is_written and not is_begun:
            is_begun = self._gap(operation, node.replacement == [])
        if node.replacement is not None:
            for each in node.replacement:
                yield self._line(each, indent, near, is_begun)
                is_begun = False
        elif operation and is_written:
            yield self._old(node, operation, indent)
        elif operation is None or len(node.operands) != len(operation.operands):
            self._add((self._break + indent) * (not is_begun), near.start)
            stated = Node(None, operation.name, node.fields) if operation else node
            yield self._new(stated, indent, near)
        if operation and is_written:
            if node.replacement == [] and comment_end(self._text, operation.end) > operation.end:
                self._add(self._break + indent[:-1], operation.end)
            self._keep_comment(operation.end)
        self._shift = shift
        yield self._nodes(node.after, indent, near)

    def _is_written(self, operation: Operation) -> bool:
        """A clone may come before the region that it stems from, or outlive it."""
        assert operation.block
        if (region := operation.block.region) not in self._leads and region.opening is not None:
            self._lay_out(region, region.opening + 1)
        return operation in self._leads

    def _gap(self, operation: Operation, is_removed: bool) -> bool:
        lead = self._leads[operation]
        if is_removed:
            if length := len(self._text[lead : operation.start].rstrip()):
                self._keep(lead, lead + length)
                self._is_in_comment = True
            return False
        is_bare = lead == operation.start or not self._text[lead].isspace()
        if is_bare and self.pieces and self.pieces[-1][1:] != (lead, ""):
            self._add(
                self._break if operation.parent and is_closed(operation.parent) else " ", lead
            )
        self._keep(lead, operation.start)
        return True
