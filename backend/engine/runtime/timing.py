"""Where the time goes: to which phase of the work, and to which rule."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from eggcrate.backend.engine.language.rule import Rule

_OTHER = "other"


class RuleCost(NamedTuple):
    name: str
    file: str
    line: int
    seconds: float
    matches: int


class Timing:
    def __init__(self) -> None:
        # Seconds, in the order of first appearance. A phase leaves out those that it holds.
        self.phases: dict[str, float] = defaultdict(float)
        self._seconds: dict[Rule, float] = defaultdict(float)
        self._matches: dict[Rule, int] = defaultdict(int)
        self._phase, self._since = _OTHER, time.perf_counter()

    def switch_to(self, phase: str) -> str:
        """Return the phase that this ends."""
        ended, now = self._phase, time.perf_counter()
        self.phases[ended] += now - self._since
        self._phase, self._since = phase, now
        return ended

    def charge(self, rule: "Rule", seconds: float, matches: int) -> None:
        self._seconds[rule] += seconds
        self._matches[rule] += matches

    def costliest(self, count: int) -> list[RuleCost]:
        found = []
        for rule in sorted(self._seconds, key=self._seconds.__getitem__, reverse=True)[:count]:
            source, spent = rule.node.source, (self._seconds[rule], self._matches[rule])
            found.append(
                RuleCost(rule.name, source.name, source.place(rule.node.offset)[0], *spent)
            )
        return found


_current: ContextVar[Timing | None] = ContextVar("timing", default=None)


def current_timing() -> Timing | None:
    return _current.get()


@contextmanager
def measuring() -> Iterator[Timing]:
    """Time all that this process does for the block. The figures are complete after it."""
    timing = Timing()
    token = _current.set(timing)
    try:
        yield timing
    finally:
        _current.reset(token)
        timing.switch_to(_OTHER)
        timing.phases[_OTHER] = timing.phases.pop(_OTHER)


@contextmanager
def phase(name: str) -> Iterator[None]:
    timing = _current.get()
    outer = timing.switch_to(name) if timing else ""
    try:
        yield
    finally:
        if timing:
            timing.switch_to(outer)
