"""Chooses the allocation that the page shows: that of --allocate-tiles, or the written ids."""

from collections.abc import Mapping
from typing import NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.allocate.driver import Version, allocate, as_written
from eggcrate.backend.passes.sme.allocate.plan import Plan
from eggcrate.backend.passes.sme.allocate.remarks import overridden_ids
from eggcrate.backend.passes.sme.allocate_tiles import explained
from eggcrate.backend.passes.sme.assign_ids import assign
from eggcrate.frontend.ir.core import Value


class ShownRoutine(NamedTuple):
    version: Version
    plan: Plan
    # The tile of each value, if the source states them. Then the plan only tells what is live.
    ids: Mapping[Value, int] | None


class ShownAllocation:
    def __init__(self, facts: Facts) -> None:
        version = facts.result(allocate)
        self.routines: list[ShownRoutine] = []
        written = _written(facts)
        for number, plan in version.plans.items():
            if number not in written:
                self.routines.append(ShownRoutine(version, plan, None))
        found = [each for n in version.plans if n not in written for each in explained(version, n)]
        found += (each for routine in self.routines for each in overridden_ids(routine.plan))
        found += version.errors
        if written:
            assignment, unchanged = facts.result(assign), facts.result(as_written)
            plans = filter(None, map(unchanged.plan, written))
            self.routines += (ShownRoutine(unchanged, plan, assignment.ids) for plan in plans)
            lines = {line for each in written.values() for line in each}
            found += (each for each in assignment.diagnostics if each.line in lines)
        self.diagnostics = list({(d.line, d.column, d.message): d for d in found}.values())


def _written(facts: Facts) -> dict[int, range]:
    """Return the numbers and the lines of the routines in which each tile operation has an id."""
    frames, place = dict(facts.rows("frame")), facts.program.source.place
    stating = {(frames[op], "tile_id" in op.attributes) for op, _ in facts.rows("works-on-tile")}
    routines = sorted((routine for (routine,) in facts.rows("uses-za")), key=lambda each: each.id)
    return {
        number: range(place(routine.start)[0], place(routine.end - 1)[0] + 1)
        for number, routine in enumerate(routines)
        if (routine, True) in stating and (routine, False) not in stating
    }
