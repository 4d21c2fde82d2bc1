"""Merges tied values into variables. A variable holds one value at a time, and has one slot."""

from bisect import bisect_left, insort
from collections import defaultdict
from dataclasses import dataclass

from eggcrate.backend.passes.sme.allocate.cfg import Flow, Run
from eggcrate.backend.passes.sme.allocate.facts import Knowledge
from eggcrate.backend.passes.sme.allocate.uses import Use, Uses
from eggcrate.backend.passes.sme.za import granules
from eggcrate.frontend.ir.core import Region, Value

_Range = tuple[int, int]


@dataclass(eq=False)
class Variable:
    # Its first value, which gives it a name and a type.
    first: Value
    bits: int
    scope: Region
    # Where it is live, as sorted ranges of positions that do not overlap.
    ranges: list[_Range]
    values: list[Value]
    number: int = 0

    @property
    def granules(self) -> int:
        return granules(self.bits)

    def overlaps(self, start: int, end: int) -> bool:
        index = bisect_left(self.ranges, (end, 0))
        return index > 0 and self.ranges[index - 1][1] > start


def coalesce(knowledge: Knowledge, flow: Flow, uses: Uses) -> dict[Value, Variable]:
    """Keep the ties that run most often first. One whose ends are live together needs a copy."""
    return _Coalescer(knowledge, flow, uses).variables


class _Coalescer:
    def __init__(self, knowledge: Knowledge, flow: Flow, uses: Uses) -> None:
        self._uses, self._copies = uses, knowledge.copies
        self._ranges: defaultdict[Value, list[_Range]] = defaultdict(list)
        self._scopes: dict[Value, Region] = {}
        self._ties: list[tuple[float, int, Value, Value]] = []
        position = 0
        for run in flow.runs:
            position = self._scan(run, position)
        self.variables: dict[Value, Variable] = {}
        for value, ranges in self._ranges.items():
            bits, scope = knowledge.bits[value], self._scopes.get(value, flow.runs[0].scope)
            self.variables[value] = Variable(value, bits, scope, sorted(ranges), [value])
        for junction in flow.junctions:
            for _, (first, *others) in uses.lanes(junction):
                for other in others:
                    self._merge(self.variables[first], self.variables[other])
        for _, _, source, target in sorted(self._ties, key=lambda tie: tie[:2]):
            small, large = sorted(
                (self.variables[source], self.variables[target]), key=lambda v: len(v.ranges)
            )
            if small.scope is large.scope and not any(large.overlaps(*r) for r in small.ranges):
                self._merge(small, large)
        by_start = sorted(set(self.variables.values()), key=lambda v: (v.ranges[0], v.first.id))
        for number, variable in enumerate(by_start):
            variable.number = number

    def _merge(self, small: Variable, large: Variable) -> None:
        for each in small.ranges:
            insort(large.ranges, each)
        large.values += small.values
        large.first = min(large.first, small.first, key=lambda value: (value.point, value.id))
        self.variables.update(dict.fromkeys(small.values, large))

    def _scan(self, run: Run, start: int) -> int:
        """Note the ranges and ties in a run, from its end, and return the position after it."""
        uses = self._uses.of[run]
        end = start + 2 * len(uses) + 2
        ends = dict.fromkeys(self._uses.passing[run.sink], end + 1)
        for lane, (joined, *_) in self._uses.lanes(run.sink):
            assert run.inlet
            self._ranges[joined].append((end, end + 1))
            ends.setdefault(run.inlet.values[lane], end)
            self._ties.append((-run.frequency, end, run.inlet.values[lane], joined))
        for position, use in zip(range(end - 2, start, -2), reversed(uses), strict=True):
            if use.operation not in self._copies:
                self._tie_dying_operands(use, ends)
            for value in use.writes:
                self._ranges[value].append((position, ends.pop(value, position + 1)))
                self._scopes[value] = run.scope
            for value in use.reads:
                # A copy for a tie is made before the operation, so it must spare other operands.
                is_spared = bool(use.ties) and value not in use.ties.values()
                ends.setdefault(value, position + is_spared)
            self._ties += ((-run.frequency, position, a, b) for b, a in use.ties.items())
        for lane, _ in self._uses.lanes(run.source):
            assert run.outlet
            ends.setdefault(run.outlet.values[lane], start + 1)
            self._scopes[run.outlet.values[lane]] = run.scope
        for value, last in ends.items():
            self._ranges[value].append((start, last))
        return end + 1

    def _tie_dying_operands(self, use: Use, live: dict[Value, int]) -> None:
        """An operation of unknown meaning may put a result where it found an operand."""
        dying = [value for value in use.reads if value not in live]
        for result in (value for value in use.writes if value not in use.ties):
            fitting = (
                v for v in dying if v.type and result.type and v.type.text == result.type.text
            )
            if operand := next((v for v in fitting if v not in use.ties.values()), None):
                use.ties[result] = operand
