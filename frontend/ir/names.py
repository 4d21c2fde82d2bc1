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
