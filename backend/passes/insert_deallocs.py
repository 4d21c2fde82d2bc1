"""--insert-deallocs: frees each buffer once, as soon as nothing needs it."""

from eggcrate.backend.facts import Facts
from eggcrate.backend.findings import findings
from eggcrate.backend.freeing.mending import mended
from eggcrate.backend.freeing.plan import Plan
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.source import Source

_MOST_ROUNDS = 4


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    """A clone changes what a function's callers own, so they are looked at again after it."""
    source, diagnostics = facts.program.source, _unmended(facts)
    for _ in range(_MOST_ROUNDS):
        if not facts.rows("mends"):
            break
        plan = Plan(facts)
        source = mended(facts, plan)
        if not plan.clones:
            break
        facts, _ = facts.of(source)
    return source, diagnostics


def _unmended(facts: Facts) -> list[Diagnostic]:
    place = facts.program.source.place
    left = {place(value.owner.start) for (value,) in facts.rows("left-alone")}
    found = findings(facts) if left or facts.rows("perhaps-frees") else []
    leaks = [each for each in found if each.code == "leak" and (each.line, each.column) in left]
    return leaks + [each for each in found if each.code == "ownership-unknown"]
