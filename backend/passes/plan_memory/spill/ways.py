"""Reads the e-classes of rules/transforms/spill_buffers: the ways in which a buffer makes room."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from eggcrate.backend.extraction import EClass, read_enodes
from eggcrate.backend.facts import Facts
from eggcrate.frontend.ir.core import Operation, Value

_TERMS = ("out-of-space", "idle-between", "moved-to", "parked-in", "refilled-by", "discarded")


class Way(NamedTuple):
    kind: Literal["moved", "parked", "refilled", "discarded"]
    cost: int
    space: str = ""
    fill: Operation | None = None


@dataclass(eq=False)
class Absence:
    """A buffer is out of its space between two uses, or else for good, with its aliases."""

    buffer: Value
    use: Operation | None = None
    next_use: Operation | None = None
    ways: list[Way] = field(default_factory=list)

    @property
    def cost(self) -> int:
        return min(way.cost for way in self.ways)


Spills = dict[Absence, Way]


class Absences:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        # A later union would rename the e-classes that were read before it.
        self._filled = [name for name in _TERMS if facts.evaluation.complete(facts.table(name))]
        classes = {
            eclass: Absence(*cells)
            for name in ("out-of-space", "idle-between")
            for eclass, cells in self._terms(name)
        }
        for eclass, way in self._ways():
            if absence := classes.get(eclass):
                is_own = way.space == (absence.buffer.type and absence.buffer.type.memref_space)
                if (way.kind == "moved") == (absence.use is None) and not is_own:
                    absence.ways.append(way._replace(cost=max(way.cost, 0)))
        # For each value, the first buffer of those that have one space with it.
        self.leaders: dict[Value, Value] = dict(facts.rows("moves-with"))
        self.moves: dict[Value, Absence] = {}
        self.gaps = defaultdict[Value, list[Absence]](list)
        # The operations that get a copy of a buffer if it moves, in order.
        self.stagings = defaultdict[Value, list[Operation]](list)
        for buffer, operation in sorted(facts.rows("staged-for"), key=lambda row: row[1].entry):
            self.stagings[buffer].append(operation)
        usable = (absence for absence in classes.values() if absence.ways)
        for absence in sorted(usable, key=lambda each: each.use.entry if each.use else 0):
            absence.ways.sort(key=lambda way: (way.cost, way.kind, way.space))
            if absence.use:
                self.gaps[absence.buffer].append(absence)
            else:
                self.moves[absence.buffer] = absence

    def move_of(self, value: Value) -> Absence | None:
        return self.moves.get(self.leaders.get(value, value))

    def _ways(self) -> Iterator[tuple[EClass, Way]]:
        for eclass, (_, space, cost) in self._terms("moved-to"):
            yield eclass, Way("moved", cost, space)
        for eclass, (_, _, space, cost) in self._terms("parked-in"):
            yield eclass, Way("parked", cost, space)
        for eclass, (_, _, fill, cost) in self._terms("refilled-by"):
            yield eclass, Way("refilled", cost, fill=fill)
        for eclass, _ in self._terms("discarded"):
            yield eclass, Way("discarded", 0)

    def _terms(self, name: str) -> Iterator[tuple[EClass, tuple[Any, ...]]]:
        table, evaluation = self._facts.table(name), self._facts.evaluation
        if name in self._filled:
            for eclass, cells, _ in read_enodes(evaluation.graph, table):
                yield eclass, self._facts.decoded((table, *cells))
