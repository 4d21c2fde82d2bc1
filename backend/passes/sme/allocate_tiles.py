"""--allocate-tiles: gives every tile operation a tile in ZA, with the moves and spills it takes."""

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.allocate.driver import Version, allocate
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
    plans = {n: plan for n, plan in version.plans.items() if n not in version.allocated}
    if version.errors:
        return facts.program.source, version.errors
    rewriter = Rewriter(version.facts.program)
    for plan in plans.values():
        emit(plan, rewriter)
    return text_of(rewriter), [each for number in plans for each in explained(version, number)]


def explained(version: Version, number: int) -> list[Diagnostic]:
    """Tell how a routine was restructured, and what its plan chooses."""
    plan = version.plans[number]
    found = [*version.remarks[number], *choices(plan, version.origins)]
    if any(each.code == "tile-spill" for each in found):
        found += overlapping_parameters(version.facts, plan.routine.operation)
    return found
