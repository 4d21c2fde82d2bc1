"""Rebuilds SSA form: an edge bundle passes on just the tiles that are in ZA there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from eggcrate.backend.passes.sme.allocate.cfg import EdgeBundle, Segment
from eggcrate.backend.passes.sme.allocate.plan import Plan
from eggcrate.backend.passes.sme.live_ranges import LiveRange
from eggcrate.frontend.ir.core import Region, Value
from eggcrate.frontend.ir.names import short_name
from eggcrate.frontend.rewriter import Name, Rewriter

Names = dict[LiveRange, Name]


@dataclass(eq=False)
class _Join:
    """A phi that an edge bundle gets if different names come in."""

    bundle: EdgeBundle
    range: LiveRange
    names: dict[Segment, Name]


class Joins:
    def __init__(self, plan: Plan, rewriter: Rewriter) -> None:
        self._plan, self._rewriter = plan, rewriter
        self.starts: dict[Segment, Names] = {segment: {} for segment in plan.routine.cfg.segments}
        self._joins: list[_Join] = []
        for bundle in plan.routine.cfg.bundles:
            own = self._own_phis(bundle)
            for live_range in plan.layouts[bundle]:
                if live_range in own:
                    for segment in bundle.outgoing:
                        assert segment.inputs
                        value = segment.inputs.values[own[live_range]]
                        self.starts[segment][live_range] = rewriter.name(value)
                    continue
                value = plan.routine.live[bundle][live_range].value
                names = {segment: fresh_like(rewriter, value) for segment in bundle.outgoing}
                self._joins.append(_Join(bundle, live_range, names))
                for segment, name in names.items():
                    self.starts[segment][live_range] = name

    def _own_phis(self, bundle: EdgeBundle) -> dict[LiveRange, int]:
        routine = self._plan.routine
        return {routine.ranges[values[0]]: n for n, values in routine.uses.phis(bundle)}

    def close(self, ends: Mapping[Segment, Names], homes: dict[Name, Region]) -> None:
        """`ends` has the names at the end of each segment, and `homes` the region of each name."""
        for bundle in self._plan.routine.cfg.bundles:
            kept = [True for _ in bundle.phis()]
            for live_range, phi in self._own_phis(bundle).items():
                kept[phi] = live_range in self._plan.layouts[bundle]
                for segment in bundle.incoming if kept[phi] else ():
                    assert segment.outputs
                    segment.outputs.names(self._rewriter)[phi] = ends[segment][live_range]
            bundle.keep_phis(kept, self._rewriter)
        for segment, names in self.starts.items():
            homes.update(dict.fromkeys(names.values(), segment.block.region))
        for join in [*self._necessary(ends, homes)]:
            for segment in join.bundle.incoming:
                assert segment.outputs
                segment.outputs.names(self._rewriter).append(ends[segment][join.range])
            for segment, name in join.names.items():
                assert segment.inputs
                segment.inputs.names(self._rewriter).append(name)

    def _necessary(
        self, ends: Mapping[Segment, Names], homes: Mapping[Name, Region]
    ) -> Iterator[_Join]:
        """Yield the joins that stay. Any other gives way to the one name that comes in."""
        pending, equal = self._joins, list[tuple[_Join, Name]]()
        while True:
            remaining = []
            for join in pending:
                incoming = {ends[segment][join.range].final for segment in join.bundle.incoming}
                if len(incoming := incoming - set(join.names.values())) == 1:
                    equal.append((join, only := incoming.pop()))
                    for name in join.names.values():
                        name.replacement = only
                else:
                    remaining.append(join)
            if len(remaining) == len(pending):
                break
            pending = remaining
        yield from pending
        # A name cannot leave its region but through a phi, which then serves what follows.
        for join, _ in equal:
            for name in join.names.values():
                name.replacement = None
        order = {join: index for index, join in enumerate(self._joins)}
        for join in sorted((join for join, _ in equal), key=order.__getitem__):
            only = ends[join.bundle.incoming[0]][join.range].final
            if all(_encloses(homes[only], segment.block.region) for segment in join.names):
                for name in join.names.values():
                    name.replacement = only
            else:
                yield join


def _encloses(outer: Region, region: Region) -> bool:
    while region is not outer and region.owner.block:
        region = region.owner.block.region
    return region is outer


def fresh_like(rewriter: Rewriter, value: Value) -> Name:
    return rewriter.fresh(short_name(value).partition("#")[0], value.type)
