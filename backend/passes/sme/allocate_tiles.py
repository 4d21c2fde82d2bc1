"""--allocate-tiles: gives every tile operation a tile in ZA, with the moves and spills it takes."""

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.allocate.driver import allocate
from eggcrate.backend.passes.sme.allocate.emit import emit
from eggcrate.backend.passes.sme.allocate.remarks import choices, overlapping_parameters
from eggcrate.backend.passes.sme.legality import refusals
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.rewriter import Rewriter, text_of
from eggcrate.frontend.source import Source


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    if errors := refusals(facts):
        return facts.program.source, errors
    version = facts.result(allocate)
    plans = [plan for number, plan in version.plans.items() if number not in version.allocated]
    if version.errors:
        return facts.program.source, version.errors
    rewriter = Rewriter(version.facts.program)
    found = [each for row in version.remarks for each in row]
    for plan in plans:
        emit(plan, rewriter)
        made = list(choices(plan, version.origins))
        found += made
        if any(each.code == "tile-spill" for each in made):
            found += overlapping_parameters(version.facts, plan.routine.operation)
    return text_of(rewriter), found
