"""Puts a chunk together in source order, and adds what custom syntax leaves out."""

import re
from collections.abc import Sequence

from eggcrate.frontend.formats.fields import split
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir.core import UNKNOWN_SYNTAX, Block, Chunk, Operation, Region, Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.parser.lexer import BARE_NAME


class Assembly:
    """Numbers the points as operations and blocks begin and end."""

    def __init__(self, chunk: Chunk, catalog: Catalog, first_point: int) -> None:
        self._chunk = chunk
        self._catalog = catalog
        self._point = first_point

    def begin(self, operation: Operation) -> None:
        operation.entry = self._point
        self._chunk.operations.append(operation)
        if operation.block:
            operation.block.operations.append(operation)

    def end(self, operation: Operation, results: Sequence[Value] = ()) -> None:
        self._point = operation.exit = self._point + 1
        if results:
            operation.results = results
            self._chunk.values += results

    def begin_block(self, block: Block) -> Block:
        self._point = block.entry = self._point + 1
        block.region.blocks.append(block)
        return block

    def end_block(self, block: Block) -> None:
        block.exit = self._point

    def add_argument(self, block: Block, name: str, offset: int, stated: Type | None) -> Value:
        value = Value(name, offset, stated, block.region.owner, block)
        block.arguments.append(value)
        self._chunk.values.append(value)
        return value

    def begin_implicit(
        self,
        name: str,
        block: Block | None,
        offset: int,
        operands: Sequence[Value] = (),
        results: int = 0,
    ) -> Operation:
        format = self._catalog.format_of(name)
        sizes = split(format.by_kind["operands"], len(operands), {}) if format else None
        if format and (sizes is None or split(format.by_kind["results"], results, {}) is None):
            format = None
        operation = Operation(
            name, "implicit", format, block, offset, offset, {}, list(operands), sizes or ()
        )
        self.begin(operation)
        return operation

    def terminate(self, block: Block, offset: int) -> None:
        """Add the terminator that the last block of a region may leave out."""
        owner = block.region.owner
        if owner.form != "custom" or not owner.format or not owner.format.terminator:
            return
        last = block.operations[-1] if block.operations else None
        if last and (last.name == owner.format.terminator or has_trait(last, "terminator")):
            return
        if last and last.format is None and self._may_terminate(last):
            return
        operands: Sequence[Value] = ()
        if last and has_trait(owner, "yields-last"):
            if last.form == "opaque":  # Nothing says how many results it has.
                return
            operands = last.results
        terminator = self.begin_implicit(owner.format.terminator, block, offset, operands)
        if has_trait(terminator, "one-block"):
            terminator.regions = [Region(terminator)]
            self.end_block(self.begin_block(Block(terminator.regions[0], offset)))
        self.end(terminator)

    def _may_terminate(self, unknown: Operation) -> bool:
        if unknown.successors:
            return True
        if unknown.name.endswith(UNKNOWN_SYNTAX):
            format = self._catalog.format_of(unknown.name.removesuffix(UNKNOWN_SYNTAX))
            return format is not None and "terminator" in format.traits
        return False

    def expand_short_body(self, owner: Operation) -> None:
        """Build the region that `{ arith.addf }` stands for: one operation on the elements."""
        format, payload = owner.format, owner.attributes.get("payload")
        name = re.search(BARE_NAME, payload.text) if payload else None
        if not (format and format.short_body and format.terminator and name and owner.operands):
            return
        block = self.begin_block(Block(owner.regions[0], owner.start))
        elements: dict[str, list[Value]] = {}
        for field in format.by_kind["operands"]:
            types = (value.type for value in format.values(owner, field.name))
            elements[field.name] = [
                self.add_argument(block, "", owner.start, each and each.element) for each in types
            ]
        operands = [element for field in format.short_body for element in elements[field]]
        inner = self.begin_implicit(name[0], block, owner.start, operands, results=1)
        self.end(inner, [Value("", owner.start, block.arguments[-1].type, inner, block, True)])
        self.end(self.begin_implicit(format.terminator, block, owner.start, inner.results))
        self.end_block(block)
