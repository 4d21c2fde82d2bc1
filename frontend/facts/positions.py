"""Points in an order in which control runs. rules/schema/planning.egg documents each table."""

from collections.abc import Iterable, Iterator

from eggcrate.frontend.ir.cfg import BlockGraph
from eggcrate.frontend.ir.core import Block, Program

_Rows = Iterator[tuple[int, ...]]


class Positions:
    def __init__(self, program: Program, graphs: Iterable[BlockGraph]) -> None:
        self._program = program
        self._loops: list[list[Block]] = []
        firsts: dict[Block, int] = {}
        for graph in graphs:
            order, loops = graph.weak_topological_order()
            self._loops += loops
            number = order[0].region.blocks[0].entry
            for block in order:
                firsts[block] = number
                number += block.exit - block.entry + 1
        self._shifts: dict[Block | None, int] = {None: 0}
        for block in program.blocks:  # A block comes after the one around it.
            outer = self._shifts[block.region.owner.block]
            self._shifts[block] = outer + firsts.get(block, block.entry) - block.entry

    def of_operations(self) -> _Rows:
        for op in self._program.operations:
            shift = self._shifts[op.block]
            yield op.id, op.entry + shift, op.exit + shift

    def of_values(self) -> _Rows:
        for value in self._program.values:
            yield value.id, value.point + self._shifts[value.block or value.owner.block]

    def of_blocks(self) -> _Rows:
        return ((block.id, *self._range(block)) for block in self._program.blocks)

    def of_cycles(self) -> _Rows:
        for loop in self._loops:
            ranges = [*map(self._range, loop)]
            first, last = min(ranges)[0], max(ranges)[1]
            yield from ((block.id, first, last) for block in loop)

    def _range(self, block: Block) -> tuple[int, int]:
        return block.entry + self._shifts[block], block.exit + self._shifts[block]
