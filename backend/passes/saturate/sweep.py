"""What the steps of --saturate share while they edit one version of the program."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

from eggcrate.backend.engine.runtime.timing import phase
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.batches import Batches
from eggcrate.backend.passes.saturate.conditions import Conditions
from eggcrate.backend.passes.saturate.eclasses import EClasses
from eggcrate.backend.passes.saturate.folding.blobs import Blobs
from eggcrate.backend.passes.saturate.hazards import Hazards
from eggcrate.backend.passes.saturate.saturation import Limits, Saturation, Stop, Variation
from eggcrate.backend.passes.saturate.scopes import Scope, ScopeFinder
from eggcrate.frontend.formats.registry import core_dialects
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.rewriter import Rewriter

_TERMS_PER_OPERATION = 50
# For an e-graph that several scopes share.
_BATCH_LIMITS = Limits(terms=5_000, rounds=400, seconds=60)
_Shared = TypeVar("_Shared")


class Sweep:
    """Scopes are visited in order. An e-graph is built only when a step asks for it."""

    def __init__(
        self,
        facts: Facts,
        limits: Limits,
        wanted: Collection[int] | None = None,
        keeps_matches: bool = False,
    ) -> None:
        """`wanted` holds the numbers of the scopes to visit, which no sweep changes."""
        # One class stands for an expression under a guard, and for the same one outside it.
        facts = facts.without_context()
        with phase("loading rules"):
            names = {operation.name for operation in facts.program.operations}
            facts.library = facts.library.for_operations(names)
        self.facts, self.rewriter = facts, Rewriter(facts.program)
        self._limits, self._keeps_matches = limits, keeps_matches
        finder = ScopeFinder(facts)
        owners = ((n, op) for n, op in enumerate(finder.owners) if wanted is None or n in wanted)
        scopes = ((number, finder.scope(owner)) for number, owner in owners)
        self.scopes = {number: scope for number, scope in scopes if scope.places.operations}
        self.conditions, self.blobs = Conditions(facts), Blobs(facts.program)
        self.hazards = Hazards(facts)
        self.stops: dict[Scope, Stop] = {}
        # The e-graph that a step got last. Its changes name the e-nodes of this one.
        self.latest: tuple[Saturation, EClasses] | None = None
        self._all_batches: list[Batches] = []
        self._usual = self.batches(self.scopes.values(), lambda _: Variation())
        self._shared: dict[object, Any] = {}

    def batches(
        self, scopes: Iterable[Scope], vary: Callable[[Sequence[Scope]], Variation]
    ) -> Batches:
        """Return further e-graphs for these scopes. They last until the sweep is closed."""

        def saturate(batch: Sequence[Scope]) -> Saturation:
            limits = _BATCH_LIMITS if batch[1:] else self._limits
            allowance = _TERMS_PER_OPERATION * sum(len(scope.terms) for scope in batch)
            saturation = Saturation(self.facts, self.conditions, batch, vary(batch))
            saturation.graph.keeps_matches = self._keeps_matches
            saturation.run(limits._replace(terms=max(limits.terms, allowance)))
            if saturation.stop and not batch[1:]:
                self.stops[batch[0]] = saturation.stop
            return saturation

        self._all_batches.append(
            Batches(scopes, saturate, lambda each: EClasses(self.facts, each, self._bracketed))
        )
        return self._all_batches[-1]

    def saturation(self, scope: Scope) -> Saturation:
        return self._usual.saturation(scope)

    def eclasses(self, scope: Scope, batches: Batches | None = None) -> EClasses:
        batches = batches or self._usual
        self.latest = batches.saturation(scope), batches.eclasses(scope)
        return self.latest[1]

    def is_own(self, eclasses: EClasses) -> bool:
        """Tell whether these are the classes of some step's own e-graph."""
        return not self._usual.holds(eclasses)

    def is_alone(self, scope: Scope) -> bool:
        """Tell whether the scope has the present e-graph to itself."""
        return [*self.saturation(scope).scopes] == [scope]

    def shared(self, make: Callable[["Sweep"], _Shared]) -> _Shared:
        """Return what a step works out once for all scopes."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(_Shared, self._shared[make])

    def close(self) -> None:
        """Free the present e-graphs."""
        for batches in self._all_batches:
            batches.close()

    def space_of(self, value: Value) -> str | None:
        return self._spaces.get(value)

    @cached_property
    def _spaces(self) -> dict[Value, str]:
        return dict(self.facts.rows("space"))

    @cached_property
    def _bracketed(self) -> frozenset[str]:
        """Upstream's custom syntax also has brackets where its generic form has `array<...>`."""
        return frozenset(
            name
            for op in self.facts.program.operations
            if op.form != "custom" or op.name.partition(".")[0] not in core_dialects()
            for name, attribute in op.attributes.items()
            if attribute.text.startswith("[")
        )
