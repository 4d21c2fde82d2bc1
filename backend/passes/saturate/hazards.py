"""What the rules say against making or moving an operation."""

from functools import cached_property
from typing import Any

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.dominance import BlockInfo, Spot
from eggcrate.frontend.ir.core import Operation, Region, Value
from eggcrate.frontend.ir.literals import Type


class Hazards:
    """Each table is read when it is first needed."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._exits: dict[BlockInfo, tuple[int, Spot | None]] = {}

    def _column(self, table: str) -> set[Any]:
        return {row[0] for row in self._facts.rows(table)}

    @cached_property
    def trapping(self) -> set[str]:
        return self._column("may-trap")

    @cached_property
    def guarded(self) -> set[str]:
        """The names of operations that are undefined on some operands."""
        return self.trapping | self._column("needs-guard")

    @cached_property
    def poisoning(self) -> set[str]:
        return self._column("may-poison")

    @cached_property
    def shifts(self) -> set[str]:
        return self._column("shifts")

    @cached_property
    def speculatable(self) -> set[Operation]:
        return self._column("speculatable")

    @cached_property
    def immobile(self) -> set[Operation]:
        return self._column("immobile")

    @cached_property
    def always_running(self) -> set[Region]:
        return self._column("always-runs")

    @cached_property
    def repeating(self) -> set[Region]:
        return self._column("continues")

    @cached_property
    def overwritten(self) -> set[Value]:
        return self._column("overwritten")

    @cached_property
    def affine_operands(self) -> set[Value]:
        return self._column("affine-operand")

    @cached_property
    def _permeable(self) -> set[Region]:
        return self._column("permeable")

    def is_permeable(self, info: BlockInfo) -> bool:
        """Tell whether operations may move between a block and its parent."""
        if not (info.block and info.parent and info.parent.block):
            return False
        return info.block.region is info.parent.block.region or info.block.region in self._permeable

    def floor(self, info: BlockInfo) -> int:
        """Return the least depth that an operation of the block can reach."""
        return self._exit(info)[0]

    def rarer(self, info: BlockInfo) -> Spot | None:
        """Return the nearest spot above a block that it can reach, and that runs less often."""
        return self._exit(info)[1]

    def _exit(self, info: BlockInfo) -> tuple[int, Spot | None]:
        """Each block builds on its parent's answer, so a long chain takes linear time."""
        chain = [info]
        while chain[-1] not in self._exits and (parent := chain[-1].parent):
            chain.append(parent)
        for each in (each for each in reversed(chain) if each not in self._exits):
            self._exits[each] = each.depth, None
            if each.parent and each.anchor and self.is_permeable(each):
                spot: Spot | None = Spot(each.parent, each.anchor)
                while spot and spot.info.weight >= each.weight:
                    spot = self._exits[spot.info][1]
                self._exits[each] = self._exits[each.parent][0], spot
        return self._exits[info]


def is_tile(of: Type | None) -> bool:
    """There are few tiles, so one that lives longer may be spilled."""
    return bool(of and of.kind == "vector" and sum("[" in size for size in of.shape) > 1)
