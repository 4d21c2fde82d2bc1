"""Rebuilds SSA form: a junction passes on just the tiles that are in ZA there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from eggcrate.backend.passes.sme.allocate.cfg import Junction, Run
from eggcrate.backend.passes.sme.allocate.plan import Plan
from eggcrate.backend.passes.sme.live_ranges import Variable
from eggcrate.frontend.ir.core import Region, Value
from eggcrate.frontend.ir.names import short_name
from eggcrate.frontend.rewriter import Name, Rewriter

Names = dict[Variable, Name]


@dataclass(eq=False)
class _Join:
    """A lane that a junction gets if different names come in."""

    junction: Junction
    variable: Variable
    names: dict[Run, Name]


class Joins:
    def __init__(self, plan: Plan, tree: Rewriter) -> None:
        self._plan, self._tree = plan, tree
        self.starts: dict[Run, Names] = {run: {} for run in plan.routine.flow.runs}
        self._joins: list[_Join] = []
        for junction in plan.routine.flow.junctions:
            own = self._own_lanes(junction)
            for variable in plan.layouts[junction]:
                if variable in own:
                    for run in junction.outgoing:
                        assert run.outlet
                        self.starts[run][variable] = tree.name(run.outlet.values[own[variable]])
                    continue
                value = plan.routine.live[junction][variable].value
                names = {run: fresh_like(tree, value) for run in junction.outgoing}
                self._joins.append(_Join(junction, variable, names))
                for run, name in names.items():
                    self.starts[run][variable] = name

    def _own_lanes(self, junction: Junction) -> dict[Variable, int]:
        routine = self._plan.routine
        return {routine.variables[values[0]]: n for n, values in routine.uses.lanes(junction)}

    def close(self, ends: Mapping[Run, Names], homes: dict[Name, Region]) -> None:
        """`ends` has the names at the end of each run, and `homes` the region of each name."""
        for junction in self._plan.routine.flow.junctions:
            kept = [True for _ in junction.lanes()]
            for variable, lane in self._own_lanes(junction).items():
                kept[lane] = variable in self._plan.layouts[junction]
                for run in junction.incoming if kept[lane] else ():
                    assert run.inlet
                    run.inlet.names(self._tree)[lane] = ends[run][variable]
            junction.keep_lanes(kept, self._tree)
        for run, names in self.starts.items():
            homes.update(dict.fromkeys(names.values(), run.block.region))
        for join in [*self._necessary(ends, homes)]:
            for run in join.junction.incoming:
                assert run.inlet
                run.inlet.names(self._tree).append(ends[run][join.variable])
            for run, name in join.names.items():
                assert run.outlet
                run.outlet.names(self._tree).append(name)

    def _necessary(
        self, ends: Mapping[Run, Names], homes: Mapping[Name, Region]
    ) -> Iterator[_Join]:
        """Yield the joins that stay. Any other gives way to the one name that comes in."""
        pending, equal = self._joins, list[tuple[_Join, Name]]()
        while True:
            remaining = []
            for join in pending:
                incoming = {ends[run][join.variable].final for run in join.junction.incoming}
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
        # A name cannot leave its region but through a lane, which then serves what follows.
        for join, _ in equal:
            for name in join.names.values():
                name.replacement = None
        order = {join: index for index, join in enumerate(self._joins)}
        for join in sorted((join for join, _ in equal), key=order.__getitem__):
            only = ends[join.junction.incoming[0]][join.variable].final
            if all(_encloses(homes[only], run.block.region) for run in join.names):
                for name in join.names.values():
                    name.replacement = only
            else:
                yield join


def _encloses(outer: Region, region: Region) -> bool:
    while region is not outer and region.owner.block:
        region = region.owner.block.region
    return region is outer


def fresh_like(tree: Rewriter, value: Value) -> Name:
    return tree.fresh(short_name(value).partition("#")[0], value.type)
