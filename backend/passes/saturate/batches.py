"""Small scopes share an e-graph, since to compile the rules takes longer than to run them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from eggcrate.backend.passes.saturate.eclasses import EClasses
from eggcrate.backend.passes.saturate.saturation import Saturation
from eggcrate.backend.passes.saturate.scopes import Scope

_MOST_OPERATIONS = 4_000


class Batches:
    """Scopes are asked for in order. A batch that meets a limit is halved."""

    def __init__(
        self,
        scopes: Iterable[Scope],
        saturate: Callable[[Sequence[Scope]], Saturation],
        read: Callable[[Saturation], EClasses],
    ) -> None:
        self._saturate, self._read = saturate, read
        self._waiting = deque(_grouped(scopes))
        self._saturation: Saturation | None = None
        self._eclasses: EClasses | None = None

    def saturation(self, scope: Scope) -> Saturation:
        while not (self._saturation and scope in self._saturation.scopes):
            self.close()
            batch = self._waiting.popleft()
            if scope in batch:
                batch = batch[batch.index(scope) :]
                self._saturation = self._saturate(batch)
                if self._saturation.stop and batch[1:]:
                    self._waiting.extendleft([batch[len(batch) // 2 :], batch[: len(batch) // 2]])
                    self.close()
        return self._saturation

    def eclasses(self, scope: Scope) -> EClasses:
        saturation = self.saturation(scope)
        self._eclasses = self._eclasses or self._read(saturation)
        return self._eclasses

    def holds(self, eclasses: EClasses) -> bool:
        return eclasses is self._eclasses

    def close(self) -> None:
        """Free the present e-graph."""
        if self._saturation:
            self._saturation.graph.close()
        self._saturation = self._eclasses = None


def _grouped(scopes: Iterable[Scope]) -> Iterator[list[Scope]]:
    batch: list[Scope] = []
    size = 0
    for scope in scopes:
        is_full = size + len(scope.terms) > _MOST_OPERATIONS
        if batch and (is_full or scope.index_width != batch[0].index_width):
            yield batch
            batch, size = [], 0
        batch.append(scope)
        size += len(scope.terms) + 1
    if batch:
        yield batch
