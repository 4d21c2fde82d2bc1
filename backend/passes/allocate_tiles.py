"""--allocate-tiles: gives every tile operation a tile in ZA, with the moves and spills it takes."""

from eggcrate.backend.allocation.emission import emit
from eggcrate.backend.allocation.reports import choices
from eggcrate.backend.facts import Facts
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.source import Source
from eggcrate.frontend.tree import Tree, text_of


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    version = facts.allocation
    plans = version.plans.values()
    if version.errors:
        return facts.program.source, version.errors
    tree, found = Tree(version.facts.program), [each for row in version.remarks for each in row]
    for plan in plans:
        emit(plan, tree)
        found += choices(plan, version.lineage)
    return text_of(tree), found
