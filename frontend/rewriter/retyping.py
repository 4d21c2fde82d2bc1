"""Gives an operation other operands and types, and keeps the rest of its text.

Finding the places is slow, so it is done once for all operations that differ only in their names.
"""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, count

from eggcrate.frontend.ir.core import Block, Operation, Program, Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.rewriter.header import Headers
from eggcrate.frontend.rewriter.nodes import NAME_MARK, Body, Name, Node, operand_lists
from eggcrate.frontend.source import Splice

_NAME = re.compile(r"%[\w$.-]+(?:#[0-9]+)?")
_LABEL = re.compile(r"\^[\w$.-]+")
_MARKED = re.compile(f"{NAME_MARK}([0-9]+){NAME_MARK}")

# The new type of each operand, result or argument that changes, by its index. None drops it.
Changes = tuple[tuple[int, Type | None], ...]


class Retyper:
    def __init__(self, program: Program) -> None:
        self._program, self._text = program, program.source.text
        self._templates: dict[Hashable, list[str]] = {}

    def header(
        self,
        operation: Operation,
        names: Sequence[str],
        operands: Changes = (),
        results: Changes = (),
        arguments: Changes = (),
    ) -> list[Splice]:
        """Rewrite the text from the operation's name on, but for its regions.

        `names` has one for each old operand. The arguments are those of the first region.
        """
        spans, named = [(operation.name_start, operation.end)], []
        if operation.regions:
            spans, named = self._outside_regions(operation), _named_outside(operation)
        parts = [_NAME.split(self._text[start:end]) for start, end in spans]
        # Otherwise a name stands for something else, or an operand is mentioned twice.
        is_regular = sum(map(len, parts)) - len(parts) == len(names) + len(named)
        types = [value.type for value in (*operation.operands, *operation.results)]
        key = (operation.name, *chain(*parts), *types, operands, results, arguments)
        templates = self._templates.get(key) if is_regular else None
        if templates is None:
            splices = self._splices(operation, named, operands, results, arguments)
            templates = [self._template(*span, splices) for span in spans]
            if is_regular and operation.form != "opaque":
                self._templates[key] = templates
        filled = (*names, *(value.name for value in named)) if named else names
        pairs = zip(spans, templates, strict=True)
        return [(start, end, template.format(*filled)) for (start, end), template in pairs]

    def _outside_regions(self, operation: Operation) -> list[tuple[int, int]]:
        closings = self._program.parser_at(operation).brace_ends
        spans, start = [], operation.name_start
        for opening in sorted(r.opening for r in operation.regions if r.opening is not None):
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
        return _MARKED.sub(r"{\1}", text.replace("{", "{{").replace("}", "}}"))

    def _splices(
        self,
        operation: Operation,
        named: Sequence[Value],
        operands: Changes,
        results: Changes,
        arguments: Changes,
    ) -> list[Splice]:
        """Each name is written as a mark with its place among the operands and arguments."""
        numbers, changed = count(), dict(operands)

        def operand_names(values: Sequence[Value]) -> list[Name]:
            pairs = [(next(numbers), value) for value in values]
            names = (Name("", changed.get(n, value.type), n, False) for n, value in pairs)
            return [name for name in names if name.type or name.number not in changed]

        fields, passed = operand_lists(operation)
        node = Node(operation, fields=[*map(operand_names, fields)])
        node.passed = [*map(operand_names, passed)]
        node.results = _changed(operation.results, results)
        node.successors = [Body(block) for block in operation.successors]
        node.regions = [[Body(block) for block in r.blocks[:1]] for r in operation.regions]
        if named:
            node.regions[0][0].arguments = _changed(named, arguments, len(operation.operands))
        elif node.regions and node.regions[0]:
            entry = operation.regions[0].blocks[0].arguments
            node.regions[0][0].arguments = _changed(entry, ())
        held = (name for bodies in node.regions for body in bodies for name in body.arguments)
        spelled = {name: str(name) for name in (*node.operands, *held)}
        labels = {body: self._label(body.origin) for body in node.successors if body.origin}
        return Headers(self._program, spelled, labels).splices(node)

    def _label(self, block: Block) -> str:
        found = _LABEL.match(self._text, block.offset)
        assert found
        return found[0]

    def label(self, block: Block, arguments: Changes) -> Iterator[Splice]:
        """Retype the arguments that a label states. Only its last ones can be dropped."""
        if not self._text.startswith("^", block.offset):
            return
        parser, changed = self._program.parser_at(block.region.owner), dict(arguments)
        previous_end = None
        for index, value in enumerate(block.arguments):
            if value.offset < block.offset:
                return
            parser.seek(value.offset)
            parser.advance()
            parser.expect(":")
            start = parser.start
            parser.type()
            if wanted := changed.get(index):
                yield start, parser.previous_end, wanted.text
            parser.skip_location()
            if index in changed and not wanted:
                yield previous_end or value.offset, parser.previous_end, ""
            previous_end = parser.previous_end


def _named_outside(operation: Operation) -> list[Value]:
    """Return the arguments of the first region, if the operation's own text names them."""
    region = operation.regions[0]
    arguments = region.blocks[0].arguments if region.blocks else []
    opening = region.opening or 0
    return arguments if arguments and arguments[0].name and arguments[0].offset < opening else []


def _changed(values: Sequence[Value], changes: Changes, first: int = 0) -> list[Name]:
    changed = dict(changes)
    return [
        Name(value.name, changed.get(index, value.type), first + index, False)
        for index, value in enumerate(values)
        if changed.get(index, True)
    ]
