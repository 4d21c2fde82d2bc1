"""Builds new operations at an insertion point."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Self

from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Attribute, Type, scalar
from eggcrate.frontend.rewriter.nodes import (
    NAME_MARK,
    REGION,
    Body,
    InsertPoint,
    Name,
    Node,
    type_of,
    types_of,
)
from eggcrate.frontend.rewriter.printer import OperationSpec, print_operation, region_mark
from eggcrate.frontend.rewriter.rewriter import Rewriter

_INDEX = scalar("index")


class Builder:
    """Texts begin with the operation's name, and are f-strings that hold names."""

    def __init__(self, rewriter: Rewriter, nodes: InsertPoint) -> None:
        self.rewriter, self.nodes = rewriter, nodes
        self._indices: dict[int, Name] = {}

    def fresh(self, hint: str, of: Type | str | None) -> Name:
        return self.rewriter.fresh(hint, of)

    def emit(self, text: str, *results: Name, bodies: Iterable[Body] = ()) -> Node:
        return self.rewriter.insert(self.nodes, text, results, bodies)

    def value(self, hint: str, of: Type | str | None, text: str, name: Name | None = None) -> Name:
        """Emit an operation with one result: the name that is given, or else a new one."""
        name = name if name and name.spelling else self.fresh(hint, of)
        self.rewriter.insert(self.nodes, text, (name,))
        return name

    def create(
        self,
        name: str,
        operands: Sequence[Name],
        results: Sequence[Name],
        attributes: Mapping[str, Attribute],
        operand_sizes: Sequence[int] | None = None,
        prefers_generic: bool = False,
        bodies: Sequence[Body] = (),
    ) -> Node:
        """Emit an operation by its format. Raises `ValueError` if it lacks an attribute."""
        numbered = [(f"%the{n}operand", of) for n, of in enumerate(types_of(operands))]
        # A format may name the arguments of the first region.
        own = bodies[0].arguments if bodies else []
        arguments = [(f"%the{n}argument", of) for n, of in enumerate(types_of(own))]
        regions = [arguments if body is bodies[0] else [] for body in bodies]
        spec = OperationSpec(name, numbered, types_of(results), attributes, operand_sizes, regions)
        text = print_operation(spec, self.rewriter.program.catalog, prefers_generic)
        for (number, _), value in zip(numbered + arguments, (*operands, *own), strict=True):
            text = text.replace(number, str(value), 1)
        marks = [region_mark(n) for n in range(len(bodies))]
        written = sorted(range(len(bodies)), key=lambda n: text.index(marks[n]))
        for mark in marks:
            text = text.replace(mark, REGION, 1)
        return self.emit(text, *results, bodies=[bodies[n] for n in written])

    def repeat(self, model: Operation, operands: Sequence[Name], results: Sequence[Name]) -> Node:
        """Emit an operation like one without regions, on other values."""
        # Printing reads the text back, which is too slow for hundreds of equal operations.
        if printed := self.rewriter.repeated.get(key := (model, *types_of([*operands, *results]))):
            parts = printed[0].split(NAME_MARK)
            parts[1::2] = (str(operands[index].number) for index in printed[1])
            return self.emit(NAME_MARK.join(parts), *results)
        attributes, sizes = model.attributes, model.operand_sizes or None
        node = self.create(
            model.name, operands, results, attributes, sizes, model.form == "generic"
        )
        if len(set(operands)) == len(operands):
            self.rewriter.repeated[key] = node.text, [*map(operands.index, node.fields[0])]
        return node

    def inside(self, body: Body) -> Self:
        """Return a builder for a region of the last operation. It reuses the constants so far."""
        inner = copy(self)
        inner.nodes, inner._indices = body.nodes, dict(self._indices)
        return inner

    @contextmanager
    def holding(self, text: str, *arguments: Name) -> Iterator[Self]:
        """Emit an operation whose text has one `REGION`, and names its arguments."""
        self.emit(text, bodies=[body := Body(arguments=list(arguments))])
        yield self.inside(body)

    def index(self, number: int | Name) -> Name:
        """Return a value of type `index`. Each constant is emitted once."""
        if isinstance(number, Name):
            return number
        if number not in self._indices:
            text = f"arith.constant {number} : index"
            self._indices[number] = self.value(f"c{number}", _INDEX, text)
        return self._indices[number]

    def dim(self, shaped: Name, axis: int | Name) -> Name:
        """Emit a `tensor.dim` or a `memref.dim`."""
        of = type_of(shaped)
        return self.value("size", _INDEX, f"{of.kind}.dim {shaped}, {self.index(axis)} : {of.text}")
