"""--saturate: rewrites pure operations into the cheapest equal ones that the rules can find."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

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
# So often may one step change a scope.
MOST_SWEEPS = 16
_COSTLY_TERMS = 20_000
_PROHIBITIVE = 2**64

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
    schedule, given = _Schedule(watcher), facts
    diagnostics = schedule.warnings
    diagnostics += inert_rewrites(facts)
    while True:
        sweep = Sweep(facts, LIMITS, schedule.agenda, keeps_matches=watcher is not None)
        try:
            schedule.visit(sweep)
            with timing.phase("writing MLIR"):
                source = sweep.blobs.updated(text_of(sweep.rewriter))
        except BadRewrite as error:
            return facts.program.source, [error.diagnostic(facts.program.source)]
        if source is facts.program.source:
            return source, diagnostics
        if sweep.facts.program is not given.program:
            sweep.facts.evaluation.graph.close()
        with timing.phase("reading MLIR"):
            facts, errors = facts.of(source)
        diagnostics += (
            replace(e, code=BadRewrite.code, message=BadRewrite(0, e.message).message)
            for e in errors
        )
        if not schedule.agenda or has_errors(diagnostics):
            return source, diagnostics


def force(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    """Apply the rewrites once, wherever they match and whatever they cost. That is for tests."""
    sweep = Sweep(facts, LIMITS)
    try:
        for scope in sweep.scopes.values():
            rewrite(sweep, scope, surcharge=_PROHIBITIVE)
        return text_of(sweep.rewriter), []
    except BadRewrite as error:
        return facts.program.source, [error.diagnostic(facts.program.source)]
    finally:
        sweep.close()


class _Schedule:
    """Decides which steps each scope takes in the next sweep. Scopes go by their numbers."""

    def __init__(self, watcher: Watcher | None) -> None:
        self.warnings: list[Diagnostic] = []
        # Before the first sweep it is None: all scopes take all steps.
        self.agenda: dict[int, Sequence[Step]] | None = None
        self._watcher = watcher
        self._changes: Counter[tuple[int, Step]] = Counter()
        # The steps that have met a limit in each scope. The others go on without them.
        self._retired: defaultdict[int, set[Step]] = defaultdict(set)

    def visit(self, sweep: Sweep) -> None:
        agenda, self.agenda = self.agenda, {}
        for number, scope in sweep.scopes.items():
            for step in STEPS if agenda is None else agenda[number]:
                if self._take(step, sweep, number):
                    is_done = step is rewrite and _is_not_worth_repeating(sweep, scope)
                    skipped = self._retired[number] | ({step} if is_done else set())
                    self.agenda[number] = [each for each in STEPS if each not in skipped]
                    break
        sweep.close()

    def _take(self, step: Step, sweep: Sweep, number: int) -> bool:
        """Tell whether the step has changed the scope."""
        scope, sweep.latest = sweep.scopes[number], None
        changes = step(sweep, scope)
        if self._watcher and (changes or sweep.latest or step is rewrite):
            self._watcher(sweep, scope, changes)
        self._changes[number, step] += bool(changes)
        if stop := sweep.stops.pop(scope, None):
            limit = stop.limit + (f", with '{stop.rule.name}' matching most" if stop.rule else "")
        else:
            limit = f"{MOST_SWEEPS} sweeps" * (self._changes[number, step] == MOST_SWEEPS)
        if limit and not self._retired[number]:
            message = f"saturation stopped at {limit}; this is the best program found so far"
            source, start = sweep.facts.program.source, scope.operation.start
            self.warnings.append(diagnose(source, start, "warning", "saturation-limit", message))
        self._retired[number].update([step] * bool(limit))
        return bool(changes)


def _is_not_worth_repeating(sweep: Sweep, scope: Scope) -> bool:
    saturation = sweep.saturation(scope)
    return sweep.is_alone(scope) and saturation.is_exhaustive and saturation.size > _COSTLY_TERMS
