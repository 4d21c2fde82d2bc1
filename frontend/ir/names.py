"""The names by which answers refer to values, operations, regions and blocks."""

from collections import Counter
from functools import cached_property

from eggcrate.frontend.ir.core import Block, Operation, Program, Region, Value
from eggcrate.frontend.parser.attributes import spell_symbol


def short_name(value: Value) -> str:
    """Name a value in a message."""
    if value.name:
        return value.name
    if value.block is None:
        return f"the signature of {spell_symbol(value.owner.symbol or '')}"
    return f"the result of {value.owner.name}"


class Names:
    """A value is `@m::@f/%r`. One whose name is not unique, and anything else, gets its place."""

    def __init__(self, program: Program) -> None:
        self._program = program

    @cached_property
    def _paths(self) -> list[str]:
        """For each operation, the symbols that enclose what stands in its regions."""
        paths: list[str] = []
        for operation in self._program.operations:
            parent, symbol = operation.parent, operation.symbol
            path = paths[parent.id] if parent else ""
            if symbol is not None:
                path += "::" * bool(path) + spell_symbol(symbol)
            paths.append(path)
        return paths

    @cached_property
    def _uses_of_name(self) -> Counter[str]:
        return Counter(self._plain(value) for value in self._program.values)

    def _inside(self, holder: Operation | None, name: str) -> str:
        path = self._paths[holder.id] if holder else ""
        return f"{path}/{name}" if path else name

    def _plain(self, value: Value) -> str:
        owner = value.owner
        if value.is_result:
            name = value.name or f"{owner.name}#{owner.results.index(value)}"
            return self._inside(owner.parent, name)
        return self._inside(owner, value.name or "signature")

    def _placed(self, name: str, offset: int) -> str:
        line, column = self._program.source.place(offset)
        return f"{name}:{line}:{column}"

    def of(self, item: Value | Operation | Region | Block) -> str:
        if isinstance(item, Value):
            name = self._plain(item)
            is_unique = item.name and self._uses_of_name[name] == 1
            return name if is_unique else self._placed(name, item.offset)
        if isinstance(item, Operation):
            return self._placed(self._inside(item.parent, item.name), item.start)
        if isinstance(item, Region):
            return f"{self.of(item.owner)}/region{item.owner.regions.index(item)}"
        return self._placed(self._inside(item.region.owner, "block"), item.offset)


class FreshNames:
    """Names for new values, which clash with none that is in scope or further inside."""

    def __init__(self) -> None:
        self._in_block: dict[Block, set[str]] = {}
        self._inside: dict[Operation, set[str]] = {}
        self._counts: Counter[tuple[Operation, str]] = Counter()

    def _of_block(self, block: Block) -> set[str]:
        if block not in self._in_block:
            values = (*block.arguments, *(v for op in block.operations for v in op.results))
            self._in_block[block] = {value.name.partition("#")[0] for value in values}
        return self._in_block[block]

    def name(self, holder: Operation, hint: str) -> str:
        """Return the hint, with a number if need be, for a value anywhere in the holder."""
        if holder not in self._inside:
            self._inside[holder], pending = set(), [holder]
            while pending:
                for block in (b for region in pending.pop().regions for b in region.blocks):
                    self._inside[holder] |= self._of_block(block)
                    pending += (operation for operation in block.operations if operation.regions)
        around = (op.block for op in (holder, *holder.ancestors()) if op.block)
        taken = [self._inside[holder], *map(self._of_block, around)]
        name = hint
        while any(name in names for names in taken):
            name = f"{hint}_{self._counts[holder, hint]}"
            self._counts[holder, hint] += 1
        self._inside[holder].add(name)
        return name
