"""--saturate: rewrites pure operations into the cheapest equal ones that the rules can find."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from eggcrate.backend.engine.runtime import timing
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.emit import BadRewrite
from eggcrate.backend.passes.saturate.reasons.inert import inert_rewrites
from eggcrate.backend.passes.saturate.saturation import Limits
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.steps import STEPS, Step, rewrite
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.diagnostics import Diagnostic, diagnose, has_errors
from eggcrate.frontend.rewriter import text_of
from eggcrate.frontend.source import Source

# For one scope. Its own operations raise the number of terms.
LIMITS = Limits(terms=250_000, rounds=10_000, seconds=60)
MOST_SWEEPS = 16
_COSTLY_TERMS = 20_000
_PROHIBITIVE = 2**64

# For the number of each scope that another sweep may improve, the steps that it takes there.
_Agenda = Mapping[int, Sequence[Step]]


# It is called after each step, while the step's e-graph is still there and has kept its matches.
Watcher = Callable[[Sweep, Scope, Sequence[Change]], None]


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    if clock := timing.current_timing():
        clock.expect(rule for rule in facts.library.user_rewrites if rule.facts)
    if not facts.settings.remarks:
        return sweeps(facts)
    from eggcrate.backend.passes.saturate.reasons.remarks import Remarks

    remarks = Remarks()
    source, diagnostics = sweeps(facts, remarks)
    return source, diagnostics if has_errors(diagnostics) else [*diagnostics, *remarks]


def sweeps(facts: Facts, watcher: Watcher | None = None) -> tuple[Source, list[Diagnostic]]:
    """Patterns do not see through a one-way rewrite, so what has changed is saturated afresh."""
    diagnostics = list(inert_rewrites(facts))
    agenda: _Agenda | None = None
    for count in range(1, MOST_SWEEPS + 1):
        sweep = Sweep(facts, LIMITS, agenda, keeps_matches=watcher is not None)
        try:
            agenda = _visit(sweep, agenda, diagnostics, count == MOST_SWEEPS, watcher)
            with timing.phase("writing MLIR"):
                source = sweep.blobs.updated(text_of(sweep.rewriter))
        except BadRewrite as error:
            return facts.program.source, [error.diagnostic(facts.program.source)]
        if source is facts.program.source:
            break
        with timing.phase("reading MLIR"):
            facts, errors = facts.of(source)
        diagnostics += (
            replace(e, code=BadRewrite.code, message=BadRewrite(0, e.message).message)
            for e in errors
        )
        if not agenda or has_errors(diagnostics):
            break
    return source, diagnostics


def force(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    """Apply the rewrites once, wherever they match and whatever they cost. That is for tests."""
    sweep = Sweep(facts, LIMITS)
    agenda = dict.fromkeys(sweep.scopes, (partial(rewrite, surcharge=_PROHIBITIVE),))
    try:
        _visit(sweep, agenda, [], is_last=False)
        return text_of(sweep.rewriter), []
    except BadRewrite as error:
        return facts.program.source, [error.diagnostic(facts.program.source)]


def _visit(
    sweep: Sweep,
    agenda: _Agenda | None,
    told: list[Diagnostic],
    is_last: bool,
    watcher: Watcher | None = None,
) -> _Agenda:
    """Edit each scope once, and return what is left to do."""
    left = {}
    for number, scope in sweep.scopes.items():
        for step in STEPS if agenda is None else agenda[number]:
            sweep.latest = None
            changes = step(sweep, scope)
            if watcher and (changes or sweep.latest or step is rewrite):
                watcher(sweep, scope, changes)
            if changes:
                break
        if stop := sweep.stops.get(scope):
            cause = f", with '{stop.rule.name}' matching most" if stop.rule else ""
            told.append(_limit_warning(sweep, scope, stop.limit + cause))
        elif changes and is_last:
            told.append(_limit_warning(sweep, scope, f"{MOST_SWEEPS} sweeps"))
        elif changes:
            is_done = step is rewrite and _is_not_worth_repeating(sweep, scope)
            left[number] = [each for each in STEPS if not (is_done and each is rewrite)]
    sweep.close()
    return {number: steps for number, steps in left.items() if steps}


def _is_not_worth_repeating(sweep: Sweep, scope: Scope) -> bool:
    saturation = sweep.saturation(scope)
    return sweep.is_alone(scope) and saturation.is_exhaustive and saturation.size > _COSTLY_TERMS


def _limit_warning(sweep: Sweep, scope: Scope, limit: str) -> Diagnostic:
    message = f"saturation stopped at {limit}; this is the best program found so far"
    source = sweep.facts.program.source
    return diagnose(source, scope.operation.start, "warning", "saturation-limit", message)
