"""What the steps of --saturate share while they edit one version of the program."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Any

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.conditions import Conditions
from eggcrate.backend.passes.saturate.eclasses import EClasses
from eggcrate.backend.passes.saturate.folding.blobs import Blobs
from eggcrate.backend.passes.saturate.hazards import Hazards
from eggcrate.backend.passes.saturate.saturation import Limits, Saturation, Stop
from eggcrate.backend.passes.saturate.scopes import Scope, ScopeFinder
from eggcrate.frontend.formats.registry import built_in_dialects
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.rewriter import Rewriter

_TERMS_PER_OPERATION = 50
# Small scopes share an e-graph, unless it outgrows these limits.
_BATCH_OPERATIONS, _BATCH_LIMITS = 4_000, Limits(terms=5_000, rounds=200, seconds=60)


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
        self._own: Saturation | None = None
        self._batches = deque(_batches(self.scopes.values()))
        self._batch: list[Scope] = []
        self._saturation: Saturation | None = None
        self._eclasses: EClasses | None = None

    def saturation(self, scope: Scope) -> Saturation:
        while scope not in self._batch:
            self.close()
            batch = self._batches.popleft()
            if scope in batch:
                self._saturate(batch)
        assert self._saturation
        return self._saturation

    def eclasses(self, scope: Scope) -> EClasses:
        saturation = self.saturation(scope)
        self._eclasses = self._eclasses or EClasses(self.facts, saturation, self._bracketed)
        self.latest = saturation, self._eclasses
        return self._eclasses

    def own(self, scope: Scope, **options: Any) -> tuple[Saturation, EClasses]:
        """Saturate one scope anew, with these options. The e-graph lasts until the next call."""
        if self._own:
            self._own.graph.close()
        self._own = self._run([scope], **options)
        self.latest = self._own, EClasses(self.facts, self._own, self._bracketed)
        return self.latest

    def is_own(self, eclasses: EClasses) -> bool:
        return eclasses is not self._eclasses

    def is_alone(self, scope: Scope) -> bool:
        """Tell whether the scope has the present e-graph to itself."""
        return self._batch == [scope]

    def _run(self, batch: list[Scope], **options: Any) -> Saturation:
        limits = _BATCH_LIMITS if batch[1:] else self._limits
        allowance = _TERMS_PER_OPERATION * sum(len(scope.terms) for scope in batch)
        saturation = Saturation(self.facts, self.conditions, batch, **options)
        saturation.graph.keeps_matches = self._keeps_matches
        saturation.run(limits._replace(terms=max(limits.terms, allowance)))
        if saturation.stop and not batch[1:]:
            self.stops[batch[0]] = saturation.stop
        return saturation

    def _saturate(self, batch: list[Scope]) -> None:
        self._saturation = self._run(batch)
        if self._saturation.stop and batch[1:]:
            self._batches.extendleft([batch[len(batch) // 2 :], batch[: len(batch) // 2]])
        else:
            self._batch = batch

    def close(self) -> None:
        """Free the present e-graphs."""
        for saturation in filter(None, (self._saturation, self._own)):
            saturation.graph.close()
        self._batch, self._saturation, self._eclasses = [], None, None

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
            if op.form != "custom" or op.name.partition(".")[0] not in built_in_dialects()
            for name, attribute in op.attributes.items()
            if attribute.text.startswith("[")
        )


def _batches(scopes: Iterable[Scope]) -> Iterator[list[Scope]]:
    batch: list[Scope] = []
    size = 0
    for scope in scopes:
        is_full = size + len(scope.terms) > _BATCH_OPERATIONS
        if batch and (is_full or scope.index_width != batch[0].index_width):
            yield batch
            batch, size = [], 0
        batch.append(scope)
        size += len(scope.terms) + 1
    if batch:
        yield batch
