"""--insert-deallocs: frees each buffer once, as soon as nothing needs it."""

from collections.abc import Iterator
from dataclasses import replace

from eggcrate.backend.facts import Facts
from eggcrate.backend.findings import findings
from eggcrate.backend.passes.deallocs.apply import Applier
from eggcrate.backend.passes.deallocs.plan import Plan
from eggcrate.backend.passes.gpu.lowerable import still_lowerable
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.rewriter import Rewriter
from eggcrate.frontend.source import Source


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    source = facts.program.source
    if facts.rows("leaked"):
        source = Applier(Rewriter(facts.program), Plan(facts)).source()
    source, found = still_lowerable(facts, source)
    return source, [*_not_freed(facts), *found]


def _not_freed(facts: Facts) -> Iterator[Diagnostic]:
    source = facts.program.source
    rows = sorted(facts.rows("left-alone"), key=lambda row: row[1])
    reasons = {source.place(value.owner.start): why for value, why in rows}
    has_findings = reasons or facts.rows("conditionally-frees")
    for each in findings(facts.with_scalar_bodies()) if has_findings else ():
        if each.code == "leak" and (why := reasons.get((each.line, each.column))):
            yield replace(each, message=f"{each.message}, and stays so: {why}")
        elif each.code == "ownership-unknown":
            yield each
    for operation, cause, message in facts.rows("not-freed"):
        notes = [(cause.start, f"{cause.name} gets it here")] * (cause is not operation)
        yield diagnose(source, operation.start, "warning", "not-freed", message, notes)
