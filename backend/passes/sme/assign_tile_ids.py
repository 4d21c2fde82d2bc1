"""--assign-tile-ids: adds `tile_id` to tile operations, and their union to each function."""

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.assign_ids import assign
from eggcrate.backend.passes.sme.za import IN_USE
from eggcrate.frontend.diagnostics import Diagnostic, has_errors
from eggcrate.frontend.rewriter import Rewriter, text_of
from eggcrate.frontend.source import Source


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    rewriter = Rewriter(facts.program)
    assignment = facts.result(assign)
    if has_errors(assignment.diagnostics):
        return facts.program.source, assignment.diagnostics
    for operation, value in assignment.accesses.items():
        if "tile_id" not in operation.attributes:
            rewriter.set_attribute(operation, "tile_id", f"{assignment.ids[value]} : i32")
    for routine, mask in assignment.masks.items():
        stated, wanted = routine.attributes.get(IN_USE), f"{mask} : i32"
        if routine.parent and (stated is None or stated.text != wanted):
            rewriter.set_attribute(routine, IN_USE, wanted)
    return text_of(rewriter), assignment.diagnostics
