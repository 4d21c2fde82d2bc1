"""Lists which tile values each segment reads and writes, and coalesces them into live ranges."""

from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass, field

from eggcrate.backend.passes.sme.allocate.cfg import CFG, EdgeBundle, Segment
from eggcrate.backend.passes.sme.allocate.facts import TileFacts, inside
from eggcrate.backend.passes.sme.live_ranges import LiveRange, LiveRanges, Tie
from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.ir.core import Operation, Region, Value
from eggcrate.frontend.rewriter import type_of


class Unsupported(ReadError):
    code = "tile-unsupported"


@dataclass(eq=False)
class Use:
    # None where the values appear at the start of a segment, as parameters do.
    operation: Operation | None
    reads: list[Value] = field(default_factory=list)
    writes: list[Value] = field(default_factory=list)
    # For a result, the operand that it overwrites.
    ties: dict[Value, Value] = field(default_factory=dict)
    clobbers: bool = False


class Uses:
    def __init__(self, tiles: TileFacts, cfg: CFG) -> None:
        self._tiles, self._cfg = tiles, cfg
        # The values that go through an edge bundle unchanged.
        self.passing = {each: self._passing(each) for each in cfg.bundles}
        self.of = {each: [*self._appearing(each), *self._uses(each)] for each in cfg.segments}

    def _passing(self, bundle: EdgeBundle) -> list[Value]:
        live = {value for segment in bundle.outgoing for value in self._tiles.live[segment.start]}
        edges = (each.outputs for each in bundle.outgoing if each.outputs and not each.inputs)
        live.update(v for port in edges for v in port.values if v in self._tiles.bits)
        return sorted(live, key=lambda value: value.id)

    def phis(self, bundle: EdgeBundle) -> list[tuple[int, list[Value]]]:
        """Return the phis that hold tiles."""
        phis = () if bundle.is_barrier else bundle.phis()
        return [(phi, values) for phi, values in phis if values[0] in self._tiles.bits]

    def phi_ties(self, segment: Segment) -> list[Tie]:
        """Tie each tile that a segment passes on to the first value of its phi."""
        given, phis = segment.outputs, self.phis(segment.sink)
        return [Tie(given.operation, given.values[n], out[0]) for n, out in phis] if given else []

    def _appearing(self, segment: Segment) -> Iterator[Use]:
        port = segment.inputs
        if port and segment.source.is_barrier:
            values = [value for value in port.values if value in self._tiles.bits]
            is_branched_to = port.block and port.block is not port.block.region.blocks[0]
            if values and (is_branched_to or self._tiles.ties[port.operation]):
                culprit = segment.source.incoming[0].end or port.operation
                message = f"tiles cannot be followed through '{culprit.name}'"
                raise Unsupported(culprit.start, message)
            if values:
                yield Use(None, writes=values)

    def _uses(self, segment: Segment) -> Iterator[Use]:
        tiles = self._tiles
        for operation in (each for each in segment.operations if each in tiles.concerned):
            is_whole = operation not in tiles.holders_of_work
            parts = [*inside(operation)] if is_whole else [operation]
            own = set(parts)
            operands = (value for part in parts for value in part.operands)
            reads = [v for v in operands if v in tiles.bits and v.owner not in own]
            writes = [value for value in operation.results if value in tiles.bits and is_whole]
            ties = {b: a for a, b in tiles.ties[operation] if a in reads and b in writes}
            clobbers = not tiles.clobbers.isdisjoint(parts)
            yield Use(operation, list(dict.fromkeys(reads)), writes, ties, clobbers)

    def live_ranges(self) -> LiveRanges:
        """The ties that are executed most often come first. Any that is not kept needs a copy."""
        ranges = LiveRanges(self._singles(), self._tiles.interference)
        ties: list[tuple[float, Tie]] = []
        for segment, uses in self.of.items():
            own = [tie for use in uses for tie in self._ties(use, ranges)] + self.phi_ties(segment)
            ties += ((segment.frequency, tie) for tie in own)
        for bundle in self._cfg.bundles:
            for _, (first, *others) in self.phis(bundle):
                for other in others:
                    ranges.merge(ranges[first], ranges[other])
        ranges.coalesce(tie for _, tie in sorted(ties, key=lambda pair: -pair[0]))
        return ranges

    def _singles(self) -> Iterator[LiveRange]:
        """Yield a live range for each value. One without a definition has the routine's scope."""
        scopes, routine = dict[Value, Region](), self._cfg.segments[0].scope
        for segment, uses in self.of.items():
            read = [v for use in uses for v in use.reads]
            read += (tie.source for tie in self.phi_ties(segment))
            for value in (*self.passing[segment.sink], *read):
                scopes.setdefault(value, routine)
            joined = [value for _, values in self.phis(segment.source) for value in values]
            scopes |= dict.fromkeys(joined + [v for use in uses for v in use.writes], segment.scope)
        for value, scope in scopes.items():
            bits, intervals = self._tiles.bits[value], self._tiles.intervals(value)
            yield LiveRange(value, bits, [value], intervals, scope)

    def _ties(self, use: Use, ranges: LiveRanges) -> Iterator[Tie]:
        if (operation := use.operation) is None:
            return
        after = operation.exit, operation.exit + 1
        untied = (value for value in use.reads if value not in use.ties.values())
        dying = [value for value in untied if not ranges[value].overlaps(*after)]
        # An operation of unknown meaning may put a result where it found an operand.
        for result in () if operation in self._tiles.copies else use.writes:
            fitting = (each for each in dying if type_of(each).text == type_of(result).text)
            if result not in use.ties and (operand := next(fitting, None)):
                use.ties[result] = operand
                dying.remove(operand)
        # A copy for a tie is made before the operation, so it must spare the other operands.
        for value in dying if use.ties else ():
            insort(ranges[value].intervals, after)
        yield from (Tie(operation, operand, result) for result, operand in use.ties.items())
