"""--saturate: rewrites pure operations into the cheapest equal ones that the rules can find."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.conditions import Conditions
from eggcrate.backend.passes.saturate.dag import Dag
from eggcrate.backend.passes.saturate.eclasses import EClasses
from eggcrate.backend.passes.saturate.emit import BadRewrite, Emission
from eggcrate.backend.passes.saturate.extraction import Extraction
from eggcrate.backend.passes.saturate.saturation import Limits, Saturation
from eggcrate.backend.passes.saturate.scopes import Scope, ScopeFinder
from eggcrate.frontend.diagnostics import Diagnostic, diagnose, has_errors
from eggcrate.frontend.formats.registry import built_in_dialects
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import Rewriter, text_of
from eggcrate.frontend.source import Source

# For one scope. Its own operations raise the number of terms.
LIMITS = Limits(terms=250_000, rounds=10_000, seconds=60)
MOST_SWEEPS = 16
_TERMS_PER_OPERATION = 50
# Small scopes share an e-graph, unless it outgrows these limits.
_BATCH_OPERATIONS, _BATCH_LIMITS = 4_000, Limits(terms=5_000, rounds=200, seconds=60)
_COSTLY_TERMS = 20_000
_PROHIBITIVE = 2**64


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    """Patterns do not see through a one-way rewrite, so what has changed is saturated afresh."""
    diagnostics = list(_inert_rewrites(facts))
    open_scopes: Collection[int] | None = None
    for count in range(1, MOST_SWEEPS + 1):
        sweep = _Sweep(facts, is_last=count == MOST_SWEEPS)
        try:
            source, open_scopes = sweep.run(open_scopes), sweep.unsettled
        except BadRewrite as error:
            return facts.program.source, [error.diagnostic(facts.program.source)]
        diagnostics += sweep.diagnostics
        if source is facts.program.source:
            break
        facts, errors = facts.of(source)
        diagnostics += (
            replace(e, code=BadRewrite.code, message=BadRewrite(0, e.message).message)
            for e in errors
        )
        if not open_scopes or has_errors(diagnostics):
            break
    return source, diagnostics


def force(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    """Apply the rewrites once, wherever they match and whatever they cost. That is for tests."""
    try:
        return _Sweep(facts, is_last=False, surcharge=_PROHIBITIVE).run(None), []
    except BadRewrite as error:
        return facts.program.source, [error.diagnostic(facts.program.source)]


def _inert_rewrites(facts: Facts) -> Iterator[Diagnostic]:
    """Say why a user's rewrite does nothing, where that is easy to overlook."""
    reads = ((t, rule) for rule in facts.library.user_rewrites for t in rule.reads)
    wanted = {table.operation.name: rule for table, rule in reads if table.operation}
    pure = {name for (name,) in facts.rows("pure")} if wanted else set()
    for operation in facts.program.operations if wanted else ():
        name = operation.name
        if name in wanted and (name not in pure or operation.form == "opaque"):
            rule = wanted.pop(name)
            cause = (
                "no format describes its syntax"
                if name in pure
                else f'nothing says (pure "{name}")'
            )
            message = f"the rule '{rule.name}' cannot match {name}: {cause}"
            yield diagnose(
                facts.program.source, operation.start, "warning", "not-rewritten", message
            )


class _Sweep:
    """Saturates and edits each scope once."""

    def __init__(self, facts: Facts, is_last: bool, surcharge: int = 0) -> None:
        self.diagnostics: list[Diagnostic] = []
        # The indices of the scopes that another sweep may improve.
        self.unsettled: set[int] = set()
        self._facts, self._is_last, self._surcharge = facts, is_last, surcharge
        self._finder = ScopeFinder(facts)
        self._indices = {owner: n for n, owner in enumerate(self._finder.owners)}
        self._conditions = Conditions(facts)
        self._trapping = {name for (name,) in facts.rows("may-trap")}
        self._rewriter = Rewriter(facts.program)

    def run(self, wanted: Collection[int] | None) -> Source:
        owners = (op for op, n in self._indices.items() if wanted is None or n in wanted)
        for batch in _batches(map(self._finder.scope, owners)):
            self._rewrite(batch)
        return text_of(self._rewriter)

    @cached_property
    def _spaces(self) -> dict[Value, str]:
        return dict(self._facts.rows("space"))

    @cached_property
    def _bracketed(self) -> frozenset[str]:
        """Upstream's custom syntax also has brackets where its generic form has `array<...>`."""
        return frozenset(
            name
            for op in self._facts.program.operations
            if op.form != "custom" or op.name.partition(".")[0] not in built_in_dialects()
            for name, attribute in op.attributes.items()
            if attribute.text.startswith("[")
        )

    def _rewrite(self, scopes: Sequence[Scope]) -> None:
        limits = _BATCH_LIMITS if scopes[1:] else LIMITS
        allowance = _TERMS_PER_OPERATION * sum(len(scope.terms) for scope in scopes)
        saturation = Saturation(self._facts, self._conditions, scopes)
        saturation.run(limits._replace(terms=max(limits.terms, allowance)))
        if saturation.stop and scopes[1:]:
            saturation.graph.close()
            self._rewrite(scopes[: len(scopes) // 2])
            self._rewrite(scopes[len(scopes) // 2 :])
            return
        eclasses = EClasses(self._facts, saturation, self._bracketed)
        is_final = not scopes[1:] and saturation.is_exhaustive and saturation.size > _COSTLY_TERMS
        for scope in scopes:
            has_changed = self._extract(scope, eclasses)
            if stop := saturation.stop:
                cause = f", with '{stop.rule.name}' matching most" if stop.rule else ""
                self._warn(scope.operation, stop.limit + cause)
            elif has_changed and self._is_last:
                self._warn(scope.operation, f"{MOST_SWEEPS} sweeps")
            elif has_changed and not is_final:
                self.unsettled.add(self._indices[scope.operation])
        saturation.graph.close()

    def _extract(self, scope: Scope, eclasses: EClasses) -> bool:
        dag = Dag(scope, eclasses, self._trapping, self._surcharge)
        Extraction(dag, eclasses, self._trapping, lambda v: self._spaces.get(v)).run()
        return Emission(scope, dag, eclasses, self._rewriter).edit()

    def _warn(self, operation: Operation, limit: str) -> None:
        message = f"saturation stopped at {limit}; this is the best program found so far"
        source = self._facts.program.source
        self.diagnostics.append(
            diagnose(source, operation.start, "warning", "saturation-limit", message)
        )


def _batches(scopes: Iterable[Scope]) -> Iterator[list[Scope]]:
    batch: list[Scope] = []
    size = 0
    for scope in scopes:
        if scope.terms or scope.removable or scope.kept_operands or scope.replaceable:
            is_full = size + len(scope.terms) > _BATCH_OPERATIONS
            if batch and (is_full or scope.index_width != batch[0].index_width):
                yield batch
                batch, size = [], 0
            batch.append(scope)
            size += len(scope.terms) + 1
    if batch:
        yield batch
