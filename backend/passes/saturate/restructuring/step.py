"""Simplifies control flow as rules/schema/restructuring.egg allows: inlines, forwards and drops.

Unlike a rewrite, this keeps the operations inside a region as they are, so they may have effects.
"""

from collections.abc import Sequence

from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.restructuring.edits import Edits
from eggcrate.backend.passes.saturate.restructuring.liveness import Needs
from eggcrate.backend.passes.saturate.restructuring.plan import Plan, Statements, defined_by
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.rewriter import is_closed


def restructure(sweep: Sweep, scope: Scope) -> Sequence[Change]:
    holders = [op for op in scope.places.operations if op.regions and not is_closed(op)]
    if not holders:
        return ()
    plan = Plan(sweep.facts.result(Statements), scope, holders)
    may_drop = any(
        (op in scope.passive and op not in scope.terms)
        or any(value in plan.stated.leaders for value in defined_by(op))
        for op in holders
    )
    return Edits(plan, Needs(plan), sweep.rewriter).make() if may_drop or plan.changes else ()
