"""The allocation of tiles that the page shows.

The pictures run beside the source, so they show the plan for the operations in their written
order. --allocate-tiles may do better by restructuring, and then a remark says so.
"""

from dataclasses import replace

from eggcrate.backend.allocation.reports import choices
from eggcrate.backend.allocation.search import Version, as_written, search
from eggcrate.backend.facts import Facts
from eggcrate.frontend.diagnostics import Diagnostic


def allocate_as_written(facts: Facts) -> tuple[Version, list[Diagnostic]]:
    written = as_written(facts)
    best = search(written)
    found = [*best.errors, *(remark for remarks in best.remarks for remark in remarks)]
    for number, plan in written.plans.items():
        for each in choices(written.facts.program.source, plan):
            as_remark = replace(each, severity="remark", message=f"in this order, {each.message}")
            found.append(as_remark if best.remarks[number] else each)
    return written, list({(d.line, d.column, d.message): d for d in found}.values())
